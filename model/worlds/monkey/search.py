"""Exact shortest solutions, by breadth-first search over the world's own rules."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from animarium.core.jit import compiled, fast
from animarium.core.stream import Stream, new_stream
from animarium.core.trees import Flags, Ints, Record, layout, record
from animarium.model.worlds.monkey.rules import AIR, BANANAS, BOX, PICKUP, STACK, MonkeyWorld

UNREACHABLE, TOO_LARGE, _GOING = -1, -2, -3
_HELD = 2**30  # the place of a box in hand, which sorts last
_FIRST_ROOM = 2**16
_WORK_PER_CALL = 2**24

_PROGRESS = layout(head=np.int64, count=np.int64, depth=np.int64, depth_end=np.int64)


@compiled
class _Search(NamedTuple):
    """A state is a row: the monkey's cell and facing, then the boxes' cells in rising order."""

    world: MonkeyWorld
    states: NDArray[np.int32]
    table: NDArray[np.int32]  # open addressing; a state's row plus one
    progress: Record
    percept: Ints
    allowed: Flags

    def begin(self) -> None:
        self.add(0, True)
        self.progress.depth = self.progress.depth_end = 1

    def expand(self, budget: int, rng: Stream) -> int:
        """Try every response in up to `budget` states."""
        world, progress = self.world, self.progress
        for _ in range(budget):
            state = progress.head
            if state == progress.count:
                return UNREACHABLE
            if progress.count + len(self.allowed) >= len(self.states):
                return TOO_LARGE
            if state == progress.depth_end:
                progress.depth, progress.depth_end = progress.depth + 1, progress.count
            self.enter(state)
            world.sense(self.percept, self.allowed)
            if self.percept[0] == BANANAS:
                return int(progress.depth)
            for action in range(len(self.allowed)):
                if self.allowed[action]:
                    world.act(action, rng)
                    self.paint(self.add(state, action in (PICKUP, STACK)), AIR)
                    self.enter(state)
            self.paint(state, AIR)
            progress.head += 1
        return _GOING

    def paint(self, state: int, content: int) -> None:
        cells = self.world.cells
        for place in self.states[state, 1:]:
            if place != _HELD:
                cells[place // cells.shape[1], place % cells.shape[1]] = content

    def enter(self, state: int) -> None:
        row, monkey = self.states[state], self.world.monkey
        monkey.y, monkey.x = divmod(row[0] // 2, self.world.cells.shape[1])
        monkey.facing, monkey.holding = 2 * (row[0] % 2) - 1, row[-1] == _HELD
        self.paint(state, BOX)

    def add(self, parent: int, boxes_moved: bool) -> int:
        """The row of the state that the world is in, which joins the queue if it is new."""
        cells, monkey, new = self.world.cells, self.world.monkey, int(self.progress.count)
        row = self.states[new]
        row[0] = 2 * (monkey.y * cells.shape[1] + monkey.x) + (monkey.facing > 0)
        for k in range(1, len(row)):
            row[k] = _HELD if boxes_moved else self.states[parent, k]
        if boxes_moved:
            k = 1
            for place, content in enumerate(cells.flat):
                if content == BOX:
                    row[k] = place
                    k += 1
        slot = 0
        for value in row:
            slot = (slot * 1_000_003 + int(value) * 7919) % 2_147_483_647
        slot %= len(self.table)
        while self.table[slot]:
            if self.same(self.table[slot] - 1, new):
                return int(self.table[slot] - 1)
            slot = (slot + 1) % len(self.table)
        self.table[slot] = new + 1
        self.progress.count += 1
        return new

    def same(self, one: int, other: int) -> bool:
        equal = True
        for k in range(self.states.shape[1]):
            equal &= self.states[one, k] == self.states[other, k]
        return equal


def shortest_solution(world: MonkeyWorld, max_states: int) -> int:
    """The fewest steps that solve `world` as it stands, or `UNREACHABLE`, or `TOO_LARGE`."""
    boxes = int((world.cells == BOX).sum()) + bool(world.monkey.holding)
    room, rng = min(_FIRST_ROOM, max_states), new_stream()
    while True:
        search = fast(
            _Search(
                world._replace(cells=world.cells.copy(), monkey=np.array([world.monkey])[0]),
                np.zeros((room, 1 + boxes), np.int32),
                np.zeros(2 * room + 1, np.int32),
                record(_PROGRESS),
                np.zeros(3, np.int64),
                np.zeros(6, np.bool_),
            )
        )
        search.begin()
        while (found := search.expand(_WORK_PER_CALL // world.cells.size + 1, rng)) == _GOING:
            pass
        if found != TOO_LARGE or room == max_states:
            return found
        room = min(8 * room, max_states)
