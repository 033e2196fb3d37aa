"""The parts that pages are built from. Only `Figure` takes markup, and only from a `Picture`."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import solara
from reacton import ipyvuetify as v

from animarium.core.errors import InputError
from animarium.core.files import MEGABYTE
from animarium.visualization.shapes import Picture

UPLOAD_LIMIT = 16 * MEGABYTE
COMPILING = "Compiling for this machine. Each new pair of world and brain takes some seconds, once."


def Box(classes: str, tag: str = "div", **attributes: str) -> Any:
    return v.Html(tag=tag, class_=classes, attributes=attributes)


def Words(words: str, classes: str = "", tag: str = "span") -> Any:
    return v.Html(tag=tag, class_=classes, children=[words])


def Heading(words: str) -> Any:
    return Words(words, tag="h2")


def Hint(words: str) -> Any:
    return Words(words, "hint", "p")


def Button(
    label: str, on_click: Callable[[], object] | None, kind: str = "plain", disabled: bool = False
) -> Any:
    """`kind` is a style: plain, main or chosen."""
    return solara.Button(label, on_click, disabled=disabled, classes=["button", kind], elevation=0)


def Download(label: str, name: str, content: Callable[[], str]) -> None:
    with solara.FileDownload(content, name):
        Button(label, None)


def Busy(words: str) -> None:
    with Box("busy", role="status"):
        v.ProgressCircular(indeterminate=True, size=22, width=3)
        Words(words)


@solara.component_vue("front/figure.vue")
def _Figure(svg: str, classes: str, event_press: Callable[[Any], object] | None = None) -> None: ...


def Figure(
    picture: Picture, classes: str, on_press: Callable[[float, float], object] | None = None
) -> Any:
    """`on_press` is told where a click fell, in the picture's own units."""
    return _Figure(
        svg=picture.svg(),
        classes=classes + " pressable" * bool(on_press),
        event_press=lambda at: on_press and on_press(*at),
    )


@solara.component_vue("front/field.vue")
def _Field(
    label: str,
    value: Any,
    kind: str,
    options: list[str],
    help: str,
    event_enter: Callable[[Any], object],
) -> None: ...


def Field(
    label: str, value: object, on_value: Callable[[str], object], help: str = "", kind: str = "text"
) -> Any:
    """`kind` is text or lines. Text that is refused stays in the field, to be corrected."""
    return _Field(
        label=label,
        value=str(value),
        kind=kind,
        options=[],
        help=help,
        event_enter=lambda typed: on_value(str(typed)),
    )


def Check(label: str, value: bool, on_value: Callable[[bool], object], help: str = "") -> Any:
    return _Field(
        label=label,
        value=value,
        kind="check",
        options=[],
        help=help,
        event_enter=lambda ticked: on_value(bool(ticked)),
    )


def Choice(
    label: str,
    value: str,
    options: Sequence[str],
    on_value: Callable[[str], object],
    help: str = "",
) -> Any:
    """Only one of `options` ever reaches `on_value`."""
    return _Field(
        label=label,
        value=value,
        kind="choice",
        options=list(options),
        help=help,
        event_enter=lambda chosen: chosen in options and on_value(chosen),
    )


@solara.component_vue("front/upload.vue")
def _Upload(label: str, limit: int, event_receive: Callable[..., object]) -> None: ...


def Upload(label: str, on_file: Callable[[str, bytes], object]) -> Any:
    """A file past `UPLOAD_LIMIT` arrives cut to one byte more, for `on_file` to refuse."""
    return _Upload(
        label=label,
        limit=UPLOAD_LIMIT,
        event_receive=lambda name, parts=(b"",): on_file(str(name), bytes(parts[0])),
    )


@solara.component_vue("front/transport.vue")
def Transport(
    step: int,
    length: int | None,
    marks: list[dict[str, Any]],
    frame: int,
    speed: int,
    event_seek: Callable[[int], None],
) -> None:
    """Play, pause, step, speed and, given a `length`, a timeline.

    The browser keeps the time. It asks for a step only once `frame` has changed to show that the
    last one arrived, so no speed can flood the server or the page.
    """


class Job(NamedTuple):
    """What work in the background is given."""

    cancelled: threading.Event
    say: Callable[[str], None]  # what it is doing, once it has compiled


class Outcome[T](NamedTuple):
    """While work is `doing` something, `value` is that of the work before."""

    value: T | None = None
    error: str = ""
    doing: str = ""


def use_work[T](work: Callable[[Job], T], *inputs: object) -> Outcome[T]:
    """Do `work` in a thread whenever `inputs` change."""
    asked = solara.use_memo(object, list(inputs))
    (speaker, said), set_said = solara.use_state((asked, COMPILING))

    def attempt(cancel: threading.Event) -> tuple[object, Outcome[T]]:
        try:
            return asked, Outcome(work(Job(cancel, lambda words: set_said((asked, words)))))
        except InputError as error:
            return asked, Outcome(error=str(error))

    result: Any = solara.use_thread(attempt, [asked], intrusive_cancel=False)
    if result.state == solara.ResultState.ERROR:
        return Outcome(error=f"{type(result.error).__name__}: {result.error}")
    answered, outcome = result.value or (None, Outcome())
    if answered is not asked:
        return Outcome(outcome.value, doing=said if speaker is asked else COMPILING)
    return Outcome(outcome.value, outcome.error)
