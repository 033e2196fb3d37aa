"""The tables that a run streams to its folder."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from animarium.core.files import naming
from animarium.core.trees import Records
from animarium.model.ecosystem import results
from animarium.model.ecosystem.ecosystem import Ecosystem

POPULATIONS, LINEAGES, STEPS = "populations.csv", "lineages.csv", "steps.csv"
_BUFFER_ROWS = 50_000


def row_ends_at(path: Path, size: int) -> bool:
    if not (path.is_file() and 0 < size <= path.stat().st_size):
        return False
    with path.open("rb") as file:
        file.seek(size - 1)
        return file.read(1) == b"\n"


class Recorder:
    """Goes on with tables of the given `sizes`, in bytes."""

    def __init__(self, ecosystem: Ecosystem, folder: Path, sizes: Mapping[str, int]) -> None:
        self.ecosystem, self.folder, self._names = ecosystem, folder, list(sizes)
        self._next_row = ecosystem.tick + 1 if sizes[POPULATIONS] else 0
        self._dead = bytearray()  # the records of those not yet in the lineages
        for name, size in sizes.items():  # later rows are dropped, since those ticks are run again
            (folder / name).touch()
            os.truncate(folder / name, size)
        ecosystem.on_deaths.append(self.note_lives)
        if STEPS in sizes:
            ecosystem.on_choices = lambda: self._append(STEPS, results.choices(ecosystem))

    def note_lives(self, animals: Records) -> None:
        self._dead += animals.tobytes()
        if len(self._dead) >= _BUFFER_ROWS * animals.itemsize:
            self._write_lineages()

    def _write_lineages(self) -> None:
        animals = np.frombuffer(self._dead, self.ecosystem.land.animals.dtype)
        self._append(LINEAGES, results.lineages(self.ecosystem, animals))
        self._dead = bytearray()

    def _append(self, name: str, table: pd.DataFrame) -> None:
        with naming(path := self.folder / name), path.open("ab") as file:
            table.to_csv(file, header=not file.tell(), index=False, lineterminator="\n")

    def flush(self) -> dict[str, int]:
        """Put all on the disk, and return the size of each table."""
        self._write_lineages()
        self._append(POPULATIONS, results.populations(self.ecosystem, self._next_row))
        self._next_row = self.ecosystem.tick + 1
        for name in self._names:
            with naming(path := self.folder / name), path.open("ab") as file:
                os.fsync(file.fileno())
        return {name: (self.folder / name).stat().st_size for name in self._names}
