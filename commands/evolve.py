"""`animarium evolve`: one or several runs of the genetic algorithm, in a new folder."""

import itertools
import sys
from argparse import Namespace
from pathlib import Path

from animarium.commands.running import finish
from animarium.core.errors import InputError
from animarium.model.evolution.checkpoint import Checkpoint
from animarium.model.evolution.run import Evolution
from animarium.model.folders import Folder, Options
from animarium.model.run import CHECKPOINT, Run
from animarium.model.setup import resolve


def main(args: Namespace) -> None:
    settings = dict(args.set)
    short = {
        "generations": [args.generations],
        "selection": args.selections,
        "fitness": args.fitnesses,
    }
    for name, value in ((name, str(given[-1])) for name, given in short.items() if any(given)):
        if settings.setdefault(f"evolution.{name}", value) != value:
            raise InputError(f"--{name} and evolution.{name} disagree: give one of them")
    named = (args.world, args.brain, *args.selections, *args.fitnesses, *settings.values())
    before = Folder.open(args.earlier, named).runs if args.earlier else []
    if before and not isinstance(before[0], Evolution):
        raise InputError(f"{args.earlier}: --from needs a folder made by `evolve`")
    choices = (args.world, args.brain, args.genome, args.preset, settings)
    setup = resolve(*choices, after=before[0].setup if before else None, mode="evolve")
    seeds = [args.seed + k for k in range(args.runs or len(before) or 1)]
    parents = [Path(run.folder or "") for run in _parents(before, seeds)]
    founders = [Checkpoint.read(folder / CHECKPOINT).survivors for folder in parents]
    options = Options(founders=founders, parents=[str(path.resolve()) for path in parents])
    with Folder.make(args.out, "evolve", setup, seeds, options) as runs:
        for seed, parent in zip(seeds, itertools.cycle(parents if len(before) > 1 else [])):
            print(f"Seed {seed} breeds from {parent}", file=sys.stderr)
        finish(runs, args)


def _parents(before: list[Run], seeds: list[int]) -> list[Run]:
    """The earlier runs of the same seeds or, if there are none such, all of them in turn."""
    by_seed = {run.seed: run for run in before}
    if by_seed.keys() >= set(seeds):
        return [by_seed[seed] for seed in seeds]
    if len(seeds) < len(before):
        raise InputError(
            f"--from holds {len(before):,} runs, and these seeds do not say which to breed from. "
            f"Name one, as in --from {before[0].folder}"
        )
    return before
