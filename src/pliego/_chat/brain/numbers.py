"""The numbers that words stand for: "3, 5 and 7-9", "the second", "the last two"."""

from collections.abc import Sequence
from itertools import pairwise

from pliego._chat.brain.requests import Question
from pliego._chat.brain.words import BEFORE_A_NUMBER, Word

_LONGEST_RANGE = 2000


def numbers(words: Sequence[Word], ranges: bool = True) -> list[int]:
    """Ranks from the end are negative."""
    valued = [index for index, word in enumerate(words) if _has_value(word)]
    if len(valued) == 2 and valued[1] == valued[0] + 1 and (run := _run(*words[valued[0] :][:2])):
        return run
    found = [words[index].value for index in valued[:1]]
    for before, index in pairwise(valued):
        value, between = words[index].value, words[before + 1 : index]
        spelled = all(word.of("cardinal") for word in (words[before], words[index]))
        if spelled and found[-1] % 10 == 0 and value < 20 < found[-1] and len(between) < 2:
            raise Question("unclear")  # one long number, spelled out
        links = [word for word in between if not word.of(*BEFORE_A_NUMBER)]
        if ranges and links and all(word.of("through") for word in links):
            if not 0 < value - found[-1] <= _LONGEST_RANGE:
                raise Question("unclear")
            found += range(found[-1] + 1, value)
        found.append(value)
    return list(dict.fromkeys(found))


def _has_value(word: Word) -> bool:
    return word.of("digits") or bool(word.value)


def _run(*pair: Word) -> list[int]:
    """The positions in "first two" and "dos últimas"."""
    sides = [word.value for word in pair if word.of("rank") and abs(word.value) == 1]
    counts = [min(word.value, _LONGEST_RANGE) for word in pair if not word.of("rank")]
    if not (sides and counts):
        return []
    return [*(range(1, counts[0] + 1) if sides[0] == 1 else range(-counts[0], 0))]
