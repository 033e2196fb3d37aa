"""One trial that can be wound to any step."""

import time

import numpy as np

from animarium.core.stream import Purpose
from animarium.model.setup import Setup
from animarium.model.trials import Arena
from animarium.visualization.shapes import Picture
from animarium.visualization.worlds import draw_world
from animarium.visualization.worlds.scene import TRAIL, Scene

MAX_STEPS = 200_000


class Replay:
    """The first trial of `animarium run` with this seed. Not for two threads at once.

    The trial is run once for its log, `steps`. Going back means living it again from birth, which
    compiled code does faster than states could be stored. Of a long life, only as much is kept as
    runs in `seconds`, and at most `MAX_STEPS`; `whole` is then false.
    """

    def __init__(self, setup: Setup, seed: int, seconds: float = 1.0) -> None:
        self.setup, self.seed = setup, seed
        self.arena = arena = Arena(setup, log=1024)
        self._rewind()
        logs, deadline = [], time.thread_time() + seconds
        for made in arena.calls(MAX_STEPS):
            logs.append(arena.log.steps[:made].copy())
            if time.thread_time() > deadline:
                break
        self.steps = np.concatenate(logs)
        self.whole = arena.finished
        self.score = float(arena.trials["score"][0])
        self._reach = (
            max(0, int(self.steps["x"].max())) + 1,
            max(0, int(self.steps["y"].max())) + 1,
        )
        self._rewind()

    def __len__(self) -> int:
        return len(self.steps)

    def _rewind(self) -> None:
        self.arena.start_own(self.seed, 0, 1, Purpose.TRIALS)
        self.arena.advance(0)
        self.step = 0

    def seek(self, step: int) -> None:
        """Stand after so many steps."""
        if step < self.step:
            self._rewind()
        self.step += self.arena.advance(min(max(step, 0), len(self)) - self.step)

    def picture(self) -> Picture:
        """The world as it stands."""
        recent = self.steps[max(0, self.step - TRAIL) : self.step]
        return draw_world(Scene.of(self.arena, recent, self._reach))
