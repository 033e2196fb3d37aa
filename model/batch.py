"""Jobs for `mesa.batch_run`, which is called here alone because Mesa 4 removes it."""

import sys
from collections.abc import Callable
from typing import Any

import mesa

from animarium.brains.registry import BrainName
from animarium.core.stream import as_seed
from animarium.model.registry import WorldName
from animarium.model.setup import GenomeName, Setup, resolve
from animarium.model.trials import SUMMARY, run_trials


def run_job[M](model: Callable[..., M], seed: int, **parameters: Any) -> M:
    """Run one model to its end in this process, and return it."""
    made = []

    def make(rng: int) -> M:  # parameters bypass `batch_run`, which would sweep any iterable
        made.append(model(rng=rng, **parameters))
        return made[0]

    factory: Any = make
    mesa.batch_run(factory, {}, rng=[seed], max_steps=sys.maxsize, display_progress=False)
    return made[0]


class TrialsModel(mesa.Model):  # type: ignore[type-arg]
    """Many trials in one compiled step, reported as by `run --json`.

    Building a world's own model takes as long as dozens of short trials, so sweep this one.
    """

    def __init__(
        self,
        world: WorldName | Setup = "monkey",
        brain: BrainName | None = None,
        genome: GenomeName = None,
        preset: str | None = None,
        *,
        trials: int | None = None,
        rng: Any = None,
        scenario: object = None,  # unused, but SolaraViz passes it on Reset
        **settings: Any,
    ) -> None:
        self.seed = as_seed(rng)
        super().__init__(rng=self.seed)
        self.setup = resolve(world, brain, genome, preset, settings)
        self.trials = self.setup.world.trials if trials is None else trials
        self.summary: dict[str, Any] = {}
        self.datacollector = mesa.DataCollector(
            {
                name: lambda model, name=name: model.summary[name]
                for name in (*SUMMARY, *self.setup.brain.measures)
            }
        )

    def step(self) -> None:
        self.summary = run_trials(self.setup, self.trials, self.seed).summary()
        self.running = False
        self.datacollector.collect(self)
