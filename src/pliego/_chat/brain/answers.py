"""Short answers to a question of the brain's: "yes", "page 3", "the dark one"."""

from pliego._chat.brain.words import first_phrase, split
from pliego._chat.tools.desk import Desk
from pliego._chat.turns import Exchange

_VALUES = ("digits", "cardinal", "rank", "next", "previous", "quoted", "cover", "mood", "size")
_NOUNS = {"where": "page", "page": "page", "photos": "photo", "one_photo": "photo"}
_SIDES = ("left", "right", "up", "down")
_FILLERS = ("sign", "polite", "yes", "the", "to", "of", "and", "after", "before", "one", "theme")


def resumed(last: Exchange, desk: Desk) -> str | None:
    """The request that waited, if the message answers its question."""
    if last.open_request is None:
        return None
    if last.asked == "offer":
        return last.open_request if _agrees(desk) else None
    return _completed(last.open_request, last.asked, desk)


def _agrees(desk: Desk) -> bool:
    words = split(desk.message, desk.language)
    return any(w.of("yes") for w in words) and all(
        w.of("yes", "polite") or w.text in ",.!" for w in words
    )


def _completed(request: str, asked: str | None, desk: Desk) -> str | None:
    """The request with the message added, if the message is only a missing part of it."""
    names = desk.name_parts()
    answer = split(desk.message, desk.language)
    content = [word for word in answer if word.of(*_VALUES, *_SIDES) or word.text in names]
    if not content or not all(w in content or w.of(*_FILLERS, "page", "photo") for w in answer):
        return None
    bare = all(word.of("digits", "sign") for word in answer) and asked in _NOUNS
    noun = first_phrase(desk.language, _NOUNS[asked]) if bare and asked else ""
    return " ".join(filter(None, [request.rstrip(" .!?"), noun, desk.message]))
