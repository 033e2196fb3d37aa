"""The first part of a tick: every animal senses the same, unchanging land."""

from animarium.core.jit import function, kernel
from animarium.core.trees import Record
from animarium.model.worlds.predator_prey import state as s
from animarium.model.worlds.predator_prey.state import Land, sign, wrap


@kernel
def sense(land: Land) -> int:
    """Draw an order of action and fill in the percepts. Returns how many are in that order."""
    count = _shuffle(land)
    _mark_cells(land, count)
    for slot in range(land.bounds[s.STRANGER]):
        if land.alive[slot]:
            _look(land, slot)
    land.caller[:] = s.NONE
    return count


@function
def _shuffle(land: Land) -> int:
    """Fisher and Yates's shuffle, of all species together."""
    order, count = land.order, 0
    for slot in range(len(land.alive)):
        if land.alive[slot]:
            place = land.rng.below(count + 1)
            order[count] = order[place]
            order[place] = slot
            count += 1
    return count


@function
def _mark_cells(land: Land, count: int) -> None:
    grass, signs, short = land.grass, land.signs, land.rules.short_grass
    for x in range(len(grass)):
        for y in range(len(grass)):
            signs[x, y] = sign(s.PREY, s.FOOD) if grass[x, y] >= short else 0
    land.first_here[:] = s.NONE
    for place in range(count):
        animal = land.animals[land.order[place]]
        signs[animal.x, animal.y] |= animal.signs
        animal.next_here = land.first_here[animal.x, animal.y]
        land.first_here[animal.x, animal.y] = land.order[place]


@function
def _look(land: Land, slot: int) -> None:
    animal, percept, allowed = land.animals[slot], land.percepts[slot], land.allowed[slot]
    rules, is_prey = land.rules, animal.species == s.PREY
    found = _scan(land, slot)

    percept[s.FOOD] = percept[s.DANGER] = s.NOTHING
    if found & sign(animal.species, s.FOOD):
        dx, dy = animal.dx[s.FOOD], animal.dy[s.FOOD]
        reach = 0 if is_prey else 1
        percept[s.FOOD] = s.IN_REACH if max(abs(dx), abs(dy)) <= reach else s.NEAR
        if percept[s.FOOD] == s.IN_REACH and not is_prey:
            x, y = wrap(animal.x + dx, len(land.grass)), wrap(animal.y + dy, len(land.grass))
            animal.quarry = _first_with(land, x, y, sign(s.PREDATOR, s.FOOD))
    if found & sign(animal.species, s.DANGER) and land.rng.chance(rules.vigilance):
        percept[s.DANGER] = s.SEEN
    elif is_prey and _hears(land, animal, slot):
        percept[s.DANGER] = s.HEARD
    percept[s.KIN] = s.NEAR if found & sign(animal.species, s.KIN) else s.NOTHING
    birth = rules.prey_birth if is_prey else rules.predator_birth
    percept[s.HUNGER] = s.HUNGRY if 2 * animal.energy < birth else s.SATED

    allowed[s.REST] = allowed[s.WANDER] = True
    allowed[s.APPROACH] = percept[s.FOOD] == s.NEAR
    allowed[s.EAT] = percept[s.FOOD] == s.IN_REACH
    allowed[s.FLEE] = percept[s.DANGER] != s.NOTHING
    allowed[s.JOIN] = percept[s.KIN] == s.NEAR
    allowed[s.CALL] = is_prey


@function
def _scan(land: Land, slot: int) -> int:
    """Note the way to the nearest food, danger and kin, and return the signs of those found."""
    animal, size = land.animals[slot], len(land.grass)
    x, y, species = int(animal.x), int(animal.y), int(animal.species)
    gaze = land.gaze[land.rng.below(len(land.gaze))]
    kin = sign(species, s.KIN)
    here, other = int(land.signs[x, y]) & ~kin, land.first_here[x, y]
    while other != s.NONE and not here & kin:  # an animal is not its own kin
        if other != slot:
            here |= int(land.animals[other].signs)
        other = land.animals[other].next_here
    wanted = sign(species, s.FOOD) | sign(species, s.DANGER) | kin
    missing = wanted
    for k in range(len(gaze)):
        dx, dy = gaze[k, 0], gaze[k, 1]
        new = missing & (int(land.signs[wrap(x + dx, size), wrap(y + dy, size)]) if k else here)
        if new:
            missing ^= new
            for what in range(3):
                if new & sign(species, what):
                    animal.dx[what], animal.dy[what] = dx, dy
    return wanted ^ missing


@function
def _first_with(land: Land, x: int, y: int, bit: int) -> int:
    slot = land.first_here[x, y]
    while not land.animals[slot].signs & bit:
        slot = land.animals[slot].next_here
    return int(slot)


@function
def _hears(land: Land, animal: Record, slot: int) -> bool:
    """Whether another's call reached this cell. If so, note the way to the danger it told of."""
    caller, size = land.caller[animal.x, animal.y], len(land.grass)
    if caller == s.NONE or caller == slot:
        return False
    x, y = divmod(int(land.alarm[animal.x, animal.y]), size)
    half = size // 2
    animal.dx[s.DANGER] = (x - animal.x + half) % size - half
    animal.dy[s.DANGER] = (y - animal.y + half) % size - half
    return True
