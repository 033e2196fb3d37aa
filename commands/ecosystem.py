"""`animarium run` and `resume` in a world of many animals."""

from argparse import Namespace
from collections.abc import Collection, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from animarium.commands.output import move_to, print_json, progress, resumable
from animarium.core.errors import InputError
from animarium.core.files import Checked, place
from animarium.model.folders import RUN_FILE, RunFile, new_folder, versions
from animarium.model.setup import Setup, StoredSetup
from animarium.model.worlds.predator_prey import contest, results
from animarium.model.worlds.predator_prey.ecosystem import Ecosystem
from animarium.model.worlds.predator_prey.saved import RESULT, Recorder, Result
from animarium.visualization.plots import new_figure, save

PLOT = "populations.png"
_PLOT_POINTS = 5000
_MAKE_AGAIN = "Without that file, `resume` makes the run again"


class Options(Checked):
    trace: bool
    species: tuple[StoredSetup, StoredSetup]
    """With their genomes, so that `resume` needs no file outside the folder."""


def run(setup: Setup, args: Namespace) -> None:
    if args.trials not in (None, 1):
        raise InputError(
            f"{setup.world.name} has no trials: world.steps sets the length of its one run, "
            "and `study` repeats runs"
        )
    ecosystem = Ecosystem(setup, args.seed)
    if not (args.out or args.trace):
        _show(_live(ecosystem, None, False), None, args.json)
        return
    prey, predators = (own.stored() for own in ecosystem.species)
    asked = RunFile(
        command="run",
        setup=setup.stored(),
        seeds=[args.seed],
        options=Options(trace=args.trace, species=(prey, predators)).model_dump(),
        versions=versions(),
    )
    with new_folder(args.out, f"run-{setup.world.name}") as folder:
        asked.write(folder / RUN_FILE)
        _show(_live(ecosystem, folder, args.trace), folder, args.json)


def resume(
    folder: Path, asked: RunFile, setup: Setup, named: Collection[object], as_json: bool
) -> None:
    if (folder / RESULT).exists():
        try:
            summary = Result.read(folder / RESULT).summary
        except InputError as error:
            raise InputError(f"{error}. {_MAKE_AGAIN}") from None
    else:
        with place(folder / RUN_FILE):
            options = Options.check(asked.options)
            prey, predators = (own.restore(named) for own in options.species)
            if {prey.world, predators.world} != {setup.world}:
                raise InputError("a species is set up for another world")
            ecosystem = Ecosystem(setup, asked.seeds[0], (prey, predators))
        summary = _live(ecosystem, folder, options.trace)
    try:
        _show(summary, folder, as_json)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError(f"{folder / RESULT}: damaged. {_MAKE_AGAIN}") from None


def _live(ecosystem: Ecosystem, folder: Path | None, trace: bool) -> dict[str, Any]:
    """Run to the end, and return the summary."""
    with ExitStack() as stack:
        bar, recorder = stack.enter_context(progress(ecosystem.length, "ticks")), None

        def show_progress() -> None:
            now = ecosystem.census
            bar.set_postfix_str(f"{now['prey']} prey, {now['predators']} predators", refresh=False)
            move_to(bar, ecosystem.tick)

        if folder:
            stack.enter_context(resumable(f"resume {folder}"))
            recorder = stack.enter_context(
                closing(Recorder(ecosystem, folder, trace, show_progress))
            )
        while not ecosystem.finished:
            ecosystem.step()
            show_progress()
            if recorder:
                recorder.note()
        bar.close()
        summary = results.summary(ecosystem)
        if contests := ecosystem.settings.contests:
            with progress(contests, "contests") as tests:
                summary |= contest.against_founders(ecosystem, contests, tests.update)
        if folder and recorder:
            _plot(ecosystem, folder / PLOT)
            recorder.finish(summary)
    return summary


def _plot(ecosystem: Ecosystem, path: Path) -> None:
    history = ecosystem.history[:: 1 + ecosystem.tick // _PLOT_POINTS]
    figure, axes = new_figure(
        f"{ecosystem.setup.world.name}, seed {ecosystem.seed}", "Tick", "Animals"
    )
    for name, own in zip(("prey", "predators"), ecosystem.species, strict=True):
        label = f"{name.capitalize()} ({own.brain.name})"
        axes.plot(history["tick"], history[name], linewidth=1, label=label)
    axes.set_ylim(bottom=0)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    save(figure, path)


def _show(summary: Mapping[str, Any], folder: Path | None, as_json: bool) -> None:
    if as_json:
        print_json(summary)
        return
    print("After {ticks:,} ticks: {prey:,} prey and {predators:,} predators".format(**summary))
    for name in ("prey", "predators"):
        if (tick := summary[f"{name}_extinct_at"]) is not None:
            print(f"The {name} died out at tick {tick:,}")
    if summary["outcome"] == "full":
        print("The world is full, so the run stopped there. Raise world.capacity to go further")
    print(
        "Births: {prey_births:,} prey, {predator_births:,} predators. "
        "Kills: {kills:,}, of which {pack_kills:,} by packs. Calls: {calls:,}".format(**summary)
    )
    for name, prefix in (("Prey", "prey"), ("Predators", "predator")):
        if f"{prefix}_gain" in summary:
            print(f"{name}: {_verdict(summary, prefix)}")
    print("{steps:,} animal-steps in {seconds:.2f} s".format(**summary))
    print(f"Saved in {folder}" if folder else "Add --out DIR to save lineages and genomes")


def _verdict(summary: Mapping[str, Any], prefix: str) -> str:
    descendants, founders, gain, error = (summary[f"{prefix}_{part}"] for part in contest.PARTS)
    if summary["outcome"] == "full":
        return "a full world has no room to test them against their founders"
    if descendants is None:
        return "too few are left to test against their founders"
    ratio = "" if gain is None else f", a ratio of {gain:.2f}"
    ratio += "" if error is None else f" (standard error {error:.2f})"
    return f"descendants left {descendants:.2f} offspring each and founders {founders:.2f}{ratio}"
