"""Carrying out a study in its folder, one saved file for each run."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from animarium.core import workers
from animarium.core.errors import InputError
from animarium.core.files import place
from animarium.model.folders import locked, new_folder, versions
from animarium.studies import jobs
from animarium.studies.jobs import Job, RunResult
from animarium.studies.plan import Plan

PLAN_FILE = "study.json"


class Study:
    """A plan, and the folder that holds what has been done of it."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder, self.plan = folder, plan
        self.replicates = range(plan.presentation.replicates)
        self.size = len(plan.conditions) * len(self.replicates)

    def result(self, condition: int, replicate: int) -> RunResult | None:
        """What was saved of a run, if anything."""
        path = self._run_path(condition, replicate)
        try:
            return RunResult.read(path) if path.exists() else None
        except InputError as error:
            raise InputError(f"{error}. Delete that file, and the run is made again") from None

    def champion_path(self, condition: int, replicate: int, stage: int) -> Path:
        return self.folder / "champions" / f"{condition}-{replicate}-{stage}.json"

    def _run_path(self, condition: int, replicate: int) -> Path:
        return self.folder / "runs" / f"{condition}-{replicate}.json"

    def unfinished(self, named: Collection[object] = ()) -> Iterator[Job]:
        """The runs that are missing or have failed. Every condition gets its first ones first."""
        for replicate in self.replicates:
            for number, condition in enumerate(self.plan.conditions):
                saved = self.result(number, replicate)
                if saved is None or saved.error:
                    genome = self.plan.genomes.get(condition.genome or "")
                    seed = self.plan.seed + replicate
                    yield Job(number, replicate, seed, condition.stages, genome, named)

    def carry_out(
        self,
        processes: int = 1,
        scheduler: str | None = None,
        named: Collection[object] = (),
        on_run: Callable[[], object] = lambda: None,
    ) -> None:
        """Make the unfinished runs, and save each as it ends."""
        with place(self.folder):
            for stage in (s for condition in self.plan.conditions for s in condition.stages):
                for setup in (stage.setup, *stage.species):
                    setup.require_trust(named)
            if (begun := self.plan.versions.get("animarium")) != versions()["animarium"]:
                raise InputError(f"Animarium {begun} began this study, and must also finish it")
        pending = self.unfinished(named)
        for job, result, champions in workers.spread(
            jobs.work, pending, processes, jobs.lost, scheduler
        ):
            files = [
                (self.champion_path(job.condition, job.replicate, stage), champion)
                for stage, champion in champions.items()
            ]
            for path, document in (*files, (self._run_path(job.condition, job.replicate), result)):
                path.parent.mkdir(exist_ok=True)
                document.write(path)
            on_run()


@contextmanager
def open_study(folder: Path, asked: Plan | None = None) -> Iterator[Study]:
    """Lock `folder` for the study that it holds, or for `asked` if it holds none yet."""
    path = folder / PLAN_FILE
    if asked is not None and not path.exists():
        with new_folder(folder, "study"):
            asked.write(path)
            yield Study(folder, asked)
        return
    with locked(folder):
        plan = Plan.read(path)
        if asked is not None and asked.digest != plan.digest:
            raise InputError(
                f"{folder} holds a different study, or this one before it was changed. "
                "Choose another --out"
            )
        if asked is not None and asked.presentation != plan.presentation:
            plan.presentation = asked.presentation
            plan.write(path)
        yield Study(folder, plan)
