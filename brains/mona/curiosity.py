"""Exploration, as a need of its own that untried responses satisfy."""

import math
from typing import TYPE_CHECKING

from animarium.brains.mona.growth import NEVER
from animarium.brains.mona.neurons import SOUGHT
from animarium.core.jit import function

if TYPE_CHECKING:
    from animarium.brains.mona.network import Mona

FADED = 0.5
OVERDUE_TIMES, OVERDUE_STEPS = 4.0, 20.0


@function
def awaken(brain: "Mona") -> None:
    state = brain.state
    state.curiosity = state.usual_wait = 0.0
    state.last_goal = state.search_start = 0


@function
def has_a_say(brain: "Mona") -> bool:
    """Curiosity needs room to learn in, and gives way to inborn mediators."""
    state = brain.state
    if state.transitions >= brain.shared.options.max_mediators:
        return False
    for motor in range(len(brain.motors)):
        if brain.motors[motor].allowed and brain.motives[motor] > brain.shared.tune[11]:
            k = brain.shared.nodes[brain.shared.motor_0 + motor].via - brain.shared.mediator_0
            if k < state.instincts or not brain.links[k].learned:
                return False
    return True


@function
def _too_few(brain: "Mona", receptor: int, motor: int) -> bool:
    """One try is enough, except where outcomes keep surprising."""
    surprise = brain.receptors[receptor].surprise
    return bool(
        brain.practice[receptor, motor].tries <= int(brain.shared.tune[9] * math.sqrt(surprise))
    )


@function
def wants(brain: "Mona", motor: int) -> bool:
    """Whether a response to the present percept is worth a try."""
    state = brain.state
    if not brain.motors[motor].allowed or brain.aversions[motor] > 0.0:
        return False
    stale = brain.practice[state.here, motor].last < state.search_start
    return bool(stale or _too_few(brain, state.here, motor))


@function
def lures(brain: "Mona", k: int) -> bool:
    """Whether a receptor is worth going to, for a response to try there."""
    receptor, state = brain.receptors[k], brain.state
    return bool(k != state.here and (receptor.wanting or receptor.stalest < state.search_start))


@function
def note_outcome(brain: "Mona", before: int, surprise: float) -> None:
    """Count the last response as tried, and let curiosity fade or return."""
    state, receptor = brain.state, brain.receptors[before]
    practice = brain.practice[before, state.response]
    if not practice.tries or practice.last < state.search_start:
        state.curiosity = brain.shared.options.curiosity
    state.curiosity *= brain.shared.tune[10]
    practice.tries += 1
    practice.last = state.now
    receptor.surprise += surprise * surprise
    receptor.wanting, receptor.stalest = False, NEVER
    for motor in range(len(brain.motors)):
        if brain.motors[motor].allowed and brain.aversions[motor] <= 0.0:
            receptor.wanting |= _too_few(brain, before, motor)
            receptor.stalest = min(receptor.stalest, brain.practice[before, motor].last)
    _await_goal(brain)


@function
def _await_goal(brain: "Mona") -> None:
    """When the goal is long overdue, every response is worth trying again until it is found."""
    state = brain.state
    wait = state.now - state.last_goal
    if brain.receptors[SOUGHT].strength > 0.0:
        state.usual_wait += 0.1 * (wait - state.usual_wait) if state.last_goal else wait
        state.last_goal, state.search_start = state.now, 0
    elif state.curiosity < FADED and wait > OVERDUE_TIMES * state.usual_wait + OVERDUE_STEPS:
        state.curiosity, state.search_start = brain.shared.options.curiosity, state.now
