"""The app's routes, and the frame around its pages."""

from typing import Any

import solara

from animarium.visualization.app.ecosystem import EcosystemPage
from animarium.visualization.app.edit import EditPage
from animarium.visualization.app.evolve import EvolvePage
from animarium.visualization.app.lab import notice
from animarium.visualization.app.watch import WatchPage
from animarium.visualization.app.widgets import Box, Button, Words


@solara.component
def Frame(children: list[Any]) -> None:
    router = solara.use_router()
    current = router.path_routes[0]
    solara.use_effect(lambda: notice.set(""), [current.path])
    with Box("animarium"):
        solara.Title(f"{current.label} · Animarium")
        with Box("masthead", "nav"):
            Words("Animarium", "brand")
            for route in routes:
                with solara.Link(
                    route, classes=["tab", "current" if route is current else "other"]
                ):
                    Words(route.label or "")
        solara.Div(children, classes=["page"])
        if notice.value:
            with Box("notice", role="alert"):
                Words(notice.value)
                Button("Dismiss", lambda: notice.set(""))


routes = [
    solara.Route("/", component=WatchPage, label="Watch", layout=Frame),
    solara.Route("edit", component=EditPage, label="Edit"),
    solara.Route("evolve", component=EvolvePage, label="Evolve"),
    solara.Route("ecosystem", component=EcosystemPage, label="Ecosystem"),
]
