"""Whether the parts into which a message was cut are requests of their own."""

from collections.abc import Sequence

from pliego._chat.brain.requests import LEANING, Readings, Request
from pliego._chat.brain.words import NOTHING, Word

_NO_REQUEST = ("and", "the", "sign", "photo", "number", "digits")
OF_PAIRS = ("swap", "swap_pages", "again")
_OF_LISTS = ("remove", "remove_page", "lock", "unlock", "must", "never")
_POSSIBLE = 0.1


def only_names(piece: Sequence[Word]) -> bool:
    """It has no more than "and the 13" has, which belongs to what came before."""
    return all(word.of(*_NO_REQUEST) for word in piece)


def sums_up(whole: Request, parts: Sequence[Readings]) -> bool:
    """ "Remove 9 and also 13" comes to the same, cut or not."""
    requests = [best for best, *_ in parts]
    alike = whole.intent in _OF_LISTS and {r.intent for r in requests} <= {whole.intent, "again"}
    return alike and _named([whole]) == _named(requests) and whole.chance > _POSSIBLE


def stand_alone(parts: Sequence[Readings]) -> bool:
    """Each is a request of another kind and about its own photo or page, and "and" joins them."""
    requests = [best for best, *_ in parts]
    intents = {request.intent for request in requests}
    own = all(map(_has_a_subject, requests))
    joined = all(map(_opens_with_a_verb, requests[1:]))
    return own and joined and len(intents - {*LEANING, "hold", "search", "show"}) == len(requests)


def _opens_with_a_verb(request: Request) -> bool:
    """As "and put" does. In "drop 4 and 5 onto page 2", the first verb holds for both."""
    joining, first, *_ = (*(word for word in request.words if word.text != ","), NOTHING, NOTHING)
    return joining.of("and") and not (first.value or first.of(*_NO_REQUEST, "page", "photos"))


def _has_a_subject(request: Request) -> bool:
    """In "remove 3 and put it on page 2", the second part has none."""
    pointing = any(not word.value for word in request.marked("photo") + request.marked("those"))
    return request.describes_photos or (bool(_named([request])) and not pointing)


def is_overfull(whole: Request) -> bool:
    """It has more numbers than one request can take."""
    numbers = {word.value for word in whole.words if word.of("digits")}
    return not whole.sureness or (whole.intent == "swap" and len(numbers) == 4)


def _named(requests: Sequence[Request]) -> set[int]:
    pairs = (pair for r in requests for pair in r.with_roles)
    return {word.value for word, role in pairs if role and word.value}


def ends_a_list(request: Request, before: Request) -> bool:
    """In "put 23 and 27 on page 5", the 27 starts no request of its own."""
    said = (word for word in request.words if not word.of("the", "photo", "number"))
    joining, number, *_ = (*said, NOTHING, NOTHING)
    listed = before.roles[-1] == "photo" and before.words[-1].of("digits") and number.of("digits")
    joined = joining.of("and") or joining.text in ("+", "&")
    return request.intent in ("again", "place") and before.intent != "swap" and joined and listed


def repeats(request: Request, before: Request) -> bool:
    """In "7 goes where 13 is, and 13 where 7 is", a second swap would undo the first."""
    numbers, earlier = ({w.value for w in r.words if w.of("digits")} for r in (request, before))
    intents = {request.intent, before.intent}
    alike = request.intent in (before.intent, "again") or intents <= {*OF_PAIRS}
    return alike and len(numbers) > 1 and numbers == earlier
