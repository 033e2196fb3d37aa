"""The mouse of Portegys's Figures 2 and 3, which goes to its room before it goes into a hole."""

import numpy as np

from animarium import Interface, Network
from animarium.brains.mona import MonaKind
from animarium.core.stream import new_stream

HOUSE = Interface({"place": ("Away", "Home!")}, ("Go Room", "Go Hole"), sought={"place": "Home!"})

mouse = Network(HOUSE)
home = mouse.receptor(place="Home!")
hole_ready = mouse.mediator("Go Hole", home, enablement=0.05, name="Hole Ready")
mouse.mediator("Go Room", hole_ready, enablement=0.9, name="Room Ready")

if __name__ == "__main__":
    brain, rng = mouse.brain(), new_stream()
    away, allowed = np.array([0]), np.array([True, True])
    for _ in range(2):  # it senses the same both times: only the wager differs
        brain.choose(away, allowed, rng)
        print(dict(zip(HOUSE.actions, brain.motives.round(3).tolist(), strict=True)))
        print(MonaKind().explain(brain, HOUSE))
