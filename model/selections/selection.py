"""What every selection does: it proposes a generation, and is told how that fared."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np

from animarium.brains.breeding import MUTANT, SAME
from animarium.core.portable import Portable
from animarium.core.trees import Ints
from animarium.model.ga_settings import EvolutionSettings
from animarium.model.selections.members import Members


class Selection(metaclass=Portable):
    """The base of a selection. Override `tell`, and whatever else you need.

    Attributes that you set are saved with the run, so they must be plain data or NumPy arrays.
    """

    Settings: ClassVar[type[EvolutionSettings]] = EvolutionSettings
    """Derive from this to add `evolution.*` settings."""

    defaults: ClassVar[Mapping[str, Any]] = MappingProxyType({"evolution.retrials": 0})
    """The `evolution.*` values that it needs, in place of the brain's and the world's."""

    MUTANT, SAME = MUTANT, SAME

    generation = 0
    """The one being made, counting from 1."""

    def __init__(self, settings: Any) -> None:
        self.settings = settings

    @property
    def early(self) -> bool:
        """The first half of a run explores, and the second refines what it found."""
        return bool(2 * self.generation <= self.settings.generations)

    @classmethod
    def idle(cls, name: str, setup: Any) -> str | None:
        """Why `evolution.NAME` has no effect in a `Setup`, or "". None leaves it to `needs`."""
        if name == "mutate_offspring" and not cls.ask.__module__.startswith(__package__):
            return ""  # its own `ask` may mate parents, whatever `evolution.offspring` says
        return None

    def check(self, measures: tuple[str, ...]) -> None:
        """Raise `InputError` if it cannot work. `measures` are the names that `mean` will take."""

    def ask(self, survivors: Members, rng: np.random.Generator) -> Any:
        """A row for each new member: a survivor's index, then its mate's or `MUTANT` or `SAME`."""
        return pair_off(self.settings, len(survivors), 1, rng)

    def finalists(self, members: Members, survivors: Members, rng: np.random.Generator) -> Members:
        """Those who take the retrials. If there are any, `tell` hears of these alone."""
        return members

    def tell(self, members: Members, survivors: Members, rng: np.random.Generator) -> Members:
        """The new survivors, the best first, out of the members just tested and the old ones."""
        raise NotImplementedError


def pair_off(
    options: EvolutionSettings, parents: int, islands: int, rng: np.random.Generator
) -> Ints:
    """The rows for `breed`: mutants, then offspring of two parents, then the survivors.

    Member k, like parent k, lives on island `k % islands`, and has its parents there.
    """
    size = options.population
    kept = min(parents, options.survivors) if options.elitism else 0
    islands = min(islands, parents)
    home = np.arange(size) % islands
    choices = (parents - home + islands - 1) // islands
    first = rng.integers(choices)
    second = (first + 1 + rng.integers(np.maximum(choices - 1, 1))) % choices
    pairs: Ints = np.stack([first, second], axis=1) * islands + home[:, None]
    pairs[: size - kept - options.offspring, 1] = MUTANT
    shift = (size - kept) % islands  # keeps the survivors on their own islands
    pairs[size - kept :] = np.stack([np.roll(np.arange(kept), -shift), [SAME] * kept], axis=1)
    return pairs
