"""The baseline that any brain must beat: a uniform choice among the allowed actions."""

from typing import NamedTuple

import numpy as np

from animarium.brains.interface import Interface
from animarium.brains.kind import BrainKind
from animarium.core.jit import compiled, function
from animarium.core.settings import Settings
from animarium.core.stream import Stream
from animarium.core.trees import Flags, Floats, Ints


@function
def any_allowed(allowed: Flags, rng: Stream) -> int:
    """One of the allowed actions, each as likely as the others."""
    count = 0
    for action in range(len(allowed)):
        count += int(allowed[action])
    skip = rng.below(count)
    for action in range(len(allowed)):
        skip -= int(allowed[action])
        if skip < 0:
            return action
    return 0


@compiled
class RandomBrain(NamedTuple):
    """Has no state, so all but `choose` is empty."""

    genome: Floats

    def choose(self, percept: Ints, allowed: Flags, rng: Stream) -> int:
        return any_allowed(allowed, rng)

    def birth(self, rng: Stream) -> None: ...
    def learn(self, outcome: Ints, reward: float, round_over: bool, rng: Stream) -> None: ...
    def report(self, measures: Floats) -> None: ...
    def randomize(self, rng: Stream) -> None: ...
    def mutate(self, rng: Stream) -> None: ...
    def cross(self, other: Floats, rng: Stream) -> None: ...


class RandomKind(BrainKind[RandomBrain, Settings]):
    name = "random"
    summary = "Chooses uniformly among the allowed actions."
    settings = Settings
    evolves = False
    born_random = False

    def build(self, interface: Interface, settings: Settings) -> RandomBrain:
        return RandomBrain(np.zeros(0))


KINDS = (RandomKind(),)
