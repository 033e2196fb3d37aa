"""Which brain, genome and brain settings each species has."""

from pathlib import Path

from animarium.brains.genome_file import GenomeFile
from animarium.brains.registry import find_brain
from animarium.core.errors import InputError, quote
from animarium.core.files import place
from animarium.model.setup import Setup, resolve

type Species = tuple[Setup, Setup]
"""The prey's setup and the predators'."""


def species_of(setup: Setup) -> Species:
    """Later wins: a species' genome file, the `brain.*` settings, its own settings."""
    return _own(setup, "prey"), _own(setup, "predator")


def _own(setup: Setup, prefix: str) -> Setup:
    name, path, text = (
        getattr(setup.world_settings, f"{prefix}_{part}").strip()
        for part in ("brain", "genome", "settings")
    )
    with place(f"world.{prefix}_brain"):
        kind = find_brain(name) if name else None
    own = setup
    if path or (kind and kind.name != setup.brain.name):
        with place(f"world.{prefix}_genome" if path else f"world.{prefix}_brain"):
            file = GenomeFile.read(Path(path)) if path else None
            if kind is None and file is not None and file.brain == setup.brain.name:
                kind = setup.brain
            own = resolve(setup.world, kind, file, setup.preset)
            inherited = setup.genome.settings if setup.genome else {}
            asked = {k: v for k, v in setup.changes().items() if inherited.get(k) != v}
            own = resolve(own, settings={k: v for k, v in asked.items() if k in own.settings})
    with place(f"world.{prefix}_settings"):
        return resolve(own, settings=_parse(text))


def _parse(text: str) -> dict[str, str]:
    values = {}
    for piece in filter(str.strip, text.split(",")):
        name, equals, value = piece.partition("=")
        if not equals:
            raise InputError(f"expected name=value, such as learning=false, not {quote(piece)}")
        values["brain." + name.strip().removeprefix("brain.")] = value.strip()
    return values
