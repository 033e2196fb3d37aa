"""Text maps as people type them, paste them from a spreadsheet, or copy them from a paper."""

import functools
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from animarium.core.errors import InputError, quote

MAX_SIDE = 500
FREE = "."
_DIGITS = str.maketrans("019", ".#G")  # as the maze literature prints them


class Row(NamedTuple):
    """A row of a map, and its line in the file."""

    line: int
    cells: str


def _lines(text: str) -> list[Row]:
    """The lines that hold something, without comments and Markdown's fences."""
    lines = (re.split("//|```", line)[0] for line in text.splitlines())
    return [Row(number, line) for number, line in enumerate(lines, 1) if line.strip(" ")]


def _packed(line: str) -> str:
    return re.sub(r'[\s,;"]', "", line)


def resemblance(text: str, symbols: str) -> int:
    """How much of `text` is drawn in `symbols`, to tell one family of maps from another."""
    known = set(symbols.lower())
    rows = [_packed(row.cells) for row in _lines(text)]
    rows = [(cells.translate(_DIGITS) if cells.isdecimal() else cells).lower() for cells in rows]
    whole = sum(len(cells) for cells in rows if known.issuperset(cells))
    return whole + sum(cells.count(symbol) for cells in rows for symbol in known)


@functools.lru_cache(16)  # a study builds the same world for each of its runs
def read_rows(text: str, symbols: str) -> Sequence[Row]:
    """The rows of a rectangular map, in the letter case of `symbols`."""
    recase = str.upper if symbols.isupper() else str.lower
    lines = _lines(text)
    titles = 0
    while titles + 1 < len(lines) and _is_words(recase(_packed(lines[titles].cells)), symbols):
        titles += 1
    rows = _cells(lines[titles:])
    if not rows:
        raise InputError("the map is empty")
    if all(row.cells.isdecimal() for row in rows) and set(symbols) >= {*"019".translate(_DIGITS)}:
        rows = [Row(line, cells.translate(_DIGITS)) for line, cells in rows]
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    if max(width, len(rows)) > MAX_SIDE:
        raise InputError(f"the map is {width} by {len(rows)}; the limit is {MAX_SIDE} each way")
    if titles and lines[titles - 1].line + 1 == rows[0].line:
        last = lines[titles - 1]
        if len(last.cells.strip()) == width and " " not in last.cells.strip():
            rows.insert(0, Row(last.line, last.cells.strip()))  # it could be a row, so check it
    for line, cells in rows:
        for column, symbol in enumerate(cells, 1):
            if recase(symbol) not in set(symbols):
                raise InputError(
                    f"line {line}: unknown symbol {quote(symbol)} in cell {column}. "
                    f"Use {' '.join(symbols)}, and start a comment or a title with //"
                )
        if len(cells) != width:
            raise InputError(f"line {line}: this row has {len(cells)} cells, the others {width}")
    return tuple(Row(line, recase(cells)) for line, cells in rows)


def _is_words(cells: str, symbols: str) -> bool:
    """Whether a line is a title. A row with a typo or two is not, so that it gets reported."""
    foreign = sum(symbol.isalnum() and symbol not in symbols for symbol in cells)
    return bool(re.search(r"[^\W\d_]{3}", cells)) and foreign >= max(2, 0.4 * len(cells))


def _cells(lines: list[Row]) -> list[Row]:
    """An empty cell is free. So is a space, in a map that has no mark for a free cell."""
    text = "\n".join(row.cells for row in lines)
    marked = FREE in text or _packed(text).isdecimal()
    if separator := next((mark for mark in "\t;," if mark in text), None):
        table = [[_packed(cell) for cell in row.cells.split(separator)] for row in lines]
        if all(len(cell) <= 1 for row in table for cell in row):
            return _of_table(lines, table, marked)
    words = [row.cells.split() for row in lines]
    spaced_out = len({len(row) for row in words}) == 1 and all(
        len(w) == 1 for r in words for w in r
    )
    if separator or marked or spaced_out or not re.search(r"\S +\S", text):
        return [Row(line, _packed(cells)) for line, cells in lines if _packed(cells)]
    drawn = textwrap.dedent(text).split("\n")
    return _padded(lines, [row.rstrip().replace(" ", FREE) for row in drawn])


def _of_table(lines: list[Row], table: list[list[str]], marked: bool) -> list[Row]:
    """Where free cells are marked, empty rows and the empty columns around are only margins."""
    if marked:
        lines = [line for line, row in zip(lines, table, strict=True) if any(row)]
        table = [row for row in table if any(row)]
        used = [k for row in table for k, cell in enumerate(row) if cell]
        left, right = min(used), max(used)
        table = [row[left : right + 1] for row in table]
    columns = [*zip_longest(*table, fillvalue="")]
    for at, edge in ((0, table[0]), (-1, table[-1]), (0, columns[0]), (0, columns[-1])):
        if not any(edge):
            raise InputError(
                f"line {lines[at].line}: a row or column at the edge is all empty, and may be a "
                f"margin. Mark its free cells with {FREE} or leave it out"
            )
    rows = ["".join(cell or FREE for cell in row) for row in table]
    return [Row(at.line, cells) for at, cells in zip(lines, rows, strict=True)]


def _padded(lines: list[Row], rows: list[str]) -> list[Row]:
    """Rows of equal length, since editors drop the blanks that end a line."""
    width = max(map(len, rows))
    return [Row(at.line, cells.ljust(width, FREE)) for at, cells in zip(lines, rows, strict=True)]
