"""An ecosystem as a `Run`, which goes on from its checkpoint after any kind of stop."""

from functools import partial
from typing import Any

from animarium.model.ecosystem import checkpoint, contest, results
from animarium.model.ecosystem.archive import Era, era_ticks
from animarium.model.ecosystem.building import rules_of
from animarium.model.ecosystem.ecosystem import Ecosystem
from animarium.model.ecosystem.phylogeny import save_phylogeny
from animarium.model.ecosystem.recorder import LINEAGES, POPULATIONS, Recorder
from animarium.model.run import CHECKPOINT, Ending, Pause, Progress, Result, Run
from animarium.model.setup import Setup

_CURVE_POINTS = 500


class EcosystemResult(Result):
    FORMAT = "animarium-ecosystem-result"

    summary: dict[str, int | float | str | None]

    def lines(self, setup: Setup) -> list[str]:
        world = rules_of(setup)
        return results.in_words(world, self.summary, contest.verdicts(world, self.summary))


class EcosystemRun(Run):
    RESULT, UNIT, FILES = EcosystemResult, "ticks", (POPULATIONS, LINEAGES)
    LENGTH, SCORE = "world.steps", "Offspring"
    NO_TRIALS = "this world has no trials. world.steps sets the length of a run; a study repeats it"

    @classmethod
    def plotted(cls, world: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
        plurals = tuple(species.plural for species in world.cls.species.values())
        if headline := world.cls.headline:
            return headline, ()
        return tuple(f"late_{name}" for name in plurals), plurals

    def advance(self) -> Progress:
        ecosystem, recorder, save = Ecosystem(self.setup, self.seed, self.threads), None, None
        if self.folder:
            recorder = yield from checkpoint.resume(ecosystem, self.folder, self.trace)
            ecosystem, save = recorder.ecosystem, partial(checkpoint.save, recorder)
        eras, count, rounds = era_ticks(ecosystem.settings), ecosystem.settings.contests, []
        while True:
            if self.folder and ecosystem.tick in eras:
                Era.of(ecosystem).save(self.folder)
            if ecosystem.finished:
                break
            ecosystem.step()
            now = ecosystem.census
            yield Pause(ecosystem.tick, ", ".join(f"{now[n]} {n}" for n in ecosystem.starts), save)
        for means in contest.contests(ecosystem, count):
            rounds.append(means)
            yield Pause(ecosystem.tick, f"contest {len(rounds)} of {count}", save)
        verdict = contest.sum_up(ecosystem.names, rounds) if count else {}
        summary = results.summary(ecosystem) | verdict
        if recorder:
            _finish(recorder)
        return Ending(EcosystemResult(summary=summary), summary, _curves(ecosystem))


def _finish(recorder: Recorder) -> None:
    """Add the living to the lineages, and save the best genomes."""
    ecosystem, folder = recorder.ecosystem, recorder.folder
    recorder.note_lives(ecosystem.land.animals[ecosystem.living()])
    recorder.flush()
    save_phylogeny(folder)
    (folder / "genomes").mkdir(exist_ok=True)
    for species, name in enumerate(ecosystem.starts):
        best = results.best_genomes(ecosystem, species, ecosystem.settings.saved_genomes)
        for rank, (animal, file) in enumerate(best.items()):
            file.write(folder / "genomes" / f"{name}-{animal}.json")
            if rank == 0:
                file.write(folder / f"{name}.json")
    for name in (CHECKPOINT, checkpoint.STATE, f".partial-{checkpoint.STATE}"):
        (folder / name).unlink(missing_ok=True)


def _curves(ecosystem: Ecosystem) -> dict[str, list[Any]]:
    """A run that ends early keeps its last census, so that replicates span the same time."""
    ticks = range(0, ecosystem.length + 1, -(-ecosystem.length // _CURVE_POINTS))
    census = ecosystem.history[[min(tick, ecosystem.tick) for tick in ticks]]
    names = (*ecosystem.censuses.plurals, *ecosystem.censuses.own)
    return {"tick": list(ticks)} | {name: census[name].tolist() for name in names}
