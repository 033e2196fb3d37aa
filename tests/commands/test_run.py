import subprocess
import sys

import pandas as pd
import pytest

from animarium.brains.registry import brains
from animarium.model.registry import worlds


def test_tables_agree_with_the_summary(cli, appendix):
    args = ["run", "monkey-scrambled", "--genome", appendix, "--trials", 300, "--json"]
    summary = cli(*args, "--out", "o", "--trace")
    trials, steps = pd.read_csv("o/trials.csv"), pd.read_csv("o/steps.csv")
    assert summary["solved"] == trials["solved"].mean()
    assert summary["mean_steps"] == trials[trials["solved"]]["steps"].mean()
    assert steps.groupby("trial").size().tolist() == trials["steps"].tolist()
    assert set(steps[steps["goal"]]["view"]) == {"Bananas"}
    assert cli(*args) | {"seconds": 0} == summary | {"seconds": 0}
    assert "not an empty folder" in cli(*args, "--out", "o", status=2)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("run monky", "Did you mean 'monkey'?"),
        ("run no.map", "no.map: no such file"),
        ("run monkey --brain big", "Choose from: fs, mona"),
        ("run monkey --brain no:Brain", "cannot load no:Brain"),
        ("run monkey --preset best", "default, paper"),
        ("run monkey --set world.step=3", "Did you mean 'world.steps'?"),
        ("run monkey --set world.steps=0", "world.steps cannot be '0'"),
        ("run monkey --set brain.avoidance=maybe", "true or false"),
        ("run monkey --set world.steps", "KEY=VALUE"),
        ("run monkey --trials -1", "not a whole number"),
        ("run monkey --set evolution.trials=5", "evolution.trials would have no effect"),
        ("run predator-prey --set evolution.trials=5", "would have no effect"),
        ("evolve monkey --generations 2 --set evolution.generations=3", "disagree"),
        ("shortest monkey --set world.steps=10", "world.steps would have no effect"),
        ("evolve monkey --from nowhere", "no run.json"),
        ("resume .", "no run.json"),
        ("shortest flowers", "only monkey worlds"),
        ("reproduce figure-9", "figure-6"),
        ("list nothing", "monkey-scrambled"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(cli, tmp_path, args, message):
    error = cli(*args.split(), status=2)
    assert message in error
    assert error.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_list_names_everything(cli):
    listed = cli("list")
    for section, kinds in (("world", worlds()), ("brain", brains())):
        for name, kind in kinds.items():
            assert f"{name}: " in listed
            assert all(f"{section}.{field}" in listed for field in kind.settings.model_fields)


def test_help_loads_no_heavy_library():
    code = "import sys, animarium.run as r; r.main([]); print({'numpy', 'mesa'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")


@pytest.mark.filterwarnings("error")
def test_mesa_has_nothing_to_warn_of(cli):
    cli("run", "monkey", "--brain", "random", "--trials", 1)
