"""Which reading to believe, and how far. A wrong edit costs more than a question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pliego._chat.brain.examples import SEVERAL
from pliego._chat.brain.requests import IDLE, Readings, Request
from pliego._chat.brain.words import NOTHING

SURE = 0.68
"""A change that is less sure than this is offered, and not made."""
MOST_WORDS = 70

# These rivals mean that no change is wanted, so they count for more.
_WEIGHTS = {"hold": 3.0, "unsupported": 2.0, "search": 2.0}
_UNKNOWN = 0.6
_WORTH_A_TRIAL, _WORTH_A_SEARCH, _WORTH_AN_OFFER = 0.02, 0.16, 0.25
_TAKING_AWAY = ("remove", "remove_page", "erase_caption", "erase_title", "erase_subtitle")
_PLAINLY = 0.9
_NO_SMALL_TALK = 0.45
_SHORT = 7


@dataclass(slots=True)
class _Camp:
    """The readings that come to the same."""

    request: Request
    effect: object
    chance: float


def weighed(readings: Readings, tried: Callable[[Request], tuple[object, float]]) -> Request:
    """The reading to act on, with its sureness.

    That is its camp's share, against the strongest rival and a little of whatever else it might be.
    """
    worthy = [request for request in readings if request.chance >= _WORTH_A_TRIAL] or readings[:1]
    rest = max(1 - sum(request.chance for request in worthy), 0)
    camps = _camps(worthy, tried if len(worthy) > 1 else lambda request: (None, 1))
    best = _chosen(camps)
    request, rivals = best.request, [camp for camp in camps if camp is not best]
    rival = max((c.chance * _WEIGHTS.get(c.request.intent, 1) for c in rivals), default=0)
    unknown = _UNKNOWN * (rest + sum(camp.chance for camp in rivals))
    sure = min(best.chance / (best.chance + rival + unknown), request.sureness)
    return replace(request, sureness=0 if _looks_wrong(request) else sure)


def _camps(readings: Readings, tried: Callable[[Request], tuple[object, float]]) -> list[_Camp]:
    trials = [(request, *tried(request)) for request in readings]
    camps: list[_Camp] = []
    for request, effect, fit in sorted(trials, key=lambda each: -each[0].chance * each[2]):
        if camp := next((camp for camp in camps if camp.effect == effect), None):
            camp.chance += request.chance * fit
        else:
            camps.append(_Camp(request, effect, request.chance * fit))
    return sorted(camps, key=lambda camp: -camp.chance)


def _chosen(camps: Sequence[_Camp]) -> _Camp:
    """The likeliest, unless a near rival does no harm and may help: a search, or an offer."""
    best, second, *_ = *camps, camps[0]
    first, other = best.request, second.request
    if first.intent == SEVERAL:  # it could not be cut
        return second if other.intent == "search" or second.chance >= _WORTH_AN_OFFER else best
    talk = len(first.words) > _SHORT and first.has("sign")
    if first.intent == "search" and talk and best.chance < _NO_SMALL_TALK:
        return replace(best, request=replace(first, intent="vague"))
    named = first.has("digits", "page", "pages", "book")
    search = next((camp for camp in camps if camp.request.intent == "search"), None)
    if search and not (named or talk) and search.chance > min(best.chance / 2, _WORTH_A_SEARCH):
        return search
    passive = ("hold", "unsupported", "help", "search", SEVERAL, *IDLE)
    idle = first.intent in ("hold", *IDLE) and other.intent not in passive
    return second if idle and max(second.chance, other.chance) >= _WORTH_AN_OFFER else best


def _looks_wrong(request: Request) -> bool:
    """Kinds of request about which the network is too often sure and wrong."""
    words, has = request.words, request.has
    opening, following, *_ = (*words, NOTHING)
    if len(words) > MOST_WORDS or (opening.of("if") and not following.of("sign")):
        return True
    contrary = request.intent == "redo" and has("undo") and not has("redo")
    wonders = request.intent in _TAKING_AWAY and has("without") and words[-1].text == "?"
    if wonders or _has_an_unread_repair(request):
        return True
    if contrary or (has("thanks_for") and not any(word.of("sign") for word in words[2:-1])):
        return True
    photos, picks = request.marked("photo"), request.marked("pick")
    twice = photos and picks and (photos[0].value or photos[0].start < picks[0].start)
    if twice and request.intent != "swap":
        return True  # "keep 28, it is the last one of my mother", "make it the first one"
    if request.intent.startswith("theme_"):  # "the gothic theme" names one that does not exist
        unknown = has("the") and has("theme") and len(words) <= _SHORT and not has("mood", "a")
        named = has("mood", "theme", "book", "page", "pages")
        return unknown or not (named or request.chance > _PLAINLY)  # it may be small talk
    if request.adds_an_empty_page:
        return has("away") and not has("sign")  # "a page has to come out somewhere"
    if request.intent == "meant":
        plain = has("sorry", "not") or ("text" in request.roles and request.chance > SURE)
        return not plain or any(role for _, role in request.negated)
    # The "to" of "change it to Marseille" is no part of a text, and "some words" is none at all.
    first, second, *_ = (*request.marked("text"), NOTHING, NOTHING)
    stray = first.typed.islower() and (second.typed[:1].isupper() or first.of("a", "other"))
    return stray or (first is not NOTHING and has("quote"))


def _has_an_unread_repair(request: Request) -> bool:
    """In "12 pages, no, 8", the number that counts comes last."""
    kept = len(request.words) - len(request.repair)
    pairs = zip(request.repair, request.roles[kept:], strict=True)
    later = [role for word, role in pairs if word.of("digits")]
    return bool(later) and not any(later) and any(request.roles[:kept])
