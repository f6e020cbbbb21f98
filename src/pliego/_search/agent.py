"""The search agent: search, verify, refine, finish."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np

from pliego._arrays import Integers
from pliego._library.analysis import Analyst
from pliego._library.photos import photos_by_id
from pliego._library.store import Library
from pliego._progress import Progress
from pliego._search import refine
from pliego._search.dig import Dig
from pliego._search.evidence import Evidence
from pliego._search.findings import Basis, Findings
from pliego._search.looks import Looks
from pliego._search.meaning import Meanings
from pliego._search.query import Query
from pliego._search.wording import Draft, Wording
from pliego._vision.cores import cores

_LOOKS_A_ROUND = 12
_LOOK_WORK = 115  # a core's share of a dig, in questions: two to three seconds
_PHOTO_WORK = 3.5  # reading a photo costs about as much as so many questions
_WORTH_A_LOOK = 0.002  # of F1
# The net is the least chance, on the cheap signals, that earns a second look.
_FIRST_NET, _WIDEST, _NARROWEST = 0.06, 0.015, 0.25
_WANTED = 200
_PREVIEW = 12


@dataclass(frozen=True, slots=True)
class Errand:
    query: Query
    scope: list[int]
    """The photos that pass the query's filters, in the query's order."""
    album: Integers
    """All photos of the album, or library."""
    like: int | None
    preview: Callable[[Sequence[int]], None] | None = None
    stop: threading.Event = field(default_factory=threading.Event)


Brain = Callable[[Errand, float], Findings]
"""Searches and verifies until a deadline."""


class Agent:
    def __init__(self, library: Library, analyst: Analyst, progress: Progress) -> None:
        self._library, self._analyst = library, analyst
        self.meanings = Meanings(library, analyst.models, progress)
        self.looks = Looks(library, analyst, progress)

    def prepare(self, errand: Errand) -> None:
        """Download and load what the errand needs, side by side. No deadline covers that."""
        if errand.like is None and self.searchable(errand.scope):
            loads = [self.meanings.load]
            if (errand.query.subject or errand.query.exclusions) and self.looks.any_possible():
                loads.append(self.looks.load)
            with ThreadPoolExecutor(len(loads), "model") as pool:
                loading = [pool.submit(load) for load in loads]
                self._analyst.vectors.load()
                for each in loading:
                    each.result()

    def searchable(self, photo_ids: Sequence[int]) -> bool:
        return self._analyst.vectors.any_of(photo_ids)

    def run(self, errand: Errand, seconds: float, brain: Brain | None = None) -> Findings:
        ids = self._analyst.vectors.embedded(errand.scope)
        if errand.like is not None:
            findings = self._resembling(errand.like, ids.tolist())
        elif not len(ids):
            findings = Findings({})
        elif errand.query.subject or errand.query.exclusions:
            findings = (brain or self._search_and_verify)(errand, time.monotonic() + seconds)
        else:
            findings = Findings(dict.fromkeys(ids.tolist(), "best"), rounds=1, read=len(ids))
        findings = replace(findings, unembedded=len(errand.scope) - len(ids))
        return self._refine(errand, findings)

    def open(self, errand: Errand) -> Dig:
        """Weigh the cheap signals, and preview the likely photos as early as can be."""
        vectors, query = self._analyst.vectors, errand.query
        ids, album = vectors.embedded(errand.scope), vectors.embedded(errand.album)

        def dig(wording: Wording) -> Dig:
            evidence = Evidence(self._library, vectors, wording, query.language, ids, album)
            return Dig(ids, evidence, self.looks)

        draft = Draft(query, self.meanings, cores())
        if errand.preview is None:
            return dig(draft.finished())
        first = dig(draft.rough() if draft.is_long else draft.finished())
        errand.preview(first.matches()[:_PREVIEW])
        return dig(draft.finished()) if draft.is_long else first

    def _search_and_verify(self, errand: Errand, deadline: float) -> Findings:
        findings = self.verify(self.open(errand), errand, deadline)
        return replace(findings, rounds=max(findings.rounds, 1))

    def verify(self, dig: Dig, errand: Errand, deadline: float) -> Findings:
        net, rounds, allowed = _FIRST_NET, 0, _most_looks(len(dig.evidence.questions))
        enough = False
        while allowed > 0 and time.monotonic() < deadline and not errand.stop.is_set():
            rows = dig.search(net, min(_LOOKS_A_ROUND, allowed))
            enough = not len(rows) or (rounds > 0 and dig.gain(rows) < _WORTH_A_LOOK * len(rows))
            if enough:
                break
            dig.verify(rows, deadline)
            rounds, allowed = rounds + 1, allowed - len(rows)
            # A match among the least likely suggests more beyond them; no match suggests none.
            if not dig.matching(rows).any():
                net = min(2 * net, _NARROWEST)
            elif dig.matching(dig.least_likely(rows, 1 + len(rows) // 4)).any():
                net = max(net / 2, _WIDEST)
        findings = dig.findings(net, enough=enough)
        likeliest = np.argsort(-dig.evidence.chances(), kind="stable")[: findings.read]
        findings = replace(findings, candidates=tuple(dig.ids[likeliest].tolist()))
        if findings.undescribed:
            self._analyst.want(findings.undescribed[:_WANTED])
        return replace(findings, rounds=rounds, untranslated=dig.evidence.untranslated)

    def _resembling(self, photo_id: int, ids: list[int]) -> Findings:
        vectors = self._analyst.vectors
        others = np.array([other for other in ids if other != photo_id], np.int64)
        if not len(others) or not len(vectors.embedded([photo_id])):
            return Findings({})
        likeness = vectors.cosines(others, vectors.of([photo_id]))[:, 0]
        found, closest = refine.most_alike(others, likeness)
        return Findings(dict.fromkeys(found, "like"), closest=closest, rounds=1, read=len(others))

    def _refine(self, errand: Errand, findings: Findings) -> Findings:
        query = errand.query
        if not findings.matches:
            return findings
        similar = refine.fold_bursts(self._library, list(findings.matches))
        ids, chosen_from = list(similar), None
        if query.best and query.order != "worst":
            kept = photos_by_id(self._library, ids)
            vectors = self._analyst.vectors.of([photo.id for photo in kept])
            merits = refine.merit(kept, vectors, self.meanings(refine.APPEAL))
            count = query.count or refine.a_handful(len(ids))
            ids, chosen_from = refine.spread(kept, vectors, merits, count), len(findings.matches)
        if query.order and not (query.best and query.order == "best"):
            chosen = set(ids)
            ids = [photo_id for photo_id in errand.scope if photo_id in chosen]
        matches: dict[int, Basis] = {id_: findings.matches[id_] for id_ in ids[: query.count]}
        similar = {id_: similar[id_] for id_ in matches if similar[id_]}
        return replace(findings, matches=matches, similar=similar, chosen_from=chosen_from)


def _most_looks(questions: int) -> int:
    """By work and not by the clock, so that a busy machine gives the same answer."""
    return int(_LOOK_WORK * max(cores(), 2) / (_PHOTO_WORK + questions))
