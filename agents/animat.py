"""The agent that carries a brain."""

from typing import Any

import mesa
from mesa.discrete_space import CellAgent

from animarium.brains.interface import Brain


class Animat(CellAgent):
    """An animal. Its model senses and acts for it, and notes here what happened last."""

    def __init__(self, model: "mesa.Model[Any, Any]", brain: Brain) -> None:
        super().__init__(model)
        self.brain = brain
        self.percept: list[str] = []
        self.action: str | None = None
        self.reward = 0.0
