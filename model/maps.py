"""Text maps as people type them: any case, spaces, blank rows, `//` comments and a title."""

from collections import Counter
from typing import NamedTuple

from animarium.core.errors import InputError, quote

MAX_SIDE = 500


class Row(NamedTuple):
    """A row of a map, and its line in the file."""

    line: int
    cells: str


def _rows(text: str) -> list[Row]:
    lines = ("".join(line.partition("//")[0].split()) for line in text.splitlines())
    return [Row(number, cells) for number, cells in enumerate(lines, 1) if cells]


def resemblance(text: str, symbols: str) -> int:
    """How much of `text` is drawn in `symbols`, to tell one family of maps from another."""
    known = set(symbols.lower())
    rows = [row.cells.lower() for row in _rows(text)]
    whole = sum(len(cells) for cells in rows if known.issuperset(cells))
    return whole + sum(cells.count(symbol) for cells in rows for symbol in known)


def read_rows(text: str, symbols: str) -> list[Row]:
    """The rows of a rectangular map, in the letter case of `symbols`."""
    recase = str.upper if symbols.isupper() else str.lower
    rows = _rows(text)
    while len(rows) > 1 and _is_title(recase(rows[0].cells), symbols):
        del rows[0]
    if not rows:
        raise InputError("the map is empty")
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    if max(width, len(rows)) > MAX_SIDE:
        raise InputError(f"the map is {width} by {len(rows)}; the limit is {MAX_SIDE} each way")
    for line, cells in rows:
        for column, symbol in enumerate(cells, 1):
            if recase(symbol) not in set(symbols):
                raise InputError(
                    f"line {line}: unknown symbol {quote(symbol)} in cell {column}. "
                    f"Use {' '.join(symbols)}, and start a comment with //"
                )
        if len(cells) != width:
            raise InputError(f"line {line}: this row has {len(cells)} cells, the others {width}")
    return [Row(line, recase(cells)) for line, cells in rows]


def _is_title(cells: str, symbols: str) -> bool:
    """Mostly words. A row with a slip or two in it is reported, never dropped."""
    foreign = sum(symbol.isalnum() and symbol not in symbols for symbol in cells)
    return foreign >= 2 and foreign >= 0.4 * len(cells)
