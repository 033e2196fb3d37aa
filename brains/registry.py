"""Brains by name."""

import functools

from animarium.brains.custom import CustomBrainKind
from animarium.brains.kind import AnyBrainKind, BrainKind
from animarium.core import plugins
from animarium.core.errors import not_a_name, unknown

type BrainName = str | type | AnyBrainKind


@functools.cache
def brains() -> dict[str, AnyBrainKind]:
    """The built-in brains."""
    return {kind.name: kind for kind in plugins.discover("animarium.brains")}


def find_brain(name: BrainName) -> AnyBrainKind:
    """The kind for a built-in name, a `module:Name` or a class."""
    if isinstance(name, BrainKind):
        return name
    if isinstance(name, type):
        return CustomBrainKind(name)
    if not isinstance(name, str):
        raise not_a_name("brain", name)
    if plugins.is_reference(name):
        return CustomBrainKind(plugins.load(name))
    if name.lower() not in brains():
        raise unknown("brain", name, [*brains(), "module:Name"])
    return brains()[name.lower()]
