"""The worlds and brains that the app offers: ours, and those named as it was started."""

from collections.abc import Iterable

from animarium.brains.kind import AnyBrainKind
from animarium.brains.registry import brains, find_brain
from animarium.core import plugins
from animarium.core.errors import InputError, quote
from animarium.model.registry import worlds
from animarium.model.run import Run
from animarium.model.run_kinds import run_kind
from animarium.model.setup import resolve
from animarium.model.world import AnyWorldKind

WORLDS: dict[str, AnyWorldKind] = dict(worlds())
BRAINS: dict[str, AnyBrainKind] = dict(brains())


def add(own_worlds: Iterable[str], own_brains: Iterable[str]) -> None:
    for name in own_worlds:
        setup = resolve(name, "random")
        if setup.chosen:
            raise InputError(f"{name} is a map: start the app without it, and upload it in Edit")
        WORLDS[setup.world.name] = setup.world
    BRAINS.update({kind.name: kind for kind in map(find_brain, own_brains)})


def worlds_for(kind: type[Run]) -> list[str]:
    """The worlds in which `animarium run` makes this kind of run."""
    return [name for name, world in WORLDS.items() if run_kind(world, "run") is kind]


def own_code() -> dict[str, str]:
    """The user's own worlds and brains, each with the option that named it."""
    offered = {"--world": list(WORLDS), "--brain": list(BRAINS)}
    return {n: option for option, names in offered.items() for n in names if plugins.imports(n)}


def require_offered(what: str, name: object) -> None:
    """Nothing that reaches the page may make it import a module or follow a path."""
    if name not in (WORLDS if what == "world" else BRAINS):
        raise InputError(
            f"made for the {what} {quote(name)}, which is not built in. "
            f"The app runs no code that a file names, unless you start it with --{what} NAME"
        )
