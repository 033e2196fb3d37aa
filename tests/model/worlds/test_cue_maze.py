import numpy as np
import pytest

from animarium import InputError, WorldModel, resolve, run_trials
from animarium.agents.cue_maze import Food
from animarium.core.stream import new_stream
from animarium.model.worlds.cue_maze.rules import DOWN, FORWARD, INTERFACE, UP


def walk(world, rng):
    """The words sensed on each cell of the stem."""
    percept, allowed, seen = np.zeros(2, np.int64), np.zeros(4, np.bool_), []
    while True:
        world.sense(percept, allowed)
        seen.append(tuple(INTERFACE.words(percept)))
        if not allowed[FORWARD]:
            return seen
        assert not allowed[UP] | allowed[DOWN]
        world.act(FORWARD, rng)


def test_only_the_first_cell_tells_which_arm_pays():
    world, rng, signs = resolve("cue-maze").new_world(), new_stream(), []
    for _ in range(200):
        world.next_round(rng)
        (_, sign), *rest = walk(world, rng)
        assert rest == [("Corridor", "No sign")] * 10 + [("Junction", "No sign")]
        effect = world.act(UP, rng)
        assert (effect.goal, effect.round_over) == (sign == "Sign up", True)
        signs.append(sign)
    assert 80 <= signs.count("Sign up") <= 120


def test_two_cues_matter_only_together():
    world, rng, cases = (
        resolve("cue-maze", settings={"world.cues": 2}).new_world(),
        new_stream(),
        set(),
    )
    for _ in range(40):
        world.next_round(rng)
        seen = walk(world, rng)
        cases.add((seen[0][1], seen[5][1]))
        assert world.act(UP, rng).goal == (seen[0][1] == seen[5][1])
    assert len(cases) == 4


def test_a_random_walker_scores_a_half():
    setup = resolve("cue-maze", "random", settings={"world.corridor": 2})
    assert run_trials(setup, 3).summary()["score"] == pytest.approx(0.5, abs=0.03)


def test_two_cues_need_room():
    with pytest.raises(InputError, match="3 or more"):
        resolve("cue-maze", settings={"world.cues": 2, "world.corridor": 2})


def test_agents_changed_through_mesa_take_effect():
    model = WorldModel("cue-maze", rng=1, world_corridor=3)
    model.cues[0].cell = model.animat.cell = model.grid[2, 1]
    model.cues[0].sign = "Down"
    model.food.remove()
    model.step()
    assert model.animat.percept == ["Corridor", "Sign down"]
    while model.food is None:
        model.step()
    assert model.goals == 0
    assert [cue.cell.coordinate for cue in model.cues] == [(0, 1)]
    model.animat.cell = model.grid[0, 0]
    with pytest.raises(InputError, match="off the stem"):
        model.step()


def test_a_second_food_is_refused_rather_than_ignored():
    model = WorldModel("cue-maze", rng=1, world_corridor=3)
    Food(model).cell = model.grid[4, 2 - model.food.cell.coordinate[1]]
    with pytest.raises(InputError, match="only one arm"):
        model.step()
