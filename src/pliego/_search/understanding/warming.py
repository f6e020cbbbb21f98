"""Paying at the start of a long-lived process for what its first requests would wait for."""

from pliego._language import LANGUAGES, lexicon
from pliego._library.albums import Album
from pliego._library.store import Library
from pliego._search import filters
from pliego._search.understanding import gazetteer, understand


def warm_up(library: Library, album: Album | None = None) -> None:
    """Loads each language's words and the photos' facts, but no model."""
    filters.prepare(library, album)
    gazetteer.place("")
    for language in LANGUAGES:
        lexicon.knows("photo", language)
    understand(library, "photos from 2000", album)
