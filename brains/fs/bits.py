"""The state vector S: a percept read one-hot, with a two-valued sense as a single bit."""

import numpy as np

from animarium.brains.fs.vectors import Indexes
from animarium.brains.interface import Interface
from animarium.core.trees import Flags

NO_BIT = -1


def _shown(interface: Interface) -> list[tuple[str, str]]:
    senses = interface.senses.items()
    return [(s, value) for s, values in senses for value in values[len(values) == 2 :]]


def bit_names(interface: Interface) -> list[str]:
    """A name for each component of S, such as `up=G`."""
    return [f"{sense}={value}" for sense, value in _shown(interface)]


def bit_table(interface: Interface) -> Indexes:
    """By sense and value, the component of S that is then 1, or `NO_BIT`."""
    bits = {pair: bit for bit, pair in enumerate(_shown(interface))}
    table = np.full((len(interface.senses), interface.sizes.max()), NO_BIT, np.int32)
    for row, (sense, values) in zip(table, interface.senses.items(), strict=True):
        row[: len(values)] = [bits.get((sense, value), NO_BIT) for value in values]
    return table


def first_mask(interface: Interface) -> Flags:
    """Of what is sought, the sense with the fewest values: S_DR in the landmark worlds."""
    sense = min(interface.sought, key=lambda name: len(interface.senses[name]), default="")
    two_valued = len(interface.senses.get(sense, ())) == 2
    return np.array(
        [s == sense and (two_valued or v == interface.sought[s]) for s, v in _shown(interface)]
    )
