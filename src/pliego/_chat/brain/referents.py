"""From a request's words to photos and pages, given the book and what was spoken of before."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from pliego._album.model import Book
from pliego._chat.brain.numbers import numbers
from pliego._chat.brain.requests import Question, Request
from pliego._chat.brain.roles import PHOTOS
from pliego._chat.brain.words import Word, tokens
from pliego._chat.tools.desk import LISTED, Desk, Selection
from pliego._chat.turns import Exchange, Outcome


@dataclass(frozen=True, slots=True)
class Focus:
    """What "those", "it" and "there" stand for."""

    result: int | None = None
    """The handle of the photos last shown."""
    photos: tuple[int, ...] = ()
    """The photos last edited or asked about, if that came after."""
    page: int | None = None

    @classmethod
    def after(cls, events: Iterable[Exchange | Outcome], start: "Focus | None" = None) -> "Focus":
        focus = start or cls()
        for event in events:
            if event.shown:
                focus = replace(focus, result=event.shown.handle, photos=())
            if event.photos or event.pages or event.changed:
                page = event.pages[-1] if 0 < len(event.pages) <= 2 else None
                focus = replace(focus, photos=event.photos, page=page)
        return focus


@dataclass(slots=True)
class Referents:
    """A request's roles, which a command takes one by one. No number may be left over."""

    desk: Desk
    request: Request
    book: Book
    focus: Focus
    found: int | None = None
    """The handle of the search for the photos that the request describes."""
    _taken: set[str] = field(default_factory=set)

    @property
    def has_numbers_left(self) -> bool:
        left = {*self.request.roles} - self._taken - {""}
        return any(word.of("digits") for role in left for word in self.request.marked(role))

    def has(self, *roles: str) -> bool:
        return any(role in self.request.roles for role in roles)

    def take(self, role: str) -> list[Word]:
        self._taken.add(role)
        return self.request.marked(role)

    def values(self, role: str, ranges: bool = True) -> list[int]:
        """Words without a role stay in, as "to the" does in "from 3 to the 7th"."""
        self._taken.add(role)
        runs: list[list[Word]] = [[]]
        for word, own in zip(self.request.words, self.request.roles, strict=True):
            if own == role or not (own or word.of("digits") or word.value):
                runs[-1].append(word)
            else:
                runs.append([])
        return list(dict.fromkeys(number for run in runs for number in numbers(run, ranges)))

    def text(self, role: str) -> str:
        """As typed, with the brackets and emoji around it, but without its quotation marks."""
        message = self.request.message
        if not (own := self.take(role)):
            return ""
        if len(own) == 1 and own[0].of("quoted"):
            return own[0].typed[1:-1].strip()
        every = tokens(message)
        start = max((word.end for word in every if word.end <= own[0].start), default=0)
        end = min((word.start for word in every if word.start >= own[-1].end), default=None)
        return message[start:end].strip()

    def pages(self, role: str = "page", ranges: bool = True) -> tuple[int, ...]:
        count, words = len(self.book.pages), self.take(role)
        if found := self.values(role, ranges):
            return tuple(n if n >= 0 else max(count + 1 + n, 1) for n in found)
        if count and any(word.of("all") for word in words):
            return tuple(range(1, count + 1))
        step = self.step(role)
        if self.focus.page is None or not (step or any(map(_points, words))):
            raise Question("page")
        return (self.focus.page + step,)

    def page(self, role: str = "page") -> int:
        pages = self.pages(role)
        if len(pages) != 1:
            raise Question("page")
        return pages[0]

    def step(self, role: str = "page") -> int:
        """1 for "the next page", -1 for "the previous one"."""
        words = self.request.marked(role)
        return any(w.of("next") for w in words) - any(w.of("previous") for w in words)

    def page_of(self, photo: int) -> int:
        page = self.book.page_of(photo)
        if page is None:
            raise self.desk.refusal("not_placed", count=1, photo=photo)
        return page

    def photos(self, ranges: bool = True) -> Selection:
        """The photos that the request is about, in whichever ways it names them."""
        named = self.values("photo", ranges)
        # In "take 13 off that page", it does not matter which page that is.
        placed = self.values("from") if named else self.has("from")
        there = self.desk.on_pages(self.pages("from")) if placed else None
        found = [self._numbered(named, there)] if named else []
        if self.has("pick"):
            found.append(self._picked(there))
        elif self.has("find"):
            found.append(self._described(there))
        if len(found) > 1:
            return self.by_number([n for each in found for n in self.desk.numbers(each)])
        return found[0] if found else self._spoken_of(there)

    def photo(self) -> int:
        return self._single(self.photos())

    def other(self, role: str) -> int:
        """The photo that others go next to."""
        named = self.values(role)
        return self._single(self.by_number(named or self.focus.photos))

    def by_number(self, numbers: Sequence[int]) -> Selection:
        """A long list goes by handle, so that it stays out of the transcript."""
        selection = Selection(numbers=list(numbers))
        checked = self.desk.numbers(selection)
        return selection if len(checked) <= LISTED else Selection(result=self.desk.keep(checked))

    def _numbered(self, named: list[int], there: list[int] | None) -> Selection:
        selection = self.by_number(named)
        if there is not None and (astray := [n for n in named if n not in there]):
            raise self.desk.refusal("elsewhere", photo=astray[0], page=self.page_of(astray[0]))
        return selection

    def _picked(self, there: list[int] | None) -> Selection:
        if not (positions := self.values("pick")):
            raise Question("photos")
        if there is None:
            result = self.focus.result if self.found is None else self.found
            return Selection(result=result, positions=positions)
        if any(not 0 < abs(position) <= len(there) for position in positions):
            raise Question("photos")
        return self.by_number([there[n - 1 if n > 0 else n] for n in positions])

    def _described(self, there: list[int] | None) -> Selection:
        words = self.take("find")
        if self.found is not None:
            selection = Selection(result=self.found)
        elif there is not None:
            selection = self.by_number(there)
        elif self.request.has("all"):
            selection = self.by_number(sorted(self.desk.all_numbers()))
        elif self.request.has("this", "those"):
            return self._spoken_of(None)
        else:
            raise Question("photos")
        if there is not None:
            selection = self.by_number([n for n in self.desk.numbers(selection) if n in there])
        if any(w.of("photo") for w in words) and not any(w.of("photos") for w in words):
            self._single(selection)
        return selection

    def _spoken_of(self, there: list[int] | None) -> Selection:
        focus, single = self.focus, self.has("photo") and not self.has("those")
        if there is not None and not single:
            return self.by_number(there)
        if not self.has(*PHOTOS) or (focus.result is None and not focus.photos):
            raise Question("photos")
        recent = (single or len(focus.photos) > 1) and not self.request.has("all")
        if focus.photos and (recent or focus.result is None):
            selection = self.by_number(focus.photos)
        else:
            selection = Selection(result=focus.result)
        counted = [n for n in self.values("those") if n > 1]  # "all four"
        if single:
            self._single(selection)
        elif counted and counted != [len(self.desk.numbers(selection))]:
            raise Question("photos")
        return selection

    def _single(self, selection: Selection) -> int:
        found = self.desk.numbers(selection)
        if len(found) != 1:
            raise Question("one_photo")
        return found[0]


def _points(word: Word) -> bool:
    """ "There", "it", or a verb with "it" joined on."""
    return word.of("it", "this", "there", "the") or word.text.endswith(("la", "le"))
