"""An evolution's curves, and its champion at work."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from animarium.model.evolution.checkpoint import HISTORY
from animarium.model.evolution.run import CHAMPION, Evolution
from animarium.model.setup import resolve
from animarium.visualization.animation import save_animation


def are_shares(scores: ArrayLike) -> bool:
    """Whether scores are small enough to have one axis with the share of trials solved."""
    return bool(np.abs(np.asarray(scores)).max(initial=0) <= 2)


def _fitness(run: Evolution, result: Any, path: Path) -> None:
    """A run's curves, averaged over a twentieth of the run as in Portegys's figures."""
    from animarium.visualization.plots import new_figure, save  # Matplotlib is slow to import

    history, held_out = pd.read_csv(path.with_name(HISTORY)), result.held_out
    title = f"{run.setup.brain.name} in {run.setup.world.name}, seed {run.seed}"
    window = max(1, len(history) // 20)
    label = "Generation" + (f" (means of {window})" if window > 1 else "")
    shares = are_shares(history["survivors_score"])
    figure, axes = new_figure(title, label, "Score" + ", or share of trials solved" * shares)
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    smooth = history.rolling(window, min_periods=1, center=True).mean()
    curves = {
        "survivors_score": "Survivors' score, on the trials that selected them",
        "mean_score": "Population's score",
    } | ({"solved": "Population's share solved"} if shares else {})
    if "innate_score" in history:
        curves["innate_score"] = "Population's innate score, with learning off"
    for column, name in curves.items():
        axes.plot(history["generation"], smooth[column], label=name)
    verdict = f"Champion, held out: score {held_out['score']:.3f}"
    verdict += f", {held_out['solved']:.1%} solved" * shares
    axes.plot(len(history), held_out["score"], "*", color="black", markersize=11, label=verdict)
    axes.set_ylim(bottom=min(0.0, axes.get_ylim()[0]))
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    save(figure, path)


def _champion(run: Evolution, result: Any, path: Path) -> None:
    save_animation(resolve(run.setup, genome=path.with_name(CHAMPION)), run.seed, path)


PICTURES = ((Evolution, "fitness.png", _fitness), (Evolution, "champion.gif", _champion))
