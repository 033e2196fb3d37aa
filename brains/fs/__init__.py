"""The Animat Brain, from V. G. Red'ko and others, "Project 'Animat Brain'"."""

from animarium.brains.fs.graph import genome_from_graph
from animarium.brains.fs.kind import FsKind

__all__ = ["KINDS", "genome_from_graph"]

KINDS = (FsKind(),)
