"""`animarium dissect`: which parts of a genome matter."""

from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from animarium.brains.genome_file import brain_for
from animarium.brains.kind import AnyBrainKind
from animarium.commands.arguments import genome_at
from animarium.commands.output import print_json
from animarium.core.errors import InputError
from animarium.core.files import place
from animarium.model.dissection.dissection import dissect
from animarium.model.folders import RUN_FILE, new_folder, read_run, require_empty
from animarium.model.registry import find_world
from animarium.model.setup import Setup, resolve
from animarium.visualization.dissection import PAGE, PRUNED, save

_OF_A_PAIR = ("part", "effect", "low", "high")


def main(args: Namespace) -> None:
    setup = _setup(args)
    if args.out:
        require_empty(args.out)
    with tqdm(unit=" variants", delay=5, mininterval=5) as bar:
        options = {"trials": args.trials, "seed": args.seed, "threads": args.workers}
        dissection = dissect(None, setup, **options, on_test=bar.update)
    with new_folder(args.out, f"dissection-{setup.world.name}") as folder:
        save(dissection, folder)
    if args.json:
        print_json(
            {
                "score": dissection.score,
                "parts": [one._asdict() for one in dissection.parts],
                "pairs": [
                    {name: getattr(one, name) for name in _OF_A_PAIR} for one in dissection.pairs
                ],
                "pruned": str(folder / PRUNED),
                "pruned_score": dissection.pruned_score,
                "page": str(folder / PAGE),
            }
        )
        return
    print(f"The whole genome {setup.world.in_words(dissection.whole)}")
    for one in sorted([*dissection.parts, *dissection.pairs], key=lambda one: one.effect):
        if one.kept or not one.low <= 0 <= one.high:
            print(f"  without {one.part}: {one.effect:+.3f} ({one.low:+.3f} to {one.high:+.3f})")
    if dissection.parts:
        size = f"{sum(one.kept for one in dissection.parts)} of its {len(dissection.parts)} parts"
        print(f"Pruned to {size}, it {setup.world.in_words(dissection.after_pruning)}")
    print(f"Saved in {folder}. Open {folder / PAGE}")


def _setup(args: Namespace) -> Setup:
    """The folder of an evolution stands for its champion, and its world unless another is named."""
    path: Path = args.genome
    genome, settings = genome_at(path), dict(args.set)
    if path.is_dir() and (evolved := _evolved_in(path, args.world, brain_for(args.brain, genome))):
        if args.preset not in (None, evolved.preset):
            raise InputError(
                f"the preset would have no effect: {path} has its own settings. "
                f"Give {genome.source} and --world instead"
            )
        return resolve(evolved, genome=genome, settings=settings, mode="run")
    if not args.world:
        example = genome.world or "monkey"
        raise InputError(f"{path}: name the world to test it in, as in --world {example}")
    return resolve(args.world, args.brain, genome, args.preset, settings, mode="run")


def _evolved_in(folder: Path, world: str | None, brain: AnyBrainKind) -> Setup | None:
    """The setup of the run in `folder`, unless `world` is another than its own."""
    top, asked = read_run(folder)
    stored, named = asked.setup, [brain.name]
    if world:
        kind, own_map = find_world(world)
        if kind.name != stored.world or own_map:
            return None
        named.append(kind.name)
    # Nothing evolves here, so the run's selection and fitness need not be imported.
    stored.settings = {k: v for k, v in stored.settings.items() if not k.startswith("evolution.")}
    with place(top / RUN_FILE):
        return stored.restore(named)
