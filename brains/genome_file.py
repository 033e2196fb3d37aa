"""Genome files: JSON for any brain, or a brain's own notation, such as that of Mona's instincts."""

from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from pydantic import PrivateAttr, ValidationInfo, field_serializer, field_validator, model_validator

from animarium.brains.interface import Brain, Interface
from animarium.brains.kind import AnyBrainKind
from animarium.brains.registry import BrainName, brains, find_brain
from animarium.core.errors import InputError, quote
from animarium.core.files import Document, is_old, place, read_text
from animarium.core.plugins import require_named
from animarium.core.settings import Settings, flatten, validate


class GenomeFile(Document):
    """A genome, with the brain, the settings and the senses that it was made for."""

    FORMAT = "animarium-genome"
    VERSION = 2

    brain: str
    world: str = ""  # where it comes from, though it runs wherever the senses are the same
    interface: Interface | None = None
    settings: dict[str, Any] = {}  # pydantic copies defaults
    genome: Any
    _source: str = PrivateAttr("the genome")

    @field_validator("settings")
    @classmethod
    def _of_the_brain(cls, settings: dict[str, Any]) -> dict[str, Any]:
        for name in settings:
            if not name.startswith("brain."):
                raise ValueError(f"a genome holds only brain.* settings, not {name!r}")
        return settings

    @model_validator(mode="after")
    def _upgraded(self, info: ValidationInfo) -> Self:
        if is_old(info) and self.brain in brains():
            self.settings = dict(brains()[self.brain].upgraded(self.settings))
        return self

    # The order of the senses matters, and tools may sort the keys of a JSON object.
    @field_serializer("interface")
    def _senses_as_pairs(self, interface: Interface | None) -> Any:
        return interface and asdict(interface) | {"senses": list(interface.senses.items())}

    @field_validator("interface", mode="before")
    @classmethod
    def _senses_from_pairs(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        try:
            return data | {"senses": dict(data["senses"])}
        except (KeyError, TypeError):
            raise ValueError("senses must be pairs of a name and its values") from None

    __iter__ = None  # type: ignore[assignment]  # or `mesa.batch_run` would sweep its fields

    @classmethod
    def of(cls, kind: AnyBrainKind, brain: Brain, interface: Interface, settings: Settings) -> Self:
        """The file for the genome of `brain`."""
        return cls(
            brain=kind.name,
            interface=interface,
            settings=flatten("brain", settings),
            genome=kind.dump(brain, interface),
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a genome in it, such as champion.json")
        return cls.from_text(read_text(path, cls.LIMIT), str(path))

    @classmethod
    def from_text(cls, text: str, source: str) -> Self:
        """Read either format. `source` names the text in messages."""
        with place(source):
            if not text.strip():
                raise InputError("the file is empty. For a monkey with no instincts, give no file")
            if text.lstrip().startswith(("{", "[")) or source.lower().endswith(".json"):
                file = cls.parse(text)
            else:
                readings = (kind.read(text) for kind in brains().values())
                file = cls(**next(filter(None, readings)))
        file._source = source
        return file

    @property
    def source(self) -> str:
        """Where this came from, for messages."""
        return self._source

    def load_into(self, kind: AnyBrainKind, brain: Brain, interface: Interface) -> None:
        """Give `brain` this genome, if it suits the world."""
        with place(self.source):
            if self.interface is not None:
                require_same_senses(self.interface, interface)
            kind.load(brain, interface, self.genome)

    def new_brain(self, kind: AnyBrainKind, interface: Interface) -> Any:
        """A brain with this genome and these settings. It has yet to be born."""
        with place(self.source):
            brain = kind.build(interface, validate("brain", kind.settings, self.settings))
        self.load_into(kind, brain, interface)
        return brain


type GenomeName = str | Path | GenomeFile | None


def read_genome(genome: GenomeName) -> GenomeFile | None:
    if not isinstance(genome, str | Path | GenomeFile | None):
        raise InputError(f"a genome is a path or a GenomeFile, not {quote(genome)}")
    return GenomeFile.read(Path(genome)) if isinstance(genome, str | Path) else genome


def brain_for(
    name: BrainName | None, file: GenomeFile | None, named: Collection[object] | None = None
) -> AnyBrainKind:
    """The brain that is named, or else the one that the genome implies, or else Mona."""
    require_named(name, named, "--brain")
    if file is None:
        return find_brain(name or "mona")
    with place(file.source):
        if name is None:
            require_named(file.brain, named or (), "--brain")
            return find_brain(file.brain)
    kind = find_brain(name)
    if kind.name != file.brain:
        raise InputError(f"{file.source}: made for the brain {quote(file.brain)}, not {kind.name}")
    return kind


def require_same_senses(made_for: Interface, world: Interface) -> None:
    """Refuse a genome whose inputs and outputs would mean something else in this world."""
    theirs, ours = (
        [f"{name} ({', '.join(values)})" for name, values in each.senses.items()]
        + [f"the actions {', '.join(each.actions)}"]
        for each in (made_for, world)
    )
    for had, has in zip(theirs, ours, strict=False):
        if had != has:
            raise InputError(
                f"made for a world with other senses or actions: it has {had!r} "
                f"where this world has {has!r}"
            )
