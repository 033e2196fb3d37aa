"""Pictures of brains, each just after a decision."""

from typing import Any

import numpy as np

from animarium.brains.interface import Interface
from animarium.brains.kind import AnyBrainKind
from animarium.brains.mona.kind import MonaKind
from animarium.core.jit import fast
from animarium.core.trees import Ints
from animarium.model.setup import Setup
from animarium.visualization.brains import fs, mona, q_learning
from animarium.visualization.brains.parts import Thought

__all__ = ["NOTE_TAKERS", "Thought", "compile_thinking", "think"]

NOTE_TAKERS = {"fs": fs.note}
"""For the brains whose picture shows their recent past, what to note after each step."""


def compile_thinking(setup: Setup) -> None:
    """Compile now what `think` would otherwise compile at the first motivated choice."""
    if isinstance(setup.brain, MonaKind):
        fast(setup.brain.build(setup.interface, setup.brain_settings)).drive_from(0)


def think(
    kind: AnyBrainKind, brain: Any, interface: Interface, notes: Ints | None = None
) -> Thought:
    """The last decision of a brain that has been born."""
    if isinstance(kind, MonaKind):
        return mona.think(kind.graph(brain, interface), kind.explain(brain, interface))
    if kind.name == "fs":
        notes = np.zeros(0, np.int64) if notes is None else notes
        return fs.think(kind.graph(brain, interface), interface, notes)
    if kind.name == "q-learning":
        return q_learning.think(brain, interface)
    return Thought()
