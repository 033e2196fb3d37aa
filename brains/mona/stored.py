"""Built and learned mediators as plain data, and their translation to and from a brain."""

from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from animarium.brains.interface import Interface
from animarium.brains.mona.growth import ALWAYS
from animarium.brains.mona.instincts import MAX_TIME, index_of, name_stimuli, pack_stimuli
from animarium.brains.mona.learning import MAX_TRIES, MIN_HISTORY
from animarium.brains.mona.network import Mona
from animarium.brains.mona.neurons import (
    BY_MEDIATOR,
    BY_MOTOR,
    BY_RECEPTOR,
    GIVEN,
    NAME_BYTES,
    NONE,
)
from animarium.core.errors import InputError
from animarium.core.files import Checked, place
from animarium.core.trees import Record, Records

MAX_LEVELS = 100

type Event = list[str] | str | int
"""Stimuli, a response, or an earlier mediator by its place in the network, counting from 0."""


class Mediator(Checked):
    """A built or learned mediator in a world's own words."""

    events: list[Event]
    enablement: float = Field(ge=MIN_HISTORY, le=1)
    name: str = ""
    disables: bool = False
    learned: bool = False
    patience: int = Field(default=1, ge=1, le=MAX_TIME)
    nearness: float = Field(default=1.0, ge=0, le=1)
    tries: float = Field(default=MAX_TRIES, ge=1, le=MAX_TRIES)

    @property
    def is_context(self) -> bool:
        return isinstance(self.events[-1], int)

    @model_validator(mode="after")
    def _shaped(self) -> Self:
        shape = "-".join({list: "S", str: "R", int: "M"}[type(e)] for e in self.events[:9])
        if shape not in ("S-R-S", "R-S", "S-M", "R-M", "M-M"):
            raise ValueError(
                "stimuli (S), responses (R) and mediators (M) must go S-R-S, R-S, S-M, R-M or M-M, "
                f"not {shape or 'empty'}"
            )
        if self.disables and not self.is_context:
            raise ValueError("only a mediator whose effect is a mediator can disable")
        if len(self.name.encode(errors="replace")) > NAME_BYTES or not self.name.isprintable():
            raise ValueError(f"a name is printable text of at most {NAME_BYTES} bytes")
        return self


def encode(mediators: list[Mediator], interface: Interface, brain: Mona) -> None:
    """Make these the mediators that `brain` is born with, besides its instincts."""
    room = len(brain.shared.given)
    if len(mediators) > room:
        raise InputError(f"{len(mediators)} mediators, but brain.given_mediators is {room}")
    rows = np.zeros(room, GIVEN)
    levels: list[int] = []
    for k, mediator in enumerate(mediators):
        with place(f"mediator {k}"):
            below = [event for event in mediator.events if isinstance(event, int)]
            if not all(0 <= event < k for event in below):
                raise InputError("a mediator can be built only on earlier ones, counting from 0")
            levels.append(max((levels[event] + 1 for event in below), default=0))
            if levels[-1] > MAX_LEVELS:
                raise InputError(f"more than the limit of {MAX_LEVELS} levels")
            _fill(rows[k], mediator, interface, brain)
    brain.shared.given[...] = rows


def _fill(row: Record, mediator: Mediator, interface: Interface, brain: Mona) -> None:
    def code(event: Event) -> tuple[int, int]:
        if isinstance(event, int):
            return BY_MEDIATOR, event
        if isinstance(event, str):
            return BY_MOTOR, index_of("response", event, interface.actions)
        return BY_RECEPTOR, pack_stimuli(event, interface, brain.shared.senses)

    events = [code(event) for event in mediator.events]
    if len(events) == 2 and not mediator.is_context:
        events.insert(0, (BY_RECEPTOR, ALWAYS))
    row["used"], row["context"] = True, mediator.is_context
    (row["cause_kind"], row["cause"]), row["effect"] = events[0], events[-1][1]
    row["response"] = NONE if mediator.is_context else events[1][1]
    for field in ("enablement", "disables", "learned", "patience", "nearness", "tries"):
        row[field] = getattr(mediator, field)
    row["name"] = list(mediator.name.encode().ljust(NAME_BYTES, b"\0"))


def decode(rows: Records, interface: Interface, brain: Mona) -> list[Mediator]:
    """The mediators in an array of `GIVEN`."""

    def event(kind: int, code: int) -> Event:
        if kind == BY_RECEPTOR:
            return name_stimuli(code, interface, brain.shared.senses)
        return interface.actions[code] if kind == BY_MOTOR else int(code)

    def mediator(row: Record) -> Mediator:
        events = [] if row["cause"] == ALWAYS else [event(row["cause_kind"], row["cause"])]
        if row["context"]:
            events.append(int(row["effect"]))
        else:
            events += [event(BY_MOTOR, row["response"]), event(BY_RECEPTOR, row["effect"])]
        fields = ("enablement", "disables", "learned", "patience", "nearness", "tries")
        numbers: dict[str, Any] = {field: row[field].item() for field in fields}
        return Mediator(events=events, name=name_of(row), **numbers)

    return [mediator(row) for row in rows[rows["used"]]]


def name_of(given: Record) -> str:
    return bytes(given["name"]).rstrip(b"\0").decode()


def is_always(receptor: Record) -> bool:
    """Whether this stands in for the cause of a mediator that begins with its response."""
    return bool(receptor["pattern"] == 0 and receptor["weight"] > 0)


def as_given(brain: Mona) -> Records:
    """The built and learned mediators of a living brain, each after those that it is built on."""
    shared, first = brain.shared, int(brain.state["instincts"])
    order = first + np.argsort(brain.links["level"][first : brain.state["mediators"]], stable=True)
    place_of = {k: at for at, k in enumerate(order.tolist())}
    rows = np.zeros(len(order), GIVEN)
    for row, mediator, link in zip(rows, brain.mediators[order], brain.links[order], strict=True):
        cause, effect = int(link["cause"]), int(link["effect"])
        if cause >= shared.motor_0:
            row["cause_kind"], row["cause"] = BY_MOTOR, cause - shared.motor_0
        elif cause >= shared.mediator_0:
            row["cause_kind"], row["cause"] = BY_MEDIATOR, place_of[cause - shared.mediator_0]
        else:
            receptor = brain.receptors[cause]
            row["cause"] = ALWAYS if is_always(receptor) else receptor["pattern"]
        row["used"], row["context"] = True, link["level"] > 0
        row["effect"] = place_of[effect] if link["level"] else brain.receptors[effect]["pattern"]
        row["response"] = NONE if link["level"] else int(mediator["response"][0])
        row["enablement"] = mediator["history"]
        for field in ("disables", "learned", "patience", "nearness", "tries"):
            row[field] = link[field]
        if link["given"] != NONE:
            row["name"] = shared.given[link["given"]]["name"]
    return rows


def write(mediators: list[Mediator]) -> str:
    """The mediators as comments, to follow the instincts in the paper's notation."""

    def words(event: Event) -> str:
        if isinstance(event, list):
            return f"[{','.join(event)}]"
        return event if isinstance(event, str) else f"mediator {event}"

    lines = []
    for k, mediator in enumerate(mediators):
        joint = " -> "
        if mediator.is_context:
            joint = " disables " if mediator.disables else " enables "
        title = f"{'Learned' if mediator.learned else 'Built'} mediator {k} {mediator.name}".strip()
        story = joint.join(map(words, mediator.events))
        lines.append(f"// {title}: {story} ({mediator.enablement:.3f})\n")
    return "".join(lines)
