"""A user's own class as a kind of world."""

from typing import Any

from animarium.brains.interface import Interface
from animarium.core import plugins
from animarium.core.errors import InputError
from animarium.model.world import World, WorldKind, WorldSettings


class PlainWorld(World):
    """The base of a world in ordinary Python. Set `interface`; write `reset`, `sense` and `act`."""

    interface: Interface

    def __init__(self, settings: Any) -> None:
        self.settings = settings


def is_world(cls: type) -> bool:
    """Whether a user's class is meant as a world rather than as a brain."""
    return hasattr(cls, "act") or hasattr(cls, "sense")


class CustomWorldKind(WorldKind[World, WorldSettings]):
    """Wraps a class made by `cls(settings)` or, if it has one, by `cls.build`."""

    trials = 100
    defaults = {"evolution.held_out": 100, "evolution.playoff": 10}

    def __init__(self, cls: type) -> None:
        self.cls: Any = cls
        self.name = plugins.reference(cls)
        self.summary = (cls.__doc__ or "").strip().partition("\n")[0]
        self.settings = plugins.settings_of(cls, WorldSettings)
        plugins.complete(cls, World, required=("reset", "sense", "act"))

    def __reduce__(self) -> tuple[type, tuple[type]]:
        return type(self), (self.cls,)  # a worker must complete the class for itself

    def interface(self, settings: WorldSettings) -> Interface:
        found = getattr(self.cls, "interface", None)
        found = found(settings) if callable(found) else found
        if not isinstance(found, Interface):
            raise InputError(f"{self.name} needs a class attribute `interface = Interface(...)`")
        return found

    def build(self, settings: WorldSettings) -> World:
        world: World = plugins.construct(self.cls, settings=settings)
        if isinstance(world, PlainWorld):  # whose own `__init__` need not call ours
            vars(world).setdefault("settings", settings)
        return world

    def model(self) -> type[Any]:
        from animarium.model.world_model import WorldModel  # which looks worlds up, this one too

        return WorldModel
