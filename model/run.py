"""What every kind of run does, so that commands, studies and the app need know none of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from animarium.brains.genome_file import GenomeFile
from animarium.core.errors import InputError
from animarium.core.files import Document
from animarium.model.setup import Setup
from animarium.model.world import AnyWorldKind

CHECKPOINT, RESULT = "checkpoint.json", "result.json"


class Result(Document):
    """How a run ended. It is written last, with the sizes of the files that it left."""

    VERSION = 2

    files: dict[str, int] = {}

    @abstractmethod
    def lines(self, setup: Setup) -> list[str]:
        """The result in words."""


class Pause(NamedTuple):
    done: int  # in the run's units
    remark: str = ""
    save: Callable[[], None] | None = None  # leaves a checkpoint, if one can be left just now


class Ending(NamedTuple):
    result: Result
    measures: dict[str, Any]  # a study's row, with any words on how it ended under `outcome`
    curves: dict[str, list[Any]] = {}  # columns of equal length, of which the first is the time
    champion: GenomeFile | None = None
    survivors: Sequence[GenomeFile] = ()


type Progress = Generator[Pause, None, Ending]


@dataclass
class Run(ABC):
    """One seed of one setup. It takes no time or memory until it advances."""

    setup: Setup
    seed: int
    folder: Path | None = None
    trials: int | None = None
    trace: bool = False
    founders: Sequence[GenomeFile] = ()
    earlier: Path | None = None  # the folder that the founders come from
    threads: int = 1

    RESULT: ClassVar[type[Result]]
    UNIT: ClassVar[str]
    LENGTH: ClassVar[str] = ""  # the setting that counts the units, unless they are trials
    NO_TRIALS: ClassVar[str] = ""  # why it takes no number of trials, if so
    SCORE: ClassVar[str] = "Score on held-out trials"  # what the score of an ancestor is
    FILES: ClassVar[tuple[str, ...]]  # what every finished run leaves in its folder
    RESUMES_FROM: ClassVar[tuple[str, ...]] = (CHECKPOINT,)
    CURVES: ClassVar[tuple[str, ...]] = ()

    @property
    def length(self) -> int:
        return int(self.setup.settings.get(self.LENGTH) or self.trials or self.setup.world.trials)

    def check(self) -> None:
        """Raise `InputError` if this cannot be done as asked."""
        if self.NO_TRIALS and self.trials not in (None, 1):
            raise InputError(f"trials would have no effect: {self.NO_TRIALS}")

    @abstractmethod
    def advance(self) -> Progress:
        """Go on from the folder's checkpoint, if there is one, to the end."""

    @classmethod
    def plotted(cls, world: AnyWorldKind) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The measures and the curves that a study plots unless told."""
        return ("score",), cls.CURVES

    @classmethod
    def report(cls, ended: list[tuple["Run", Any]]) -> tuple[dict[str, Any], list[str]]:
        """What `--json` prints of some runs and their results, and lines to print after theirs."""
        return ended[0][1].summary, []


def require_repeated(folder: Path | None, what: str, same: bool, hint: str = "") -> None:
    """Refuse to join new work to old that it does not agree with."""
    if not same:
        raise InputError(
            f"{folder}: {what} no longer comes out as it was saved, so the settings, the code or "
            f"the machine have changed{hint}"
        )
