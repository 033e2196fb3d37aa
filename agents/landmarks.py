"""The agents of the landmark worlds, besides the animat."""

from typing import Any

import mesa
from mesa.discrete_space import CellAgent


class Landmark(CellAgent):
    """A marked cell: `A` is a start, `B` to `D` are signs, and `G` is a goal.

    The model keeps `pays` up to date: it is true for a goal that would pay now.
    """

    def __init__(self, model: "mesa.Model[Any, Any]", symbol: str = "B") -> None:
        super().__init__(model)
        self.symbol = symbol
        self.pays = False
