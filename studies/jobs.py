"""One run of a study: one condition and one seed, through all its stages."""

import statistics
import traceback
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from animarium.brains.genome_file import GenomeFile
from animarium.core.errors import InputError
from animarium.core.files import Checked, Document
from animarium.model.batch import TrialsModel, run_job
from animarium.model.evolution.model import EvolutionModel
from animarium.model.worlds.predator_prey import WholeRunModel
from animarium.studies.plan import PlannedStage

_CURVE_POINTS = 500

type Numbers = dict[str, int | float | None]


class Job(NamedTuple):
    """Plain data, which any worker can take with no file of ours in its reach."""

    condition: int
    replicate: int
    seed: int
    stages: list[PlannedStage]
    genome: GenomeFile | None
    named: Collection[object]


class StageResult(Checked):
    measures: Numbers
    outcome: str = ""
    """How an ecosystem ended."""
    curves: dict[str, list[int | float]] = {}
    """Columns of equal length, of which the first is the time."""


class RunResult(Document):
    """The stages that ended and, if the next one failed, why."""

    FORMAT = "animarium-study-run"
    INDENT = None

    stages: list[StageResult] = []
    error: str = ""


class Done(NamedTuple):
    job: Job
    result: RunResult
    champions: dict[int, GenomeFile]  # by stage


def work(job: Job) -> Done:
    result, champions = RunResult(), {}
    evolved: EvolutionModel | None = None
    try:
        for number, stage in enumerate(job.stages, 1):
            genome = evolved.champion if evolved else job.genome
            setup = stage.setup.model_copy(update={"genome": genome}).restore(job.named)
            if stage.species:
                species = tuple(own.restore(job.named) for own in stage.species)
                ecosystem = run_job(WholeRunModel, job.seed, world=setup, species=species)
                result.stages.append(_ecosystem_result(ecosystem))
            elif stage.mode == "run":
                model = run_job(TrialsModel, job.seed, world=setup, trials=stage.trials)
                result.stages.append(StageResult(measures=model.summary))
            else:
                evolved = run_job(EvolutionModel, job.seed, world=setup, after=evolved)
                result.stages.append(_evolution_result(evolved))
                champions[number] = evolved.champion or evolved.best()
    except Exception as error:  # a user's brain may raise anything, and the study must go on
        result.error = str(error) if isinstance(error, InputError) else _located(error)
    return Done(job, result, champions)


def _located(error: Exception) -> str:
    """With the line that raised it, since a worker's traceback is seen by nobody."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


def lost(job: Job) -> Done:
    return Done(job, RunResult(error="it killed its worker, perhaps for lack of memory"), {})


def _evolution_result(model: EvolutionModel) -> StageResult:
    """The champion's held-out measures, and the survivors' over the last twentieth of the run."""
    curves: dict[str, Any] = {
        name: [row[name] for row in model.history] for name in model.history[0]
    }
    window = max(1, model.generation // 20)
    late = {
        n: statistics.fmean(curves[n][-window:]) for n in ("survivors_score", "survivors_solved")
    }
    totals = {"generations": model.generation, "steps": model.simulated, "seconds": model.seconds}
    return StageResult(measures=model.held_out | late | totals, curves=curves)


def _ecosystem_result(model: WholeRunModel) -> StageResult:
    summary = model.summary()
    outcome = summary.pop("outcome")
    length = model.setup.world_settings.steps
    ticks = range(0, length + 1, -(-length // _CURVE_POINTS))
    # A run that ends early keeps its last census, so that every replicate spans the same time.
    census = model.populations().set_index("tick").reindex(ticks, method="ffill")
    curves: dict[str, Any] = {"tick": list(ticks)} | {
        n: census[n].tolist() for n in ("prey", "predators", "grass")
    }
    return StageResult(measures=summary, outcome=outcome, curves=curves)
