"""The archive of MAP-Elites: the fitness of the elite in each cell."""

from pathlib import Path
from typing import Any

import numpy as np

from animarium.model.evolution.checkpoint import Checkpoint
from animarium.model.evolution.run import Evolution
from animarium.model.run import CHECKPOINT
from animarium.model.selections.map_elites import MapElites, axes, place_on

_MEANINGS = {
    "size": "Size: the parts in the genome",
    "switching": "Switching: how often the action changes",
}


def _archive(run: Evolution, result: Any, path: Path) -> None:
    """The first two axes. Along any further ones, the best elite is shown."""
    state = issubclass(run.setup.selection, MapElites) and (
        Checkpoint.read(path.with_name(CHECKPOINT)).state
    )
    if not state:
        return
    from animarium.visualization.plots import new_figure, save  # Matplotlib is slow to import

    options: Any = run.setup.evolution
    elites, shown = state.survivors.members(), axes(options.features)[:2]
    values = [elites.mean(axis.name) for axis in shown]
    edges = [axis.edges(each, options.cells) for axis, each in zip(shown, values, strict=True)]
    labels = [_MEANINGS.get(axis.name, axis.name) for axis in shown]
    if len(shown) == 1:
        values, edges = [*values, np.full(len(elites), 0.5)], [*edges, np.array([0.0, 1.0])]
    best = np.full([len(each) - 1 for each in edges], np.nan)
    np.fmax.at(best, tuple(map(place_on, edges, values)), elites.fitness)

    title = f"{len(elites):,} elites of {run.setup.brain.name} in {run.setup.world.name}"
    figure, plot = new_figure(f"{title}, seed {run.seed}", labels[0], "".join(labels[1:]))
    plot.grid(False)
    plot.yaxis.set_visible(len(shown) > 1)
    figure.colorbar(plot.pcolormesh(*edges, best.T), label="Fitness; white cells are empty")
    place = [each[elites.ids == state.champion] for each in values]
    plot.plot(*place, "*", color="white", markeredgecolor="black", markersize=13, label="Champion")
    figure.legend(loc="outside lower center", frameon=False)
    save(figure, path)


PICTURES = ((Evolution, "archive.png", _archive),)
