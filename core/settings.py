"""Settings, each declared once as a pydantic field, and addressed as `section.name`."""

import functools
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from animarium.core.errors import InputError, quote, unknown
from animarium.core.portable import is_interactive
from animarium.core.trees import Record, layout, record

type Flat = Mapping[str, Any]
"""Values by dotted name, such as `{"world.steps": 400}`."""

SECTIONS = ("world", "brain", "evolution")
_SECTION = re.compile(rf"(?i)^({'|'.join(SECTIONS)})[._-]")
PRESETS = ("default", "paper")
BREEDING, SAVING = "breeding", "saving"
Section = dict[str, Any]
"""The type of a setting that holds others, such as `world.options.NAME`."""


class Settings(BaseModel):
    """One section's settings. Subclasses declare each with `setting`."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True, defer_build=True
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if is_interactive(cls):  # it can be sent to a worker only once it is built
            cls.model_rebuild()


def setting(
    default: Any, help: str, low: float | None = None, high: float | None = None, needs: str = ""
) -> Any:
    """Declare a setting. Give every number both bounds: compiled code checks nothing.

    `needs` names the switch without which this has no effect, or is `BREEDING` or `SAVING`.
    """
    return Field(default, description=help, ge=low, le=high, json_schema_extra={"needs": needs})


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
        if self.type == Section:
            return "a section"
        if self.type is bool:
            return "true or false"
        return "text" if self.low is None else f"{self.low:,.12g} to {self.high:,.12g}"


def declarations(section: str, cls: type[Settings]) -> Iterator[Declaration]:
    """The settings that `cls` declares."""
    for name, field in cls.model_fields.items():
        bounds = {k: getattr(m, k) for m in field.metadata for k in ("ge", "le") if hasattr(m, k)}
        kind, low, high = field.annotation, bounds.get("ge"), bounds.get("le")
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        yield Declaration(
            f"{section}.{name}", kind, field.default, low, high, choices, field.description or ""
        )


def needed_by(name: str, sections: Mapping[str, type[Settings]]) -> str:
    section, _, own = name.partition(".")
    field = sections.get(section, Settings).model_fields.get(own)
    return str((getattr(field, "json_schema_extra", None) or {}).get("needs", ""))


def dotted(values: Flat) -> dict[str, Any]:
    """`values` with each dict among them opened up, and `world.steps` for `world_steps`."""
    result: dict[str, Any] = {}
    for given, value in values.items():
        name = _SECTION.sub(lambda found: f"{found[1]}.".lower(), given.strip())
        inner = isinstance(value, Mapping)
        result |= dotted({f"{name}.{k}": v for k, v in value.items()}) if inner else {name: value}
    return result


def declared_name(name: str, sections: Mapping[str, type[Settings]]) -> str | None:
    """The setting that a dotted name means, in whatever letter case, and with - or _ for a dot."""
    section, _, rest = name.partition(".")
    if section not in sections:
        return None
    if rest in (fields := sections[section].model_fields):
        return name
    plain = re.sub("[.-]", "_", rest).lower()
    for own, field in fields.items():
        if plain == own.lower():
            return f"{section}.{own}"
        if field.annotation == Section and plain.startswith(f"{own.lower()}_"):
            return f"{section}.{own}.{rest[len(own) + 1 :]}"
    return None


def as_declared(values: Flat, *alternatives: Mapping[str, type[Settings]]) -> dict[str, Any]:
    """`values` under their declared names. A name that none of the sections has is refused."""
    found = {}
    for name, value in values.items():
        if not (own := next(filter(None, (declared_name(name, a) for a in alternatives)), None)):
            valid = {f"{s}.{n}": 0 for a in alternatives for s in a for n in a[s].model_fields}
            related = [other for other in valid if other.split(".")[0] == name.split(".")[0]]
            raise unknown("setting", name, related or valid)
        found[own] = value
    return found


def within(prefix: str, values: Flat) -> dict[str, Any]:
    """The values whose names start with `prefix` and a dot, by the rest of their names."""
    return {k[len(prefix) + 1 :]: v for k, v in values.items() if k.startswith(f"{prefix}.")}


def validate[S: Settings](section: str, cls: type[S], values: Flat) -> S:
    """The settings of one section, from those of `values` that it declares."""
    own = {n: values[f"{section}.{n}"] for n in cls.model_fields if f"{section}.{n}" in values}
    for name in (n for n, field in cls.model_fields.items() if field.annotation == Section):
        if name in own:
            raise InputError(
                f"{section}.{name} is a section, and cannot be {quote(own[name])}. "
                f"Give each of its settings by itself, as {section}.{name}.NAME=VALUE"
            )
        own[name] = within(f"{section}.{name}", values)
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
    return dotted({section: settings.model_dump()})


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
