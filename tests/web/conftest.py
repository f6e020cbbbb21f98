import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from tests.web.support import serving, write_photos

from pliego._library.albums import create_album
from pliego._library.importer import import_paths
from pliego._library.store import Library

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PATIENCE_MS = 60_000  # only a failing test waits this long
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return write_photos(tmp_path_factory.mktemp("photos"))


@pytest.fixture(scope="session")
def _trip_library(tmp_path_factory, folder):
    library = Library(tmp_path_factory.mktemp("trip"))
    import_paths(library, [folder], create_album(library, "Trip"))
    return library


@pytest.fixture
def empty(tmp_path):
    """A server on an empty library."""
    with serving(tmp_path / "library") as server:
        yield server


@pytest.fixture
def server(tmp_path, _trip_library):
    """A server whose album 1, Trip, holds the ten photos of `folder` and no pages."""
    home = tmp_path / "library"
    shutil.copytree(_trip_library.cache, home / "cache")
    with closing(sqlite3.connect(home / "library.sqlite")) as copy:
        _trip_library.db.backup(copy)
    with serving(home) as server:
        yield server


@pytest.fixture
def book(server):
    server.edit(*({"op": "add_page", "photos": photos} for photos in ([1, 2], [3], [4, 5])))
    assert server.pages() == [[1, 2], [3], [4, 5]]
    return server


# Playwright keeps an event loop running in this thread, which other packages' tests cannot have.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("needs Chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a page. A script error or a blocked resource on it fails the test."""
    contexts, faults = [], []

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(server, path="/", *, phone=False, **options):
        defaults = {"locale": "en-GB", "reduced_motion": "reduce", **(PHONE if phone else DESKTOP)}
        contexts.append(browser.new_context(**defaults | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", on_console)
        page.goto(server.url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def axe():
    """Lists the accessibility rules that a page seriously breaks."""
    if not AXE.is_file():
        pytest.skip("needs axe-core: run `npm ci`")

    def violations(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
        return [(rule["id"], [node["html"] for node in rule["nodes"][:3]]) for rule in serious]

    return violations
