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
import sys
from collections.abc import Generator, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from pydantic import NonNegativeFloat, NonNegativeInt

from animarium.core.files import Document, replacing, write_text
from animarium.core.trees import arrays
from animarium.model.ecosystem.ecosystem import Ecosystem
from animarium.model.ecosystem.recorder import LINEAGES, POPULATIONS, STEPS, Recorder, row_ends_at
from animarium.model.run import CHECKPOINT, Pause, require_repeated
from animarium.model.stored_setup import StoredSetup

STATE = "state.bin"


class Checkpoint(Document):
    FORMAT, VERSION = "animarium-ecosystem-checkpoint", 2  # version 1 had exactly two species

    tick: NonNegativeInt
    census: dict[str, int]
    seconds: NonNegativeFloat
    sizes: dict[str, NonNegativeInt]  # the bytes written to each table by then
    used: list[NonNegativeInt]  # how many slots of each species have ever held an animal
    seal: str | None = None  # plain Python brains or rules have no state that can be stored


def save(recorder: Recorder) -> None:
    ecosystem, folder = recorder.ecosystem, recorder.folder
    used, sizes = [herd.used for herd in ecosystem.herds], recorder.flush()
    tick, census, seconds = ecosystem.tick, _census(ecosystem), ecosystem.seconds
    saved = Checkpoint(tick=tick, census=census, seconds=seconds, sizes=sizes, used=used)
    if ecosystem.compiled and all(herd.compiled for herd in ecosystem.herds):
        with replacing(folder / STATE) as partial:
            with partial.open("wb") as file:
                file.writelines(part.tobytes() for part in _parts(ecosystem, saved))
            saved.seal = _seal(ecosystem, saved, partial)
    saved.write(folder / CHECKPOINT)


def resume(ecosystem: Ecosystem, folder: Path, trace: bool) -> Generator[Pause, None, Recorder]:
    """Go on from the folder's checkpoint, if any. The recorder has the ecosystem to go on with."""
    tables = [POPULATIONS, LINEAGES, *[STEPS] * trace]
    if saved := Checkpoint.read_if_whole(folder / CHECKPOINT):
        yield from _load(ecosystem, folder, saved)  # first, so that only the same run overwrites
        if all(row_ends_at(folder / name, saved.sizes.get(name, 0)) for name in tables):
            return Recorder(ecosystem, folder, {name: saved.sizes[name] for name in tables})
        print(f"{folder}: a table is damaged, so the run starts again", file=sys.stderr)
        ecosystem = Ecosystem(ecosystem.setup, ecosystem.seed, ecosystem.threads)
    return Recorder(ecosystem, folder, dict.fromkeys(tables, 0))


def _load(ecosystem: Ecosystem, folder: Path, saved: Checkpoint) -> Iterator[Pause]:
    """Bring a new ecosystem to the checkpoint, pausing after each tick that has to be replayed."""
    if (path := folder / STATE).is_file() and saved.seal == _seal(ecosystem, saved, path):
        for herd, count in zip(ecosystem.herds, saved.used, strict=True):
            herd.make_room(count)
        with path.open("rb") as file:
            for part in _parts(ecosystem, saved):
                part[...] = np.ndarray(part.shape, part.dtype, file.read(part.nbytes))
    while ecosystem.tick < saved.tick and not ecosystem.finished:
        ecosystem.step()
        yield Pause(ecosystem.tick, "replaying")
    hint = f". Without {CHECKPOINT}, `resume` makes the run again from its start"
    require_repeated(folder, f"tick {saved.tick:,}", _census(ecosystem) == saved.census, hint)
    ecosystem.seconds = saved.seconds


def _census(ecosystem: Ecosystem) -> dict[str, int]:
    return dict(zip(ecosystem.censuses.names, ecosystem.census.item(), strict=True))


def _parts(ecosystem: Ecosystem, saved: Checkpoint) -> Iterator[Any]:
    """Writable views of all that outlasts a tick."""
    land = ecosystem.land
    own = (value for value in vars(ecosystem.world).values() if value is not land)
    found = [ecosystem.censuses.rows[: saved.tick + 1], ecosystem.rng, land.clock, land.herds, *own]
    for herd, count in zip(ecosystem.herds, saved.used, strict=False):
        found.append(land.animals[herd.first : herd.end][:count])
        found += [part[:count] for _, part in arrays(herd.brains)]
    while found:
        part = found.pop()
        part = part.base if isinstance(part, np.void) else part
        if isinstance(part, tuple):
            found += part
        elif isinstance(part, np.ndarray) and part.flags.writeable and not part.dtype.hasobject:
            yield part


def _seal(ecosystem: Ecosystem, saved: Checkpoint, path: Path) -> str:
    setups = StoredSetup.of(ecosystem.setup).model_dump(exclude={"sources"})
    shapes = [(part.dtype, part.shape) for part in _parts(ecosystem, saved)]
    context = repr((version("animarium"), ecosystem.seed, setups, shapes))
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
