"""What the Mesa models of all worlds share: one tick in a step, or many."""

from typing import Any

import mesa


class TickModel(mesa.Model):  # type: ignore[type-arg]
    """A model that can live many ticks in compiled code, with the same result as one by one."""

    datacollector: Any
    _length: int  # of the whole run, in ticks
    _watched: bool  # whether the user has reporters
    _stride = 1

    def step(self) -> None:
        """Step the user's own agents, then live one tick."""
        ticks, self._stride = self._stride, 1
        if self.running:
            self._take_step(ticks)
            self.datacollector.collect(self)

    def advance(self, ticks: int | None = None) -> None:
        """Live so many ticks, or to the end, with the same result as calling `step`.

        To Mesa this is one long step, run in compiled calls and collected once, unless the user's
        own agents, reporters, events or `step` need every tick.
        """
        left = self._length if ticks is None else int(ticks)
        while self.running and left > 0:
            self._stride = 1 if self._needs_every_tick() else left
            left -= self._stride
            self.step()

    def _needs_every_tick(self) -> bool:
        own_step = type(self).step is not TickModel.step
        own_events = len(self._event_list) > 1
        return self._watched or own_step or own_events or self._has_own_agents()

    def _take_step(self, ticks: int) -> None:
        """Step the user's own agents once, and live so many ticks."""
        raise NotImplementedError

    def _has_own_agents(self) -> bool:
        raise NotImplementedError
