"""Mona, from T. E. Portegys, "Instinct Evolution in a Goal-Seeking Neural Network"."""

from animarium.brains.mona.kind import MonaKind, read_instincts

__all__ = ["KINDS", "MonaKind", "read_instincts"]

KINDS = (MonaKind(),)
