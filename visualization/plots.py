"""Matplotlib plots of results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from animarium.core.files import replacing

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""


def new_figure(title: str, x: str, y: str) -> tuple[Figure, Axes]:
    """A figure in the house style. It needs no display, and no `$` in a label starts a formula."""
    figure = Figure(figsize=(7.5, 4.2), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.set_prop_cycle(color=COLOURS)
    axes.set_title(title, loc="left", parse_math=False)
    axes.set_xlabel(x, parse_math=False)
    axes.set_ylabel(y, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    axes.set_axisbelow(True)
    return figure, axes


def save(figure: Figure, path: Path) -> None:
    with replacing(path) as partial:
        figure.savefig(partial)


def save_fitness_plot(
    history: pd.DataFrame, held_out: Mapping[str, Any], title: str, path: Path
) -> None:
    """A run's curves, averaged over a twentieth of the run as in Portegys's figures."""
    window = max(1, len(history) // 20)
    label = "Generation" + (f" (means of {window})" if window > 1 else "")
    figure, axes = new_figure(title, label, "Score, or share of trials solved")
    smooth = history.rolling(window, min_periods=1, center=True).mean()
    curves = {
        "survivors_score": "Survivors' score, on the trials that selected them",
        "mean_score": "Population's score",
        "solved": "Population's share solved",
    }
    for column, name in curves.items():
        axes.plot(history["generation"], smooth[column], label=name)
    verdict = f"Champion, held out: score {held_out['score']:.3f}, {held_out['solved']:.1%} solved"
    axes.plot(len(history), held_out["score"], "*", color="black", markersize=11, label=verdict)
    axes.set_ylim(bottom=min(0.0, axes.get_ylim()[0]))
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    save(figure, path)
