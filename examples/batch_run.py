"""Our models in Mesa's own batch runner, with flat keyword parameters."""

from pathlib import Path

import mesa
import pandas as pd

import animarium

if __name__ == "__main__":
    parameters = {
        "world": ["monkey", "monkey-scrambled"],
        "genome": str(Path(__file__).with_name("appendix.instincts")),
        "brain_avoidance": [False, True],
    }
    # One row for each trial, stepped tick by tick through the Mesa model.
    rows = mesa.batch_run(animarium.MonkeyModel, parameters, rng=range(10), display_progress=False)
    print(pd.DataFrame(rows).groupby(["world", "brain_avoidance"])["goals"].mean())

    # One row for each 1,000 trials, run in compiled calls.
    rows = mesa.batch_run(animarium.TrialsModel, parameters, rng=[0], display_progress=False)
    print(pd.DataFrame(rows)[["world", "brain_avoidance", "solved"]])
