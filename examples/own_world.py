"""A world of your own.

animarium check own_world:Scent
animarium run own_world:Scent --brain q-learning
"""

import animarium


class Scent(animarium.PlainWorld):
    """Food appears somewhere along a line, and its scent tells which way."""

    interface = animarium.Interface(
        senses={"scent": ("Left", "Here", "Right")},
        actions=("Left", "Right"),
        sought={"scent": "Here"},
    )

    class Settings(animarium.WorldSettings):
        length: int = animarium.setting(9, "Cells in the line.", 2, 500)

    def __init__(self, settings):
        self.length = settings.length
        self.size = (self.length, 1)  # of the Mesa grid

    def reset(self, rng):
        self.x = self.length // 2
        self.next_round(rng)

    def next_round(self, rng):
        self.food = (self.x + 1 + rng.below(self.length - 1)) % self.length

    def sense(self, percept, allowed):
        percept[0] = 1 + (self.food > self.x) - (self.food < self.x)
        allowed[0], allowed[1] = self.x > 0, self.x < self.length - 1

    def act(self, action, rng):
        move = 1 if action else -1
        closer = move * (self.food - self.x) > 0
        self.x += move
        if self.x == self.food:
            return animarium.Effect(reward=1.0, goal=True, round_over=True)
        return animarium.Effect(reward=0.0 if closer else -0.5)

    def position(self):
        return self.x, 0

    def score(self, span):
        """Food lies (length + 1) / 3 steps away on average, so going straight scores about 1."""
        return span.goals * (self.length + 1) / 3 / span.steps
