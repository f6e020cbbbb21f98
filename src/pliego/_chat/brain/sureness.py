"""Which reading to believe, and how far. A wrong edit costs more than a question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pliego._chat.brain.examples import SEVERAL
from pliego._chat.brain.requests import IDLE, Readings, Request
from pliego._chat.brain.suspicions import looks_wrong

SURE = 0.8
"""A change that is less sure than this is offered, and not made."""

# These rivals mean that no change is wanted, so they count for more.
_WEIGHTS = {"hold": 3.0, "unsupported": 2.0, "search": 2.0}
_SWEEPING = ("rebuild", "clear", "remove_page")
_STRICTER = 3  # these undo the most work
_WORTH_A_TRIAL, _WORTH_A_SEARCH, _WORTH_AN_OFFER = 0.02, 0.16, 0.25
_NO_SMALL_TALK = 0.45
_SHORT = 7  # words


@dataclass(slots=True)
class _Camp:
    """The readings that come to the same."""

    request: Request
    effect: object
    chance: float


def weighed(readings: Readings, tried: Callable[[Request], tuple[object, float]]) -> Request:
    """The reading to act on, with its sureness.

    That is its camp's share, against all else that it might be and, once more, the strongest rival.
    """
    worthy = [request for request in readings if request.chance >= _WORTH_A_TRIAL] or readings[:1]
    rest = max(1 - sum(request.chance for request in worthy), 0)
    camps = _camps(worthy, tried if len(worthy) > 1 else lambda request: (None, 1))
    best = _chosen(camps)
    request, rivals = best.request, [camp for camp in camps if camp is not best]
    rival = max((c.chance * _WEIGHTS.get(c.request.intent, 1) for c in rivals), default=0)
    doubt = rival + rest + sum(camp.chance for camp in rivals)
    sure = min(best.chance / (best.chance + doubt), request.sureness)
    sure **= _STRICTER if request.intent in _SWEEPING else 1
    return replace(request, sureness=0 if looks_wrong(request) else sure)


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
    moving = next((c for c in camps if c.request.intent in ("place", "move_page")), None)
    if moving and first.intent == "vague" and first.has("move") and first.has("digits"):
        return moving  # "move photo 4" only lacks its page, for which the chat then asks
    talk = len(first.words) > _SHORT and first.has("sign")
    if first.intent == "search" and talk and best.chance < _NO_SMALL_TALK:
        return replace(best, request=replace(first, intent="vague"))
    named = first.has("digits", "page", "pages", "book")
    search = next((camp for camp in camps if camp.request.intent == "search"), None)
    # "The dog is asleep" may be small talk, but a search that is refused does more harm.
    remark = first.intent == "vague" and not first.has("it", "this")
    worthy = 0 if remark else min(best.chance / 2, _WORTH_A_SEARCH)
    if search and not (named or talk) and search.chance > worthy:
        return search
    passive = ("hold", "unsupported", "help", "search", SEVERAL, *IDLE)
    idle = first.intent in ("hold", *IDLE) and other.intent not in passive
    return second if idle and max(second.chance, other.chance) >= _WORTH_AN_OFFER else best
