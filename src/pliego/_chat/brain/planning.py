"""A message, request by request: the calls to make, each after the outcome of the last."""

from collections.abc import Generator, Sequence
from functools import cache
from itertools import pairwise

from pliego._album import books
from pliego._album.model import Book
from pliego._chat.brain.answers import resumed
from pliego._chat.brain.calls import Call
from pliego._chat.brain.commands import EDITS, LOOKS
from pliego._chat.brain.followups import narrowing, page_scope
from pliego._chat.brain.intents import Intents
from pliego._chat.brain.offers import offer
from pliego._chat.brain.reading import Reader
from pliego._chat.brain.referents import Focus, Referents
from pliego._chat.brain.requests import Question, Request
from pliego._chat.brain.spelling import mended
from pliego._chat.brain.sureness import SURE
from pliego._chat.brain.usage import is_plain_search
from pliego._chat.brain.words import split
from pliego._chat.tools.desk import Desk
from pliego._chat.turns import Exchange, Outcome

Steps = Generator[Call, Outcome, str | None]
"""Yields calls and is sent their outcomes. Returns a reply, if no tool supplies one."""

_BARE = ("photo", "photos", "one", "the", "all", "of", "this", "those")


class Planner:
    def __init__(self, desk: Desk, intents: Intents, earlier: Sequence[Exchange]) -> None:
        self._desk = desk
        self._intents = intents
        self._focus = Focus.after(earlier)
        answered = resumed(earlier[-1], desk) if earlier else None
        self._agreed = bool(answered) and earlier[-1].asked == "offer"
        self.message = answered or desk.message
        """The user's, or the request that it is the answer to."""
        self._found = earlier[-1].shown if answered else None
        self._first_seen: Book | None = None
        self._query = cache(lambda text: desk.searcher.understand(text, desk.album, desk.language))

    def steps(self) -> Steps:
        desk, message = self._desk, self.message
        words = split(message, desk.language)
        if not words or (message == desk.message and self._is_plain_search(message)):
            yield self._search(desk.message)
            return None
        reader = Reader(message, self._intents, desk.name_parts())
        found = reader.requests(mended(words, desk.language))
        searches = [request.intent for request in found] == ["search"]
        if searches or (found[0].sureness < SURE and self._may_be_a_lookup()):
            yield self._search(desk.message, found[0].span("find") if searches else "")
            return None
        for request in found:
            self._check(request, alone=len(found) == 1)
        for before, request in pairwise(found):
            if before.intent == "search" and request.adds_an_empty_page:
                raise Question("photos")  # it is probably meant for what was found
        for request in found:
            if reply := (yield from self._carry_out(request, alone=len(found) == 1)):
                return reply
        return None

    def _is_plain_search(self, text: str) -> bool:
        query = self._query(text)
        return is_plain_search(text, self._desk.language, query.is_filter and bool(query.filters))

    def _may_be_a_lookup(self) -> bool:
        """Numbers make "the last 5 photos" and "Omri on page 3" look like requests."""
        desk = self._desk
        if self.message != desk.message:
            return False
        if scope := page_scope(desk.message, desk.language):
            return self._is_plain_search(scope[0])
        query = self._query(desk.message)
        return query.is_filter and bool(query.filters or query.count)

    def _check(self, request: Request, alone: bool) -> None:
        """Before any part of a message is carried out, all of it must be meant."""
        if request.intent == "unsupported":
            raise self._desk.refusal("unsupported")
        if request.intent == "hold":
            raise Question("negated")
        unsure = not alone and request.sureness < SURE
        if unsure or request.intent == "vague" or (request.intent in EDITS and request.wavers):
            raise Question("unclear")

    def _carry_out(self, request: Request, alone: bool) -> Steps:
        desk = self._desk
        if request.intent == "search":
            yield from self._calls([self._search(request.text, request.span("find"))])
            return None
        if (command := (EDITS | LOOKS).get(request.intent)) is None:
            return desk.say(request.intent)
        book = books.load(desk.library, desk.album).book
        refs = Referents(desk, request, book, self._focus)
        self._check_numbering(refs)
        if not all(word.of(*_BARE) for word in request.marked("find")):
            if self._found and alone:  # the request has had its search, before the question
                refs.found = self._found.handle
            else:
                refs.found = yield from self._find(request.span("find"))
        calls = command(refs)
        if request.intent in EDITS:
            if refs.has_numbers_left:
                raise Question("unclear")
            if request.sureness < SURE and not self._agreed:
                raise Question("offer", what=offer(desk, book, calls))
        yield from self._calls(calls)
        return None

    def _check_numbering(self, refs: Referents) -> None:
        """After "remove page 2", nobody can tell which page "and remove page 4" means."""
        book = refs.book
        seen = self._first_seen = self._first_seen or book
        roles = ("page", "from", "after", "before")
        for page in (word.value for role in roles for word in refs.request.marked(role)):
            then = seen.pages[page - 1].photos if 0 < page <= len(seen.pages) else ()
            now = {book.page_of(number) for number in then} - {None}
            if len(book.pages) != len(seen.pages) and now and page not in now:
                raise Question("unclear")

    def _calls(self, calls: Sequence[Call]) -> Generator[Call, Outcome, None]:
        for call in calls:
            self._focus = Focus.after([(yield call)], self._focus)

    def _find(self, description: str) -> Generator[Call, Outcome, int]:
        desk = self._desk
        query = self._query(description)
        chosen = query.filters or (query.order and query.count)
        if query.is_filter and not (chosen or narrowing(description, desk.language)):
            raise Question("photos")  # "three photos" could be any three, and "the worst" all
        shown = (yield self._search(description)).shown
        if shown is None or not shown.total:
            raise self._desk.refusal("no_photos")
        if shown.route == "fallback":
            raise self._desk.refusal("unchecked")
        return shown.handle

    def _search(self, request: str, within_the_last: str = "") -> Call:
        """`within_the_last` is what to look for, if the request was read as narrowing a result."""
        desk, within = self._desk, None
        narrowed = narrowing(request, desk.language)
        if narrowed is None and within_the_last and self._focus.result is not None:
            narrowed = within_the_last
        if narrowed is not None and self._focus.result is not None:
            within = self._focus.result
            if not narrowed:
                return Call("show_photos", {"photos": {"result": within}})
        elif on_pages := page_scope(request, desk.language):
            narrowed, pages = on_pages
            within = desk.keep(desk.on_pages(pages))
        request = narrowed or request
        query = self._query(request)
        words = None if request == desk.message else request
        tool = "filter_photos" if query.is_filter else "dig_photos"
        return Call(tool, {"words": words, "within": within})
