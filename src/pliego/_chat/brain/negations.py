"""Whether a reading has overlooked a "not"."""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from pliego._chat.brain.commands import EDITS
from pliego._chat.brain.intents import Guess
from pliego._chat.brain.requests import Request
from pliego._chat.brain.words import Word

_Clause = list[tuple[Word, str]]
"""Its words, with their roles."""

_REACH = 3  # words after the photo or page, as in "haal foto 4 er maar niet uit"
_PLAINLY = 0.6
_MEANT_SO = ("never", "must", "meant", "again")


def overlooks_a_negation(request: Request, guess: Callable[[Sequence[Word]], Guess]) -> bool:
    """A negation has been understood only if the clause asks for something else without it.

    "I don't want 4" and "I want 4" differ. "Don't remove 4" must not be read as "remove 4" is.
    """

    def asks(words: Sequence[Word], intents: Collection[str] = (request.intent, "again")) -> bool:
        found = guess(words) if words else None
        return bool(found and found.intent in intents and found.chance > _PLAINLY)

    pairs = list(zip(request.words, request.roles, strict=True))
    parted = groupby(pairs, lambda pair: pair[0].of("sign", "and", "so"))
    clauses = [list(clause) for joining, clause in parted if not joining]
    negated = [clause for clause in clauses if _is_negated(clause, request)]
    if request.intent in _MEANT_SO or not negated:
        return False
    if any(asks(_affirmed(clause), [request.intent]) for clause in negated):
        # Unless, as in "page 4 is not locked, lock it", a clause of no numbers does the asking.
        plain = (c for c in clauses if c not in negated and _last_number(c) is None)
        return not any(asks([word for word, _ in clause]) for clause in plain)
    # A negation that makes no difference must be a remark, which the request can do without.
    rest = [pair[0] for pair in pairs if not any(pair in clause for clause in negated)]
    return asks(_affirmed(pairs)) and not asks(rest, EDITS)


def _last_number(clause: _Clause) -> int | None:
    return max((n for n, (w, role) in enumerate(clause) if role and w.of("digits")), default=None)


def _is_negated(clause: _Clause, request: Request) -> bool:
    """In "put 26 not on page 2 but on page 1", the negation is accounted for."""
    if any(not role and (word, role) in clause for word, role in request.negated):
        return False
    last = _last_number(clause)
    near = clause if last is None else clause[: last + _REACH + 1]
    return any(word.of("denies", "against") and role not in ("text", "find") for word, role in near)


def _affirmed(clause: _Clause) -> list[Word]:
    return [word for word, _ in clause if not word.of("not", "denies", "against", "more")]
