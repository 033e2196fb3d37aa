"""Evolve: start, stop and continue a run, with its curves as they grow."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import solara

from animarium.brains.genome_file import GenomeFile
from animarium.core.errors import InputError
from animarium.model.evolution.checkpoint import HISTORY, Checkpoint
from animarium.model.evolution.run import CHAMPION, Evolution
from animarium.model.folders import Folder
from animarium.model.run import CHECKPOINT, Run
from animarium.model.setup import Setup, resolve
from animarium.visualization.app import runs
from animarium.visualization.app.champion import AncestryPanel, DissectionPanel
from animarium.visualization.app.desk import lab
from animarium.visualization.app.following import (
    Opener,
    Progress,
    folder_of,
    open_run,
    run_progress,
    show,
    use_progress,
)
from animarium.visualization.app.forms import (
    ChoicesBar,
    Command,
    GenomeChoice,
    SettingsForm,
    offered,
)
from animarium.visualization.app.labels import label
from animarium.visualization.app.repeat import MAP, as_typed, command
from animarium.visualization.app.widgets import (
    Box,
    Button,
    Choice,
    Figure,
    Heading,
    Hint,
    Parts,
    Words,
)
from animarium.visualization.charts import Series, line_chart
from animarium.visualization.runs.evolution import are_shares
from animarium.visualization.shapes import BLUE, GREEN, ORANGE, Picture

_FIRST_SPAN = 200  # generations on the axis, until a longer run needs more
_HUGE = 1e18  # no score is so great, and a chart could not draw it
_CURVES = {
    "survivors_score": ("Survivors' score, as selected", BLUE),
    "mean_score": ("Population's score", ORANGE),
    "solved": ("Population's share solved", GREEN),
}

_part = solara.reactive("")


class _Shown(NamedTuple):
    """One seed of a folder."""

    saved: Folder
    run: Run
    curves: dict[str, list[float]]
    held_out: dict[str, Any]

    @property
    def folder(self) -> Path:
        return Path(self.run.folder or "")


@solara.component
def EvolvePage() -> None:
    now, folder = lab.value, folder_of("evolve")
    ChoicesBar(genome=False)
    with Box("evolve"):
        with Box("column"):
            StartPanel()
            with Box("card still"):
                Opener("evolve", Evolution)
        with Box("card run"):
            if folder:
                RunPanel(folder).key(str(folder))
            else:
                Heading("No run is open")
                Hint("Start one, or open one that was made here or on the command line.")
                Figure(_chart({}, now.breeding.evolution.generations), "chart stale")
    Command("evolve", now.breeding, now.seed)


def _start(setup: Setup, seed: int, *more: object) -> None:
    name = f"{setup.world.name}-{setup.brain.name}"
    show("evolve", runs.start(command("evolve", setup, seed, *more), name))


@solara.component
def StartPanel() -> None:
    def start() -> None:
        now = lab.settled()
        Evolution(now.breeding, now.seed).check()
        _start(now.breeding, now.seed)

    with Box("card starter"):
        with Box("row"):
            Heading("A new run")
            Box("gap")
            Button("Start", start, "main")
        if lab.value.setup.brain.evolves:
            GenomeChoice("Start from", "founder", "Random genomes")
        SettingsForm(lab, "evolve")


def _read(folder: Path, seed: int | None) -> Progress:
    saved = open_run(folder)
    run = next((run for run in saved.runs if run.seed == seed), saved.runs[0])
    held, curves = getattr(Folder.result(run), "held_out", {}), _curves(Path(run.folder or ""))
    done = len(curves.get("generation", ()))
    words = f"generation {done:,} of {run.length:,}."
    if held:
        pace = f", in {held['mean_steps']:.1f} steps a goal" if held.get("mean_steps") else ""
        words = (
            f"The champion solved {held['solved']:.1%} of {held['trials']:,} trials "
            f"that selection never saw{pace}, and scored {held['score']:.3f}."
        )
    return run_progress(saved, done * len(saved.runs), words, _Shown(saved, run, curves, held))


def _curves(folder: Path) -> dict[str, list[float]]:
    path, names = folder / HISTORY, ["generation", *_CURVES]
    try:
        table = pd.read_csv(path, usecols=names, dtype=float, encoding="utf-8-sig")
    except FileNotFoundError:
        return {}
    except ValueError:
        table = None
    if table is None or not (table.abs() < _HUGE).all(axis=None):
        raise InputError(f"{path}: damaged; it needs numbers in the columns {', '.join(names)}")
    return {name: table[name].tolist() for name in names}


@solara.component
def RunPanel(folder: Path) -> None:
    router = solara.use_router()
    seed: solara.Reactive[int | None] = solara.use_reactive(None)
    now = use_progress(folder, lambda: _read(folder, seed.value), seed.value)
    if not now:
        return
    shown: _Shown = now.found
    run, seeds = shown.run, shown.saved.asked.seeds

    def watch(title: str, file: GenomeFile) -> None:
        title = f"{title} of {shown.folder}"
        lab.change(lambda old: old.as_in(run.setup, old.seed).with_genome(title, file))
        router.push("/")

    def watch_best() -> None:
        if shown.held_out:
            watch("Champion", GenomeFile.read(shown.folder / CHAMPION))
        else:
            saved = Checkpoint.read(shown.folder / CHECKPOINT)
            watch(f"Best in generation {len(saved.history):,}", saved.survivors[0])

    def go_further() -> None:
        """`--from` breeds from every seed, and keeps every setting but the world's."""
        own = {k: v for k, v in run.setup.chosen.items() if k.startswith("world.")}
        setup = resolve(run.setup.world, settings=own, after=run.setup)
        _start(setup, max(seeds) + 1, "--from", folder)

    with Box("row head"):
        Heading(f"{run.setup.brain.name} in {run.setup.world.name}, seed {run.seed}")
        if len(seeds) > 1:
            Choice("Seed shown", str(run.seed), map(str, seeds), lambda n: seed.set(int(n)))
        Box("gap")
        if now.finished:
            Button(f"Evolve {run.length:,} more", go_further)
        words = "Watch the champion" if shown.held_out else "Watch the best so far"
        Button(words, watch_best, "main", disabled=not shown.curves)
    parts: dict[str, Callable[[], object]] = {
        "Curves": lambda: Figure(_chart(shown.curves, run.length), "chart"),
        "How it was made": lambda: _HowItWasMade(shown),
    }
    if shown.held_out:
        parts["Ancestry"] = lambda: AncestryPanel(run, watch)
        parts["Dissection"] = lambda: DissectionPanel(run, watch)
    parts[Parts(parts, _part)]()
    parents = ", ".join(map(str, _parents(shown)))
    Hint(f"Saved in {folder}." + f" Bred from the survivors of {parents}." * bool(parents))


def _parents(shown: _Shown) -> list[Path]:
    paths, here = map(Path, shown.saved.asked.options.parents), Path.cwd()
    return [path.relative_to(here) if path.is_relative_to(here) else path for path in paths]


def _HowItWasMade(shown: _Shown) -> None:
    setup, asked = shown.run.setup, shown.saved.asked
    names = [d.name for d in offered(lab.value, setup, "evolve")] + [MAP] * (MAP in setup.chosen)
    values, sources = setup.settings, setup.sources
    with Box("scrolls making"):
        Words("Started from", "hint")
        Words(
            "Survivors" if shown.run.founders else "A genome" if setup.genome else "Random genomes"
        )
        Words(f"preset {setup.preset}", "hint")
        for name in sorted(names, key=lambda name: name not in setup.choices):
            Words(label(name), "hint")
            Words(as_typed(values[name]), "value")
            Words(sources[name].replace("declared", ""), "hint")
    more: list[object] = ["--runs", len(asked.seeds)] * (len(asked.seeds) > 1)
    if parents := _parents(shown):
        more += ["--from", parents[0].parent if len(parents) > 1 else parents[0]]
    Command("evolve", setup, asked.seeds[0], *more, words="This run")


def _chart(curves: dict[str, list[float]], generations: int) -> Picture:
    names = list(_CURVES)[: 3 if are_shares(curves.get("survivors_score", [])) else 2]
    series = [Series(*_CURVES[name], curves.get(name, [])) for name in names]
    done = curves.get("generation", [])
    end = min(generations, max(_FIRST_SPAN, 2 * len(done)))
    return line_chart(done, series, "Generation", (860, 420), end)


PAGES = ((3, "evolve", "Evolve", EvolvePage),)
