"""A subclass of `Habitat` as a kind of world."""

import math
from collections.abc import Mapping
from typing import Any, NoReturn

from animarium.brains.interface import Interface
from animarium.brains.mona.presets import GENTLE
from animarium.brains.registry import brains
from animarium.core import plugins
from animarium.core.errors import InputError, quote, unknown
from animarium.core.files import place
from animarium.core.settings import Flat, Settings, as_declared, dotted
from animarium.model.ecosystem import checks
from animarium.model.ecosystem.building import new_habitat
from animarium.model.ecosystem.census import Census
from animarium.model.ecosystem.contract import check_ecosystem
from animarium.model.ecosystem.habitat import Habitat
from animarium.model.ecosystem.model import EcosystemModel
from animarium.model.ecosystem.run import EcosystemRun
from animarium.model.ecosystem.species import HabitatSettings
from animarium.model.setup import Setup
from animarium.model.world import WorldKind

_RAREST_STIMULUS = 1 / 50


class EcosystemKind(WorldKind[Any, HabitatSettings]):
    runs = {"run": EcosystemRun}
    contract = staticmethod(check_ecosystem)
    trials = 1
    suggestions = {  # small brains, since there are thousands of them
        "mona": {
            **GENTLE,
            "brain.min_instincts": 4,
            "brain.max_instincts": 8,
            "brain.max_mediators": 8,
            "brain.curiosity": 0.1,  # a short life leaves little time to try everything
            "brain.levels": 0,
            "brain.patience": 10,
        },
        "fs": {
            "brain.max_systems": 2,
            "brain.hidden": 8,
            "brain.trace_steps": 4,
            "brain.critic_cells": 32,
        },
        "q-learning": {"brain.max_percepts": 64, "brain.first_value": 0.0},
    }

    def __init__(
        self, cls: type[Habitat], name: str = "", model: type[EcosystemModel] = EcosystemModel
    ) -> None:
        self.cls, self.name, self.model = cls, name or plugins.reference(cls), model
        self.summary = (cls.__doc__ or "").strip().partition("\n")[0]
        with place(self.name):
            checks.check_class(cls)
            self.defaults = _declared("defaults", cls.defaults, {"world": cls.AllSettings})
            own = _suggestions_of(cls)
        self.settings, self.species = cls.AllSettings, (*cls.species,)
        usual = {**self.suggestions}
        usual["mona"] = {**usual["mona"], "brain.sparse": _senses_much(cls)}
        self.suggestions = {b: {**usual.get(b, {}), **own.get(b, {})} for b in {**usual, **own}}

    def interface(self, settings: HabitatSettings) -> Interface:
        """That of the first species."""
        return self.interface_of(self.species[0], settings)

    def interface_of(self, species: str, settings: HabitatSettings) -> Interface:
        return self.cls.species[species].interface

    def build(self, settings: HabitatSettings) -> NoReturn:
        raise InputError(
            f"{self.name} has many animals, which evolve as they live, and no trials of a single "
            f"one: use `animarium run {self.name}`, or {(self.model or EcosystemModel).__name__}"
        )

    def idle(self, name: str, setup: Setup) -> str | None:
        species = setup.species.values()
        if name == "mutation" and not any(own.brain.evolves for own in species):
            return "no species has a brain that evolves"
        drawn = (not own.genome and (own.brain.evolves or own.brain.born_random) for own in species)
        if name == "founders" and not any(drawn):
            return "every species has a genome of its own, or a brain without one"
        return None

    def check(self, setup: Setup) -> None:
        world = new_habitat(setup)
        Census(world, 0).take(world)


def _senses_much(cls: type[Habitat]) -> bool:
    """Whether a stimulus that is drawn as in the paper would almost never occur."""
    sizes = (species.interface.sizes.tolist() for species in cls.species.values())
    return any(math.prod(2 / (values + 1) for values in own) < _RAREST_STIMULUS for own in sizes)


def _suggestions_of(cls: type[Habitat]) -> dict[str, Flat]:
    suggestions = dict(cls.suggestions)
    for brain, values in suggestions.items():
        if brain in brains():
            sections = {"brain": brains()[brain].settings, "world": cls.AllSettings}
            suggestions[brain] = _declared(f"suggestions[{brain!r}]", values, sections)
        elif not plugins.is_reference(str(brain)):
            raise unknown("brain in `suggestions`", brain, [*brains(), "module:Name"])
    return suggestions


def _declared(what: str, values: object, sections: Mapping[str, type[Settings]]) -> Flat:
    """`values` under their declared names. A name that is misspelt would do nothing."""
    if not isinstance(values, Mapping):
        raise InputError(f"`{what}` must be a dict of settings, not {quote(values)}")
    with place(what):
        return as_declared(dotted(values), sections)
