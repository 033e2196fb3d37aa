"""A brain that any agent can hold: named senses in, a named action out."""

import random
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from animarium.brains import mind_core as core
from animarium.brains.codebook import Codebook
from animarium.brains.genome_file import GenomeFile, GenomeName, brain_for, read_genome
from animarium.brains.interface import Interface
from animarium.brains.kind import AnyBrainKind
from animarium.brains.reasons import Choice, Why
from animarium.brains.registry import BrainName
from animarium.core.errors import InputError, quote
from animarium.core.jit import explained
from animarium.core.pinned import Pinned, entry, pin
from animarium.core.settings import Settings, as_declared, validate, within
from animarium.core.stream import Purpose, Stream, as_seed, key
from animarium.core.trees import form

if TYPE_CHECKING:
    import networkx as nx


class Mind:
    """A living brain for the senses and actions of an `Interface`.

    `brain` is a built-in name or a class of your own, and its settings are keywords, such as
    `learning=False`. `rng` is a seed, or a Mesa model's `rng` or `random`. With `random_genome`,
    it starts from a genome like those of an evolution's first generation.
    """

    witness: Callable[[], Choice | None] | None = None
    """Tells of the last choice, where a model steps the brain and `decide` does not."""

    def __init__(
        self,
        interface: Interface,
        brain: BrainName | None = None,
        genome: GenomeName = None,
        *,
        rng: Any = None,
        random_genome: bool = False,
        **settings: Any,
    ) -> None:
        if not isinstance(interface, Interface):
            raise InputError(f"a Mind needs an animarium.Interface, not {quote(interface)}")
        file = read_genome(genome)
        if file and random_genome:
            raise InputError("give a genome, or random_genome, but not both")
        kind = brain_for(brain, file)
        values = {f"brain.{name}": value for name, value in within("brain", kind.defaults).items()}
        values |= file.settings if file else {}
        values |= {f"brain.{name}": value for name, value in settings.items()}
        checked = validate("brain", kind.settings, as_declared(values, {"brain": kind.settings}))
        built = kind.build(interface, checked)
        if file:
            file.load_into(kind, built, interface)
        self._hold(kind, built, checked, Codebook(interface))
        drawn = file is None and (random_genome or kind.born_random)
        self._be_born(core.DRAWN if drawn else core.AS_BUILT, _key(rng), self, self)

    @classmethod
    def around(
        cls, kind: AnyBrainKind, brain: Any, interface: Interface, settings: Settings, rng: Any
    ) -> Self:
        """The mind of a brain that is already living, not of a copy of it."""
        mind = cls.__new__(cls)
        mind._hold(kind, brain, settings, Codebook(interface))
        mind._nerves.rng.restart(_key(rng), 0)
        return mind

    def _hold(self, kind: AnyBrainKind, brain: Any, settings: Settings, book: Codebook) -> None:
        self.kind, self.brain, self.settings, self.interface = kind, brain, settings, book.interface
        self._book = book
        self._nerves = core.Nerves(
            np.zeros(len(book.interface.senses), np.int64),
            np.zeros(len(book.interface.senses), np.int64),
            np.ones(len(book.interface.actions), np.bool_),
            np.array([core.NO_ACTION, 0], np.int64),
            Stream(np.zeros(4, np.int64)),
        )
        self._parts = pin(brain, self._nerves)
        self._entries: dict[Any, Callable[..., Any]] = {}  # shared by all its descendants

    def _entry(self, source: Callable[..., Any], *others: Any) -> Callable[..., Any]:
        if source not in self._entries:
            self._entries[source] = entry(source, self._parts, *others)
        return self._entries[source]

    @cached_property
    def _respond(self) -> Callable[..., int]:
        return self._entry(core.respond, 0, 0.0)

    def _be_born(self, how: int, family: int, parent: "Mind", mate: "Mind") -> None:
        given = (how, family, parent.brain.genome, mate.brain.genome)
        self._entry(core.beget, *given)(self._parts, *given)

    def __getstate__(self) -> dict[str, Any]:
        passing = ("_respond", "_batch", "witness")
        return {k: v for k, v in vars(self).items() if k not in passing} | {"_entries": {}}

    def decide(
        self,
        senses: Mapping[str, Any],
        reward: float = 0.0,
        allowed: Collection[str] | None = None,
    ) -> str:
        """The action for these senses, one of those `allowed`.

        `reward` is what the last action brought. It is ignored at the start of a life or a round.
        """
        book, nerves = self._book, self._nerves
        nerves.percept[:] = book.percept(senses)
        nerves.allowed[:] = book.everything if allowed is None else book.mask(allowed)
        try:
            return book.actions[self._respond(self._parts, core.DECIDE, book.reward(reward))]
        except IndexError as error:
            raise explained(error, (self.brain,)) from None

    def end_round(
        self, senses: Mapping[str, Any], reward: float = 0.0, *, truncated: bool = False
    ) -> None:
        """Take in the last outcome of a round. If only time ran out, say that it is `truncated`."""
        self._nerves.ending[:] = self._book.percept(senses)
        self._respond(self._parts, core.CUT if truncated else core.END, self._book.reward(reward))

    @staticmethod
    def decide_all(
        minds: Iterable["Mind"],
        senses: Sequence[Mapping[str, Any]] | Mapping[str, Sequence[Any]],
        rewards: Sequence[float] | None = None,
        allowed: Sequence[Collection[str] | None] | None = None,
    ) -> list[str]:
        """What `decide` would give for each of many minds of one interface, in one compiled call.

        `senses` is a dict for each mind, or one dict that has a column of values for each sense.
        """
        minds = list(minds)
        if not minds:
            return []
        book = minds[0]._book
        if any(
            mind.interface is not book.interface and mind.interface != book.interface
            for mind in minds
        ):
            raise InputError("minds that decide together must have the same interface")
        percepts, masks, paid = book.tables(len(minds), senses, allowed, rewards)
        actions = np.zeros(len(minds), np.int64)
        families: dict[Any, list[int]] = {}
        for k, mind in enumerate(minds):
            families.setdefault(mind._batch, []).append(k)
        for respond_all, places in families.items():
            if respond_all is None:
                for k in places:
                    nerves = minds[k]._nerves
                    nerves.percept[:], nerves.allowed[:] = percepts[k], masks[k]
                    actions[k] = minds[k]._respond(minds[k]._parts, core.DECIDE, float(paid[k]))
            else:
                addresses = np.array([minds[k]._parts.address for k in places], np.int64)  # type: ignore[attr-defined]
                tables, chosen = (percepts[places], masks[places], paid[places]), actions[places]
                respond_all(minds[places[0]]._parts, addresses, *tables, chosen)
                actions[places] = chosen
        return [book.actions[action] for action in actions.tolist()]

    @cached_property
    def _batch(self) -> Callable[..., None] | None:
        if not isinstance(self._parts, Pinned):
            return None
        whole, grid = np.zeros(2, np.int64), np.zeros((2, 2), np.int64)
        self._entry(core.touch)(self._parts)
        return self._entry(core.respond_all, whole, grid, grid > 0, np.zeros(2), whole)

    def offspring(self, mate: "Mind | None" = None, *, mutate: bool = True) -> Self:
        """A newborn with this genome, crossed with any mate's and mutated, and no experience."""
        if mate is not None:
            alike = isinstance(mate, Mind) and mate.interface == self.interface
            if not (alike and form(mate.brain.genome) == form(self.brain.genome)):
                raise InputError("a mate must be a Mind of the same interface, brain and sizes")
        built = self.kind.newborn_like(self.brain, self.interface, self.settings)
        young = type(self).__new__(type(self))
        young._hold(self.kind, built, self.settings, self._book)
        young._entries = self._entries
        family = self._entry(core.draw_key)(self._parts)
        young._be_born(core.COPIED + 2 * (mate is not None) + mutate, family, self, mate or self)
        return young

    def why(self) -> Why:
        """The reason for the last choice. Its `sentence` is in plain words; Mona's has more."""
        nerves, choice = self._nerves, self.witness() if self.witness else None
        if choice is None and (action := int(nerves.acted[core.LAST])) != core.NO_ACTION:
            choice = Choice(nerves.percept.tolist(), action, nerves.allowed.tolist())
        return self.kind.why(self.brain, self.interface, choice)

    def graph(self) -> "nx.DiGraph[Any]":
        """The brain's network as it stands, as a networkx graph."""
        return self.kind.graph(self.brain, self.interface)

    @property
    def genome(self) -> GenomeFile:
        """What it was born with."""
        return GenomeFile.of(self.kind, self.brain, self.interface, self.settings)

    def save(self, path: str | Path) -> None:
        """Write a genome file with which a newborn knows what this mind has learned."""
        file = self.genome
        file.genome, needed = self.kind.remember(self.brain, self.interface)
        file.settings |= needed
        file.write(Path(path))

    def __repr__(self) -> str:
        return f"<Mind: {self.kind.name}, choosing among {', '.join(self.interface.actions)}>"


def _key(rng: Any) -> int:
    """Drawn from a generator, if that is what is given."""
    if isinstance(rng, random.Random):
        return rng.getrandbits(63)
    if isinstance(rng, np.random.Generator):
        return int(rng.integers(2**63))
    return key(as_seed(rng), Purpose.NEWBORN)
