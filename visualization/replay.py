"""One trial that can be wound to any step."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from animarium.core.stream import Purpose
from animarium.model.loop import STEP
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
    runs in `seconds`, and at most `MAX_STEPS`; `whole` is then false. `notes` holds what
    `take_note` made of the brain after each step.
    """

    def __init__(
        self,
        setup: Setup,
        seed: int,
        seconds: float = 1.0,
        take_note: Callable[[Any], tuple[int, ...]] | None = None,
    ) -> None:
        self.setup, self.seed = setup, seed
        # With a log of one step, each call makes one step, and the brain can be read in between.
        self.arena = arena = Arena(setup, log=1 if take_note else 1024)
        self._rewind()
        steps, notes = np.zeros(min(MAX_STEPS, arena.life.length), STEP), []
        count, deadline = 0, time.thread_time() + seconds
        for made in arena.calls(len(steps)):
            steps[count : count + made] = arena.log.steps[:made]
            count += made
            if take_note:
                notes.append(take_note(arena.brain))
            if time.thread_time() > deadline:
                break
        self.steps, self.notes = steps[:count], np.array(notes, np.int64)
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
