"""The messages that the brain learns from, one file per language in `examples/`.

A line `[intent]` opens a section, and each line after it is a message. `{role words}` marks the
words that fill a role. Under `[several]`, each request starts with `<intent>`. Under
`[aside]` are remarks that may go with any message.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pliego._chat.brain.words import Word, tokens

FOLDER = Path(__file__).with_name("examples")
PEOPLE = ("Ana", "Ben", "Omri")
"""Whom the library of the examples knows."""
ASIDE, SEVERAL = "aside", "several"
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
    """It stands after another request or a remark."""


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
            if intent == ASIDE:
                closed, opened = f"{line[0].upper()}{line[1:]}.", f", {line}"
                yield from (_example(text, intent) for text in (closed, f"{line},"))
                yield from (_example(text, intent, True) for text in (f". {closed}", opened))
            elif parts:
                yield _several(line)
                for index in range(0, len(parts), 2):
                    yield _example(parts[index + 1], parts[index], follows=index > 0)
            else:
                yield _example(line, intent)


def _several(line: str) -> Example:
    starts = [len(unmarked(line[: part.start()])) for part in _PART.finditer(line)]
    words = tokens(unmarked(line))
    firsts = [next(word for word in words if word.start >= start) for start in starts[1:]]
    return Example(SEVERAL, words, [NEXT * (word in firsts) for word in words])


def _example(line: str, intent: str, follows: bool = False) -> Example:
    spans = []
    for mark in _MARK.finditer(line):
        start = len(unmarked(line[: mark.start()]))
        spans.append((mark[1], start, start + len(mark[2])))
    words = tokens(unmarked(line))
    roles = [
        next((role for role, start, end in spans if start < word.end and word.start < end), "")
        for word in words
    ]
    return Example(intent, words, roles, follows)
