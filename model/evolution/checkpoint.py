"""An evolution as it stood before its last generation, which `resume` repeats as a check."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from animarium.brains import memories
from animarium.brains.genome_file import GenomeFile
from animarium.core.errors import InputError
from animarium.core.files import Checked, Document, write_csv
from animarium.model.evolution.model import COLUMNS, EvolutionModel
from animarium.model.evolution.pedigree import PEDIGREE, SCORES, Pedigree, Stage, Whole, checksum
from animarium.model.phylogeny import write_phylogeny
from animarium.model.run import CHECKPOINT, require_repeated
from animarium.model.selections.members import BIRTH, Members

HISTORY = "history.csv"


class Facts(Checked):
    """`Members` without their genomes."""

    births: list[tuple[Whole, Whole, Whole, Whole, Whole, Whole]]
    means: dict[str, list[float]]

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if any(len(values) != len(self.births) for values in self.means.values()):
            raise ValueError("each member needs one value of each measure")
        return self

    @classmethod
    def of(cls, members: Members) -> Self:
        means = {name: values.tolist() for name, values in members.means.items()}
        return cls(births=members.births.tolist(), means=means)

    def members(self, genomes: Any = None) -> Members:
        means = {name: np.array(values) for name, values in self.means.items()}
        return Members(genomes, np.array(self.births, BIRTH), means)


class State(Checked):
    """The parents, the selection and the pedigree are as they were before the last generation."""

    generation: Whole
    parents: Facts
    survivors: Facts
    champion: Whole | None
    selection: dict[str, Any]
    next_ids: tuple[Whole, Whole]  # before the last generation, and after it
    stages: list[Stage] = Field(min_length=1)
    pedigree_bytes: Whole
    pedigree_checksum: Whole

    def pedigree(self, folder: Path, *, before: bool = False) -> Pedigree | None:
        """As it was after the last generation, or before it. None if its file is not as saved."""
        path = folder / PEDIGREE
        if not path.is_file() or checksum(path, self.pedigree_bytes) != self.pedigree_checksum:
            return None
        pedigree = Pedigree(self.stages, self.next_ids[0 if before else 1])
        pedigree.path, pedigree.size = path, self.pedigree_bytes
        pedigree.checksum = self.pedigree_checksum
        pedigree.note(self.parents.members(), self.generation - 1)
        if not before:
            pedigree.note(self.survivors.members(), self.generation)
        return pedigree


class Checkpoint(Document):
    FORMAT, VERSION, INDENT, LIMIT = "animarium-checkpoint", 2, None, 2**31

    parents: list[GenomeFile]
    survivors: list[GenomeFile] = Field(min_length=1)
    history: list[dict[str, int | float]] = Field(min_length=1)
    steps: int = Field(default=0, exclude=True)  # in version 1
    seconds: float
    state: State | None = None  # not in version 1

    @field_validator("history")
    @classmethod
    def _whole(cls, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        for number, row in enumerate(rows, 1):
            if row.get("generation") != number or row.keys() != {*COLUMNS, *rows[-1]}:
                raise ValueError(f"generation {number} is missing or incomplete")
        return rows

    def restore(self, model: EvolutionModel, folder: Path) -> None:
        """Put a new model before the last generation. If the pedigree is lost, it starts again."""
        if self.state and (pedigree := self.state.pedigree(folder, before=True)):
            if len(self.parents) != len(self.state.parents.births):
                raise InputError("it has lost or gained a parent")
            model.survivors = self.state.parents.members(model.nursery.load(self.parents))
            model.pedigree, model.history, model.seconds = pedigree, self.history[:-1], self.seconds
            model.examiner.steps = sum(int(row["steps"]) for row in model.history)
            memories.recall(model.selection, self.state.selection)

    def require_same(self, model: EvolutionModel, folder: Path | None) -> None:
        then, now = ([f.genome for f in fs] for fs in (self.survivors, model.survivor_files()))
        same = self.history[-1].items() <= model.history[-1].items() and then == now
        hint = ". `animarium evolve WORLD --from DIR` starts a new run from its survivors"
        require_repeated(folder, f"generation {model.generation}", same, hint)


def saver(model: EvolutionModel, folder: Path) -> Callable[[], None]:
    """Call this before a generation. What it returns saves the run after that generation."""
    parents, pedigree = model.survivors, model.pedigree
    next_id, selection = pedigree.next_id, memories.take(model.selection, "")

    def save() -> None:
        pedigree.flush(folder / PEDIGREE)
        if not model.running:
            write_phylogeny(folder, pedigree.rows(), SCORES)
        state = State(
            generation=model.generation,
            parents=Facts.of(parents),
            survivors=Facts.of(model.survivors),
            champion=model.champion_id,
            selection=selection,
            next_ids=(next_id, pedigree.next_id),
            stages=pedigree.stages,
            pedigree_bytes=pedigree.size,
            pedigree_checksum=pedigree.checksum,
        )
        Checkpoint(
            parents=model.files(parents),
            survivors=model.survivor_files(),
            history=model.history,
            seconds=model.seconds,
            state=state,
        ).write(folder / CHECKPOINT)
        write_csv(folder / HISTORY, model.history[0], model.history)

    return save
