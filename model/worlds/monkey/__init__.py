"""Monkey and Bananas: stack the boxes against the wall, and climb them."""

from animarium.brains.interface import Interface
from animarium.core.settings import Flat, setting
from animarium.core.trees import record
from animarium.model.world import WorldKind, WorldSettings
from animarium.model.worlds.monkey.layouts import PAPER_MAP, SYMBOLS, read_layout
from animarium.model.worlds.monkey.model import MonkeyModel
from animarium.model.worlds.monkey.rules import INTERFACE, MONKEY, MonkeyWorld


class MonkeySettings(WorldSettings):
    map: str = setting(PAPER_MAP, "The text of the map.")
    scrambled: bool = setting(False, "Scatter the boxes and the monkey anew for each trial.")


class MonkeyKind(WorldKind[MonkeyWorld, MonkeySettings]):
    settings = MonkeySettings

    def __init__(self, name: str, summary: str, defaults: Flat, map_symbols: str = "") -> None:
        self.name, self.summary, self.defaults = name, summary, defaults
        self.map_symbols = map_symbols
        self.suggestions = {"mona": {"brain.learning": False}}

    def interface(self, settings: MonkeySettings) -> Interface:
        return INTERFACE

    def build(self, settings: MonkeySettings) -> MonkeyWorld:
        start = read_layout(settings.map, settings.scrambled)
        return MonkeyWorld(start, start.cells.copy(), record(MONKEY))

    def model(self) -> type[MonkeyModel]:
        return MonkeyModel


KINDS = (
    MonkeyKind("monkey", "Portegys's Monkey and Bananas, in its fixed layout.", {}, SYMBOLS),
    MonkeyKind(
        "monkey-scrambled",
        "The same, with the boxes and the monkey scattered anew for each trial.",
        {"world.scrambled": True},
    ),
)
