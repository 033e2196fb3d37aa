"""What the loop asks of a world, and the Python side that builds one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from animarium.brains.interface import Interface
from animarium.core.errors import InputError, quote
from animarium.core.jit import in_python
from animarium.core.settings import Flat, Settings, setting
from animarium.core.stream import Stream
from animarium.core.trees import Flags, Ints, Record, layout

if TYPE_CHECKING:
    import mesa

MAX_STEPS = 10**9

SPAN = layout(steps=np.int64, reward=np.float64, goals=np.int64, rounds=np.int64)
"""What happened over a stretch of a life. The loop keeps these, and the world scores them."""


class Effect(NamedTuple):
    """What an action brought."""

    reward: float = 0.0
    goal: bool = False
    round_over: bool = False
    trial_over: bool = False


@in_python
def require_effect(effect: object) -> None:
    if not isinstance(effect, Effect):
        raise InputError(f"`act` must return an `Effect`, not {quote(effect)}")


class World(Protocol):
    """The rules for one animal: an ordinary class or, for speed, a `@compiled` `NamedTuple`."""

    def reset(self, rng: Stream) -> None:
        """Start a trial, forgetting any earlier one."""

    def sense(self, percept: Ints, allowed: Flags) -> None:
        """Fill in both arrays and change nothing else: draw any noise in `act`."""

    def act(self, action: int, rng: Stream) -> Effect:
        """Carry out an allowed action."""

    def next_round(self, rng: Stream) -> None:
        """Send the animal home, once it has sensed the outcome of a round's last action."""

    def round_was_cut(self) -> bool:
        """Whether a time limit, and not the action, ended the round that has just ended."""
        return False

    def position(self) -> tuple[int, int]:
        """The animal's column and row."""
        return 0, 0

    def score(self, span: Record) -> float:
        """How well a stretch of life that ends now went, 1 at best. `span` is a `SPAN`."""
        return float(span.reward / span.steps)

    def fitness(self, span: Record) -> float:
        """What evolution selects on, for the whole life."""
        return self.score(span)


class WorldSettings(Settings):
    """What every world declares."""

    steps: int = setting(200, "The length of a trial.", 1, MAX_STEPS)


class WorldKind[W, S: WorldSettings](ABC):
    """A named world. Python checks and allocates here; the world itself only computes."""

    name: str
    summary: str
    settings: type[S]

    defaults: Flat = MappingProxyType({})
    """The `world.*` values that make this world, and the `evolution.*` values that suit it."""

    suggestions: Mapping[str, Flat] = MappingProxyType({})
    """For a brain's name, the `brain.*` and `evolution.*` values that suit it here."""

    rules: type | None = None
    """The world's class. If it is given, an evolution is sized by what a life there costs."""

    presets: Mapping[str, Flat] = MappingProxyType({})
    """The `world.*` values of each preset that changes any."""

    map_symbols = ""
    """Set on the one kind that a map file drawn in these symbols stands for, as `world.map`."""

    trials = 1000
    """How many trials `run` makes unless told."""

    species: tuple[str, ...] = ()
    """Each has the settings `world.NAME_brain`, `world.NAME_genome` and `world.NAME_settings`."""
    runs: Mapping[str, Any] = MappingProxyType({})
    """The `Run` for the mode `run` or `evolve`, if not the usual trials and genetic algorithm."""
    model: "type[mesa.Model[Any, Any]] | None" = None
    """The Mesa model, if `WorldModel` itself does not serve."""
    contract: Callable[[Any], None] | None = None
    """How `animarium check` tests a `Setup`, if not by trying some lives of one animal."""

    @abstractmethod
    def interface(self, settings: S) -> Interface:
        """The senses, the actions and what is sought."""

    def interface_of(self, species: str, settings: S) -> Interface:
        """The same for one species."""
        return self.interface(settings)

    @abstractmethod
    def build(self, settings: S) -> W:
        """Allocate one world, or raise `InputError`."""

    def made_for(self, interface: Interface) -> Flat:
        """The `world.*` values that give this world the senses for which a genome was made."""
        return {}

    def in_words(self, summary: Mapping[str, Any]) -> str:
        """A summary of trials as a sentence."""
        steps = f", {summary['mean_steps']:.1f} steps to a goal" if summary["mean_steps"] else ""
        return (
            f"solved {summary['solved']:.1%} of {summary['trials']:,} trials{steps}, "
            f"score {summary['score']:.3f} (late {summary['late_score']:.3f})"
        )

    def remark(self, world: W, step: Record) -> str:
        """A sentence, if the choice made little or no difference in the `STEP` just made."""
        return ""

    def idle(self, name: str, setup: Any) -> str | None:
        """Why its setting `name` has no effect in a `Setup`, or "". None leaves it to `needs`."""
        return None

    def check(self, setup: Any) -> None:
        """Raise `InputError` if this `Setup` cannot run. Building finds a bad map."""
        self.build(setup.world_settings)


type AnyWorldKind = WorldKind[Any, Any]
