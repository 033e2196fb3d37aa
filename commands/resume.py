"""`animarium resume`: finish what `evolve` or `run` began."""

from argparse import Namespace

from animarium.commands import ecosystem, evolve, run
from animarium.core.errors import unknown
from animarium.core.files import Checked, place
from animarium.model.folders import RUN_FILE, locked, read_run


class _RunOptions(Checked):
    trials: int
    trace: bool


def main(args: Namespace) -> None:
    folder = args.folder
    asked = read_run(folder)
    named = (args.world, *(args.brain or "").split(","))  # each species may have its own brain
    with place(folder / RUN_FILE):
        setup = asked.setup.restore(named)
        if asked.command not in ("evolve", "run"):
            raise unknown("command", asked.command, ("evolve", "run"))
    with locked(folder):
        if asked.command == "evolve":
            evolve.finish(folder, asked, setup, args)
        elif not setup.world.solitary:
            ecosystem.resume(folder, asked, setup, named, args.json)
        else:
            with place(folder / RUN_FILE):
                options = _RunOptions.check(asked.options)
            results = run.run_into(folder, setup, options.trials, asked.seeds[0], options.trace)
            run.show(setup, results, folder, args.json)
