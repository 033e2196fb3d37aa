"""How Evolve, Ecosystem and Study list their folders, open one, and follow the work in it."""

import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import solara

from animarium.core.errors import InputError
from animarium.core.files import place
from animarium.model.folders import PLAN_FILE, RUN_FILE, Folder, read_run, resume_command
from animarium.model.run import RESULT, Run
from animarium.model.run_kinds import run_kind
from animarium.visualization.app import runs
from animarium.visualization.app.desk import move_to, workspace
from animarium.visualization.app.offer import BRAINS, WORLDS, require_offered
from animarium.visualization.app.widgets import (
    COMPILING,
    Box,
    Busy,
    Button,
    Choice,
    Field,
    Meter,
    Words,
    use_polling,
)

_MOST_LISTED = 50

type Kind = type[Run] | Literal["study"]


class Progress(NamedTuple):
    """What a page has read from its folder."""

    share: float
    words: str
    finished: bool
    again: list[str]  # the command that goes on
    found: Any = None  # whatever else the page needs


def kind_of(folder: Path) -> Kind:
    """What a folder holds. It is refused if its world or its brain is not on offer."""
    return "study" if (folder / PLAN_FILE).is_file() else _kind_of_run(folder, _written(folder))


def open_run(folder: Path) -> Folder:
    kind_of(folder)
    return _opened(folder, _written(folder))


def _written(folder: Path) -> int:
    """A key for the caches, so that a run is read again once it changes."""
    return (folder / RUN_FILE).stat().st_mtime_ns if (folder / RUN_FILE).is_file() else 0


@functools.lru_cache(4 * _MOST_LISTED)
def _kind_of_run(folder: Path, written: int) -> type[Run]:
    top, asked = read_run(folder)
    with place(folder):
        if top != folder:
            raise InputError(f"it is one seed of several. Open {top}")
        require_offered("world", asked.setup.world)
        require_offered("brain", asked.setup.brain)
        return run_kind(WORLDS[asked.setup.world], asked.command)


@functools.lru_cache(8)
def _opened(folder: Path, written: int) -> Folder:
    return Folder.open(folder, [*WORLDS, *BRAINS])


def run_progress(saved: Folder, done: float, words: str, found: Any = None) -> Progress:
    """`done` counts the generations or ticks of all its seeds together."""
    again = resume_command(saved.path, saved.runs[0].setup)
    finished = all(Path(run.folder or "", RESULT).exists() for run in saved.runs)
    return Progress(done / sum(run.length for run in saved.runs), words, finished, again, found)


def recent(kind: Kind) -> dict[str, str]:
    """The folders of a kind here and in `runs`, the newest first, each with how it stands."""
    ages, found = {}, {}
    for name in (PLAN_FILE, RUN_FILE):
        for path in (*Path().glob(f"*/{name}"), *Path("runs").glob(f"*/{name}")):
            with suppress(OSError):
                ages[path.parent] = -path.stat().st_mtime
    for folder in sorted(ages, key=ages.__getitem__)[:_MOST_LISTED]:
        with suppress(InputError, OSError):  # typing its path tells what is wrong
            if str(folder).isprintable() and kind_of(folder) == kind:
                found[str(folder)] = "Running: " * runs.state(folder).live + str(folder)
    return found


def folder_of(page: str) -> Path | None:
    return Path(path) if (path := workspace().folders.get(page)) else None


def show(page: str, folder: Path) -> None:
    move_to(workspace().but(folders=workspace().folders | {page: str(folder)}))


@solara.component
def Opener(page: str, kind: Kind) -> None:
    """Opens a folder on a page, if it holds the kind of work that the page shows."""
    current = str(folder_of(page) or "")
    listed = use_polling(lambda: recent(kind), page, current, pause=2) or {}

    def open_folder(typed: str) -> None:
        if not (path := typed.strip().strip("\"'")):
            return
        try:
            folder = Path(path).expanduser()
        except RuntimeError:
            raise InputError(f"{typed}: no such home folder") from None
        folder = folder.absolute() if path.startswith("-") else folder  # or it would be an option
        if kind_of(folder) != kind:
            raise InputError(f"{folder}: holds another kind of run than this page shows")
        show(page, folder)

    with Box("opener"):
        options = {"": "Choose a run"} | listed
        Choice("Open a recent run", current * (current in listed), options, open_folder)
        Field("Or the path of its folder", current, open_folder)


def use_progress(folder: Path, read: Callable[[], Progress], *inputs: object) -> Progress | None:
    """Show how the work in a folder stands, with Stop or Continue, and return what was read."""

    def look() -> tuple[runs.State, Progress | None]:
        state = runs.state(folder)
        try:
            return state, read()
        except (InputError, OSError) as error:  # a command that has just started has no files yet
            return state._replace(problem="" if state.live else state.problem or str(error)), None

    seen = use_polling(look, folder, *inputs, until=lambda it: bool(it[1] and it[1].finished))
    state, now = seen or (runs.State(True), None)
    with Box("row status"):
        if now and now.finished:
            Words(f"Finished. {now.words}", "gap")
        elif state.problem:
            Words(state.problem, "problem gap")
        elif state.live and not (now and now.share):
            with Box("gap"):
                Busy(COMPILING if state.compiling else "Starting")
        elif now:
            where = "Running" if state.ours else "Running elsewhere" if state.live else "Stopped"
            Words(f"{where}: {now.words}", "gap")
        if now and not now.finished and state.ours:
            Button("Stop", lambda: runs.stop(folder))
        elif now and not now.finished and not state.live:
            Button("Continue", lambda: runs.carry_on(folder, now.again))
    if now and not now.finished:
        Meter(now.share)
    return now
