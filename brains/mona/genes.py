"""Mona's genome: an array of instincts, of which those in use come first."""

from typing import NamedTuple

import numpy as np

from animarium.brains.interface import ANY, Interface
from animarium.core.errors import InputError
from animarium.core.jit import compiled
from animarium.core.trees import Ints, layout

NEEDS = 11
MAX_NEED = 10.0
PATTERN_BITS = 62

INSTINCT = layout(
    responses=np.int64,  # 1 for S-R-S, 2 for S-R-S-R-S, 0 for an unused slot
    stimulus=(np.int64, (3,)),  # patterns, packed by `Senses`
    response=(np.int64, (2,)),
    need_index=np.int64,
    need_value=np.float64,
    need_frequency=np.int64,
    need_duration=np.int64,
    goal_value=np.float64,
)


@compiled
class Senses(NamedTuple):
    """Packs a pattern into one integer: a field for each sense, 0 for Dont care, else value + 1."""

    sizes: Ints
    shifts: Ints
    masks: Ints

    def pack(self, pattern: Ints) -> int:
        code = 0
        for sense in range(len(self.shifts)):
            code |= int((pattern[sense] + 1) << self.shifts[sense])
        return code

    def value(self, code: int, sense: int) -> int:
        """The value that a packed pattern asks of a sense, or `ANY`."""
        return int((code & self.masks[sense]) >> self.shifts[sense]) - 1

    def with_value(self, code: int, sense: int, value: int) -> int:
        return int((code & ~self.masks[sense]) | ((value + 1) << self.shifts[sense]))

    def specified(self, code: int) -> tuple[int, float]:
        """The bits that a percept must share with the pattern, and the strength of a match."""
        care, count = 0, 0
        for sense in range(len(self.masks)):
            if self.value(code, sense) != ANY:
                care |= int(self.masks[sense])
                count += 1
        return care, count / len(self.masks)


def senses_of(interface: Interface) -> Senses:
    """The packing for a world's senses."""
    sizes = interface.sizes
    widths = np.array([int(size).bit_length() for size in sizes], np.int64)
    if widths.sum() > PATTERN_BITS:
        raise InputError(
            f"Mona takes senses of up to {PATTERN_BITS} bits in all, and this world's need "
            f"{widths.sum()} (2 bits for up to 3 values, 3 for up to 7, and so on)"
        )
    shifts = np.cumsum(widths) - widths
    return Senses(sizes, shifts, ((1 << widths) - 1) << shifts)
