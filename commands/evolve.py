"""`animarium evolve`: one or several runs of the genetic algorithm, in a new folder."""

import statistics
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import pandas as pd

from animarium.brains.genome_file import GenomeFile
from animarium.commands.output import in_words, move_to, print_json, progress, resumable
from animarium.core import workers
from animarium.core.errors import InputError
from animarium.core.files import place
from animarium.model.evolution import saved
from animarium.model.evolution.model import require_evolvable
from animarium.model.folders import RUN_FILE, RunFile, new_folder, read_run
from animarium.model.setup import Setup, resolve

PLOT, ANIMATION = "fitness.png", "champion.gif"


class Job(NamedTuple):
    folder: Path
    setup: Setup
    seed: int
    founders: list[GenomeFile]
    threads: int


def main(args: Namespace) -> None:
    settings = dict(args.set)
    if args.generations:
        settings["evolution.generations"] = args.generations
    if args.earlier:
        setup, founders = _continued(args, settings)
    else:
        setup, founders = resolve(args.world, args.brain, args.genome, args.preset, settings), []
    require_evolvable(setup)
    seeds = [args.seed + k for k in range(args.runs or len(founders) or 1)]
    run = saved.run_file(setup, seeds, founders)
    with new_folder(args.out, f"{setup.world.name}-{setup.brain.name}") as folder:
        run.write(folder / RUN_FILE)
        finish(folder, run, setup, args)


def _continued(args: Namespace, settings: dict[str, Any]) -> tuple[Setup, list[list[GenomeFile]]]:
    """The earlier run's brain, preset and own choices carry over, unless they are given anew."""
    if args.genome:
        raise InputError("--from and --genome both say where to start: give one of them")
    earlier = read_run(args.earlier)
    if earlier.command != "evolve":
        raise InputError(f"{args.earlier}: --from needs a folder made by `evolve`")
    folders = saved.run_folders(args.earlier, earlier.seeds)
    founders = [saved.read_checkpoint(folder).survivors for folder in folders]
    with place(args.earlier):
        before = earlier.setup.restore((args.world, args.brain))
    if args.brain and resolve(args.world, args.brain).brain.name != before.brain.name:
        raise InputError(f"{args.earlier}: its brain is {before.brain.name}, not {args.brain}")
    chosen = {k: v for k, v in before.changes().items() if not k.startswith("world.")}
    setup = resolve(args.world, before.brain, None, args.preset or before.preset, chosen | settings)
    brain = setup.new_brain()
    with place(args.earlier):
        for file in (file for files in founders for file in files):
            file.load_into(setup.brain, brain, setup.interface)
    return setup, founders


def finish(folder: Path, run: RunFile, setup: Setup, args: Namespace) -> None:
    """Bring every run in `folder` to its end, and print the results."""
    with place(folder / RUN_FILE):
        founders = saved.Options.check(run.options).founders or [[]]
    cores = workers.usable(args.workers)
    processes = min(cores, len(run.seeds))
    jobs = [
        Job(where, setup, seed, founders[k % len(founders)], cores // processes)
        for k, (seed, where) in enumerate(
            zip(run.seeds, saved.run_folders(folder, run.seeds), strict=True)
        )
    ]
    reached = dict.fromkeys(run.seeds, 0)
    bar = progress(len(jobs) * setup.evolution.generations, "generations")

    def advance(news: tuple[int, int, float]) -> None:
        seed, generation, score = news
        if generation > reached[seed]:
            bar.set_postfix_str(f"survivors score {score:.2f}", refresh=False)
            move_to(bar, bar.n + generation - reached[seed])
            reached[seed] = generation

    with bar, resumable(f"resume {folder}"):
        done = workers.spread(_work, jobs, processes, _lost, on_news=advance)
        found = {result["seed"]: result for result in done}
    results = [found[seed] for seed in run.seeds]
    if args.json:
        print_json({"runs": results})
    else:
        _print(results, folder)


def _work(job: Job) -> dict[str, Any]:
    def tell(row: dict[str, Any]) -> None:
        workers.report((job.seed, row["generation"], row["survivors_score"]))

    result = saved.evolve_in(*job, on_generation=tell)
    champion = job.folder / saved.CHAMPION
    # Matplotlib would hold up the first generation by a third of a second.
    from animarium.visualization.animation import save_animation
    from animarium.visualization.plots import save_fitness_plot

    if not (job.folder / PLOT).exists():
        history = pd.read_csv(job.folder / saved.HISTORY)
        title = f"{job.setup.brain.name} in {job.setup.world.name}, seed {job.seed}"
        save_fitness_plot(history, result.held_out, title, job.folder / PLOT)
    if not (job.folder / ANIMATION).exists():
        save_animation(resolve(job.setup, genome=champion), job.seed, job.folder / ANIMATION)
    return {**result.model_dump(), "seed": job.seed, "champion": str(champion)}


def _lost(job: Job) -> NoReturn:
    raise OSError(f"the worker for seed {job.seed} was killed twice, perhaps for lack of memory")


def _print(results: list[dict[str, Any]], folder: Path) -> None:
    for run in results:
        print(
            f"Seed {run['seed']}, {run['generations']:,} generations in {run['seconds']:.1f} s. "
            f"Held out, the champion {in_words(run['held_out'])}"
        )
    if len(results) > 1:
        for name in ("solved", "score"):
            values = [run["held_out"][name] for run in results]
            print(f"Mean {name}: {statistics.mean(values):.3f} (SD {statistics.stdev(values):.3f})")
    print(f"Saved in {folder}")
