"""From a request's words to photos and pages, given the book and what was spoken of before."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pliego._album import edits
from pliego._album.model import Book
from pliego._chat.brain.focus import Focus
from pliego._chat.brain.numbers import numbers
from pliego._chat.brain.requests import Question, Request
from pliego._chat.brain.roles import PHOTOS
from pliego._chat.brain.words import Word, ends_in_a_pronoun, tokens
from pliego._chat.tools.desk import LISTED, Desk, Selection
from pliego._language import fold
from pliego._library.people import all_people

_POINTING = ("it", "one", "this", "those", "there", "the", "after", "before", "same", "new", "yes")


@dataclass(slots=True)
class Referents:
    """A request's roles, which a command takes one by one. No number may be left over."""

    desk: Desk
    request: Request
    book: Book
    focus: Focus
    found: int | None = None
    """The handle of the search for the photos that the request describes."""
    one_of_several: bool = False
    unsure: bool = False
    """Something had to be assumed, so the change is only offered."""
    _taken: set[str] = field(default_factory=set)

    @property
    def has_numbers_left(self) -> bool:
        left = {*self.request.roles} - self._taken - {""}
        return any(word.of("digits") for role in left for word in self.request.marked(role))

    @property
    def is_astray(self) -> bool:
        """With a page in view, "give it a title" hardly means the book."""
        untold = self.request.intent == "book_title" and not self.request.has("book", "cover")
        handled = isinstance(self.focus.edit, edits.AddPage | edits.MovePage)
        return untold and (self.focus.on_the_page or handled)

    def has(self, *roles: str) -> bool:
        return any(role in self.request.roles for role in roles)

    def take(self, role: str) -> list[Word]:
        self._taken.add(role)
        return self.request.marked(role)

    def values(self, role: str, ranges: bool = True) -> list[int]:
        """Words without a role stay in, as "to the" does in "from 3 to the 7th"."""
        self._taken.add(role)
        runs: list[list[Word]] = [[]]
        for word, own in self.request.with_roles:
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
            self.unsure |= bool(ranges and self.step(role))  # "the first page and the next"
            return tuple(n if n >= 0 else max(count + 1 + n, 1) for n in found)
        if count and any(word.of("all") for word in words):
            return tuple(range(1, count + 1))
        step, page = self.step(role), self.page_in_view()
        if page is None or self.request.means_any("page", "pages"):
            raise Question("page")
        self.unsure |= not (step or self._points(role))
        # "Die Seite danach sperren" may only say when.
        self.unsure |= self.focus.same_message and bool(step) and self.request.has("after")
        return (page + step,)

    def page(self, role: str = "page") -> int:
        pages = self.pages(role)
        if len(pages) != 1:
            raise Question("page")
        return pages[0]

    def page_in_view(self) -> int | None:
        """That of the photos last spoken of, or else the last one shown or changed."""
        pages = {self.book.page_of(number) for number in self.focus.photos}
        if self.focus.attempt is None and self.request.intent == "place":
            return self.focus.page or next(iter(pages), None)  # "there" is not where "it" is
        return (pages.pop() if len(pages) == 1 else None) or (None if pages else self.focus.page)

    def photo_in_view(self) -> int | None:
        """The one photo last spoken of or found."""
        focus = self.focus
        if focus.photos or focus.result is None or len(self.desk.result(focus.result)) != 1:
            return focus.photos[0] if len(focus.photos) == 1 else None
        return self.desk.numbers(Selection(result=focus.result))[0]

    def person(self, typed: str) -> str:
        """A first name is enough for somebody whom the library knows."""
        people = all_people(self.desk.library)
        name = typed.strip("\"'“”„‘’«» ").removesuffix("'s").removesuffix("’s")
        if fold(name) not in (parts := self.desk.name_parts()) and fold(name)[:-1] in parts:
            name = name.removesuffix("s")  # "Omris Markierung"
        known = [p for p in people if fold(p) == fold(name)] or [
            p for p in people if fold(name) in fold(p).split()
        ]
        if len(known) > 1:
            raise Question("person")
        return known[0] if known else name.title() if name.islower() else name

    def step(self, role: str = "page") -> int:
        """1 for "the next page", -1 for "the previous one"."""
        words = self.request.marked(role)
        onward, back = ["next"], ["previous"]
        if role in ("page", "from"):  # "the page after"
            onward, back = [*onward, "after"], [*back, "before"]
        return any(w.of(*onward) for w in words) - any(w.of(*back) for w in words)

    def page_of(self, photo: int) -> int:
        page = self.book.page_of(photo)
        if page is None:
            raise self.desk.refusal("not_placed", count=1, photo=photo)
        return page

    def photos(self, ranges: bool = True) -> Selection:
        """The photos that the request is about, in whichever ways it names them."""
        selection = self._named(ranges)
        return self.without_exceptions(selection) if self.has("but") else selection

    def without_exceptions(self, selection: Selection) -> Selection:
        """In "all but 19" the number is a photo's, and in "all but the third" a position."""
        numbers, excepted = self.desk.numbers(selection), self.values("but")
        if any(word.of("rank") for word in self.request.marked("but")):
            excepted = [numbers[n - (n > 0)] for n in excepted if 0 < abs(n) <= len(numbers)]
        if not excepted or not {*excepted} < {*numbers}:
            raise Question("photos")
        return self.by_number([number for number in numbers if number not in excepted])

    def _named(self, ranges: bool) -> Selection:
        named = self.values("photo", ranges)
        self.unsure |= named == [2] and any(  # "those two" may be no photo's number
            before.of("those") and word.value == 2 and word.typed.isalpha()
            for before, word in pairwise(self.request.words)
        )
        # In "take 13 off that page", it does not matter which page that is.
        placed = self.values("from") if named else self.has("from")
        if self.has("page") and named and self.book.placed.keys().isdisjoint(named):
            placed = False  # nor in "26 on page 1 rather than on page 2"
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
        """The photo that others go next to. Of several on one page, the outermost."""
        named = self.desk.numbers(self.by_number(self.values(role) or self.focus.photos))
        if len(pages := {self.page_of(number) for number in named}) > 1:
            raise Question("one_photo")
        in_order = [number for number in self.book.pages[pages.pop() - 1].photos if number in named]
        return in_order[-1 if role == "beside" else 0]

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
            # "First page, second photo" is not the second of the last result.
            self.unsure |= self.request.has_an_unread_page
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
            # In "the photos from Rome are nice, add them", a description may have been missed.
            first = self.request.words.index(words[0])
            near = self.request.words[max(first - 1, 0) : first + len(words) + 1]
            self.unsure |= not any(word.of("this", "those") for word in near)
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
        if self.request.means_any("photo", "photos") or not (focus.result or focus.photos):
            raise Question("photos")
        if not self.has(*PHOTOS):
            if self.request.has("photos", "both") or (photo := self.photo_in_view()) is None:
                raise Question("photos")
            return self.by_number([photo])
        self.unsure |= single and not self._points("photo")
        every = any(word.of("all") for word in self.request.words[: self._after("those") + 1])
        # "Die" and "sie" may be one photo or many.
        pronouns = [word for word in self.request.marked("those") if word.of("it", "one")]
        either = bool(pronouns) and not every
        if either and len(focus.photos) == 1 and not focus.same_message:
            self.unsure |= any(word.of("those") for word in pronouns)
        recent = single or either or ((focus.same_message or len(focus.photos) > 1) and not every)
        if focus.photos and (recent or focus.result is None):
            selection = self.by_number(focus.photos)
        else:
            selection = Selection(result=focus.result)
            # After an edit, "the one you just took out" is no word for the last result.
            many = self.request.has("those", "all", "both", "photos") or self.has("but")
            self.unsure |= bool(focus.photos) and not many
        counted = [n for n in self.values("those") if n > 1] or [2] * self.request.has("both")
        if single:
            self._single(selection)
        elif counted and counted != [len(self.desk.numbers(selection))]:  # "all four"
            if len(counted) > 1 or counted[0] > len(focus.handled):
                raise Question("photos")
            return self.by_number(focus.handled[-counted[0] :])
        return selection

    def _after(self, role: str) -> int:
        """The index of the word that follows the role's last."""
        return max((n for n, own in enumerate(self.request.roles, 1) if own == role), default=0)

    def _single(self, selection: Selection) -> int:
        found = self.desk.numbers(selection)
        if len(found) != 1:
            raise Question("one_photo")
        return found[0]

    def _points(self, role: str) -> bool:
        """The role's words are "there" or "it", and no name or unread number, or it has none."""
        words = self.request.marked(role)
        return not words or any(
            word.of(*_POINTING) or ends_in_a_pronoun(word, self.desk.language) for word in words
        )
