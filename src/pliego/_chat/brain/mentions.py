"""What a clause refers to: photos, pages, the cover or the book, each with its role."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pliego._chat.brain.words import NOTHING, OPENERS, TEXTS, VERBS, Word

Kind = Literal[
    "photos",  # by their numbers
    "picks",  # by position in a result or on a page; negative from the end
    "it",
    "those",
    "described",  # in words, so they have to be searched for
    "pages",  # by their numbers; negative from the end
    "edge",  # the start (1) or the end (-1) of the book
    "step",  # so many pages on, or back if negative
    "there",  # the page last spoken of
    "new_page",
    "count",  # of pages
    "position",  # of a page in the book, or of a photo on its page
    "cover",
    "book",
]
PHOTOS = ("photos", "picks", "it", "those", "described")
PAGES = ("pages", "edge", "step", "there")

_ROLES = ("instead", "beside", "before", "from", "to", "after", "with", "like", "between")
_NUMBERED = ("theme", "layout", "size", "spread", "edit", "best", "page", "pages")
_YEARS = range(1826, 2101)
_LONGEST_RANGE = 2000


@dataclass(frozen=True, slots=True)
class Mention:
    kind: Kind
    first: int
    stop: int
    """Its words are `words[first:stop]`."""
    numbers: tuple[int, ...] = ()
    firm: bool = False
    """It can hardly be part of a scene: "photo 12" is firm, "number 12" is not."""
    roles: frozenset[str] = frozenset()
    """The kinds of the preposition before it. None for the verb's object."""
    text: str = ""


class Mentions:
    """Reads the mentions of a run of words, from left to right."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        self.found: list[Mention] = []
        index = 0
        while index < len(words):
            mention = (
                self._steps(index)
                or self._ranked_pages(index)
                or self._page(index)
                or self._photos(index)
                or self._pointer(index)
            )
            if mention is None:
                index += 1
                continue
            self.found.append(replace(mention, roles=self._roles(index)))
            index = mention.stop

    def _at(self, index: int) -> Word:
        return self._words[index] if 0 <= index < len(self._words) else NOTHING

    def _roles(self, index: int) -> frozenset[str]:
        index -= 1
        while self._at(index).of("the", "a", "all", "this", "photo") and self._is_free(index):
            if self._at(index).of(*_ROLES):
                break
            index -= 1
        return self._at(index).kinds.intersection(_ROLES)

    def _is_free(self, index: int) -> bool:
        return not self.found or index >= self.found[-1].stop

    def _steps(self, index: int) -> Mention | None:
        """ "One page back"."""
        word, noun = self._at(index), self._at(index + 1)
        counts = word.of("a", "cardinal", "digits") and noun.of("page", "pages")
        if not counts or not self.found or self._list(index + 2) or self._at(index - 1).of("to"):
            return None
        back, on = (any(w.of(way) for w in self._words) for way in ("backward", "onward"))
        if back == on or any(w.of("add") for w in self._words):
            return None
        return Mention("step", index, index + 2, ((word.value or 1) * (on - back),), firm=True)

    def _ranked_pages(self, index: int) -> Mention | None:
        """ "The third and the fifth page", "the first two pages"."""
        ranks, stop = self._ranks(index)
        if run := self._run(index):
            ranks, stop = run, index + 2
        if len(ranks) < 2 or not self._at(stop).of("page", "pages") or self._list(stop + 1):
            return None
        return Mention("pages", index, stop + 1, tuple(ranks), firm=True)

    def _run(self, index: int) -> list[int]:
        """The positions in "first two" and "dos últimas"."""
        words = self._at(index), self._at(index + 1)
        pair = {w.of("digits", "cardinal", "both") and not w.of("a", "one"): w for w in words}
        if len(pair) != 2 or not _is_rank(pair[False]) or abs(side := _place(pair[False])) != 1:
            return []
        many = min(pair[True].value or 2, _LONGEST_RANGE)
        return [*(range(1, many + 1) if side == 1 else range(-many, 0))]

    def _ranks(self, index: int) -> tuple[list[int], int]:
        """The positions in "first, second and the last", and where they stop."""
        positions, stop = [], index
        while _is_rank(self._at(index)):
            positions.append(_place(self._at(index)))
            stop = index + 1
            if not self._at(stop).of("and", "comma"):
                break
            index = stop + 1 + self._at(stop + 1).of("the")
        return positions, stop

    def _page(self, index: int) -> Mention | None:
        word, after = self._at(index), self._at(index + 1)
        if word.of("book") and not self._at(index - 1).of("a"):
            return Mention("book", index, index + 1)
        if word.of("cover") and not self._belongs_elsewhere(index + 1):
            return Mention("cover", index, index + 1)
        if word.of("position") and (listed := self._list(index + 1, word)):
            return Mention("position", index, listed[1], listed[0])
        if word.of("new_page"):
            return Mention("new_page", index, index + 1, firm=True)
        if word.of("page") and self._at(index - 1).of("a") and not self._list(index + 1):
            elsewhere = self._belongs_elsewhere(index + 1) or _place(after)
            return None if elsewhere else Mention("new_page", index, index + 1)
        opens = self._at(index - 1).of("nothing", *OPENERS)  # "start a new page"
        if word.of("start", "end") and not (opens or self._belongs_elsewhere(index + 1)):
            return Mention("edge", index, index + 1, (1 if word.of("start") else -1,))
        if word.of("there") or (word.of("this") and after.of("page") and not self._list(index + 2)):
            return Mention("there", index, index + 1 + after.of("page"))
        ends = self._at(index + 2).of("nothing", "then", "away", "polite", "lock", "unlock")
        if word.of("the") and after.of("page") and ends:  # "… and lock the page"
            return Mention("there", index, index + 2)
        if word.of("digits", "cardinal") and after.of("page", "pages") and not word.of("a"):
            return (
                None if self._list(index + 2) else Mention("count", index, index + 2, (word.value,))
            )
        if word.of("page", "pages") and (listed := self._list(index + 1, word)):
            mention = Mention("pages", index, listed[1], listed[0], firm=True)
        elif "page" in word.kinds | after.kinds and (place := _place(word) or _place(after)):
            if after.of("page") and word.of("after") and self._list(index + 2):
                return None  # "following page 2"
            kind: Kind = "step" if {"next", "previous"} & (word.kinds | after.kinds) else "pages"
            mention = Mention(kind, index, index + 2, (place,), firm=True)
        else:
            return None
        return None if self._belongs_elsewhere(mention.stop) else mention

    def _belongs_elsewhere(self, index: int) -> bool:
        """ "page 3 of a newspaper" is not a page of the book."""
        if not self._at(index).of("of"):
            return False
        owner = self._at(index + 1 + self._at(index + 1).of("the", "this"))
        return owner.of("a") or not owner.kinds

    def _photos(self, index: int) -> Mention | None:
        word, before = self._at(index), self._at(index - 1)
        if word.of("described"):
            return Mention("described", index, index + 1)
        # "Chapter 2" and "bus number 12" are no photos.
        unknown = not before.kinds and self._at(index - 2).of(*VERBS, "the", "a", "to", "from")
        if word.of("digits", "number") and (unknown or before.of(*_NUMBERED)):
            return None
        if word.of("photo", "photos", "number") and (listed := self._list(index + 1, word)):
            numbers, stop = listed
            counted = word.of("number") or self._at(index + 1).of("number")
            if counted or word.of("photo") or not self._is_quantity(index + 1, stop):
                firm = not word.of("number") or word.text == "#"
                return Mention("photos", index, stop, numbers, firm)
        if picks := self._picks(index):
            return picks
        if word.of("digits") and (listed := self._list(index)):
            numbers, stop = listed
            if not before.of("number") and not self._is_quantity(index, stop):
                return Mention("photos", index, stop, numbers)
        return None

    def _is_quantity(self, first: int, stop: int) -> bool:
        """A year, or how many of something: "3 dogs", "the 5 best"."""
        after = self._at(stop)
        if self._at(first - 1).kinds >= {"the", "it"}:
            return self._at(first).value in _YEARS  # after a singular article: "la 5"
        counts = not after.kinds or after.of("photos", "best", "mood_name")
        return self._at(first).value in _YEARS or (counts and stop == first + 1)

    def _list(self, index: int, noun: Word = NOTHING) -> tuple[tuple[int, ...], int] | None:
        """The numbers of "3, 5 and 7-9", and where they stop."""
        index += self._at(index).of("number") and noun is not NOTHING
        spelled = noun is not NOTHING and self._at(index).of("cardinal")
        if (
            spelled
            and self._at(index).of("a")
            and not self._at(index + 1).of("nothing", "comma", "put", "add")
        ):
            spelled = False  # "geef de pagina een titel"
        if not (self._at(index).of("digits") or spelled):
            return None
        kind = "cardinal" if spelled else "digits"
        numbers = [self._at(index).value]
        index += 1
        while True:
            link, stop = self._at(index), index
            while self._at(stop).of("and") or self._at(stop).text == ",":
                stop += 1
            ranged = link.of("through") or (link.of("range") and noun.of("photos", "pages"))
            stop += ranged
            stop += self._at(stop).of("the") and stop > index
            stop += self._at(stop).of("number")
            last = self._at(stop)
            # In "3 on page 2 and 4 on page 5", the 4 is a photo.
            goes_on = self._at(stop + 1).of("to") and noun.of("page")
            counts_pages = self._at(stop + 1).of("page", "pages") and not self._at(stop + 2).of(
                "digits"
            )
            if not last.of(kind) or last.of("a") or goes_on or counts_pages:
                return tuple(numbers), index
            # In "remove 3, 2 is better", the 2 starts another clause.
            if (
                link.text == ","
                and self._at(stop + 1).of("copula", "ought")
                and any(w.of(*VERBS) for w in self._words[:index])
            ):
                return tuple(numbers), index
            if ranged and not 0 < last.value - numbers[-1] <= _LONGEST_RANGE:
                return tuple(numbers), index
            numbers += range(numbers[-1] + 1, last.value + 1) if ranged else [last.value]
            index = stop + 1

    def _picks(self, index: int) -> Mention | None:
        """ "the third one", "the first two", "las dos primeras", "the first and the last"."""
        run = self._run(index)
        positions, stop = (run, index + 2) if run else self._ranks(index)
        if not positions:
            return None
        noun = self._at(stop)
        if not noun.kinds or noun.of("page", "pages", "edit", "full"):
            return None  # "the first day", "the last change"
        if not noun.of("photo", "photos", "one") and len(positions) == 1:
            subject = self.found[0] if self.found else None
            if subject and subject.kind == "pages" and not subject.roles:
                return Mention("position", index, stop, tuple(positions))  # "page 3 comes first"
            if not self._at(index - 1).of("the") and not noun.of("to", "of", "from"):
                return None  # "first remove photo 2"
        return Mention("picks", index, stop + noun.of("photo", "photos", "one"), tuple(positions))

    def _pointer(self, index: int) -> Mention | None:
        word, after = self._at(index), self._at(index + 1)
        if word.of("the", "all") and after.of("cardinal") and self._at(index + 2).of("to"):
            return Mention("those", index, index + 2)  # "all four on page 5"
        if not word.of("it", "those"):
            return None
        kind: Kind = "those" if word.of("those") or after.of("photos") else "it"
        if word.of("this") and after.of("photo", "photos", "one"):
            if self._list(index + 2):
                return None
            return Mention("it" if after.of("photo") else "those", index, index + 2)
        if word.of("the", "this") and not word.of("joined"):
            follows = ("nothing", "comma", "to", "away", "all", "bigger", "polite", "small", "and")
            bound = self._at(index - 1).of(*VERBS) and after.of("from", "the", "a")
            mood = after.of("mood_name", "size_name") and self._at(index + 2).of(
                "nothing", *OPENERS, *VERBS
            )
            stands_alone = after.of(*follows, *VERBS) or (bound and word.of("this")) or mood
            if after.of("tag") and any(earlier.of(*VERBS) for earlier in self._words[:index]):
                return None  # in "quita la etiqueta" it is a noun
            if not stands_alone or after.of(*TEXTS, "theme", "layout", "edit", "page", "new_page"):
                return None
        return Mention(kind, index, index + 1)


def _is_rank(word: Word) -> bool:
    return word.of("ordinal", "last")


def _place(word: Word) -> int:
    """The position that a word gives, or 0."""
    if word.of("last", "previous"):
        return -1
    return 1 if word.of("next") else word.value if word.of("ordinal") else 0
