"""What `run`, `evolve` and `resume` share: bringing runs to their end, and printing the results."""

from argparse import Namespace
from dataclasses import replace
from typing import NoReturn

from animarium.commands.output import move_to, print_json, progress, resumable
from animarium.core import workers
from animarium.model.folders import Folder, resume_command
from animarium.model.run import Result, Run


def finish(runs: list[Run], args: Namespace) -> None:
    cores, first = workers.usable(args.workers), runs[0]
    folder = first.folder.parent if first.folder and len(runs) > 1 else first.folder
    processes = min(cores, len(runs))
    reached = {run.seed: 0 for run in runs}
    bar = progress(len(runs) * first.length, first.UNIT)

    def advance(news: tuple[int, int, str]) -> None:
        seed, done, remark = news
        bar.set_postfix_str(remark, refresh=False)
        move_to(bar, bar.n + max(0, done - reached[seed]))
        reached[seed] = max(done, reached[seed])

    jobs = (replace(run, threads=cores // processes) for run in runs)
    with bar, resumable(resume_command(folder, first.setup) if folder else ()):
        results = dict(workers.spread(_work, jobs, processes, _lost, on_news=advance))
    data, totals = first.report([(run, results[run.seed]) for run in runs])
    if args.json:
        print_json(data)
    else:
        lines = [line for run in runs for line in results[run.seed].lines(run.setup)]
        print(*lines, *totals, *[f"Saved in {folder}"] * bool(folder), sep="\n")


def _work(run: Run) -> tuple[int, Result]:
    result = Folder.finish(run, lambda now: workers.report((run.seed, now.done, now.remark)))
    if run.folder:
        from animarium.visualization.runs import save_pictures  # not needed for a quick run

        save_pictures(run, run.folder, result)
    return run.seed, result


def _lost(run: Run) -> NoReturn:
    raise OSError(f"the worker for seed {run.seed} was killed twice, perhaps for lack of memory")
