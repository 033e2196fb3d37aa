"""Adding neurons to a network, and dropping the least useful to make room."""

from typing import TYPE_CHECKING

from animarium.brains.mona import wagers
from animarium.brains.mona.neurons import BY_MEDIATOR, BY_RECEPTOR, NEVER, NONE, SOUGHT
from animarium.core.jit import function
from animarium.core.trees import Record

if TYPE_CHECKING:
    from animarium.brains.mona.network import Mona

ALWAYS = -1  # in place of a pattern: the cause of a mediator that begins with its response
RECENCY = 50.0  # the steps of disuse that halve a mediator's usefulness
TRANSITION_WORTH = 100.0  # contexts only refine transitions, so they go first


@function
def receptor_for(brain: "Mona", pattern: int) -> int:
    """The receptor for a pattern, made if need be, with one more use. Equal patterns are one."""
    state, always = brain.state, pattern == ALWAYS
    pattern = max(pattern, 0)
    slot = int(state.receptors)
    for k in range(state.receptors):
        receptor = brain.receptors[k]
        if receptor.pattern == pattern and (pattern != 0 or always == (receptor.weight > 0.0)):
            receptor.uses += 1
            return k
        if not receptor.uses:
            slot = k
    state.receptors = max(state.receptors, slot + 1)
    receptor = brain.receptors[slot]
    receptor.pattern, receptor.first_cause, receptor.uses = pattern, NONE, 1
    receptor.care, receptor.weight = brain.shared.senses.specified(pattern)
    receptor.weight += always
    receptor.strength = 0.0
    if brain.shared.options.learning:
        known = brain.familiarity[slot]
        known.seen, known.stalest, known.surprise, known.wanting = NEVER, NEVER, 0.0, False
        for motor in range(len(brain.motors)):
            brain.practice[slot, motor].tries = brain.practice[slot, motor].last = 0
    return slot


@function
def clear(mediator: Record, history: float) -> None:
    mediator.history, mediator.motive, mediator.onward, mediator.fired = history, 0.0, 0.0, False
    mediator.duration = mediator.counter = 0
    for stage in range(2):
        mediator.stake[stage] = mediator.share[stage] = 0.0
        mediator.response[stage] = 0


@function
def connect(brain: "Mona", k: int, cause: int, response: int, effect: int, history: float) -> None:
    """Make slot `k` a mediator: a context if it has no response. Its events count this use."""
    shared, mediator, link = brain.shared, brain.mediators[k], brain.links[k]
    clear(mediator, history)
    link.cause, link.effect, link.first_cause, link.given = cause, effect, NONE, NONE
    link.level = link.uses = link.armed = link.tried_before = 0
    link.born = link.tried = brain.state.now
    link.nearness = link.unmet = link.damping = link.doubt = link.tries = 1.0
    link.patience, link.error, link.disables = 1, 0.0, False
    if response == NONE:
        target = brain.links[effect]
        mediator.next_cause, target.first_cause = target.first_cause, k
        link.level = target.level + 1
        if shared.mediator_0 <= cause < shared.motor_0:
            link.level = max(link.level, brain.links[cause - shared.mediator_0].level + 1)
        brain.state.top_level = max(brain.state.top_level, link.level)
    else:
        receptor = brain.receptors[effect]
        mediator.next_cause, receptor.first_cause = receptor.first_cause, k
        mediator.receptor[0], mediator.response[0], mediator.receptor[1] = cause, response, effect
    wagers.redivide(brain, k)


@function
def copy_given(brain: "Mona") -> None:
    """At birth, add the mediators of a hand-built or saved network."""
    shared, state = brain.shared, brain.state
    for place in range(len(shared.given)):
        given, k = shared.given[place], state.mediators
        if not given.used:
            break
        if given.cause_kind == BY_RECEPTOR:
            cause = receptor_for(brain, given.cause)
        elif given.cause_kind == BY_MEDIATOR:
            cause = shared.mediator_0 + state.instincts + given.cause
            brain.links[state.instincts + given.cause].uses += 1
        else:
            cause = shared.motor_0 + given.cause
        if given.context:
            effect = state.instincts + given.effect
            brain.links[effect].uses += 1
        else:
            effect = receptor_for(brain, given.effect)
        connect(brain, k, cause, given.response, effect, given.enablement)
        link = brain.links[k]
        link.given, link.learned, link.disables = place, given.learned, given.disables
        link.tries, link.patience, link.nearness = given.tries, given.patience, given.nearness
        state.mediators += 1
        state.learned += given.learned
        state.transitions += given.learned and not given.context
        if shared.options.learning and not given.context:
            brain.practice[cause, given.response].tries = int(given.tries)


@function
def add(brain: "Mona", cause: int, response: int, effect: int, history: float) -> int:
    """Learn a mediator. Returns its number, or `NONE` if nothing can give way to it."""
    state, context = brain.state, response == NONE
    _count_uses(brain, cause, effect, context, 1)  # first, so that its events are not dropped
    k = int(state.mediators)
    if state.learned < brain.shared.options.max_mediators:
        state.mediators += 1
    else:
        k = _least_useful(brain, context)
        if k == NONE:
            _count_uses(brain, cause, effect, context, -1)
            return NONE
        _drop(brain, k)
    connect(brain, k, cause, response, effect, history)
    brain.links[k].learned = True
    state.learned += 1
    state.transitions += not context
    return k


@function
def _count_uses(brain: "Mona", cause: int, effect: int, context: bool, change: int) -> None:
    shared = brain.shared
    if cause < shared.mediator_0:
        brain.receptors[cause].uses += change
    elif cause < shared.motor_0:
        brain.links[cause - shared.mediator_0].uses += change
    if context:
        brain.links[effect].uses += change
    else:
        brain.receptors[effect].uses += change


@function
def _least_useful(brain: "Mona", only_contexts: bool) -> int:
    """Of the learned mediators on which nothing is built, and which have no stake out."""
    state, least, lowest = brain.state, NONE, 1e300
    for k in range(state.instincts, state.mediators):
        mediator, link = brain.mediators[k], brain.links[k]
        if link.uses or not link.learned or (only_contexts and not link.level):
            continue
        if mediator.stake[0] == 0.0 and link.born != state.now:
            usefulness = mediator.history * link.tries / (RECENCY + state.now - link.tried)
            if not link.level:
                usefulness *= TRANSITION_WORTH if link.effect != SOUGHT else TRANSITION_WORTH**2
            if usefulness < lowest:
                least, lowest = k, usefulness
    return least


@function
def _drop(brain: "Mona", k: int) -> None:
    link, after = brain.links[k], brain.mediators[k].next_cause
    _count_uses(brain, link.cause, link.effect, link.level > 0, -1)
    brain.state.learned -= 1
    brain.state.transitions -= not link.level
    if link.level and brain.links[link.effect].first_cause == k:
        brain.links[link.effect].first_cause = after
    elif not link.level and brain.receptors[link.effect].first_cause == k:
        brain.receptors[link.effect].first_cause = after
    else:
        if link.level:
            before = brain.links[link.effect].first_cause
        else:
            before = brain.receptors[link.effect].first_cause
        while brain.mediators[before].next_cause != k:
            before = brain.mediators[before].next_cause
        brain.mediators[before].next_cause = after
