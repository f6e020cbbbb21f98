"""A message as the models see it: without what differs between requests of one kind."""

import zlib
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pliego._arrays import Integers
from pliego._chat.brain.words import Word

CUES = 14
"""Of one word. Those that it lacks are 0."""

_GRAM = 4
_STEMS = (3, 5, 7)
_YEARS = range(1826, 2101)


def gist(words: Sequence[Word]) -> list[str]:
    """The words for the sentence model, with one number and one quotation standing in for all."""
    return [_stand_in(word) or word.typed for word in words]


def cues(words: Sequence[Word], people: Collection[str]) -> NDArray[np.uint32]:
    """The spelling of each word, which the sentence model blurs. `people` are folded names."""
    rows = [
        _hashed(
            _stand_in(word) or ("@" if word.text in people else word.text),
            word.typed[0].isupper(),
        )
        for word in words
    ]
    return np.array(rows, np.uint32)


def rows_of(found: NDArray[np.uint32], known: NDArray[np.uint32]) -> Integers:
    """Where each cue is among the sorted `known` ones, which start with 0. Any other is 0 too."""
    rows = known.searchsorted(found) % len(known)
    return np.where(known[rows] == found, rows, 0)


def _stand_in(word: Word) -> str:
    if word.of("digits"):
        return "2024" if word.value in _YEARS else "5"
    return '"…"' if word.of("quoted") else ""


@lru_cache(4096)
def _hashed(text: str, capital: bool) -> list[int]:
    """Pieces of words carry what is learnt over to other inflections, cognates and slips."""
    padded = f"<{text}>"
    stems = [f"={text[:length]}" for length in _STEMS]
    grams = [padded[start : start + _GRAM] for start in range(len(padded) - _GRAM + 1)]
    found = dict.fromkeys([f"^{capital}", padded, *stems, *grams[-1:], *grams])
    return ([zlib.crc32(cue.encode()) for cue in found] + [0] * CUES)[:CUES]
