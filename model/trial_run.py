"""Trials as a `Run`: many lives of one brain, with their tables."""

from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from animarium.brains.interface import Interface
from animarium.core.files import as_cell, is_whole, replacing
from animarium.model.loop import TRIAL, Log
from animarium.model.run import Ending, Pause, Progress, Result, Run
from animarium.model.setup import Setup
from animarium.model.trials import Results, Series

TRIALS, STEPS = "trials.csv", "steps.csv"


class TrialsResult(Result):
    FORMAT = "animarium-trials-result"

    summary: dict[str, int | float | None]

    def lines(self, setup: Setup) -> list[str]:
        return [
            f"{setup.brain.name} in {setup.world.name}: {setup.world.in_words(self.summary)}",
            *(f"  {name}: {self.summary[name]:.3f}" for name in setup.brain.measures),
            f"{self.summary['steps']:,} steps in {self.summary['seconds']:.2f} s",
        ]


class Trials(Run):
    RESULT, UNIT, FILES = TrialsResult, "trials", (TRIALS,)

    def advance(self) -> Progress:
        series, folder = Series(self.setup, self.length, self.seed), self.folder
        if folder and self.trace and not is_whole(folder / STEPS):
            with replacing(folder / STEPS) as path, path.open("wb") as file:
                on_steps = partial(_write_steps, file, self.setup.interface)
                yield from map(Pause, series.calls(on_steps))
        else:
            yield from map(Pause, series.calls())
        summary = (_saved(series.results(), folder) if folder else series.results()).summary()
        return Ending(TrialsResult(summary=summary), summary)


def _saved(results: Results, folder: Path) -> Results:
    """Write the table. If other code has left a whole one that differs, that one stands."""
    table, path = pd.DataFrame(results.columns()), folder / TRIALS
    old = pd.read_csv(path) if is_whole(path) else table[:0]
    if len(old) != len(table):
        with replacing(path) as new:
            table.to_csv(new, index=False, lineterminator="\n")
    elif not (np.allclose(old["reward"], table["reward"]) and old["steps"].equals(table["steps"])):
        trials = old.reindex(columns=TRIAL.names, fill_value=0).to_records(index=False)
        return Results(trials, {name: old[name].to_numpy() for name in results.measures}, 0.0)
    return results


def _write_steps(file: BinaryIO, interface: Interface, log: Log) -> None:
    def words(codes: Any, names: tuple[str, ...]) -> Any:
        return pd.Categorical.from_codes(codes, pd.Index([as_cell(name) for name in names]))

    table = pd.DataFrame(log.steps).assign(action=words(log.steps["action"], interface.actions))
    for k, (sense, values) in enumerate(interface.senses.items()):
        column = f"sense_{sense}" if sense in table else as_cell(sense)
        table.insert(4 + k, column, words(log.percepts[:, k], values))
    table.to_csv(file, header=file.tell() == 0, index=False)
