"""Reading what is written about photos: the model's descriptions, and the owner's own words."""

import re
from collections.abc import Sequence

import numpy as np

from pliego._arrays import Integers
from pliego._language import fold, words
from pliego._language.lexicon import to_english
from pliego._library.columns import Column, selected
from pliego._library.store import Library
from pliego._search.query import Query

OWNER = "{caption keywords}"
ANYWHERE = "{caption keywords description}"
DESCRIBED = Column("1", "SELECT photo_id FROM described")

_MAX_TERMS = 12


def terms(phrase: str, language: str) -> list[str]:
    """The words of a phrase that carry its meaning."""
    skipped = set(words(language)["dig"]["function_words"].split())
    found = [word for word in re.findall(r"[^\W_]+", phrase) if fold(word) not in skipped]
    return list(dict.fromkeys(found))[:_MAX_TERMS]


def describing(library: Library, term: str) -> Integers:
    """The photos whose description has an English word, or names a kind of it."""
    names = [term]
    for kind in words("en")["dig"]["kinds"].values():
        if fold(term) in kind["asked"].split():
            names += kind["named"].split()
    return _mentioning(library, "description", *([name] for name in names))


def naming(library: Library, columns: str, phrase: str, language: str) -> Integers:
    """The photos whose text has the phrase's words, as typed or in English."""
    english = phrase if language == "en" else to_english(phrase, language).text
    return _mentioning(library, columns, terms(phrase, language), terms(english, "en"))


def by_words(library: Library, query: Query, scope: Sequence[int]) -> list[int]:
    """The plain search that stands in for a failed dig. It needs no model."""
    ids = np.array(scope, np.int64)
    if query.subject:
        ids = ids[np.isin(ids, naming(library, ANYWHERE, query.subject, query.language))]
    for exclusion in query.exclusions:
        ids = ids[~np.isin(ids, naming(library, ANYWHERE, exclusion, query.language))]
    return list(ids.tolist())


def _mentioning(library: Library, columns: str, *choices: Sequence[str]) -> Integers:
    """The photos whose text in `columns` has all the terms of a choice, in any inflection."""
    # `terms` lets no quote through, so each stays a plain string to the full-text index.
    quoted = {" ".join(f'"{term}"' for term in choice) for choice in choices if choice}
    if not quoted:
        return np.zeros(0, np.int64)
    match = f"{columns} : (" + " OR ".join(f"({choice})" for choice in quoted) + ")"
    return selected(library, "SELECT rowid FROM photo_text WHERE photo_text MATCH ?", (match,))
