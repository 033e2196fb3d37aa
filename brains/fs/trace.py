"""The last few steps, which equations 4 and 5 reach back to."""

from typing import NamedTuple

import numpy as np

from animarium.brains.fs.nets import Signals, new_signals
from animarium.brains.fs.network import Network
from animarium.brains.fs.vectors import Indexes
from animarium.core.jit import compiled
from animarium.core.trees import Record, layout, member, record, stack

NOBODY = -1

NOTE = layout(
    system=np.int32,  # the FS that acted
    activator=np.int32,  # the FS that passed it activation at this step, or NOBODY
    inputs=np.int32,  # how many components of S were 1
    credit=np.float64,  # discounted reinforcement that has yet to change the weights
)

RING = layout(newest=np.int64, length=np.int64)


class Step(NamedTuple):
    note: Record
    inputs: Indexes  # the components of S that were 1, and after them, that of A
    signals: Signals  # the actor's


@compiled
class Trace(NamedTuple):
    steps: Step  # a stack, used as a ring
    ring: Record

    def slot(self, k: int) -> int:
        """Where step t - k is kept."""
        index = int(self.ring.newest - k)
        return index if index >= 0 else index + len(self.steps.note)

    def advance(self) -> int:
        """The slot for a new step."""
        self.ring.newest = self.slot(len(self.steps.note) - 1)
        self.ring.length += 1
        return int(self.ring.newest)

    def reinforce(self, reinforcement: float, discount: float) -> None:
        """The part of equation 4 that is the same for all weights: gamma^k [R(t) - R(t-1)]."""
        for k in range(self.ring.length):
            self.steps.note[self.slot(k)].credit += reinforcement
            reinforcement *= discount

    def settle(self, network: Network, rate: float, first: int) -> None:
        """The rest of equation 4, for steps t - first and earlier."""
        for k in range(first, self.ring.length):
            step = member(self.steps, self.slot(k))
            if step.note.credit:
                actor = member(network.systems, step.note.system).actor
                actor.adjust(step.inputs[: step.note.inputs], rate * step.note.credit, step.signals)
                step.note.credit = 0.0

    def strengthen_links(self, network: Network, amount: float, discount: float) -> None:
        """Equation 5, where `amount` is alpha_L r2."""
        for k in range(self.ring.length):
            note = self.steps.note[self.slot(k)]
            if note.activator != NOBODY:
                link = network.links[note.activator, note.system]
                network.set_link(note.activator, note.system, link + amount)
            amount *= discount


def new_trace(length: int, senses: int, hidden: int, actions: int) -> Trace:
    step = Step(record(NOTE), np.zeros(senses + 1, np.int32), new_signals(hidden, actions))
    return Trace(stack(step, length), record(RING))
