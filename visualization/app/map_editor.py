"""A world's map, to paint on or to type."""

import solara

from animarium.core.settings import Flat
from animarium.model.maps import read_rows
from animarium.model.registry import world_of_map
from animarium.model.setup import Setup, resolve
from animarium.visualization.app.lab import Lab, change, lab
from animarium.visualization.app.widgets import (
    Box,
    Busy,
    Button,
    Field,
    Figure,
    Hint,
    use_work,
)
from animarium.visualization.replay import Replay
from animarium.visualization.shapes import Picture
from animarium.visualization.worlds.scene import CELL

_BRUSHES = {
    "x": "Box",
    "-": "Wall",
    "b": "Bananas",
    "m": "Monkey",
    "#": "Barrier",
    **{letter: letter for letter in "ABCD"},
    "G": "Goal",
    ".": "Erase",
}
_ONLY_ONE = "m"
_AS_WRITTEN: Flat = {"world.scrambled": False, "world.widen": 0, "world.steps": 1}

# Text that was refused, with the lab that refused it: it outlasts a visit to another page.
_draft: solara.Reactive[tuple[Lab | None, str]] = solara.reactive((None, ""))


def map_symbols(setup: Setup) -> str:
    """The symbols of the world's map, if it has one."""
    text = getattr(setup.world_settings, "map", "")
    return world_of_map(text).map_symbols if text else ""


@solara.component
def MapEditor() -> None:
    now = lab.value
    text, symbols = now.setup.world_settings.map, map_symbols(now.setup)
    brushes = {symbol: name for symbol, name in _BRUSHES.items() if symbol in symbols}
    scrambled = bool(now.setup.settings.get("world.scrambled"))
    wanted, take = solara.use_state("")
    brush = wanted if wanted in brushes else next(iter(brushes))
    work = use_work(lambda _: _start(now.setup), now.setup)

    def enter(typed: str) -> None:
        if not change(lambda old: old.with_settings({"world.map": typed})):
            _draft.set((now, typed))

    def paint(x: float, y: float) -> None:
        rows = [row.cells for row in read_rows(text, symbols)]
        left, top = work.value.origin if work.value else (0, 0)
        column, row = int((x - left) // CELL), int((y - top) // CELL)
        if 0 <= row < len(rows) and 0 <= column < len(rows[0]):
            if brush in _ONLY_ONE:
                rows = [cells.replace(brush, ".") for cells in rows]
            symbol = "." if rows[row][column] == brush else brush
            rows[row] = rows[row][:column] + symbol + rows[row][column + 1 :]
            enter("\n".join(rows) + "\n")

    with Box("map-editor scrolls"):
        with Box("row"):
            for symbol, name in brushes.items():
                style = "chosen" if symbol == brush else "plain"
                Button(name, lambda symbol=symbol: take(symbol), style)  # type: ignore[misc]
            scattered = " Each trial here scatters the boxes and the monkey anew."
            Hint("Choose a brush, then click a cell." + scattered * scrambled)
        if work.value:
            Figure(work.value, "world", paint)
        else:
            Busy(work.error or work.doing)
        key = ", ".join(f"{s} {name.lower()}" for s, name in brushes.items() if name != s)
        refused_by, draft = _draft.value
        Field(
            "The map as text",
            draft if refused_by is now else text,
            enter,
            f"{key.replace('erase', 'empty')}. It takes effect when you leave the field.",
            "lines",
        )


def _start(setup: Setup) -> Picture:
    """The map as it is written, before any scrambling or widening."""
    plain = {name: value for name, value in _AS_WRITTEN.items() if name in setup.settings}
    # Checking a changed map may have to compile, and this is the place to wait for that.
    plain["world.map"] = setup.world_settings.map + "\n"
    return Replay(resolve(setup, settings=plain), 0).picture()
