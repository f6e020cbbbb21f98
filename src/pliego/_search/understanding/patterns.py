"""The small pattern language in which each language's rules are written.

    a b       one word after the other      a | b     either
    (a | b)   a group                       [a | b]   an optional group
    a*        any number of them            {name}    another rule
    word~     with any of its endings       <kind>    a recognised token
    _         any word                      ^  $      the start, the end of a clause
    >a  !a    a comes next, or does not; neither uses it up

Case, accents, hyphens and apostrophes are ignored. The longest match wins.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pliego._search.understanding.tokens import Token, at, key_of

Step = Callable[[Sequence[Token], int], set[int]]
"""From a position, every position at which a match can end."""

_PIECE = re.compile(r"\{\w+\}|<\w+>|\\.|[()\[\]|*>!]|[^\s()\[\]|*>!-]+")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


class _Part(NamedTuple):
    step: Step
    first: frozenset[str] | None
    """The keys that a match can start with; None if there is no telling."""


class Patterns:
    """One language's rules, each compiled on first use."""

    def __init__(self, rules: Mapping[str, str], endings: Sequence[str]) -> None:
        self._rules = rules
        self._endings = endings
        self._compiled: dict[str, _Part] = {}

    def end(self, rule: str, tokens: Sequence[Token], start: int) -> int:
        """Where the longest match ends; `start` if there is none."""
        return max(self.ends(rule, tokens, start), default=start)

    def ends(self, rule: str, tokens: Sequence[Token], start: int) -> set[int]:
        return self._rule(rule).step(tokens, start)

    def words(self, rule: str) -> set[str]:
        """The keys that a rule spells out itself."""
        pieces = _PIECE.findall(self._rules[rule])
        return {key for piece in pieces if piece[0].isalpha() for key in self._keys(piece)}

    def _rule(self, name: str) -> _Part:
        if name not in self._compiled:
            self._compiled[name] = self._choice(iter(_PIECE.findall(self._rules[name])))
        return self._compiled[name]

    def _choice(self, pieces: Iterator[str]) -> _Part:
        """Read alternatives up to the closing bracket."""
        options: list[list[_Part]] = [[]]
        for piece in pieces:
            if piece in ")]":
                break
            if piece == "|":
                options.append([])
            elif piece == "*":
                options[-1][-1] = _repeat(options[-1][-1])
            else:
                options[-1].append(self._part(piece, pieces))
        return _either([_sequence(parts) for parts in options if parts])

    def _part(self, piece: str, pieces: Iterator[str]) -> _Part:
        match piece:
            case "(":
                return self._choice(pieces)
            case "[":
                inner = self._choice(pieces).step
                return _Part(lambda tokens, i: inner(tokens, i) | {i}, None)
            case ">" | "!":
                ahead = self._part(next(pieces), pieces).step
                return _check(lambda tokens, i: bool(ahead(tokens, i)) == (piece == ">"))
            case "^":
                return _check(lambda tokens, i: at(tokens, i - 1).kind in ("mark", "gap"))
            case "$":
                return _check(lambda tokens, i: at(tokens, i).kind in ("mark", "gap"))
            case "_":
                return _Part(lambda t, i: {i + 1} if at(t, i).kind == "word" else set(), None)
            case "#":
                return _Part(lambda t, i: {i + 1} if at(t, i).key.isdecimal() else set(), None)
        if piece.startswith("{"):
            return self._rule(piece[1:-1])
        keys = self._keys(piece.removeprefix("\\"))
        return _Part(lambda t, i: {i + 1} if i < len(t) and t[i].key in keys else set(), keys)

    def _keys(self, word: str) -> frozenset[str]:
        forms = [word[:-1] + end for end in ("", *self._endings)] if word[-1] == "~" else [word]
        forms += [form.translate(_UMLAUTS) for form in forms if not form.isascii()]
        return frozenset(map(key_of, forms))


def _check(holds: Callable[[Sequence[Token], int], bool]) -> _Part:
    return _Part(lambda tokens, i: {i} if holds(tokens, i) else set(), None)


def _sequence(parts: list[_Part]) -> _Part:
    def step(tokens: Sequence[Token], start: int) -> set[int]:
        ends = {start}
        for part in parts:
            if not (ends := {end for i in ends for end in part.step(tokens, i)}):
                break
        return ends

    return parts[0] if len(parts) == 1 else _Part(step, parts[0].first)


def _either(options: list[_Part]) -> _Part:
    by_first: dict[str, list[Step]] = defaultdict(list)
    always = [option.step for option in options if option.first is None]
    for option in options:
        for key in option.first or ():
            by_first[key].append(option.step)

    def step(tokens: Sequence[Token], start: int) -> set[int]:
        ends: set[int] = set()
        for option in (*by_first.get(at(tokens, start).key, ()), *always):
            ends |= option(tokens, start)
        return ends

    return _Part(step, None if always else frozenset(by_first))


def _repeat(part: _Part) -> _Part:
    def step(tokens: Sequence[Token], start: int) -> set[int]:
        ends, fresh = {start}, {start}
        while fresh := {end for i in fresh for end in part.step(tokens, i)} - ends:
            ends |= fresh
        return ends

    return _Part(step, None)
