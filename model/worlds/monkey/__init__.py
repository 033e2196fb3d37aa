"""Monkey and Bananas: stack the boxes against the wall, and climb them."""

import functools

from animarium.brains.interface import Interface
from animarium.brains.mona.presets import GENTLE
from animarium.core.errors import InputError
from animarium.core.jit import fast
from animarium.core.settings import SAVING, Flat, setting
from animarium.core.stream import new_stream
from animarium.core.trees import Record, record
from animarium.model.maps import MAX_SIDE
from animarium.model.world import WorldKind, WorldSettings
from animarium.model.worlds.monkey.layouts import PAPER_MAP, SIX_BOX_MAP, SYMBOLS, read_layout
from animarium.model.worlds.monkey.model import MonkeyModel
from animarium.model.worlds.monkey.rules import EAT, GO_RIGHT, INTERFACE, MONKEY, MonkeyWorld
from animarium.model.worlds.monkey.search import UNREACHABLE, shortest_solution

_CHECK_WORK = 2**25  # cells visited while checking a map: a fraction of a second

# Trials are short here, so the search can be wide. Islands keep it out of slow, clumsy habits.
_INSTINCT_GA: Flat = {
    **GENTLE,
    "brain.tweak_rate": 0.15,
    "evolution.generations": 450,
    "evolution.population": 480,
    "evolution.survivors": 60,
    "evolution.offspring": 240,
    "evolution.islands": 6,
    "evolution.trials": 1,
    "evolution.retrials": 6,
    "evolution.probes": 300,
    "evolution.playoff": 300,
}


class MonkeySettings(WorldSettings):
    map: str = setting(PAPER_MAP, "The text of the map.")
    scrambled: bool = setting(False, "Scatter the boxes and the monkey anew for each trial.")
    widen: int = setting(0, "Columns of floor to add on the right of the map.", 0, MAX_SIDE)
    speed_reward: float = setting(
        0.25, "Fitness for each step that a solution saves.", 0, 1000, needs=SAVING
    )


class MonkeyKind(WorldKind[MonkeyWorld, MonkeySettings]):
    settings = MonkeySettings
    model = MonkeyModel
    presets = {"paper": {"world.speed_reward": 0.0}}
    suggestions = {"mona": {"brain.learning": False, **_INSTINCT_GA}}

    def __init__(self, name: str, summary: str, defaults: Flat, map_symbols: str = "") -> None:
        self.name, self.summary, self.defaults = name, summary, defaults
        self.map_symbols = map_symbols

    def interface(self, settings: MonkeySettings) -> Interface:
        return INTERFACE

    def build(self, settings: MonkeySettings) -> MonkeyWorld:
        if settings.map not in (PAPER_MAP, SIX_BOX_MAP) and _is_hopeless(settings):
            raise InputError("the monkey cannot reach the bananas, whatever it does")
        return _build(settings)

    def remark(self, world: MonkeyWorld, step: Record) -> str:
        if world.monkey["y"] > step["y"]:
            turns = step["action"] <= GO_RIGHT
            effect = "only sets which way it looks" if turns else "makes no difference"
            return f"But it is falling, so its choice {effect}."
        if step["goal"] and step["action"] != EAT:
            return "But seeing the bananas solves the trial, whatever it chooses."
        return ""


def _build(settings: MonkeySettings) -> MonkeyWorld:
    start = read_layout(settings.map, settings.scrambled, settings.widen)
    state = (start.cells.copy(), record(MONKEY))
    return MonkeyWorld(start, *state, settings.speed_reward, settings.steps)


@functools.lru_cache(maxsize=16)
def _is_hopeless(settings: MonkeySettings) -> bool:
    """Whether a short search proves that there is no solution. A large map is let through."""
    world = _build(settings)
    fast(world).reset(new_stream())
    return shortest_solution(world, _CHECK_WORK // world.cells.size) == UNREACHABLE


KINDS = (
    MonkeyKind("monkey", "Portegys's Monkey and Bananas, in its fixed layout.", {}, SYMBOLS),
    MonkeyKind(
        "monkey-scrambled",
        "The same, with the boxes and the monkey scattered anew for each trial.",
        {"world.scrambled": True},
    ),
    MonkeyKind(
        "monkey-wide",
        "Scrambled and twice as wide, with twice the steps.",
        {"world.scrambled": True, "world.widen": 19, "world.steps": 400},
    ),
    MonkeyKind(
        "monkey-six-boxes",
        "Scrambled, with a platform so high that it takes six boxes.",
        {"world.scrambled": True, "world.map": SIX_BOX_MAP, "world.steps": 600},
    ),
)
