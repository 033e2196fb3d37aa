"""Red'ko's landmark worlds: walk from A to the goal G, be sent home, and do it again."""

from collections.abc import Mapping
from typing import Any

from animarium.brains.interface import Interface
from animarium.brains.mona.presets import GENTLE
from animarium.core.settings import Flat
from animarium.core.trees import Record
from animarium.model.maps import read_rows
from animarium.model.world import WorldKind
from animarium.model.worlds.landmarks import rules
from animarium.model.worlds.landmarks.layouts import SYMBOLS, build_world
from animarium.model.worlds.landmarks.model import LandmarkModel
from animarium.model.worlds.landmarks.rules import LandmarkWorld
from animarium.model.worlds.landmarks.settings import LandmarkSettings

FIGURE_2 = """\
....
..G.
.CD.
AB..
"""

FIGURE_3 = """\
.......
.....G.
.......
...C.D.
.......
.A.B...
.......
"""

MOVING_GOAL = """\
...G.
.....
..A..
.....
.....
"""

FLOWERS = """\
...G.
.....
..A..
.....
.G...
"""

TWO_GOALS = """\
G.#...
.C#.DG
..B.#.
#.A...
"""

# Long enough to show a newborn learning, and short enough to evolve in seconds.
SHORT_LIVES: Flat = {"world.steps": 2000, "evolution.playoff": 20, "evolution.held_out": 100}

LONG_LIVES: Flat = {
    "world.steps": 20_000,
    "evolution.generations": 15,
    "evolution.trials": 1,
    "evolution.playoff": 5,
    "evolution.held_out": 30,
}

# A learning Mona's steps cost more than other brains', and it finds the way without instincts.
SMALL_GA: Flat = {
    **GENTLE,
    "evolution.generations": 10,
    "evolution.population": 20,
    "evolution.survivors": 5,
    "evolution.offspring": 2,
    "evolution.trials": 1,
}


class LandmarkKind(WorldKind[LandmarkWorld, LandmarkSettings]):
    settings = LandmarkSettings
    model = LandmarkModel
    trials = 60

    def __init__(
        self,
        name: str,
        summary: str,
        defaults: Flat,
        *,
        paper: Flat | None = None,
        suggestions: Mapping[str, Flat] | None = None,
        map_symbols: str = "",
    ) -> None:
        self.name, self.summary, self.defaults = name, summary, defaults
        self.presets = {"paper": paper or {}}
        self.suggestions = {"mona": SMALL_GA, **(suggestions or {})}
        self.map_symbols = map_symbols

    def interface(self, settings: LandmarkSettings) -> Interface:
        return rules.interface(settings.diagonal)

    def build(self, settings: LandmarkSettings) -> LandmarkWorld:
        return build_world(settings)

    def idle(self, name: str, setup: Any) -> str | None:
        if name not in ("drift", "swap_every"):
            return None
        cells = "".join(row.cells for row in read_rows(setup.world_settings.map, SYMBOLS))
        if name == "drift" and not any(sign in cells for sign in "BCD"):
            return "the map has none of the landmarks B to D"
        if name == "swap_every" and cells.count("G") < 2:
            return "the map has only one goal"
        return None

    def remark(self, world: LandmarkWorld, step: Record) -> str:
        moves = step["action"] < len(world.moves) and not step["round_over"]
        if moves and world.position() == (step["x"], step["y"]):
            return "But it runs into a barrier, and stays where it is."
        return ""


KINDS = (
    LandmarkKind(
        "landmarks-adjacent",
        "Red'ko's Figure 2: landmarks that touch lead to the goal, 4 steps away.",
        {**SHORT_LIVES, "world.map": FIGURE_2},
        paper={"world.steps": 250},
    ),
    LandmarkKind(
        "landmarks-spaced",
        "Red'ko's Figure 3: landmarks a cell apart lead to the goal, 8 steps away.",
        {**SHORT_LIVES, "world.map": FIGURE_3, "world.steps": 5000},
        paper={"world.steps": 250},
    ),
    LandmarkKind(
        "moving-goal",
        "The goal, 3 steps away, moves to the opposite side at half-life.",
        {**LONG_LIVES, "world.map": MOVING_GOAL, "world.goal_moves_at": 0.5},
    ),
    LandmarkKind(
        "flowers",
        "Two goals look alike. One pays, and they swap unseen every 200 steps.",
        {**LONG_LIVES, "world.map": FLOWERS, "world.swap_every": 200},
        suggestions={"q-learning": {"brain.across_rounds": True}},  # or it learns to wait
    ),
    LandmarkKind(
        "landmarks",
        "A landmark world from any map; unless one is given, barriers and two goals.",
        {**LONG_LIVES, "world.map": TWO_GOALS},
        map_symbols=SYMBOLS,
    ),
)
