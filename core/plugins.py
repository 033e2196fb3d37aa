"""Finding brains and worlds: ours by looking through a package, the user's by `module:Name`."""

import importlib
import pkgutil
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from animarium.core.errors import InputError

_REFERENCE = re.compile(r"[^\W\d][\w.]*:[^\W\d]\w*")


def discover(package: str) -> Iterator[Any]:
    """Everything in the `KINDS` of the modules of `package`."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        yield from getattr(importlib.import_module(f"{package}.{module.name}"), "KINDS", ())


def is_reference(name: str) -> bool:
    """Whether `name` has the form `module:Name`."""
    return _REFERENCE.fullmatch(name) is not None


def reference(cls: type) -> str:
    """The `module:Name` of a class."""
    return f"{cls.__module__}:{cls.__qualname__}"


def load(name: str) -> type:
    """Import the class `module:Name`, looking in the current folder last."""
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(f"cannot load {name}: {error}") from None
    if not isinstance(found, type):
        raise InputError(f"cannot load {name}: it is not a class")
    return found
