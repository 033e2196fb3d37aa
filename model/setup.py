"""A world, a brain, a genome and every setting, resolved and checked in one place."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from animarium.brains.genome_file import GenomeFile
from animarium.brains.interface import Brain, Interface
from animarium.brains.kind import AnyBrainKind
from animarium.brains.registry import BrainName, find_brain
from animarium.core import plugins
from animarium.core.errors import InputError, quote, unknown
from animarium.core.files import Checked, place
from animarium.core.settings import PRESETS, Flat, Settings, check_names, dotted, flatten, validate
from animarium.model.evolution.settings import EvolutionSettings, shrunk_to_fit
from animarium.model.registry import WorldName, find_world, worlds
from animarium.model.world import AnyWorldKind, World

type GenomeName = str | Path | GenomeFile | None


@dataclass(frozen=True)
class Setup:
    """Everything but the seed that decides a result. Make one with `resolve`."""

    world: AnyWorldKind
    brain: AnyBrainKind
    genome: GenomeFile | None
    preset: str
    world_settings: Any
    brain_settings: Any
    evolution: EvolutionSettings

    @cached_property
    def interface(self) -> Interface:
        return self.world.interface(self.world_settings)

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting, by dotted name."""
        return {
            **flatten("world", self.world_settings),
            **flatten("brain", self.brain_settings),
            **flatten("evolution", self.evolution),
        }

    def changes(self) -> dict[str, Any]:
        """The settings that differ from what the world, brain and preset give by themselves."""
        usual = resolve(self.world, self.brain, None, self.preset).settings
        return {name: value for name, value in self.settings.items() if usual[name] != value}

    def new_world(self) -> World:
        world: World = self.world.build(self.world_settings)
        return world

    def new_brain(self) -> Brain:
        """A brain with the genome, if there is one. It has yet to be born."""
        brain: Brain = self.brain.build(self.interface, self.brain_settings)
        if self.genome is not None:
            self.genome.load_into(self.brain, brain, self.interface)
        return brain

    def genome_of(self, brain: Brain) -> GenomeFile:
        """The genome of a brain made by `new_brain`, ready to save or to run."""
        return GenomeFile.of(self.brain, brain, self.interface, self.brain_settings)

    def stored(self) -> "StoredSetup":
        return StoredSetup(
            world=self.world.name,
            brain=self.brain.name,
            preset=self.preset,
            settings=self.settings,
            genome=self.genome,
        )


def resolve(
    world: WorldName | Setup,
    brain: BrainName | None = None,
    genome: GenomeName = None,
    preset: str | None = None,
    settings: Flat | None = None,
) -> Setup:
    """Check what the user asked for, and fill in the rest.

    Later wins: the declaration, the brain's defaults, what the world suggests, the preset, the
    genome file, `settings`. Given a `Setup`, the other arguments are changes to it.
    """
    given = dotted(settings or {})
    if isinstance(world, Setup):
        if brain is not None or preset is not None:
            raise InputError("a Setup already has its brain and preset")
        if genome is None and not given:
            return world
        file = _read(genome)
        kept = {**world.settings, **(file.settings if file else {})}
        kept |= shrunk_to_fit(kept, given) | given
        return resolve(world.world, world.brain, file or world.genome, world.preset, kept)

    world_kind, implied = find_world(world)
    file = _read(genome)
    brain_kind = brain_for(brain, file)
    preset = (preset or "default").lower()
    if preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    sections: dict[str, type[Settings]] = {
        "world": world_kind.settings,
        "brain": brain_kind.settings,
        "evolution": EvolutionSettings,
    }
    check_names(given, sections)
    values = {
        **brain_kind.defaults,
        **world_kind.defaults,
        **world_kind.suggestions.get(brain_kind.name, {}),
        **world_kind.presets.get(preset, {}),
        **brain_kind.presets.get(preset, {}),
        **implied,
    }
    if file is not None:
        values |= file.settings
        with place(file.source):
            check_names(file.settings, sections)
            validate("brain", brain_kind.settings, values)
    values |= shrunk_to_fit(values, given) | given
    setup = Setup(
        world_kind,
        brain_kind,
        file,
        preset,
        validate("world", world_kind.settings, values),
        validate("brain", brain_kind.settings, values),
        validate("evolution", EvolutionSettings, values),
    )
    if world_kind.solitary:  # building finds a bad map or genome before any work starts
        with place(world if implied else world_kind.name):
            setup.new_world()
        setup.new_brain()
    return setup


def _read(genome: GenomeName) -> GenomeFile | None:
    return GenomeFile.read(Path(genome)) if isinstance(genome, str | Path) else genome


def brain_for(name: BrainName | None, file: GenomeFile | None) -> AnyBrainKind:
    """The brain that is named, or else the one that the genome implies, or else Mona."""
    if file is None:
        return find_brain(name or "mona")
    with place(file.source):
        if name is None:
            require_named(file.brain, (), "--brain")
            return find_brain(file.brain)
    kind = find_brain(name)
    if kind.name != file.brain:
        raise InputError(f"{file.source}: made for the brain {quote(file.brain)}, not {kind.name}")
    return kind


def require_named(name: str, named: Collection[object], option: str) -> None:
    """Importing runs code, so a module that a file names must be named by the user as well."""
    if plugins.is_reference(name) and name not in named:
        raise InputError(f"this needs the code in {name}. If you trust it, add {option} {name}")


class StoredSetup(Checked):
    """A `Setup` as plain data that needs no other file."""

    world: str
    brain: str
    preset: str
    settings: dict[str, Any]
    genome: GenomeFile | None = None

    def require_trust(self, named: Collection[object]) -> None:
        """`named` holds each `module:Name` that the user has named."""
        require_named(self.world, named, "--world")
        species = [str(v).strip() for k, v in dotted(self.settings).items() if k.endswith("_brain")]
        for brain in (self.brain, *species):
            require_named(brain, named, "--brain")

    def restore(self, named: Collection[object] = ()) -> Setup:
        """The `Setup` again."""
        self.require_trust(named)
        if not plugins.is_reference(self.world) and self.world not in worlds():
            raise unknown("world", self.world, worlds())
        return resolve(self.world, self.brain, self.genome, self.preset, self.settings)
