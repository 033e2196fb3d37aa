"""The Mesa agents of the predator-prey world. Each is a window on an animal in the arrays."""

from numbers import Real
from typing import Any, ClassVar

from mesa.discrete_space import Cell, CellAgent

from animarium.brains.interface import Brain
from animarium.core.errors import InputError, quote
from animarium.core.trees import Record

MAX_ENERGY = 10**12


def whole_energy(value: Any) -> int:
    """`value` as the rules hold it: a whole number, and not below 0."""
    number: Any = value
    if not (isinstance(value, Real) and abs(number) <= MAX_ENERGY):
        raise InputError(f"energy is a number up to {MAX_ENERGY:,}, not {quote(value)}")
    return max(0, int(number))


class Animal(CellAgent):
    """The model senses, decides and acts for it. A subclass may have a `step` as well.

    A new one has a newborn's energy and a founder's genome, unless it is given others.
    """

    species: ClassVar[int]
    id: int
    """Its number in the lineages."""

    def __init__(
        self,
        model: Any,
        cell: Cell | None = None,
        energy: int | None = None,
        genome: Any = None,
        *,
        slot: int | None = None,
    ) -> None:
        energy = None if energy is None else whole_energy(energy)  # refused before it is added
        self._mirror = model.mirror
        self.slot: int = self._mirror.make(self.species, genome, cell) if slot is None else slot
        self.remains: Record | None = None
        super().__init__(model)
        self._mirror.attach(self)
        if cell is not None:
            self.cell = cell
        if energy is not None:
            self.energy = energy

    @property
    def _body(self) -> Record:
        return self._mirror.ecosystem.land.animals[self.slot] if self.alive else self.remains

    @property
    def alive(self) -> bool:
        return self.remains is None

    @property  # type: ignore[override]
    def cell(self) -> Cell | None:
        return self._mesa_cell

    @cell.setter
    def cell(self, cell: Cell | None) -> None:
        if self.alive:
            self._mirror.move(self, cell)
        self.show_in(cell)

    def show_in(self, cell: Cell | None) -> None:
        """Change cells for Mesa alone, when the arrays already agree."""
        CellAgent.cell.fset(self, cell)  # type: ignore[attr-defined]

    @property
    def energy(self) -> int:
        return int(self._body["energy"])

    @energy.setter
    def energy(self, energy: float) -> None:
        self._body["energy"] = whole_energy(energy)

    @property
    def age(self) -> int:
        end = self._mirror.ecosystem.tick if self.alive else self._body["died"]
        return int(end - self._body["born"])

    @property
    def parent(self) -> int:
        """The `id` of its parent, or 0."""
        return int(self._body["parent"])

    @property
    def generation(self) -> int:
        return int(self._body["generation"])

    @property
    def offspring(self) -> int:
        return int(self._body["offspring"])

    @property
    def action(self) -> str | None:
        """What it last did."""
        action = int(self._body["action"])
        return None if action < 0 else str(self.model.setup.interface.actions[action])

    @property
    def percept(self) -> list[str]:
        """What it sensed before that."""
        if self.action is None or not self.alive:
            return []
        percept = self._mirror.ecosystem.land.percepts[self.slot]
        return list(self.model.setup.interface.words(percept))

    @property
    def brain(self) -> Brain | None:
        """Its own brain, not a copy, for as long as it lives."""
        return self._mirror.ecosystem.herds[self.species].brain(self.slot) if self.alive else None

    def remove(self) -> None:
        if self.alive:
            self._mirror.remove(self)
        super().remove()  # type: ignore[no-untyped-call]


class Prey(Animal):
    """Eats grass, and can give an alarm call."""

    species = 0


class Predator(Animal):
    """Eats prey, and kills more surely next to others."""

    species = 1
