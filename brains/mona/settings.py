"""Mona's settings."""

from typing import Self

from pydantic import model_validator

from animarium.core.settings import BREEDING, Settings, setting

MAX_INSTINCTS = 2000


class VariationSettings(Settings):
    """What shapes a genome and its mutation."""

    min_instincts: int = setting(
        20, "The fewest instincts in a random genome.", 0, MAX_INSTINCTS, needs=BREEDING
    )
    max_instincts: int = setting(30, "The most instincts in a genome.", 1, MAX_INSTINCTS)
    replace_rate: float = setting(
        0.02, "Chance that mutation replaces each instinct.", 0, 1, needs=BREEDING
    )
    tweak_rate: float = setting(
        0.1, "Chance that it changes one field of each instinct.", 0, 1, needs=BREEDING
    )
    add_rate: float = setting(
        0.3, "Chance that it adds an instinct, new or a changed copy.", 0, 1, needs=BREEDING
    )
    drop_rate: float = setting(0.2, "Chance that it drops an instinct.", 0, 1, needs=BREEDING)
    copy_rate: float = setting(
        0.0, "Chance that it replaces an instinct by a changed copy of one.", 0, 1, needs=BREEDING
    )
    sparse: bool = setting(
        False, "A random stimulus names few senses, however many there are.", needs=BREEDING
    )
    strong_goals: bool = setting(
        False, "Random goal values have sizes of 4 to 200, not 0 to 10.", needs=BREEDING
    )

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min_instincts > self.max_instincts:
            raise ValueError("brain.min_instincts cannot be above brain.max_instincts")
        return self
