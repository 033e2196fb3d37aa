"""A world, a brain, genomes and settings, as one value. Each page shows a setup made of it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator

from animarium.brains.genome_file import GenomeFile
from animarium.core.errors import InputError, unknown
from animarium.core.files import Checked, place
from animarium.core.settings import Declaration, Flat, declarations, dotted
from animarium.model.ga_settings import EvolutionSettings
from animarium.model.run import Run
from animarium.model.selections.registry import SELECTION
from animarium.model.setup import GENOME, Setup, resolve
from animarium.model.trial_run import Trials
from animarium.model.trials import MAX_TRIALS
from animarium.visualization.app.labels import FIRST
from animarium.visualization.app.offer import BRAINS, WORLDS, require_offered, worlds_for

MAX_REPLICATES = 1000
MAX_SEED = 2**62  # the most that `--seed` takes


class Value(Checked):
    """Never altered: a change makes a new one, and Undo goes back to the old."""

    def but(self, **changes: Any) -> Self:
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        return self.model_construct(**fields | changes)


class Specimen(Value):
    """A genome on the shelf, and those of its instincts that are switched off."""

    file: GenomeFile
    off: list[int] = []

    @model_validator(mode="after")
    def _has_instincts(self) -> Self:
        genome = self.file.genome
        if self.off and not (isinstance(genome, dict) and type(genome.get("instincts")) is list):
            raise ValueError("it has no instincts to switch off")
        return self

    @property
    def instincts(self) -> list[dict[str, Any]]:
        return list(self.file.genome.get("instincts", []))

    @cached_property
    def expressed(self) -> GenomeFile:
        """The genome that a brain is given."""
        if not self.off:
            return self.file
        on = [instinct for k, instinct in enumerate(self.instincts) if k not in self.off]
        return with_instincts(self.file, on)


def with_instincts(file: GenomeFile, instincts: list[dict[str, Any]]) -> GenomeFile:
    """Mona's genome with other instincts, and any built or learned mediators as they were."""
    return file.model_copy(update={"genome": file.genome | {"instincts": instincts}})


class Draft(Checked):
    """What was typed or painted, and why it is not in force."""

    text: str
    problem: str


class Bookmark(Checked):
    """The step on show. It alone is altered in place, since it changes on every frame."""

    step: int = Field(default=0, ge=0)


class Lab(Value):
    """What Watch, Edit and Evolve work on.

    `settings`, `drafts` and `sweeps` are filed by `owner`, and then by the setting's name.
    """

    RUN: ClassVar[type[Run]] = Trials
    """It takes the worlds in which `animarium run` makes such a run."""
    PLOTTED: ClassVar[tuple[str, ...]] = ("score", "late_score", "solved")
    """What a study of it plots, unless that is left to the world."""

    world: str
    brain: str = "mona"
    preset: str = "default"
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    trials: int = Field(default=0, ge=0, le=MAX_TRIALS)  # with 0, as many as the world suggests
    replicates: int = Field(default=5, ge=1, le=MAX_REPLICATES)
    shelf: dict[str, Specimen] = {}
    genome: str = ""  # a title on the shelf
    founder: str = ""  # the same, for evolution to start from
    settings: dict[str, dict[str, Any]] = {}
    drafts: dict[str, dict[str, Draft]] = {}
    sweeps: dict[str, dict[str, list[bool | int | float | str]]] = {}
    bookmark: Bookmark = Bookmark()

    def owner(self, name: str) -> str:
        """What a setting belongs to. Each world and each brain keeps its own, for coming back."""
        pair = f"{self.brain} in {self.world}"
        section, _, own = name.partition(" ")[0].partition(".")
        if section == "evolution" and own not in EvolutionSettings.model_fields:
            return f"{self.settings.get(pair, {}).get(SELECTION, 'truncation')} of {pair}"
        return {"world": self.world, "brain": self.brain, "evolution": pair}.get(section, "all")

    def current[T](self, filed: dict[str, dict[str, T]]) -> dict[str, T]:
        """The entries of `settings`, `drafts` or `sweeps` that belong to this world and brain."""
        entries = ((owner, *entry) for owner, own in filed.items() for entry in own.items())
        return {name: value for owner, name, value in entries if owner == self.owner(name)}

    def filing(self, field: str, entries: Flat) -> Self:
        """With these entries in `settings`, `drafts` or `sweeps`. None takes one out."""
        filed = {owner: dict(own) for owner, own in getattr(self, field).items()}
        for name, value in entries.items():
            own = filed.setdefault(self.owner(name), {})
            own[name] = value
            if value is None:
                del own[name]
        return self.but(**{field: {owner: own for owner, own in filed.items() if own}})

    def with_settings(self, values: Flat) -> Self:
        return self.filing("drafts", dict.fromkeys(values)).filing("settings", values)

    @property
    def specimen(self) -> Specimen | None:
        return self.shelf.get(self.genome)

    @cached_property
    def setup(self) -> Setup:
        """What `animarium run` would be given."""
        return self._resolved(self.genome, "run")

    @cached_property
    def breeding(self) -> Setup:
        """What `animarium evolve` would be given."""
        return self._resolved(self.founder, "evolve")

    def _resolved(self, title: str, mode: str) -> Setup:
        """Settings that have no effect just now are left out, since a command would refuse them."""
        kinds = (WORLDS[self.world], BRAINS[self.brain], self._file(title), self.preset)
        chosen = self._chosen()
        while True:
            setup = resolve(*kinds, chosen, mode=mode, named=list(BRAINS))
            heeded = {name: value for name, value in chosen.items() if not setup.idle(name, mode)}
            if len(heeded) == len(chosen):
                return setup
            chosen = heeded

    def _chosen(self) -> dict[str, Any]:
        return dict(dotted(self.current(self.settings)))

    def _file(self, title: str) -> GenomeFile | None:
        if title and title not in self.shelf:
            raise unknown("genome", title, self.shelf)
        return self.shelf[title].expressed if title else None

    def checked(self) -> Self:
        """Raise `InputError` unless every page can run this."""
        require_offered("world", self.world)
        require_offered("brain", self.brain)
        for title in {self.genome, self.founder}:
            if (one := self.shelf.get(title)) and one.off:  # a setup sees only those that are on
                resolve(WORLDS[self.world], "mona", one.file)
        self.setups()
        return self

    def setups(self) -> list[Setup]:
        """All that its pages run."""
        return [self.setup, self.breeding]

    def declared(self, setup: Setup, mode: str) -> list[Declaration]:
        """The settings of one of those setups that have an effect."""
        sections = ("evolution", "world", "brain")
        found = (d for section in sections for d in declarations(section, setup.sections[section]))
        return [d for d in found if not setup.idle(d.name, mode)]

    def foremost(self) -> list[str]:
        """The settings that matter most."""
        return list(FIRST)

    def suitable(self, setup: Setup) -> list[str]:
        """The titles of the genomes for this brain and these senses."""
        wanted = (setup.brain.name, setup.interface)
        return [
            t for t, one in self.shelf.items() if (one.file.brain, one.file.interface) == wanted
        ]

    def moved(self, **choices: str) -> Self:
        """With another world or brain. A genome that no longer suits gives way to one that does."""
        bare = self.but(**choices, genome="", founder="")
        suitable = ["", *bare.suitable(bare.setup)]
        genome = self.genome if self.genome in suitable[1:] else suitable[-1]
        return bare.but(genome=genome, founder=self.founder * (self.founder in suitable))

    def shelving(self, title: str, file: GenomeFile) -> tuple[Self, str]:
        """With the genome on the shelf, and the title that it has there."""
        specimen, titles = Specimen(file=file), self._titles(title or "Untitled")
        title = next(t for t in titles if t not in self.shelf or _same(self.shelf[t], specimen))
        return self.but(shelf=self.shelf | {title: specimen}), title

    def free_title(self, title: str) -> str:
        return next(free for free in self._titles(title) if free not in self.shelf)

    def _titles(self, title: str) -> Iterator[str]:
        return (f"{title} ({k})" if k > 1 else title for k in range(1, len(self.shelf) + 2))

    def with_genome(self, title: str, file: GenomeFile) -> Self:
        """With a genome from outside. One for other senses moves the lab to where it has them."""
        with place(file.source):
            require_offered("brain", file.brain)
        refusals = []
        for lab in self._homes(file):
            try:
                trial = lab.but(shelf={"new": Specimen(file=file)}, genome="new")
                new, title = lab.shelving(title, _tidied(file, trial.setup))
                return new.but(genome=title).checked()
            except InputError as error:
                refusals.append(error)
        raise refusals[0]

    def _homes(self, file: GenomeFile) -> Iterator[Self]:
        """The labs in which a genome may fit: this world, the genome's own, and then the others.

        Each is also tried with each value of its yes-or-no settings, which may alter the senses.
        """
        others = sorted(worlds_for(self.RUN), key=lambda name: name != file.world)
        for world in dict.fromkeys([self.world, *others]):
            same = (world, file.brain) == (self.world, self.brain)
            lab = self if same else self.but(world=world, brain=file.brain, founder="")
            yield lab
            for switch in declarations("world", WORLDS[world].settings) if file.interface else ():
                for value in (True, False) if switch.type is bool else ():
                    yield lab.with_settings({switch.name: value}).but(founder="")

    def as_in(self, run: Setup, seed: int) -> Self:
        """With the world, the brain and the settings of a run, but for those of evolution."""
        lab = self.but(world=run.world.name, brain=run.brain.name, preset=run.preset, seed=seed)
        theirs = {k: v for k, v in run.choices.items() if run.sources[k] != GENOME}
        values = dict.fromkeys(lab.current(lab.settings)) | theirs
        values = {k: v for k, v in values.items() if not k.startswith("evolution.")}
        return lab.but(genome="", founder="").with_settings(values)


def _tidied(file: GenomeFile, setup: Setup) -> GenomeFile:
    """The genome as the app would save it: with the world's spellings, and its senses listed."""
    tidy = setup.genome_of(setup.new_brain())
    return tidy.model_copy(update={"settings": file.settings})


def _same(one: Specimen, other: Specimen) -> bool:
    return one.model_dump() == other.model_dump()
