"""The messages that the brain learns from, one file per language in `examples/`.

A line `[intent]` opens a section, and each line after it is a message. `{role words}` marks the
words that fill a role. Under `[several]`, each request starts with `<intent>`. Under
`[opening]` and `[closing]` are remarks that may stand before or after any message.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pliego._chat.brain.speech import heard
from pliego._chat.brain.words import Word

FOLDER = Path(__file__).with_name("examples")
PEOPLE = ("Ana", "Ben", "Omri")
"""Whom the library of the examples knows."""
OPENING, CLOSING, SEVERAL, HOLD = "opening", "closing", "several", "hold"
NEXT = "next"
"""The role of the first word of a further request."""

_SECTION = re.compile(r"^\[(\w+)\]$", re.MULTILINE)
_MARK = re.compile(r"\{(\w+) ([^{}]+)\}")
_PART = re.compile(r"<(\w+)> ?")


@dataclass(frozen=True, slots=True)
class Example:
    intent: str
    words: list[Word]
    roles: list[str]
    """Of each word; empty for most."""
    follows: bool = False
    """It stands after another request."""


def sections(language: str) -> Iterator[tuple[str, str]]:
    """Each intent, with its lines as they are written."""
    _, *found = _SECTION.split((FOLDER / f"{language}.txt").read_text(encoding="utf-8"))
    return zip(found[::2], found[1::2], strict=True)


def unmarked(lines: str) -> str:
    return _PART.sub("", _MARK.sub(r"\2", lines))


def examples(language: str) -> Iterator[Example]:
    """A message of several requests gives one example for the whole, and one for each."""
    for intent, lines in sections(language):
        for line in filter(None, lines.splitlines()):
            _, *parts = _PART.split(line)
            if not parts:
                yield _example(line, language, intent)
                continue
            yield _several(line, language)
            for index in range(0, len(parts), 2):
                yield _example(parts[index + 1], language, parts[index], follows=index > 0)


def _several(line: str, language: str) -> Example:
    starts = [len(unmarked(line[: part.start()])) for part in _PART.finditer(line)]
    words = heard(unmarked(line), language)
    firsts = [next(word for word in words if word.start >= start) for start in starts[1:]]
    return Example(SEVERAL, words, [NEXT * (word in firsts) for word in words])


def _example(line: str, language: str, intent: str, follows: bool = False) -> Example:
    spans = []
    for mark in _MARK.finditer(line):
        start = len(unmarked(line[: mark.start()]))
        spans.append((mark[1], start, start + len(mark[2])))
    words = heard(unmarked(line), language)
    roles = [
        next((role for role, start, end in spans if start < word.end and word.start < end), "")
        for word in words
    ]
    return Example(intent, words, roles, follows)
