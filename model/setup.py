"""A world, a brain, a genome and every setting, resolved and checked in one place."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

from animarium.brains.genome_file import GenomeFile, GenomeName, brain_for, read_genome
from animarium.brains.interface import Brain, Interface
from animarium.brains.kind import AnyBrainKind
from animarium.brains.registry import BrainName
from animarium.core import plugins
from animarium.core.errors import InputError, unknown
from animarium.core.files import place
from animarium.core.settings import (
    BREEDING,
    PRESETS,
    SAVING,
    Flat,
    as_declared,
    declared_name,
    dotted,
    flatten,
    needed_by,
    validate,
    within,
)
from animarium.model.ga_settings import shrunk_to_fit
from animarium.model.registry import WorldName, find_world
from animarium.model.selections.registry import SELECTION, plugged_in, selection_in
from animarium.model.sizing import sized
from animarium.model.world import AnyWorldKind, World

EARLIER, GENOME, CHOSEN = "earlier run", "genome", "chosen"

type Layer = dict[str, tuple[Any, str]]
"""For each of some settings, its value and the source of that value."""


@dataclass
class Setup:
    """Everything but the seed that decides a result. Make one with `resolve`.

    The fields are what was asked for, and all else is derived from them.
    """

    world: AnyWorldKind
    brain: AnyBrainKind
    genome: GenomeFile | None
    preset: str
    chosen: Flat
    inherited: Layer = field(default_factory=dict)  # from an earlier run, or this one's record
    files: dict[str, GenomeFile] = field(default_factory=dict)  # species' genomes, by path
    evolving: bool = False  # made for an evolution, which may leave learning off
    of_species: str = ""  # its name, if this is one of another setup's species

    def __post_init__(self) -> None:
        """Merge the layers. Later wins, and a setting that none has keeps its declared default."""
        world, brain, genome = self.world, self.brain, self.genome
        self._preset = {**world.presets.get(self.preset, {}), **brain.presets.get(self.preset, {})}
        usual = layer(brain.defaults, "brain")
        usual |= layer({**world.defaults, **world.suggestions.get(brain.name, {})}, "world")
        usual |= layer(self._preset, "preset")
        self.selection = selection_in(_values(usual | self.inherited), self.chosen)
        if self.preset == "default":
            trials = self.selection.defaults.get("evolution.trials", 1)
            usual |= layer(sized(world, brain, trials, self.evolving), "length of a life")
        usual |= layer(self.selection.defaults, "selection")
        classes = (world.settings, brain.settings, self.selection.Settings)
        self.sections = dict(zip(("world", "brain", "evolution"), classes, strict=True))

        entries = [*self.inherited.items()]  # not a dict, since a name may be spelt in two ways
        if genome is not None:
            with place(genome.source):
                as_declared(genome.settings, self.sections)
            senses = world.made_for(genome.interface) if genome.interface else {}
            entries += layer({**genome.settings, **senses}, GENOME).items()
        entries += layer(self.chosen, CHOSEN).items()
        own = {declared_name(name, self.sections) or "": entry for name, entry in entries}
        if population := own.get("evolution.population"):
            usual |= layer(shrunk_to_fit(_values(usual), population[0]), "evolution.population")
        merged = usual | own

        self.world_settings: Any = validate("world", world.settings, _values(merged))
        self.brain_settings: Any = validate("brain", brain.settings, _values(merged))
        self.evolution = validate("evolution", self.selection.Settings, _values(merged))
        values = flatten("world", self.world_settings) | flatten("brain", self.brain_settings)
        values |= flatten("evolution", self.evolution)
        self.in_force = {k: (v, merged.get(k, (v, "declared"))[1]) for k, v in values.items()}
        self.species: dict[str, Setup] = {}

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            raise AttributeError(f"a Setup's {name} is fixed: `resolve` makes a changed copy")
        super().__setattr__(name, value)

    def checked(self, named: Collection[object] | None, folder: Path, where: object = "") -> Self:
        """With its species, once it is sure to run. Paths start from `folder`."""
        for name in self.world.species:
            self._add_species(name, named, folder)
        as_declared(self.chosen, self.sections, *(own.sections for own in self.species.values()))
        with place(where or self.world.name):
            self.world.check(self)
        for own in self.species.values() or [self]:
            own.new_brain()
        return self

    def _add_species(self, name: str, named: Collection[object] | None, folder: Path) -> None:
        """Later wins: the species' genome file, the `brain.*` choices, its own section."""
        prefix, world = f"world.{name}_", self.world
        brain, path = (self.in_force[prefix + part][0].strip() for part in ("brain", "genome"))
        with place(prefix + "genome"):
            if path and path not in self.files:
                self.files[path] = GenomeFile.read(folder / path)
        file = self.files[path] if path else None
        with place(prefix + ("brain" if brain else "genome")):
            shared = (brain or (file.brain if file else "")) in ("", self.brain.name)
            kind = brain_for(self.brain if shared else brain or None, file, named)
        if file is None and self.genome and kind.name == self.brain.name:
            senses = {n: world.interface_of(n, self.world_settings) for n in world.species}
            fits = [n for n in senses if senses[n] == self.genome.interface]
            file = self.genome if name in fits or not fits else None  # or it is for other species
        with place(prefix + "settings"):
            typed = within(prefix + "settings", self.in_force)
            section = {"brain." + k.removeprefix("brain."): entry for k, entry in typed.items()}
            section = as_declared(section, {"brain": kind.settings})
            chosen = {**self.chosen, **{k: v for k, (v, why) in section.items() if why == CHOSEN}}
            given = (kind, file, self.preset, chosen, self.inherited | section)
            self.species[name] = own = Setup(world, *given, of_species=name)
        for spelling in typed:
            del self.in_force[f"{prefix}settings.{spelling}"]
        for setting, entry in within("brain", own.in_force).items():
            self.in_force[f"{prefix}settings.{setting}"] = entry
            if self.in_force.get(f"brain.{setting}", entry)[0] != entry[0]:
                del self.in_force[f"brain.{setting}"]  # not true of every animal

    @cached_property
    def interface(self) -> Interface:
        if self.of_species:
            return self.world.interface_of(self.of_species, self.world_settings)
        return self.world.interface(self.world_settings)

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting, by dotted name. Each species has all of its brain's in its section."""
        return _values(self.in_force)

    @property
    def sources(self) -> dict[str, str]:
        return {name: source for name, (_, source) in self.in_force.items()}

    @property
    def choices(self) -> dict[str, Any]:
        """The settings that come from the user, by way of a genome or an earlier run too."""
        return {k: v for k, (v, why) in self.in_force.items() if why in (EARLIER, GENOME, CHOSEN)}

    def idle(self, choice: str, mode: str) -> str:
        """Why choosing a setting, the brain, the genome or the preset has no effect, if so."""
        choice = declared_name(choice, self.sections) or choice
        section, _, name = choice.partition(".")
        for species, own in self.species.items():
            if (theirs := choice.removeprefix(f"world.{species}_settings.")) != choice:
                return own.idle(f"brain.{theirs.removeprefix('brain.')}", mode)
        if self.species and section != "world":
            each = self.species.values()
            reasons = [self._bypassed(choice, own) or own.idle(choice, mode) for own in each]
            return reasons[0] if all(reasons) else ""
        if choice == "preset" and self.preset != "default":
            return self._idle_preset(mode)
        if section == "evolution" and mode != "evolve":
            return "nothing evolves by generations here"
        owners: Any = {"world": self.world, "brain": self.brain, "evolution": self.selection}
        if section in owners and (reason := owners[section].idle(name, self)) is not None:
            return str(reason)
        needs = needed_by(choice, self.sections)
        if needs == BREEDING:
            return "" if mode == "evolve" or self.of_species else "nothing is bred here"
        if needs == SAVING:
            return "it shows only in the files of `animarium run --out`" if mode == "run" else ""
        switch = needs if "." in needs else f"{section}.{needs}"
        on, source = self.in_force.get(switch, (False, CHOSEN))
        if on:  # the switch may itself depend on another
            return self.idle(switch, mode)
        # Who chose the switch knows of it, and may be sweeping both.
        return "" if source == CHOSEN else f"{switch} is off (set by the {source})"

    def _bypassed(self, choice: str, own: "Setup") -> str:
        """Why a choice for all species does not reach this one."""
        if choice == "brain" and own.brain.name != self.brain.name:
            return "every species has another brain"
        if choice == "genome" and own.genome is not self.genome:
            return "every species has another brain, or a genome of its own"
        name = declared_name(choice, own.sections)
        if choice.startswith("brain.") and not name:
            return "no species has that brain"
        if name in own.inherited and own.inherited[name][1] == CHOSEN:
            return "every species has a value of its own"
        return ""

    def _idle_preset(self, mode: str) -> str:
        if not self._preset:
            return f"it has no values for {self.brain.name} in {self.world.name}"
        heeded = {k: v for k, v in self._preset.items() if not self.idle(k, mode)}
        sources, settings = self.sources, self.settings
        lost = [sources.get(k) == GENOME and settings[k] != v for k, v in heeded.items()]
        return "the genome's own settings win over the preset's" if lost and all(lost) else ""

    def new_world(self) -> World:
        return cast(World, self.world.build(self.world_settings))

    def new_brain(self) -> Brain:
        """A brain with the genome, if there is one. It has yet to be born."""
        brain: Brain = self.brain.build(self.interface, self.brain_settings)
        if self.genome is not None:
            self.genome.load_into(self.brain, brain, self.interface)
        return brain

    def genome_of(self, brain: Brain) -> GenomeFile:
        """The genome of a brain made by `new_brain`, ready to save or to run."""
        file = GenomeFile.of(self.brain, brain, self.interface, self.brain_settings)
        file.world = self.world.name
        return file


def layer(values: Flat, source: str) -> Layer:
    return {name: (value, source) for name, value in values.items()}


def _values(entries: Layer) -> dict[str, Any]:
    return {name: value for name, (value, _) in entries.items()}


def resolve(
    world: WorldName | Setup,
    brain: BrainName | None = None,
    genome: GenomeName = None,
    preset: str | None = None,
    settings: Flat | None = None,
    *,
    after: Setup | None = None,
    mode: str | None = None,
    named: Collection[object] | None = None,
    folder: Path = Path(),
) -> Setup:
    """Check what the user asked for, and fill in the rest.

    Given a `Setup`, the other arguments are changes to it. The brain, the preset and the choices
    of the earlier run `after` carry over. With `mode`, "run", "save" (a run in a folder) or
    "evolve", a choice that would have no effect is refused. A study or the app judges that itself:
    it gives the classes that the user has `named`, and the `folder` where its paths start.
    """
    given, file, evolving = dotted(settings or {}), read_genome(genome), mode == "evolve"
    asked = [k for k, v in (("brain", brain), ("genome", genome), ("preset", preset)) if v]
    for value, option in [(world, "--world"), *plugged_in(given)]:
        plugins.require_named(value, named, option)
    if isinstance(world, Setup):
        if brain is not None or preset is not None:
            raise InputError("a Setup already has its brain and preset")
        if file is None and not given and (world.evolving or not evolving):
            return world
        brain_for(world.brain, file)
        chosen = {name: value for name, value in world.chosen.items() if name not in given} | given
        changes: Any = {"genome": file or world.genome, "evolving": evolving or world.evolving}
        setup = replace(world, chosen=chosen, files={**world.files}, **changes)
        setup.checked(named, folder)
    else:
        kind, implied = find_world(world, folder)
        if any(declared_name(name, {"world": kind.settings}) in implied for name in given):
            raise InputError(f"{world} and world.map both give the map: leave one out")
        preset = (preset or (after.preset if after else "default")).lower()
        if preset not in PRESETS:
            raise unknown("preset", preset, PRESETS)
        own = brain_for(brain or (after.brain if after else None), file, named)
        inherited = _carried_over(after, kind, own, file) if after else {}
        setup = Setup(kind, own, file, preset, {**implied, **given}, inherited, evolving=evolving)
        setup.checked(named, folder, world if implied else "")
    for choice in [*asked, *given] if mode and named is None else ():
        if reason := setup.idle(choice, mode or ""):
            raise InputError(f"{'the ' * (choice in asked)}{choice} would have no effect: {reason}")
    return setup


def _carried_over(
    earlier: Setup, world: AnyWorldKind, brain: AnyBrainKind, genome: GenomeFile | None
) -> Layer:
    if genome is not None:
        raise InputError("a genome and an earlier run both say where to start: give one of them")
    if brain.name != earlier.brain.name:
        raise InputError(f"the earlier run's brain is {earlier.brain.name}, not {brain.name}")
    kept = {k: v for k, v in earlier.choices.items() if not k.startswith("world.")}
    if SELECTION in kept:  # a class may have no name by which it could be found again
        kept[SELECTION] = earlier.selection
    return layer({**kept, **world.made_for(earlier.interface)}, EARLIER)
