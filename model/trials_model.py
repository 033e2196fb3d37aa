"""Many trials as one step of a Mesa model."""

from functools import partial
from typing import Any

from animarium.model.mesa_models import SetupModel, asked
from animarium.model.trials import SUMMARY, run_trials


class TrialsModel(SetupModel):
    """Many trials in one compiled step, reported as by `run --json`.

    Building a world's own model takes as long as dozens of short trials, so sweep this one.
    """

    def __init__(
        self,
        world: Any = None,
        brain: Any = None,
        genome: Any = None,
        preset: str | None = None,
        *,
        trials: int | None = None,
        **keywords: Any,
    ) -> None:
        self.summary: dict[str, Any] = {}
        super().__init__(world, brain, genome, preset, **keywords)
        trials = asked("trials", trials, self.scenario)
        self.trials = self.setup.world.trials if trials is None else trials

    def _columns(self) -> dict[str, Any]:
        return {name: partial(_column, name) for name in (*SUMMARY, *self.setup.brain.measures)}

    def _collect(self) -> None:
        if self.summary:  # its one row is its result
            super()._collect()

    def step(self) -> None:
        if self.running:
            self.summary = run_trials(self.setup, self.trials, self.seed).summary()
            self.running = False
            self._collect()


def _column(name: str, model: TrialsModel) -> Any:
    return model.summary[name]
