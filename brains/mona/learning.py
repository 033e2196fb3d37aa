"""Learning from experience: enablements follow outcomes, and surprise makes new mediators."""

from typing import TYPE_CHECKING

from animarium.brains.mona import curiosity, growth
from animarium.brains.mona.neurons import ATTENUATION, NONE, SOUGHT
from animarium.core.jit import function
from animarium.core.stream import Stream

if TYPE_CHECKING:
    from animarium.brains.mona.network import Mona

MIN_HISTORY = 0.001
MAX_TRIES = 50.0  # so that no mediator ever stops learning
SURE = 0.97  # no single failure counts as less likely than 1 - SURE
UNBELIEVABLE = 0.002


@function
def take_in(brain: "Mona", code: int, rng: Stream) -> None:
    """Learn from the percept `code`, once the stakes have been settled against it."""
    state = brain.state
    before = state.here
    state.here = growth.receptor_for(brain, code)
    brain.receptors[state.here].strength = 1.0
    fired = NONE
    if state.response != NONE:
        fired, surprise = _transition(brain, before)
        curiosity.note_outcome(brain, before, surprise)
        for place in range(state.staked):
            k = brain.staked[place]
            link = brain.links[k]
            if link.tried == state.now:
                _seek_context(brain, k, rng)
                _credit(brain, k)
            elif not link.level and link.damping < 1.0:
                mediator = brain.mediators[k]
                mediator.history = max(
                    MIN_HISTORY,
                    mediator.history * (1.0 - brain.shared.tune[1] * (1.0 - link.damping)),
                )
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
        k = brain.staked[place]
        link = brain.links[k]
        if link.cause == before and not link.level and link.tried == state.now:
            if link.effect == effect:
                return k, float(link.error)
            tries = max(tries, link.tries)
    k = growth.add(
        brain, before, state.response, effect, 1.0 / (1.0 + tries * brain.shared.tune[13])
    )
    if k != NONE:
        brain.links[k].tries = min(tries * brain.shared.tune[13] + 1.0, MAX_TRIES)
        brain.mediators[k].fired = True
    return k, 1.0 if tries else 0.0


@function
def _credit(brain: "Mona", k: int) -> None:
    """Move an enablement by the error of the prediction that it had a part in."""
    mediator, link = brain.mediators[k], brain.links[k]
    tune = brain.shared.tune
    if link.level:
        effect = brain.links[link.effect]
        link.doubt = effect.doubt
        if mediator.fired:
            wait = (effect.armed if effect.level else brain.state.now) - link.armed
            nearness = (ATTENUATION * ATTENUATION) ** max(0, wait - 1)
            link.nearness += (nearness - link.nearness) / (link.tries + 1.0)
    elif mediator.fired:
        link.doubt = 1.0
    else:
        link.doubt *= 1.0 - min(-link.error, SURE)
    if link.doubt < tune[12]:  # the world has changed, so the past counts for little
        link.tries = min(link.tries, 2.0)
    link.tries = min(link.tries + 1.0, tune[2])
    rate = 1.0 / (link.tries + (tune[3] if link.level else 0.0))
    mediator.history = min(1.0, max(MIN_HISTORY, mediator.history + rate * link.error))


@function
def _seek_context(brain: "Mona", k: int, rng: Stream) -> None:
    """When a motivated mediator surprises, suppose that something earlier was the reason."""
    state, options, link = brain.state, brain.shared.options, brain.links[k]
    tune = brain.shared.tune
    if link.level >= options.levels or abs(link.error) < tune[4]:
        return
    if brain.mediators[k].motive == 0.0 or (link.level and link.tries < tune[5]):
        return
    if link.error < 0.0 and (not tune[6] or link.level):
        return
    if link.level and not rng.chance(tune[14]):
        return
    latest = link.armed - 1 if link.level else state.now - 1
    first = max(state.round_start + 1, state.now - len(brain.recent) + 1)
    if latest < first:
        return
    if link.patience < options.patience:
        _add_context(brain, k, latest, link.patience + 1 if link.level else 1, latest + 1)
    if link.tries >= tune[7]:
        seen, chosen, last = 0, latest, NONE
        for time in range(max(first, link.tried_before), latest + 1):
            cause = brain.recent[time % len(brain.recent)]
            if cause != last:  # a run of one mediator counts once
                seen, last = seen + 1, cause
                if rng.below(seen) == 0:
                    chosen = time
        _add_context(brain, k, chosen, options.patience, latest + 1)


@function
def _add_context(brain: "Mona", effect: int, time: int, patience: int, until: int) -> None:
    """From the mediator that fired at `time`, unless there is such a context already."""
    k = brain.recent[time % len(brain.recent)]
    if k == NONE or brain.links[k].born > time:  # its slot has since been taken
        return
    target = brain.links[effect]
    cause, disables = brain.shared.mediator_0 + k, target.error < 0.0
    other = target.first_cause
    while other != NONE:
        link = brain.links[other]
        if link.cause == cause and link.disables == disables and link.patience == patience:
            return
        other = brain.mediators[other].next_cause
    new = growth.add(
        brain, cause, NONE, effect, brain.shared.tune[8] if patience < 5 else brain.shared.tune[15]
    )
    if new != NONE:
        link = brain.links[new]
        link.disables, link.patience = disables, patience
        link.nearness = (ATTENUATION * ATTENUATION) ** (until - time - 1)
