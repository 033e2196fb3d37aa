"""The last part of a tick: the animals act in a random order, then die and give birth.

Energy enters as grass grows, and leaves as it is burned or is lost with an uneaten body. All else
moves it from one holder to another.
"""

from animarium.core.jit import function, kernel
from animarium.core.trees import Record, Records
from animarium.model.worlds.predator_prey import state as s
from animarium.model.worlds.predator_prey.state import Land, sign, wrap


@kernel
def act(land: Land, count: int, history: Records) -> tuple[int, int]:
    """Carry out the chosen actions and end the tick. Returns the numbers of births and deaths."""
    land.clock.tick += 1
    history[land.clock.tick] = history[land.clock.tick - 1]
    census = history[land.clock.tick]
    for place in range(count):
        slot = land.order[place]
        if land.animals[slot].species != s.STRANGER:
            _tally(land, slot, census)
            if land.alive[slot]:
                _do(land, slot, census)
    deaths = _age(land, count, census)
    births = _breed(land, census)
    _grow(land, census)
    _take_stock(land, census)
    return births, deaths


@function
def _take_stock(land: Land, census: Record) -> None:
    """Count the animals and the energy."""
    grass = 0
    for x in range(len(land.grass)):
        for y in range(len(land.grass)):
            grass += int(land.grass[x, y])
    census.tick, census.grass = land.clock.tick, grass
    census.prey, census.prey_energy = _count(land, s.PREY)
    census.predators, census.predator_energy = _count(land, s.PREDATOR)


take_stock = kernel(_take_stock)


@function
def _count(land: Land, species: int) -> tuple[int, int]:
    heads, energy = 0, 0
    for slot in range(land.bounds[species], land.bounds[species + 1]):
        if land.alive[slot]:
            heads += 1
            energy += land.animals[slot].energy
    return heads, energy


@function
def _tally(land: Land, slot: int, census: Record) -> None:
    """Count the chances to cooperate, and those that were taken."""
    animal, percept = land.animals[slot], land.percepts[slot]
    if animal.species == s.PREY:
        saw, called = int(percept[s.DANGER] == s.SEEN), int(animal.action == s.CALL)
        census.prey_steps += 1
        census.sightings += saw
        census.calls += called
        census.alarms += saw * called
    else:
        census.predator_steps += 1
        census.meetings += int(percept[s.KIN] == s.NEAR)
        census.joins += int(animal.action == s.JOIN)


@function
def _do(land: Land, slot: int, census: Record) -> None:
    animal, rules = land.animals[slot], land.rules
    action = animal.action
    if action == s.EAT and animal.species == s.PREY:
        _graze(land, animal)
    elif action == s.EAT:
        _burn(animal, rules.attack_cost, census)
        _attack(land, animal, census)
    elif action != s.REST:
        if action == s.CALL:
            _burn(animal, rules.call_cost, census)
            _call(land, slot)
        dx, dy = _heading(land, slot)
        if dx or dy:
            _burn(animal, rules.move_cost, census)
            animal.x, animal.y = (
                wrap(animal.x + dx, len(land.grass)),
                wrap(animal.y + dy, len(land.grass)),
            )


@function
def _heading(land: Land, slot: int) -> tuple[int, int]:
    animal = land.animals[slot]
    if animal.action in (s.APPROACH, s.JOIN):
        what = s.FOOD if animal.action == s.APPROACH else s.KIN
        return _unit(animal.dx[what]), _unit(animal.dy[what])
    if _flees(land, slot):
        if animal.dx[s.DANGER] or animal.dy[s.DANGER]:
            return -_unit(animal.dx[s.DANGER]), -_unit(animal.dy[s.DANGER])
    elif animal.action == s.CALL:
        return 0, 0
    neighbour = land.gaze[0, 1 + land.rng.below(8)]
    return int(neighbour[0]), int(neighbour[1])


@function
def _unit(offset: int) -> int:
    return int(offset > 0) - int(offset < 0)


@function
def _flees(land: Land, slot: int) -> bool:
    """A caller runs too, if it knows of a danger: the call costs it energy, and not its escape."""
    action = land.animals[slot].action
    return bool(action == s.FLEE or (action == s.CALL and land.allowed[slot, s.FLEE]))


@function
def _burn(animal: Record, cost: int, census: Record) -> None:
    paid = min(cost, animal.energy)
    animal.energy -= paid
    census.burned += paid


@function
def _graze(land: Land, animal: Record) -> None:
    grass = land.grass[animal.x, animal.y]
    if grass >= land.rules.short_grass:  # else another got there first
        land.grass[animal.x, animal.y] = 0
        animal.energy += grass
        animal.ate = True


@function
def _call(land: Land, slot: int) -> None:
    """Tell those in earshot where the danger is. A caller that sees none points at itself."""
    animal, size = land.animals[slot], len(land.grass)
    x, y = int(animal.x), int(animal.y)
    alarm = x * size + y
    if land.percepts[slot, s.DANGER] == s.SEEN:
        dx, dy = int(animal.dx[s.DANGER]), int(animal.dy[s.DANGER])
        alarm = wrap(x + dx, size) * size + wrap(y + dy, size)
    reach = min(land.rules.earshot, size // 2)
    if reach:
        for i in range(x - reach, x + reach + 1):
            for j in range(y - reach, y + reach + 1):
                land.caller[wrap(i, size), wrap(j, size)] = slot
                land.alarm[wrap(i, size), wrap(j, size)] = alarm


@function
def _attack(land: Land, hunter: Record, census: Record) -> None:
    """The pack is every predator that began the tick next to the victim. It shares the meal."""
    if not land.alive[hunter.quarry]:
        return
    victim, rules = land.animals[hunter.quarry], land.rules
    x = wrap(hunter.x + hunter.dx[s.FOOD], len(land.grass))
    y = wrap(hunter.y + hunter.dy[s.FOOD], len(land.grass))
    pack, grass = _around(land, x, y, s.NONE)
    chance = min(1.0, rules.kill_chance + rules.pack_bonus * (pack - 1))
    chance *= 1.0 - rules.cover * grass / (9 * rules.tall_grass)
    if _flees(land, hunter.quarry):
        chance *= 1.0 - rules.escape
    if land.rng.chance(chance):
        _around(land, x, y, victim.energy // pack)
        hunter.energy += victim.energy % pack
        if victim.species == s.STRANGER:
            census.added += victim.energy
        victim.energy, victim.fate, land.alive[hunter.quarry] = 0, s.KILLED, False
        census.kills += 1
        census.pack_kills += int(pack > 1)


@function
def _around(land: Land, x: int, y: int, share: int) -> tuple[int, int]:
    """The predators and the grass on nine cells. Each predator gets `share`, unless it is NONE."""
    pack, grass, size = 0, 0, len(land.grass)
    for i in range(x - 1, x + 2):
        for j in range(y - 1, y + 2):
            cell = wrap(i, size), wrap(j, size)
            grass += int(land.grass[cell])
            slot = land.first_here[cell] if land.signs[cell] & sign(s.PREDATOR, s.KIN) else s.NONE
            while slot != s.NONE:
                animal = land.animals[slot]
                if animal.species == s.PREDATOR:
                    pack += 1
                    if share != s.NONE:
                        animal.energy += share
                        animal.ate = True
                slot = animal.next_here
    return pack, grass


@function
def _age(land: Land, count: int, census: Record) -> int:
    """Charge the upkeep, and list the tick's dead."""
    rules, deaths = land.rules, 0
    for place in range(count):
        slot = land.order[place]
        animal = land.animals[slot]
        if animal.species == s.STRANGER:
            continue
        if land.alive[slot]:
            is_prey = animal.species == s.PREY
            _burn(animal, rules.prey_upkeep if is_prey else rules.predator_upkeep, census)
            if animal.energy == 0:
                animal.fate = s.STARVED
                census.starved += 1
            elif land.clock.tick - animal.born >= rules.lifespan:
                animal.fate = s.AGED
                census.aged += 1
                census.lost += animal.energy
        if animal.fate != s.ALIVE:
            animal.died, land.alive[slot] = land.clock.tick, False
            land.deaths[deaths] = animal
            deaths += 1
    return deaths


@function
def _breed(land: Land, census: Record) -> int:
    """An animal with energy enough gives half of it to one young, in its own cell."""
    births = 0
    for species in range(2):
        needed = land.rules.prey_birth if species == s.PREY else land.rules.predator_birth
        free, end = land.bounds[species], land.bounds[species + 1]
        for slot in range(land.bounds[species], end):
            parent = land.animals[slot]
            if not land.alive[slot] or parent.energy < needed or parent.born == land.clock.tick:
                continue
            while free < end and land.alive[free]:
                free += 1
            if free == end:
                land.clock.full = True
                break
            _bear(land, parent, free)
            land.births[births, 0], land.births[births, 1] = free, slot
            births += 1
            census.prey_births += int(species == s.PREY)
            census.predator_births += int(species == s.PREDATOR)
    return births


@function
def _bear(land: Land, parent: Record, slot: int) -> None:
    land.animals[slot], land.alive[slot] = parent, True
    young = land.animals[slot]
    land.clock.last_id += 1
    young.id, young.parent, young.born = land.clock.last_id, parent.id, land.clock.tick
    young.generation += 1
    young.offspring, young.action, young.ate = 0, s.NONE, False
    young.energy = parent.energy // 2
    parent.energy -= young.energy
    parent.offspring += 1


@function
def _grow(land: Land, census: Record) -> None:
    grass, growth, tall = land.grass, land.rules.growth, land.rules.tall_grass
    grown = 0
    for x in range(len(grass)):
        for y in range(len(grass)):
            gain = min(growth, tall - int(grass[x, y]))
            grass[x, y] += gain
            grown += gain
    census.grown += grown
