"""Short answers to a question of the brain's: "yes", "page 3", "the dark one"."""

from pliego._chat.brain.words import first_phrase, split, tokens
from pliego._chat.tools.desk import Desk
from pliego._language import fold
from pliego._library.people import all_people

_VALUES = ("digits", "cardinal", "rank", "next", "previous", "quoted", "cover", "mood", "size")
_SIDES = ("left", "right", "up", "down")
_FILLERS = ("sign", "polite", "yes", "the", "to", "of", "and", "after", "before", "one", "theme")


def agrees(desk: Desk) -> bool:
    words = split(desk.message, desk.language)
    return any(w.of("yes") for w in words) and all(
        w.of("yes", "polite") or w.text in ",.!" for w in words
    )


def completed(request: str, desk: Desk) -> str | None:
    """The request with the message added, if the message is only a missing part of it."""
    names = {part for name in all_people(desk.library) for part in fold(name).split()}
    answer = split(desk.message, desk.language)
    content = [word for word in answer if word.of(*_VALUES, *_SIDES) or word.text in names]
    if not content or not all(w in content or w.of(*_FILLERS, "page", "photo") for w in answer):
        return None
    # After "move photo 4" and "Where should it go?", a bare number is a page.
    bare = all(word.of("digits", "sign") for word in answer)
    named = any(word.of("digits") for word in tokens(request))
    noun = first_phrase(desk.language, "page") if bare and named else ""
    return " ".join(filter(None, [request.rstrip(" .!?"), noun, desk.message]))
