"""What the examples' words tell without a model: how words are used, and plain searches."""

import math
import re
from collections import Counter
from functools import cache

from pliego._chat.brain.examples import sections, unmarked
from pliego._chat.brain.words import split
from pliego._language import fold

LETTERS = re.compile(r"[^\W\d_]+")
_ODDS_OF_A_DIG, _ODDS_OF_A_LOOKUP = 1.8, 0.0
_ODDS_OF_AN_ORDER = -0.8  # of one word, such as "add"
_YEARS = 1800
_OF_THE_BOOK = ("page", "pages", "book", "cover", "theme", "mood", "how_many", "quoted")


def is_plain_search(message: str, language: str, lookup: bool) -> bool:
    """Its words are far likelier in a search than elsewhere, so no model need be loaded to tell.

    `lookup` says that filters account for all of them.
    """
    for word in split(message, language):
        points = word.of("those", "this") and not word.of("the")
        if points or word.of(*_OF_THE_BOOK) or 0 < word.value < _YEARS:
            return False
    searches, others = _counts(language)
    usual = searches.total() / others.total()
    said = LETTERS.findall(fold(message))
    odds = [math.log((searches[word] / usual + 1) / (others[word] + 1)) for word in said]
    needed = _ODDS_OF_A_LOOKUP if lookup else _ODDS_OF_A_DIG
    return sum(odds) >= needed and min(odds, default=0) > _ODDS_OF_AN_ORDER


def uses_of(folded: str, language: str) -> int:
    return sum(counts[folded] for counts in _counts(language))


def spellings(language: str) -> Counter[str]:
    """How often the examples have each word, in lower case but with its accents."""
    return _typed(language)[1]


@cache
def _typed(language: str) -> tuple[Counter[str], Counter[str]]:
    """The words of searches, and of the other examples."""
    found = dict(sections(language))
    texts = found.pop("search") + found.pop("narrow"), "".join(found.values())
    searches, others = (Counter(LETTERS.findall(unmarked(text).lower())) for text in texts)
    return searches, others


@cache
def _counts(language: str) -> tuple[Counter[str], Counter[str]]:
    """The same, folded."""
    found: tuple[Counter[str], Counter[str]] = Counter(), Counter()
    for folded, typed in zip(found, _typed(language), strict=True):
        for word, times in typed.items():
            folded[fold(word)] += times
    return found
