"""A third species for `predator-prey`: hawks, which fly fast and strike the prey from above."""

from mesa.discrete_space import CellAgent

from animarium import PredatorPreyModel
from animarium.agents.ecosystem import Prey

UPKEEP, BIRTH, STRIKE_CHANCE = 20, 2000, 0.15


class Hawk(CellAgent):
    seen_by_prey = "danger"  # so prey can flee from hawks, and call
    seen_by_predators = None

    def __init__(self, model, cell, energy):
        super().__init__(model)
        self.cell, self.energy = cell, energy

    def step(self):
        in_range = self.cell.get_neighborhood(radius=2)
        quarry = [agent for agent in in_range.agents if isinstance(agent, Prey)]
        if quarry:
            self.strike(self.random.choice(quarry))
        else:
            self.cell = in_range.select_random_cell()
        self.energy -= UPKEEP
        if self.energy <= 0:
            self.remove()
        elif self.energy >= BIRTH:
            self.energy //= 2
            Hawk(self.model, self.cell, self.energy)

    def strike(self, prey):
        self.cell = prey.cell
        if prey.action not in ("Flee", "Call") and self.random.random() < STRIKE_CHANCE:
            self.energy += prey.energy
            prey.remove()


def with_hawks(count, **settings):
    reporters = {"hawks": lambda model: len(model.agents_by_type.get(Hawk, []))}
    model = PredatorPreyModel(model_reporters=reporters, **settings)
    for _ in range(count):
        Hawk(model, model.grid.all_cells.select_random_cell(), BIRTH // 2)
    return model


if __name__ == "__main__":
    model = with_hawks(10, rng=1, world_steps=500)
    model.run_model()
    table = model.datacollector.get_model_vars_dataframe()
    print(table[["prey", "predators", "hawks"]].iloc[::100])
