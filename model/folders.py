"""The folder of a run: never an earlier run's, used by one command at a time, and kept whole."""

import itertools
import platform
import re
import shutil
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, Self

from filelock import FileLock, Timeout
from pydantic import Field, PositiveInt

from animarium.brains.genome_file import GenomeFile
from animarium.core.errors import InputError
from animarium.core.files import Checked, Document, is_whole, place
from animarium.core.shell import command_line
from animarium.core.stream import MAX_SEED
from animarium.model.batch import run_job
from animarium.model.run import RESULT, Pause, Result, Run, require_repeated
from animarium.model.run_kinds import run_kind
from animarium.model.setup import Setup
from animarium.model.stored_setup import StoredSetup, trusting

RUN_FILE, PLAN_FILE = "run.json", "study.json"  # what marks the folder of a run, and of a study
_LOCK = ".lock"
_SAVE_SECONDS = 1.0
_SAVE_SHARE = 0.05  # of the running time, at most

type Command = Literal["run", "evolve"]
type OnPause = Callable[[Pause], object]


def versions() -> dict[str, str]:
    """What a result may depend on besides its settings and seed."""
    packages = {name: version(name) for name in ("animarium", "mesa", "numba", "numpy")}
    return {**packages, "python": platform.python_version(), "platform": platform.platform()}


class Options(Checked):
    trials: PositiveInt | None = None
    trace: bool = False
    founders: list[list[GenomeFile]] = []  # of earlier runs. Run k starts from list k, in rotation
    parents: list[str] = []  # the folders of those runs
    species: list[StoredSetup] = Field(default=[], exclude=True)  # in version 1


class RunFile(Document):
    """What was asked for. It is written first, and holds all that `resume` needs to begin again."""

    FORMAT, VERSION = "animarium-run", 2

    command: Command
    setup: StoredSetup
    seeds: list[Annotated[int, Field(ge=0, le=MAX_SEED)]] = Field(min_length=1)
    options: Options
    versions: dict[str, str] = Field(default_factory=versions)

    def model_post_init(self, _: object) -> None:
        self.setup.absorb(self.options.species)

    def folders(self, top: Path | None) -> list[Path | None]:
        """Where the run of each seed lies: in `top` itself, if it is the only one."""
        return [top / f"seed-{seed}" if top and len(self.seeds) > 1 else top for seed in self.seeds]

    def runs(self, setup: Setup, top: Path | None) -> list[Run]:
        kind, options = run_kind(setup.world, self.command), self.options
        founders = itertools.cycle(options.founders or [[]])
        earlier = itertools.cycle([*map(Path, options.parents)] or [None])
        return [
            kind(setup, seed, folder, options.trials, options.trace, next(founders), next(earlier))
            for seed, folder in zip(self.seeds, self.folders(top), strict=True)
        ]


@dataclass(frozen=True)
class Folder:
    path: Path
    asked: RunFile
    runs: list[Run]

    @staticmethod
    @contextmanager
    def make(
        path: Path | None, command: Command, setup: Setup, seeds: list[int], options: Options
    ) -> Iterator[list[Run]]:
        """New runs in a locked folder. Without `path`, a plain `run` keeps no files."""
        asked = RunFile(command=command, setup=StoredSetup.of(setup), seeds=seeds, options=options)
        unsaved = asked.runs(setup, None)
        for run in unsaved[: len(options.founders) or 1]:
            run.check()
        if not (path or options.trace or command == "evolve"):
            yield unsaved
            return
        world, brain = setup.world.name, setup.brain.name
        with new_folder(path, f"run-{world}" if command == "run" else f"{world}-{brain}") as path:
            asked.write(path / RUN_FILE)
            yield asked.runs(setup, path)

    @classmethod
    def open(cls, path: Path, named: Collection[object] = ()) -> Self:
        """The folder at `path`, or the one run that lies there in a folder of several."""
        top, asked = read_run(path)
        with place(top / RUN_FILE):
            runs = asked.runs(asked.setup.restore(named), top)
            return cls(top, asked, [run for run in runs if path in (top, run.folder)])

    @staticmethod
    def result(run: Run) -> Result | None:
        """How a run in a folder ended, unless it has not, or the record of that is damaged."""
        result = run.folder and run.RESULT.read_if_whole(run.folder / RESULT)
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            return result if result and result.lines(run.setup) else None
        return None

    @staticmethod
    def finish(run: Run, on_pause: OnPause) -> Result:
        """Bring a run to its end. Of one that has ended, make again any file that is lost."""
        if run.folder is None:
            return run_job(run, on_pause).result
        if result := Folder.result(run):
            _repair(run, run.folder, result, on_pause)
        return result or _carry_out(run, run.folder, on_pause)


def read_run(path: Path) -> tuple[Path, RunFile]:
    """What was asked for in the folder `path` or, if that is one seed of several, above it."""
    for top in (path, path.parent) if path.name.startswith("seed-") else (path,):
        asked = (top / RUN_FILE).is_file() and RunFile.read(top / RUN_FILE)
        if asked and path in (top, *asked.folders(top)):
            return top, asked
    raise InputError(f"{path}: not the folder of a run, for it has no {RUN_FILE}")


def resume_command(folder: Path, setup: Setup) -> list[str]:
    """The words after `animarium` that go on with the runs in a folder."""
    return ["resume", str(folder), *trusting(StoredSetup.of(setup).code())]


def _carry_out(run: Run, folder: Path, on_pause: OnPause) -> Result:
    due = time.monotonic() + _SAVE_SECONDS

    def save_if_due(pause: Pause) -> None:
        nonlocal due
        if pause.save and (began := time.monotonic()) >= due:
            with suppress(PermissionError):  # a spreadsheet may have a table open, under Windows
                pause.save()
            due = time.monotonic() + max(_SAVE_SECONDS, (time.monotonic() - began) / _SAVE_SHARE)
        on_pause(pause)

    folder.mkdir(exist_ok=True)
    result = run_job(replace(run, folder=folder), save_if_due).result
    for path in sorted([*folder.rglob("*.csv"), *folder.rglob("*.json")]):
        name = path.relative_to(folder).as_posix()
        if name not in (RUN_FILE, RESULT) and ".partial-" not in name:
            result.files[name] = path.stat().st_size
    result.write(folder / RESULT)
    return result


def _repair(run: Run, folder: Path, result: Result, on_pause: OnPause) -> None:
    """The run is made again elsewhere, so that nothing is lost if it comes out differently."""
    sizes = dict.fromkeys(run.FILES, 1) | result.files
    if not (lost := [name for name, size in sizes.items() if not is_whole(folder / name, size)]):
        return
    print(f"{folder}: making {', '.join(lost)} again", file=sys.stderr)
    with TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        for name in (name for name in run.RESUMES_FROM if is_whole(folder / name)):
            shutil.copy(folder / name, scratch)
        again = _carry_out(run, Path(scratch), on_pause)
        require_repeated(folder, "the run", facts(again.model_dump()) == facts(result.model_dump()))
        for name in again.files.keys() & lost:
            (folder / name).parent.mkdir(exist_ok=True)
            Path(scratch, name).replace(folder / name)
    if foreign := lost - again.files.keys():  # put there by the user, or by another command
        result.files = {name: size for name, size in result.files.items() if name not in foreign}
        result.write(folder / RESULT)


def facts(data: Any) -> Any:
    """What a result says, besides what varies from one time to the next."""
    if not isinstance(data, dict):
        return list(map(facts, data)) if isinstance(data, list) else data
    return {k: facts(v) for k, v in data.items() if k not in ("files", "seconds")}


@contextmanager
def locked(folder: Path, patience: float = 0.5) -> Iterator[Path]:
    """Keep other commands out of `folder`. The lock ends with the process, however that ends."""
    try:
        lock = FileLock(folder / _LOCK).acquire(patience)  # the app may be trying it
    except Timeout:
        raise InputError(f"{folder}: another command is working in this folder") from None
    with lock:
        yield folder


@contextmanager
def new_folder(asked: Path | None, name: str) -> Iterator[Path]:
    """An empty, locked folder: the one asked for, or else the first free `runs/name-N`."""
    folder = asked or _unused(re.sub(r"[^\w-]+", "-", name))
    require_empty(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        require_empty(folder)  # a rival may have come and gone since the first look
        yield folder


def _unused(name: str) -> Path:
    for number in itertools.count(1):
        with suppress(FileExistsError):
            (folder := Path("runs", f"{name}-{number}")).mkdir(parents=True)
            break
    return folder


def require_empty(folder: Path) -> None:
    """It may hold what a command that is killed at its start leaves."""
    names = [path.name for path in folder.iterdir()] if folder.is_dir() else [""] * folder.exists()
    if any(name != _LOCK and not name.startswith(".partial-") for name in names):
        hint = f", or go on with `{command_line(['resume', folder])}`" if RUN_FILE in names else ""
        raise InputError(f"{folder} is not an empty folder. Choose another --out{hint}")
