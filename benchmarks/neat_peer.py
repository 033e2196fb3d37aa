"""Time and trials to a 95% monkey: our GA beside neat-python's recurrent networks.

    uv run --with neat-python==2.0.0 benchmarks/neat_peer.py [SEEDS] [SECONDS]

Both meet the same compiled world, allowed responses and fitness, on one core. After each
generation the leader is tried on 1,000 held-out trials, which is not charged to either side.
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import neat
import numpy as np

import animarium
from animarium.core.stream import Purpose
from animarium.model.trials import Arena

WORLD, TARGET, TRIALS_EACH = "monkey-scrambled", 0.95, 2
SIZES = animarium.resolve(WORLD).interface.sizes.tolist()

# The default GA is after the last tenth of a percent and short paths. This one is after 95%.
SMALL_AND_BOLD = {
    "evolution.population": 40,
    "evolution.survivors": 6,
    "evolution.offspring": 12,
    "evolution.islands": 1,
    "brain.min_instincts": 40,
    "brain.max_instincts": 40,
    "brain.tweak_rate": 0.3,
    "brain.replace_rate": 0.15,
}

WEIGHTS = "init_mean = 0\ninit_stdev = 1\nmax_value = 30\nmin_value = -30\nmutate_power = 0.5\n"
WEIGHTS += "mutate_rate = 0.7\nreplace_rate = 0.1"
FIXED = "init_mean = 1\ninit_stdev = 0\nmax_value = 1\nmin_value = 1\nmutate_power = 0\n"
FIXED += "mutate_rate = 0\nreplace_rate = 0"


def prefixed(name, lines):
    return "\n".join(f"{name}_{line}" for line in [*lines.split("\n"), "init_type = gaussian"])


CONFIG = f"""
[NEAT]
fitness_criterion = max
fitness_threshold = 1e9
no_fitness_termination = False
pop_size = 150
reset_on_extinction = True
[DefaultGenome]
num_inputs = {sum(SIZES)}
num_outputs = 6
num_hidden = 0
feed_forward = False
initial_connection = full_direct
activation_default = tanh
activation_options = tanh
activation_mutate_rate = 0
aggregation_default = sum
aggregation_options = sum
aggregation_mutate_rate = 0
enabled_default = True
enabled_mutate_rate = 0.01
enabled_rate_to_true_add = 0
enabled_rate_to_false_add = 0
compatibility_disjoint_coefficient = 1
compatibility_weight_coefficient = 0.5
conn_add_prob = 0.5
conn_delete_prob = 0.5
node_add_prob = 0.2
node_delete_prob = 0.2
single_structural_mutation = False
structural_mutation_surer = default
{prefixed("weight", WEIGHTS)}
{prefixed("bias", WEIGHTS)}
{prefixed("response", FIXED)}
[DefaultSpeciesSet]
compatibility_threshold = 3
[DefaultStagnation]
species_fitness_func = max
max_stagnation = 20
species_elitism = 2
[DefaultReproduction]
elitism = 2
survival_threshold = 0.2
min_species_size = 2
"""


def neat_trials(arena, network, seed, first, count, purpose):
    """Mean fitness and share solved. The bare rules are called, to spare the peer our loop."""
    rules, life = arena.rules, arena.life
    fitness, solved = 0.0, 0
    for number in range(first, first + count):
        arena.start_own(seed, number, 1, purpose)
        arena.advance(0)
        network.reset()
        span = life.whole
        for step in range(1, life.length + 1):
            rules.sense(life.percept, life.allowed)
            seen = zip(life.percept.tolist(), SIZES, strict=True)
            outputs = network.activate([k == value for value, size in seen for k in range(size)])
            options = [k for k, allowed in enumerate(life.allowed.tolist()) if allowed]
            if rules.act(max(options, key=outputs.__getitem__), life.world_rng).goal:
                span.goals = 1
                break
            span.steps = step + (step < life.length)
        fitness, solved = fitness + rules.fitness(span), solved + span.goals
    return fitness / count, solved / count


def neat_leaders(seed):
    """After each generation: the trials that it used, and a test of its leader."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "neat.ini")
        path.write_text(CONFIG)
        parts = (neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet)
        config = neat.Config(*parts, neat.DefaultStagnation, str(path))
    population, arena = (
        neat.Population(config, seed=seed),
        Arena(animarium.resolve(WORLD, "random")),
    )
    tested = []

    def evaluate(genomes, _):
        tested.clear()
        for _, genome in genomes:
            network = neat.nn.RecurrentNetwork.create(genome, config)
            first = population.generation * TRIALS_EACH
            genome.fitness, _ = neat_trials(
                arena, network, seed, first, TRIALS_EACH, Purpose.TRIALS
            )
            tested.append((genome.fitness, network))

    def solved(count):
        network = max(tested, key=lambda pair: pair[0])[1]
        return neat_trials(arena, network, seed, 0, count, Purpose.HELD_OUT)[1]

    while True:
        population.run(evaluate, 1)
        yield len(tested) * TRIALS_EACH, solved


def our_leaders(seed, **settings):
    model = animarium.EvolutionModel(WORLD, rng=seed, **settings)

    def solved(count):
        leader = animarium.resolve(model.setup, genome=model.survivor_files()[0])
        results = animarium.run_trials(leader, count, seed, purpose=Purpose.HELD_OUT)
        return results.summary()["solved"]

    yield 0, lambda count: 0.0  # compiled and ready
    while model.running:
        before = model.trials
        model.step()
        yield model.trials - before, solved


def race(leaders, limit):
    seconds, trials, best = 0.0, 0, 0.0
    began = time.process_time()
    for used, solved in leaders:
        seconds, trials = seconds + (time.process_time() - began) * bool(used), trials + used
        if solved(10) >= 0.8:
            best = max(best, solved(1000))
        if best >= TARGET or seconds > limit:
            break
        began = time.process_time()
    return seconds, trials, best


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    limit = float(sys.argv[2]) if len(sys.argv) > 2 else 120
    small = partial(our_leaders, **SMALL_AND_BOLD)
    for name, leaders in {"default": our_leaders, "small": small, "neat": neat_leaders}.items():
        rows = [race(leaders(seed), limit) for seed in range(seeds)]
        for seed, (seconds, trials, best) in enumerate(rows):
            verdict = "reached" if best >= TARGET else "not reached"
            print(f"{name} seed {seed}: {verdict} after {seconds:.1f} s, {trials:,} trials")
        seconds, trials, _ = np.median(rows, axis=0)
        print(f"{name} median: {seconds:.1f} s, {trials:,.0f} trials", flush=True)
