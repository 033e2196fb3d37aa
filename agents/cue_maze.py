"""The agents of the cue maze."""

from mesa.discrete_space import CellAgent


class Cue(CellAgent):
    """A sign, "Up" or "Down", which the animat sees only while it stands in the same cell."""

    sign = "Up"


class Food(CellAgent):
    """Marks the paying arm. The animat sees it only on arriving there."""
