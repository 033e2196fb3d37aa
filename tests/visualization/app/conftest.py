"""One server and one Chromium for all the browser tests. A page error fails the test."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120  # seconds: the first use of each brain compiles


@contextmanager
def serving(command, folder, **environment):
    """Runs `command` with a free port as its last argument, until it answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log, url = folder / "server.log", f"http://127.0.0.1:{port}"
    # Solara behaves differently if it sees that it is being tested.
    inherited = {k: v for k, v in os.environ.items() if k != "PYTEST_CURRENT_TEST"}
    with log.open("w") as file:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", *command, str(port)],
            cwd=folder,
            env=inherited | environment,
            stdout=file,
            stderr=file,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while True:
            assert process.poll() is None, log.read_text()
            try:
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                direct.open(f"{url}/readyz", timeout=PATIENCE).close()
                break
            except OSError:
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
        yield SimpleNamespace(url=url, port=port, folder=folder, log=log, process=process)
    finally:
        process.send_signal(signal.SIGTERM)
        try:
            process.wait(15)
        finally:
            process.kill()


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The app, in the folder of a Mesa user, whose environment asks Solara for a public server."""
    folder = tmp_path_factory.mktemp("app")
    for name in ("model", "agents", "trap"):
        (folder / f"{name}.py").write_text("open('imported', 'w')\n")
    command = ["animarium.run", "app", "--no-open", "--port"]
    with serving(command, folder, HOST="0.0.0.0", SOLARA_MODE="development") as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("the browser tests need Chromium on the PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, server):
    """Opens a path in a new tab. Only the server under test can be reached from there."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(PATIENCE * 1000)
    problems, logs = [], {}

    def refuse(route):
        problems.append(f"a request for {route.request.url}")
        route.abort()

    def open_tab(path="", at=server):
        logs.setdefault(at.log, len(at.log.read_text()))
        page = context.new_page()
        page.route(lambda url: not url.startswith(at.url), refuse)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("dialog", lambda dialog: (problems.append("a script ran"), dialog.dismiss()))
        page.goto(f"{at.url}/{path}")
        return page

    yield open_tab
    found = list(problems)
    context.close()
    assert not found
    for log, start in logs.items():
        assert "Traceback" not in log.read_text()[start:], log.read_text()[start:]
    assert not (server.folder / "imported").exists()
