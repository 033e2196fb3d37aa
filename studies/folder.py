"""Carrying out a study in its folder, one saved file for each run."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from animarium.core import plugins, workers
from animarium.core.errors import InputError
from animarium.core.files import is_whole
from animarium.core.fingerprint import files_digest
from animarium.model.folders import PLAN_FILE, facts, locked, new_folder, versions
from animarium.studies.jobs import Job, RunResult, lost, work
from animarium.studies.plan import Plan

_RUN, CHAMPION = "runs/{}-{}.json", "champions/{}-{}-{}.json"  # by condition, replicate and stage


class Study:
    """A plan, and the folder that holds what has been done of it."""

    def __init__(self, folder: Path, plan: Plan, named: Collection[object] = ()) -> None:
        self.folder, self.plan, self.named = folder, plan, named
        # Read once, before any run: what runs is what was imported, whatever is edited later.
        self._digest = cache(lambda name: files_digest(plugins.load_module(name)))
        self.replicates = range(plan.presentation.replicates)
        self.size = len(plan.conditions) * len(self.replicates)

    def result(self, condition: int, replicate: int) -> RunResult | None:
        """What was saved of a run, if anything."""
        return RunResult.read_if_whole(self.folder / _RUN.format(condition, replicate))

    def _job(self, number: int, replicate: int) -> Job:
        condition, seed = self.plan.conditions[number], self.plan.seed + replicate
        genome = self.plan.genomes.get(condition.genome or "")
        return Job(number, replicate, seed, condition.stages, genome, self.named)

    def unfinished(self) -> Iterator[Job]:
        """The runs that are missing or have failed. Every condition gets its first ones first."""
        for replicate in self.replicates:
            for number, condition in enumerate(self.plan.conditions):
                saved = self.result(number, replicate)
                stages = (k for k, one in enumerate(condition.stages, 1) if one.mode == "evolve")
                champions = (self.folder / CHAMPION.format(number, replicate, k) for k in stages)
                if saved is None or saved.error or not all(map(is_whole, champions)):
                    yield self._job(number, replicate)

    def _code(self, number: int) -> dict[str, str]:
        stages = self.plan.conditions[number].stages
        return {name: self._digest(name) for one in stages for name in one.setup.code(self.named)}

    def require_same_code(self, goes_on: bool) -> None:
        """One table must not mix the runs of two programs, nor pass old ones off as new."""
        begun = self.plan.versions.get("animarium")
        for number in range(len(self.plan.conditions)):
            results = enumerate(self.result(number, replicate) for replicate in self.replicates)
            first, saved = next(((k, r) for k, r in results if r and not r.error), (0, None))
            for name, digest in self._code(number).items():
                if saved and saved.code.get(name, digest) != digest:
                    raise InputError(f"{name} has been edited since it ran. Choose another --out")
            if saved and goes_on and begun != versions()["animarium"]:
                _, again = work(self._job(number, first))
                if facts(again.model_dump()["stages"]) != facts(saved.model_dump()["stages"]):
                    raise InputError(f"Animarium {begun} began this study, and must also finish it")

    def carry_out(self, processes: int, scheduler: str | None, on_run: Callable[[], Any]) -> None:
        """Make the unfinished runs, and save each as it ends."""
        for job, result in workers.spread(work, self.unfinished(), processes, lost, scheduler):
            result.code, key = self._code(job.condition), (job.condition, job.replicate)
            files = {CHAMPION.format(*key, k): s.champion for k, s in enumerate(result.stages, 1)}
            for name, document in (*files.items(), (_RUN.format(*key), result)):
                if document:
                    (self.folder / name).parent.mkdir(exist_ok=True)
                    document.write(self.folder / name)
            on_run()


@contextmanager
def open_study(folder: Path, asked: Plan | None, named: Collection[object] = ()) -> Iterator[Study]:
    """Lock `folder` for the study that it holds, or for `asked` if it holds none yet."""
    path = folder / PLAN_FILE
    with locked(folder) if path.exists() else new_folder(folder, "study"):
        plan = asked if asked and not path.exists() else Plan.read(path)
        if asked and not plan.goes_on_as(asked):
            other = "a different study, or this one before it was changed"
            raise InputError(f"{folder} holds {other}. Choose another --out")
        if asked and (plan is asked or plan.presentation != asked.presentation):
            plan.presentation = asked.presentation
            plan.write(path)
        yield Study(folder, plan, named)
