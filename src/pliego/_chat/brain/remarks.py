"""A second reading of a request that comes with a remark: "take out 5, I have sauce on my chin"."""

from collections.abc import Callable, Iterator, Sequence

from pliego._chat.brain.commands import EDITS
from pliego._chat.brain.examples import HOLD, SEVERAL
from pliego._chat.brain.reading import Reader
from pliego._chat.brain.requests import Readings, Request
from pliego._chat.brain.words import Word

_PAUSES = (",", ".", ";", "!", "?")
_ASKING = (*EDITS, HOLD, SEVERAL)
_LIKELY, _HARDLY, _PLAINLY = 0.5, 0.15, 0.97


def is_plain_without_its_remark(
    request: Request, reader: Reader, weighed: Callable[[Readings], Request]
) -> bool:
    """One clause alone plainly asks the same, and the rest alone neither asks nor holds back."""
    if request.chance < _LIKELY:
        return False
    for clause, remark in _halves(request):
        # In "schön, wie Seite 1 leer ist", the clause means nothing without the remark.
        if not clause[0].of("depends") and reader.chance(remark, _ASKING) < _HARDLY:
            alone = weighed(reader.readings(clause))
            if alone.sureness >= _PLAINLY and _sense(alone) == _sense(request):
                return True
    return False


def _halves(request: Request) -> Iterator[tuple[Sequence[Word], Sequence[Word]]]:
    """At each pause, the side that may ask and the side that names no photo or page."""
    words, roles = request.words, request.roles
    for index in range(1, len(words) - 1):
        # What follows a caption may be more of it.
        if words[index].text in _PAUSES and roles[index - 1] != "text":
            sides = slice(index), slice(index + 1, None)
            for own, other in (sides, sides[::-1]):
                if not any(roles[other]) and not any(w.of("digits") for w in words[other]):
                    yield words[own], words[other]


def _sense(request: Request) -> object:
    return request.intent, [(word, role) for word, role in request.with_roles if role]
