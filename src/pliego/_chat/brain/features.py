"""A message as the models see it: without what differs between requests of one kind."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from pliego._arrays import Integers
from pliego._chat.brain.words import Word

Cues = NDArray[np.uint32]

_SPELLINGS, _KINDS = 12, 4  # cues of one word. Those that it lacks are 0.
_GRAM = 4
_STEMS = (3, 5, 7)
_YEARS = range(1826, 2101)


def gist(words: Sequence[Word]) -> list[str]:
    """The words for the sentence model, with one number and one quotation standing in for all."""
    return [_stand_in(word) or word.typed for word in words]


def cues(words: Sequence[Word], people: Collection[str]) -> Cues:
    """Each word's spelling, which the sentence model blurs, and its kinds.

    `people` are folded names.
    """
    values = Counter(word.value for word in words if word.of("digits"))
    rows = [
        _spelled(_stand_in(w) or ("@" if w.text in people else w.text), w.typed[0].isupper())
        + _classed(w.kinds, w.of("digits") and values[w.value] > 1)
        for w in words
    ]
    return np.array(rows, np.uint32)


def outlines(cues: Cues) -> tuple[Cues, Cues]:
    """Each word's stem, and its first kind or else its first letters."""
    letters, stem, kind = cues[:, 2], cues[:, 3], cues[:, _SPELLINGS]
    return stem, np.where(kind, kind, letters)


def rows_of(found: Cues, known: Cues) -> Integers:
    """Where each cue is among the sorted `known` ones, which start with 0. Any other is 0 too."""
    rows = known.searchsorted(found) % len(known)
    return np.where(known[rows] == found, rows, 0)


def _stand_in(word: Word) -> str:
    if word.of("digits"):
        return "2024" if word.value in _YEARS else "5"
    return '"…"' if word.of("quoted") else ""


@lru_cache(4096)
def _spelled(text: str, capital: bool) -> list[int]:
    """Pieces of words carry what is learnt over to other inflections, cognates and slips."""
    padded = f"<{text}>"
    stems = [f"={text[:length]}" for length in _STEMS]
    grams = [padded[start : start + _GRAM] for start in range(len(padded) - _GRAM + 1)]
    found = dict.fromkeys([f"^{capital}", padded, *stems, *grams[-1:], *grams])
    return _hashed(found, _SPELLINGS)


@cache
def _classed(kinds: frozenset[str], repeated: bool) -> list[int]:
    """Kinds are the same in all languages. Only `repeated` tells one number from another."""
    return _hashed([f"+{kind}" for kind in (*sorted(kinds), *["repeated"] * repeated)], _KINDS)


def _hashed(found: Iterable[str], count: int) -> list[int]:
    return ([zlib.crc32(cue.encode()) for cue in found] + [0] * count)[:count]
