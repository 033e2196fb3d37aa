"""Steps of experience that Mona and ACS2 need for near-shortest paths, in the same mazes.

    uv run --with pyalcs==1.5 benchmarks/mona_acs2.py MAZE... [--seeds 5]

`--with` keeps PyALCS out of the project's environment. Both learn in Animarium's world, with
diagonal moves. Every so often each is tested from every start, with learning and exploration
off and the test's steps not counted. Paths are near-shortest when their mean is within a tenth
of the best. ACS2 gets the usual eight cells and eight moves. Mona gets all that the world
offers, which adds a useless action and two senses that only multiply its percepts.
"""

import argparse
import random
from types import SimpleNamespace

import numpy as np
from lcs import Perception
from lcs.agents.acs2 import ACS2, Configuration
from lcs.strategies.action_selection import choose_action

from animarium import resolve
from animarium.brains.mona.builder import Network
from animarium.core.jit import fast
from animarium.core.stream import Purpose, new_stream
from animarium.model.trials import Arena

NEAR, EPISODE, MOST_STEPS, MOVES = 1.1, 50, 10_000, 8


class Maze:
    """The world as PyALCS expects it, and the test that both learners take."""

    def __init__(self, setup, seed):
        self.world, self.rng = fast(setup.new_world()), new_stream(seed)
        self.percept = np.zeros(len(setup.interface.senses), np.int64)
        self.allowed = np.ones(len(setup.interface.actions), np.bool_)
        self.action_space = SimpleNamespace(sample=lambda: random.randrange(MOVES))
        self.world.reset(self.rng)
        census, options = self.world.field.census, setup.world_settings
        self.starts = self.world.field.starts[: census["starts"]]
        self.shortest = options.goal_reward / (census["pace"] + options.move_cost)
        self.steps = self.episode_steps = 0

    def cells(self):
        self.world.sense(self.percept, self.allowed)
        return tuple(map(str, self.percept[1 : 1 + MOVES]))

    def reset(self):
        self.world.next_round(self.rng)
        self.episode_steps = 0
        return self.cells()

    def step(self, action):
        goal = self.world.act(action, self.rng).goal
        self.steps, self.episode_steps = self.steps + 1, self.episode_steps + 1
        return self.cells(), 1000 * goal, goal or self.episode_steps == EPISODE, {}

    def passes(self, new_walker):
        """Whether walkers, each a function from the cells around to a move, are near-shortest."""
        left = NEAR * self.shortest * len(self.starts)
        for start in self.starts:
            walk, arrived = new_walker(), False
            self.world.state["place"], self.world.state["gained"] = start, True  # as after a goal
            while not arrived:
                arrived, left = self.world.act(walk(self.cells()), self.rng).goal, left - 1
                if left < 0:
                    return False
        return True


def acs2_steps(setup, seed, **options):
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (PyALCS draws from it)
    maze, agent = Maze(setup, seed), ACS2(Configuration(MOVES, MOVES, **options))

    def walk(cells):
        return choose_action(agent.population.form_match_set(Perception(cells)), MOVES, 0.0)

    while maze.steps < MOST_STEPS:
        # `explore` would restart ACS2's clock at each call.
        agent._run_trial_explore(maze, maze.steps)
        if maze.steps % 100 < maze.episode_steps and maze.passes(lambda: walk):
            break
    return maze.steps


def mona_steps(setup, seed):
    arena, maze = Arena(setup), Maze(setup, seed)
    arena.start_own(seed, 0, 1, Purpose.TRIALS)

    def new_walker():
        frozen.birth(maze.rng)
        return lambda _: frozen.choose(maze.percept, maze.allowed, maze.rng)

    while arena.advance(100):
        network = Network.of(arena.brain, setup.interface)
        network.settings["brain.learning"] = False
        frozen = fast(network.brain())
        maze.world.state["resource"] = arena.world.state["resource"]
        if maze.passes(new_walker):
            break
    return int(arena.life.whole["steps"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mazes", nargs="+", help="map files")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--epsilon", type=float, default=0.8, help="PyALCS's own default is 0.5")
    parser.add_argument("--beta", type=float, default=0.2, help="PyALCS's own default is 0.05")
    args = parser.parse_args()
    print(f"Median steps (range) over {args.seeds} seeds, and at most {MOST_STEPS:,}\n")
    print("| Maze | Mona | ACS2 |\n|---|---|---|")
    for path in args.mazes:
        setup = resolve(path, settings={"world.diagonal": True, "world.steps": MOST_STEPS})
        seeds, rates = range(args.seeds), {"epsilon": args.epsilon, "beta": args.beta}
        found = (
            [mona_steps(setup, s) for s in seeds],
            [acs2_steps(setup, s, **rates) for s in seeds],
        )
        cells = [f"{np.median(n):,.0f} ({min(n):,} to {max(n):,})" for n in found]
        print(f"| {path} | {' | '.join(cells)} |", flush=True)
