"""The agents of Monkey and Bananas."""

from mesa.discrete_space import CellAgent

from animarium.agents.animat import Animat


class Box(CellAgent):
    """A box. While the monkey holds it, it is in no cell."""


class Bananas(CellAgent):
    """The bananas, which leave the model when they are eaten."""


class Monkey(Animat):
    """The monkey. `facing` is -1 for left and 1 for right; `box` is the one it holds."""

    facing = 1
    box: Box | None = None
