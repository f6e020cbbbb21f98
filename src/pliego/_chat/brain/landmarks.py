"""Pages and photos that go by what the book holds: "the Rome page" is read as "page 3".

The network has never seen the book, so it would take the two of "Day two" for a page number.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from pliego._album.model import Book
from pliego._chat.brain.commands import EDITS
from pliego._chat.brain.requests import Question, Request
from pliego._chat.brain.roles import PHOTOS
from pliego._chat.brain.words import NOTHING, Word, first_phrase, tokens

# The patterns below are over words, each of which is the letter of its first kind here.
_LETTERS = {
    "T": ("title",),
    "C": ("caption",),
    "9": ("digits",),
    "l": ("titled",),
    "j": ("just",),
    "p": ("page",),
    "f": ("photo",),
    ">": ("after", "next"),
    "<": ("before", "previous"),
    "a": ("a", "new", "blank"),
    "t": ("the",),
    "o": ("of", "to", "with", "showing"),
}
_A_TITLE = re.compile(r"(?<!a)(t?p[lo]*T|t?Tp(?!9))")
_A_CAPTION = re.compile(r"(?<!a)t?(f[lo]*C|Cf(?!9)|l+C)")
_A_CAPTIONS_PAGE = re.compile(r"(?<!a)t?(po*C|Cp(?!9))")
_A_PHOTOS_PAGE = re.compile(r"tpo+t?f?9")
_A_NEIGHBOUR = re.compile(r"tp[jo]*[<>]+[to]*p9")
_A_TITLES_NEIGHBOUR = re.compile(r"tp[jo]*[<>]+[to]*(p[lo]*T|Tp?)")
_LOOSE = re.compile(r"[TC]")

_OF_A_PHOTO = ("enlarge", "full_page", "spread", "swap", "caption", "remove", "cover")
_OF_TEXTS = ("page_title", "erase_title", "caption", "erase_caption")


@dataclass(slots=True)
class Landmarks:
    book: Book
    language: str
    first_read: Sequence[Request]
    """The message's requests, as they read without the book."""

    def numbered(self, words: Sequence[Word]) -> list[Word]:
        intents = {request.intent for request in self.first_read}
        found = self._with_names(words)
        if "search" not in intents:
            found = self._rewritten(found, _A_CAPTION, lambda run: ("photo", _value(run)))
        found = self._rewritten(found, _A_TITLES_NEIGHBOUR, _neighbour)
        found = self._rewritten(found, _A_TITLE, lambda run: ("page", _value(run)))
        found = self._rewritten(found, _A_CAPTIONS_PAGE, self._page_of)
        if not any(map(_is_about_its_photo, self.first_read)):
            found = self._rewritten(found, _A_PHOTOS_PAGE, self._page_of)
        if intents.isdisjoint(("new_page", "move_page")):  # there, "after page 3" is the goal
            found = self._rewritten(found, _A_NEIGHBOUR, _neighbour)
        if intents & EDITS.keys():
            found = self._rewritten(found, _LOOSE, lambda run: self._loose(run[0], words))
        return [each for word in found for each in (_within(word, words) or [word])]

    def _with_names(self, words: Sequence[Word]) -> list[Word]:
        """With each title or caption as one word. Its value is 0 if the book has it twice."""
        names: dict[tuple[str, ...], tuple[str, int]] = {}
        # In "page 4 is called Rome, rename it", the number is enough.
        given = {
            ("title" if noun.of("page") else "caption", word.value)
            for noun, word in pairwise(words)
            if word.of("digits")
        }
        for kind, number, text in self._names():
            key = _plain(text)
            if not all(part.isdecimal() for part in key):
                twice = key in names and names[key][0] == kind
                names[key] = kind, 0 if twice else number
        found, start = [], 0
        while start < len(words):
            for stop in range(len(words), start, -1):
                run = words[start:stop]
                kind, number = names.get(_said(run), ("", 0))
                if kind and (kind, number) not in given:
                    kinds = frozenset({kind})
                    found.append(replace(run[0], end=run[-1].end, kinds=kinds, value=number))
                    break
            else:
                found.append(words[start])
            start = stop
        return found

    def _names(self) -> Iterator[tuple[str, int, str]]:
        yield from (("caption", photo, text) for photo, text in self.book.captions.items())
        yield from (("title", n, page.title) for n, page in enumerate(self.book.pages, 1))

    def _rewritten(
        self,
        words: list[Word],
        pattern: re.Pattern[str],
        meaning: Callable[[Sequence[Word]], tuple[str, int] | None],
    ) -> list[Word]:
        letters = "".join(next((c for c, k in _LETTERS.items() if w.of(*k)), ".") for w in words)
        found = list(words)
        for match in reversed([*pattern.finditer(letters)]):
            run = words[match.start() : match.end()]
            if meant := meaning(run):
                (kind, number), start = meant, run[0].start
                if number < 1:
                    raise Question("page" if kind == "page" else "photos")
                (noun,), (figure,) = tokens(first_phrase(self.language, kind)), tokens(str(number))
                found[match.start() : match.end()] = (
                    replace(noun, start=start, end=start, kinds=frozenset({kind})),
                    replace(figure, start=start, end=run[-1].end),
                )
        return found

    def _page_of(self, run: Sequence[Word]) -> tuple[str, int] | None:
        page = self.book.page_of(_value(run))
        return ("page", page) if page else None

    def _loose(self, name: Word, words: Sequence[Word]) -> tuple[str, int] | None:
        """Without "page" or "photo" beside it, "Rome" may be a text, a description or a remark."""
        own = _within(name, words)
        request = next((each for each in self.first_read if own[0] in each.words), None)
        if request is None or all(word.kinds for word in own):  # "the end"
            return None
        roles = {role for w, role in request.with_roles if w in own}
        counts = any(word.value for word in own)  # no search can tell what "Day two" shows
        if roles & {"text", "person"} or ("find" in roles and not counts):
            return None
        padded = [NOTHING, NOTHING, *words, NOTHING]
        earlier, before = padded[words.index(own[0]) :][:2]
        after = padded[words.index(own[-1]) + 3]
        if counts and any(word.of("photos") for word in (earlier, before, after)):
            raise Question("photos")  # a day's photos may go on over more pages
        placed = before.of("to", "of", "after", "before")
        if any(roles) or (placed and (request.intent not in _OF_TEXTS or "pick" in request.roles)):
            return "page" if name.of("title") else "photo", name.value
        return None


def _is_about_its_photo(request: Request) -> bool:
    """As "fill the page with photo 8" and "open the page with 8" are."""
    others = sum(role in PHOTOS for role in request.roles) > 1 or "pick" in request.roles
    return request.intent in (*_OF_A_PHOTO, "place", "new_page") and not others


def _neighbour(run: Sequence[Word]) -> tuple[str, int]:
    step = 1 if any(word.of("after", "next") for word in run) else -1
    return "page", _value(run) and _value(run) + step


def _value(run: Sequence[Word]) -> int:
    return next(word.value for word in reversed(run) if word.of("title", "caption", "digits"))


def _within(name: Word, words: Sequence[Word]) -> list[Word]:
    """The words of a title or a caption, as they were said."""
    inside = (word for word in words if name.start <= word.start < name.end)
    return list(inside) if name.of("title", "caption") else []


def _plain(text: str) -> tuple[str, ...]:
    return tuple(word.text for word in tokens(text))


def _said(run: Sequence[Word]) -> tuple[str, ...]:
    if len(run) == 1 and run[0].of("quoted"):
        return _plain(run[0].typed[1:-1])
    return tuple(word.text for word in run)
