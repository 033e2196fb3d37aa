"""Runs of evolution, as the app starts and follows them: ordinary folders, and `animarium resume`.

A process of its own leaves the page free, and can be stopped at any moment without loss.
"""

import contextlib
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from animarium.brains.genome_file import GenomeFile
from animarium.core import workers
from animarium.core.errors import InputError
from animarium.core.files import place
from animarium.model.evolution import saved
from animarium.model.evolution.model import require_evolvable
from animarium.model.folders import RUN_FILE, RunFile, new_folder, read_run
from animarium.model.setup import Setup
from animarium.visualization.app.lab import require_built_in

CURVES = ("generation", "survivors_score", "mean_score", "solved")
_MOST_LISTED = 50
_HUGE = 1e18


class _Worker:
    """One `animarium resume`, and the last line that it printed as a message."""

    def __init__(self, folder: Path) -> None:
        cores = str(max(1, workers.cores() - 1))
        # -P keeps the user's own files in this folder from standing in for modules.
        command = [sys.executable, "-P", "-m", "animarium.run", "resume", "--workers", cores]
        self.process = subprocess.Popen(
            [*command, str(folder)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        self.said = ""
        self.stopped = False
        self.listener = threading.Thread(target=self._listen, daemon=True)
        self.listener.start()

    def _listen(self) -> None:
        with self.process:
            for line in self.process.stderr or ():
                self.said = line.strip() or self.said

    def stop(self) -> None:
        self.stopped = True
        if self.listener.is_alive():
            self.process.terminate()
            self.listener.join(5)


_workers: dict[Path, _Worker] = {}
_one_at_a_time = threading.Lock()


@dataclass(frozen=True, eq=False)
class Progress:
    """How far one seed of a run has come."""

    curves: pd.DataFrame
    held_out: dict[str, Any]
    running: bool
    finished: bool
    compiling: bool
    problem: str


@dataclass(frozen=True, eq=False)
class Run:
    folder: Path
    file: RunFile
    setup: Setup

    @classmethod
    def open(cls, folder: Path) -> "Run":
        file = read_run(folder)
        if file.command != "evolve":
            raise InputError(f"{folder}: not made by `animarium evolve`, so it has no generations")
        require_built_in(folder, file.setup.world, file.setup.brain)
        with place(folder / RUN_FILE):
            setup = file.setup.restore()
            require_evolvable(setup)
        return cls(folder, file, setup)

    @classmethod
    def start(cls, setup: Setup, seed: int, founders: list[GenomeFile]) -> "Run":
        require_evolvable(setup)
        file = saved.run_file(setup, [seed], [founders] if founders else [])
        with new_folder(None, f"{setup.world.name}-{setup.brain.name}") as folder:
            file.write(folder / RUN_FILE)
        run = cls(folder, file, setup)
        run.resume()
        return run

    def resume(self) -> None:
        folder = self.folder.resolve()
        with _one_at_a_time:
            if folder not in _workers or not _workers[folder].listener.is_alive():
                _workers[folder] = _Worker(folder)

    def stop(self) -> None:
        if worker := _workers.get(self.folder.resolve()):
            worker.stop()

    def folders(self) -> dict[int, Path]:
        """The folder of each seed."""
        seeds = self.file.seeds
        return dict(zip(seeds, saved.run_folders(self.folder, seeds), strict=True))

    def progress(self, seed: int) -> Progress:
        worker, folder = _workers.get(self.folder.resolve()), self.folders()[seed]
        running = bool(worker and worker.listener.is_alive())
        problem = ""
        if worker and not running and not worker.stopped and worker.process.returncode:
            problem = worker.said.removeprefix("animarium: ") or "the run's process was killed"
        curves, held_out = pd.DataFrame(columns=list(CURVES), dtype=float), {}
        try:
            if (folder / saved.RESULT).exists():
                held_out = _read_held_out(folder / saved.RESULT)
            if (folder / saved.HISTORY).exists():
                curves = _read_curves(folder / saved.HISTORY)
        except (InputError, OSError) as error:
            problem = str(error)
        finished = all((each / saved.RESULT).exists() for each in self.folders().values())
        compiling = bool(worker and worker.said.startswith("Compiling"))
        return Progress(curves, held_out, running, finished, compiling, problem)

    def survivors(self, seed: int) -> list[GenomeFile]:
        return saved.read_checkpoint(self.folders()[seed]).survivors

    def champion(self, seed: int) -> GenomeFile:
        """Of a run that has not ended, the fittest so far."""
        path = self.folders()[seed] / saved.CHAMPION
        return GenomeFile.read(path) if path.exists() else self.survivors(seed)[0]


def _read_curves(path: Path) -> pd.DataFrame:
    try:
        curves = pd.read_csv(path, usecols=list(CURVES), dtype=float, encoding="utf-8-sig")
    except ValueError:
        curves = None
    if curves is None or not (curves.abs() < _HUGE).all(axis=None):
        raise InputError(f"{path}: damaged; it needs numbers in the columns {', '.join(CURVES)}")
    return curves


def _read_held_out(path: Path) -> dict[str, Any]:
    held_out = saved.Result.read(path).held_out
    if any(held_out.get(name) is None for name in ("trials", "solved", "score")):
        raise InputError(f"{path}: damaged; held_out needs trials, solved and score")
    return held_out


def recent_runs() -> list[str]:
    """The folders of evolution in this folder and in `runs`, the newest first."""
    ages = {}
    for path in (*Path().glob(f"*/{RUN_FILE}"), *Path("runs").glob(f"*/{RUN_FILE}")):
        with contextlib.suppress(OSError):
            ages[path.parent] = -path.stat().st_mtime
    found = []
    for folder in sorted(ages, key=ages.__getitem__)[:_MOST_LISTED]:
        with contextlib.suppress(InputError, OSError):  # typing its path tells what is wrong
            if str(folder).isprintable() and read_run(folder).command == "evolve":
                found.append(str(folder))
    return found


def stop_all() -> None:
    for worker in list(_workers.values()):
        worker.stop()
