"""`animarium list`: worlds, brains and their settings."""

from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from animarium.brains.registry import brains
from animarium.core.errors import unknown
from animarium.core.settings import Declaration, Flat, declarations
from animarium.model.evolution.settings import EvolutionSettings
from animarium.model.registry import worlds


def main(args: Namespace) -> None:
    names = [name.lower() for name in args.names]
    known = [*worlds(), *brains(), "evolution"]
    for name in names:
        if name not in known:
            raise unknown("world or brain", name, known)
    for section, kinds in (("world", worlds()), ("brain", brains())):
        listed: dict[type, str] = {}
        for kind in kinds.values():
            if kind.name in (names or known):
                print(f"{section.capitalize()} {kind.name}: {kind.summary}")
                if kind.settings in listed:
                    print(f"  Takes the settings of {listed[kind.settings]}.")
                    _print_values("Here", kind.defaults)
                else:
                    listed[kind.settings] = kind.name
                    _print_settings(declarations(section, kind.settings), kind.defaults)
                    others = {k: v for k, v in kind.defaults.items() if not k.startswith(section)}
                    _print_values("Evolves with", others)
                for brain, values in getattr(kind, "suggestions", {}).items():
                    _print_values(f"Suggests for {brain}", values)
                for preset, values in kind.presets.items():
                    _print_values(f"Preset {preset}", values)
                print()
    if "evolution" in (names or known):
        print("Evolution: each brain and world may change these defaults, as listed above.")
        _print_settings(declarations("evolution", EvolutionSettings), {})


def _print_settings(settings: Iterable[Declaration], defaults: Flat) -> None:
    for s in settings:
        typed = _typed(s.name, defaults.get(s.name, s.default))
        print(f"  {typed:<34} {s.help} ({s.range})")


def _print_values(heading: str, values: Flat) -> None:
    if values:
        print(f"  {heading}: {' '.join(_typed(*item) for item in values.items())}")


def _typed(name: str, value: Any) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f"{name}={'...' if '\n' in text else text}"
