"""Which brain, genome and brain settings each species has."""

from pathlib import Path

from animarium.brains.genome_file import GenomeFile
from animarium.core.errors import InputError, quote
from animarium.core.files import place
from animarium.model.setup import Setup, resolve

type Species = tuple[Setup, Setup]
"""The prey's setup and the predators'."""


def species_of(setup: Setup) -> Species:
    """Later wins: what both species are given, a species' genome file, its own settings."""
    return _own(setup, "prey"), _own(setup, "predator")


def _own(setup: Setup, prefix: str) -> Setup:
    name, path, text = (
        getattr(setup.world_settings, f"{prefix}_{part}").strip()
        for part in ("brain", "genome", "settings")
    )
    if not (name or path or text):
        return setup
    with place(f"world.{prefix}_genome"):
        file = GenomeFile.read(Path(path)) if path else None
    with place(f"world.{prefix}_brain" if name else f"world.{prefix}_genome"):
        implied = file is not None and file.brain != setup.brain.name
        own = resolve(setup.world, name or (None if implied else setup.brain), file, setup.preset)
    same = own.brain.name == setup.brain.name
    common = {k: v for k, v in setup.changes().items() if k in own.settings}
    own = resolve(own, settings=common)
    own = resolve(own, genome=file) if file else own
    own = resolve(own, genome=setup.genome, settings=common) if same and not file else own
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
