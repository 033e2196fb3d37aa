"""Motive, which spreads backwards from goals through mediators to motors."""

import math
from typing import TYPE_CHECKING

from animarium.brains.mona import curiosity
from animarium.brains.mona.genes import MAX_NEED
from animarium.brains.mona.neurons import (
    ATTENUATION,
    CURIOSITY,
    HOP,
    MIN_MOTIVE,
    NONE,
    SEEKING,
    SOUGHT,
)
from animarium.core.jit import function
from animarium.core.trees import Record

if TYPE_CHECKING:
    from animarium.brains.mona.network import Mona

_MANY_INSTINCTS = 200


@function
def from_all(brain: "Mona") -> None:
    """Give each neuron the highest motive that any source can bring it.

    If what is inborn leaves the choice open, a second pass lets experience decide it: curiosity
    drives, and instincts that are frustrated drive through learned mediators too.
    """
    shared, state = brain.shared, brain.state
    brain.motives[:] = 0.0
    state.undecided = False
    first, instincts = SEEKING, state.instincts
    while True:
        for k in range(state.receptors):
            shared.nodes[k].quantity = 0.0
        for k in range(state.instincts, state.mediators):
            shared.nodes[shared.mediator_0 + k].quantity = 0.0
        # Taking the greatest needs first spares most repeated visits, which many instincts repay.
        start, ceiling = -1, math.inf
        while ceiling > 0.0:
            floor = _greatest_need_below(brain, ceiling) if instincts > _MANY_INSTINCTS else 0.0
            for source in range(start, instincts):
                if source < 0 or floor <= brain.needs[brain.genome[source].need_index] < ceiling:
                    from_source(brain, first if source < 0 else source)
            start, ceiling = 0, floor
        if state.undecided or not shared.options.learning:
            return
        first, instincts = CURIOSITY, instincts if _frustrated(brain) else 0
        state.undecided = (instincts > 0 or curiosity.is_awake(brain)) and _left_open(brain)
        if not state.undecided:
            return


@function
def _greatest_need_below(brain: "Mona", ceiling: float) -> float:
    greatest = 0.0
    for need in brain.needs:
        if greatest < need < ceiling:
            greatest = need
    return greatest


@function
def _frustrated(brain: "Mona") -> bool:
    return bool(brain.state.now - brain.state.gratified >= brain.shared.options.frustration)


@function
def _left_open(brain: "Mona") -> bool:
    """Whether no inborn mediator drives the best motor. Marks those no more shunned than it."""
    shared, best, highest = brain.shared, 0, -1e300
    for motor in range(len(brain.motors)):
        potential = brain.motives[motor] - brain.aversions[motor]
        if brain.motors[motor].allowed and potential > highest:
            best, highest = motor, potential
    if brain.motives[best] and _inborn(brain, shared.nodes[shared.motor_0 + best].via):
        return False
    count = 0
    for motor in range(len(brain.motors)):
        shunned = brain.aversions[motor] > brain.aversions[best]
        brain.motors[motor].open = brain.motors[motor].allowed and not shunned
        count += brain.motors[motor].open
    return count > 1


@function
def _inborn(brain: "Mona", node: int) -> bool:
    k = node - brain.shared.mediator_0
    return bool(k < brain.state.instincts or not brain.links[k].learned)


@function
def from_source(brain: "Mona", source: int) -> None:
    """Spread motive from an instinct, from what is sought, or from curiosity."""
    if source >= 0:
        instinct = brain.genome[source]
        need = brain.needs[instinct.need_index]
        if instinct.goal_value < MIN_MOTIVE or need < MIN_MOTIVE:
            return
        _to_events(brain, source, instinct.goal_value, need, source)
    elif source == SEEKING:
        need = brain.needs[0]
        if need >= MIN_MOTIVE:
            _to_receptor(brain, SOUGHT, MAX_NEED, need, NONE)
    else:
        need = MAX_NEED
        if curiosity.is_awake(brain):
            _from_the_untried(brain)
    _spread(brain, need, source)


@function
def _from_the_untried(brain: "Mona") -> None:
    """A response worth trying is valued as if it led to a goal worth `brain.curiosity`."""
    state, motive = brain.state, brain.shared.options.curiosity * HOP
    for motor in range(len(brain.motors)):
        if curiosity.wants(brain, motor):
            _to_motor(brain, motor, motive, NONE, CURIOSITY)
    for place in range(state.staked):
        k = brain.staked[place]
        if curiosity.doubts(brain, k):
            _to_motor(brain, brain.mediators[k].response[0], motive, NONE, CURIOSITY)
    if state.curiosity:
        for k in range(state.receptors):
            if curiosity.lures(brain, k):
                _to_receptor(brain, k, state.curiosity * HOP, MAX_NEED, NONE)


@function
def _spread(brain: "Mona", need: float, source: int) -> None:
    """Pass on the drive of the queued neurons, the strongest first, so most of them only once."""
    shared, state = brain.shared, brain.state
    nodes, queue = shared.nodes, shared.queue
    while state.queued:
        best = state.queued - 1
        # Contexts are many and mostly weak, so they are not worth putting in order.
        if (
            queue[best] < shared.mediator_0
            or not brain.links[queue[best] - shared.mediator_0].level
        ):
            for place in range(state.queued - 1):
                if nodes[queue[place]].quantity > nodes[queue[best]].quantity:
                    best = place
        node = queue[best]
        state.queued -= 1
        queue[best], nodes[node].queued = queue[state.queued], False
        if node < shared.mediator_0:
            _from_receptor(brain, node, need, source)
        else:
            _from_mediator(brain, node, need, source)


@function
def _from_receptor(brain: "Mona", node: int, need: float, source: int) -> None:
    shared = brain.shared
    quantity = shared.nodes[node].quantity * ATTENUATION
    k = brain.receptors[node].first_cause
    while k != NONE:
        target = shared.mediator_0 + k
        if k < brain.state.instincts:
            if k != source:
                shared.nodes[target].via = node
                _to_events(brain, k, quantity, need, source)
        else:
            passes = source < 0 or _inborn(brain, target) or _heeds_experience(brain, node)
            if passes and _raises(brain, target, quantity, need, node):
                _to_events(brain, k, quantity, need, source)
                if brain.links[k].first_cause != NONE:
                    _enqueue(brain, target)
        k = brain.mediators[k].next_cause


@function
def _heeds_experience(brain: "Mona", receptor: int) -> bool:
    """Whether an instinct's motive goes on from a receptor into learned mediators.

    They would drown the instincts, so they serve only a frustrated one, and only to find a cause
    that has long been missing: one that was met lately has not helped.
    """
    if not brain.state.undecided:
        return False
    missing = brain.state.now - brain.familiarity[receptor].seen > brain.shared.options.frustration
    return bool(missing or not _inborn(brain, brain.shared.nodes[receptor].via))


@function
def _from_mediator(brain: "Mona", node: int, need: float, source: int) -> None:
    """What a mediator does not pass to its own events bypasses it, to those that enable it."""
    shared = brain.shared
    k, quantity = node - shared.mediator_0, shared.nodes[node].quantity
    mediator, link = brain.mediators[k], brain.links[k]
    if link.level:
        mediator.motive = max(mediator.motive, min(quantity, need))
        onward = quantity * mediator.onward * link.nearness
        if link.cause >= shared.motor_0:
            _to_motor(brain, link.cause - shared.motor_0, min(onward, need), node, source)
        else:
            _to_node(brain, link.cause, onward, need, node)
    else:
        _to_events(brain, k, quantity, need, source)
    bypass = quantity * (ATTENUATION - mediator.onward - mediator.share[0])
    context = link.first_cause
    while context != NONE:
        if not brain.links[context].disables:
            _to_node(brain, shared.mediator_0 + context, bypass, need, node)
        context = brain.mediators[context].next_cause


@function
def _to_events(brain: "Mona", k: int, quantity: float, need: float, source: int) -> None:
    """From a mediator of level 0 to the motors on which it has stakes, and to its cause."""
    mediator, node = brain.mediators[k], brain.shared.mediator_0 + k
    mediator.motive = max(mediator.motive, min(quantity, need))
    for stage in range(2):
        if mediator.stake[stage] > 0.0:
            motive = min(quantity * mediator.share[stage], need)
            _to_motor(brain, mediator.response[stage], motive, node, source)
    _to_receptor(brain, mediator.receptor[0], quantity * mediator.onward, need, node)


@function
def _to_motor(brain: "Mona", motor: int, motive: float, via: int, source: int) -> None:
    raised = motive >= MIN_MOTIVE and motive > brain.motives[motor]
    if raised and (not brain.state.undecided or brain.motors[motor].open):
        brain.motives[motor], brain.motors[motor].source = motive, source
        brain.shared.nodes[brain.shared.motor_0 + motor].via = via


@function
def _to_receptor(brain: "Mona", k: int, quantity: float, need: float, via: int) -> None:
    if brain.receptors[k].first_cause != NONE:
        _to_node(brain, k, quantity, need, via)


@function
def _to_node(brain: "Mona", node: int, quantity: float, need: float, via: int) -> None:
    if quantity * ATTENUATION >= MIN_MOTIVE and _raises(brain, node, quantity, need, via):
        _enqueue(brain, node)


@function
def _raises(brain: "Mona", node: int, quantity: float, need: float, via: int) -> bool:
    """Note drive that reaches a node, unless what came before leaves it no motive to raise."""
    reached: Record = brain.shared.nodes[node]
    if quantity <= reached.quantity and need <= reached.cap:
        return False
    reached.quantity, reached.cap, reached.via = quantity, need, via
    return True


@function
def _enqueue(brain: "Mona", node: int) -> None:
    shared = brain.shared
    if not shared.nodes[node].queued:
        shared.nodes[node].queued = True
        shared.queue[brain.state.queued] = node
        brain.state.queued += 1
