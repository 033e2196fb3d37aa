"""`animarium shortest`: the yardstick for a monkey."""

import statistics
from argparse import Namespace

from animarium.commands.output import print_json, progress
from animarium.model.setup import resolve
from animarium.model.worlds.monkey.yardstick import shortest_steps

_TRIALS = 20


def main(args: Namespace) -> None:
    setup = resolve(args.world, "random", settings=dict(args.set))
    trials, found = args.trials or _TRIALS, []
    with progress(trials, "trials") as bar:
        for steps in shortest_steps(setup, trials, args.seed):
            found += [steps] if steps else []
            bar.update()
    mean = statistics.fmean(found) if found else None
    if args.json:
        print_json({"trials": trials, "solved": len(found) / trials, "mean_steps": mean})
    else:
        span = f", in {min(found)} to {max(found)} steps, {mean:.1f} on average" if found else ""
        print(f"{len(found):,} of {trials:,} trials can be solved{span}")
