"""A run that streams its tables to a folder, and goes on from there after any kind of stop."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from animarium.core.errors import InputError
from animarium.core.files import Document
from animarium.core.trees import Records
from animarium.model.worlds.predator_prey import checkpoint, results
from animarium.model.worlds.predator_prey import state as s
from animarium.model.worlds.predator_prey.ecosystem import Ecosystem

POPULATIONS, LINEAGES, STEPS, RESULT = "populations.csv", "lineages.csv", "steps.csv", "result.json"
_SAVE_SECONDS = 2.0
_SAVE_SHARE = 0.1  # of the running time, at most
_BUFFER_ROWS = 50_000


class Result(Document):
    """How a run ended. It is written last."""

    FORMAT = "animarium-ecosystem-result"

    summary: dict[str, int | float | str | None]


def _row_ends_at(path: Path, size: int) -> bool:
    if not (path.is_file() and 0 < size <= path.stat().st_size):
        return False
    with path.open("rb") as file:
        file.seek(size - 1)
        return file.read(1) == b"\n"


class Recorder:
    """Writes the run's tables as it goes. Call `note` after each tick, and `finish` at the end."""

    def __init__(
        self, ecosystem: Ecosystem, folder: Path, trace: bool, on_replay: Callable[[], object]
    ) -> None:
        self.ecosystem, self.folder = ecosystem, folder
        sizes = dict.fromkeys([POPULATIONS, LINEAGES, *[STEPS] * trace], 0)
        self._next_row = 0
        if (folder / checkpoint.CHECKPOINT).exists():
            saved = checkpoint.load(ecosystem, folder, on_replay)
            sizes, self._next_row = {name: saved.get(name, 0) for name in sizes}, ecosystem.tick + 1
            for name, size in sizes.items():
                if not _row_ends_at(folder / name, size):
                    raise InputError(
                        f"{folder / name}: lost, changed or cut short. {checkpoint.START_AGAIN}"
                    )
        self._files = ExitStack()
        self._tables = {name: self._open(name, size) for name, size in sizes.items()}
        self._dead: list[bytes] = []
        self._waiting = 0
        self._due = time.monotonic() + _SAVE_SECONDS
        ecosystem.on_deaths = self._note_deaths
        ecosystem.on_choices = self._write_steps if trace else None

    def _open(self, name: str, size: int) -> BinaryIO:
        """Rows written after the checkpoint are dropped, since those ticks are run again."""
        file = self._files.enter_context((self.folder / name).open("ab"))
        file.truncate(size)
        file.seek(size)
        return file

    def close(self) -> None:
        with suppress(OSError):  # all that counts is synced; a second failure would hide the first
            self._files.close()

    def note(self) -> None:
        if time.monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        """Write a checkpoint."""
        self._flush()
        began = time.monotonic()
        sizes = {name: file.tell() for name, file in self._tables.items()}
        checkpoint.save(self.ecosystem, self.folder, sizes)
        now = time.monotonic()
        self._due = now + max(_SAVE_SECONDS, (now - began) / _SAVE_SHARE)

    def finish(self, summary: dict[str, Any]) -> None:
        """Add the living to the lineages, save the genomes, and write the result."""
        ecosystem, land = self.ecosystem, self.ecosystem.land
        self._note_deaths(land.animals[land.alive])
        self._flush()
        for species, name in enumerate(s.SPECIES):
            best = results.best_genomes(ecosystem, species, ecosystem.settings.saved_genomes)
            for rank, (animal, file) in enumerate(best.items()):
                (self.folder / "genomes").mkdir(exist_ok=True)
                file.write(self.folder / "genomes" / f"{name}-{animal}.json")
                if rank == 0:
                    file.write(self.folder / f"{name}.json")
        Result(summary=summary).write(self.folder / RESULT)
        (self.folder / checkpoint.CHECKPOINT).unlink(missing_ok=True)
        checkpoint.drop_states(self.folder)

    def _note_deaths(self, animals: Records) -> None:
        self._dead.append(animals.tobytes())
        self._waiting += len(animals)
        if self._waiting >= _BUFFER_ROWS:
            self._write_lineages()

    def _write_lineages(self) -> None:
        animals = np.frombuffer(b"".join(self._dead), s.ANIMAL)
        self._dead, self._waiting = [], 0
        self._append(LINEAGES, results.lineages(animals))

    def _write_steps(self) -> None:
        self._append(STEPS, results.choices(self.ecosystem))

    def _append(self, name: str, table: pd.DataFrame) -> None:
        with self._writing(name) as file:
            text = table.to_csv(header=not file.tell(), index=False, lineterminator="\n")
            file.write(text.encode())

    @contextmanager
    def _writing(self, name: str) -> Iterator[BinaryIO]:
        """A table's file. An error in writing to an open file does not say which it was."""
        try:
            yield self._tables[name]
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.folder / name)) from None

    def _flush(self) -> None:
        self._write_lineages()
        self._append(POPULATIONS, results.populations(self.ecosystem, self._next_row))
        self._next_row = self.ecosystem.tick + 1
        for name in self._tables:
            with self._writing(name) as file:
                file.flush()
                os.fsync(file.fileno())
