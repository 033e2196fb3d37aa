"""The Animat Brain as a kind of brain."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from animarium.brains.fs.activation import new_activation
from animarium.brains.fs.anatomy import FsAnatomy
from animarium.brains.fs.bits import bit_table, first_mask
from animarium.brains.fs.brain import MEASURES, TALLY, AnimatBrain, Shared
from animarium.brains.fs.critic import new_critic
from animarium.brains.fs.explanation import explain
from animarium.brains.fs.genes import Genes, decode, encode
from animarium.brains.fs.graph import genome_from_graphml, to_graph
from animarium.brains.fs.nets import new_signals
from animarium.brains.fs.network import new_network
from animarium.brains.fs.settings import DEFAULT_GA, PAPER, FsSettings, upgraded
from animarium.brains.fs.trace import new_trace
from animarium.brains.interface import Interface
from animarium.brains.kind import BrainKind
from animarium.brains.reasons import Why
from animarium.brains.units import REWARD_SCALE
from animarium.core.memory import require_memory
from animarium.core.settings import Flat, as_record
from animarium.core.trees import record

if TYPE_CHECKING:
    import networkx as nx


class FsKind(BrainKind[AnimatBrain, FsSettings]):
    name = "fs"
    summary = "Red'ko's Animat Brain: functional systems, each an actor and a predictor."
    settings = FsSettings
    defaults = DEFAULT_GA
    presets = {"paper": PAPER}
    measures = MEASURES
    searches_widely = True
    anatomy = FsAnatomy

    def idle(self, name: str, setup: Any) -> str | None:
        return "the genome has its own FSs" if name == "systems" and setup.genome else None

    def build(self, interface: Interface, settings: FsSettings) -> AnimatBrain:
        mask = first_mask(interface)
        bits, actions = len(mask), len(interface.actions)
        hidden, room = settings.hidden, settings.max_systems
        weights = room * hidden * (3 * bits + 2 * actions)
        critics = room * (bits + 2 * settings.critic_cells)
        require_memory(8 * (weights + critics), f"a brain of {weights:,} weights")
        return AnimatBrain(
            Shared(as_record(settings), bit_table(interface), mask),
            new_network(bits, actions, hidden, room),
            new_network(bits, actions, hidden, room),
            new_activation(room),
            new_trace(settings.trace_steps, len(interface.senses), hidden, actions),
            new_critic(len(interface.senses), bits, settings.critic_cells, room),
            record(REWARD_SCALE),
            np.zeros(actions),
            new_signals(hidden, bits),
            np.zeros(bits, np.bool_),
            record(TALLY),
        )

    def dump(self, brain: AnimatBrain, interface: Interface) -> Any:
        return decode(brain.genome, interface).model_dump()

    def load(self, brain: AnimatBrain, interface: Interface, data: Any) -> None:
        encode(Genes.check(data), interface, brain.genome)

    def traits(self, genomes: Any, settings: FsSettings) -> dict[str, Any]:
        counts, paces = genomes.used["systems"], genomes.systems.experience["pace"]
        if not settings.rate_mutation:
            return {"size": counts}
        pace = paces.mean(1, where=np.arange(paces.shape[1]) < counts[:, None])
        return {"size": counts, "learning_rate": settings.actor_rate * pace}

    def read(self, text: str) -> Mapping[str, Any] | None:
        return vars(genome_from_graphml(text)) if text.lstrip().startswith("<") else None

    def upgraded(self, settings: Flat) -> Flat:
        return upgraded(settings)

    def remember(self, brain: AnimatBrain, interface: Interface) -> tuple[Any, Flat]:
        """The FS that is active comes first, so that a newborn starts out with it."""
        genes, count = decode(brain.network, interface), int(brain.network.used["systems"])
        order = np.roll(np.arange(count), -brain.activation.flow["active"]).tolist()
        genes.systems = [genes.systems[j] for j in order]
        genes.links = [[genes.links[i][j] for j in order] for i in order]
        return genes.model_dump(), {}

    def explain(self, brain: AnimatBrain, interface: Interface) -> Why:
        return explain(brain, interface)

    def describe(self, brain: AnimatBrain, interface: Interface) -> str:
        genes = decode(brain.genome, interface)
        lines = []
        for j, (system, row) in enumerate(zip(genes.systems, genes.links, strict=True)):
            links = ", ".join(f"FS {k} {link / sum(row):.1%}" for k, link in enumerate(row))
            lines += [
                f"FS {j}",
                f"  passes activation to: {links}",
                f"  essential to its prediction: {', '.join(system.mask) or 'nothing'}",
                f"  inputs ignored: {', '.join(system.ignored) or 'none'}",
            ]
            if system.pace != 1:
                lines.append(f"  learns at {system.pace:.3g} times brain.actor_rate")
            if system.confirmed:
                lines.append(
                    f"  has predicted {system.confirmed:,} gains, "
                    f"lately one in {system.usual_wait:.1f} steps"
                )
        return "\n".join(lines)

    def graph(self, brain: AnimatBrain, interface: Interface) -> "nx.DiGraph[Any]":
        return to_graph(brain, interface)
