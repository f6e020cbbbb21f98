"""How far to believe a guess. A wrong edit costs more than a question."""

from collections.abc import Sequence
from itertools import takewhile

from pliego._chat.brain.examples import SEVERAL
from pliego._chat.brain.intents import Guess
from pliego._chat.brain.requests import Request
from pliego._chat.brain.words import NOTHING, Word

SURE = 0.7
"""A change that is less sure than this is offered, and not made."""

# What a rival counts for. These mean that no such change is wanted, or not only that one.
_WEIGHTS = {"hold": 2.0, "unsupported": 2.0, "search": 2.0, SEVERAL: 2.0}
_WARY = 4.0  # `hold` counts this much more beside a negation or a condition
_UNKNOWN = 0.25
_WORDED_WITH_NEVER = ("must", "never")
_SHORT, _MOST_WORDS = 7, 70


def sureness(best: Guess, guesses: Sequence[Guess], words: Sequence[Word]) -> float:
    """The guess's share, against its strongest rival and a little of whatever else it might be."""
    weights = dict(_WEIGHTS)
    if best.intent not in _WORDED_WITH_NEVER and _is_doubted(words):
        weights["hold"] *= _WARY
    rival = max(g.chance * weights.get(g.intent, 1) for g in guesses if g is not best)
    return best.chance / (best.chance + rival + _UNKNOWN * (1 - best.chance))


def _is_doubted(words: Sequence[Word]) -> bool:
    """In "lock page 4, I don't want it to change", the negation is only part of a reason."""
    named = next((index for index, word in enumerate(words) if word.of("digits")), len(words))
    clause = [*words[:named], *takewhile(lambda word: not word.of("sign"), words[named:])]
    return any(word.of("not") for word in clause) or any(w.of("if", "later") for w in words)


def looks_wrong(request: Request) -> bool:
    """Kinds of request about which the networks are too often sure and wrong."""
    opening, following, *_ = (*request.words, NOTHING)
    if len(request.words) > _MOST_WORDS or (opening.of("if") and not following.of("sign")):
        return True
    contrary = request.intent == "redo" and request.has("undo") and not request.has("redo")
    if contrary or request.has("thanks_for"):
        return True
    numbered = any(word.of("digits") for word in request.marked("photo"))
    if numbered and "pick" in request.roles and request.intent != "swap":
        return True  # "keep 28, it is the last one of my mother"
    if request.intent.startswith("theme_"):  # "the gothic theme" names one that does not exist
        named = request.has("the") and request.has("theme") and len(request.words) <= _SHORT
        return named and not request.has("mood", "a")
    if request.adds_an_empty_page:
        return request.has("away")  # "a page has to come out somewhere"
    # The "to" of "change it to Marseille" is no part of a text, and "some words" is none at all.
    first, second, *_ = (*request.marked("text"), NOTHING, NOTHING)
    return first.typed.islower() and (second.typed[:1].isupper() or first.of("a"))
