"""Learning from experience: enablements follow outcomes, and surprise makes new mediators."""

from typing import TYPE_CHECKING

from animarium.brains.mona import curiosity, growth, wagers
from animarium.brains.mona.neurons import HOP, NONE, SOUGHT
from animarium.core.jit import function
from animarium.core.stream import Stream

if TYPE_CHECKING:
    from animarium.brains.mona.network import Mona

MIN_HISTORY = 0.001
MAX_TRIES = 50.0  # so that no mediator ever stops learning

SURPRISING = 0.3  # the error for which a context is sought
SEASONED = 8.0  # the tries before a distant context is sought, or a context for a context
TRUSTED, TRUSTED_TRIES = 0.5, 20.0  # a mediator whose failure is worth a disabler
ADJACENT_START, DISTANT_START = 0.3, 0.1  # the first enablement of an enabler
ENABLER_CAUTION, DISABLER_CAUTION = 2.0, 10.0  # added to a context's tries, to slow it
UNTESTED_DISABLER = 0.98  # what a disabler keeps of itself after a round that did not test it

SURE = 0.97  # no one failure counts as less likely than 1 - SURE
UNBELIEVABLE = 0.002  # a run of failures so unlikely means that the world has changed
RIVAL_HOPE, OLD_HOPE = 0.5, 0.95  # second chances: after a change, and after long neglect


@function
def take_in(brain: "Mona", code: int, rng: Stream) -> None:
    """Learn from the percept `code`, once the stakes have been settled against it."""
    state = brain.state
    before, fired = int(state.here), NONE
    state.here = growth.receptor_for(brain, code)
    brain.receptors[state.here].strength, brain.familiarity[state.here].seen = 1.0, state.now
    if state.response != NONE:
        fired, surprise = _transition(brain, before)
        novel = fired != NONE and brain.links[fired].born == state.now
        curiosity.note_outcome(brain, before, surprise, novel)
        for place in range(state.staked):
            k = brain.staked[place]
            if brain.links[k].tried == state.now:
                _seek_context(brain, k, rng)
                _credit(brain, k)
            elif brain.links[k].disables and brain.links[k].learned and state.round_over:
                mediator = brain.mediators[k]  # or, by preventing its own test, it would last
                mediator.history = max(MIN_HISTORY, mediator.history * UNTESTED_DISABLER)
    _review(brain)
    brain.recent[state.now % len(brain.recent)] = fired
    if before != NONE:
        brain.receptors[before].uses -= 1


@function
def _transition(brain: "Mona", before: int) -> tuple[int, float]:
    """The mediator for what has just happened, made if it is new, and how surprising that was."""
    state = brain.state
    effect = SOUGHT if brain.receptors[SOUGHT].strength > 0.0 else int(state.here)
    tries = 0.0
    for place in range(state.staked):
        k = int(brain.staked[place])
        link = brain.links[k]
        if link.cause == before and not link.level and link.tried == state.now:
            if link.effect == effect:
                return k, float(link.error)
            tries = max(tries, link.tries)
    k = growth.add(brain, before, state.response, effect, 1.0 / (tries + 1.0))
    if k != NONE:
        brain.links[k].tries, brain.mediators[k].fired = min(tries + 1.0, MAX_TRIES), True
    return k, 1.0 if tries else 0.0


@function
def _credit(brain: "Mona", k: int) -> None:
    """Move an enablement by the error of the joint prediction that it had a part in.

    An outcome that other stakes predicted leaves no error, so idle contexts get no credit for it.
    """
    mediator, link = brain.mediators[k], brain.links[k]
    caution = 0.0
    if link.level:
        effect = brain.links[link.effect]
        link.doubt = effect.doubt
        caution = DISABLER_CAUTION if link.disables else ENABLER_CAUTION
        if mediator.fired:
            wait = (effect.armed if effect.level else brain.state.now) - link.armed
            link.nearness += (HOP ** max(0.0, wait - 1.0) - link.nearness) / (link.tries + 1.0)
    elif mediator.fired:
        link.doubt = 1.0
    else:
        believed = link.doubt >= UNBELIEVABLE
        link.doubt *= 1.0 - min(-link.error, SURE)
        if believed and link.doubt < UNBELIEVABLE:
            brain.state.shaken = True
            _revive_rivals(brain, k)
    changed = link.doubt < UNBELIEVABLE
    link.tries = min(link.tries + 1.0, 3.0 if changed else MAX_TRIES)
    history = mediator.history + link.error / (link.tries + caution)
    if changed and link.disables:  # a change in the world is not to be blamed on a context
        history = 0.0
    mediator.history = min(1.0, max(MIN_HISTORY, history))


@function
def _revive_rivals(brain: "Mona", k: int) -> None:
    """When a sure way to an effect stops working, the other ways to it may have started to."""
    rival = brain.receptors[brain.links[k].effect].first_cause
    while rival != NONE:
        if rival != k and rival >= brain.state.instincts:
            _forgive(brain, rival, RIVAL_HOPE)
        rival = brain.mediators[rival].next_cause


@function
def _review(brain: "Mona") -> None:
    """One mediator a step: if early bad luck has kept it untried since, let it be tried again."""
    state = brain.state
    if state.mediators > state.instincts:
        k = state.instincts + state.now % (state.mediators - state.instincts)
        if not brain.links[k].level and curiosity.long_ago(brain, brain.links[k].tried):
            _forgive(brain, k, OLD_HOPE)


@function
def _forgive(brain: "Mona", k: int, hope: float) -> None:
    mediator, link = brain.mediators[k], brain.links[k]
    if mediator.history < hope and link.learned:
        mediator.history, link.tries, link.doubt = hope, 1.0, 1.0
        link.tried = max(link.tried, brain.state.now - 1)
        wagers.redivide(brain, k)


@function
def _seek_context(brain: "Mona", k: int, rng: Stream) -> None:
    """When a motivated mediator surprises, suppose that an earlier event was the reason.

    It gets at most two contexts: from the event just before, and from one drawn from further back.
    """
    state, options = brain.state, brain.shared.options
    mediator, link = brain.mediators[k], brain.links[k]
    if link.level >= options.levels or abs(link.error) < SURPRISING or mediator.motive == 0.0:
        return
    trusted = mediator.history >= TRUSTED and link.tries >= TRUSTED_TRIES and not link.level
    if (link.error < 0.0 and not trusted) or (link.level and link.tries < SEASONED):
        return
    latest = (link.armed if link.level else state.now) - 1
    earliest = max(state.round_start + 1, state.now - options.patience)
    if latest < earliest:
        return
    adjacent = NONE
    if link.patience < options.patience or not link.level:
        adjacent = _fired_at(brain, latest)
        # Motive cannot foresee a disabler that is armed only on arrival, so none is adjacent.
        if link.error > 0.0:
            _add_context(brain, k, adjacent, state.now - latest, ADJACENT_START, 1.0)
    if link.tries >= SEASONED:
        time = _draw_time(brain, k, max(earliest, link.tried_before), latest, adjacent, rng)
        if time != NONE:
            start = DISTANT_START if link.error > 0.0 else MIN_HISTORY
            nearness = HOP ** float(latest - time)
            _add_context(brain, k, _fired_at(brain, time), options.patience, start, nearness)


@function
def _fired_at(brain: "Mona", time: int) -> int:
    k = int(brain.recent[time % len(brain.recent)])
    return NONE if k == NONE or brain.links[k].born > time else k  # its slot may have been taken


@function
def _draw_time(brain: "Mona", k: int, earliest: int, latest: int, skip: int, rng: Stream) -> int:
    """When one of the events of a period happened. A run of one event counts once."""
    own = brain.links[k].cause - brain.shared.mediator_0
    count, chosen, last = 0, NONE, NONE
    for time in range(latest, earliest - 1, -1):
        event = brain.recent[time % len(brain.recent)]
        if event not in (last, own, skip):
            count, last = count + 1, event
            if rng.below(count) == 0:
                chosen = time
    return chosen


@function
def _add_context(
    brain: "Mona", effect: int, cause: int, patience: int, history: float, nearness: float
) -> None:
    """An enabler if the effect did better than expected, else a disabler; but never a second."""
    if cause == NONE:
        return
    node, disables = brain.shared.mediator_0 + cause, brain.links[effect].error < 0.0
    other = brain.links[effect].first_cause
    while other != NONE:
        link = brain.links[other]
        if link.cause == node and link.disables == disables and link.patience == patience:
            return
        other = brain.mediators[other].next_cause
    k = growth.add(brain, node, NONE, effect, history)
    if k != NONE:
        link = brain.links[k]
        link.disables, link.patience, link.nearness = disables, patience, nearness
