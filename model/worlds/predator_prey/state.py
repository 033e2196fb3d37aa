"""The arrays that make up the land and its animals, and what an animal senses and can do."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from animarium.brains.interface import Interface
from animarium.core.jit import function
from animarium.core.settings import as_record
from animarium.core.stream import Stream, new_stream
from animarium.core.trees import Flags, Ints, Record, Records, layout, record
from animarium.model.worlds.predator_prey.settings import EcosystemSettings

INTERFACE = Interface(
    senses={
        "food": ("None", "Near", "In reach"),
        "danger": ("None", "Heard", "Seen"),
        "kin": ("None", "Near"),
        "hunger": ("Hungry", "Sated", "Eating"),
    },
    actions=("Rest", "Wander", "Approach", "Eat", "Flee", "Join", "Call"),
    sought={"hunger": "Eating"},
)
FOOD, DANGER, KIN, HUNGER = range(4)
NOTHING, NEAR, IN_REACH = range(3)
HEARD, SEEN = 1, 2
HUNGRY, SATED, EATING = range(3)
REST, WANDER, APPROACH, EAT, FLEE, JOIN, CALL = range(7)

SPECIES = ("prey", "predators")
PREY, PREDATOR, STRANGER = range(3)  # a stranger is an agent of the user's own
FATES = ("alive", "starved", "killed", "aged", "removed")
ALIVE, STARVED, KILLED, AGED, REMOVED = range(5)
NONE = -1


@function
def sign(observer: int, sense: int) -> int:
    """The bit that marks a cell as holding food, danger or kin for a species."""
    return 1 << (3 * int(observer) + sense)


SIGNS = (sign(PREY, KIN) | sign(PREDATOR, FOOD), sign(PREY, DANGER) | sign(PREDATOR, KIN))

ANIMAL = layout(
    id=np.int64,
    parent=np.int64,  # 0 for a founder
    energy=np.int64,
    generation=np.int32,
    born=np.int32,
    died=np.int32,
    offspring=np.int32,
    x=np.int32,
    y=np.int32,
    species=np.int8,
    fate=np.int8,
    signs=np.uint8,  # what others take it for
    action=np.int8,  # the last one, or NONE
    ate=np.bool_,
    # The rest holds within one tick.
    dx=(np.int8, (3,)),  # the way to the nearest food, danger and kin
    dy=(np.int8, (3,)),
    quarry=np.int32,  # the slot of a victim in reach
    next_here=np.int32,  # the slot of the next animal that began the tick in this cell
)

STOCKS = ("prey", "predators", "grass", "prey_energy", "predator_energy")
FLOWS = (
    *("grown", "added", "burned", "lost"),
    *("prey_births", "predator_births", "starved", "aged", "kills", "pack_kills"),
    *("prey_steps", "predator_steps", "calls", "sightings", "alarms", "meetings", "joins"),
)
CENSUS = layout(**dict.fromkeys(("tick", *STOCKS, *FLOWS), np.int64))
"""What there is at the end of a tick, and how much has happened up to then."""

CLOCK = layout(tick=np.int64, last_id=np.int64, full=np.bool_)


class Land(NamedTuple):
    """An animal keeps one slot for life. The slots of a species run from its bound to the next."""

    rules: Record
    clock: Record
    rng: Stream
    grass: NDArray[np.int32]  # by x and y, like the other maps
    animals: Records
    alive: Flags
    bounds: Ints
    gaze: Ints  # the offsets in sight, nearest first, in each of 8 orientations
    caller: NDArray[np.int32]  # the slot of whoever was last heard in a cell, or NONE
    alarm: NDArray[np.int32]  # where that call placed the danger, as x * size + y
    # The rest holds within one tick.
    signs: NDArray[np.uint8]
    first_here: NDArray[np.int32]
    order: Ints  # the slots in their order of action
    percepts: Ints
    allowed: Flags
    births: Ints  # the slots of each newborn and its parent
    deaths: Records


CELL_BYTES = 17
SLOT_BYTES = 2 * ANIMAL.itemsize + 64
STRANGER_SLOTS = 64  # at first


def capacities(settings: EcosystemSettings) -> tuple[int, int]:
    """Room for each species: by default, a good deal more than the grass can feed for long."""
    if settings.capacity:
        return settings.capacity, settings.capacity
    cells = settings.size**2

    def room(start: int, upkeep: int, margin: float) -> int:
        fed = min(cells * settings.growth / max(1, upkeep), 4 * cells)
        return 256 + max(3 * start, int(margin * fed))

    return (
        room(settings.prey, settings.prey_upkeep, 1.25),
        room(settings.predators, settings.predator_upkeep, 0.6),
    )


def new_land(settings: EcosystemSettings, strangers: int = STRANGER_SLOTS) -> Land:
    """Bare land, with no animals."""
    bounds = np.cumsum([0, *capacities(settings), strangers], dtype=np.int64)
    slots, shape = int(bounds[-1]), (settings.size, settings.size)
    return Land(
        rules=as_record(settings),
        clock=record(CLOCK),
        rng=new_stream(),
        grass=np.zeros(shape, np.int32),
        animals=np.zeros(slots, ANIMAL),
        alive=np.zeros(slots, np.bool_),
        bounds=bounds,
        gaze=_gaze(min(settings.sight, (settings.size - 1) // 2)),
        caller=np.full(shape, NONE, np.int32),
        alarm=np.zeros(shape, np.int32),
        signs=np.zeros(shape, np.uint8),
        first_here=np.zeros(shape, np.int32),
        order=np.zeros(slots, np.int64),
        percepts=np.zeros((slots, len(INTERFACE.senses)), np.int64),
        allowed=np.zeros((slots, len(INTERFACE.actions)), np.bool_),
        births=np.zeros((slots, 2), np.int64),
        deaths=np.zeros(slots, ANIMAL),
    )


def _gaze(sight: int) -> Ints:
    """An animal looks in a random orientation, so that ties favour no direction."""
    span = range(-sight, sight + 1)
    near = sorted(((x, y) for x in span for y in span), key=lambda at: at[0] ** 2 + at[1] ** 2)
    mirrored = [np.array(near, np.int64) * (sx, sy) for sx in (1, -1) for sy in (1, -1)]
    return np.ascontiguousarray([*mirrored, *(offsets[:, ::-1] for offsets in mirrored)])


@function
def wrap(place: int, size: int) -> int:
    """A coordinate on the torus, from one that is less than a whole turn outside it."""
    if place < 0:
        return int(place + size)
    return int(place - size if place >= size else place)
