"""Saving a run as it stands, and taking it up again.

Compiled code trusts the indexes in a brain's state, so arrays are loaded only if their seal shows
that this installation wrote them, for this very run. Any other checkpoint is reached by replaying
the run from its seed, which is slower and gives the same result.
"""

import contextlib
import functools
import hashlib
import hmac
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import platformdirs
from pydantic import Field

from animarium.core.errors import InputError
from animarium.core.files import Document, replacing, write_text
from animarium.core.trees import arrays
from animarium.model.folders import versions
from animarium.model.worlds.predator_prey import state as s
from animarium.model.worlds.predator_prey.ecosystem import Ecosystem

CHECKPOINT = "checkpoint.json"
START_AGAIN = f"Without {CHECKPOINT}, `resume` makes the run again from its start"
_LASTING = ("clock", "rng", "grass", "animals", "alive", "caller", "alarm")


class Checkpoint(Document):
    FORMAT = "animarium-ecosystem-checkpoint"

    tick: int = Field(ge=0)
    census: dict[str, int]
    seconds: float = Field(ge=0)
    sizes: dict[str, Annotated[int, Field(ge=0)]]  # the bytes written to each table by then
    used: tuple[int, int]  # how many slots of each species have ever held an animal
    seal: str | None  # None for plain Python brains, whose state cannot be stored as data


def save(ecosystem: Ecosystem, folder: Path, sizes: dict[str, int]) -> None:
    ids = ecosystem.land.animals["id"]
    prey, predators = (int(np.count_nonzero(ids[h.first : h.end])) for h in ecosystem.herds)
    path, seal = _state_path(folder, ecosystem.tick), None
    if all(herd.compiled for herd in ecosystem.herds):
        parts = dict(_parts(ecosystem, ecosystem.tick, (prey, predators)))
        with replacing(path) as partial:
            np.savez(partial, **parts)
        seal = _seal(ecosystem, path, parts)
    Checkpoint(
        tick=ecosystem.tick,
        census=_census(ecosystem),
        seconds=ecosystem.seconds,
        sizes=sizes,
        used=(prey, predators),
        seal=seal,
    ).write(folder / CHECKPOINT)
    drop_states(folder, keep=path)


def drop_states(folder: Path, keep: Path | None = None) -> None:
    """Also those that a kill left half written."""
    for path in [*folder.glob("state-*.npz"), *folder.glob(".partial-state-*.npz")]:
        if path != keep:
            path.unlink()


def load(ecosystem: Ecosystem, folder: Path, on_replay: Callable[[], object]) -> dict[str, int]:
    """Bring a new ecosystem to the checkpoint, and return the sizes of the tables at that tick."""
    try:
        saved = Checkpoint.read(folder / CHECKPOINT)
    except InputError as error:
        raise InputError(f"{error}. {START_AGAIN}") from None
    path = _state_path(folder, saved.tick)
    for herd, count in zip(ecosystem.herds, saved.used, strict=True):
        herd.make_room(count)
    parts = dict(_parts(ecosystem, saved.tick, saved.used))
    if saved.seal and path.is_file() and saved.seal == _seal(ecosystem, path, parts):
        with np.load(path, allow_pickle=False) as stored:
            for name, part in parts.items():
                part[...] = stored[name]
    while ecosystem.tick < saved.tick and not ecosystem.finished:
        ecosystem.step()
        on_replay()
    if _census(ecosystem) != saved.census:
        raise InputError(
            f"{folder}: tick {saved.tick:,} no longer comes out as it was saved, so the settings, "
            f"the code or the machine have changed. {START_AGAIN}"
        )
    ecosystem.seconds = saved.seconds
    return saved.sizes


def _state_path(folder: Path, tick: int) -> Path:
    return folder / f"state-{tick}.npz"


def _census(ecosystem: Ecosystem) -> dict[str, int]:
    return dict(zip(s.CENSUS.names or (), ecosystem.census.item(), strict=True))


def _parts(ecosystem: Ecosystem, tick: int, used: tuple[int, int]) -> Iterator[tuple[str, Any]]:
    """Writable views of all that outlasts a tick, by name, with records split into their fields."""
    found = [("history", ecosystem.censuses[: tick + 1])]
    for name in _LASTING:
        found += arrays(getattr(ecosystem.land, name), name)
    for herd, name, count in zip(ecosystem.herds, s.SPECIES, used, strict=True):
        found += [(path, part[:count]) for path, part in arrays(herd.brains, name)]
    for path, part in found:
        array = part.base if isinstance(part, np.void) else part
        for field in array.dtype.names or [None]:
            yield (f"{path}.{field}", array[field]) if field else (path, array)


def _seal(ecosystem: Ecosystem, path: Path, parts: dict[str, Any]) -> str:
    setups = [setup.stored().model_dump_json() for setup in (ecosystem.setup, *ecosystem.species)]
    shapes = [(name, part.dtype.str, part.shape) for name, part in parts.items()]
    context = repr((versions()["animarium"], ecosystem.seed, setups, shapes))
    seal = hmac.new(_installation_key(), context.encode(), "sha256")
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: seal).hexdigest()


@functools.cache
def _installation_key() -> bytes:
    path = platformdirs.user_cache_path("animarium") / "checkpoint-key"
    with contextlib.suppress(OSError):  # a read-only disk costs only a replay
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, secrets.token_hex())
        return path.read_bytes()
    return secrets.token_bytes()
