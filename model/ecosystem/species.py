"""Species, and the settings that every world of many animals has."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import create_model

from animarium.agents.ecosystem import Animal
from animarium.brains.interface import Interface, is_whole
from animarium.core.errors import InputError, quote, unknown
from animarium.core.settings import SAVING, Section, setting
from animarium.model.world import WorldSettings

MAX_ANIMALS = 10**8


@dataclass(frozen=True)
class Species:
    """What its animals sense and can do, and how many there are at the start."""

    interface: Interface
    start: int = 100
    plural: str = ""
    """Names the setting and the column that hold its numbers. By default, its name and an s."""
    agent: type[Animal] = Animal
    """The class of its Mesa agents."""


class HabitatSettings(WorldSettings):
    """What every world of many animals declares."""

    steps: int = setting(1000, "The length of a run, in ticks.", 1, 10**7)
    size: int = setting(30, "The width and height of the torus.", 3, 20_000)
    capacity: int = setting(
        0, "Room for each species, or 0 for ample. A run that fills it stops.", 0, MAX_ANIMALS
    )
    lifespan: int = setting(400, "The age, in ticks, at which an animal dies.", 1, 10**5)
    founders: Literal["random", "blank"] = setting(
        "random", "The first animals' genomes, if no file gives them. Blank Mona has no instincts."
    )
    mutation: float = setting(1.0, "Chance that a newborn's genome is mutated.", 0, 1)
    contests: int = setting(
        0, "How often to test descendants against their founders, after the run.", 0, 1000
    )
    saved_genomes: int = setting(
        20, "How many genomes of each species to save.", 1, 10**6, needs=SAVING
    )
    eras: int = setting(
        10, "How often in a run to archive genomes, for `tournament`.", 0, 1000, needs=SAVING
    )


def checked_species(declared: object) -> dict[str, Species]:
    """A world's `species`, each with its plural."""
    if not isinstance(declared, Mapping):
        raise InputError('`species` must be a dict, such as {"ant": Species(interface)}')
    for name, species in declared.items():
        if not (isinstance(species, Species) and isinstance(species.interface, Interface)):
            raise InputError(f"species[{name!r}] must be a Species(Interface(...))")
        for word in (name, species.plural or name):
            if not (isinstance(word, str) and word.isidentifier() and word[0].islower()):
                raise InputError(f"name a species with one word in lower case, not {quote(word)}")
        if not (is_whole(species.start) and 0 <= species.start <= MAX_ANIMALS):
            raise InputError(f"species[{name!r}] cannot start with {quote(species.start)} animals")
        if not (isinstance(species.agent, type) and issubclass(species.agent, Animal)):
            raise InputError(f"the agent of species[{name!r}] must be a subclass of Animal")
    return {name: replace(s, plural=s.plural or f"{name}s") for name, s in declared.items()}


def species_number(species: Mapping[str, Species], word: str) -> int:
    """The number of the species that a user names, in the singular or the plural."""
    numbers = {own.plural.lower(): k for k, own in enumerate(species.values())}
    numbers |= {name.lower(): k for k, name in enumerate(species)}
    if str(word).lower() not in numbers:
        raise unknown("species", word, species)
    return numbers[word.lower()]


def with_species(
    base: type[HabitatSettings], species: Mapping[str, Species], owner: type
) -> type[HabitatSettings]:
    """`base`, and for each species its numbers, its brain, its genome and its brain's settings."""
    fields: dict[str, Any] = {}
    for name, own in species.items():
        many = own.plural
        if many in base.model_fields or many in fields:
            raise InputError(f"world.{many} counts a species, so nothing else can have that name")
        start = setting(own.start, f"How many {many} there are at the start.", 0, MAX_ANIMALS)
        fields |= {
            many: (int, start),
            f"{name}_brain": (str, setting("", f"The brain of the {many}, in place of --brain.")),
            f"{name}_genome": (str, setting("", f"A genome file for the first {many}.")),
            f"{name}_settings": (Section, setting({}, f"The value of brain.NAME for the {many}.")),
        }
    made = create_model("AllSettings", __base__=base, __module__=owner.__module__, **fields)
    made.__qualname__ = f"{owner.__qualname__}.AllSettings"  # where pickle will look for it
    return made
