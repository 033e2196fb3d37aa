"""Pictures of worlds."""

from collections.abc import Callable

from animarium.model.worlds.cue_maze.rules import CueMaze
from animarium.model.worlds.landmarks.rules import LandmarkWorld
from animarium.model.worlds.monkey.rules import MonkeyWorld
from animarium.visualization.shapes import Picture
from animarium.visualization.worlds import cue_maze, landmarks, monkey, plain
from animarium.visualization.worlds.scene import Scene

_PAINTERS: dict[type, Callable[[Scene], Picture]] = {
    MonkeyWorld: monkey.draw,
    LandmarkWorld: landmarks.draw,
    CueMaze: cue_maze.draw,
}


def draw_world(scene: Scene) -> Picture:
    """The world's own picture, or else a plain one."""
    return _PAINTERS.get(type(scene.world), plain.draw)(scene)
