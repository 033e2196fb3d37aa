"""Evolution as a Mesa model: one step is one generation."""

import json
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import mesa
import numpy as np

from animarium.brains.genome_file import GenomeFile
from animarium.brains.registry import BrainName
from animarium.core.errors import InputError
from animarium.core.memory import require_memory
from animarium.core.stream import Purpose, as_seed, key, new_stream
from animarium.core.trees import Floats, Ints, Records, assign, member, nbytes, stack, take
from animarium.model.evolution.breeding import breed, draw, fittest, pair_off
from animarium.model.evolution.testing import Tester
from animarium.model.registry import WorldName
from animarium.model.setup import GenomeName, Setup, resolve
from animarium.model.trials import plan, run_trials

type Fitness = Callable[[Records, Any], float]
"""A member's fitness, from the `TRIAL` records of its trials and from its genome."""

COLUMNS = (
    "generation",
    "best_fitness",
    "mean_fitness",
    "mean_score",
    "solved",
    "survivors_score",
    "survivors_solved",
    "steps",
)
_FINALISTS = 2  # times the survivors
HELD_OUT = ("solved", "mean_steps", "score", "late_score")


@dataclass(frozen=True)
class Parents:
    """A stack of genomes, the fittest first."""

    genomes: Any
    count: int


class EvolutionModel(mesa.Model):  # type: ignore[type-arg]
    """Truncation selection, which covers both Portegys's GA and Red'ko's (1, n).

    Settings are flat keywords, such as `evolution_generations=200`. The first generation is
    random, or bred from `genome` or from the survivors of the finished model `after`. After the
    last, `champion` and `held_out` are set, and `running` is false.
    """

    def __init__(
        self,
        world: WorldName | Setup = "monkey-scrambled",
        brain: BrainName | None = None,
        genome: GenomeName = None,
        preset: str | None = None,
        *,
        rng: Any = None,
        fitness: Fitness | None = None,
        after: "EvolutionModel | None" = None,
        threads: int = 1,
        scenario: object = None,  # unused, but SolaraViz passes it on Reset
        **settings: Any,
    ) -> None:
        self.seed = as_seed(rng)
        super().__init__(rng=self.seed)
        self.setup = setup = resolve(world, brain, genome, preset, settings)
        require_evolvable(setup)
        self.fitness = fitness
        self._brain, self._stream = setup.new_brain(), new_stream()
        self._tester = Tester(setup, threads)
        self._population = stack(self._brain.genome, setup.evolution.population)
        self._compile_breeding()
        self.survivors: Parents | None = None
        self._epoch = 0
        if after is not None:
            self.found(after.survivor_files())
        elif setup.genome is not None:
            self.found([setup.genome])
        self.history: list[dict[str, Any]] = []
        self.champion: GenomeFile | None = None
        self.held_out: dict[str, Any] = {}
        self.simulated = self.trials = 0
        self.seconds = 0.0
        reporters = {
            name: lambda model, name=name: model.history[-1][name]
            for name in (*COLUMNS, *setup.brain.measures)
        } | {
            f"held_out_{name}": lambda model, name=name: model.held_out.get(name)
            for name in (*HELD_OUT, *setup.brain.measures)
        }
        self.datacollector = mesa.DataCollector(reporters)

    @property
    def generation(self) -> int:
        """How many generations have been tested."""
        return len(self.history)

    @property
    def _early(self) -> bool:
        """The first half of a run explores, and the second refines what it found."""
        return 2 * (self.generation + 1) <= self.setup.evolution.generations

    @property
    def _islands(self) -> int:
        options = self.setup.evolution
        return min(options.islands, options.survivors) if self._early else 1

    def step(self) -> None:
        """Breed a generation, test it, and keep the fittest."""
        if not self.running:
            return
        began = time.perf_counter()
        self.select()
        if self.generation >= self.setup.evolution.generations:
            self.crown()
        self.seconds += time.perf_counter() - began
        self.datacollector.collect(self)

    def select(self) -> None:
        options = self.setup.evolution
        self._breed()
        family = self._key(Purpose.SELECTION)
        members = Parents(self._population, options.population)
        before = self.simulated
        trials, measures = self._test(members, self._numbers(members, options.trials), family)
        fitness = self._rate(members, trials)
        best, top = fittest(fitness, options.survivors, self._islands), fitness.max()
        if options.retrials and not self._early:
            best, top = self._retry(fitness, trials, family)
        self.survivors = Parents(take(self._population, best), len(best))
        score, solved = trials["score"], trials["goals"] > 0
        values = (
            self.generation + 1,
            float(top),
            float(fitness.mean()),
            float(score.mean()),
            float(solved.mean()),
            float(score[best].mean()),
            float(solved[best].mean()),
            self.simulated - before,
        )
        own = zip(self.setup.brain.measures, measures.mean(0).tolist(), strict=True)
        self.history.append(dict(zip(COLUMNS, values, strict=True)) | dict(own))

    def crown(self) -> None:
        """End the run: the survivors play off, and the winner meets trials that are new."""
        options = self.setup.evolution
        self.champion = self.best()
        champion = resolve(self.setup, genome=self.champion)
        results = run_trials(champion, options.held_out, self.seed, purpose=Purpose.HELD_OUT)
        self.held_out = results.summary()
        self.simulated += self.held_out["steps"]
        self.running = False

    def best(self) -> GenomeFile:
        """The survivor that does best in a play-off."""
        survivors, winner = self._tested_survivors(), 0
        if survivors.count > 1:
            family = key(self.seed, Purpose.PLAYOFF)
            numbers = np.tile(np.arange(self.setup.evolution.playoff), (survivors.count, 1))
            trials, _ = self._test(survivors, numbers, family)
            winner = int(self._rate(survivors, trials).argmax())
        return self._file(survivors, winner)

    def survivor_files(self) -> list[GenomeFile]:
        """The genomes of the survivors, the fittest first."""
        return self.files(self._tested_survivors())

    def files(self, parents: Parents) -> list[GenomeFile]:
        return [self._file(parents, k) for k in range(parents.count)]

    def found(self, files: Sequence[GenomeFile]) -> None:
        """Start from these genomes, with random streams other than those that made them."""
        self._epoch = zlib.crc32(json.dumps([file.genome for file in files]).encode()) << 32
        self.restore(files)
        for arena in self._tester.arenas:  # a file may also hold what all members share
            files[0].load_into(self.setup.brain, arena.brain, self.setup.interface)

    def restore(self, files: Sequence[GenomeFile]) -> None:
        """Breed the next generation from these genomes."""
        genomes = stack(self._brain.genome, len(files))
        for k, file in enumerate(files):
            file.load_into(self.setup.brain, self._brain, self.setup.interface)
            assign(member(genomes, k), self._brain.genome)
        self.survivors = Parents(genomes, len(files))

    def _key(self, purpose: Purpose) -> int:
        return key(self.seed, purpose, self._epoch + self.generation)

    def _tested_survivors(self) -> Parents:
        if self.survivors is None:
            raise InputError("there are no survivors before the first generation")
        return self.survivors

    def _file(self, parents: Parents, index: int) -> GenomeFile:
        assign(self._brain.genome, member(parents.genomes, index))
        return self.setup.genome_of(self._brain)

    def _compile_breeding(self) -> None:
        draw(self._brain, self._population, 0, 0, 0, self._stream)
        nobody = np.zeros((0, 2), np.int64)
        breed(self._brain, self._population, self._population, nobody, 0, self._stream)

    def _breed(self) -> None:
        options, parents = self.setup.evolution, self.survivors
        family = self._key(Purpose.BREEDING)
        if parents is None:
            draw(self._brain, self._population, options.population, family, 0, self._stream)
            return
        pairs = pair_off(options, parents.count, self._islands, family)
        breed(self._brain, parents.genomes, self._population, pairs, family, self._stream)

    def _numbers(self, members: Parents, each: int) -> Ints:
        """A row of trial numbers for each member."""
        numbers = np.arange(members.count * each).reshape(members.count, each)
        return numbers % each if self.setup.evolution.shared_trials else numbers

    def _retry(self, fitness: Floats, trials: Records, family: int) -> tuple[Ints, Any]:
        """The survivors and the best fitness, after more trials for the most promising."""
        options = self.setup.evolution
        best = fittest(fitness, min(_FINALISTS * options.survivors, options.population), 1)
        finalists = Parents(take(self._population, best), len(best))
        numbers = trials.size + self._numbers(finalists, options.retrials)
        hard = self._hard_trials(int(numbers.max()) + 1, family)[: (options.retrials + 1) // 2]
        numbers[:, : len(hard)] = hard
        more, _ = self._test(finalists, numbers, family)
        closer = self._rate(finalists, np.hstack([trials[best], more]))
        return best[fittest(closer, options.survivors, 1)], closer.max()

    def _hard_trials(self, first: int, family: int) -> Ints:
        """New trials that the last leader fails. Rare failures would else escape selection."""
        if self.survivors is None or not self.setup.evolution.probes:
            return np.zeros(0, np.int64)
        numbers = first + np.arange(self.setup.evolution.probes)[None]
        trials, _ = self._test(self.survivors, numbers, family)
        return np.extract(trials["goals"] == 0, numbers)

    def _test(self, members: Parents, numbers: Ints, family: int) -> tuple[Records, Floats]:
        """Member k's trials, those in row k of `numbers`, and the measures of all trials."""
        trials = plan(np.arange(numbers.size) // numbers.shape[1], family, numbers.ravel())
        measures = self._tester.run(members.genomes, trials)
        self.simulated += int(trials["steps"].sum())
        self.trials += len(trials)
        return trials.reshape(numbers.shape), measures

    def _rate(self, members: Parents, trials: Records) -> Floats:
        fitness: Floats
        if self.fitness is None:
            fitness = trials["fitness"].mean(axis=1)
        else:
            own = [self.fitness(row, member(members.genomes, k)) for k, row in enumerate(trials)]
            fitness = np.array(own, np.float64)
        if fitness.shape != (members.count,) or not np.isfinite(fitness).all():
            raise InputError("the fitness of each member must be one finite number")
        return fitness


def require_evolvable(setup: Setup) -> None:
    """Refuse a setup that this GA cannot work on."""
    if not setup.world.solitary:
        name = setup.world.name
        raise InputError(f"evolution goes on inside {name} by itself: use `animarium run {name}`")
    if not setup.brain.evolves:
        raise InputError(f"the brain {setup.brain.name} has no genome to evolve")
    options = setup.evolution
    needed = nbytes(setup.new_brain().genome) * (options.population + 3 * options.survivors)
    require_memory(needed, f"a population of {options.population:,}")
