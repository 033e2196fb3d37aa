"""The Python side of a brain: its settings, its construction, and its genome as plain data."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from animarium.brains.anatomy import Anatomy
from animarium.brains.interface import Interface
from animarium.brains.reasons import Choice, Why, sensed
from animarium.brains.wording import spoken
from animarium.core.errors import InputError
from animarium.core.settings import Flat, Settings
from animarium.core.trees import SHARED, arrays

if TYPE_CHECKING:
    import networkx as nx


class BrainKind[B, S: Settings](ABC):
    """A kind of brain. Python checks and allocates here; the brain itself only computes."""

    name: str
    summary: str
    settings: type[S]

    defaults: Flat = MappingProxyType({})
    """The `evolution.*` values that suit this brain, and the `brain.*` values that suit those."""

    searches_widely = False
    """Whether `model/sizing.py` may size its evolution. It must be compiled, and can learn."""

    presets: Mapping[str, Flat] = MappingProxyType({})
    """The `brain.*` and `evolution.*` values of each preset that changes any."""

    measures: tuple[str, ...] = ()
    """The names of the values that `Brain.report` gives."""

    evolves = True
    """Whether there is a genome for evolution to work on."""

    born_random = True
    """Whether each trial that is given no genome draws one, instead of keeping the built one."""

    anatomy: type[Anatomy] = Anatomy
    """Names the parts of a genome, and the changes between two."""

    @abstractmethod
    def build(self, interface: Interface, settings: S) -> B:
        """Allocate one brain."""

    def idle(self, name: str, setup: Any) -> str | None:
        """Why its setting `name` has no effect in a `Setup`, or "". None leaves it to `needs`."""
        return None

    def newborn_like(self, brain: Any, interface: Interface, settings: S) -> Any:
        """Another brain, with what all of a herd have in common. It needs a genome, and birth."""
        built: Any = self.build(interface, settings)
        shares = SHARED in getattr(built, "_fields", ())
        return built._replace(shared=brain.shared) if shares else built

    def dump(self, brain: B, interface: Interface) -> Any:
        """The brain's genome as JSON data, from which `load` restores it exactly."""
        return {name: part.tolist() for name, part in _genes(brain)}

    def load(self, brain: B, interface: Interface, data: Any) -> None:
        """Set the brain's genome from untrusted data, or raise `InputError`."""
        for name, part in _genes(brain):
            try:
                values = np.array(data[name], part.dtype)
            except (KeyError, TypeError, ValueError, OverflowError):
                raise InputError(f"the genome needs an array of numbers named {name!r}") from None
            if values.shape != part.shape or not np.isfinite(values).all():
                raise InputError(f"{name} must be finite numbers in the shape {part.shape}")
            part[...] = values

    def traits(self, genomes: Any, settings: S) -> dict[str, Any]:
        """Numbers for each of a stack of genomes. `size` is its parts: here, its genes not 0."""
        counts = [np.count_nonzero(part.reshape(len(part), -1), 1) for _, part in arrays(genomes)]
        return {"size": np.sum(counts, axis=0)}

    def read(self, text: str) -> Mapping[str, Any] | None:
        """The fields of a genome file, if `text` is in a notation of this brain's own."""
        return None

    def upgraded(self, settings: Flat) -> Flat:
        """The `brain.*` settings of a version-1 file, under today's names and meanings."""
        return settings

    def remember(self, brain: B, interface: Interface) -> tuple[Any, Flat]:
        """Genome data that holds what a living brain has learned, and settings that it needs."""
        return self.dump(brain, interface), {}

    def explain(self, brain: B, interface: Interface) -> Why:
        """Why the brain made its last choice, as far as it can tell. It is left as it is."""
        return Why()

    def why(self, brain: B, interface: Interface, choice: Choice | None) -> Why:
        """The same, with what only the holder of the brain knows of that choice."""
        why = self.explain(brain, interface)
        if choice is None or why.response not in ("", action := interface.actions[choice.action]):
            return why
        account = why.account
        if action not in account:
            account = f"It chooses {spoken(action)}. {account}".strip()
        seen = why.sensed or sensed(interface, choice.percept)
        return replace(why, sensed=seen, account=account, response=action, remark=choice.remark)

    def describe(self, brain: B, interface: Interface) -> str:
        """The genome, for people to read."""
        return "\n".join(f"{name}:\n{part}" for name, part in _genes(brain))

    def graph(self, brain: B, interface: Interface) -> "nx.DiGraph[Any]":
        """The network of a brain that has been born. Unless it shows more: senses and actions."""
        import networkx as nx  # slow to import

        graph: nx.DiGraph[Any] = nx.DiGraph(brain=self.name)
        for kind, names in (("sense", interface.senses), ("action", interface.actions)):
            graph.add_nodes_from((f"{kind} {n}", {"kind": kind, "label": n}) for n in names)
        return graph


def _genes(brain: Any) -> list[tuple[str, Any]]:
    return [(name or "genes", part) for name, part in arrays(brain.genome)]


type AnyBrainKind = BrainKind[Any, Any]
