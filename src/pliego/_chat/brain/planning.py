"""A message, clause by clause: the calls to make, each after the outcome of the last."""

from collections.abc import Generator, Sequence
from itertools import pairwise

from pliego._album import books
from pliego._album.model import Book
from pliego._chat.brain.calls import Call
from pliego._chat.brain.clauses import Clause, read
from pliego._chat.brain.commands import EDITS, LOOKS
from pliego._chat.brain.followups import narrowing, page_scope
from pliego._chat.brain.intents import Intents
from pliego._chat.brain.mentions import PHOTOS
from pliego._chat.brain.referents import Focus, Question, Referents
from pliego._chat.brain.requests import requests
from pliego._chat.brain.words import VERBS, first_phrase
from pliego._chat.tools.desk import Desk
from pliego._chat.turns import Outcome
from pliego._library.people import all_people

Steps = Generator[Call, Outcome, str | None]
"""Yields calls and is sent their outcomes. Returns a reply, if no tool supplies one."""

_SMALL_TALK = ("help", "thanks")


class Planner:
    def __init__(self, desk: Desk, intents: Intents, focus: Focus) -> None:
        self._desk = desk
        self._intents = intents
        self._focus = focus
        self._first_seen: Book | None = None
        self._people = all_people(desk.library)

    def completed(self, request: str) -> str | None:
        """The request with the message added, if the message is only a missing part of it."""
        desk = self._desk
        clauses = read(desk.message, desk.language, self._people)
        if len(clauses) != 1 or (answer := clauses[0]).commanded or answer.strangers or answer.asks:
            return None
        sides = ("left", "right", "up", "down")
        if not (
            answer.mentions or answer.has("quoted", "mood_name", "size_name", "person", *sides)
        ):
            return None
        if answer.has("not", "find", "photos", "like", *VERBS) and not answer.mentioning("photos"):
            return None
        # After "move photo 4" and "Where should it go?", a bare number is a page.
        named = read(request, desk.language)[-1].mentioning(*PHOTOS)
        bare = named and all(word.of("digits", "comma") for word in answer.words)
        noun = first_phrase(desk.language, "page") if bare else ""
        return " ".join(filter(None, [request.rstrip(" .!?"), noun, desk.message]))

    def steps(self, request: str) -> Steps:
        found = requests(request, self._desk, self._intents)
        if not found:
            yield self._search(self._desk.message)
        for before, asked in pairwise(found):
            adds_a_page = asked.intent == "place" and not asked.clause.mentioning(*PHOTOS)
            if before.intent == "search" and adds_a_page:
                raise Question("photos")  # it is probably meant for what was found
        for asked in found:
            if reply := (yield from self._carry_out(asked.clause, asked.intent)):
                return reply
        return None

    def _carry_out(self, clause: Clause, intent: str) -> Steps:
        desk = self._desk
        if intent in _SMALL_TALK:
            return desk.say(intent)
        if intent == "other":
            raise desk.refusal("unsupported")
        if intent not in (*EDITS, *LOOKS, "search"):
            raise Question("negated" if clause.has("not") or intent == "retract" else "unclear")
        if intent == "search":
            yield from self._calls([self._search(clause.text)])
            return None
        book = books.load(desk.library, desk.album).book
        self._check_numbering(clause, book)
        refs = Referents(desk, clause, book, self._focus, self._intents)
        refs.drop_echoes(intent)
        for mention in clause.mentioning("described"):
            if not clause.words[mention.first].of("bare"):
                refs.found = yield from self._find(mention.text)
        calls = (EDITS | LOOKS)[intent](refs)
        if intent in EDITS and (refs.left or not calls):
            raise Question("unclear")
        yield from self._calls(calls)
        return None

    def _check_numbering(self, clause: Clause, book: Book) -> None:
        """After "remove page 2", nobody can tell which page "and remove page 4" means."""
        seen = self._first_seen = self._first_seen or book
        for page in (n for mention in clause.mentioning("pages") for n in mention.numbers):
            then = seen.pages[page - 1].photos if 0 < page <= len(seen.pages) else ()
            now = {book.page_of(number) for number in then} - {None}
            if len(book.pages) != len(seen.pages) and now and page not in now:
                raise Question("unclear")

    def _calls(self, calls: Sequence[Call]) -> Generator[Call, Outcome, None]:
        for call in calls:
            self._focus = Focus.after([(yield call)], self._focus)

    def _find(self, description: str) -> Generator[Call, Outcome, int]:
        desk = self._desk
        query = desk.searcher.understand(description, desk.album, desk.language)
        if query.is_filter and not (
            query.filters or query.order or narrowing(description, desk.language)
        ):
            raise Question("photos")  # it would be every photo, which "all photos" says outright
        shown = (yield self._search(description)).shown
        if shown is None or not shown.total:
            raise self._desk.refusal("no_photos")
        if shown.route == "fallback":
            raise self._desk.refusal("unchecked")
        return shown.handle

    def _search(self, request: str) -> Call:
        desk, within = self._desk, None
        narrowed = narrowing(request, desk.language)
        if narrowed is not None and self._focus.result is not None:
            within = self._focus.result
            if not narrowed:
                return Call("show_photos", {"photos": {"result": within}})
        elif on_pages := page_scope(request, desk.language):
            narrowed, pages = on_pages
            within = desk.keep(desk.on_pages(pages))
        request = narrowed or request
        query = desk.searcher.understand(request, desk.album, desk.language)
        words = None if request == desk.message else request
        tool = "filter_photos" if query.is_filter else "dig_photos"
        return Call(tool, {"words": words, "within": within})
