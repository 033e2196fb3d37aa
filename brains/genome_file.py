"""Genome files: JSON for any brain, or Mona's instincts in the notation of Portegys's paper."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from pydantic import PrivateAttr

from animarium.brains.interface import Brain, Interface
from animarium.brains.kind import AnyBrainKind
from animarium.brains.mona import read_instincts
from animarium.core.errors import InputError
from animarium.core.files import MEGABYTE, Document, place, read_text
from animarium.core.settings import Settings, flatten


class GenomeFile(Document):
    """A genome, with the brain, the settings and the senses that it was made for."""

    FORMAT = "animarium-genome"
    LIMIT = 64 * MEGABYTE

    brain: str
    interface: Interface | None = None
    settings: dict[str, Any] = {}  # pydantic copies defaults
    genome: Any
    _source: str = PrivateAttr("the genome")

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
        return cls.from_text(read_text(path, cls.LIMIT), str(path))

    @classmethod
    def from_text(cls, text: str, source: str) -> Self:
        """Read either format. `source` names the text in messages."""
        with place(source):
            if text.lstrip().startswith(("{", "[")) or source.lower().endswith(".json"):
                file = cls.parse(text)
            elif text.lstrip().startswith("<"):
                from animarium.brains.fs.graph import genome_from_graphml  # which imports this

                file = cls(**dict(genome_from_graphml(text)))
            else:
                genome, settings = read_instincts(text)
                file = cls(brain="mona", settings=settings, genome=genome)
            for name in file.settings:
                if not name.startswith("brain."):
                    raise InputError(f"a genome holds only brain.* settings, not {name!r}")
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


def require_same_senses(made_for: Interface, world: Interface) -> None:
    """Refuse a genome whose inputs and outputs would mean something else in this world."""
    theirs, ours = asdict(made_for), asdict(world)
    for part in ("senses", "actions"):
        if theirs[part] != ours[part] or list(theirs[part]) != list(ours[part]):
            raise InputError(
                f"made for a world with other {part}: {', '.join(theirs[part])}; "
                f"this world has {', '.join(ours[part])}"
            )
