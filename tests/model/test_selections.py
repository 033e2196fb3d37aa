"""One contract for every selection, ours and a user's, and what sets each of ours apart."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from animarium import EvolutionModel, InputError, Selection, resolve
from animarium.model.evolution.run import Evolution
from animarium.model.selections.lexicase import lexicase
from animarium.model.selections.registry import selections

OWN = "own_selection:Novelty"
SMALL = {"generations": 8, "population": 24, "survivors": 6, "offspring": 6, "trials": 3}
SMALL |= {"retrials": 2, "probes": 4, "playoff": 3, "held_out": 5}
SMALL = {f"evolution.{name}": value for name, value in SMALL.items()}
SET = [f"--set={name}={value}" for name, value in SMALL.items()]


@pytest.fixture(autouse=True)
def own_code(root, tmp_path, monkeypatch):
    shutil.copy(root / "examples/own_selection.py", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def evolved(selection, **asked):
    model = EvolutionModel("monkey", selection=selection, rng=1, **SMALL | asked)
    model.run_model()
    return model


@pytest.mark.parametrize("name", [*selections(), OWN])
class TestContract:
    def test_it_follows_the_fitness_that_it_is_given(self, name):
        def size(trials, genome):
            return float((genome["responses"] > 0).sum())

        asked = {"evolution.generations": 30, "brain.min_instincts": 1}
        small = evolved(name, fitness=lambda *given: -size(*given), **asked)
        large = evolved(name, fitness=size, **asked)
        assert len(small.champion.genome["instincts"]) <= 2
        assert len(large.champion.genome["instincts"]) >= 28

    def test_threads_change_nothing(self, name):
        one, two = (evolved(name, threads=count) for count in (1, 2))
        assert (one.history, one.champion) == (two.history, two.champion)

    @pytest.mark.parametrize("stop", [1, 6])
    def test_it_resumes_to_the_same_end(self, name, stop, tmp_path):
        setup = resolve("monkey", settings=SMALL | {"evolution.selection": name})
        whole, cut = (Evolution(setup, 1, tmp_path / folder) for folder in ("whole", "cut"))
        for run in (whole, cut):
            run.folder.mkdir()
        for done, _, save in cut.advance():
            save()
            if done == stop:
                break
        again = Evolution(setup, 1, cut.folder)
        assert [pause.done for pause in again.advance()] == list(range(stop, 9))
        list(whole.advance())
        for file in ("history.csv", "champion.json", "pedigree.csv", "phylogeny.csv"):
            assert (cut.folder / file).read_text() == (whole.folder / file).read_text()

    def test_it_goes_on_from_another_selections_survivors(self, name):
        first = evolved("truncation", **{"brain.tweak_rate": 0.2})
        second = evolved(name, after=first)
        assert set(second.phylogeny()["id"]) & set(first.survivors.ids)
        assert second.held_out["trials"] == 5


def test_lexicase_keeps_specialists_that_the_mean_would_lose():
    fitness = np.array([[0.5, 0.5]] * 8 + [[0.9, 0.0], [0.0, 0.9]])
    picks = [lexicase(fitness, 1, np.random.default_rng(seed))[0] for seed in range(20)]
    assert set(picks) == {8, 9}
    assert sorted(lexicase(fitness, 10, np.random.default_rng(0))) == list(range(10))


def test_map_elites_keeps_the_best_ever_found_for_each_cell():
    asked = {"evolution.features": "size:0.5:30.5", "evolution.cells": 30, "evolution.retrials": 0}
    best = {}

    def fitness(trials, genome):
        used = genome[genome["responses"] > 0]
        best[len(used)] = max(best.get(len(used), -np.inf), used["goal_value"].sum())
        return used["goal_value"].sum()

    elites = evolved("map-elites", fitness=fitness, **asked).survivors
    assert dict(zip(elites.mean("size"), elites.fitness, strict=True)) == pytest.approx(best)
    assert len(elites) > 6
    assert elites.mean("trials").max() > 3


def test_the_archive_has_a_picture(cli):
    cli("evolve", "monkey", "--selection", "map-elites", *SET, "--out", "o")
    assert Image.open("o/archive.png").width > 500


class Wild(Selection):
    rows = ((0, Selection.MUTANT),)

    def ask(self, survivors, rng):
        return self.rows

    def tell(self, members, survivors, rng):
        return members[:2]


def test_a_local_class_carries_over_to_the_next_run():
    class Local(Wild):
        def __init__(self, settings):
            self.rows = [(0, self.SAME)] * settings.survivors

    first = evolved(Local)
    assert evolved(None, after=first).champion == first.champion


@pytest.mark.parametrize("rows", [[(2, -1)], [(0, 2)], [(-1, 0)], [(0, -3)], [], [(0.0, 1)], None])
def test_an_answer_that_compiled_code_could_not_follow_is_refused(rows, monkeypatch):
    monkeypatch.setattr(Wild, "rows", rows)
    with pytest.raises(InputError, match="`ask`"):
        evolved(Wild)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--selection lexicas", "Did you mean 'lexicase'"),
        ("--selection lexicase --set evolution.trials=1", "2 or more"),
        ("--selection lexicase --set evolution.islands=2", "unknown setting"),
        ("--selection map-elites --set evolution.features=sise", "Did you mean 'size'"),
        ("--selection map-elites --set evolution.features=size:3:1", "LOW < HIGH"),
        ("--selection map-elites --set evolution.cells=101", "10,000 cells"),
        ("--selection json:JSONDecoder", "is not a selection"),
        ("--fitness own_selection:np", "a function of (trials, genome)"),
        ("--fitness scor", "Did you mean 'score'"),
        ("--set evolution.learning_cost=0.5", "brain.learning is off"),
    ],
)
def test_bad_choices_are_refused_before_a_folder_is_made(cli, words, message):
    assert message in cli("evolve", "monkey", *words.split(), "--out", "o", status=2)
    assert not Path("o").exists()


def test_a_stored_file_imports_only_what_the_user_names(cli):
    named = ["--selection", OWN, "--fitness", "own_selection:speed"]
    cli("evolve", "monkey", *named, *SET, "--set=evolution.neighbours=2", "--out", "o")
    Path("o/result.json").unlink()
    assert f"add --selection {OWN}" in cli("resume", "o", status=2)
    assert "add --fitness own_selection:speed" in cli("resume", "o", *named[:2], status=2)
    assert "add --selection" in cli("evolve", "monkey", "--from", "o", status=2)
    cli("resume", "o", *named)

    Path("trap.py").write_text("open('sprung', 'w')")
    honest = Path("o/run.json").read_text()
    for name in ("evolution.selection", "evolution.SELECTION", "evolution.Fitness"):
        asked = json.loads(honest)
        asked["setup"]["settings"][name] = "trap:It"
        Path("o/run.json").write_text(json.dumps(asked))
        assert "trap:It" in cli("resume", "o", *named, status=2)
    assert not Path("sprung").exists()


def test_a_study_sweeps_selections(cli):
    lines = [f"{name} = {value}" for name, value in SMALL.items()]
    lines += ["[sweep]", f'evolution.selection = ["lexicase", "{OWN}"]']
    head = ['world = "monkey"', 'mode = "evolve"', "replicates = 1", "[set]"]
    Path("s.toml").write_text("\n".join(head + lines))
    assert f"add --selection {OWN}" in cli("study", "s.toml", status=2)
    printed = cli("study", "s.toml", "--selection", OWN, "--workers", 1)
    assert f"evolution.selection={OWN}: score" in printed
