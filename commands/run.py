"""`animarium run`: trials of one brain in one world."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from animarium.commands.output import in_words, move_to, print_json, progress, resumable
from animarium.core.files import as_cell, replacing
from animarium.model.folders import RUN_FILE, RunFile, new_folder, versions
from animarium.model.loop import Log
from animarium.model.setup import Setup, resolve
from animarium.model.trials import Results, run_trials


def main(args: Namespace) -> None:
    setup = resolve(args.world, args.brain, args.genome, args.preset, dict(args.set))
    if not setup.world.solitary:
        from animarium.commands import ecosystem  # which loads Matplotlib

        ecosystem.run(setup, args)
        return
    trials = args.trials or setup.world.trials
    if args.out or args.trace:
        with new_folder(args.out, f"run-{setup.world.name}") as folder:
            results = run_into(folder, setup, trials, args.seed, args.trace)
        show(setup, results, folder, args.json)
    else:
        show(setup, _run(setup, trials, args.seed), None, args.json)


def show(setup: Setup, results: Results, folder: Path | None, as_json: bool) -> None:
    summary = results.summary()
    if as_json:
        print_json(summary)
        return
    print(f"{setup.brain.name} in {setup.world.name}: {in_words(summary)}")
    for name in setup.brain.measures:
        print(f"  {name}: {summary[name]:.3f}")
    print(f"{summary['steps']:,} steps in {summary['seconds']:.2f} s")
    if folder:
        print(f"Saved in {folder}")


def run_into(folder: Path, setup: Setup, trials: int, seed: int, trace: bool) -> Results:
    """Run the trials, and leave their tables in `folder`."""
    RunFile(
        command="run",
        setup=setup.stored(),
        seeds=[seed],
        options={"trials": trials, "trace": trace},
        versions=versions(),
    ).write(folder / RUN_FILE)
    with resumable(f"resume {folder}"), ExitStack() as files:
        on_steps = None
        if trace:
            path = files.enter_context(replacing(folder / "steps.csv"))
            file = files.enter_context(path.open("w", encoding="utf-8", newline=""))
            on_steps = _step_writer(file, setup)
        results = _run(setup, trials, seed, on_steps)
    with replacing(folder / "trials.csv") as path:
        pd.DataFrame(results.columns()).to_csv(path, index=False)
    return results


def _run(
    setup: Setup, trials: int, seed: int, on_steps: Callable[[Log], None] | None = None
) -> Results:
    with progress(trials, "trials") as bar:
        return run_trials(
            setup, trials, seed, on_steps=on_steps, on_progress=lambda n: move_to(bar, n)
        )


def _step_writer(file: TextIO, setup: Setup) -> Callable[[Log], None]:
    def words(codes: Any, names: tuple[str, ...]) -> Any:
        return pd.Categorical.from_codes(codes, pd.Index([as_cell(name) for name in names]))

    def write(log: Log) -> None:
        table = pd.DataFrame({name: log.steps[name] for name in log.steps.dtype.names or ()})
        table["action"] = words(log.steps["action"], setup.interface.actions)
        for k, (sense, values) in enumerate(setup.interface.senses.items()):
            column = f"sense_{sense}" if sense in table else as_cell(sense)
            table.insert(4 + k, column, words(log.percepts[:, k], values))
        table.to_csv(file, header=file.tell() == 0, index=False)

    return write
