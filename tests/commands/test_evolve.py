import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from animarium.model.folders import locked

QUICK = ["monkey-scrambled", "--preset", "paper", "--set", "evolution.held_out=50"]

KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # Windows has only the second


def outcome(folder):
    names = ("champion.json", "history.csv")
    found = {p.relative_to(folder): p.read_text() for n in names for p in Path(folder).rglob(n)}
    assert found
    return found


def test_the_folder_holds_the_whole_run(cli):
    (run,) = cli("evolve", *QUICK, "--generations", 30, "--seed", 4, "--json")["runs"]
    folder = Path(run["champion"]).parent
    asked = json.loads((folder / "run.json").read_text())
    assert (asked["seeds"], asked["setup"]["settings"]["evolution.population"]) == ([4], 20)
    assert "numba" in asked["versions"]
    assert len(pd.read_csv(folder / "history.csv")) == run["generations"] == 30
    assert Image.open(folder / "champion.gif").n_frames > 1
    assert Image.open(folder / "fitness.png").width > 500
    Path("shown.instincts").write_text(cli("show", run["champion"]))
    scores = [
        cli("run", "monkey", "--trials", 20, "--genome", file, "--json")["score"]
        for file in (run["champion"], "shown.instincts")
    ]
    assert scores[0] == scores[1]
    (again,) = cli("evolve", *QUICK, "--generations", 1, "--json")["runs"]
    assert Path(again["champion"]).parent != folder


def test_workers_do_not_change_the_result(cli):
    for workers in (1, 4):
        args = ["--generations", 5, "--runs", 2, "--set", "evolution.trials=30"]
        cli("evolve", *QUICK, *args, "--workers", workers, "--out", workers)
    assert outcome("1") == outcome("4")


def test_from_continues_a_population_under_other_settings(cli):
    args = ["--preset", "paper", "--set", "evolution.population=30"]
    cli("evolve", "monkey", *args, "--generations", 150, "--out", "a")
    cli("evolve", "monkey-scrambled", "--from", "a", "--generations", 2, "--out", "b")
    first, second = (pd.read_csv(f"{name}/history.csv")["mean_score"][0] for name in "ab")
    assert second > first + 0.1
    settings = json.loads(Path("b/run.json").read_text())["setup"]["settings"]
    assert settings["evolution.population"] == 30
    assert "other senses" in cli("evolve", "flowers", "--from", "a", status=2)


@pytest.mark.parametrize(
    ("stop", "moment"),
    [
        (KILL, "run.json"),
        (KILL, "checkpoint.json"),
        (signal.SIGINT, "checkpoint.json"),
    ],
)
def test_resume_ends_like_an_unbroken_run(cli, tmp_path, stop, moment):
    args = ["evolve", *QUICK, "--generations", "200", "--set", "evolution.islands=2"]
    cli(*args, "--out", "whole")
    eager = (  # saves after every generation, so the signal may well land inside a write
        "import sys, signal, animarium.run, animarium.model.folders as s;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "s._SAVE_SECONDS, s._SAVE_SHARE = 0, 1e9; sys.exit(animarium.run.main())"
    )
    command = [sys.executable, "-c", eager, *args, "--out", "cut"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "cut" / moment).exists():
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(stop)
        said = process.stderr.read()
    assert not (tmp_path / "cut/result.json").exists()
    assert stop == KILL or "go on with `animarium resume cut`" in said
    cli("resume", "cut")
    assert outcome("cut") == outcome("whole")


@pytest.fixture
def unfinished(cli):
    cli("evolve", *QUICK, "--generations", 20, "--out", "o")
    Path("o/result.json").unlink()
    return Path("o")


def test_resume_refuses_changed_settings(cli, unfinished):
    path = unfinished / "run.json"
    path.write_text(path.read_text().replace('"world.steps": 200', '"world.steps": 100'))
    assert "no longer comes out as it was saved" in cli("resume", unfinished, status=2)


def test_a_truncated_checkpoint_costs_only_time(cli, unfinished):
    before, path = outcome(unfinished), unfinished / "checkpoint.json"
    path.write_text(path.read_text()[:500])
    cli("resume", unfinished)
    assert outcome(unfinished) == before


def test_one_command_at_a_time(cli, unfinished):
    with locked(unfinished):
        assert "another command is working" in cli("resume", unfinished, status=2)


TINY = ["--generations", 2, "--set", "evolution.held_out=2", "--set", "evolution.playoff=2"]


def asked(folder):
    return json.loads(Path(folder, "run.json").read_text())


@pytest.mark.parametrize(("population", "survivors"), [(20, 2), (400, 50)])
def test_from_fits_the_counts_that_nobody_chose(cli, population, survivors):
    cli("evolve", "monkey", *TINY, "--set", "evolution.population=40", "--out", "a")
    cli("evolve", "monkey", "--from", "a", f"--set=evolution.population={population}", "--out", "b")
    setup = asked("b")["setup"]
    assert setup["settings"]["evolution.survivors"] == survivors
    assert setup["sources"]["evolution.generations"] == "earlier run"


def test_from_breeds_from_the_run_that_is_meant(cli):
    cli("evolve", *QUICK, *TINY, "--runs", 3, "--workers", 1, "--out", "e")
    for k, choice in ((1, ["e/seed-1"]), (2, ["e", "--runs", 1, "--seed", 2])):
        cli("evolve", "monkey", "--from", *choice, "--out", k)
        (founders,) = asked(str(k))["options"]["founders"]
        assert founders == json.loads(Path(f"e/seed-{k}/checkpoint.json").read_text())["survivors"]
    unclear = ["--from", "e", "--runs", 1, "--seed", 7]
    assert "Name one" in cli("evolve", "monkey", *unclear, status=2)


@pytest.mark.parametrize(
    "command",
    [
        ["evolve", *QUICK, *TINY],
        ["run", "monkey", "--trials", 3, "--trace"],
        ["run", "predator-prey", "--set", "world.steps=3", "--set", "world.saved_genomes=1"],
    ],
    ids=["evolution", "trials", "ecosystem"],
)
@pytest.mark.parametrize("harm", ["delete", "cut"])
def test_resume_makes_any_lost_file_again(cli, command, harm):
    cli(*command, "--out", "o")
    files = [path for path in Path("o").rglob("[!.]*.*") if path.name != "run.json"]
    assert len(files) >= 3
    for path in files:
        whole = path.read_bytes()
        path.unlink() if harm == "delete" else path.write_bytes(whole[: len(whole) // 2])
        cli("resume", "o")
        if path.name in ("result.json", "checkpoint.json"):  # which hold the seconds
            assert json.loads(path.read_text()).keys() == json.loads(whole).keys()
        else:
            assert path.read_bytes() == whole, path
    assert not list(Path("o").glob(".partial*"))


def test_a_repair_that_comes_out_differently_changes_nothing(cli):
    cli("run", "monkey", "--brain", "random", "--trials", 3, "--trace", "--out", "o")
    path, table = Path("o/run.json"), Path("o/trials.csv").read_text()
    path.write_text(path.read_text().replace('"world.steps": 200', '"world.steps": 100'))
    Path("o/steps.csv").unlink()
    assert "no longer comes out" in cli("resume", "o", status=2)
    assert (Path("o/trials.csv").read_text(), Path("o/steps.csv").exists()) == (table, False)


def test_resume_stops_trying_to_make_a_file_that_is_not_the_runs(cli, monkeypatch):
    cli("run", "monkey", "--brain", "random", "--trials", 3, "--out", "o")
    Path("o/result.json").unlink()
    Path("o/notes.json").write_text("{}")
    cli("resume", "o")  # ends the run with the notes among its files
    cli("resume", "o")
    monkeypatch.setattr("animarium.model.folders.run_job", lambda *_: pytest.fail("it ran again"))
    cli("resume", "o")
    assert Path("o/notes.json").read_text() == "{}"


def test_the_hint_quotes_a_folders_name(cli):
    cli("run", "monkey", "--trials", 1, "--out", "my run")
    assert "animarium resume 'my run'" in cli("run", "monkey", "--out", "my run", status=2)
