"""What Mona learns and how fast, as the tables of docs/mona.md and docs/cue-maze.md.

    uv run benchmarks/mona_learning.py [PART...] [--mazes MAP...] [--instincts FILE...]

The parts are cues, mazes, changes, monkeys and speed.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from scipy import ndimage

from animarium import resolve, run_trials
from animarium.core.stream import Purpose
from animarium.model.trials import Arena

APPENDIX = Path(__file__).parent.parent / "examples" / "appendix.instincts"
SEED, SIDE, BARRIERS = 2006, 7, 0.3


def mazes(count, look_alikes):
    """Connected mazes the size of Maze5, with or without cells whose surroundings are alike."""
    rng, found = np.random.default_rng(SEED), []
    while len(found) < count:
        free = np.pad(rng.random((SIDE, SIDE)) > BARRIERS, 1)
        cells = np.where(free, ".", "#")
        cells[tuple(rng.choice(np.argwhere(free)))] = "G"
        sights = [cells[y - 1 : y + 2, x - 1 : x + 2].tobytes() for y, x in np.argwhere(free)]
        connected = ndimage.label(free, np.ones((3, 3)))[1] == 1
        if connected and look_alikes == (len(set(sights)) < len(sights)):
            found.append("\n".join(map("".join, cells)))
    return found


def lives(world, count, genome=None, **settings):
    return run_trials(resolve(world, genome=genome, settings=settings), count, SEED).trials


def report(name, trials):
    late = trials["late_score"]
    print(f"| {name} | {late.mean():.3f} ± {late.std():.3f} | {late.min():.2f} |", flush=True)


def cues(_):
    for count, corridor in ((1, 10), (1, 50), (2, 10), (2, 50)):
        for levels in range(3):
            trials = lives(
                "cue-maze", 30, world_cues=count, world_corridor=corridor, brain_levels=levels
            )
            report(f"{count} cues, corridor {corridor}, {levels} levels", trials)


def all_mazes(args):
    for path in args.mazes:
        report(path, lives(path, 20, world_diagonal=True))
    for look_alikes, levels in ((False, 2), (True, 2), (True, 0)):
        options = {"world_diagonal": True, "brain_levels": levels}
        trials = [lives("landmarks", 1, world_map=m, **options) for m in mazes(30, look_alikes)]
        name = f"30 mazes {'with' if look_alikes else 'without'} look-alikes, {levels} levels"
        report(name, np.concatenate(trials))


def changes(_):
    for world in ("moving-goal", "flowers", "landmarks-adjacent", "landmarks-spaced"):
        report(world, lives(world, 30))


def monkeys(args):
    for path in args.instincts:
        for avoidance in (True, False):
            solved = [
                (
                    lives(world, 4000, path, brain_learning=on, brain_avoidance=avoidance)["goals"]
                    > 0
                )
                for world in ("monkey", "monkey-scrambled")
                for on in (False, True)
            ]
            shares = "{:.3f} -> {:.3f} | {:.3f} -> {:.3f}".format(*np.mean(solved, axis=1))
            print(f"| {Path(path).stem}, avoidance {avoidance} | {shares} |", flush=True)


def speed(args):
    """Microseconds a step of processor time, once a monkey has 50 learned mediators."""
    full = {"brain.learning": True, "brain.max_mediators": 50, "world.steps": 3000}
    for genome in (None, *args.instincts):
        arena = Arena(resolve("monkey-scrambled", genome=genome, settings=full))
        spent = steps = 0
        for trial in range(200):
            arena.start_own(SEED, trial, 1, Purpose.TRIALS)
            while arena.advance(20) and arena.brain.state["learned"] < 50:
                pass
            began = time.process_time()
            if made := arena.advance(1000):
                steps, spent = steps + made, spent + time.process_time() - began
        if steps:
            name = Path(genome).stem if genome else "no instincts"
            print(f"| {name} | {spent / steps * 1e6:.2f} µs | {steps:,} steps |", flush=True)


PARTS = {"cues": cues, "mazes": all_mazes, "changes": changes, "monkeys": monkeys, "speed": speed}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", choices=PARTS)
    parser.add_argument("--mazes", nargs="+", default=[], help="map files")
    parser.add_argument("--instincts", nargs="+", default=[APPENDIX], help="instinct files")
    arguments = parser.parse_args()
    for part in arguments.parts or PARTS:
        PARTS[part](arguments)
