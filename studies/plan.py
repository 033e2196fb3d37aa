"""A study with every condition spelt out and checked, needing no other file."""

import itertools
import math
from collections.abc import Collection, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from pydantic import Field

from animarium.brains.genome_file import GenomeFile
from animarium.core.errors import InputError, unknown
from animarium.core.files import Checked, Document, place
from animarium.core.settings import declared_name
from animarium.model.folders import versions
from animarium.model.run import Run
from animarium.model.run_kinds import run_kind
from animarium.model.setup import Setup, resolve
from animarium.model.stored_setup import StoredSetup
from animarium.studies.description import (
    CHOICES,
    MAX_RUNS,
    Description,
    Group,
    Mode,
    Presentation,
    Stage,
    Value,
    read_description,
)

MAX_CONDITIONS = 10_000


class PlannedStage(Checked):
    name: str
    mode: Mode
    trials: int
    setup: StoredSetup
    species: list[StoredSetup] = Field(default=[], exclude=True)  # in version 1

    def model_post_init(self, _: object) -> None:
        self.setup.absorb(self.species)


class Condition(Checked):
    """One cell of the study. `factors` are the values that set it apart in its group."""

    group: str
    factors: dict[str, Value]
    genome: str | None
    stages: list[PlannedStage] = Field(min_length=1)

    @property
    def name(self) -> str:
        factors = [f"{name}={value}" for name, value in self.factors.items()]
        return ", ".join(filter(None, [self.group, *factors]))

    def label(self, stage: PlannedStage) -> str:
        """How plots and claims call one stage of this condition."""
        parts = [self.name, stage.name if len(self.stages) > 1 else ""]
        return " / ".join(filter(None, parts)) or "all"


class Plan(Document):
    FORMAT, VERSION = "animarium-study", 2

    digest: str = Field(default="", exclude=True)  # in version 1
    seed: int = Field(ge=0, le=2**62)
    presentation: Presentation
    conditions: list[Condition]
    genomes: dict[str, GenomeFile]
    versions: dict[str, str]

    def goes_on_as(self, asked: "Plan") -> bool:
        """Whether both call for the same runs. A later Animarium may know more settings."""
        unsettled = {"__all__": {"stages": {"__all__": {"setup": {"settings", "sources"}}}}}
        aside: Any = {"presentation": True, "versions": True, "conditions": unsettled}
        stages = ([s.setup.settings for c in p.conditions for s in c.stages] for p in (self, asked))
        same = (then.items() <= now.items() for then, now in zip(*stages, strict=True))
        return self.model_dump(exclude=aside) == asked.model_dump(exclude=aside) and all(same)


def make_plan(path: Path, named: Collection[object] = ()) -> Plan:
    """Read a study file. `named` holds each `module:Name` that the user has named."""
    study = read_description(path)
    with place(path):
        groups = study.groups or [Group(name=study.name)]
        count = sum(math.prod(map(len, _axes(_inherit(study, g)).values())) for g in groups)
        if count > MAX_CONDITIONS or count * study.replicates > MAX_RUNS:
            raise InputError(
                f"{count:,} conditions of {study.replicates:,} replicates; "
                f"the limits are {MAX_CONDITIONS:,} conditions and {MAX_RUNS:,} runs"
            )
        planner = _Planner(study, path.parent, named)
        conditions = [condition for group in groups for condition in planner.conditions(group)]
        _check_labels(study, conditions)
        for (_, choice), reason in planner.idle.items():
            if reason:  # the results would bear labels that they had not earned
                raise InputError(f"{choice} would have no effect: {reason}")
    usual = {"title": path.stem, "plot": [*planner.plot], "curves": [*planner.curves] or None}
    return Plan(
        seed=study.seed,
        presentation=Presentation.check(usual | study.presented),
        conditions=conditions,
        genomes=planner.genomes,
        versions=versions(),
    )


def _inherit(study: Description, group: Group) -> Group:
    values = {name: getattr(group, name) or getattr(study, name) for name in Group.model_fields}
    sweep = {k: v for k, v in study.sweep.items() if k not in {*group.set, *group.model_fields_set}}
    values |= {"name": group.name, "set": study.set | group.set, "sweep": sweep | group.sweep}
    return Group.model_construct(**values)


def _axes(group: Group) -> dict[str, list[Any]]:
    return {name: getattr(group, name) or [None] for name in CHOICES} | group.sweep


def _check_labels(study: Description, conditions: list[Condition]) -> None:
    labels: set[str] = set()
    for label in (c.label(stage) for c in conditions for stage in c.stages):
        if label in labels:
            raise InputError(f"{label!r} occurs twice: give each group and stage its own name")
        labels.add(label)
    for claim in study.claims:
        for label in filter(None, (claim.of, claim.minus)):
            if label not in labels:
                raise unknown("condition in a claim", label, sorted(labels)[:50])


class _Planner:
    """Resolves conditions. Paths start from the study's folder."""

    def __init__(self, study: Description, folder: Path, named: Collection[object]) -> None:
        self.study, self.folder, self.named = study, folder, named
        self.genomes: dict[str, GenomeFile] = {}
        self.plot: dict[str, None] = {}  # what these kinds of run usually plot, in order
        self.curves: dict[str, None] = {}
        self.idle: dict[tuple[int, str], str] = {}
        """For each choice of each part of the study, why no run has heeded it so far."""

    def conditions(self, own: Group) -> Iterator[Condition]:
        group = _inherit(self.study, own)
        axes = _axes(group)
        for combination in itertools.product(*axes.values()):
            values = dict(zip(axes, combination, strict=True))
            factors = {k: v for k, v in values.items() if len(axes[k]) > 1 or k in group.sweep}
            condition = Condition.model_construct(
                group=group.name, factors=factors, genome=values["genome"]
            )
            with place(condition.name) if condition.name else nullcontext():
                condition.stages = list(self._stages(own, group, values))
            yield Condition(**dict(condition))

    def _stages(self, own: Group, group: Group, values: dict[str, Any]) -> Iterator[PlannedStage]:
        """After an evolution, `evolve` is like `--from`, and `run` tests its champion."""
        evolved: Setup | None = None
        if (name := values["genome"]) and name not in self.genomes:
            self.genomes[name] = GenomeFile.read(self.folder / name)
        genome = self.genomes.get(name)
        for number, stage in enumerate(group.stages or [Stage()], 1):
            mode, world = stage.mode or group.mode or "run", stage.world or values["world"]
            if world is None:
                raise InputError('it names no world: add a line such as world = "monkey"')
            after = evolved if mode == "evolve" else None
            chosen = group.set | {k: v for k, v in values.items() if k not in CHOICES} | stage.set
            with place(f"stage {number}") if group.stages else nullcontext():
                setup = resolve(
                    world, values["brain"], None if after else genome,
                    stage.preset or values["preset"], chosen,
                    after=after, mode=mode, named=self.named, folder=self.folder,
                )  # fmt: skip
                names = [declared_name(k, setup.sections) or k for k in chosen]
                if twice := [name for name in names if names.count(name) > 1]:
                    raise InputError(f"{twice[0]} is spelt in two ways: keep to one")
                if after and after.interface != setup.interface:
                    raise InputError("it has other senses or actions than the one before")
                run = run_kind(setup.world, mode)(setup, 0)
                run.check()
            if mode == "evolve":
                evolved, genome = setup, setup.genome_of(setup.new_brain())
            self._note_effects((stage, own, self.study), run, mode)
            measures, curves = run.plotted(setup.world)
            self.plot |= dict.fromkeys(measures)
            self.curves |= dict.fromkeys(curves)
            yield PlannedStage(
                name=stage.name or str(number),
                mode=mode,
                trials=stage.trials or group.trials or setup.world.trials,
                setup=StoredSetup.of(setup).model_copy(update={"genome": None}),
            )

    def _note_effects(self, parts: tuple[Stage | Group, ...], run: Run, mode: str) -> None:
        """`parts` are the tables that speak of this run, the innermost first."""
        inner: set[str] = set()
        for part in parts:
            said = {k: v for k in (*CHOICES, "trials") if (v := getattr(part, k, None))}
            said |= part.set | getattr(part, "sweep", {})
            for name, value in said.items():
                if name not in inner:
                    reason = run.NO_TRIALS if name == "trials" else run.setup.idle(name, mode)
                elif isinstance(value, list) and len(value) > 1:
                    reason = "it is swept, but every stage or group sets its own"
                else:
                    continue  # a fallback, which may well go unused
                self.idle[id(part), name] = self.idle.get((id(part), name), reason) and reason
            inner |= said.keys()
