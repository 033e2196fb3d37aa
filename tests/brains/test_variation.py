import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from animarium import resolve
from animarium.core.jit import fast
from animarium.core.stream import new_stream

PAPER, DEFAULT = resolve("monkey", preset="paper"), resolve("monkey")


def drawn(setup, rng):
    brain = fast(setup.new_brain())
    brain.randomize(rng)
    return brain


def used(brain):
    return brain.genome[brain.genome["responses"] > 0]


def test_random_genomes_span_table_2():
    rng = new_stream(1)
    genomes = [used(drawn(PAPER, rng)) for _ in range(400)]
    assert {len(genome) for genome in genomes} == set(range(5, 21))
    genes = np.concatenate(genomes)
    assert set(genes["need_index"]) == set(range(1, 11))
    assert set(genes["need_frequency"]) == set(range(11))
    assert set(genes["need_duration"]) == set(range(51))
    assert len(set(genes["stimulus"][:, 0])) == 6 * 3 * 3 - 1
    assert genes["responses"].mean() == pytest.approx(1.5, abs=0.03)
    assert [genes["goal_value"].min(), genes["need_value"].min()] == pytest.approx(
        [-10, 1], abs=0.1
    )


def test_the_papers_mutation_replaces_a_tenth_and_keeps_the_length():
    rng, changed = new_stream(2), []
    for _ in range(400):
        brain = drawn(PAPER, rng)
        before = used(brain)
        brain.mutate(rng)
        changed += list(used(brain)["goal_value"] != before["goal_value"])
    assert np.mean(changed) == pytest.approx(0.1, abs=0.015)


@given(st.integers(0, 2**32))
def test_an_offspring_takes_every_position_from_a_parent(seed):
    rng = new_stream(seed)
    child, other = drawn(PAPER, rng), drawn(PAPER, rng)
    parents = [used(child)["goal_value"], used(other)["goal_value"]]
    child.cross(other.genome, rng)
    assert len(used(child)) == max(map(len, parents))
    for k, value in enumerate(used(child)["goal_value"]):
        assert any(k < len(parent) and parent[k] == value for parent in parents)


@given(st.integers(0, 2**32))
def test_mutation_keeps_a_genome_whole(seed):
    rng = new_stream(seed)
    brain, limits = drawn(DEFAULT, rng), DEFAULT.brain_settings
    for _ in range(200):
        brain.mutate(rng)
    genes = used(brain)
    assert limits.min_instincts <= len(genes) <= limits.max_instincts
    assert (brain.genome["responses"][: len(genes)] > 0).all()
    assert (genes["stimulus"][:, :2] != 0).all()
    assert (abs(genes["goal_value"]) <= 10).all()
