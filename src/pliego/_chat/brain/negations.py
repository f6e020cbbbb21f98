"""Whether a reading has overlooked a "not"."""

from collections.abc import Callable, Collection, Sequence
from itertools import dropwhile, groupby

from pliego._chat.brain.commands import EDITS
from pliego._chat.brain.requests import TAKING_AWAY, Request
from pliego._chat.brain.roles import OWN_WORDS
from pliego._chat.brain.words import Word

_Clause = list[tuple[Word, str]]
"""Its words, with their roles."""

_REACH = 3  # words after the photo or page, as in "haal foto 4 er maar niet uit"
_PLAINLY, _MAYBE = 0.6, 0.4
_MEANT_SO = ("never", "must", "meant", "again")


def overlooks_a_negation(
    request: Request, chance: Callable[[Sequence[Word], Collection[str]], float]
) -> bool:
    """A negation has been understood only if the clause asks for something else without it.

    "I don't want 4" and "I want 4" differ. "Don't remove 4" must not be read as "remove 4" is.
    """

    def asks(words: Sequence[Word], intents: Collection[str], least: float) -> bool:
        said = [*dropwhile(lambda word: word.of("sign"), words)]
        return bool(said) and chance(said, intents) > least

    pairs = request.with_roles
    parted = groupby(pairs, lambda pair: pair[0].of("sign", "and", "so"))
    clauses = [list(clause) for joining, clause in parted if not joining]
    negated = [clause for clause in clauses if _is_negated(clause, request)]
    own = request.intent
    if own in _MEANT_SO or not negated:
        return False
    if any(asks(_affirmed(clause), [own], _PLAINLY) for clause in negated):
        # Unless another clause asks: "we don't need page 2, delete it", "don't remove 5, remove 4".
        others = any(w.of("digits") and not role for clause in negated for w, role in clause)
        others &= all(_last_number(clause) is None for clause in negated)
        plain = (c for c in clauses if c not in negated and (others or _last_number(c) is None))
        alike = (own, "again", *["remove"] * (own in TAKING_AWAY))
        return not any(asks([word for word, _ in clause], alike, _MAYBE) for clause in plain)
    # A negation that makes no difference must be a remark, which the request can do without.
    rest = [pair[0] for pair in pairs if not any(pair in clause for clause in negated)]
    return asks(_affirmed(pairs), [own], _PLAINLY) and not asks(rest, EDITS, _MAYBE)


def _last_number(clause: _Clause) -> int | None:
    return max((n for n, (w, role) in enumerate(clause) if role and w.of("digits")), default=None)


def _is_negated(clause: _Clause, request: Request) -> bool:
    """In "put 26 not on page 2 but on page 1", the negation is accounted for."""
    if any(not role and (word, role) in clause for word, role in request.negated):
        return False
    named = [n for n, (word, role) in enumerate(clause) if role == "those"]
    last = _last_number(clause)
    near = clause if last is None else clause[: max([last, *named]) + _REACH + 1]
    return any(word.of("denies", "against") and role not in OWN_WORDS for word, role in near)


def _affirmed(clause: _Clause) -> list[Word]:
    return [word for word, _ in clause if not word.of("not", "denies", "against", "more")]
