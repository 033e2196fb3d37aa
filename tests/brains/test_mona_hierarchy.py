"""Wagers and bypassing, in networks built by hand."""

import runpy

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from animarium import GenomeFile, InputError, Interface
from animarium.brains.mona import MonaKind
from animarium.brains.mona.builder import Network
from animarium.core.stream import new_stream

HOUSE = Interface(
    {"place": ("Away", "Home", "Cat")}, ("Hole", "Room", "House", "Idle"), {"place": "Home"}
)
AWAY, HOME, CAT = range(3)
KIND = MonaKind()


def step(brain, place=AWAY, only=None):
    allowed = np.array([only in (None, action) for action in HOUSE.actions])
    return HOUSE.actions[brain.choose(np.array([place]), allowed, new_stream())]


def mouse(patience=None, **settings):
    network = Network(HOUSE, **{"learning": False, **settings})
    hole = network.mediator("Hole", network.receptor(place="Home"), enablement=0.05)
    return network, hole, network.mediator("Room", hole, patience=patience)


def test_the_papers_mouse_goes_to_the_room_and_then_into_the_hole(root):
    example = runpy.run_path(str(root / "examples" / "mouse.py"))
    brain, house = example["mouse"].brain(), example["HOUSE"]
    away, allowed = np.array([0]), np.array([True, True])
    assert brain.choose(away, allowed, new_stream()) == 0
    assert brain.motives == pytest.approx([6.233, 0.405], abs=0.001)
    assert KIND.explain(brain, house).chain == ("r0", "m0", "m1", "a0")
    assert brain.choose(away, allowed, new_stream()) == 1
    assert brain.motives == pytest.approx([0, 7.33], abs=0.001)
    why, graph = KIND.explain(brain, house), KIND.graph(brain, house)
    assert (why.chain, why.wagers) == (("r0", "m0", "a1"), ("m1",))
    assert graph.nodes["m0"]["label"] == "Hole Ready"
    assert graph.nodes["m0"]["effective"] == pytest.approx(0.905)
    assert graph.edges["m1", "m0"] == {"role": "effect", "wager": 0.9}


def test_motive_bypasses_level_after_level():
    network, hole, _ = mouse()
    network.mediators.pop()
    network.mediator("House", network.mediator("Room", hole, enablement=0.05))
    brain = network.brain()
    assert step(brain) == "House"
    assert brain.motives[2] == pytest.approx(9 * (0.95 * 0.9) ** 2 * 0.9 * 0.9)
    assert [step(brain), step(brain)] == ["Room", "Hole"]
    assert brain.motives[0] == pytest.approx(8.1 * (1 - 0.95 * (1 - 0.905)))
    step(brain, HOME)
    graph = KIND.graph(brain, HOUSE)
    assert [graph.nodes[f"m{k}"]["level"] for k in range(3)] == [0, 1, 2]
    assert all(graph.nodes[f"m{k}"]["fired"] for k in range(3))


def test_a_disabling_wager_takes_away_what_an_enabling_one_gave():
    network, hole, _ = mouse()
    network.mediator(network.receptor(place="Cat"), hole, enablement=0.8, disables=True)
    brain = network.brain()
    step(brain)
    step(brain, CAT)
    assert brain.motives[0] == pytest.approx(8.1 * 0.905 * 0.2)
    assert KIND.graph(brain, HOUSE).nodes["m2"]["wager"] == -0.8


@pytest.mark.parametrize(("outcome", "enabler", "disabler"), [(HOME, 1, -1), (AWAY, -1, 1)])
def test_wagers_are_won_and_lost_when_their_mediator_is_tried(outcome, enabler, disabler):
    network, hole, _ = mouse(learning=True, max_mediators=0)
    network.mediator("Room", hole, enablement=0.5, disables=True)
    brain = network.brain()
    for only in ("Room", "Idle", "Hole"):
        step(brain, only=only)
        assert brain.mediators["history"][1:3].tolist() == [0.9, 0.5]
    step(brain, outcome)
    assert np.sign(brain.mediators["history"][1:3] - [0.9, 0.5]).tolist() == [enabler, disabler]


def test_a_wager_ends_with_its_patience_or_with_the_round():
    brain = mouse(patience=2)[0].brain()
    motives = []
    for only in ("Room", "Idle", "Idle", "Idle", "Room"):
        step(brain, only=only)
        motives.append(round(brain.motives[0], 1))
    assert motives == [0.4, 7.3, 7.3, 0.4, 0.4]
    brain.learn(np.array([AWAY]), 0.0, True, new_stream())
    assert step(brain) == "Room"


def test_a_network_comes_back_from_its_file(tmp_path, cli):
    network, hole, _ = mouse()
    network.mediator(hole, hole, name="Été <b>", disables=True, patience=7)
    network.save("mouse.json")
    assert GenomeFile.read(tmp_path / "mouse.json").genome == network.genome().genome
    assert Network.of(network.brain(), HOUSE).mediators == network.mediators
    assert "Été <b>: mediator 0 disables mediator 0" in cli("show", "mouse.json")
    nx.write_graphml(KIND.graph(network.brain(), HOUSE), "mouse.graphml")
    assert nx.read_graphml("mouse.graphml").nodes["m2"]["label"] == "Été <b>"


@pytest.mark.parametrize(
    ("events", "options", "message"),
    [
        (("Hole", "Room"), {}, "mediator 2: .*not R-R"),
        (("Hole", ["Home"]), {"disables": True}, "can disable"),
        (("Hole", 0), {"enablement": 1.5}, "enablement"),
        (("Hole", 2), {}, "only on earlier ones"),
        (("Hole", -1), {}, "only on earlier ones"),
        (("Hoel", 0), {}, "Did you mean 'Hole'"),
        ((["Garden"], 0), {}, "unknown place 'Garden'"),
        (("Hole", 0), {"name": "x" * 61}, "at most 60 bytes"),
    ],
)
def test_a_bad_mediator_is_refused(events, options, message):
    def build():
        network = mouse()[0]
        network.mediator(*events, **options)
        network.brain()

    with pytest.raises(InputError, match=message):
        build()


EVENTS = st.sampled_from([["Away"], ["Home"], ["Dont care"], "Hole", "Room", 0, 1, 2, 3, 4])


@given(
    st.lists(st.tuples(st.lists(EVENTS, min_size=2, max_size=3), st.booleans()), max_size=25),
    st.lists(st.integers(0, 2), min_size=5, max_size=20),
    st.booleans(),
)
def test_any_network_keeps_motives_within_the_need(mediators, places, learning):
    network = mouse(learning=learning, max_mediators=4)[0]
    for events, disables in mediators:
        count = len(network.mediators)
        try:
            network.mediator(*events, enablement=1.0, disables=disables)
            network.brain()
        except InputError:
            del network.mediators[count:]
    brain = network.brain()
    for place in places:
        step(brain, place)
        assert ((brain.motives >= 0) & (brain.motives <= 10)).all()
    kept = Network.of(brain, HOUSE).mediators
    assert sum(not mediator.learned for mediator in kept) == len(network.mediators)
