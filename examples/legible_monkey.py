"""Evolve a monkey that people can read: it has few instincts, and their expectations come true.

Selection for bananas alone does not care what an instinct expects, so most expect nonsense. The
fitness here also charges for each instinct, and more for one that experience does not bear out.
This is how the monkey that the app opens on was made.

    python examples/legible_monkey.py [SEED] [FILE]
"""

import functools
import sys
from pathlib import Path

import numpy as np

from animarium.brains.interface import ANY
from animarium.brains.mona.genes import senses_of
from animarium.model.evolution.model import EvolutionModel
from animarium.model.setup import resolve
from animarium.model.trials import run_trials

WORLD = "monkey-scrambled"
COST, FALSEHOOD = 0.3, 4.0  # in fitness, of which a step saved is worth 0.25
SETTINGS = {
    "brain_avoidance": False,  # so that what it wants explains each action, and not what it shuns
    "brain_min_instincts": 6,
    "brain_tweak_rate": 0.1,
    # A small population, since this fitness is computed in Python.
    "evolution_population": 60,
    "evolution_survivors": 15,
    "evolution_offspring": 6,
    "evolution_trials": 8,
    "evolution_islands": 1,
    "evolution_retrials": 0,
    "evolution_probes": 0,
    "evolution_playoff": 100,
}


def experience(setup):
    """What was sensed and what was done at each step of many trials."""
    batches = []
    run_trials(setup, 300, on_steps=lambda log: batches.append([part.copy() for part in log]))
    return [np.concatenate(parts) for parts in zip(*batches, strict=True)]


def evolved(seed, **options):
    model = EvolutionModel(WORLD, rng=seed, **SETTINGS, **options)
    model.run_model()
    return model


def main(seed=0, path="monkey.json"):
    first = evolved(int(seed), evolution_generations=300)
    lives = [
        experience(resolve(WORLD, "random")),
        experience(resolve(WORLD, genome=first.champion)),
    ]
    steps, percepts = map(np.concatenate, zip(*lives, strict=True))
    senses = senses_of(first.setup.interface)

    @functools.cache
    def senses_that(code):
        pattern = np.array([senses.value(code, k) for k in range(percepts.shape[1])])
        return ((percepts == pattern) | (pattern == ANY)).all(axis=1)

    @functools.cache
    def truth(stimuli, responses):
        """Of the times that the responses were made as it says, the share that ended as it says."""
        tried = np.ones(len(steps), bool)
        for k, response in enumerate(responses):
            tried &= np.roll(senses_that(stimuli[k]) & (steps["action"] == response), -k)
        ended = np.roll(senses_that(stimuli[len(responses)]) & (steps["step"] > 1), -len(responses))
        return (tried & ended).sum() / (tried.sum() + 10)

    def fitness(trials, genome):
        used = genome[genome["responses"] > 0]
        parts = zip(*(used[f].tolist() for f in ("stimulus", "response", "responses")), strict=True)
        lies = sum(1 - truth(tuple(s[: n + 1]), tuple(r[:n])) ** 0.5 for s, r, n in parts)
        lies += 2 * (used["goal_value"] < 0).sum()  # as good as false, with avoidance off
        return trials["fitness"].mean() - COST * used["responses"].sum() - FALSEHOOD * lies

    model = evolved(int(seed), after=first, fitness=fitness, evolution_generations=1200)
    champion = model.champion.model_copy(update={"settings": {}})
    champion.write(Path(path))
    print(run_trials(resolve(WORLD, genome=champion), 10_000, seed=1).summary())


if __name__ == "__main__":
    main(*sys.argv[1:])
