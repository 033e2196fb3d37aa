"""Every Numba option, and the three ways in which code gets compiled.

- `@function`: a helper that compiled code may call. From Python it stays a Python function.
- `@compiled`: a `NamedTuple` of arrays and numbers, whose public methods compiled code may call.
- `@kernel`: an entry point. It runs compiled when all its arguments can be, and otherwise runs
  the same source in Python.

Python allocates and compiled code only computes. Numba's reference counting, which would cost as
much as a whole step, is therefore off: compiled code cannot create or return an array, nor assign
one slice to another (`animarium.core.trees.assign` copies).
"""

import contextlib
import functools
import hashlib
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
import platformdirs
from filelock import FileLock
from numba.core import event, types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import infer_getattr, lower_builtin, register_jitable

ENABLED = not numba.config.DISABLE_JIT

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_INLINED = {**_OPTIONS, "forceinline": True}
_DATA = (np.ndarray, np.generic, int, float, type(None))
_PACKAGE = Path(__file__).parent.parent

_classes: set[type] = set()
_methods: dict[tuple[type, str], type] = {}
_one_at_a_time = threading.RLock()


def function[F: Callable[..., Any]](source: F) -> F:
    """Let compiled code call `source`, which is inlined there."""
    return cast(F, register_jitable(**_INLINED)(source))


def compiled[T: type](cls: T) -> T:
    """Let compiled code call the methods of `cls`, a `NamedTuple`."""
    if not (issubclass(cls, tuple) and hasattr(cls, "_fields")):
        raise TypeError(f"@compiled needs a NamedTuple, and {cls.__name__} is not one")
    # Numba tells tuples apart by name and fields, so a redefined class would run the old code.
    if any(cls.__name__ == other.__name__ for other in _classes):
        cls.__name__ += f"_{len(_classes)}"
    _classes.add(cls)
    for name, member in list(vars(cls).items()):
        if inspect.isfunction(member) and not name.startswith("_"):
            add_method(cls, name, member)
    return cls


def add_method(cls: type, name: str, method: Callable[..., Any]) -> None:
    """Give `cls` a method, which compiled code can call if `cls` is `@compiled`."""
    setattr(cls, name, method)
    if cls in _classes:
        _methods[cls, name] = _method_template(method)


@functools.cache
def _method_template(method: Callable[..., Any]) -> type:
    """Types and lowers `owner.method(...)` as `method(owner, ...)`.

    Numba's `overload_method` would tie each name to one signature, across all tuple classes.
    """

    function(method)

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = ("method", method)

        def generic(self: Any, args: Any, keywords: Any) -> Any:
            target = self.context.resolve_value_type(method)
            return target.get_call_type(self.context, (self.this, *args), keywords).as_method()

    @lower_builtin(Call.key, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target = context.typing_context.resolve_value_type(method)
        exact = target.get_call_type(context.typing_context, signature.args, {})
        return context.get_function(target, exact)(builder, args)

    return Call


@infer_getattr
class _Methods(AttributeTemplate):  # type: ignore[misc]
    key = types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        template = _methods.get((owner.instance_class, name))
        return template and types.BoundFunction(template, owner)


def is_compiled(value: object) -> bool:
    """Whether compiled code can take `value`."""
    if isinstance(value, tuple):
        return all(map(is_compiled, value)) and not _has_plain_methods(type(value))
    return ENABLED and isinstance(value, _DATA)


def _has_plain_methods(cls: type) -> bool:
    return cls not in _classes and any(
        inspect.isfunction(member) and not name.startswith("_")
        for name, member in vars(cls).items()
    )


def kernel[F: Callable[..., Any]](source: F) -> F:
    """Make `source` an entry point from Python. It takes positional arguments only."""
    variants: dict[tuple[Any, ...], Callable[..., Any]] = {}

    @functools.wraps(source)
    def call(*args: Any) -> Any:
        key = _type_key(args)
        if key not in variants:
            variants[key] = _variant(source, args)
        return variants[key](*args)

    return cast(F, call)


def fast[T](value: T) -> T:
    """`value` for use from Python: the methods of a `@compiled` object then run compiled."""
    if type(value) in _classes and is_compiled(value):
        return cast(T, tuple.__new__(_bridge(cast(Any, type(value))), cast(Any, value)))
    return value


class _Bridge:
    """Marks a subclass that `fast` made."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return fast, (_unbridged(self),)


@functools.cache
def _bridge(cls: type) -> type:
    def through_kernel(method: Callable[..., Any]) -> Callable[..., Any]:
        entry = kernel(method)
        return lambda *args: entry(*map(_unbridged, args))

    methods = {name: through_kernel(getattr(cls, name)) for owner, name in _methods if owner is cls}
    return type(cls.__name__, (cls, _Bridge), {**methods, "__slots__": ()})


def _unbridged(value: Any) -> Any:
    return tuple.__new__(type(value).__bases__[0], value) if isinstance(value, _Bridge) else value  # type: ignore[arg-type]


def _type_key(args: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple([_type_key(arg) if type(arg) is tuple else type(arg) for arg in args])


def _variant(source: Callable[..., Any], args: tuple[Any, ...]) -> Callable[..., Any]:
    if not is_compiled(args):
        return lambda *values: source(*map(fast, values))
    signature = tuple(numba.typeof(arg) for arg in args)
    parts: list[Any] = [source, *_tuple_classes(args)]
    names = [f"{part.__module__}.{part.__qualname__}" for part in parts]
    with _one_at_a_time, event.install_listener("numba:compile", _NOTICE):
        # A user's class in the cache would break it for later runs that cannot import that class.
        # And sources edited since the import are no longer the code that would be compiled.
        if all(n.startswith("animarium.") for n in names) and _sources_digest() == _AS_IMPORTED:
            with contextlib.suppress(OSError):  # a full or read-only disk costs only the cache
                return _compile_cached(source, signature, " ".join(names))
        return _compile(source, signature, cache=False)


def _tuple_classes(values: tuple[Any, ...]) -> Iterator[type]:
    for value in values:
        if isinstance(value, tuple):
            if type(value) is not tuple:
                yield type(value)
            yield from _tuple_classes(value)


def _compile(source: Callable[..., Any], signature: Any, cache: bool) -> Callable[..., Any]:
    options: dict[str, Any] = {**_OPTIONS, "nogil": True, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(cache=cache, **options)(source)
    with _heeding_ctrl_c():
        dispatcher.compile(signature)
    return cast(Callable[..., Any], dispatcher)


@contextlib.contextmanager
def _heeding_ctrl_c() -> Iterator[None]:
    """LLVM calls back into Python through ctypes, which swallows a `KeyboardInterrupt`."""
    usual, lost = sys.unraisablehook, []
    sys.unraisablehook = lambda u: lost.append(u) if u.exc_type is KeyboardInterrupt else usual(u)
    try:
        yield
    finally:
        sys.unraisablehook = usual
        if lost:
            raise KeyboardInterrupt from None


def _compile_cached(source: Callable[..., Any], signature: Any, name: str) -> Callable[..., Any]:
    config = numba.config
    base = config.CACHE_DIR or platformdirs.user_cache_dir("animarium")
    variant = hashlib.sha256(f"{name} {config.BOUNDSCHECK}".encode())  # Numba ignores that too
    folder = Path(base, _AS_IMPORTED, variant.hexdigest()[:16])
    folder.mkdir(parents=True, exist_ok=True)
    # The lock makes a second process wait and load: two that compile at once lose cache entries.
    with FileLock(folder / "lock"):
        before, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            return _compile(source, signature, cache=True)
        finally:
            config.CACHE_DIR = before


def _sources_digest() -> str:
    """The cache's key. It covers all sources: Numba misses an edit to a callee in another file."""
    digest = hashlib.sha256(numba.__version__.encode())
    for layer in ("core", "brains", "model"):
        for path in sorted((_PACKAGE / layer).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


_AS_IMPORTED = _sources_digest()


class _Notice(event.Listener):  # type: ignore[misc]
    """Says once why the wait is long."""

    said = False

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            print("Compiling for this machine; later runs start at once...", file=sys.stderr)

    def on_end(self, _: object) -> None:
        """Numba requires this hook."""


_NOTICE = _Notice()
