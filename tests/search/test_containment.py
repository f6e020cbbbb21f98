"""A dig that goes wrong ends in a plain search, never in an error."""

import sqlite3
import threading

import pytest

from pliego._search import searcher
from pliego._search.findings import Findings
from pliego._settings import Settings
from pliego._studio import Studio


def crash(*arguments, **options):
    raise RuntimeError("out of order")


def invent(*arguments, **options):
    return Findings({9999: "seen"})


@pytest.mark.parametrize("agent", [crash, invent])
def test_a_failed_dig_falls_back_to_filters_and_words(sample, monkeypatch, agent):
    monkeypatch.setattr(sample.searcher.agent, "run", agent)
    result = sample.search("gatos de 2024")
    assert (result.route, result.ids) == ("fallback", (sample.photo("cat").id,))
    assert result.summary.startswith("No he podido")


def test_a_photo_outside_the_filters_is_never_returned(sample, monkeypatch):
    stray = Findings({sample.photo("coffee").id: "seen"})
    monkeypatch.setattr(sample.searcher.agent, "run", lambda *arguments, **options: stray)
    result = sample.search("a giraffe in 2024")
    assert result.route == "fallback"
    assert set(result.ids) == {sample.photo("cat").id, sample.photo("rocket").id}


def test_a_dig_closes_its_connection(sample, monkeypatch):
    opened = []

    def connect(*arguments, real=sqlite3.connect, **options):
        opened.append(real(*arguments, **options, check_same_thread=False))
        return opened[-1]

    monkeypatch.setattr(sqlite3, "connect", connect)
    assert sample.search("a cat").route == "dig"
    (connection,) = opened
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        connection.execute("SELECT 1")


def test_a_hang_is_left_behind(sample, monkeypatch):
    release = threading.Event()
    sample.use(Settings(dig_seconds=0.01))
    monkeypatch.setattr(searcher, "_GRACE_S", 0)
    monkeypatch.setattr(sample.searcher.agent, "run", lambda *a, **options: release.wait())
    result = sample.search("a cat")
    release.set()
    assert result.route == "fallback"
    assert "too long" in result.summary


def test_a_model_that_cannot_load_is_named(sample, monkeypatch, tmp_path):
    (tmp_path / "broken").mkdir()
    monkeypatch.setenv("PLIEGO_VISION_MODEL", str(tmp_path / "broken"))
    studio = Studio(sample.library.home)
    cat = sample.photo("cat")
    studio.analyst.tokens.put(cat.content_hash, sample.analyst.tokens.get(cat.content_hash))
    result = studio.searcher.search("a cat", sample.album)
    assert (result.route, result.ids) == ("fallback", (cat.id,))
    assert "Could not load the model" in result.summary
