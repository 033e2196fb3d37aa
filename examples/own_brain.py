"""A brain of your own, in plain Python and compiled.

animarium check own_brain:Reflexes
animarium evolve landmarks-adjacent --brain own_brain:Reflexes
"""

from typing import NamedTuple

import numpy as np

import animarium


class Reflexes(animarium.PlainBrain):
    """Every sense value votes for actions, with inherited weights."""

    class Settings(animarium.Settings):
        spread: float = animarium.setting(0.5, "The size of a mutation.", 0, 10)

    def __init__(self, interface, settings):
        self.spread = settings.spread
        shape = (len(interface.senses), max(interface.sizes), len(interface.actions))
        self.genome = np.zeros(shape)

    def choose(self, percept, allowed, rng):
        best, most = 0, -np.inf
        for action in range(len(allowed)):
            votes = rng.uniform()
            for sense in range(len(percept)):
                votes += self.genome[sense, percept[sense], action]
            if allowed[action] and votes > most:
                best, most = action, votes
        return best

    def mutate(self, rng):
        for k in range(self.genome.size):
            if rng.chance(0.1):
                self.genome.flat[k] += self.spread * rng.normal()


@animarium.compiled
class FastReflexes(NamedTuple):
    """The same methods on a NamedTuple, which Numba can compile."""

    genome: np.ndarray
    spread: float

    Settings, choose, mutate = Reflexes.Settings, Reflexes.choose, Reflexes.mutate

    @classmethod
    def build(cls, interface, settings):
        return cls(Reflexes(interface, settings).genome, settings.spread)
