"""How Mona evolves: by default, and as in the paper."""

from animarium.core.settings import Flat

DEFAULT_GA: Flat = {
    "evolution.generations": 100,
    "evolution.population": 60,
    "evolution.survivors": 12,
    "evolution.offspring": 20,
    "evolution.trials": 2,
}

PAPER_GA: Flat = {
    "evolution.generations": 1000,
    "evolution.population": 20,
    "evolution.survivors": 10,
    "evolution.offspring": 2,
    "evolution.elitism": True,
    "evolution.trials": 1,
    "evolution.islands": 1,
    "evolution.retrials": 0,
    "evolution.probes": 0,
    "evolution.playoff": 100,
    "evolution.shared_trials": False,
    "brain.min_instincts": 5,
    "brain.max_instincts": 20,
    "brain.replace_rate": 0.1,
    "brain.tweak_rate": 0.0,
    "brain.add_rate": 0.0,
    "brain.drop_rate": 0.0,
}
