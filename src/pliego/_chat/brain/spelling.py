"""Slips of the finger in the words that a request hangs on: "remvoe photo 6"."""

from collections.abc import Iterable
from itertools import takewhile

from pliego._language.lexicon import knows

_SHORTEST = 4
_SHORTEST_WITH_A_WRONG_LETTER = 6


def meant(typed: str, known: Iterable[str], language: str) -> list[str]:
    """The known words that are one slip away, unless what was typed is a word itself."""
    if len(typed) < _SHORTEST - 1:
        return []
    near = [word for word in known if len(word) >= _SHORTEST and _slipped(typed, word)]
    return near if near and not knows(typed, language) else []


def _slipped(typed: str, word: str) -> bool:
    """Another ending is no slip but another form: "removed" gives no order."""
    if abs(len(typed) - len(word)) > 1:
        return False
    same = len([*takewhile(lambda pair: pair[0] == pair[1], zip(typed, word, strict=False))])
    ours, theirs = typed[same:], word[same:]
    if len(ours) > 1 and ours[1] + ours[0] + ours[2:] == theirs:
        return True
    if same == 0:
        return False
    if ours == theirs[1:]:
        return theirs != "s"
    if ours[1:] == theirs:
        return bool(theirs) or ours == word[-1]
    return len(word) >= _SHORTEST_WITH_A_WRONG_LETTER and len(ours) > 1 and ours[1:] == theirs[1:]
