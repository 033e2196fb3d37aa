"""Predators and prey on a torus of grass, evolving as they live."""

from typing import Any

from animarium.brains.interface import Interface
from animarium.model.world import WorldKind
from animarium.model.worlds.predator_prey.model import PredatorPreyModel, WholeRunModel
from animarium.model.worlds.predator_prey.settings import EcosystemSettings
from animarium.model.worlds.predator_prey.state import INTERFACE, Land, new_land

__all__ = ["KINDS", "PredatorPreyModel", "WholeRunModel"]


class PredatorPreyKind(WorldKind[Any, EcosystemSettings]):
    name = "predator-prey"
    summary = "Grass, prey and predators, each animal with its own brain. Evolution runs inside."
    settings = EcosystemSettings
    solitary = False
    trials = 1
    suggestions = {  # small brains, since there are thousands of them
        "mona": {
            "brain.min_instincts": 4,
            "brain.max_instincts": 8,
            "brain.max_mediators": 8,
            "brain.curiosity": 0.1,  # a short life leaves little time to try everything
            "brain.levels": 0,
            "brain.patience": 10,
        },
        "fs": {"brain.max_systems": 2, "brain.hidden": 8, "brain.trace_steps": 4},
        "q-learning": {"brain.max_percepts": 64, "brain.first_value": 0.0},
    }

    def interface(self, settings: EcosystemSettings) -> Interface:
        return INTERFACE

    def build(self, settings: EcosystemSettings) -> Land:
        return new_land(settings)

    def model(self) -> type[PredatorPreyModel]:
        return PredatorPreyModel


KINDS = (PredatorPreyKind(),)
