"""Random instincts, mutation and crossover, with the ranges of the paper's Table 2."""

from animarium.brains.interface import ANY
from animarium.brains.mona.genes import MAX_NEED, NEEDS, Senses
from animarium.core.jit import function
from animarium.core.stream import Stream
from animarium.core.trees import Record, Records

MAX_FREQUENCY = 10
MAX_DURATION = 50


@function
def random_pattern(senses: Senses, rng: Stream) -> int:
    """Each sense uniformly from its values and Dont care, but never all Dont care."""
    code = 0
    while code == 0:
        for sense in range(len(senses.sizes)):
            code = senses.with_value(code, sense, ANY + rng.below(senses.sizes[sense] + 1))
    return code


@function
def random_instinct(instinct: Record, senses: Senses, actions: int, rng: Stream) -> None:
    instinct.responses = 1 + rng.below(2)
    for event in range(3):
        instinct.stimulus[event] = random_pattern(senses, rng)
    for event in range(2):
        instinct.response[event] = rng.below(actions)
    instinct.need_index = 1 + rng.below(NEEDS - 1)
    instinct.need_value = rng.between(1.0, MAX_NEED)
    instinct.need_frequency = rng.below(MAX_FREQUENCY + 1)
    instinct.need_duration = rng.below(MAX_DURATION + 1)
    instinct.goal_value = rng.between(-MAX_NEED, MAX_NEED)


@function
def randomize(genome: Records, senses: Senses, actions: int, options: Record, rng: Stream) -> None:
    count = options.min_instincts + rng.below(len(genome) - options.min_instincts + 1)
    for k in range(len(genome)):
        if k < count:
            random_instinct(genome[k], senses, actions, rng)
        else:
            genome[k].responses = 0


@function
def mutate(genome: Records, senses: Senses, actions: int, options: Record, rng: Stream) -> None:
    for k in range(len(genome)):
        if genome[k].responses and rng.chance(options.replace_rate):
            random_instinct(genome[k], senses, actions, rng)


@function
def cross(genome: Records, other: Records, rng: Stream) -> None:
    """Take each position from either parent, and close the gaps that a shorter one leaves."""
    count = 0
    for k in range(len(genome)):
        chosen = other[k] if rng.chance(0.5) else genome[k]
        if chosen.responses:
            genome[count] = chosen
            count += 1
    for k in range(count, len(genome)):
        genome[k].responses = 0
