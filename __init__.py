"""Animarium: a laboratory for evolving, teaching and looking inside small goal-seeking brains."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from animarium.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        """Mesa and Numba load on first use, so that `--help` answers at once."""
        api = importlib.import_module("animarium.api")
        if name not in (*api.__all__, "__all__"):
            raise AttributeError(f"module 'animarium' has no attribute {name!r}")
        return getattr(api, name)
