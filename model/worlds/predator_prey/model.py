"""Predators and prey as a Mesa model."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import mesa
import pandas as pd
from mesa.discrete_space import OrthogonalMooreGrid

from animarium.brains.genome_file import GenomeFile
from animarium.brains.registry import BrainName
from animarium.core.errors import InputError, unknown
from animarium.core.stream import as_seed
from animarium.model.registry import WorldName
from animarium.model.setup import GenomeName, Setup, resolve
from animarium.model.tick_model import TickModel
from animarium.model.worlds.predator_prey import contest, results
from animarium.model.worlds.predator_prey.ecosystem import Ecosystem
from animarium.model.worlds.predator_prey.mirror import Mirror
from animarium.model.worlds.predator_prey.species import Species
from animarium.model.worlds.predator_prey.state import SPECIES


class PredatorPreyModel(TickModel):
    """One run, the same as `run` makes with that seed. Settings are keywords: `world_size=40`.

    The grid and the agents are made when they are first asked for, so that a run which never looks
    at them does not pay for them. Looking changes no result.
    """

    _mirror: Mirror | None = None

    def __init__(
        self,
        world: WorldName | Setup = "predator-prey",
        brain: BrainName | None = None,
        genome: GenomeName = None,
        preset: str | None = None,
        *,
        rng: Any = None,
        species: Species | None = None,
        scenario: object = None,  # unused, but SolaraViz passes it on Reset
        model_reporters: Mapping[str, Any] | None = None,
        agent_reporters: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        self.seed = as_seed(rng)
        super().__init__(rng=self.seed)
        self.setup = resolve(world, brain, genome, preset, settings)
        if self.setup.world.solitary:
            raise InputError(f"{self.setup.world.name} is not a world of predators and prey")
        self.ecosystem = Ecosystem(self.setup, self.seed, species)
        self._length = self.ecosystem.length
        self._verdict = dict.fromkeys(contest.COLUMNS if self.ecosystem.settings.contests else ())
        self._row = self.summary()
        own = {name: partial(_column, name) for name in self._row if name != "seconds"}
        self._watched = bool(model_reporters or agent_reporters)
        self.datacollector = mesa.DataCollector({**own, **(model_reporters or {})}, agent_reporters)
        self.datacollector.collect(self)

    @property
    def mirror(self) -> Mirror:
        return self._show()

    def _show(self) -> Mirror:
        if self._mirror is None:
            self._mirror = Mirror(self, self.ecosystem)
            self._mirror.write()
        return self._mirror

    @property
    def grid(self) -> OrthogonalMooreGrid[Any]:
        """The torus. Its property layer `grass` holds each cell's energy."""
        return self._show().grid

    @property  # type: ignore[misc]
    def agents(self) -> Any:
        self._show()
        return super().agents

    @property
    def agents_by_type(self) -> Any:
        self._show()
        return super().agents_by_type

    @property
    def agent_types(self) -> list[type]:
        return list(self.agents_by_type)

    def remove_all_agents(self) -> None:
        self._show()
        super().remove_all_agents()  # type: ignore[no-untyped-call]

    @property
    def tick(self) -> int:
        return self.ecosystem.tick

    def summary(self) -> dict[str, Any]:
        """What `run --json` prints, for the run so far."""
        return results.summary(self.ecosystem) | self._verdict

    def populations(self) -> pd.DataFrame:
        """A row for every tick, however the model was advanced."""
        return results.populations(self.ecosystem)

    def best_genomes(self, species: str, count: int = 1) -> list[GenomeFile]:
        """The genomes of the living "prey" or "predators" that have the most offspring."""
        if species not in SPECIES:
            raise unknown("species", species, SPECIES)
        if count < 0:
            raise InputError(f"the count of genomes cannot be {count}")
        return list(results.best_genomes(self.ecosystem, SPECIES.index(species), count).values())

    def against_founders(self, contests: int = 5) -> dict[str, float | None]:
        """Test the living against their founders, on copies of the world as it is now."""
        return contest.against_founders(self.ecosystem, contests)

    def _take_step(self, ticks: int) -> None:
        stepping = self._stepping_agents()
        self.random.shuffle(stepping)
        for agent in stepping:
            if agent in self._all_agents:  # else one that went before has removed it
                agent.step()
        ecosystem, mirror = self.ecosystem, self._mirror
        if mirror:
            mirror.read()
        ecosystem.advance(ticks)
        if mirror:
            mirror.write()
        self.running = not ecosystem.finished
        if not self.running and ecosystem.settings.contests:
            self._verdict = self.against_founders(ecosystem.settings.contests)
        self._row = self.summary()

    def _has_own_agents(self) -> bool:
        return any(
            len(agents) and not cls.__module__.startswith("animarium.")
            for cls, agents in self._agents_by_type.items()
        )

    def _stepping_agents(self) -> list[Any]:
        by_type = self._agents_by_type
        return [
            agent for cls in by_type if cls.step is not mesa.Agent.step for agent in by_type[cls]
        ]


class WholeRunModel(PredatorPreyModel):
    """The whole run in one step, which `mesa.batch_run` cannot cut short at `max_steps`."""

    def step(self) -> None:
        self._stride = self._length
        super().step()


def _column(name: str, model: PredatorPreyModel) -> Any:
    return model._row[name]
