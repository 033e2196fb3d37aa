"""Settings, each declared once as a pydantic field, and addressed as `section.name`."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from animarium.core.errors import InputError, quote, unknown
from animarium.core.trees import Record, layout, record

type Flat = Mapping[str, Any]
"""Values by dotted name, such as `{"world.steps": 400}`."""

SECTIONS = ("world", "brain", "evolution")
PRESETS = ("default", "paper")


class Settings(BaseModel):
    """One section's settings. Subclasses declare each with `setting`."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True, defer_build=True
    )


def setting(default: Any, help: str, low: float | None = None, high: float | None = None) -> Any:
    """Declare a setting. Give every number both bounds: compiled code checks nothing."""
    return Field(default, description=help, ge=low, le=high)


class Declaration(NamedTuple):
    """A setting as the command line, the app and the docs present it."""

    name: str
    type: Any
    default: Any
    low: Any
    high: Any
    choices: tuple[str, ...]
    help: str

    @property
    def range(self) -> str:
        """The valid values, in words."""
        if self.choices:
            return " or ".join(self.choices)
        if self.type is bool:
            return "true or false"
        return "text" if self.low is None else f"{self.low:,.12g} to {self.high:,.12g}"


def declarations(section: str, cls: type[Settings]) -> Iterator[Declaration]:
    """The settings that `cls` declares."""
    for name, field in cls.model_fields.items():
        low, high = (
            next((getattr(m, bound) for m in field.metadata if hasattr(m, bound)), None)
            for bound in ("ge", "le")
        )
        kind = field.annotation
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        yield Declaration(
            f"{section}.{name}", kind, field.default, low, high, choices, field.description or ""
        )


def dotted(values: Flat) -> dict[str, Any]:
    """`values` under dotted names: Python callers write `world_steps` for `world.steps`."""
    result = {}
    for given, value in values.items():
        name = given.strip().lower().replace("-", "_")
        if "." not in name and name.partition("_")[0] in SECTIONS:
            name = name.replace("_", ".", 1)
        result[name] = value
    return result


def check_names(values: Flat, sections: Mapping[str, type[Settings]]) -> None:
    """Refuse a name that none of the sections declares."""
    valid = [f"{section}.{name}" for section, cls in sections.items() for name in cls.model_fields]
    for name in values:
        if name not in valid:
            related = [other for other in valid if other.split(".")[0] == name.split(".")[0]]
            raise unknown("setting", name, related or valid)


def validate[S: Settings](section: str, cls: type[S], values: Flat) -> S:
    """The settings of one section, from those of `values` that it declares."""
    own = {n: values[f"{section}.{n}"] for n in cls.model_fields if f"{section}.{n}" in values}
    try:
        return cls(**own)
    except ValidationError as failure:
        error = failure.errors()[0]
        cause = error["msg"].removeprefix("Value error, ")
        if not error["loc"]:
            raise InputError(cause) from None
        name = f"{section}.{error['loc'][0]}"
        valid = next(d.range for d in declarations(section, cls) if d.name == name)
        raise InputError(
            f"{name} cannot be {quote(error['input'])}: {cause[0].lower()}{cause[1:]} ({valid})"
        ) from None


def flatten(section: str, settings: Settings) -> dict[str, Any]:
    """The inverse of `validate`."""
    return {f"{section}.{name}": value for name, value in settings.model_dump().items()}


def as_record(settings: Settings) -> Record:
    """The settings for compiled code. A choice becomes its index, and other text is left out."""
    result = record(_layout(type(settings)))
    for name in result.dtype.names:
        value = getattr(settings, name)
        choices = get_args(type(settings).model_fields[name].annotation)
        result[name] = choices.index(value) if choices else value
    return result


@functools.cache
def _layout(cls: type[Settings]) -> Any:
    kept = [d for d in declarations("", cls) if d.choices or d.type in (bool, int, float)]
    return layout(**{d.name.lstrip("."): int if d.choices else d.type for d in kept})
