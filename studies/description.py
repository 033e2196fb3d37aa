"""The TOML file that describes a study."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from animarium.core.errors import InputError, unknown
from animarium.core.files import Checked, place, read_text
from animarium.core.settings import dotted
from animarium.model.trials import MAX_TRIALS

MAX_RUNS = 1_000_000
CHOICES = ("world", "brain", "genome", "preset")


def _flat(table: Any) -> Any:
    """Settings by dotted name. TOML itself reads `world.steps = 400` as a table within a table."""
    if not isinstance(table, dict):
        return table
    values = dotted(table)
    for name, value in values.items():
        choice = name in CHOICES and all(isinstance(each, str) for each in _listed(value))
        if name in Description.model_fields and not choice:
            raise ValueError(f"{name} is not a setting: move it above this table's heading")
    return values


def _single_values(table: Any) -> Any:
    values = _flat(table)
    for name, value in values.items() if isinstance(values, dict) else ():
        if isinstance(value, list):
            raise ValueError(f"{name} has a list of values, which belongs under [sweep]")
    return values


def _list_of_tables(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("there may be several, so head each with double brackets: [[...]]")
    return value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


type Value = bool | int | float | str
type Several[T] = Annotated[list[T], BeforeValidator(_listed), Field(min_length=1)]
type Tables[T] = Annotated[list[T], BeforeValidator(_list_of_tables)]
type Mode = Annotated[Literal["run", "evolve"], BeforeValidator(_lower)]


class _Table(Checked):
    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        lowered = {name.lower(): value for name, value in data.items()}
        if len(lowered) < len(data):
            raise ValueError("two keys differ only in letter case")
        for name in lowered:
            if name not in cls.model_fields:
                hint = ". Settings go under [set]" if "set" in cls.model_fields else ""
                raise ValueError(f"{unknown('key', name, cls.model_fields)}{hint}")
        return lowered


class _Part(_Table):
    """What a study, a group and a stage can each say. The innermost wins."""

    name: str = ""
    mode: Mode | None = None
    trials: int | None = Field(default=None, ge=1, le=MAX_TRIALS)
    set: Annotated[dict[str, Value], BeforeValidator(_single_values)] = {}


class Stage(_Part):
    """One `run` or `evolve`. It starts from what the last evolving stage before it left."""

    world: str | None = None
    preset: str | None = None


class Group(_Part):
    """Conditions that belong together: one for each combination of the values in its lists."""

    world: Several[str] | None = None
    brain: Several[str] | None = None
    genome: Several[str] | None = None
    preset: Several[str] | None = None
    sweep: Annotated[dict[str, Several[Value]], BeforeValidator(_flat)] = {}
    stages: Tables[Stage] = Field(default=[], max_length=100)

    @model_validator(mode="after")
    def _set_or_swept(self) -> Self:
        if both := {*self.set, *self.model_fields_set} & self.sweep.keys():
            raise ValueError(f"{min(both)} is both set and swept: leave one out")
        return self


class Claim(_Table):
    """A statement that the results can bear out: a measure, or a difference, lies in a range."""

    text: str
    measure: str
    of: str
    minus: str | None = None
    statistic: Literal["mean", "max"] = "mean"
    at_least: float | None = None
    at_most: float | None = None

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("a claim needs at_least, at_most or both")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise ValueError("at_least is above at_most, so the claim could never hold")
        return self


class Presentation(_Table):
    """The part of a study file that can be edited without repeating any run."""

    title: str = ""
    about: str = ""
    replicates: int = Field(10, ge=1, le=MAX_RUNS)
    plot: Several[str] = ["score"]
    curves: Several[str] | None = None
    claims: Tables[Claim] = []


class Description(Group, Presentation):
    """A whole study file."""

    seed: int = Field(0, ge=0, le=2**62)
    groups: Tables[Group] = []

    @property
    def presented(self) -> dict[str, Any]:
        """What the file says of its `Presentation`."""
        return {k: v for k, v in self if k in self.model_fields_set & {*Presentation.model_fields}}


def read_description(path: Path) -> Description:
    text = read_text(path)
    with place(path):
        try:
            return Description.check(tomllib.loads(text))
        except RecursionError:
            raise InputError("nested too deeply") from None
        except InputError:
            raise
        except ValueError as error:
            raise InputError(f"not valid TOML: {error}") from None
