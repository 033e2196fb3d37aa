"""The archive of genomes, and the tournament between its eras."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from animarium.model.ecosystem.archive import read_archive
from animarium.model.ecosystem.tournament import Standings

SMALL = {"size": 24, "prey": 80, "predators": 20, "steps": 40, "eras": 2, "saved_genomes": 5}
RUN = ("run", "predator-prey", *(f"--set=world.{k}={v}" for k, v in SMALL.items()))
HUNTERS, HUNTED = np.mgrid[:10, :10]


@pytest.mark.parametrize(
    ("truth", "verdict"),
    [
        (HUNTERS - HUNTED, "arms race"),
        (HUNTERS, "only the cats advance"),
        (-HUNTED, "only the mice advance"),
        (3 * np.sin(HUNTERS - HUNTED), "cycle"),
        (0 * HUNTERS, "no lasting change"),
        (9.0 * (HUNTERS > 0) - 9.0 * (HUNTED > 0), "no lasting change"),  # only founders differ
    ],
)
def test_the_verdict_tells_an_arms_race_from_a_cycle_in_noisy_tables(truth, verdict):
    def judged(seed):
        scores = 20 + truth + np.random.default_rng(seed).normal(size=(3, 10, 10))
        return Standings("cats", "mice", "", [*range(10)], scores).findings()["verdict"]

    assert [judged(seed) for seed in range(20)].count(verdict) >= 17


def test_every_era_meets_every_other_and_archiving_changes_nothing(cli):
    kept = cli(*RUN, "--out", "meadow", "--json")
    bare = cli(*RUN, "--set=world.eras=0", "--out", "bare", "--json")
    assert kept | {"seconds": 0} == bare | {"seconds": 0}
    eras = read_archive(Path("meadow"))
    assert [(e.tick, len(e.genomes["prey"])) for e in eras] == [(0, 5), (20, 5), (40, 5)]
    found = cli("tournament", "meadow", "--ticks", 5, "--matches", 2, "--workers", 2, "--json")
    assert found == cli(
        "tournament", "meadow", "--ticks", 5, "--matches", 2, "--workers", 1, "--json"
    )
    assert (found["species"], found["rival"]) == ("predators", "prey")
    assert found["verdict"] == "too few eras to tell"
    assert np.allclose(pd.read_csv("meadow/tournament.csv", index_col=0), found["scores"])
    assert len(np.unique(found["scores"])) > 6
    assert Path("meadow/tournament.png").stat().st_size


def test_a_tournament_needs_two_species_and_two_eras(cli):
    cli(*RUN, "--brain", "random", "--set=world.eras=0", "--out", "bare")
    assert "needs two eras" in cli("tournament", "bare", status=2)
    assert "unknown species 'hawk'" in cli(
        "tournament", "bare", "--species", "hawk", "prey", status=2
    )
    assert "two different" in cli("tournament", "bare", "--species", "prey", "prey", status=2)
