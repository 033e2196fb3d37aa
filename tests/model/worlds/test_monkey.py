import json
import pickle

import mesa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mesa.discrete_space import CellAgent

from animarium.agents.monkey import Bananas, Box
from animarium.core.errors import InputError
from animarium.core.jit import fast
from animarium.core.stream import new_stream
from animarium.core.trees import record
from animarium.model.setup import resolve
from animarium.model.world import SPAN
from animarium.model.worlds.monkey import MonkeyModel
from animarium.model.worlds.monkey.layouts import read_layout
from animarium.model.worlds.monkey.rules import AIR, BANANAS, BOX, INTERFACE, MONKEY, MonkeyWorld

RNG = new_stream()


def world_of(*rows, facing=1, holding=False):
    start = read_layout("\n".join(rows), scrambled=False)
    world = fast(MonkeyWorld(start, start.cells.copy(), record(MONKEY)))
    world.reset(RNG)
    world.monkey.facing, world.monkey.holding = facing, holding
    return world


def sense(world):
    percept, allowed = np.zeros(3, np.int64), np.zeros(6, bool)
    world.sense(percept, allowed)
    return INTERFACE.words(percept), [
        a for a, ok in zip(INTERFACE.actions, allowed, strict=True) if ok
    ]


def act(world, action):
    return world.act(INTERFACE.actions.index(action), RNG)


def boxes(world):
    return sorted([int(x), int(y)] for y, x in np.argwhere(world.cells == BOX))


def span(steps, goals):
    result = record(SPAN)
    result.steps, result.goals = steps, goals
    return result


def test_every_step_of_the_released_program(reference):
    world = fast(resolve("monkey").new_world())
    for line in (reference / "monkey" / "world.trace.jsonl").read_text().splitlines():
        trial = json.loads(line)
        world.reset(RNG)
        world.cells[world.cells == BOX] = AIR
        world.cells[3, trial["boxes"]] = BOX
        world.monkey.x = trial["monkey"]
        world.monkey.facing = 1 if trial["facing"] == "Look right" else -1
        for step in trial["steps"]:
            allowed = [
                a for a, d in zip(INTERFACE.actions, step["allowed"], strict=True) if d == "1"
            ]
            assert sense(world) == (step["sees"], allowed)
            act(world, step["response"])
            assert list(world.position()) == step["at"]
            assert boxes(world) == sorted(step["boxes"])


def test_seeing_the_bananas_solves_and_eating_removes_them():
    world = world_of("bm.", "---", facing=-1)
    assert sense(world) == (["Bananas", "Look left", "No hold"], ["Go right", "Eat"])
    effect = act(world, "Eat")
    assert (effect.goal, effect.trial_over, effect.reward) == (True, True, 1.0)
    assert not (world.cells == BANANAS).any()


def test_a_held_box_must_stay_inside_the_world():
    assert "Climb" in sense(world_of("b..", ".mx", "---"))[1]
    assert "Climb" not in sense(world_of("b..", ".mx", "---", holding=True))[1]
    assert "Climb" in sense(world_of("b..", "...", ".mx", "---", holding=True))[1]


def test_pickup_takes_the_top_of_two_but_not_of_three():
    world = world_of("b..", "..x", ".mx", "---")
    act(world, "Pickup")
    assert boxes(world) == [[2, 2]]
    assert "Pickup" not in sense(world_of("b.x", "..x", ".mx", "---"))[1]


def test_raw_scores():
    world = fast(resolve("monkey").new_world())
    world.reset(RNG)
    assert world.raw_score(span(200, 0)) == 10 + 6 + 5
    world.cells[3, 9], world.monkey.holding = AIR, True
    assert world.raw_score(span(200, 0)) == 13 + 6 + 5
    world.cells[2, 13], world.monkey.holding = BOX, False
    assert world.raw_score(span(200, 0)) == 6 + 6 + 5 + 13
    assert world.score(span(200, 0)) == 30 / 72
    assert world.raw_score(span(50, 1)) == 72.02
    assert world.score(span(50, 1)) == 1


def test_scrambling_is_uniform_over_columns_7_to_18():
    world, rng = fast(resolve("monkey-scrambled").new_world()), new_stream(1)
    columns, facing = [], 0
    for _ in range(3000):
        world.reset(rng)
        taken = {x for x, y in boxes(world) if y == 3} | {world.position()[0]}
        assert len(taken) == 4
        columns += taken
        facing += world.monkey.facing
    counts = np.bincount(columns)
    assert counts[:7].sum() == 0
    assert counts[7:] == pytest.approx([1000] * 12, abs=100)
    assert abs(facing) < 200


@given(st.integers(0, 2**32), st.lists(st.integers(0, 59), max_size=120))
def test_allowed_responses_change_something_and_keep_the_boxes(seed, picks):
    world = fast(SCRAMBLED.new_world())
    world.reset(new_stream(seed))
    for pick in picks:
        before = (world.monkey.item(), world.cells.tobytes())
        allowed = sense(world)[1]
        act(world, allowed[pick % len(allowed)])
        assert (world.monkey.item(), world.cells.tobytes()) != before
        assert len(boxes(world)) + world.monkey.holding == 3
        assert world.cells[world.monkey.y, world.monkey.x] == AIR


SCRAMBLED = resolve("monkey-scrambled")


def test_moving_adding_and_removing_a_box_take_effect_on_the_next_tick():
    def first_view(change):
        model = MonkeyModel(brain="random", rng=1)
        change(model)
        model.step()
        return model.monkey.percept[0], len(model.boxes)

    def move_and_remove(model):
        box = model.boxes[0]
        box.cell = model.grid[7, 3]
        box.remove()

    assert first_view(lambda m: None) == ("Floor", 3)
    assert first_view(lambda m: m.boxes[0].move_to(m.grid[7, 3])) == ("Box", 3)
    assert first_view(lambda m: Box(m).move_to(m.grid[7, 3])) == ("Box", 4)
    assert first_view(move_and_remove) == ("Floor", 2)
    assert first_view(lambda m: m.monkey.move_to(m.grid[8, 3])) == ("Box", 3)
    assert first_view(lambda m: m.agents_of(Bananas)[0].move_to(m.grid[7, 3]))[0] == "Bananas"


def test_removing_the_held_box_empties_the_hands(appendix):
    model = MonkeyModel(genome=appendix, rng=1)
    while model.monkey.box is None:
        model.step()
    model.monkey.box.remove()
    model.step()
    assert model.monkey.percept[2] == "No hold"
    assert len(model.boxes) == 2


def test_a_box_in_a_wall_is_refused():
    model = MonkeyModel(brain="random", rng=1)
    model.boxes[0].cell = model.grid[3, 3]
    with pytest.raises(InputError, match=r"Box at \(3, 3\)"):
        model.step()


def test_own_agents_and_reporters_see_every_tick():
    class Clock(CellAgent):
        ticks = 0

        def step(self):
            self.ticks += 1

    model = MonkeyModel(brain="random", rng=1)
    clock = Clock(model)
    model.advance(30)
    assert clock.ticks == model.tick == 30
    model = MonkeyModel(brain="random", rng=1, model_reporters={"y": lambda m: m.monkey.facing})
    model.advance(30)
    assert len(model.datacollector.get_model_vars_dataframe()["y"]) == 31


def test_plain_batch_run_sweeps_flat_keywords(appendix):
    parameters = {"genome": str(appendix), "world_steps": [10, 200]}
    rows = mesa.batch_run(MonkeyModel, parameters, rng=[1, 2], display_progress=False)
    assert (
        sorted((row["world_steps"], row["goals"]) for row in rows) == [(10, 0)] * 2 + [(200, 1)] * 2
    )


def test_a_cell_of_another_model_is_refused():
    model = MonkeyModel(brain="random", rng=1)
    model.monkey.cell = MonkeyModel("monkey-wide", "random").grid[30, 3]
    with pytest.raises(InputError, match="another model's grid"):
        model.step()


def test_a_pickled_model_goes_on_like_the_original(appendix):
    model = MonkeyModel(genome=appendix, rng=1)
    model.advance(10)
    twin = pickle.loads(pickle.dumps(model))
    for each in (model, twin):
        each.advance()
    assert (twin.tick, twin.score) == (model.tick, model.score)
