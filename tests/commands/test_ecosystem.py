"""`run` and `resume` in the predator-prey world."""

import json
from pathlib import Path

import pandas as pd
import pytest

from animarium.model import batch, folders
from animarium.model.ecosystem.ecosystem import Ecosystem
from animarium.model.worlds.predator_prey import PredatorPreyModel

SMALL = {"size": 24, "prey": 80, "predators": 20, "steps": 90}

PLAIN = """
from animarium.brains.custom import PlainBrain

class Restless(PlainBrain):
    def birth(self, rng):
        self.age = 0

    def choose(self, percept, allowed, rng):
        self.age += 1
        choices = allowed.nonzero()[0]
        return choices[self.age % len(choices)]
"""


def run(*options, **world):
    sets = [f"--set=world.{name}={value}" for name, value in (SMALL | world).items()]
    return ("run", "predator-prey", *options, *sets)


def contents(folder):
    files = (path for path in Path(folder).rglob("*.*") if path.name != "result.json")
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture
def interrupted(cli, monkeypatch):
    """Runs a command into `broken`, with a checkpoint at tick 40 and Ctrl-C at tick 55."""

    def run_job(run, on_pause):
        def note(pause):
            if pause.done == 40:
                pause.save()
            elif pause.done == 55:
                (recorder,) = pause.save.args
                recorder.flush()
                raise KeyboardInterrupt

        batch.run_job(run, note)

    def start(command):
        with monkeypatch.context() as patch:
            patch.setattr(folders, "run_job", run_job)
            assert "animarium resume broken" in cli(*command, "--out", "broken", status=130)

    return start


def test_a_run_leaves_tables_that_agree_with_its_summary_and_with_the_model(cli):
    found = cli(*run("--json", "--out", "here", "--trace", "--seed", 3, saved_genomes=2))
    model = PredatorPreyModel(rng=3, **{f"world_{k}": v for k, v in SMALL.items()})
    model.advance()
    assert found | {"seconds": 0} == model.summary() | {"seconds": 0}
    assert pd.read_csv("here/populations.csv").equals(model.populations())
    steps = pd.read_csv("here/steps.csv")
    assert steps.groupby("danger").size().sum() == len(steps)
    assert (len(steps), (steps["action"] == "Call").sum()) == (found["steps"], found["calls"])

    lives = pd.read_csv("here/lineages.csv", index_col="id").sort_index()
    assert lives.index.tolist() == list(range(1, len(lives) + 1))
    assert lives["died"].isna().sum() == found["prey"] + found["predators"]
    assert (lives["fate"] == "killed").sum() == found["kills"] > 0
    young = lives.dropna(subset="parent")
    assert len(young) == found["prey_births"] + found["predator_births"] > 0
    assert young.groupby("parent").size().equals(lives["offspring"][lives["offspring"] > 0])
    assert (lives["generation"][young["parent"]].to_numpy() + 1 == young["generation"]).all()


def test_saved_genomes_can_be_shown_and_can_found_a_run(cli):
    cli(*run("--out", "first", saved_genomes=2))
    assert len(list(Path("first/genomes").iterdir())) == 4
    assert "stimuli=" in cli("show", "first/prey.json")
    files = {"prey_genome": "first/prey.json", "predator_genome": "first/predators.json"}
    cli(*run("--out", "second", "--set", "brain.learning=false", mutation=0, **files))
    for name in ("prey.json", "predators.json"):
        first, second = (json.loads(Path(f, name).read_text()) for f in ("first", "second"))
        assert first["genome"] == second["genome"]
        assert not second["settings"]["brain.learning"]


@pytest.mark.parametrize("brain", ["mona", "q-learning"])
def test_a_resumed_run_equals_an_unbroken_one(cli, interrupted, monkeypatch, brain):
    command = run("--json", "--trace", predator_brain=brain, contests=1, lifespan=50)
    whole = cli(*command, "--out", "whole")
    interrupted(command)
    ticks, step = [], Ecosystem.step
    monkeypatch.setattr(Ecosystem, "step", lambda self: (ticks.append(self.tick), step(self)))
    resumed = cli("resume", "broken", "--json")
    assert ticks[0] == 40  # and not replayed from the start
    assert resumed | {"seconds": 0} == whole | {"seconds": 0}
    assert contents("broken") == contents("whole")
    assert cli("resume", "broken", "--json") == resumed


def test_damaged_state_is_replayed_and_not_loaded(cli, interrupted):
    cli(*run("--out", "whole"))
    interrupted(run())
    state = Path("broken/state.bin")
    state.write_bytes(state.read_bytes().replace(b"\x01", b"\x7f"))
    cli("resume", "broken")
    assert contents("broken") == contents("whole")


def test_a_plain_brain_resumes_but_only_if_the_user_names_it(cli, interrupted, monkeypatch):
    Path("restless.py").write_text(PLAIN)
    monkeypatch.syspath_prepend(Path.cwd())
    command = run("--brain", "random", predator_brain="restless:Restless")
    cli(*command, "--out", "whole")
    interrupted(command)
    assert "add --brain restless:Restless" in cli("resume", "broken", status=2)
    cli("resume", "broken", "--brain", "restless:Restless")
    assert contents("broken") == contents("whole")


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("lineages.csv", lambda text: text[:20]),
        ("populations.csv", lambda text: text.replace("tick", "the tick")),
        ("checkpoint.json", lambda text: text[:20]),
        ("checkpoint.json", lambda text: text.replace("lineages", "other")),
    ],
)
def test_resume_starts_again_where_a_file_is_damaged(cli, interrupted, name, edit):
    cli(*run("--brain", "random", "--out", "whole"))
    interrupted(run("--brain", "random"))
    path = Path("broken", name)
    path.write_text(edit(path.read_text()))
    cli("resume", "broken")
    assert contents("broken") == contents("whole")


@pytest.mark.parametrize("lost", [(), ("lineages.csv",)])
def test_resume_refuses_what_it_cannot_continue_faithfully(cli, interrupted, lost):
    interrupted(run("--brain", "random"))
    for name in lost:
        Path("broken", name).unlink()
    path = Path("broken/run.json")
    path.write_text(path.read_text().replace('growth": 1', 'growth": 2'))
    before = contents("broken")
    assert "no longer comes out" in cli("resume", "broken", status=2)
    assert contents("broken") == before


@pytest.mark.parametrize("learning", ["true", "false"])
def test_a_choice_wins_over_a_species_genome_even_if_it_is_the_default(cli, learning):
    cli(*run("--out", "meadow", "--set", "brain.learning=false", steps=3))
    files = {"prey_genome": "meadow/prey.json", "predator_genome": "meadow/predators.json"}
    cli(*run("--out", "again", "--set", f"brain.learning={learning}", steps=3, **files))
    asked = json.loads(Path("again/run.json").read_text())["setup"]
    lived = json.loads(Path("again/prey.json").read_text())["settings"]["brain.learning"]
    assert lived == asked["settings"]["world.prey_settings.learning"] == (learning == "true")
    assert asked["sources"]["world.prey_settings.learning"] == "chosen"
    assert asked["sources"]["world.prey_settings.levels"] == "genome"


def test_late_figures_are_those_of_the_end_that_was_asked_for(cli):
    starved = cli(*run("--brain", "random", "--json", growth=0, steps=2000))
    assert starved["ticks"] < 1800
    assert (starved["late_prey"], starved["late_predators"], starved["alarm_rate"]) == (0, 0, None)
    assert cli(*run("--brain", "random", "--json", capacity=90, growth=20))["late_prey"] is None


def test_a_full_disk_names_the_table_and_the_run_can_be_finished(cli, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("pandas.DataFrame.to_csv", full)
        message = cli(*run("--brain", "random", "--out", "here"), status=1)
    assert "lineages.csv: No space left" in message
    assert "Saved in here" in cli("resume", "here")


def test_extinction_and_a_full_world_are_reported_plainly(cli):
    starving = run("--brain", "random", predator_upkeep=10_000)
    assert "The predators died out at tick 1" in cli(*starving)
    assert cli(*starving, "--json")["outcome"] == "predators extinct"
    crowded = run("--brain", "random", capacity=90, growth=20)
    assert "The world is full" in cli(*crowded)
    assert "no room to test" in cli(*crowded, "--set", "world.contests=1")
    found = cli(*crowded, "--json")
    assert (found["outcome"], found["prey"]) == ("full", 90)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (("evolve", "predator-prey"), "run"),
        (run("--trials", 5), "no trials"),
        (run(capacity=10), "above world.capacity"),
        (run(prey=0, predators=0), "both 0"),
        (run(size=3, prey=10**6), "1,000 to a cell"),
        (run(short_grass=999), "above world.tall_grass"),
        (run(prey_brain="moan"), "world.prey_brain: unknown brain"),
        (run(prey_genome="absent.json"), "world.prey_genome: absent.json: no such file"),
        (run(predator_settings="learning"), "as world.predator_settings.NAME=VALUE"),
        (run("--out", "here", size=20_000, prey=10**8), "GB of memory"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, command, message):
    assert message in cli(*command, status=2)
    assert not list(Path.cwd().iterdir())
