"""Mona, from T. E. Portegys, "Instinct Evolution in a Goal-Seeking Neural Network"."""

from animarium.brains.mona.kind import MonaKind, read_instincts

__all__ = ["KINDS", "read_instincts"]

KINDS = (MonaKind(),)
