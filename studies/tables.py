"""A study's tidy CSV files, streamed from the saved runs so that memory stays flat."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from animarium.core.estimates import Estimate
from animarium.core.files import write_csv
from animarium.studies.folder import CHAMPION, Study
from animarium.studies.jobs import StageResult
from animarium.studies.plan import Condition, PlannedStage

MAX_CURVES = 14  # conditions whose curves can share a plot
_SUMMARY = ("measure", "runs", "n", "mean", "sd", "ci_low", "ci_high", "min", "max")


@dataclass
class Cell:
    """One stage of one condition, over its replicates."""

    condition: Condition
    stage: PlannedStage
    runs: int
    """How many were asked for. A measure lacks those that failed, or had no value for it."""
    measures: dict[str, Estimate] = field(default_factory=lambda: defaultdict(Estimate))
    curves: dict[str, Estimate] = field(default_factory=lambda: defaultdict(Estimate))
    reported: set[str] = field(default_factory=set)  # its measures, with a value or without
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def endings(self) -> str:
        """How its runs ended, in words."""
        return ", ".join(f"{name} in {count:,}" for name, count in self.outcomes.most_common())

    @property
    def label(self) -> str:
        return self.condition.label(self.stage)

    def cover(self, measure: str) -> str:
        """How many runs a figure covers, in words."""
        found = self.measures[measure].n if measure in self.measures else 0
        runs = f"{self.runs:,} runs" if self.runs > 1 else "1 run"
        return f"{found:,} of {runs}" if found < self.runs else runs

    def figure(self, measure: str) -> str:
        """A measure's mean and interval, in words."""
        return f"{self.measures.get(measure, 'not measured')} ({self.cover(measure)})"

    def key(self) -> dict[str, Any]:
        """The columns that tell this cell from the others."""
        setup = self.stage.setup
        return {
            "condition": self.label,
            "group": self.condition.group,
            "stage": self.stage.name,
            "mode": self.stage.mode,
            "world": setup.world,
            "brain": setup.brain,
            "preset": setup.preset,
            "genome": self.condition.genome,
            **self.condition.factors,
        }


@dataclass
class Findings:
    """All the cells of a study, and how many runs failed."""

    cells: list[Cell]
    failures: int = 0
    first_error: str = ""
    measures: dict[str, None] = field(default_factory=dict)  # the names met, in order
    curves: dict[str, None] = field(default_factory=dict)


def write_tables(study: Study) -> Findings:
    """Write `runs.csv`, `summary.csv` and, if any stage has curves, `history.csv`."""
    grid = [
        [Cell(c, stage, len(study.replicates)) for stage in c.stages] for c in study.plan.conditions
    ]
    findings = Findings([cell for row in grid for cell in row])
    measures, curves = findings.measures, findings.curves
    plotted = {condition.name for condition in study.plan.conditions[:MAX_CURVES]}
    for cell, _, result, error in _stages(study, grid):
        measures |= dict.fromkeys(result.measures)
        curves |= dict.fromkeys(result.curves)
        cell.reported |= result.measures.keys()
        for name, value in result.measures.items():
            if value is not None:
                cell.measures[name].add(value)
        if cell.condition.name in plotted:
            for name, values in result.curves.items():
                cell.curves[name].add(np.array(values, float))
        if result.outcome:
            cell.outcomes[result.outcome] += 1
        findings.failures += bool(error)
        findings.first_error = findings.first_error or error

    keys = list({name: None for cell in findings.cells for name in cell.key()})
    taken = {*keys, "seed", "outcome", "champion", "error"}
    rows = (
        {**cell.key(), **run, **_apart(result.measures, taken)}
        | {"outcome": result.outcome, "error": error}
        for cell, run, result, error in _stages(study, grid)
    )
    outcome = ["outcome"] if any(cell.outcomes for cell in findings.cells) else []
    columns = [*keys, "seed", *_apart(measures, taken), *outcome, "champion", "error"]
    write_csv(study.folder / "runs.csv", columns, rows)
    write_csv(study.folder / "summary.csv", [*keys, *_SUMMARY], _summary(findings.cells))
    if curves:
        columns = [*keys, "seed", *_apart(curves, taken)]
        write_csv(study.folder / "history.csv", columns, _history(study, grid, taken))
    return findings


def _apart(values: dict[str, Any], taken: set[str]) -> dict[str, Any]:
    """A user's measure may have the name of one of our columns, and then gets a prefix."""
    return {f"measure_{name}" if name in taken else name: value for name, value in values.items()}


def _stages(
    study: Study, grid: list[list[Cell]]
) -> Iterator[tuple[Cell, dict[str, Any], StageResult, str]]:
    """Each stage that ended or failed: its cell, its seed and champion, its result and error."""
    for number, cells in enumerate(grid):
        for replicate in study.replicates:
            saved = study.result(number, replicate)
            if saved is None:
                continue
            seed = {"seed": study.plan.seed + replicate}
            for stage, (cell, result) in enumerate(zip(cells, saved.stages, strict=False), 1):
                path = CHAMPION.format(number, replicate, stage)
                champion = {"champion": path} if cell.stage.mode == "evolve" else {}
                yield cell, seed | champion, result, ""
            if saved.error and len(saved.stages) < len(cells):
                yield cells[len(saved.stages)], seed, StageResult(measures={}), saved.error


def _history(study: Study, grid: list[list[Cell]], taken: set[str]) -> Iterator[dict[str, Any]]:
    for cell, run, result, _ in _stages(study, grid):
        key, curves = cell.key() | run, _apart(result.curves, taken)
        for values in zip(*curves.values(), strict=False):
            yield key | dict(zip(curves, values, strict=True))


def _summary(cells: list[Cell]) -> Iterator[dict[str, Any]]:
    for cell in cells:
        for name, e in cell.measures.items():
            spread = (e.sd, e.mean - e.margin, e.mean + e.margin) if e.n > 1 else (None,) * 3
            values = (name, cell.runs, e.n, e.mean, *spread, e.min, e.max)
            yield cell.key() | dict(zip(_SUMMARY, values, strict=True))
