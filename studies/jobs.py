"""One run of a study: one condition and one seed, through all its stages."""

import traceback
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from animarium.brains.genome_file import GenomeFile
from animarium.core.errors import InputError
from animarium.core.files import Checked, Document
from animarium.model.batch import run_job
from animarium.model.run_kinds import run_kind
from animarium.studies.plan import PlannedStage


class Job(NamedTuple):
    """Plain data, which any worker can take with no file of ours in its reach."""

    condition: int
    replicate: int
    seed: int
    stages: list[PlannedStage]
    genome: GenomeFile | None
    named: Collection[object]


class StageResult(Checked):
    measures: dict[str, int | float | None]
    outcome: str = ""  # how it ended, if runs of its kind end in several ways
    curves: dict[str, list[int | float]] = {}
    champion: GenomeFile | None = Field(default=None, exclude=True)  # it gets a file of its own


class RunResult(Document):
    """The stages that ended and, if the next one failed, why."""

    FORMAT, VERSION, INDENT = "animarium-study-run", 2, None

    stages: list[StageResult] = []
    error: str = ""
    code: dict[str, str] = {}  # for each class of the user's own, a digest of its files


def work(job: Job) -> tuple[Job, RunResult]:
    result, genome = RunResult(), job.genome
    founders: Sequence[GenomeFile] = ()
    try:
        for stage in job.stages:
            start = None if founders and stage.mode == "evolve" else genome
            setup = stage.setup.model_copy(update={"genome": start}).restore(job.named)
            kind = run_kind(setup.world, stage.mode)
            end = run_job(kind(setup, job.seed, trials=stage.trials, founders=founders))
            measures = dict(end.measures)
            outcome = measures.pop("outcome", "")
            result.stages.append(
                StageResult(
                    measures=measures, outcome=outcome, curves=end.curves, champion=end.champion
                )
            )
            genome, founders = end.champion or genome, end.survivors or founders
    except (Exception, SystemExit) as error:  # a user's brain may raise anything
        result.error = str(error) if isinstance(error, InputError) else _located(error)
    return job, result


def _located(error: BaseException) -> str:
    """With the line that raised it, since a worker's traceback is seen by nobody."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


def lost(job: Job) -> tuple[Job, RunResult]:
    return job, RunResult(error="it killed its worker, perhaps for lack of memory")
