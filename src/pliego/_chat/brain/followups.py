"""Searches within a part of the album: "only those with Omri", "the dogs on page 3"."""

from functools import cache
from itertools import dropwhile, takewhile

from pliego._chat.brain.numbers import numbers
from pliego._chat.brain.words import NOTHING, Word, phrases, split
from pliego._language import words
from pliego._language.lexicon import word_class

_OF_A_SCOPE = ("page", "pages", "the", "and", "sign", "through")


def narrowing(request: str, language: str) -> str | None:
    """The request without the words that point back, or None if it has none."""
    pieces = split(request, language)
    back, filler = _phrases(language)
    for first in range(len(pieces)):
        for phrase in back:
            stop = first + len(phrase)
            if tuple(piece.text for piece in pieces[first:stop]) != phrase:
                continue
            before = _trimmed(pieces[:first], filler)
            if _points_back(before, pieces[first:stop], pieces[stop:], language):
                kept = (before, _trimmed(pieces[stop:], filler))
                return " ".join(request[part[0].start : part[-1].end] for part in kept if part)
    return None


def page_scope(request: str, language: str) -> tuple[str, tuple[int, ...]] | None:
    """The request without its closing "on page 3", and those pages."""
    found = [word for word in split(request, language) if word.text not in ".?!"]
    scope = [*takewhile(lambda word: word.value or word.of(*_OF_A_SCOPE), reversed(found))][::-1]
    scope = [*dropwhile(lambda word: word.of("through"), scope)]  # "to" also leads to a page
    rest = found[: len(found) - len(scope)]
    if len(rest) < 2 or not rest[-1].of("to", "of") or rest[-1].of("for"):
        return None
    pages = numbers(scope) if any(word.of("page", "pages") for word in scope) else []
    return (request[: rest[-1].start].strip(), tuple(pages)) if min(pages, default=0) > 0 else None


@cache
def _phrases(language: str) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]]]:
    table = words(language)["chat"]["followups"]
    back, filler = (
        sorted((tuple(phrase.split()) for phrase in phrases(table[key])), key=len, reverse=True)
        for key in ("back", "filler")
    )
    return back, filler


def _points_back(before: list[Word], phrase: list[Word], after: list[Word], language: str) -> bool:
    """In "photos of those mountains" and "solo las fotos de Omri", the same words do not."""
    following = after[0] if after else NOTHING
    if not phrase[-1].of("this", "the"):
        return not before or not before[-1].of("photo", "photos") or not phrase[0].of("of")
    if following.of("photo", "photos"):
        return phrase[-1].of("this") and not phrase[-1].of("the")
    content = word_class(following.text, language) not in ("other", "verb") and not following.kinds
    if not (content or following.of("mood", "book")) or (following.text,) in _phrases(language)[1]:
        return True
    return not before and len(phrase) > 1 and not phrase[0].of("of", "to")


def _trimmed(pieces: list[Word], filler: list[tuple[str, ...]]) -> list[Word]:
    texts = tuple(piece.text for piece in pieces)
    for phrase in (*filler, *((sign,) for sign in ",:.?!")):
        if texts[: len(phrase)] == phrase:
            return _trimmed(pieces[len(phrase) :], filler)
        if texts[-len(phrase) :] == phrase:
            return _trimmed(pieces[: -len(phrase)], filler)
    return pieces
