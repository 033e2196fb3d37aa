"""What whole lives and whole runs achieve."""

import runpy

import numpy as np
import pytest

from animarium import EvolutionModel, InputError, resolve, run_trials
from animarium.core.stream import Purpose
from animarium.core.trees import arrays
from animarium.model.agreement import agreement_over_life
from animarium.model.loop import live
from animarium.model.trials import Arena


def late_score(world, preset=None, **settings):
    setup = resolve(world, "fs", preset=preset, settings={"world.steps": 20_000, **settings})
    return run_trials(setup, 20).summary()["late_score"]


@pytest.mark.parametrize("world", ["landmarks-adjacent", "landmarks-spaced"])
def test_a_newborn_learns_the_way_but_not_by_equation_4_as_printed(world):
    assert late_score(world) > 0.92
    assert late_score(world, "paper") < 0.2


@pytest.mark.parametrize(("world", "one_mode"), [("moving-goal", 0.1), ("flowers", 0.55)])
def test_two_modes_beat_one(world, one_mode):
    assert late_score(world) > 0.9
    assert late_score(world, brain_extraordinary=False) < one_mode
    assert late_score(world, brain_fine_tuning=False) < 0.1


def test_the_shipped_pair_needs_the_extraordinary_mode(root, cli):
    run = (
        "run",
        "flowers",
        "--genome",
        root / "examples/flower-pair.json",
        "--trials",
        5,
        "--json",
    )
    assert cli(*run)["score"] > 0.95
    assert cli(*run, "--set", "brain.extraordinary=false")["score"] == pytest.approx(0.5, abs=0.05)


def test_the_example_trains_such_a_pair(root, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["flower_constancy.py"])
    runpy.run_path(str(root / "examples/flower_constancy.py"))
    on, off = (float(line.split()[-1]) for line in capsys.readouterr().out.splitlines())
    assert on > 0.95 > 0.55 > off


def test_an_evolved_animat_knows_the_way_and_keeps_it():
    model = EvolutionModel("landmarks-adjacent", "fs", rng=0, world_steps=250)
    model.run_model()
    assert model.held_out["score"] > 0.95
    assert model.history[-1]["chain_agreement"] > model.history[0]["chain_agreement"] + 0.3
    old = resolve(model.setup, genome=model.champion, settings={"world.steps": 5000})
    assert run_trials(old, 20).summary()["score"] > 0.9


def test_the_paper_preset_is_the_one_comma_n_ga():
    ga = resolve("landmarks-spaced", "fs", preset="paper").evolution
    assert (ga.survivors, ga.elitism, ga.offspring, ga.trials) == (1, False, 0, 1)


def test_python_and_compiled_code_leave_the_same_bits():
    states = []
    for loop in (live, live.__wrapped__):
        arena = Arena(resolve("flowers", "fs", settings={"brain.first_wait": 5}))
        arena.start_own(0, 0, 1, Purpose.TRIALS)
        state = (arena.genomes, arena.trials, arena.measures, arena.life, arena.log)
        loop(arena.world, arena.brain, *state, 400)
        assert arena.brain.activation.flow["births"]
        states.append([part.tolist() for _, part in arrays(arena.brain.network)])
    assert states[0] == states[1]


def test_agreement_grows_over_a_life_and_sums_to_the_trials_measure():
    setup = resolve("landmarks-adjacent", "fs")
    table = agreement_over_life(setup, trials=5, seed=3, windows=8)
    by_age = table.groupby("step")["agreement"].mean()
    assert by_age[250] < 0.5 < 0.85 < by_age[2000]
    results, by_trial = run_trials(setup, 5, 3), table.groupby("trial").mean()
    assert np.allclose(by_trial["agreement"], results.measures["agreement"])
    assert np.allclose(by_trial["score"], results.trials["score"])
    with pytest.raises(InputError, match="of the brain fs"):
        agreement_over_life(resolve("flowers", "random"))
