"""A living network as a networkx graph."""

from typing import Any

import networkx as nx
import numpy as np

from animarium.brains.interface import Interface
from animarium.brains.mona import stored
from animarium.brains.mona.instincts import DONT_CARE, name_stimuli
from animarium.brains.mona.network import MIN_ENABLEMENT, Mona
from animarium.brains.mona.neurons import NONE, SOUGHT
from animarium.brains.mona.wagers import expectation, wager

MAX_LISTED_SENSES = 3


class Names:
    """The ids and labels of a brain's neurons, and the events of its mediators, all by node."""

    def __init__(self, brain: Mona, interface: Interface) -> None:
        self.brain, self.interface = brain, interface
        self.mediator_0, self.motor_0 = brain.shared.mediator_0, brain.shared.motor_0
        self.instincts = int(brain.state["instincts"])
        self._labels: dict[int, str] = {}

    def id(self, node: int) -> str:
        if node >= self.motor_0:
            return f"a{node - self.motor_0}"
        return f"m{node - self.mediator_0}" if node >= self.mediator_0 else f"r{node}"

    def level(self, k: int) -> int:
        return 0 if k < self.instincts else int(self.brain.links["level"][k])

    def events(self, k: int) -> list[int]:
        """Of mediator `k`, from cause to effect."""
        brain = self.brain
        if self.level(k):
            return [int(brain.links["cause"][k]), self.mediator_0 + int(brain.links["effect"][k])]
        receptors = brain.mediators["receptor"][k].tolist()
        motors = brain.mediators["response"][k].tolist()
        events = [] if stored.is_always(brain.receptors[receptors[0]]) else receptors[:1]
        for stage in range(brain.genome["responses"][k] if k < self.instincts else 1):
            events += [self.motor_0 + motors[stage], receptors[stage + 1]]
        return events

    def name(self, k: int) -> str:
        """What its builder called mediator `k`, if anything."""
        given = NONE if k < self.instincts else self.brain.links["given"][k]
        return "" if given == NONE else stored.name_of(self.brain.shared.given[given])

    def label(self, node: int) -> str:
        if node not in self._labels:
            self._labels[node] = self._label(node)
        return self._labels[node]

    def _label(self, node: int) -> str:
        if node >= self.motor_0:
            return self.interface.actions[node - self.motor_0]
        if node < self.mediator_0:
            return self._stimuli(int(self.brain.receptors["pattern"][node]))
        k = node - self.mediator_0
        if name := self.name(k):
            return name
        if not self.level(k):
            return " → ".join(self.label(event) for event in self.events(k))
        cause, effect = map(self._brief, self.events(k))
        return f"{cause} {'disables' if self.brain.links['disables'][k] else 'enables'} {effect}"

    def _brief(self, node: int) -> str:
        """An event of a context. Another context goes by its id, or labels would grow by level."""
        k = node - self.mediator_0
        if k < 0 or node >= self.motor_0 or self.name(k):
            return self.label(node)
        return self.id(node) if self.level(k) else f"({self.label(node)})"

    def _stimuli(self, pattern: int) -> str:
        """Few senses go by their values. Of many, those at their first value are left out."""
        senses = self.interface.senses
        words = name_stimuli(pattern, self.interface, self.brain.shared.senses)
        cared = [(sense, w) for sense, w in zip(senses, words, strict=True) if w != DONT_CARE]
        if not cared:
            return "anything" if self.brain.shared.sought else "reward"
        if len(senses) <= MAX_LISTED_SENSES:
            return ", ".join(word for _, word in cared)
        if len(cared) == len(senses):
            cared = [(sense, w) for sense, w in cared if w != senses[sense][0]] or cared[:1]
        return ", ".join(f"{sense} {word}" for sense, word in cared)


def graph_of(brain: Mona, interface: Interface) -> "nx.DiGraph[str]":
    """The network as it stood at its last choice. Every attribute is a number, a flag or text."""
    state, names = brain.state, Names(brain, interface)
    response = int(state["response"]) if state["now"] else NONE
    graph: nx.DiGraph[str] = nx.DiGraph(
        response="" if response == NONE else interface.actions[response],
        curiosity=float(state["curiosity"]),
        **{f"need_{k}": need for k, need in enumerate(brain.needs.tolist())},
    )

    def add(node: int, kind: str, **attributes: Any) -> None:
        graph.add_node(names.id(node), kind=kind, label=names.label(node), **attributes)

    for k, receptor in enumerate(brain.receptors[: state["receptors"]]):
        if receptor["uses"] and not stored.is_always(receptor):
            strength = float(receptor["strength"])
            motive = float(brain.needs[0]) if k == SOUGHT and state["now"] else 0.0
            lit = {"fired": strength > 0, "strength": strength, "motive": max(0.0, motive)}
            add(k, "receptor", level=0, sought=k == SOUGHT, **lit)
    for k, (motive, aversion) in enumerate(zip(brain.motives, brain.aversions, strict=True)):
        allowed = bool(brain.motors["allowed"][k] or response == NONE)
        urges = {"motive": float(motive), "aversion": float(aversion), "allowed": allowed}
        add(names.motor_0 + k, "motor", level=0, fired=k == response, **urges)
    for k in range(state["mediators"]):
        add(names.mediator_0 + k, "mediator", **_mediator(brain, names, k))
    for k in range(state["mediators"]):
        _add_events(graph, names, k)
    return graph


def _mediator(brain: Mona, names: Names, k: int) -> dict[str, Any]:
    mediator, level = brain.mediators[k], names.level(k)
    stake = float(np.sum(mediator["stake"]))
    attributes = {
        "level": level,
        "fired": bool(mediator["fired"]),
        "motive": float(mediator["motive"]),
        "stake": stake,
        "events": " ".join(map(names.id, names.events(k))),
        "wager": 0.0,
        "disables": False,
        "goal_value": 0.0,
        "need": 0,
    }
    if k < names.instincts:
        enablement = max(float(mediator["history"]), MIN_ENABLEMENT)
        return attributes | {
            "origin": "instinct",
            "enablement": enablement,
            "effective": enablement,
            "goal_value": float(brain.genome["goal_value"][k]),
            "need": int(brain.genome["need_index"][k]),
        }
    disables = bool(brain.links["disables"][k])
    size = float(wager(brain, k)) if level and stake else 0.0
    return attributes | {
        "origin": "learned" if brain.links["learned"][k] else "built",
        "enablement": float(mediator["history"]),
        "effective": float(expectation(brain, k)),
        "wager": -size if disables and size else size,
        "disables": disables,
    }


def _add_events(graph: "nx.DiGraph[str]", names: Names, k: int) -> None:
    """A neuron that is several events of one mediator has an edge for the first."""
    own = names.id(names.mediator_0 + k)
    mediator = graph.nodes[own]
    *leading, effect = mediator["events"].split()
    for at, event in reversed(list(enumerate(leading))):
        role = "cause" if at == 0 else "response" if event.startswith("a") else "intermediate"
        graph.add_edge(event, own, role=role)
    graph.add_edge(own, effect, role="effect", wager=mediator["wager"])
    cause = graph.nodes[leading[0]]
    if cause["kind"] == "receptor":  # a receptor keeps no motive, so work it out from its mediators
        passed = mediator["motive"] * float(names.brain.mediators["onward"][k])
        cause["motive"] = max(cause["motive"], passed)
