"""Evolution as a `Run`, which goes on from its checkpoint after any kind of stop."""

import statistics
from pathlib import Path
from typing import Any

from animarium.core.files import place
from animarium.model.evolution.checkpoint import HISTORY, Checkpoint, saver
from animarium.model.evolution.checks import require_evolvable
from animarium.model.evolution.examiner import INNATE
from animarium.model.evolution.model import EvolutionModel
from animarium.model.evolution.nursery import Nursery
from animarium.model.evolution.pedigree import PEDIGREE, Pedigree
from animarium.model.run import CHECKPOINT, Ending, Pause, Progress, Result, Run
from animarium.model.setup import Setup

CHAMPION = "champion.json"


class EvolutionResult(Result):
    FORMAT = "animarium-result"

    seed: int
    generations: int
    held_out: dict[str, int | float | None]
    steps: int
    seconds: float

    def lines(self, setup: Setup) -> list[str]:
        return [
            f"Seed {self.seed}, {self.generations:,} generations in {self.seconds:.1f} s. "
            f"Held out, the champion {setup.world.in_words(self.held_out)}"
        ]


class Evolution(Run):
    RESULT, UNIT, FILES = EvolutionResult, "generations", (CHECKPOINT, HISTORY, CHAMPION)
    CURVES, RESUMES_FROM = ("survivors_score",), (CHECKPOINT, PEDIGREE)
    LENGTH = "evolution.generations"
    NO_TRIALS = "evolution takes evolution.trials and evolution.held_out"

    def check(self) -> None:
        super().check()
        require_evolvable(self.setup)
        with place("a survivor of the earlier run"):
            Nursery.of(self.setup).load(self.founders)

    def advance(self) -> Progress:
        model, folder = EvolutionModel(self.setup, rng=self.seed, threads=self.threads), self.folder
        if self.founders:
            model.start_from(self.founders, self._earlier_pedigree())
        ahead = Checkpoint.read_if_whole(folder / CHECKPOINT) if folder else None
        if folder and ahead:
            with place(folder / CHECKPOINT):
                ahead.restore(model, folder)
        while model.running:
            save = saver(model, folder) if folder else None
            model.step()
            if ahead and model.generation >= min(len(ahead.history), self.length):
                ahead.require_same(model, folder)
                ahead = None  # the model has caught up with its folder, and may now be saved
            remark = f"survivors score {model.history[-1]['survivors_score']:.2f}"
            yield Pause(model.generation, remark, None if ahead else save)
        if folder and save and model.champion:
            save()
            model.champion.write(folder / CHAMPION)
        return _ending(model)

    def _earlier_pedigree(self) -> Pedigree | None:
        saved = self.earlier and Checkpoint.read_if_whole(self.earlier / CHECKPOINT)
        state = saved.state if saved and saved.survivors == [*self.founders] else None
        return state.pedigree(self.earlier) if state and self.earlier else None

    @classmethod
    def report(cls, ended: list[tuple[Run, Any]]) -> tuple[dict[str, Any], list[str]]:
        runs = [
            result.model_dump(exclude={"files"})
            | {"champion": str(Path(run.folder or "", CHAMPION))}
            for run, result in ended
        ]
        lines = []
        for name in ("solved", "score") if len(runs) > 1 else ():
            values = [run["held_out"][name] for run in runs]
            mean, spread = statistics.mean(values), statistics.stdev(values)
            lines.append(f"Mean {name} of {len(runs):,} runs: {mean:.3f} (SD {spread:.3f})")
        return {"runs": runs}, lines


def _ending(model: EvolutionModel) -> Ending:
    """It is measured by the champion's held-out trials, and the survivors' last twentieth."""
    curves = {name: [row[name] for row in model.history] for name in model.history[0]}
    last, names = max(1, model.generation // 20), ("survivors_score", "survivors_solved", *INNATE)
    late = {name: statistics.fmean(curves[name][-last:]) for name in names if name in curves}
    totals = {"generations": model.generation, "steps": model.simulated, "seconds": model.seconds}
    result = EvolutionResult.check({"seed": model.seed, "held_out": model.held_out, **totals})
    measures = model.held_out | late | totals
    return Ending(result, measures, curves, model.champion, model.survivor_files())
