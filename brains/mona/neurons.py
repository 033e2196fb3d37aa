"""How Mona's neurons lie in memory.

Mediators are numbered with the instincts first. Where a field may name any kind of neuron it holds
a node: receptors count from 0, mediators from `Shared.mediator_0`, motors from `Shared.motor_0`.
"""

from typing import NamedTuple

import numpy as np

from animarium.brains.mona.genes import Senses
from animarium.core.trees import Ints, Record, Records, layout

ATTENUATION = 0.9
HOP = ATTENUATION * ATTENUATION  # from a sure mediator's effect to its cause
MIN_MOTIVE = 0.001
NONE = -1
NEVER = 2**62
SOUGHT = 0  # the receptor for what the world says is sought
NAME_BYTES = 60

# The sources of motive besides instincts, which go by their numbers.
SEEKING, CURIOSITY = -1, -2

RECEPTOR = layout(
    pattern=np.int64,
    care=np.int64,
    weight=np.float64,  # its strength when it matches
    strength=np.float64,
    first_cause=np.int32,  # the first mediator whose effect this is
    uses=np.int32,  # as an event of mediators; at 0 its slot can be taken
)

FAMILIARITY = layout(
    seen=np.int64,  # when it was last the whole percept
    stalest=np.int64,  # when the response longest untried here was last tried
    surprise=np.float64,  # summed over the outcomes of responses here
    wanting=np.bool_,  # whether a response here has had too few tries
)
"""What a learner knows of a receptor."""

MEDIATOR = layout(
    history=np.float64,
    stake=(np.float64, (2,)),  # on the first response or what follows it, and on the second
    stake_motive=(np.float64, (2,)),  # the highest motive during each stake
    share=(np.float64, (2,)),  # of its drive, that goes to each stake's motor,
    onward=np.float64,  # and that goes on to its cause
    motive=np.float64,
    receptor=(np.uint32, (3,)),  # unsigned, which spares indexing a check
    next_cause=np.int32,  # the next mediator with the same effect
    duration=np.int32,
    counter=np.int32,
    response=(np.uint16, (2,)),
    fired=np.bool_,
)

MOTOR = layout(
    source=np.int16,  # of its motive
    allowed=np.bool_,
    open=np.bool_,  # to experience, when what is inborn does not decide
)

LINK = layout(
    cause=np.int32,  # a node
    effect=np.int32,  # a receptor at level 0, and above it a mediator
    level=np.int32,
    first_cause=np.int32,  # the first mediator whose effect this is
    uses=np.int32,  # as an event of other mediators
    given=np.int32,  # its place in `Shared.given`
    patience=np.int32,  # how many steps its wager waits
    disables=np.bool_,
    learned=np.bool_,
    nearness=np.float64,  # what the wait between cause and effect leaves of motive
    unmet=np.float64,  # the product of (1 - w) over the enabling wagers on it,
    damping=np.float64,  # and over the disabling ones
    error=np.float64,  # of the last prediction in which it had a part
    doubt=np.float64,  # the chance that it gave to its present run of failures
    tries=np.float64,
    born=np.int64,
    armed=np.int64,
    tried=np.int64,
    tried_before=np.int64,
)
"""What a built or learned mediator has besides its `MEDIATOR`."""

GIVEN = layout(
    used=np.bool_,
    context=np.bool_,
    disables=np.bool_,
    learned=np.bool_,
    cause=np.int64,  # a pattern, a motor, or a place in this list,
    cause_kind=np.int64,  # as this says
    response=np.int64,
    effect=np.int64,  # a pattern or, for a context, a place in this list
    enablement=np.float64,
    tries=np.float64,
    patience=np.int64,
    nearness=np.float64,
    name=(np.uint8, (NAME_BYTES,)),
)
"""A mediator of a hand-built or saved network, which birth copies into the brain."""

BY_RECEPTOR, BY_MOTOR, BY_MEDIATOR = range(3)

PRACTICE = layout(tries=np.int32, last=np.int32)
"""Of one response to one percept."""

NODE = layout(
    quantity=np.float64,  # the last drive to reach it in this step,
    cap=np.float64,  # the need behind that drive,
    via=np.int32,  # and the node from which it came
    queued=np.bool_,
)

STATE = layout(
    # How many there are.
    receptors=np.int64,
    instincts=np.int64,
    mediators=np.int64,
    learned=np.int64,
    transitions=np.int64,  # learned mediators of level 0
    staked=np.int64,
    queued=np.int64,
    top_level=np.int64,
    # The present step. Time counts the percepts taken in.
    now=np.int64,
    round_start=np.int64,
    gratified=np.int64,  # when an instinct with a positive goal value last fired
    here=np.int64,  # the receptor for the whole percept
    response=np.int64,
    outcome=np.int64,
    round_over=np.bool_,
    paid=np.bool_,
    undecided=np.bool_,  # whether the choice was left to experience
    # Exploration.
    curious=np.bool_,
    shaken=np.bool_,  # since the last goal: it was overdue, or a sure mediator stopped working
    curiosity=np.float64,  # the lure of untried responses elsewhere
    last_goal=np.int64,
    usual_wait=np.float64,  # between goals
    changed=np.int64,  # when the goal was last found to have moved
    stale=np.int64,  # a response last tried before this is worth trying again
    stride=np.int64,  # how often a search repeats a response that seems to change nothing,
    repeats=np.int64,  # and how many of those repeats are left
)


class Shared(NamedTuple):
    options: Record
    senses: Senses
    sought: int
    given: Records
    mediator_0: int
    motor_0: int
    nodes: Records
    queue: Ints
