"""Mona's instincts as a list, and one of them as a form."""

import itertools
from collections.abc import Callable
from typing import Any

import solara

from animarium.brains.interface import Interface
from animarium.brains.mona.genes import NEEDS
from animarium.brains.mona.instincts import DONT_CARE, Instinct
from animarium.core.files import place
from animarium.visualization.app.lab import Lab, Specimen, change, lab, with_instincts
from animarium.visualization.app.widgets import Box, Button, Choice, Field, Heading, Hint, Words

type Gene = dict[str, Any]

_EDITED = ", edited"
_NUMBERS = {
    "need_index": ("Need", f"The need that it serves, from 0 to {NEEDS - 1}."),
    "goal_value": ("Goal value", "Taken off the need on firing. Below 0: shunned."),
    "need_value": ("Need value", "What it sets that need to."),
    "need_frequency": ("Frequency", "Steps between settings; at 0, only at birth."),
    "need_duration": ("Duration", "Steps until the need falls to 0; at 0, it stays."),
}


@solara.component_vue("front/instincts.vue")
def _List(
    rows: list[dict[str, Any]],
    chosen: int,
    event_toggle: Callable[[int], object],
    event_choose: Callable[[int], object],
) -> None: ...


@solara.component
def InstinctEditor() -> None:
    specimen, interface = lab.value.specimen, lab.value.setup.interface
    genes = specimen.instincts if specimen else []
    off = specimen.off if specimen else frozenset()
    wanted, choose = solara.use_state(0)
    chosen = min(wanted, len(genes) - 1)
    # Numbered as the brain knows them, and it is not given those that are off.
    counter = itertools.count(1)
    numbers = [0 if k in off else next(counter) for k in range(len(genes))]
    name = f"Instinct {numbers[chosen]}" if genes and numbers[chosen] else "This instinct"

    def add() -> None:
        if change(lambda old: _edited(old, [*genes, _blank(interface)], off)):
            choose(len(genes))

    def remove() -> None:
        still_off = frozenset(k - (k > chosen) for k in off if k != chosen)
        change(lambda old: _edited(old, genes[:chosen] + genes[chosen + 1 :], still_off))

    def rewrite(**fields: Any) -> None:
        def edit(old: Lab) -> Lab:
            with place(name):
                gene = Instinct.check(genes[chosen] | fields).model_dump(exclude_defaults=True)
            return _edited(old, [*genes[:chosen], gene, *genes[chosen + 1 :]], off)

        change(edit)

    with Box("instinct-editor"):
        with Box("column"):
            Hint(
                "An instinct expects: sensing this, a response leads to sensing that. "
                "Untick one to switch it off."
            )
            _List(
                rows=list(map(_row, genes, numbers)),
                chosen=chosen,
                event_toggle=lambda k: change(lambda old: _edited(old, genes, off ^ {k})),
                event_choose=choose,
            )
            with Box("row"):
                Button("Add an instinct", add)
                Button(f"Remove {name.lower()}", remove, disabled=not genes)
        if genes:
            InstinctForm(name, genes[chosen], interface, rewrite).key(f"instinct-{chosen}")


@solara.component
def InstinctForm(
    title: str, gene: Gene, interface: Interface, rewrite: Callable[..., None]
) -> None:
    events = gene["events"]

    def event_form(at: int) -> None:
        def put(event: Any) -> None:
            rewrite(events=[*events[:at], event, *events[at + 1 :]])

        def sense_form(k: int, sense: str, values: tuple[str, ...]) -> None:
            now = events[at]
            Choice(sense, now[k], (DONT_CARE, *values), lambda v: put([*now[:k], v, *now[k + 1 :]]))

        if at % 2:
            with Box("event doing"):
                Choice("Then do" if at > 1 else "Do", events[at], interface.actions, put)
            return
        with Box("event sensing"):
            Words("Expect" if at else "Sensing", "caption")
            with Box("choices"):
                for k, (sense, values) in enumerate(interface.senses.items()):
                    sense_form(k, sense, values)

    def number_form(name: str, label: str, help: str) -> None:
        Field(label, f"{gene[name]:.6g}", lambda typed: rewrite(**{name: typed.strip()}), help)

    with Box("instinct-form scrolls"):
        with Box("row"):
            Heading(title)
            Box("gap")
            if len(events) == 3:
                Button("Add a second response", lambda: rewrite(events=events + events[1:]))
            else:
                Button("Drop the second response", lambda: rewrite(events=events[:3]))
        for at in range(len(events)):
            event_form(at)
        with Box("settings"):
            for name, (label, help) in _NUMBERS.items():
                number_form(name, label, help)


def _row(gene: Gene, number: int) -> dict[str, Any]:
    def words(event: str | list[str]) -> str:
        if isinstance(event, str):
            return event
        return ", ".join(value for value in event if value != DONT_CARE) or "anything"

    return {
        "number": number,
        "events": [words(event) for event in gene["events"]],
        "worth": f"{gene['goal_value']:+.3g} on need {gene['need_index']}",
        "shunned": gene["goal_value"] < 0,
    }


def _blank(interface: Interface) -> Gene:
    """With a goal value of 0, it wants nothing until it is edited."""
    first = [values[0] for values in interface.senses.values()]
    numbers = dict.fromkeys(_NUMBERS, 0) | {"need_index": NEEDS - 1}
    return {"events": [first, interface.actions[0], first], **numbers}


def _edited(old: Lab, genes: list[Gene], off: frozenset[int]) -> Lab:
    """The first edit makes a copy, so that the original stays on the shelf."""
    setup = old.setup
    title = old.specimen.title if old.specimen else "Newborn"
    if not title.removesuffix(")").rstrip(" (0123456789").endswith(_EDITED):
        title = old.free_title(title + _EDITED)
    file = old.specimen.file if old.specimen else setup.genome_of(setup.new_brain())
    room = {"brain.max_instincts": max(len(genes), setup.brain_settings.max_instincts)}
    file = with_instincts(file, genes).model_copy(update={"settings": file.settings | room})
    return old.with_specimen(Specimen(title, file, off))
