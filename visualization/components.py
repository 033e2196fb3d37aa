"""The views as components for Mesa's `SolaraViz`."""

from typing import Any

import solara
from mesa.visualization.utils import update_counter

from animarium.visualization.views import brain_view, world_view


@solara.component
def WorldView(model: Any) -> None:
    update_counter.get()  # SolaraViz changes it after each step, which draws this again
    solara.HTML(unsafe_innerHTML=world_view(model).svg())


@solara.component
def BrainView(model: Any) -> None:
    update_counter.get()
    solara.HTML(unsafe_innerHTML=brain_view(model).html())
