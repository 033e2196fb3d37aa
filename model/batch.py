"""Running a `Run` under `mesa.batch_run`, which is called here alone because Mesa 4 removes it."""

import multiprocessing
import sys
from collections.abc import Callable
from contextlib import closing

import mesa

from animarium.model.run import Ending, Pause, Run


def run_job(run: Run, on_pause: Callable[[Pause], object] = lambda pause: None) -> Ending:
    """Carry `run` to its end in this process."""
    endings: list[Ending] = []

    class Job(mesa.Model):  # type: ignore[type-arg]
        def __init__(self, rng: int) -> None:  # or Mesa would pass `seed`, and warn of it
            super().__init__(rng=rng)
            self.datacollector = mesa.DataCollector()

        def step(self) -> None:
            try:
                on_pause(next(progress))
            except StopIteration as end:
                endings.append(end.value)
                self.running = False

    method = multiprocessing.get_start_method(allow_none=True)
    try:
        with closing(run.advance()) as progress:
            mesa.batch_run(Job, {}, rng=[run.seed], max_steps=sys.maxsize, display_progress=False)
    finally:
        multiprocessing.set_start_method(method, force=True)  # Mesa sets it for the whole process
    return endings[0]
