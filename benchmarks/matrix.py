"""Times every world with every brain through every interface, at the usual size and ten times it.

    uv run benchmarks/matrix.py [worlds] [sizes] [start] [studies]

Tables go to standard output as Markdown. Costs are microseconds a step, on one core.
"""

import functools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gymnasium
import mesa
import psutil

import animarium
import animarium.model.environments
from animarium.brains.registry import brains
from animarium.core.jit import fast
from animarium.core.stream import new_stream
from animarium.model.registry import worlds
from animarium.model.worlds.landmarks import FIGURE_3

APPENDIX = Path(__file__).parent.parent / "examples" / "appendix.instincts"
SCRATCH = tempfile.TemporaryDirectory()
CLI_STEPS, MESA_SECONDS = 400_000, 0.15


def command(*args, env=None):
    """A command's output, its seconds from start to exit, and its peak megabytes, workers aside."""
    began = time.perf_counter()
    line = [sys.executable, "-m", "animarium.run", *map(str, args)]
    with tempfile.TemporaryFile("w+") as out:
        options = {"cwd": SCRATCH.name, "env": os.environ | (env or {})}
        process = psutil.Popen(line, stdout=out, stderr=subprocess.DEVNULL, **options)
        peak = 0
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        if process.returncode:
            raise SystemExit(f"failed: {' '.join(line)}")
        out.seek(0)
        text = out.read()
    return json.loads(text) if "--json" in args else text, time.perf_counter() - began, peak / 2**20


def table(title, columns, rows):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        cells = [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row]
        print(f"| {' | '.join(cells)} |", flush=True)


def through_cli(setup, *args):
    """Microseconds a step, and peak megabytes."""
    changes = [part for k, v in setup.chosen.items() for part in ("--set", f"{k}={v}")]
    if setup.genome:
        setup.genome.write(Path(SCRATCH.name, "genome.json"))
        changes += ["--genome", "genome.json"]
    if not setup.species and not args:
        args = ("--trials", max(1, CLI_STEPS // setup.world_settings.steps))
    line = ["run", setup.world.name, "--brain", setup.brain.name, *changes, *args, "--json"]
    result, _, peak = command(*line)
    return 1e6 * result["seconds"] / result["steps"], peak


def model_of(setup):
    return setup.world.model or animarium.WorldModel


def steps_of(model):
    return model.tick if not model.setup.species else model.summary()["steps"]


def through_step(setup):
    model_of(setup)(setup, rng=0).step()
    steps, seconds = 0, 0.0
    while seconds < MESA_SECONDS:
        model = model_of(setup)(setup, rng=steps)
        began = time.perf_counter()
        while model.running and time.perf_counter() - began < MESA_SECONDS:
            model.step()
        steps, seconds = steps + steps_of(model), seconds + time.perf_counter() - began
    return 1e6 * seconds / steps


def through_batch_run(setup):
    """Whole `batch_run` calls, with the building of each model."""
    model, parameters = setup.world.model, {"world": [setup]}
    if not setup.species:
        model = animarium.TrialsModel
        parameters["trials"] = max(1, 50_000 // setup.world_settings.steps)
    began = time.perf_counter()
    rows = mesa.batch_run(model, parameters, rng=[0, 1], display_progress=False)
    return 1e6 * (time.perf_counter() - began) / sum(row["steps"] for row in rows)


@functools.cache
def through_gymnasium(name, settings):
    if worlds()[name].species:
        return "-"
    env, steps = gymnasium.make(f"animarium/{name}-v0", **dict(settings)), 5000
    env.step(env.reset(seed=0)[1]["action_mask"].argmax())  # loads the compiled code
    _, info = env.reset(seed=0)
    began = time.perf_counter()
    for step in range(steps):
        allowed = info["action_mask"].nonzero()[0]
        *_, terminated, truncated, info = env.step(allowed[step % len(allowed)])
        if terminated or truncated:
            _, info = env.reset()
    return 1e6 * (time.perf_counter() - began) / steps


def all_interfaces(setup):
    short = () if setup.species else ("--trials", 1)
    through_cli(setup, *short)  # compiles, which takes memory too
    cli, peak = through_cli(setup)
    own = tuple((k, v) for k, v in setup.chosen.items() if k.startswith("world."))
    others = through_step(setup), through_batch_run(setup), through_gymnasium(setup.world.name, own)
    return cli, *others, peak


INTERFACES = ("command line", "`step()`", "`batch_run`", "Gymnasium", "peak MB")


def every_world():
    def rows():
        for world, kind in worlds().items():
            for brain in brains():
                genome = APPENDIX if world.startswith("monkey") and brain == "mona" else None
                settings = {} if not kind.species else {"world.steps": 300}
                setup = animarium.resolve(world, brain, genome, None, settings)
                yield world, brain, *all_interfaces(setup)

    table("Every world and brain", ("world", "brain", *INTERFACES), rows())


def with_instincts(count):
    limits = {"brain.min_instincts": count, "brain.max_instincts": count}
    setup = animarium.resolve("monkey-scrambled", settings=limits)
    brain = setup.new_brain()
    fast(brain).randomize(new_stream(1))
    return animarium.resolve("monkey-scrambled", genome=setup.genome_of(brain))


def ten_times():
    def spaced(brain, **settings):
        return animarium.resolve("landmarks-spaced", brain, settings=settings)

    def widened(n):
        return "\n".join(row + "." * 7 * (n - 1) for row in FIGURE_3.split())

    def herd(n):
        sizes = {"prey": 800 * n, "predators": 200 * n, "size": round(80 * n**0.5), "steps": 300}
        return animarium.resolve(
            "predator-prey", settings={f"world.{k}": v for k, v in sizes.items()}
        )

    cases = {
        "monkey map": lambda n: animarium.resolve(
            "monkey-scrambled", genome=APPENDIX, settings={"world.widen": 19 * (n - 1)}
        ),
        "landmark map, `fs`": lambda n: spaced("fs", world_map=widened(n)),
        "landmark map, `mona`": lambda n: spaced("mona", world_map=widened(n)),
        "instincts (20)": lambda n: with_instincts(20 * n),
        "FSs (2)": lambda n: spaced("fs", brain_systems=2 * n, brain_max_systems=6 * n),
        "life, `fs` (20,000)": lambda n: spaced("fs", world_steps=20_000 * n),
        "life, `mona` (20,000)": lambda n: spaced("mona", world_steps=20_000 * n),
        "animals (1,000)": herd,
    }
    rows = (
        (name, f"{n}x", *all_interfaces(make(n))) for name, make in cases.items() for n in (1, 10)
    )
    table("Ten times the size", ("what grows", "size", *INTERFACES), rows)

    def evolution(name, *args):
        line = ("evolve", "monkey-scrambled", "--preset", "paper", "--workers", 1, *args, "--json")
        result, seconds, peak = command(*line)
        cost = sum(run["seconds"] for run in result["runs"]) / sum(
            r["steps"] for r in result["runs"]
        )
        return name, 1e6 * cost, seconds, peak

    evolution("compiles", "--generations", 1)
    cases = {
        "as in the paper": (),
        "population 10x": ("--set", "evolution.population=200", "--set", "evolution.survivors=100"),
        "runs 10x": ("--runs", 10),
    }
    rows = (evolution(name, *args) for name, args in cases.items())
    table(
        "The paper's GA, 1,000 generations", ("case", "a step", "whole command, s", "peak MB"), rows
    )


def start_up():
    def rows():
        yield "`--help`", "-", command("--help")[1]
        for lines in (
            ("run monkey --trials 1", "run tartarus --trials 1 --set brain.learning=false"),
            ("run cue-maze --trials 1", "run landmarks-adjacent --trials 1"),
            ("run flowers --brain fs --trials 1", "run cue-maze --brain fs --trials 1"),
            ("run predator-prey --set world.steps=1",),
            ("evolve monkey-scrambled --preset paper --generations 1",),
        ):
            with tempfile.TemporaryDirectory() as empty:
                cache = {"NUMBA_CACHE_DIR": empty}
                for k, line in enumerate(lines):
                    times = [command(*line.split(), env=cache)[1] for _ in range(3)]
                    yield f"{'then ' * k}`{line}`", times[0], min(times[1:])

    table("Start-up, in seconds", ("command", "first, compiling", "later"), rows())


def studies():
    def study(name, text, workers):
        Path(SCRATCH.name, f"{name}.toml").write_text(text)
        _, seconds, peak = command("study", f"{name}.toml", "--workers", workers)
        return name, workers, seconds, peak

    long = 'world = "monkey-scrambled"\nmode = "evolve"\npreset = "paper"\nreplicates = 90'
    many = 'world = "monkey-scrambled"\ntrials = 5\nreplicates = {}'
    cases = [(f"90-evolutions-{n}", long, n) for n in (1, 2)]
    cases += [(f"{runs}-runs", many.format(runs), 1) for runs in (1000, 10_000)]
    table("Studies", ("study", "workers", "seconds", "peak MB"), (study(*case) for case in cases))


PARTS = {"worlds": every_world, "sizes": ten_times, "start": start_up, "studies": studies}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
