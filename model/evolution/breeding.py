"""Making genomes: at random, and from parents."""

from typing import Any

from animarium.brains.interface import Brain
from animarium.core.jit import kernel
from animarium.core.stream import Stream
from animarium.core.trees import assign, member


@kernel
def draw(brain: Brain, genomes: Any, count: int, key: int, first: int, rng: Stream) -> None:
    """Fill `genomes` with random ones, each from its own stream, numbered from `first`."""
    for k in range(count):
        rng.restart(key, first + k)
        brain.randomize(rng)
        assign(member(genomes, k), brain.genome)


@kernel
def breed(
    brain: Brain,
    parents: Any,
    parent_count: int,
    genomes: Any,
    counts: tuple[int, int, int],
    key: int,
    rng: Stream,
) -> None:
    """Fill `genomes` with so many mutants, then offspring of two parents, then the parents."""
    mutants, offspring, kept = counts
    for k in range(mutants + offspring):
        rng.restart(key, k)
        first = rng.below(parent_count)
        assign(brain.genome, member(parents, first))
        if k < mutants:
            brain.mutate(rng)
        else:
            second = (first + 1 + rng.below(parent_count - 1)) % parent_count
            brain.cross(member(parents, second), rng)
        assign(member(genomes, k), brain.genome)
    for k in range(kept):
        assign(member(genomes, mutants + offspring + k), member(parents, k))
