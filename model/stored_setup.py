"""A `Setup` as plain data that needs no other file."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationInfo, model_validator

from animarium.brains.genome_file import GenomeFile, brain_for
from animarium.brains.registry import brains
from animarium.core import plugins
from animarium.core.errors import unknown
from animarium.core.files import Checked, is_old
from animarium.core.settings import as_declared, within
from animarium.model.registry import find_world, kind_of_family, worlds
from animarium.model.selections.registry import plugged_in
from animarium.model.setup import CHOSEN, Setup


def trusting(code: Mapping[str, str]) -> list[str]:
    """The words that let a command import this code, given as by `StoredSetup.code`."""
    return [word for name, option in code.items() for word in (option, name)]


class StoredSetup(Checked):
    world: str
    brain: str
    preset: str
    settings: dict[str, Any]
    sources: dict[str, str] = {}
    genome: GenomeFile | None = None
    species_genomes: dict[str, GenomeFile] = {}

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(
            world=setup.world.name,
            brain=setup.brain.name,
            preset=setup.preset,
            settings=setup.settings,
            sources=setup.sources,
            genome=setup.genome,
            species_genomes={n: own.genome for n, own in setup.species.items() if own.genome},
        )

    def code(self, named: Collection[object] | None = None) -> dict[str, str]:
        """Each name that imports a module, and the option that allows it. All must be `named`."""
        brains = [self.brain, *(file.brain for file in self.species_genomes.values())]
        brains += [str(v).strip() for k, v in self.settings.items() if k.endswith("_brain")]
        code = {self.world: "--world"} | dict.fromkeys(brains, "--brain")
        code |= {str(name): option for name, option in plugged_in(self.settings)}
        for name, option in code.items():
            plugins.require_named(name, named, option)
        return {name: option for name, option in code.items() if plugins.imports(name)}

    def restore(self, named: Collection[object] = ()) -> Setup:
        """The `Setup` again, whatever the defaults are now. It imports only what is `named`."""
        if self.world not in (*self.code(named), *worlds()) and not kind_of_family(self.world):
            raise unknown("world", self.world, worlds())  # nor may it name a map's file
        brain = brain_for(self.brain, self.genome, named)
        asked = (find_world(self.world)[0], brain, self.genome, self.preset)
        sources = self.sources or self._guessed_sources(Setup(*asked, {}))
        record = {name: (value, sources.get(name, CHOSEN)) for name, value in self.settings.items()}
        chosen = {name: value for name, (value, source) in record.items() if source == CHOSEN}
        setup = Setup(*asked, chosen, record)
        for name, file in self.species_genomes.items():
            setup.files[setup.settings.get(f"world.{name}_genome", "").strip()] = file
        as_declared(record, setup.sections)
        return setup.checked(named, Path())

    def _guessed_sources(self, bare: Setup) -> dict[str, str]:
        """Version 1 kept only values. Those that are not the usual ones must have been chosen."""
        size = {k: v for k, v in self.settings.items() if k == "evolution.population"}
        usual = {**replace(bare, chosen=size).in_force, **{k: bare.in_force[k] for k in size}}
        return {k: source for k, (v, source) in usual.items() if self.settings.get(k) == v}

    @model_validator(mode="after")
    def _upgraded(self, info: ValidationInfo) -> Self:
        if is_old(info) and self.brain in brains():
            old = {f"brain.{k}": v for k, v in within("brain", self.settings).items()}
            kept = {k: v for k, v in self.settings.items() if k not in old}
            kept.setdefault("evolution.mutate_offspring", False)
            self.settings = kept | dict(brains()[self.brain].upgraded(old))
        return self

    def absorb(self, species: list[Self]) -> None:
        """Take in the setups that version 1 kept apart for each species."""
        names = worlds()[self.world].species if species and self.world in worlds() else ()
        for name, own in zip(names, species, strict=False):
            self.settings.pop(section := f"world.{name}_settings", None)
            self.settings |= {f"{section}.{k}": v for k, v in within("brain", own.settings).items()}
            self.species_genomes |= {name: own.genome} if own.genome else {}
