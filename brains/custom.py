"""A user's own class as a kind of brain."""

from typing import Any

import numpy as np

from animarium.brains.interface import Brain, Interface
from animarium.brains.kind import BrainKind
from animarium.core import plugins
from animarium.core.errors import InputError
from animarium.core.settings import Settings


class PlainBrain(Brain):
    """The base of a brain in ordinary Python. Override `choose`, and whatever else you need."""

    genome: Any = np.zeros(0)

    def __init__(self, interface: Interface, settings: Any) -> None:
        self.interface = interface
        self.settings = settings


class CustomBrainKind(BrainKind[Brain, Settings]):
    """Wraps a class made by `cls(interface, settings)` or, if it has one, by `cls.build`."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.name = plugins.reference(cls)
        self.summary = (cls.__doc__ or "").strip().partition("\n")[0]
        self.settings = getattr(cls, "Settings", Settings)
        self.measures = tuple(getattr(cls, "measures", ()))
        self.evolves = getattr(cls, "mutate", Brain.mutate) is not Brain.mutate
        if getattr(cls, "choose", Brain.choose) is Brain.choose:
            raise InputError(f"{self.name} is not a brain: it has no method `choose`")

    def build(self, interface: Interface, settings: Settings) -> Brain:
        brain: Brain = getattr(self.cls, "build", self.cls)(interface, settings)
        return brain
