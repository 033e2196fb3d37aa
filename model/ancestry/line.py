"""`ancestry`, for a folder or a model."""

from collections.abc import Collection
from pathlib import Path

from animarium.core import workers
from animarium.core.errors import InputError, quote
from animarium.core.files import place
from animarium.model.ancestry.ancestor import Ancestor, OnProgress
from animarium.model.ancestry.in_ecosystem import line_in
from animarium.model.ancestry.in_evolution import Descent
from animarium.model.ecosystem.ecosystem import Ecosystem
from animarium.model.ecosystem.run import EcosystemRun
from animarium.model.evolution.checkpoint import Checkpoint
from animarium.model.evolution.model import EvolutionModel
from animarium.model.evolution.pedigree import PEDIGREE
from animarium.model.evolution.run import Evolution
from animarium.model.folders import Folder
from animarium.model.run import CHECKPOINT, Run


def ancestry(
    source: str | Path | EvolutionModel | Run,
    *,
    trials: int | None = None,
    species: str | None = None,
    named: Collection[object] = (),
    threads: int | None = None,
    on_progress: OnProgress = lambda done, total: None,
) -> list[Ancestor]:
    """The champion's line of descent, oldest first, from a run's folder or from a model.

    Each ancestor has `trials` held-out trials. Before the end of a run, the fittest survivor stands
    for the champion. An ecosystem has one for each `species`. `named` holds each `module:Name` of
    your own that a folder may import.
    """
    run = only_run(Path(source), named) if isinstance(source, str | Path) else source
    threads = workers.usable(threads)
    if isinstance(run, EcosystemRun) and run.folder:
        if trials is not None:
            raise InputError("trials would have no effect: in an ecosystem, the score is offspring")
        if not Folder.result(run):
            raise InputError(f"{run.folder}: the run has not ended. `animarium resume` finishes it")
        return line_in(Ecosystem(run.setup, run.seed, threads), run.folder, species, on_progress)
    if species is not None:
        raise InputError("a species would have no effect: this run is not an ecosystem")
    if isinstance(run, EvolutionModel):
        return _of_model(run).line(trials, threads, on_progress)
    if not isinstance(run, Run):
        raise InputError(f"an ancestry needs a run's folder or an EvolutionModel, not {quote(run)}")
    if not (isinstance(run, Evolution) and run.folder):
        raise InputError(f"{run.folder}: nothing was bred in this run, so it has no ancestry")
    descent = _of_folder(run, run.folder)
    with place(run.folder):
        return descent.line(trials, threads, on_progress)


def only_run(folder: Path, named: Collection[object]) -> Run:
    first, *others = Folder.open(folder, named).runs
    if others:
        raise InputError(
            f"{folder} holds {len(others) + 1:,} runs. Name one, such as {first.folder}"
        )
    return first


def _of_model(model: EvolutionModel) -> Descent:
    genome = model.champion or model.survivor_files()[0]
    last = int(model.survivors.ids[0]) if model.champion_id is None else model.champion_id
    return Descent(model.setup, model.seed, model.pedigree, last, genome)


def _of_folder(run: Run, folder: Path) -> Descent:
    saved = Checkpoint.read(folder / CHECKPOINT)
    if saved.state is None:
        raise InputError(
            f"{folder} was made by an Animarium that kept no ancestry. Evolve it again with the "
            "same seed, or start a line from its survivors with `evolve WORLD --from`"
        )
    ids = saved.state.survivors.members().ids.tolist()
    rank = ids.index(saved.state.champion) if saved.state.champion in ids else 0
    pedigree = saved.state.pedigree(folder)
    if pedigree is None or len(ids) != len(saved.survivors):
        raise InputError(
            f"{folder / PEDIGREE} is lost or damaged. Delete it and {CHECKPOINT}, and `resume`"
        )
    return Descent(run.setup, run.seed, pedigree, ids[rank], saved.survivors[rank])
