"""Mona as a kind of brain."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from animarium.brains.interface import Interface
from animarium.brains.kind import BrainKind
from animarium.brains.mona import memory, neurons, notation, stored
from animarium.brains.mona.anatomy import MonaAnatomy
from animarium.brains.mona.genes import MAX_NEED, NEEDS, instinct_layout, senses_of
from animarium.brains.mona.instincts import Instinct, decode, encode
from animarium.brains.mona.mediators import MAX_LEVELS, Mediator, write
from animarium.brains.mona.network import Learner, Mona
from animarium.brains.mona.presets import DEFAULT_GA, PAPER_GA, TABLE_2
from animarium.brains.mona.settings import VariationSettings
from animarium.core.files import Checked
from animarium.core.settings import Flat, as_record, setting
from animarium.core.trees import record

if TYPE_CHECKING:
    import networkx as nx

    from animarium.brains.mona.account import Explanation

MAX_MEDIATORS = 100_000


class MonaSettings(VariationSettings):
    avoidance: bool = setting(True, "Shun responses that lead to a negative goal value.")
    learning: bool = setting(True, "Add receptors and mediators from experience.")
    max_mediators: int = setting(
        20_000, "The most learned mediators.", 0, MAX_MEDIATORS, needs="learning"
    )
    levels: int = setting(
        32, "The highest level of a learned context.", 0, MAX_LEVELS, needs="learning"
    )
    patience: int = setting(
        200, "The most steps that a cue is held, or a wager waits.", 1, 100_000, needs="learning"
    )
    curiosity: float = setting(
        MAX_NEED,
        "The motive of an untried response, if the best reward has 10.",
        0,
        MAX_NEED,
        needs="learning",
    )
    frustration: int = setting(
        60,
        "The steps without an instinct firing before curiosity wakes.",
        0,
        10**9,
        needs="learning",
    )
    given_mediators: int = setting(
        0, "Room for a hand-built or saved network; its file sets this.", 0, 2 * MAX_MEDIATORS
    )


class MonaGenome(Checked):
    instincts: list[Instinct]
    mediators: list[Mediator] = []


class MonaKind(BrainKind[Mona, MonaSettings]):
    name = "mona"
    summary = "Portegys's goal-seeking network of receptors, motors and mediators."
    settings = MonaSettings
    defaults = DEFAULT_GA
    presets = {"paper": {**PAPER_GA, "brain.max_mediators": 50}}
    born_random = False
    searches_widely = True
    anatomy = MonaAnatomy

    def idle(self, name: str, setup: Any) -> str | None:
        genome, bred = setup.genome and setup.genome.genome, setup.evolving or setup.of_species
        if name in ("avoidance", "frustration") and not (genome or bred):
            return "it acts on instincts, and Mona has none without a genome"
        if name in ("frustration", "patience") and genome and genome.get("mediators"):
            return ""  # a saved network heeds these, even if it no longer learns
        return None

    def build(self, interface: Interface, settings: MonaSettings) -> Mona:
        senses, motors, built = (
            senses_of(interface),
            len(interface.actions),
            settings.given_mediators,
        )
        options, mediators = as_record(settings), settings.max_instincts + built
        receptors = 3 * settings.max_instincts + 2 * built + 1
        nodes = receptors + mediators + motors
        sought = record(neurons.receptor_layout(senses))
        senses.pack(interface.sought_pattern, sought["pattern"])
        shared = neurons.Shared(
            options,
            senses,
            sought,
            np.zeros(built, neurons.given_layout(senses)),
            memory.new_knowledge(options, senses),
            receptors,
            receptors + mediators,
            np.zeros(nodes, neurons.NODE),
        )
        return (Learner if settings.learning or built else Mona)(
            shared,
            np.zeros(settings.max_instincts, instinct_layout(senses)),
            record(neurons.state_layout(senses)),
            np.zeros(receptors, neurons.receptor_layout(senses)),
            np.zeros(mediators, neurons.MEDIATOR),
            np.zeros(motors, neurons.MOTOR),
            np.zeros(NEEDS),
            np.zeros(motors),
            np.zeros(motors),
            np.zeros(built and mediators, neurons.LINK),
            memory.new_memory(options, senses, motors),
        )

    def dump(self, brain: Mona, interface: Interface) -> Any:
        return self._genome(brain, interface).model_dump(exclude_defaults=True)

    def load(self, brain: Mona, interface: Interface, data: Any) -> None:
        genome = MonaGenome.check(data)
        encode(genome.instincts, interface, brain.genome)
        stored.encode(genome.mediators, interface, brain)

    def traits(self, genomes: Any, settings: MonaSettings) -> dict[str, Any]:
        return {"size": (genomes["responses"] > 0).sum(axis=1)}

    def read(self, text: str) -> Mapping[str, Any] | None:
        """An instinct file, with the settings that make room for it."""
        if text.lstrip().startswith("<"):
            return None
        instincts = notation.parse(text)
        crowded = len(instincts) > MonaSettings().max_instincts
        return {
            "brain": self.name,
            "settings": {"brain.max_instincts": len(instincts)} if crowded else {},
            "genome": MonaGenome(instincts=instincts).model_dump(),
        }

    def describe(self, brain: Mona, interface: Interface) -> str:
        genome = self._genome(brain, interface)
        return notation.write(genome.instincts) + write(genome.mediators)

    def remember(self, brain: Mona, interface: Interface) -> tuple[Any, Flat]:
        mediators = stored.decode(brain, interface, living=True)
        genome = MonaGenome(instincts=decode(brain.genome, interface), mediators=mediators)
        return genome.model_dump(exclude_defaults=True), {"brain.given_mediators": len(mediators)}

    def upgraded(self, settings: Flat) -> Flat:
        """Version 1 wrote out its defaults, and these would now hold learning back.

        It knew only the ranges of the paper.
        """
        old = {"brain.max_mediators": 5000, "brain.levels": 2, "brain.curiosity": 9.0}
        new = {name: MonaSettings.model_fields[name.partition(".")[2]].default for name in old}
        kept = {k: new[k] if k in old and old[k] == v else v for k, v in settings.items()}
        return {**(TABLE_2 if "brain.tweak_rate" in settings else {}), **kept}

    def _genome(self, brain: Mona, interface: Interface) -> MonaGenome:
        mediators = stored.decode(brain, interface, living=False)
        return MonaGenome(instincts=decode(brain.genome, interface), mediators=mediators)

    def graph(self, brain: Mona, interface: Interface) -> "nx.DiGraph[str]":
        from animarium.brains.mona.graph import graph_of  # networkx is slow to import

        return graph_of(brain, interface)

    def explain(self, brain: Mona, interface: Interface) -> "Explanation":
        """Why the brain made its last choice."""
        from animarium.brains.mona.explanation import explain  # most commands ask for no reason

        return explain(brain, interface)
