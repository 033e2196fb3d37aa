"""The table of Q-learning, and the brain that learns it. `q_learning.py` holds their kind."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from animarium.brains.interface import Brain
from animarium.brains.random import any_allowed
from animarium.brains.units import in_units, unit
from animarium.core.jit import compiled
from animarium.core.plugins import implements
from animarium.core.settings import Settings, setting
from animarium.core.stream import Stream
from animarium.core.trees import Flags, Floats, Ints, Record, assign, layout

_FREE = -1

SIZE = layout(rows=np.int64, age=np.int64)

STATE = layout(
    row=np.int64,  # the last step: where it was, what it did, and what that brought
    action=np.int64,
    exploring=np.bool_,
    reward=np.float64,
    pending=np.bool_,  # its update waits to see which actions are allowed next
)


class QSettings(Settings):
    learning: bool = setting(True, "Learn during life.")
    rate: float = setting(
        0.3, "How far a value moves towards each new estimate.", 0, 1, needs="learning"
    )
    discount: float = setting(
        0.9, "The worth of a reward that comes a step later.", 0, 1, needs="learning"
    )
    across_rounds: bool = setting(
        False, "Count the worth of the next round as well.", needs="learning"
    )
    exploration: float = setting(0.2, "The chance of a random action, at birth.", 0, 1)
    exploration_steps: int = setting(
        1000,
        "The age at which that chance has halved; with 0 it never falls.",
        0,
        10**9,
        needs="exploration",
    )
    first_value: float = setting(
        1.0, "The value of an action not yet tried; 1 is the greatest reward or cost.", -1e6, 1e6
    )
    max_percepts: int = setting(
        1024, "Percepts that get a row of their own; any others share one.", 1, 1_000_000
    )
    innate_percepts: int = setting(0, "Room in the genome for a saved table's rows.", 0, 1_000_000)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.innate_percepts > self.max_percepts:
            raise ValueError("brain.innate_percepts cannot be above brain.max_percepts")
        return self


class Table(NamedTuple):
    """What has been learned, or inherited. Values are in the unit of `reward_scale`."""

    percepts: NDArray[np.uint16]
    values: Floats  # a row for each percept, and a last one for the percepts left over
    size: Record
    reward_scale: Record


class Shared(NamedTuple):
    options: Record
    best: Flags  # scratch


@implements(Brain)
@compiled
class QLearner(NamedTuple):
    shared: Shared
    genome: Table
    table: Table
    places: NDArray[np.int32]  # a hash table of rows, never full
    allowed: Flags  # by row: the actions that were allowed at the last visit
    weighed: Floats  # the values at the last choice, in the world's units; -inf if not allowed
    state: Record

    def birth(self, rng: Stream) -> None:
        table, genome = self.table, self.genome
        self.places[:] = _FREE
        self.weighed[:] = -math.inf
        self.clear(len(table.percepts))
        table.size.rows, table.size.age, self.state.pending = 0, genome.size.age, False
        assign(table.reward_scale, genome.reward_scale)
        for k in range(genome.size.rows):
            assign(table.values[self.row(genome.percepts[k])], genome.values[k])

    def row(self, percept: Any) -> int:
        """The row of values for a percept, which is set up when first needed."""
        table, key, last = self.table, 0, len(self.places) - 1
        for value in percept:
            key = (key * 65_599 + int(value)) & 0x7FFFFFFF
        place = key * 2654435761 >> 28 & last
        while self.places[place] != _FREE:
            row, same = int(self.places[place]), True
            for sense in range(len(percept)):
                same &= table.percepts[row, sense] == percept[sense]
            if same:
                return int(row)
            place = (place + 1) & last
        row = table.size.rows
        if row < len(table.percepts):
            for sense in range(len(percept)):
                table.percepts[row, sense] = percept[sense]
            self.clear(row)
            self.places[place] = row
            table.size.rows += 1
        return int(row)

    def clear(self, row: int) -> None:
        for action in range(len(self.weighed)):
            self.table.values[row, action] = self.shared.options.first_value
            self.allowed[row, action] = True

    def choose(self, percept: Ints, allowed: Flags, rng: Stream) -> int:
        options, state, best, table = self.shared.options, self.state, self.shared.best, self.table
        row = self.row(percept)
        for action in range(len(allowed)):
            self.allowed[row, action] = allowed[action]
        if state.pending:
            self.update(options.discount * self.greatest(row))
        half = options.exploration_steps
        fading = half / (half + table.size.age) if half else 1.0
        state.exploring = rng.chance(options.exploration * fading)
        least, worth = (
            -math.inf if state.exploring else self.greatest(row),
            unit(table.reward_scale),
        )
        for action in range(len(allowed)):
            value = table.values[row, action]
            best[action] = allowed[action] and value >= least
            self.weighed[action] = value * worth if allowed[action] else -math.inf
        state.row, state.action = row, any_allowed(best, rng)
        table.size.age += 1
        return int(state.action)

    def learn(self, outcome: Ints, reward: float, round_over: bool, rng: Stream) -> None:
        if self.shared.options.learning:
            self.state.reward, self.state.pending = in_units(self.table.reward_scale, reward), True
            if round_over and not self.shared.options.across_rounds:
                self.update(0.0)

    def cut(self, outcome: Ints, reward: float, rng: Stream) -> None:
        """The round could have gone on, so its outcome still has a worth."""
        if self.shared.options.learning:
            self.state.reward = in_units(self.table.reward_scale, reward)
            self.update(self.shared.options.discount * self.greatest(self.row(outcome)))

    def greatest(self, row: int) -> float:
        value = -math.inf
        for action in range(len(self.weighed)):
            if self.allowed[row, action]:
                value = max(value, self.table.values[row, action])
        return value

    def update(self, future: float) -> None:
        """Move the value of the last action towards its reward plus `future`."""
        state, values = self.state, self.table.values
        error = state.reward + future - values[state.row, state.action]
        values[state.row, state.action] += self.shared.options.rate * error
        state.pending = False

    def report(self, measures: Floats) -> None:
        measures[0] = self.table.size.rows
