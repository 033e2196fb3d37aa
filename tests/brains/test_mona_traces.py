"""Mona's instincts against traces and solve rates of Portegys's released program."""

import json

import numpy as np
import pytest

from animarium.core.jit import fast
from animarium.core.stream import new_stream
from animarium.model.setup import resolve
from animarium.model.trials import run_trials


@pytest.mark.parametrize("name", ["appendix", "portegys-0", "portegys-1", "portegys-3"])
def test_motives_match_the_released_program(reference, name):
    setup = resolve("monkey", genome=reference / "monkey" / f"{name}.instincts")
    interface, brain, rng = setup.interface, fast(setup.new_brain()), new_stream()
    matches = []
    for line in (reference / "monkey" / f"{name}.trace.jsonl").read_text().splitlines():
        brain.birth(rng)
        for step in json.loads(line)["steps"]:
            seen = zip(interface.senses.values(), step["sees"], strict=True)
            percept = np.array([values.index(word) for values, word in seen])
            forced = np.array([action == step["response"] for action in interface.actions])
            brain.choose(percept, forced, rng)
            recorded = np.array(step["motives"])
            matches.append((abs(brain.motives - recorded) <= 0.02 * recorded.clip(0.001)).all())
    assert np.mean(matches) >= 0.985


@pytest.mark.parametrize(
    ("name", "avoidance", "fixed", "scrambled"),
    [
        ("appendix", False, 0.67, 0.19),
        ("portegys-0", False, 0.93, 0.82),
        ("portegys-0", True, 0.93, 0.82),
        ("portegys-1", False, 0.93, 0.82),
        ("portegys-1", True, 0.00, 0.00),
        ("portegys-3", False, 0.99, 0.94),
        ("portegys-3", True, 0.99, 0.94),
    ],
)
def test_solve_rates_match_the_reference(reference, name, avoidance, fixed, scrambled):
    genome = reference / "monkey" / f"{name}.instincts"
    for world, expected in (("monkey", fixed), ("monkey-scrambled", scrambled)):
        setup = resolve(world, genome=genome, settings={"brain.avoidance": avoidance})
        assert run_trials(setup, 4000).summary()["solved"] == pytest.approx(expected, abs=0.03)


def test_the_appendix_solves_its_own_layout_and_half_of_the_others(appendix):
    assert run_trials(resolve("monkey", genome=appendix), 2000).summary()["solved"] >= 0.999
    scrambled = run_trials(resolve("monkey-scrambled", genome=appendix), 4000).summary()
    assert scrambled["solved"] == pytest.approx(0.48, abs=0.03)


def test_no_instincts_solve_nothing():
    assert run_trials(resolve("monkey-scrambled"), 500).summary()["solved"] == 0


def test_the_order_of_sources_in_a_large_genome_changes_no_motive(monkeypatch):
    setup = resolve("monkey", settings={"brain.min_instincts": 210, "brain.max_instincts": 210})
    brain = setup.new_brain()
    fast(brain).randomize(new_stream(1))

    def motives():
        rng, found = new_stream(), []
        brain.birth(rng)
        for step in range(12):
            brain.choose(np.array([step % 3, step % 2, 0]), np.ones(6, bool), rng)
            found.append(brain.motives.tolist())
        return found

    by_need = motives()
    monkeypatch.setattr("animarium.brains.mona.drive._MANY_INSTINCTS", 10**6)
    assert motives() == by_need
    assert np.any(by_need)
