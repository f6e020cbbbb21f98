"""A message, request by request: the calls to make, each after the outcome of the last."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from pliego._album import books
from pliego._album.model import Book
from pliego._chat.brain.answers import resumed
from pliego._chat.brain.calls import Call
from pliego._chat.brain.commands import EDITS, LOOKS, carried_out
from pliego._chat.brain.examples import SEVERAL
from pliego._chat.brain.focus import Focus
from pliego._chat.brain.followups import narrowing, page_scope
from pliego._chat.brain.intents import Intents
from pliego._chat.brain.landmarks import Landmarks
from pliego._chat.brain.negations import overlooks_a_negation
from pliego._chat.brain.offers import offer
from pliego._chat.brain.reading import Reader
from pliego._chat.brain.referents import Referents
from pliego._chat.brain.remarks import is_plain_without_its_remark
from pliego._chat.brain.requests import LEANING, Question, Readings, Request
from pliego._chat.brain.speech import heard
from pliego._chat.brain.spelling import mended
from pliego._chat.brain.sureness import SURE, weighed
from pliego._chat.brain.trials import tried
from pliego._chat.brain.usage import is_plain_search
from pliego._chat.brain.words import Word
from pliego._chat.tools.desk import Desk
from pliego._chat.turns import Exchange, Outcome

Steps = Generator[Call, Outcome, str | None]
"""Yields calls and is sent their outcomes. Returns a reply, if no tool supplies one."""

_LIKELY = 0.4
_LONGEST_LOOKUP = 10  # words
_QUESTIONS = {"show_photos": "show", "locate_photos": "locate"}


class Planner:
    def __init__(self, desk: Desk, intents: Intents, earlier: Sequence[Exchange]) -> None:
        self._desk = desk
        answered = resumed(earlier[-1], desk) if earlier else None
        self._focus = Focus.after(earlier[:-1] if answered else earlier)
        desk.resumed = answered or ""
        self._agreed = earlier[-1].reply if answered and earlier[-1].asked == "offer" else ""
        """The offer that the user has said yes to."""
        self.message = answered or desk.message
        """The user's, or the request that it is the answer to."""
        self._reader = Reader(self.message, intents, desk.name_parts())
        self._found = earlier[-1].shown if answered else None
        self._last_tools = next((turn.tools for turn in reversed(earlier) if turn.tools), ())
        self._first_seen: Book | None = None
        self._offered: list[str] = []
        self._unsure = False
        self._query = cache(lambda text: desk.searcher.understand(text, desk.album, desk.language))

    def steps(self) -> Steps:
        desk, message = self._desk, self.message
        words = heard(message, desk.language)
        if not words or (message == desk.message and self._is_plain_search(message)):
            yield self._search(desk.message)
            return None
        book = books.load(desk.library, desk.album).book
        parts = self._parts(mended(words, desk.language), book)
        alone = len(parts) == 1
        first = self._weighed(parts[0], book, alone)
        searches = alone and first.intent == "search"
        if searches or (alone and self._may_be_a_lookup(first, parts[0])):
            yield self._search(desk.message, first.span("find") if searches else "")
            return None
        likeliest = [first, *(part[0] for part in parts[1:])]
        for request in likeliest:
            self._check(request)
        for before, request in pairwise(likeliest):
            if before.intent == "search" and request.adds_an_empty_page:
                raise Question("photos")  # it is probably meant for what was found
        reply = yield from self._carry_out(first, book, alone, last=alone)
        for part in parts[1:]:
            self._focus = replace(self._focus, same_message=True)
            book = books.load(desk.library, desk.album).book
            request = self._weighed(part, book, alone)
            reply = yield from self._carry_out(request, book, alone, last=part is parts[-1])
        return reply

    def _parts(self, words: Sequence[Word], book: Book) -> list[Readings]:
        desk, parts = self._desk, self._reader.parts(words)
        numbered = Landmarks(book, desk.language, [best for best, *_ in parts]).numbered(words)
        return parts if numbered == words else self._reader.parts(numbered)

    def _weighed(self, readings: Readings, book: Book, alone: bool) -> Request:
        desk = self._desk
        readings = [self._as_a_question(request) for request in readings]
        weigh = partial(weighed, tried=lambda each: tried(Referents(desk, each, book, self._focus)))
        request = weigh(readings)
        doubted = request.intent in EDITS and 0 < request.sureness < SURE
        if doubted and alone and is_plain_without_its_remark(request, self._reader, weigh):
            return replace(request, sureness=SURE)
        return request

    def _is_plain_search(self, text: str) -> bool:
        query = self._query(text)
        return is_plain_search(text, self._desk.language, query.is_filter and bool(query.filters))

    def _may_be_a_lookup(self, request: Request, readings: Readings) -> bool:
        """Numbers make "the last 5 photos" and "Omri on page 3" look like requests."""
        desk = self._desk
        if self.message != desk.message or len(request.words) > _LONGEST_LOOKUP:
            return False
        if request.sureness >= SURE or all(each.intent != "search" for each in readings):
            return False
        if request.chance > _LIKELY and {"text", "person"} & {*request.roles}:
            return False  # any name reads as a filter
        if scope := page_scope(desk.message, desk.language):
            return self._is_plain_search(scope[0])
        query = self._query(desk.message)
        return query.is_filter and bool(query.filters or query.count)

    def _check(self, request: Request) -> None:
        """Before any part of a message is carried out, all of it must be meant."""
        if request.intent == "unsupported":
            raise self._desk.refusal("unsupported")
        if request.intent == "hold":
            raise Question("negated")
        if request.intent in ("vague", SEVERAL) or (request.intent in EDITS and request.wavers):
            raise Question("unclear")

    def _carry_out(self, request: Request, book: Book, alone: bool, last: bool) -> Steps:
        desk = self._desk
        self._check(request)
        if request.intent not in EDITS:
            # An offer could not name the edits that may follow, nor a doubtful search.
            if (self._unsure and not last) or (not alone and request.sureness < SURE):
                raise Question("unclear")
            self._offer_if_unsure()
        if request.intent == "search":
            yield from self._calls([self._search(request.text, request.span("find"))])
            return None
        if request.intent not in EDITS and request.intent not in LOOKS:
            return desk.say(request.intent)
        refs = Referents(desk, request, book, self._focus, one_of_several=not alone)
        self._check_numbering(refs)
        if request.describes_photos:
            refs.unsure |= request.describes_in_passing or request.describes_further
            if request.intent == "remove":  # "the bad one" is a matter of taste
                query = self._query(request.span("find"))
                refs.unsure |= query.is_filter and not query.filters
            if self._found and alone:  # the request has had its search, before the question
                refs.found = self._found.handle
            else:
                refs.found = yield from self._find(request.span("find"))
        calls = carried_out(refs)
        if request.intent in EDITS:
            refs.unsure |= overlooks_a_negation(request, self._reader.chance)
            # In "unlock that one and lock 4", an unlocking that does nothing was misread.
            refs.unsure |= request.intent in ("lock", "unlock") and not last and tried(refs).fit < 1
            unsure = request.sureness < SURE or refs.unsure
            if unsure or self._unsure or self._agreed or not last:
                phrases = offer(desk, book, calls)
                self._offered += phrases
                if self._agreed:  # a change in the editor may have given the words another sense
                    unsure = any(phrase not in self._agreed for phrase in phrases)
            self._unsure |= unsure
            if last:
                self._offer_if_unsure()
        yield from self._calls(calls)
        return None

    def _offer_if_unsure(self) -> None:
        """The edits that the message has made by now are taken back, and are part of the offer."""
        if self._unsure:
            raise Question("offer", what=self._desk.listed(self._offered))

    def _as_a_question(self, request: Request) -> Request:
        """With no edit to repeat, "and page 4?" asks what was last asked."""
        asked = _QUESTIONS.get(self._last_tools[-1]) if self._last_tools else None
        leaning = request.intent in LEANING and any(request.roles)
        if not (asked and leaning) or self._focus.attempt:
            return request
        return replace(request, intent="show" if "page" in request.roles else asked)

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
