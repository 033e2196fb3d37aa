"""`animarium ancestry`: where a champion came from."""

import sys
from argparse import Namespace
from itertools import pairwise

from animarium.commands.arguments import trusted
from animarium.commands.output import move_to, print_json, progress
from animarium.core.errors import InputError
from animarium.core.files import write_csv
from animarium.model.ancestry.ancestor import Ancestor
from animarium.model.ancestry.line import ancestry, only_run
from animarium.model.folders import Folder, locked
from animarium.visualization.ancestry import save_line

TABLE, PICTURE, GENOMES = "ancestry.csv", "ancestry.png", "ancestors"
_MOST_CHANGES = 4


def main(args: Namespace) -> None:
    run = only_run(args.folder, trusted(args))
    if not Folder.result(run):
        raise InputError(f"{args.folder}: the run has not ended. `animarium resume` finishes it")
    with locked(args.folder) as folder, progress(0, "ancestors") as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            move_to(bar, done)

        asked = {"trials": args.trials, "species": args.species, "threads": args.workers}
        line = ancestry(run, **asked, on_progress=advance)
        (folder / GENOMES).mkdir(exist_ok=True)
        rows = []
        for one in line:
            name = f"{GENOMES}/{one.id}.json"  # from the folder, which may be moved
            if genome := one.genome:
                genome.write(folder / name)
            rows.append(one.summary() | {"genome": name if genome else None})
        write_csv(folder / TABLE, rows[0], rows)
        save_line(line, run, folder / PICTURE)
    if lost := sum(one.file is None for one in line):
        print(
            f"animarium: {lost:,} ancestors no longer come out as they did, so the code or the "
            "machine has changed. They have no genomes, and their scores are those of the run",
            file=sys.stderr,
        )
    if args.json:
        rows = [row | {"genome": row["genome"] and str(folder / row["genome"])} for row in rows]
        print_json({"line": rows, "picture": str(folder / PICTURE)})
        return
    first, last = line[0], line[-1]
    print(f"The champion is the last of a line of {len(line):,}.", end=" ")
    print(f"{run.SCORE}: {first.score:.4g} for the founder, {last.score:.4g} for the champion.")
    _print_innovations(line)
    print(f"Saved in {folder}: {PICTURE}, {TABLE}, and each genome in {GENOMES}")


def _print_innovations(line: list[Ancestor]) -> None:
    innovations = ((parent, one) for parent, one in pairwise(line) if one.innovation)
    for number, (parent, one) in enumerate(innovations, 1):
        how = "a mutant" if one.mate is None else f"crossed with {one.mate}"
        gain = f"{parent.score:.3f} to {one.score:.3f}"
        print(f"Innovation {number}, generation {one.generation:,}: {gain} ({one.id}, {how})")
        for change in one.changes[:_MOST_CHANGES]:
            print(f"  {change}")
        if (more := len(one.changes) - _MOST_CHANGES) > 0:
            print(f"  ... and {more:,} more")
