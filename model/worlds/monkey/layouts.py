"""Monkey worlds from text maps."""

from collections.abc import Sequence

import numpy as np

from animarium.core.errors import InputError
from animarium.core.trees import Ints
from animarium.model.maps import Row, read_rows
from animarium.model.worlds.monkey.rules import AIR, BANANAS, BOX, WALL, Cells, Layout

CELLS = {".": AIR, "-": WALL, "|": WALL, "x": BOX, "b": BANANAS, "m": AIR}
SYMBOLS = "".join(CELLS)
BUILDING_ROOM = 3  # columns by the wall that a scrambled layout leaves clear

PAPER_MAP = """\
b..................
---|...............
...|...............
...|..m..x...xx....
...----------------
"""


SIX_BOX_MAP = """\
b..................
---|...............
...|...............
...|...............
...|..m.x.x.x.x.x.x
...----------------
"""


def read_layout(text: str, scrambled: bool, widen: int = 0) -> Layout:
    """The start of a trial on the map `text`, with so many more columns on the right."""
    rows = read_rows(text, SYMBOLS)
    monkeys, bananas = _find(rows, "m"), _find(rows, "b")
    if len(monkeys) > 1:
        raise InputError(f"line {rows[monkeys[1][1]].line}: a second monkey (m); a map has one")
    if not monkeys or not bananas:
        raise InputError(f"the map has no {'bananas (b)' if monkeys else 'monkey (m)'}")
    cells = np.array([[CELLS[symbol] for symbol in row.cells] for row in rows], np.int8)
    ground = np.where(cells[:, -1:] == WALL, WALL, AIR).astype(np.int8)
    cells = np.hstack([cells, ground.repeat(widen, axis=1)])
    (x, y), bananas_x = monkeys[0], bananas[0][0]
    boxes = int((cells == BOX).sum())
    columns = np.zeros(0, np.int64)
    if scrambled:
        cells[cells == BOX] = AIR
        columns = _scramble_columns(cells, x, y, bananas_x)
        if len(columns) <= boxes:
            raise InputError(
                f"line {rows[y].line}: scrambling {boxes} boxes and the monkey needs "
                f"{boxes + 1 + BUILDING_ROOM} cells of level floor in the monkey's row"
            )
    return Layout(cells, x, y, boxes, bananas_x, columns)


def _find(rows: Sequence[Row], symbol: str) -> list[tuple[int, int]]:
    return [(x, y) for y, row in enumerate(rows) for x, s in enumerate(row.cells) if s == symbol]


def _scramble_columns(cells: Cells, x: int, y: int, bananas_x: int) -> Ints:
    """The stretch of floor that the monkey stands on, less its end nearest the bananas."""
    level = cells[y] == AIR
    if y + 1 < len(cells):
        level &= cells[y + 1] != AIR
    stretch = np.cumsum(~level)
    columns = np.flatnonzero(level & (stretch == stretch[x]) & level[x])
    return columns[BUILDING_ROOM:] if bananas_x <= x else columns[:-BUILDING_ROOM]
