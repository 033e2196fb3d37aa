"""Making genomes: at random, and from parents."""

from typing import Any

import numpy as np

from animarium.brains.interface import Brain
from animarium.core.jit import kernel
from animarium.core.stream import Stream
from animarium.core.trees import Floats, Ints, assign, member
from animarium.model.evolution.settings import EvolutionSettings

MUTANT, SAME = -1, -2


@kernel
def draw(brain: Brain, genomes: Any, count: int, key: int, first: int, rng: Stream) -> None:
    """Fill `genomes` with random ones, each from its own stream, numbered from `first`."""
    for k in range(count):
        rng.restart(key, first + k)
        brain.randomize(rng)
        assign(member(genomes, k), brain.genome)


@kernel
def breed(brain: Brain, parents: Any, genomes: Any, pairs: Ints, key: int, rng: Stream) -> None:
    """Fill `genomes`, each from a row of `pairs`: a parent, then a mate or `MUTANT` or `SAME`."""
    for k in range(len(pairs)):
        rng.restart(key, k)
        assign(brain.genome, member(parents, pairs[k, 0]))
        if pairs[k, 1] == MUTANT:
            brain.mutate(rng)
        elif pairs[k, 1] != SAME:
            brain.cross(member(parents, pairs[k, 1]), rng)
        assign(member(genomes, k), brain.genome)


def pair_off(options: EvolutionSettings, parents: int, islands: int, key: int) -> Ints:
    """The rows for `breed`: mutants, then offspring of two parents, then the survivors.

    Member k, like parent k, lives on island `k % islands`, and has its parents there.
    """
    rng, size = np.random.default_rng(key), options.population
    kept = min(parents, options.survivors) if options.elitism else 0
    islands = min(islands, parents)
    home = np.arange(size) % islands
    choices = (parents - home + islands - 1) // islands
    first = rng.integers(choices)
    second = (first + 1 + rng.integers(np.maximum(choices - 1, 1))) % choices
    pairs: Ints = np.stack([first, second], axis=1) * islands + home[:, None]
    pairs[: size - kept - options.offspring, 1] = MUTANT
    shift = (size - kept) % islands  # keeps the survivors on their own islands
    pairs[size - kept :] = np.stack([np.roll(np.arange(kept), -shift), [SAME] * kept], axis=1)
    return pairs


def fittest(fitness: Floats, count: int, islands: int) -> Ints:
    """The fittest members, each island's in turn. Newcomers come first and so win ties."""
    best = np.zeros(count, np.int64)
    for island in range(islands):
        places = best[island::islands]
        ranking = np.argsort(-fitness[island::islands], kind="stable")
        places[:] = island + islands * ranking[: len(places)]
    return best
