import contextlib
import re
import shutil
import threading
import time
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import stats

from animarium import InputError, resolve
from animarium.commands.reproduce import experiments
from animarium.studies.plan import make_plan

STAGED = """
preset = "paper"
replicates = 3
seed = 5
[set]
evolution.generations = 4
evolution.held_out = 10
[sweep]
"brain.avoidance" = [false, true]
[[stages]]
name = "fixed"
mode = "evolve"
world = "monkey"
[[stages]]
name = "test"
world = "monkey-scrambled"
trials = 20
"""


def study(cli, text, *args, out="o", status=0):
    Path("s.toml").write_text(text)
    args = args if "--workers" in args else (*args, "--workers", 1)
    return cli("study", "s.toml", "--out", out, *args, status=status)


def rows(folder="o"):
    return pd.read_csv(f"{folder}/runs.csv").drop(columns="seconds")


def test_stages_follow_one_another_and_match_the_commands(cli):
    study(cli, STAGED)
    runs = rows()
    assert len(runs) == 2 * 3 * 2
    fixed, test = runs[(runs["seed"] == 6) & runs["brain.avoidance"]].to_dict("records")
    small = ["--generations", 4, "--set", "evolution.held_out=10", "--seed", 6]
    (alone,) = cli("evolve", "monkey", "--preset", "paper", *small, "--json")["runs"]
    assert Path("o", fixed["champion"]).read_text() == Path(alone["champion"]).read_text()
    args = ["--genome", alone["champion"], "--trials", 20, "--seed", 6, "--json"]
    assert cli("run", "monkey-scrambled", *args)["score"] == pytest.approx(test["score"])
    assert len(pd.read_csv("o/history.csv")) == 2 * 3 * 4
    assert {"curve-survivors_score.png", "measure-score.png"} <= {
        p.name for p in Path("o").iterdir()
    }

    summary = pd.read_csv("o/summary.csv").set_index(["condition", "measure"])
    scores = runs[runs["condition"] == test["condition"]]["score"]
    expected = stats.ttest_1samp(scores, 0).confidence_interval()
    found = summary.loc[test["condition"], "score"]
    assert (found["ci_low"], found["ci_high"]) == pytest.approx(expected)


def test_a_study_picks_up_where_it_stopped_on_any_workers(cli):
    study(cli, STAGED)
    whole = rows()
    kept = Path("o/runs/0-0.json").stat().st_mtime_ns
    for name in ("1-0", "0-2", "1-2"):
        Path(f"o/runs/{name}.json").unlink()
    Path("s.toml").unlink()
    assert "leave out --out" in cli("study", "o", "--out", "p", status=2)
    cli("study", "o", "--workers", 2)
    pd.testing.assert_frame_equal(rows(), whole)
    study(cli, STAGED.replace("replicates = 3", "replicates = 4"))
    assert len(rows()) == 16
    assert Path("o/runs/0-0.json").stat().st_mtime_ns == kept
    assert "a different study" in study(cli, STAGED.replace("seed = 5", "seed = 6"), status=2)


def test_a_failed_run_is_recorded_and_the_rest_go_on(cli):
    Path("sulky.py").write_text("class Brain:\n def choose(self, *_): raise KeyError('<b>no')\n")
    text = 'world = "monkey"\nbrain = ["sulky:Brain", "random"]\nreplicates = 2\ntrials = 2'
    assert "add --brain sulky:Brain" in study(cli, text, status=2)
    assert "2 runs failed" in study(cli, text, "--brain", "sulky:Brain", status=2)
    assert (
        rows()["error"].fillna("").tolist()
        == ["KeyError: '<b>no' (sulky.py, line 2)"] * 2 + [""] * 2
    )
    assert "&lt;b&gt;no" in Path("o/report.html").read_text()


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_rows(cli):
    from distributed import Client, LocalCluster

    text = STAGED.replace("replicates = 3", "replicates = 8")
    study(cli, text, out="local")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **local) as cluster, Client(cluster) as client:
        killed = []

        def kill_a_busy_worker():
            import psutil

            pids = client.run(lambda: __import__("os").getpid())
            deadline = time.monotonic() + 60
            while not killed and time.monotonic() < deadline:
                for address in [a for a, tasks in client.processing().items() if tasks][:1]:
                    psutil.Process(pids[address]).kill()
                    killed.append(address)
                time.sleep(0.02)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        study(cli, text, "--scheduler", cluster.scheduler_address)
        killer.join()
    assert killed
    pd.testing.assert_frame_equal(rows(), rows("local"))


def test_verdicts_are_computed(cli, appendix):
    shutil.copy(appendix, "a.instincts")
    text = 'world = ["monkey", "monkey-scrambled"]\ngenome = "a.instincts"\ntrials = 20\n'
    claim = '[[claims]]\ntext = "{}"\nmeasure = "solved"\nof = "world=monkey{}\nat_least = {}\n'
    text += claim.format("A", '"\nminus = "world=monkey-scrambled"', 0.2)
    text += claim.format("B", '-scrambled"', 0.9)
    study(cli, text)
    mean = pd.read_csv("o/runs.csv").query("world == 'monkey-scrambled'")["solved"].mean()
    said = study(cli, text + claim.format("C", '-scrambled"', mean))
    assert all(line in said for line in ("[holds] A", "[does not hold] B", "[undecided] C"))
    shown = re.findall(r'<tr><td>(\w)<br>.*?class="verdict.*?">(.*?)<', page(), re.DOTALL)
    assert shown == [("A", "holds"), ("B", "does not hold"), ("C", "undecided")]
    assert "over 10 runs and 10 runs" in page()


def page():
    return Path("o/report.html").read_text()


def test_no_verdict_rests_on_the_runs_that_had_a_value(cli, appendix):
    shutil.copy(appendix, "a.instincts")
    text = 'world = "monkey-scrambled"\ngenome = "a.instincts"\ntrials = 1\nplot = "mean_steps"\n'
    said = study(
        cli, text + '[[claims]]\ntext = "Q"\nmeasure = "mean_steps"\nof = "all"\nat_most = 900'
    )
    solved = rows()["mean_steps"].count()
    assert 1 < solved < 10
    assert "[undecided] Q" in said
    assert said.count(f"{solved} of 10 runs") == page().count(f"{solved} of 10 runs") == 2


PLAIN = """
import animarium, sys
class B(animarium.PlainBrain):
    def choose(self, percept, allowed, rng):
        return allowed.argmax()
"""


def test_an_edit_to_the_users_code_is_noticed(cli, monkeypatch):
    Path("edited.py").write_text(PLAIN)
    monkeypatch.syspath_prepend(Path.cwd())
    text, named = 'world = "monkey"\nbrain = "edited:B"\ntrials = 1\n', ("--brain", "edited:B")
    study(cli, text + "replicates = 2", *named)
    Path("edited.py").write_text(PLAIN.replace("argmax", "argmin"))
    assert "has been edited" in study(cli, text + "replicates = 2", *named, status=2)
    assert "has been edited" in study(cli, text + "replicates = 3", *named, status=2)
    Path("o/runs/0-1.json").unlink()
    assert "has been edited" in cli("study", "o", *named, status=2)


def test_a_brain_that_exits_is_a_failed_run(cli, monkeypatch):
    Path("quitter.py").write_text(PLAIN.replace("return allowed.argmax()", "sys.exit(0)"))
    monkeypatch.syspath_prepend(Path.cwd())
    text = 'world = "monkey"\nbrain = "quitter:B"\nreplicates = 2'
    assert "2 runs failed" in study(cli, text, "--brain", "quitter:B", status=2)
    assert "sys.exit(0)" in cli("run", "monkey", "--brain", "quitter:B", status=1)


def test_a_species_genome_may_need_a_brain_that_is_named(cli, monkeypatch):
    Path("mine.py").write_text(PLAIN)
    monkeypatch.syspath_prepend(Path.cwd())
    setup = resolve("predator-prey", "mine:B")
    setup.genome_of(setup.new_brain()).write(Path("b.json"))
    text = (
        'world = "predator-prey"\nreplicates = 1\nset.world = {steps = 2, prey_genome = "b.json"}'
    )
    assert "add --brain mine:B" in study(cli, text, status=2)
    assert "both alive in 1" in study(cli, text, "--brain", "mine:B")


def test_a_cluster_says_that_it_waits_and_that_its_scheduler_stopped(cli):
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, **local) as cluster:
        address = cluster.scheduler_address

        def stop_once_asked():
            deadline = time.monotonic() + 30
            while not cluster.scheduler.tasks and time.monotonic() < deadline:
                time.sleep(0.02)
            cluster.close()

        threading.Thread(target=stop_once_asked).start()
        said = study(cli, 'world = "monkey"', "--scheduler", address, status=1)
    assert "Waiting for workers" in said
    assert f"the Dask scheduler at {address} stopped" in said


def test_a_misspelt_measure_is_pointed_out(cli):
    study(cli, 'world = "monkey"\ntrials = 2\nreplicates = 1\nplot = "sovled"')
    assert "Did you mean &#39;solved&#39;" in Path("o/report.html").read_text()


def test_an_ecosystem_reports_its_populations_and_how_it_ended(cli):
    small = "set.world = { size = 12, prey = 0, predators = 3, steps = 400 }"
    said = study(cli, f'world = "predator-prey"\nreplicates = 2\n{small}')
    assert "late_prey 0.000" in said
    assert "predators extinct in 2" in said


def test_reproduce_writes_one_report(cli):
    assert "Found:" in cli("reproduce", "base-case", "--workers", 1, "--out", "r")
    page = Path("r/report.html").read_text()
    assert "no monkey finds the bananas" in page
    assert "data:image/png" in page


@pytest.mark.parametrize("name", experiments())
def test_every_experiment_is_a_valid_study_with_claims(name):
    assert make_plan(experiments()[name]).presentation.claims


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("world = monkey", "not valid TOML.*line 1"),
        ('wrld = "monkey"', "unknown key 'wrld'. Did you mean 'world'"),
        ("replicates = 2", "names no world"),
        ('world = "monkey"\nmode = "fly"', "mode: .*'run' or 'evolve'"),
        ('world = "monkey"\n[sweep]\nworld.steps = [5, 0]', "world.steps cannot be 0"),
        ('world = "monkey"\n[sweep]\nworld.steps = [5, 5]', "occurs twice"),
        ('world = ["monkey", "flowers"]\nreplicates = 1000000', "the limits are"),
        (STAGED.replace('"monkey-scrambled"', '"flowers"'), "stage 2: .*other senses"),
        ('world = "monkey"\n[set]\nworld.steps = [5, 6]', "belongs under .sweep."),
        ('world = "monkey"\n[sweep]\nworld.steps = [5]\nreplicates = 3', "move it above"),
        ("[sweep]\nworld = [1, 2]", "world is not a setting"),
        ('world = "monkey"\n[stages]\nname = "a"', "double brackets"),
        ('world = "monkey"\n[sweep]\nevolution.trials = [1, 2]', "nothing evolves"),
        ('world = "monkey"\nmode = "evolve"\ntrials = 5', "trials would have no effect"),
        ('world = "monkey"\nset.world.steps = 5\nsweep.world.steps = [6, 7]', "both set and swept"),
        ('world = "predator-prey"\nset.world.eras = 5', "world.eras would have no effect"),
        (
            'world = ["monkey", "flowers"]\n[[stages]]\nworld = "monkey"',
            "every stage or group sets",
        ),
        ('world = "predator-prey"\ntrials = 5', "has no trials"),
        ('world = "predator-prey"\nmode = "evolve"', "nothing for `evolve` to do"),
        ('world = "monkey"\nbrain = "fs"\nsweep.brain = ["random"]', "brain is both set and swept"),
        (
            'world = "monkey"\nsweep.world.steps = [5, 6]\n[[stages]]\nset.world.Steps = 9',
            "world.steps is spelt in two ways",
        ),
    ],
    ids=range(21),
)
def test_a_bad_study_is_refused_before_any_run(tmp_path, text, message):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(InputError, match=rf"s\.toml: .*{message}"):
        make_plan(tmp_path / "s.toml")


def test_a_groups_brain_wins_over_the_studys_sweep(tmp_path):
    text = 'world = "monkey"\nsweep.brain = ["fs", "random"]\n'
    (tmp_path / "s.toml").write_text(text + 'groups = [{name = "a", brain = "mona"}, {name = "b"}]')
    brains = {c.name: c.stages[0].setup.brain for c in make_plan(tmp_path / "s.toml").conditions}
    assert brains == {"a": "mona", "b, brain=fs": "fs", "b, brain=random": "random"}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(STAGED)), st.integers(0, 20), st.text('[]=".,\n-019ax', max_size=4))
def test_damage_is_planned_or_refused_with_a_message(tmp_path, at, length, noise):
    (tmp_path / "s.toml").write_text(STAGED[:at] + noise + STAGED[at + length :])
    with contextlib.suppress(InputError):
        assert make_plan(tmp_path / "s.toml").conditions
