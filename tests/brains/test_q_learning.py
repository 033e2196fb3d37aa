import numpy as np
import pytest

from animarium import Interface, resolve, run_trials
from animarium.brains.q_learning import QLearningKind, QSettings
from animarium.core.jit import fast
from animarium.core.stream import new_stream

RNG = new_stream(1)
HERE, THERE = np.array([0]), np.array([1])
BOTH, FIRST = np.array([True, True]), np.array([True, False])


def newborn(senses=1, values=2, **settings):
    names = tuple(map(str, range(values)))
    interface = Interface({f"s{k}": names for k in range(senses)}, ("a", "b"), {})
    brain = QLearningKind().build(interface, QSettings(exploration=0, **settings))
    brain.birth(RNG)
    return brain


@pytest.mark.parametrize(
    ("round_over", "across_rounds", "estimate"),
    [(False, False, 2 + 0.9 * 3), (True, False, 2), (True, True, 2 + 0.9 * 3)],
)
def test_the_update_looks_at_the_best_allowed_action(round_over, across_rounds, estimate):
    brain = newborn(across_rounds=across_rounds)
    brain.values[brain.row(THERE)] = 3, 100
    action = brain.choose(HERE, BOTH, RNG)
    brain.learn(THERE, 2.0, round_over, RNG)
    assert brain.choose(THERE, FIRST, RNG) == 0
    assert brain.values[brain.row(HERE), action] == pytest.approx(1 + 0.3 * (estimate - 1))


def test_percepts_get_their_own_rows_until_the_table_is_full():
    percepts = np.random.default_rng(0).integers(256, size=(60, 256))
    plain, quick = (newborn(256, 256, max_percepts=50) for _ in range(2))
    rows = [fast(quick).row(percept) for percept in percepts]
    assert rows == [plain.row(percept) for percept in percepts]
    assert len(set(rows[:50])) == 50
    assert set(rows[50:]) == {len(plain.keys)}


@pytest.mark.parametrize("world", ["landmarks-spaced", "moving-goal"])
def test_it_is_a_strong_baseline(world):
    setup = resolve(world, "q-learning", settings={"world.steps": 20_000})
    assert run_trials(setup, 20).summary()["late_score"] > 0.9
