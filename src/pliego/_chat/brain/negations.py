"""Whether a reading has overlooked a "not"."""

from collections.abc import Callable, Sequence
from itertools import groupby

from pliego._chat.brain.intents import Guess
from pliego._chat.brain.requests import Request
from pliego._chat.brain.words import Word

_Clause = list[tuple[Word, str]]
"""Its words, with their roles."""

_REACH = 3  # words after the photo or page, as in "haal foto 4 er maar niet uit"
_PLAINLY = 0.7
_MEANT_SO = ("never", "must", "meant", "again")


def overlooks_a_negation(request: Request, guess: Callable[[Sequence[Word]], Guess]) -> bool:
    """A negation has been understood only if the clause asks for something else without it.

    "I don't want 4" and "I want 4" differ. "Don't remove 4" must not be read as "remove 4" is.
    """

    def asks_for_it(words: Sequence[Word]) -> bool:
        found = guess(words)
        return found.intent == request.intent and found.chance > _PLAINLY

    if request.intent in _MEANT_SO:
        return False
    pairs = list(zip(request.words, request.roles, strict=True))
    parted = groupby(pairs, lambda pair: pair[0].of("sign", "and", "so"))
    clauses = [list(clause) for joining, clause in parted if not joining]
    naming = [clause for clause in clauses if _last_number(clause) is not None]
    negated = [clause for clause in naming or clauses if _is_negated(clause, request)]
    if not any(map(asks_for_it, filter(None, map(_affirmed, negated)))):
        return False
    # In "that was not what I meant, undo it", another clause does the asking.
    others = [] if naming else [clause for clause in clauses if clause not in negated]
    return not any(asks_for_it([word for word, _ in clause]) for clause in others)


def _last_number(clause: _Clause) -> int | None:
    return max((n for n, (w, role) in enumerate(clause) if role and w.of("digits")), default=None)


def _is_negated(clause: _Clause, request: Request) -> bool:
    """In "put 26 not on page 2 but on page 1", the negation is accounted for."""
    if any(not role and (word, role) in clause for word, role in request.negated):
        return False
    last = _last_number(clause)
    near = clause if last is None else clause[: last + _REACH + 1]
    return any(word.of("denies") and role not in ("text", "find") for word, role in near)


def _affirmed(clause: _Clause) -> list[Word]:
    return [word for word, _ in clause if not word.of("not", "denies")]
