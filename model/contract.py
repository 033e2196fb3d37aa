"""The check that a brain or a world keeps the contract on which every result rests."""

from collections.abc import Callable
from typing import Any

import numpy as np

from animarium.brains.genome_file import GenomeFile
from animarium.brains.registry import BrainName
from animarium.core import plugins
from animarium.core.errors import InputError, quote
from animarium.core.files import place
from animarium.core.jit import is_compiled
from animarium.core.stream import Purpose, Stream, new_stream
from animarium.core.trees import Flags, Floats, Ints, arrays, member, record, stack
from animarium.model.custom import CustomWorldKind, is_world
from animarium.model.loop import live
from animarium.model.registry import WorldName
from animarium.model.setup import Setup, resolve
from animarium.model.trials import Arena
from animarium.model.world import SPAN, Effect

STEPS = 150
_WORLDS = ("monkey-scrambled", "landmarks-adjacent")  # one limits actions, one has rounds
_IN_PYTHON: Any = live.__wrapped__  # type: ignore[attr-defined]


def check(subject: type | str, world: WorldName | None = None) -> None:
    """Raise `InputError` if a brain or a world, given as a class or `module:Name`, breaks a rule.

    A brain is tried in two of our worlds, or in `world` if it is made for that one.
    """
    cls = plugins.load(subject) if isinstance(subject, str) else subject
    _require(isinstance(cls, type), f"pass the class {type(cls).__name__}, not an instance of it")
    if is_world(cls):
        check_pair(cls, "random")
    else:
        for each in [world] if world else _WORLDS:
            check_pair(each, cls)


def check_pair(world: WorldName, brain: BrainName) -> None:
    """Raise `InputError` at the first rule that this brain in this world breaks."""
    setup = resolve(world, brain)
    setup = resolve(setup, settings={"world.steps": min(STEPS, setup.world_settings.steps)})
    with place(f"{setup.brain.name} in {setup.world.name}"):
        _check_lives(resolve(setup, genome=_check_genomes(setup)))


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(fault)


def _check_genomes(setup: Setup) -> GenomeFile:
    """Returns a random genome, mutated and crossed."""

    def bred(mutations: int) -> Any:
        brain, mate, rng = setup.new_brain(), setup.new_brain(), new_stream(1)
        form = [(part.shape, part.dtype) for _, part in arrays(brain.genome)]
        brain.randomize(rng)
        mate.randomize(rng)
        before = _contents(mate)
        brain.cross(mate.genome, rng)
        _require(_contents(mate) == before, "`cross` changes the other genome")
        for _ in range(mutations):
            brain.mutate(rng)
        _require(
            form == [(part.shape, part.dtype) for _, part in arrays(brain.genome)],
            "`randomize`, `mutate` or `cross` changes the genome's shape or dtype",
        )
        return brain

    brain = bred(10)
    _require(_contents(brain) == _contents(bred(10)), "breeding draws from other than `rng`")
    changed = _contents(brain) != _contents(bred(0))
    _require(
        changed or not setup.brain.evolves, "ten calls of `mutate` leave `self.genome` as it was"
    )
    file = GenomeFile.parse(setup.genome_of(brain).text())
    again = setup.genome_of(resolve(setup, genome=file).new_brain())
    _require(again.genome == file.genome, "the genome changes when it is saved and loaded")
    return file


def _contents(brain: Any) -> list[Any]:
    return [part.tobytes() for _, part in arrays(brain.genome)]


def _check_lives(setup: Setup) -> None:
    """Plain Python goes first, since it catches an index that compiled code would overrun."""
    first = _life(Arena(setup, log=STEPS), 1, _inspecting(setup))
    arena = Arena(setup, log=STEPS)
    genome = _contents(arena.brain)
    _require(
        _life(arena, 1, _IN_PYTHON) == first,
        "the same seed gives different lives: draw every random number from `rng`",
    )
    _require(_contents(arena.brain) == genome, "living changes the genome: learn in a copy of it")
    found = [arena.trials[name][0] for name in ("score", "late_score", "fitness")]
    _require(np.isfinite([*found, *arena.measures[0]]).all(), "a score or measure is not finite")
    barren = record(SPAN)
    barren.steps = 1
    with np.errstate(all="ignore"):
        found = [arena.world.score(barren), arena.world.fitness(barren)]
    _require(np.isfinite(found).all(), "`score` or `fitness` is not finite if no goal is reached")
    _life(arena, 2, live)
    forgets = "a life depends on the one before: `birth` and `reset` must forget it"
    compiled = is_compiled(arena.world) or is_compiled(arena.brain)
    fresh = _life(Arena(setup, log=STEPS), 1, live)
    _require(not compiled or fresh == first, "it acts differently when compiled")
    _require(_life(arena, 1, live) == first, forgets)
    _require(
        _life(Arena(setup, log=STEPS), 1, live, pace=1) == first,
        "pausing changes a life: `sense` must change nothing but its arrays, "
        "and the brain must copy any array that it keeps",
    )
    if is_compiled(arena.brain):
        arena.brain = member(stack(setup.new_brain(), 2), 1)
        _require(_life(arena, 1, live) == first, "it acts differently as one of a herd")


class _Inspected:
    """Stands in for a world or a brain, and examines its answers before the loop trips on them."""

    def __init__(self, subject: Any, setup: Setup) -> None:
        self._subject, self._on_own_grid = subject, isinstance(setup.world, CustomWorldKind)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._subject, name)

    def choose(self, percept: Ints, allowed: Flags, rng: Stream) -> Any:
        action = self._subject.choose(percept, allowed, rng)
        _require(_is_whole(action), f"`choose` must return an action's index, not {quote(action)}")
        return action

    def report(self, measures: Floats) -> None:
        answer = self._subject.report(measures)
        _require(answer is None, "`report` must fill in `measures[0]` and so on, not return them")

    def sense(self, percept: Ints, allowed: Flags) -> None:
        seen = []
        for stale in (0, 1):
            percept[:], allowed[:] = stale, stale
            self._subject.sense(percept, allowed)
            seen.append((percept.tolist(), allowed.tolist()))
        _require(
            seen[0] == seen[1],
            "`sense` must write every item of `percept` and `allowed` in place, as in "
            "`allowed[:] = True`, and change nothing else",
        )
        _require(allowed.any(), "`sense` allows no action")

    def act(self, action: int, rng: Stream) -> Any:
        effect = self._subject.act(action, rng)
        _require(isinstance(effect, Effect), f"`act` must return an `Effect`, not {quote(effect)}")
        return effect

    def position(self) -> Any:
        at, size = self._subject.position(), getattr(self._subject, "size", (1, 1))
        if self._on_own_grid:
            for name, pair in (("position()", at), ("size", size)):
                whole = np.shape(pair) == (2,) and all(map(_is_whole, pair))
                _require(whole, f"`{name}` must be two whole numbers, not {quote(pair)}")
            inside = 0 <= at[0] < size[0] and 0 <= at[1] < size[1]
            _require(inside, f"the position {at} lies outside `size`, which is {size}")
        return at


def _is_whole(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def _inspecting(setup: Setup) -> Callable[..., int]:
    def loop(world: Any, brain: Any, *state: Any) -> int:
        return int(_IN_PYTHON(_Inspected(world, setup), _Inspected(brain, setup), *state))

    return loop


def _life(arena: Arena, trial: int, loop: Callable[..., int], pace: int = STEPS) -> list[Any]:
    arena.start_own(0, trial, 1, Purpose.TRIALS)
    state = (arena.genomes, arena.trials, arena.measures, arena.life, arena.log)
    rows: list[Any] = []
    while not arena.finished:
        made = loop(arena.world, arena.brain, *state, pace)
        rows += zip(
            arena.log.steps[:made].tolist(), arena.log.percepts[:made].tolist(), strict=True
        )
    return rows
