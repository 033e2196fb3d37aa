"""The Ecosystem page's lab, in which each species has a brain, a genome and settings."""

from typing import Any, Self

from animarium.brains.genome_file import GenomeFile
from animarium.core.files import place
from animarium.core.settings import Declaration, declarations, declared_name
from animarium.model.ecosystem.building import starts_of
from animarium.model.ecosystem.run import EcosystemRun
from animarium.model.setup import Setup
from animarium.visualization.app.lab import Lab
from animarium.visualization.app.offer import WORLDS, require_offered
from animarium.visualization.app.repeat import kept


class EcosystemLab(Lab):
    """Here the value of a `world.SPECIES_genome` is a title on the shelf, and never a path."""

    RUN = EcosystemRun
    PLOTTED = ()

    def owner(self, name: str) -> str:
        for species in WORLDS[self.world].species:
            if name.startswith((f"world.{species}_settings.", f"world.{species}_genome")):
                brain = self.settings.get(self.world, {}).get(f"world.{species}_brain")
                return f"{brain or self.brain} as {species} in {self.world}"
        return super().owner(name)

    def _chosen(self) -> dict[str, Any]:
        chosen, sections = super()._chosen(), {"world": WORLDS[self.world].settings}
        for name, title in chosen.items():
            if (declared_name(name, sections) or "").endswith("_genome"):
                file = self._file(str(title))
                chosen[name] = str(kept("genome.json", file.text())) if file else ""
        return chosen

    def setups(self) -> list[Setup]:
        return [self.setup]

    def declared(self, setup: Setup, mode: str) -> list[Declaration]:
        """Each species' own brain settings, in place of those that all share."""
        sections = {f"world.{species}_settings": own for species, own in setup.species.items()}
        found = super().declared(setup, mode)
        found = [d for d in found if d.name.startswith("world.") and d.name not in sections]
        for section, own in sections.items():
            for d in declarations("brain", own.brain.settings):
                if not own.idle(d.name, mode):
                    found.append(d._replace(name=d.name.replace("brain", section, 1)))
        return found

    def foremost(self) -> list[str]:
        counts = [f"world.{plural}" for plural in starts_of(self.setup)]
        learning = [f"world.{species}_settings.learning" for species in self.setup.species]
        return [*super().foremost(), *counts, *learning]

    def moved(self, **choices: str) -> Self:
        return self.but(**choices, genome="", founder="")

    def with_founders(self, species: str, title: str, file: GenomeFile) -> Self:
        """With one species descended from this genome."""
        with place(file.source):
            require_offered("brain", file.brain)
        lab = self.with_settings({f"world.{species}_brain": file.brain})
        lab, title = lab.shelving(title, file)
        return lab.with_settings({f"world.{species}_genome": title})

    def as_in(self, run: Setup, seed: int) -> Self:
        # The brains come first, since a species' other settings are filed under its brain.
        brains = (f"world.{species}_brain" for species in run.species)
        lab = self.but(world=run.world.name)
        lab = lab.with_settings({name: run.choices.get(name) for name in brains})
        lab = super(EcosystemLab, lab).as_in(run, seed)
        for species, own in run.species.items():
            if own.genome:
                lab = lab.with_founders(species, f"First {species} of a run", own.genome)
        return lab
