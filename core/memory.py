"""Refusing work that cannot fit, before it starts."""

import psutil

from animarium.core.errors import InputError

_GIGABYTE = 2**30


def require_memory(needed: int, what: str) -> None:
    """Raise `InputError` unless so many bytes are free."""
    if needed > 2**26 and needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"{what} needs about {needed / _GIGABYTE:,.1f} GB of memory, "
            f"and {free / _GIGABYTE:,.1f} GB are free"
        )
