"""`animarium resume`: finish what `evolve` or `run` began, and make again any file that is lost."""

from argparse import Namespace

from animarium.commands.arguments import trusted
from animarium.commands.running import finish
from animarium.model.folders import Folder, locked


def main(args: Namespace) -> None:
    folder = Folder.open(args.folder, trusted(args))
    with locked(folder.path):
        finish(folder.runs, args)
