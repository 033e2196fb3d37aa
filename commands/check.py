"""`animarium check`: does a user's brain or world keep the contract?"""

from argparse import Namespace

from animarium.core import plugins
from animarium.core.errors import InputError, quote
from animarium.model.contract import check


def main(args: Namespace) -> None:
    if not plugins.is_reference(args.name):
        raise InputError(f"name a class as module:Name, not {quote(args.name)}")
    check(args.name, args.world)
    print(f"{args.name} keeps the contract")
