"""Mona as a kind of brain."""

from typing import Any

import numpy as np

from animarium.brains.interface import Interface
from animarium.brains.kind import BrainKind
from animarium.brains.mona import notation
from animarium.brains.mona.genes import INSTINCT, NEEDS, senses_of
from animarium.brains.mona.instincts import Instinct, decode, encode
from animarium.brains.mona.network import COUNTS, MEDIATOR, RECEPTOR, Mona, Shared
from animarium.brains.mona.presets import DEFAULT_GA, PAPER_GA
from animarium.brains.mona.settings import VariationSettings
from animarium.core.files import Checked
from animarium.core.settings import as_record, setting
from animarium.core.trees import record


class MonaSettings(VariationSettings):
    avoidance: bool = setting(True, "Shun responses that lead to a negative goal value.")
    learning: bool = setting(True, "Add receptors and mediators from experience.")


class MonaGenome(Checked):
    instincts: list[Instinct]


class MonaKind(BrainKind[Mona, MonaSettings]):
    name = "mona"
    summary = "Portegys's goal-seeking network of receptors, motors and mediators."
    settings = MonaSettings
    defaults = DEFAULT_GA
    presets = {"paper": PAPER_GA}
    born_random = False

    def build(self, interface: Interface, settings: MonaSettings) -> Mona:
        senses, motors = senses_of(interface), len(interface.actions)
        receptors = 1 + 3 * settings.max_instincts
        sought = senses.pack(interface.sought_pattern)
        return Mona(
            Shared(as_record(settings), senses, sought, np.zeros(receptors, np.int64)),
            np.zeros(settings.max_instincts, INSTINCT),
            record(COUNTS),
            np.zeros(receptors, RECEPTOR),
            np.zeros(settings.max_instincts, MEDIATOR),
            np.zeros(NEEDS),
            np.zeros(motors),
            np.zeros(motors),
        )

    def dump(self, brain: Mona, interface: Interface) -> Any:
        instincts = decode(brain.genome, interface)
        return MonaGenome(instincts=instincts).model_dump(exclude_defaults=True)

    def load(self, brain: Mona, interface: Interface, data: Any) -> None:
        encode(MonaGenome.check(data).instincts, interface, brain.genome)

    def describe(self, brain: Mona, interface: Interface) -> str:
        return notation.write(decode(brain.genome, interface))


def read_instincts(text: str) -> tuple[Any, dict[str, Any]]:
    """The genome data in an instinct file, and the settings that make room for it."""
    instincts = notation.parse(text)
    crowded = len(instincts) > MonaSettings().max_instincts
    settings = {"brain.max_instincts": len(instincts)} if crowded else {}
    return MonaGenome(instincts=instincts).model_dump(), settings
