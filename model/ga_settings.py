"""The settings of the genetic algorithm. Each brain supplies the values that suit it."""

from typing import Any, Self

from pydantic import model_validator

from animarium.core.plugins import Name
from animarium.core.settings import Flat, Settings, setting, validate

MAX_TRIALS_AT_ONCE = 2_000_000


class EvolutionSettings(Settings):
    selection: Name = setting("truncation", "Who survives: or lexicase, map-elites, module:Name.")
    fitness: str = setting("fitness", "The world's; or score, late_score, reward, module:function.")
    learning_cost: float = setting(0, "The share of learned fitness lost.", 0, 1, "brain.learning")
    generations: int = setting(100, "How many generations to run.", 1, 1_000_000)
    population: int = setting(
        40, "Members in a generation. Lowering it lowers the next two counts in step.", 2, 100_000
    )
    survivors: int = setting(10, "The fittest members, who breed.", 1, 100_000)
    offspring: int = setting(0, "Children of two survivors; the rest are mutants.", 0, 100_000)
    mutate_offspring: bool = setting(False, "Mutate the children of two too.", needs="offspring")
    elitism: bool = setting(True, "Survivors stay in the population and are tested again.")
    trials: int = setting(4, "Trials for each member in each generation.", 1, 10_000)
    retrials: int = setting(0, "In a run's second half, more trials for finalists.", 0, 10_000)
    probes: int = setting(
        0,
        "Trials for the leader; those it fails make up to half of the retrials.",
        0,
        100_000,
        needs="retrials",
    )
    shared_trials: bool = setting(True, "All members of a generation meet the same trials.")
    playoff: int = setting(100, "New trials on which the survivors vie to be champion.", 1, 100_000)
    held_out: int = setting(1000, "Trials of the champion that no selection has seen.", 1, 10**6)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        kept = self.survivors if self.elitism else 0
        if self.survivors > self.population or kept + self.offspring > self.population:
            raise ValueError(
                f"evolution.population ({self.population}) has no room for evolution.survivors "
                f"({self.survivors}) and evolution.offspring ({self.offspring})"
            )
        tested = self.population * self.trials + 2 * self.survivors * self.retrials
        if max(tested, self.survivors * self.playoff) > MAX_TRIALS_AT_ONCE:
            raise ValueError(
                f"a generation, or the play-off, is limited to {MAX_TRIALS_AT_ONCE:,} trials: "
                "lower evolution.population, evolution.trials, or evolution.playoff"
            )
        return self


def shrunk_to_fit(usual: Flat, population: Any) -> dict[str, int]:
    """Survivors and offspring in their usual proportions, if the population is smaller."""
    before = validate("evolution", EvolutionSettings, usual)
    alone = {"evolution.population": population, "evolution.survivors": 1}
    share = validate("evolution", EvolutionSettings, alone).population / before.population
    counts = {
        "evolution.survivors": max(1, int(before.survivors * share)),
        "evolution.offspring": int(before.offspring * share),
    }
    return counts if share < 1 else {}
