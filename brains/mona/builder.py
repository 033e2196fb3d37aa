"""Building a network by hand, and keeping one that has been learned."""

from pathlib import Path
from typing import Any, Self

from animarium.brains.genome_file import GenomeFile
from animarium.brains.interface import Interface
from animarium.brains.mona import instincts, stored
from animarium.brains.mona.instincts import DONT_CARE, Instinct
from animarium.brains.mona.kind import MonaGenome, MonaKind, MonaSettings
from animarium.brains.mona.mediators import Event, Mediator
from animarium.brains.mona.network import Mona
from animarium.core.errors import unknown
from animarium.core.files import place
from animarium.core.settings import as_declared, dotted, validate
from animarium.core.stream import new_stream


class Network:
    """Mediators for a world's senses and actions. Settings are keywords, as `learning=False`.

    A receptor is what `receptor` returns, a motor is the name of an action, and a mediator is what
    `mediator` returns.
    """

    def __init__(self, interface: Interface, **settings: Any) -> None:
        self.interface = interface
        self.settings = as_declared(dotted({"brain": settings}), {"brain": MonaSettings})
        self._patience = validate("brain", MonaSettings, self.settings).patience
        self.instincts: list[Instinct] = []
        self.mediators: list[Mediator] = []

    @classmethod
    def of(cls, brain: Mona, interface: Interface) -> Self:
        """All that a living brain was born with and has learned, and its settings."""
        options = brain.shared.options
        network = cls(interface, **{name: options[name].item() for name in options.dtype.names})
        network.instincts = instincts.decode(brain.genome, interface)
        network.mediators = stored.decode(brain, interface, living=True)
        return network

    def receptor(self, **values: str) -> list[str]:
        """The pattern with these values of the senses, and Dont care for the others."""
        for sense in values:
            if sense not in self.interface.senses:
                raise unknown("sense", sense, self.interface.senses)
        return [values.get(sense, DONT_CARE) for sense in self.interface.senses]

    def mediator(
        self,
        *events: Event,
        enablement: float = 0.9,
        name: str = "",
        disables: bool = False,
        patience: int | None = None,
    ) -> int:
        """Add a mediator, with its events from cause to effect.

        They are a receptor (which may be left out), a motor and a receptor; or any neuron and then
        a mediator, which the new one enables or disables for up to `patience` steps.
        """
        fields = {"events": list(events), "enablement": enablement, "name": name}
        fields |= {
            "disables": disables,
            "patience": self._patience if patience is None else patience,
        }
        with place(f"mediator {len(self.mediators)}"):
            self.mediators.append(Mediator.check(fields))
        return len(self.mediators) - 1

    def genome(self) -> GenomeFile:
        """What models and `resolve` take as `genome`."""
        genome = MonaGenome(instincts=self.instincts, mediators=self.mediators)
        return GenomeFile(
            brain=MonaKind.name,
            interface=self.interface,
            settings=self.settings | {"brain.given_mediators": len(self.mediators)},
            genome=genome.model_dump(exclude_defaults=True),
        )

    def brain(self) -> Mona:
        """A newborn with this network."""
        kind, file = MonaKind(), self.genome()
        brain = kind.build(self.interface, validate("brain", MonaSettings, file.settings))
        kind.load(brain, self.interface, file.genome)
        brain.birth(new_stream())
        return brain

    def save(self, path: str | Path) -> None:
        """Write a genome file, for `--genome` or `genome=`."""
        self.brain()  # so that a wrong name is found now, and not when the file is read
        self.genome().write(Path(path))
