"""Motive, which spreads backwards from goals through mediators to motors."""

from typing import TYPE_CHECKING

from animarium.brains.mona import curiosity
from animarium.brains.mona.genes import MAX_NEED
from animarium.brains.mona.neurons import ATTENUATION, CURIOSITY, MIN_MOTIVE, NONE, SEEKING, SOUGHT
from animarium.core.jit import function
from animarium.core.trees import Record

if TYPE_CHECKING:
    from animarium.brains.mona.network import Mona


@function
def from_all(brain: "Mona") -> None:
    """Give each neuron the highest motive that any source can bring it."""
    shared, state = brain.shared, brain.state
    brain.motives[:] = 0.0
    for k in range(state.receptors):
        shared.nodes[k].quantity = 0.0
    for k in range(state.mediators):
        shared.nodes[shared.mediator_0 + k].quantity = 0.0
    for source in range(SEEKING, state.instincts + shared.options.learning):
        from_source(brain, source if source < state.instincts else CURIOSITY)


@function
def from_source(brain: "Mona", source: int) -> None:
    if source >= 0:
        instinct = brain.genome[source]
        need = brain.needs[instinct.need_index]
        if min(instinct.goal_value, need) < MIN_MOTIVE:
            return
        if _raises(brain, brain.shared.mediator_0 + source, instinct.goal_value, need, NONE):
            _to_events(brain, source, instinct.goal_value, need, source)
    elif source == SEEKING:
        need = brain.needs[0]
        if need >= MIN_MOTIVE:
            _to_receptor(brain, SOUGHT, MAX_NEED, need, NONE)
    else:
        need = MAX_NEED
        if curiosity.has_a_say(brain):
            _from_the_untried(brain)
    _spread(brain, need, source)


@function
def _from_the_untried(brain: "Mona") -> None:
    """An untried response is valued as if it led to a goal worth `brain.curiosity`."""
    state, hop = brain.state, ATTENUATION * ATTENUATION
    for motor in range(len(brain.motors)):
        if curiosity.wants(brain, motor):
            _to_motor(brain, motor, brain.shared.options.curiosity * hop, NONE, CURIOSITY)
    if state.curiosity >= curiosity.FADED:
        for k in range(state.receptors):
            if curiosity.lures(brain, k):
                _to_receptor(brain, k, state.curiosity * hop, MAX_NEED, NONE)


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
        q = quantity
        if k >= brain.state.instincts and source >= 0:
            q *= shared.tune[0]
        if _raises(brain, shared.mediator_0 + k, q, need, node):
            _to_events(brain, k, q, need, source)
            if k >= brain.state.instincts and brain.links[k].first_cause != NONE:
                _enqueue(brain, shared.mediator_0 + k)
        k = brain.mediators[k].next_cause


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
    if motive >= MIN_MOTIVE and motive > brain.motives[motor]:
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
