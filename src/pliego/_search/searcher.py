"""The one search that every surface calls. It picks the route, and contains the dig."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import replace
from functools import partial

from pliego._errors import PliegoError, StoppedError
from pliego._language import say
from pliego._library.albums import Album
from pliego._library.analysis import Analyst
from pliego._library.columns import ids_in
from pliego._library.photos import Photo, photos_by_id
from pliego._library.store import Library
from pliego._progress import Progress
from pliego._search import explain, filters, reading
from pliego._search.agent import Agent, Brain, Errand
from pliego._search.economy import Economy, written_tokens
from pliego._search.findings import Findings
from pliego._search.query import Query
from pliego._search.result import Match, SearchResult
from pliego._search.understanding import understand
from pliego._settings import LanguageModel, Settings

_GRACE_S = 30  # past its deadline a dig only ends the step it is in, so by now it has hung
_POLL_S = 0.1

_log = logging.getLogger(__name__)


class Searcher:
    def __init__(
        self, library: Library, analyst: Analyst, settings: Settings, progress: Progress
    ) -> None:
        self._library, self._analyst, self._settings = library, analyst, settings
        self.agent = Agent(library, analyst, progress)
        self.model = settings.search
        """The language model that drives digs. None leaves them to the built-in brain."""

    def understand(self, request: str, album: Album | None, language: str | None = None) -> Query:
        return understand(self._library, request, album, language)

    def search(
        self,
        request: str,
        album: Album | None,
        *,
        limit: int = 500,
        within: Sequence[int] | None = None,
        like: int | None = None,
        language: str | None = None,
        on_preview: Callable[[Sequence[Photo]], None] | None = None,
        stop: threading.Event | None = None,
    ) -> SearchResult:
        """Search an album, or the whole library.

        `within` narrows the search to these photo ids, and `like` asks for photos like that one.
        `language` settles a request that reads the same in several. `on_preview` gets provisional
        photos before they are checked. Only a bad request raises: a dig that fails falls back.
        Setting `stop` ends a dig with StoppedError.
        """
        started = time.monotonic()
        query = self.understand(request, album, language)
        if like is not None:
            query = Query(request, query.language, filters=replace(query.filters, missing=()))
        if query.is_filter and like is None:
            result = self._filter(query, album, within, limit)
        else:
            everything = ids_in(self._library, album.id if album else None)
            scope = filters.passing(self._library, query, album, everything, within)
            preview = (lambda ids: on_preview(self._photos(ids, album))) if on_preview else None
            errand = Errand(query, scope, everything, like, preview, stop or threading.Event())
            try:
                result = self._dig(errand, album, limit)
            except StoppedError:
                raise
            except Exception as error:  # whatever went wrong, the user still gets photos
                result = self._fall_back(errand, album, limit, error)
        return replace(result, seconds=time.monotonic() - started)

    def _filter(
        self, query: Query, album: Album | None, within: Sequence[int] | None, limit: int
    ) -> SearchResult:
        ids = filters.matching_ids(self._library, query, album, within)[: query.count]
        why = filters.describe(query, query.language)
        matches = tuple(Match(photo, why) for photo in self._photos(ids[:limit], album))
        summary = filters.summary(query, len(ids))
        return SearchResult("filter", summary, query.language, tuple(ids), matches)

    def _dig(self, errand: Errand, album: Album | None, limit: int) -> SearchResult:
        query, seconds = errand.query, self._settings.dig_seconds
        choice = self.model
        with self._analyst.paused():
            self.agent.prepare(errand)
            work = partial(self.agent.run, errand, seconds)
            if choice and (query.subject or query.exclusions):
                work = partial(work, self._brain(choice))
            findings = _within(seconds + _GRACE_S, partial(self._closing, work), errand.stop)
        named = {*findings.matches, *findings.closest}.union(*findings.similar.values())
        if not named <= set(errand.scope):
            raise PliegoError("the search agent named photos outside the search")
        ids = tuple(findings.matches)
        matches = []
        for photo in self._photos(ids[:limit], album):
            similar = findings.similar.get(photo.id, ())
            why = explain.why(query, findings.matches[photo.id], 1 + len(similar))
            matches.append(Match(photo, why, similar))
        close = say(query.language, "dig.why.close")
        summary = explain.summary(query, findings, like=errand.like is not None)
        if cause := findings.model_failure:
            summary += " " + say(query.language, "models.taken_over", cause=cause)
        return SearchResult(
            "dig",
            summary,
            query.language,
            ids,
            tuple(matches),
            tuple(Match(photo, close) for photo in self._photos(findings.closest, album)),
            findings.rounds,
            economy=self._economy(findings, choice),
        )

    def _closing(self, work: Callable[[], Findings]) -> Findings:
        """For a dig's own thread. Left to the collector, hundreds of connections can pile up."""
        with closing(self._library):
            return work()

    def _brain(self, choice: LanguageModel) -> Brain:
        """Loads the provider's SDK, so that no deadline has to cover that."""
        from pliego._search.model_brain import ModelBrain

        return ModelBrain(self._library, self.agent, choice)

    def _economy(self, findings: Findings, choice: LanguageModel | None) -> Economy:
        return Economy(
            findings.read,
            findings.looked,
            dropped=max(findings.read - len(findings.matches), 0),
            tokens_discarded=findings.model_tokens
            or written_tokens(self._library, findings.candidates),
            model=choice.model if choice and findings.model_tokens is not None else None,
            model_failed=findings.model_failure is not None,
        )

    def _fall_back(
        self, errand: Errand, album: Album | None, limit: int, error: Exception
    ) -> SearchResult:
        query, language = errand.query, errand.query.language
        if isinstance(error, TimeoutError):
            cause = say(language, "dig.too_slow")
        else:
            cause = str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
            if not isinstance(error, PliegoError):
                _log.error("The dig failed", exc_info=error)
        found = reading.by_words(self._library, query, errand.scope)
        why = say(language, "dig.why.words", phrase=explain.quoted(query.subject or ""))
        if not query.subject or (query.filters and not found):
            found, why = found or errand.scope, filters.describe(query, language)
        ids = tuple(found[: query.count])
        matches = tuple(Match(photo, why) for photo in self._photos(ids[:limit], album))
        summary = say(language, "dig.fallback", count=len(ids), cause=cause)
        return SearchResult("fallback", summary, language, ids, matches)

    def _photos(self, ids: Sequence[int], album: Album | None) -> list[Photo]:
        return photos_by_id(self._library, ids, album.id if album else None)


def _within(seconds: float, work: Callable[[], Findings], stop: threading.Event) -> Findings:
    """The result of `work`, or TimeoutError. Work that hangs is left behind in its thread."""
    outcome: Future[Findings] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="dig", daemon=True).start()
    deadline = time.monotonic() + seconds
    while not (outcome.done() or stop.is_set()) and time.monotonic() < deadline:
        wait([outcome], _POLL_S)
    if stop.is_set():
        raise StoppedError("Stopped.")
    return outcome.result(0)
