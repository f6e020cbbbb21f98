"""All that a dig knows about each photo in scope, as signals for the judge."""

import numpy as np
from numpy.typing import NDArray

from pliego._arrays import Flags, Floats, Integers
from pliego._library.store import Library
from pliego._library.vectors import Vectors
from pliego._search import judge, reading
from pliego._search.judge import Signals
from pliego._search.wording import Phrase, Wording

# Where an excluded thing starts to be present varies with the thing. The photos that show the
# subject reveal it, but only within these bounds: they may all show it, or none of them may.
_PRESENT_FROM = (0.07, 0.13)
# A photo is compared with the album's best, but the best of a small album may be nothing like the
# request. Where there is a match at all, the best scores about this much or more.
_LEAST_BEST = 0.14


class Evidence:
    def __init__(
        self,
        library: Library,
        vectors: Vectors,
        wording: Wording,
        language: str,
        ids: Integers,
        album: Integers,
    ) -> None:
        self._library, self._wording, self._ids = library, wording, ids
        self.described: Flags = reading.DESCRIBED.of(library, ids) != 0
        self.subject: Signals | None = None
        self.exclusions: list[Signals] = []
        self.owner_says_so = self.owner_rules_out = np.zeros(len(ids), bool)
        showing = np.ones(len(ids), np.float32)
        subject = wording.subject
        wanted = [phrase.vector for phrase in (subject, *wording.conditions) if phrase]
        # Skiing looks like snow. What an exclusion shares with the subject is no sign of it.
        unwanted = [
            p.vector - (p.vector @ subject.vector) * subject.vector if subject else p.vector
            for p in wording.exclusions
        ]
        cosines = vectors.cosines(ids, np.stack(wanted + unwanted))
        if subject:
            # Of the album and not the scope, so that a filter does not lower the bar.
            whole = len(album) == len(ids)
            best = cosines if whole else vectors.cosines(album, subject.vector[None])
            self.subject = self._signals(subject, cosines[:, 0]) | {
                "album_best": np.full(len(ids), max(best[:, 0].max(), _LEAST_BEST), np.float32),
                "weakest_part": cosines[:, 1 : len(wanted)].min(axis=1),
                "weakest_look": self._unknown(),
                "best_look": self._unknown(),
            }
            self.owner_says_so = self._owner(subject, language)
            showing = judge.term(self.subject, judge.SUBJECT) + 1e-9
        for exclusion, cosine in zip(wording.exclusions, cosines.T[len(wanted) :], strict=True):
            usual = np.clip(np.average(cosine, weights=showing), *_PRESENT_FROM)
            self.exclusions.append(self._signals(exclusion, cosine - usual))
            self.owner_rules_out = self.owner_rules_out | self._owner(exclusion, language)

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(p.question for p in self._wording.phrases if p.question))

    @property
    def untranslated(self) -> bool:
        return any(phrase.english is None for phrase in self._wording.phrases)

    def add_looks(self, rows: NDArray[np.intp], answers: Floats) -> None:
        """`answers` are by row and by `questions`."""
        by_question = dict(zip(self.questions, answers.T, strict=True))
        subject = self._wording.subject
        if self.subject and subject and subject.question:
            parts = [by_question[p.question] for p in self._wording.conditions if p.question]
            looks = self.subject["look"]
            looks[rows] = by_question[subject.question]
            self.subject["weakest_look"][rows] = np.min(parts, axis=0)
            # If no photo gets a firm yes, the best of them is probably no match either.
            if len(known := looks[~np.isnan(looks)]):
                self.subject["best_look"][:] = np.sort(known)[-2:].mean()
        for phrase, signals in zip(self._wording.exclusions, self.exclusions, strict=True):
            if phrase.question:
                signals["look"][rows] = by_question[phrase.question]

    def chances(self) -> Floats:
        chances = np.ones(len(self._ids), np.float32)
        if self.subject:
            chances = judge.term(self.subject, judge.SUBJECT)
            # The owner knows what pixels cannot show: whose wedding, or which mountain.
            chances = np.where(self.owner_says_so, 0.99 + 0.01 * chances, chances)
        for signals in self.exclusions:
            chances *= judge.term(signals, judge.EXCLUSION)
        return np.where(self.owner_rules_out, np.float32(0), chances)

    def _signals(self, phrase: Phrase, cosine: Floats) -> Signals:
        ones = np.ones(len(self._ids), np.float32)
        return {"bias": ones, "cosine": cosine, "read": self._read(phrase), "look": self._unknown()}

    def _read(self, phrase: Phrase) -> Floats:
        """From -0.5, when a description has none of the phrase's words, to 0.5. Unknown is 0."""
        terms = reading.terms(phrase.english or "", "en")
        if not terms:
            return np.zeros(len(self._ids), np.float32)
        found = [np.isin(self._ids, reading.describing(self._library, term)) for term in terms]
        return np.where(self.described, np.mean(found, axis=0) - 0.5, 0).astype(np.float32)

    def _owner(self, phrase: Phrase, language: str) -> Flags:
        named = reading.naming(self._library, reading.OWNER, phrase.typed, language)
        return np.isin(self._ids, named)

    def _unknown(self) -> Floats:
        return np.full(len(self._ids), np.nan, np.float32)
