"""Exploration, as a source of motive that fades with practice and returns on surprise."""

import math
from typing import TYPE_CHECKING

from animarium.brains.mona.neurons import NEVER, SOUGHT
from animarium.core.jit import function

if TYPE_CHECKING:
    from animarium.brains.mona.network import Mona

FADING = 0.98  # what is left of curiosity after a step that tried nothing new
FADED = 0.5
OVERDUE_TIMES, OVERDUE_STEPS = 4.0, 20.0  # a goal is overdue after 4 usual waits and 20 steps
MAX_STRIDE = 1023
INFANCY = 100  # nothing in these first steps was long ago
TRUST = 4  # how many spells of frustration instincts get to find the goal by themselves


@function
def awaken(brain: "Mona") -> None:
    state = brain.state
    state.curious, state.shaken = state.instincts == 0, False
    state.curiosity = state.usual_wait = 0.0
    state.last_goal = state.changed = state.stale = state.stride = state.repeats = 0


@function
def is_awake(brain: "Mona") -> bool:
    """Trying things is of use only while there is room to keep what comes of it."""
    options, state = brain.shared.options, brain.state
    return bool(state.curious and options.curiosity and state.transitions < options.max_mediators)


@function
def long_ago(brain: "Mona", time: int) -> bool:
    """In the first half of life so far. What this brings back comes ever more rarely."""
    return bool(time < (brain.state.now - INFANCY) // 2)


@function
def wants(brain: "Mona", motor: int) -> bool:
    """Whether a response to the present percept is worth a try."""
    state = brain.state
    if state.repeats:
        return bool(motor == state.response)
    stale = brain.practice[state.here, motor].last < state.stale
    return bool(stale or _too_few(brain, state.here, motor))


@function
def doubts(brain: "Mona", k: int) -> bool:
    """Whether an armed mediator promises a percept that was last seen long ago."""
    link = brain.links[k]
    if link.level or brain.mediators[k].history <= 0.5:
        return False
    return long_ago(brain, brain.familiarity[link.effect].seen)


@function
def lures(brain: "Mona", k: int) -> bool:
    """Whether a receptor is worth going to, for a response to try there."""
    known, state = brain.familiarity[k], brain.state
    return bool(k != state.here and (known.wanting or known.stalest < state.stale))


@function
def note_outcome(brain: "Mona", before: int, surprise: float, novel: bool) -> None:
    """Count the last response as tried, and let curiosity fade or return."""
    state, known = brain.state, brain.familiarity[before]
    practice = brain.practice[before, state.response]
    stale = practice.last < state.stale
    if stale or not practice.tries:
        state.curiosity = brain.shared.options.curiosity
    state.curiosity = state.curiosity * FADING if state.curiosity >= FADED else 0.0
    # Cells that look alike hide progress, so a search repeats what seems to change nothing,
    # until it comes to a percept at which that response is new.
    if not brain.practice[state.here, state.response].tries:
        state.repeats = 0
    elif state.repeats:
        state.repeats -= 1
    elif stale and before == state.here:
        state.repeats = state.stride
    practice.tries, practice.last = practice.tries + 1, state.now
    known.surprise += surprise * surprise
    known.wanting, known.stalest = False, NEVER
    for motor in range(len(brain.motors)):
        if brain.motors[motor].allowed and brain.aversions[motor] <= 0.0:
            known.wanting |= _too_few(brain, before, motor)
            known.stalest = min(known.stalest, brain.practice[before, motor].last)
    _await_goal(brain, novel)


@function
def _too_few(brain: "Mona", receptor: int, motor: int) -> bool:
    """One try is enough, except where outcomes keep surprising."""
    enough = 1 + int(math.sqrt(brain.familiarity[receptor].surprise))
    return bool(brain.practice[receptor, motor].tries < enough)


@function
def _await_goal(brain: "Mona", novel: bool) -> None:
    """While the goal is overdue, search: every response is worth trying again."""
    state, options = brain.state, brain.shared.options
    wait = state.now - state.last_goal
    state.curious |= wait > TRUST * options.frustration
    if brain.receptors[SOUGHT].strength > 0.0:
        if novel and state.shaken and state.last_goal:  # it has moved, so all else is in doubt too
            state.changed, state.curiosity = state.now, options.curiosity
        state.shaken = False
        state.usual_wait += 0.1 * (wait - state.usual_wait) if state.last_goal else wait
        state.last_goal, state.stale, state.stride, state.repeats = state.now, state.changed, 0, 0
    elif not state.curiosity and wait > OVERDUE_TIMES * state.usual_wait + OVERDUE_STEPS:
        state.curiosity, state.stale, state.shaken = options.curiosity, state.now, True
        state.stride = 2 * state.stride + 1 if state.stride < MAX_STRIDE else 1
