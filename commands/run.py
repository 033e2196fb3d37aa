"""`animarium run`: one brain in one world, without the genetic algorithm."""

from argparse import Namespace

from animarium.commands.running import finish
from animarium.model.folders import Folder, Options
from animarium.model.setup import resolve


def main(args: Namespace) -> None:
    mode = "save" if args.out or args.trace else "run"
    setup = resolve(args.world, args.brain, args.genome, args.preset, dict(args.set), mode=mode)
    options = Options(trials=args.trials or setup.world.trials, trace=args.trace)
    with Folder.make(args.out, "run", setup, [args.seed], options) as runs:
        finish(runs, args)
