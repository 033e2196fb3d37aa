"""The Animat Brain, from V. G. Red'ko and others, "Project 'Animat Brain'"."""

from animarium.brains.fs.kind import FsKind

KINDS = (FsKind(),)
