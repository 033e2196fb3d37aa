"""Mona's network of receptors, motors and mediators, and one step of its life."""

from typing import NamedTuple

import numpy as np

from animarium.brains.mona import variation
from animarium.brains.mona.genes import MAX_NEED, NEEDS, Senses
from animarium.core.jit import compiled
from animarium.core.stream import Stream
from animarium.core.trees import Flags, Floats, Ints, Record, Records, layout

ATTENUATION = 0.9
FIRST_HISTORY = 0.075
MIN_ENABLEMENT = 0.05
MIN_MOTIVE = 0.001
MAX_MOTIVE = NEEDS * MAX_NEED
NOISE = 0.001
NONE = -1
SOUGHT = 0  # the receptor for what the world says is sought

RECEPTOR = layout(
    pattern=np.int64,
    care=np.int64,
    weight=np.float64,  # its strength when it matches
    strength=np.float64,
    quantity=np.float64,  # the last drive to reach it in this step,
    cap=np.float64,  # and the need behind that drive
    first_cause=np.int32,  # the first mediator whose effect this is
    queued=np.bool_,
)

MEDIATOR = layout(
    history=np.float64,
    stake=(np.float64, (2,)),  # on the first response or what follows it, and on the second
    stake_motive=(np.float64, (2,)),  # the highest motive during each stake
    motive=np.float64,
    onward=np.float64,  # the share of drive that goes on to its cause
    receptor=(np.int32, (3,)),
    next_cause=np.int32,  # the next mediator with the same effect
    duration=np.int32,
    counter=np.int32,
    fired=np.bool_,
)

COUNTS = layout(receptors=np.int64, mediators=np.int64, queued=np.int64)


class Shared(NamedTuple):
    options: Record
    senses: Senses
    sought: int
    queue: Ints


@compiled
class Mona(NamedTuple):
    shared: Shared
    genome: Records
    counts: Record
    receptors: Records
    mediators: Records
    needs: Floats
    motives: Floats  # of the motors
    aversions: Floats

    def birth(self, rng: Stream) -> None:
        self.counts.receptors = self.counts.mediators = 0
        self.receptor_for(self.shared.sought)
        self.needs[:] = 0.0
        self.needs[0] = MAX_NEED
        for k in range(len(self.genome)):
            instinct, mediator = self.genome[k], self.mediators[k]
            if not instinct.responses:
                break
            self.counts.mediators += 1
            for event in range(instinct.responses + 1):
                mediator.receptor[event] = self.receptor_for(instinct.stimulus[event])
            effect = self.receptors[mediator.receptor[instinct.responses]]
            mediator.next_cause, effect.first_cause = effect.first_cause, k
            mediator.history, mediator.motive = FIRST_HISTORY, 0.0
            mediator.stake[0] = mediator.stake[1] = 0.0
            mediator.duration = mediator.counter = 0
            mediator.fired = False
            if instinct.need_frequency <= 1:
                self.needs[instinct.need_index] = instinct.need_value
                mediator.duration = instinct.need_duration

    def receptor_for(self, pattern: int) -> int:
        """Equal patterns are one receptor."""
        count = int(self.counts.receptors)
        for k in range(count):
            if self.receptors[k].pattern == pattern:
                return k
        receptor = self.receptors[count]
        receptor.pattern, receptor.first_cause, receptor.queued = pattern, NONE, False
        receptor.care, receptor.weight = self.shared.senses.specified(pattern)
        self.counts.receptors += 1
        return count

    def choose(self, percept: Ints, allowed: Flags, rng: Stream) -> int:
        self.perceive(percept)
        self.drive()
        self.avoid()
        response = self.respond(allowed, rng)
        self.commit(response)
        return response

    def learn(self, outcome: Ints, reward: float, round_over: bool, rng: Stream) -> None:
        """Within a round the outcome is the next percept, which `choose` takes in."""
        if round_over:
            self.perceive(outcome)
            self.commit(NONE)
            self.needs[0] = MAX_NEED

    def perceive(self, percept: Ints) -> None:
        """Fire the receptors, settle the stakes that waited on them, and put out new ones."""
        code = self.shared.senses.pack(percept)
        for k in range(self.counts.receptors):
            receptor = self.receptors[k]
            receptor.strength = receptor.weight * (code & receptor.care == receptor.pattern)
            receptor.quantity = 0.0
        for k in range(self.counts.mediators):
            mediator = self.mediators[k]
            free = max(mediator.history, MIN_ENABLEMENT) - mediator.stake[0] - mediator.stake[1]
            arm = max(0.0, min(free, self.receptors[mediator.receptor[0]].strength))
            mediator.fired = False
            for stage in range(1, -1, -1):
                if mediator.stake[stage] > 0.0:
                    self.settle(mediator, stage, stage + 1 == self.genome[k].responses)
            mediator.stake[0], mediator.stake_motive[0] = arm, mediator.motive
            enablement = max(mediator.history, MIN_ENABLEMENT)
            free = max(0.0, enablement - arm - mediator.stake[1])
            mediator.onward = ATTENUATION * free * free / enablement
            mediator.motive = 0.0

    def settle(self, mediator: Record, stage: int, is_effect: bool) -> None:
        stake = mediator.stake[stage]
        won = min(stake, self.receptors[mediator.receptor[stage + 1]].strength)
        motive = max(mediator.stake_motive[stage], mediator.motive, MIN_MOTIVE)
        mediator.stake[stage] = 0.0
        if not is_effect:
            mediator.stake[1], mediator.stake_motive[1] = won, motive
        elif won > 0.0:
            mediator.fired = True
            mediator.history = (mediator.history + won) / (1.0 + won)
        mediator.history /= 1.0 + (stake - won) * min(1.0, motive / MAX_MOTIVE)

    def drive(self) -> None:
        """Spread motive backwards from each source in turn."""
        self.motives[:] = 0.0
        if self.needs[0] >= MIN_MOTIVE:
            self.reach_receptor(SOUGHT, MAX_NEED, self.needs[0])
            self.spread(self.needs[0])
        for k in range(self.counts.mediators):
            instinct = self.genome[k]
            need = self.needs[instinct.need_index]
            if min(instinct.goal_value, need) >= MIN_MOTIVE:
                self.reach_mediator(k, instinct.goal_value, need)
                self.spread(need)

    def reach_mediator(self, k: int, quantity: float, need: float) -> None:
        mediator = self.mediators[k]
        mediator.motive = max(mediator.motive, min(quantity, need))
        for stage in range(2):
            if mediator.stake[stage] > 0.0:
                motive = min(quantity * self.share(mediator, stage), need)
                motor = self.genome[k].response[stage]
                if motive >= MIN_MOTIVE and motive > self.motives[motor]:
                    self.motives[motor] = motive
        self.reach_receptor(mediator.receptor[0], quantity * mediator.onward, need)

    def share(self, mediator: Record, stage: int) -> float:
        """The share of a mediator's drive that reaches the motor on which it has a stake."""
        stake = mediator.stake[stage]
        return float(ATTENUATION * stake * stake / max(mediator.history, MIN_ENABLEMENT))

    def reach_receptor(self, k: int, quantity: float, need: float) -> None:
        receptor = self.receptors[k]
        if receptor.first_cause == NONE or quantity * ATTENUATION < MIN_MOTIVE:
            return
        if quantity > receptor.quantity or need > receptor.cap:  # else it can raise no motive
            receptor.quantity, receptor.cap = quantity, need
            if not receptor.queued:
                receptor.queued = True
                self.shared.queue[self.counts.queued] = k
                self.counts.queued += 1

    def spread(self, need: float) -> None:
        """Pass on the drive of the queued receptors, the strongest first, so each only once."""
        queue, counts = self.shared.queue, self.counts
        while counts.queued:
            best = 0
            for place in range(1, counts.queued):
                if self.receptors[queue[place]].quantity > self.receptors[queue[best]].quantity:
                    best = place
            receptor = self.receptors[queue[best]]
            counts.queued -= 1
            queue[best], receptor.queued = queue[counts.queued], False
            k = receptor.first_cause
            while k != NONE:
                self.reach_mediator(k, receptor.quantity * ATTENUATION, need)
                k = self.mediators[k].next_cause

    def avoid(self) -> None:
        """Give each motor the greatest aversion of the avoided mediators that have staked on it."""
        self.aversions[:] = 0.0
        if not self.shared.options.avoidance:
            return
        for k in range(self.counts.mediators):
            instinct, mediator = self.genome[k], self.mediators[k]
            need = self.needs[instinct.need_index]
            limit = MAX_NEED - need if instinct.goal_value < 0.0 else -need
            for stage in range(2):
                if limit > 0.0 and mediator.stake[stage] > 0.0:
                    aversion = min(abs(instinct.goal_value) * self.share(mediator, stage), limit)
                    motor = instinct.response[stage]
                    self.aversions[motor] = max(self.aversions[motor], aversion)

    def respond(self, allowed: Flags, rng: Stream) -> int:
        """The allowed response of the highest potential, with a little noise to break ties."""
        lowest, total, count = 0.0, 0.0, 0
        for motor in range(len(allowed)):
            if allowed[motor]:
                potential = self.motives[motor] - self.aversions[motor]
                lowest, total, count = min(lowest, potential), total + potential, count + 1
        total -= count * lowest
        scale = (1.0 - NOISE) / total if total > 1e-12 else 0.0
        response, best = 0, -1.0
        for motor in range(len(allowed)):
            if allowed[motor]:
                potential = self.motives[motor] - self.aversions[motor] - lowest
                value = potential * scale + NOISE * rng.uniform()
                if value > best:
                    response, best = motor, value
        return response

    def commit(self, response: int) -> None:
        """Return the stakes on other motors, and let the needs rise and fall."""
        if self.receptors[SOUGHT].strength > 0.0:
            self.needs[0] = 0.0
        for k in range(self.counts.mediators):
            instinct, mediator = self.genome[k], self.mediators[k]
            for stage in range(2):
                mediator.stake[stage] *= instinct.response[stage] == response
            if mediator.fired:
                need = self.needs[instinct.need_index]
                self.needs[instinct.need_index] = max(need - instinct.goal_value, min(need, 0.0))
        for k in range(self.counts.mediators):
            instinct, mediator = self.genome[k], self.mediators[k]
            if mediator.duration > 0:
                mediator.duration -= 1
                if mediator.duration == 0:
                    self.needs[instinct.need_index] = 0.0
            if instinct.need_frequency > 0:
                mediator.counter += 1
                if mediator.counter >= instinct.need_frequency:
                    mediator.counter, mediator.duration = 0, instinct.need_duration
                    self.needs[instinct.need_index] = instinct.need_value

    def report(self, measures: Floats) -> None:
        """Mona has no measures of its own."""

    def randomize(self, rng: Stream) -> None:
        shared = self.shared
        variation.randomize(self.genome, shared.senses, len(self.motives), shared.options, rng)

    def mutate(self, rng: Stream) -> None:
        shared = self.shared
        variation.mutate(self.genome, shared.senses, len(self.motives), shared.options, rng)

    def cross(self, other: Records, rng: Stream) -> None:
        variation.cross(self.genome, other, rng)
