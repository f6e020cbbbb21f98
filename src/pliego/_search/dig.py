"""One dig's private context, and the operations on it. It is thrown away afterwards."""

import time

import numpy as np
from numpy.typing import NDArray

from pliego._arrays import Flags, Floats, Integers
from pliego._search import judge
from pliego._search.evidence import Evidence
from pliego._search.findings import Basis, Findings
from pliego._search.looks import Looks
from pliego._vision.cores import cores

Rows = NDArray[np.intp]

_CLOSE = 0.02
_TOO_MANY = 100
_LOOKS_PER_CORE = 6  # the deadline is checked in between


class Dig:
    """Photos are rows of `ids` here."""

    def __init__(self, ids: Integers, evidence: Evidence, looks: Looks) -> None:
        self.ids, self.evidence, self._looks = ids, evidence, looks
        self._cheap = evidence.chances()
        self.looked = np.zeros(len(ids), bool)
        self._blind = np.zeros(len(ids), bool)  # chosen for a look, but without visual tokens

    def search(self, net: float, count: int) -> Rows:
        """Up to `count` photos that deserve a look, among those with at least the chance `net`.

        At first these are the likeliest, which show whether anything matches. Later they are the
        most doubtful. If those are too many to check, the first looks go mostly to a sample of
        them, by which the rest are corrected.
        """
        if not self.evidence.questions:
            return np.zeros(0, np.intp)
        if not (self.looked | self._blind).any():
            likeliest = np.argsort(-self._cheap, kind="stable")[:count]
            likeliest = likeliest[self._cheap[likeliest] >= net / 4]
            middling = self._ranked(0.25)
            middling = middling[self._cheap[middling] < 0.75]
            if len(middling) < _TOO_MANY:
                return likeliest
            sample = middling[np.linspace(0, len(middling) - 1, count - count // 3).astype(np.intp)]
            return np.union1d(likeliest[: count // 3], sample)
        rows = np.flatnonzero(self._doubtful(net) & ~self._blind)
        return rows[np.argsort(np.abs(self._cheap[rows] - 0.5), kind="stable")[:count]]

    def verify(self, rows: Rows, deadline: float) -> None:
        """Take the second look, until `deadline`."""
        hashes = self._looks.possible(self.ids[rows].tolist())
        can = np.isin(self.ids[rows], list(hashes))
        self._blind[rows[~can]] = True
        rows = rows[can]
        at_once = _LOOKS_PER_CORE * cores()
        # A subject tends to be large, but one small figure is enough to break an exclusion.
        closely = bool(self.evidence.exclusions)
        for start in range(0, len(rows), at_once):
            if time.monotonic() > deadline:
                break
            some = rows[start : start + at_once]
            keys = [hashes[photo_id] for photo_id in self.ids[some]]
            answers = self._looks.ask(keys, self.evidence.questions, closely)
            self.evidence.add_looks(some, answers)
            unreadable = np.isnan(answers).any(axis=1)
            self.looked[some[~unreadable]], self._blind[some[unreadable]] = True, True

    def gain(self, rows: Rows) -> float:
        """About how much F1 would rise if looks settled these photos. Little, in a long result."""
        chances = self._chances()
        errors = np.minimum(chances[rows], 1 - chances[rows]).sum()
        return float(errors / (2 * max(int((chances >= judge.MATCH).sum()), 1)))

    def matching(self, rows: Rows) -> Flags:
        return self._chances()[rows] >= judge.MATCH

    def least_likely(self, rows: Rows, count: int) -> Rows:
        return rows[np.argsort(self._cheap[rows], kind="stable")[:count]]

    def matches(self) -> list[int]:
        """The ids of the photos that match as things stand, the surest first."""
        return list(self.ids[self._ranked(judge.MATCH)].tolist())

    def undescribed(self, net: float) -> list[int]:
        """The ids of the photos that deserve a look and cannot have one yet, likeliest first."""
        rows = np.flatnonzero((self._doubtful(net) & ~self.evidence.described) | self._blind)
        rows = rows[np.argsort(-self._cheap[rows], kind="stable")]
        able = self._looks.possible(self.ids[rows[~self._blind[rows]]].tolist())
        return [photo_id for photo_id in self.ids[rows].tolist() if photo_id not in able]

    def findings(self, net: float, *, enough: bool = False) -> Findings:
        """`enough` says that the looks stopped by choice, and not for lack of time."""
        rows = self._ranked(judge.MATCH)
        undescribed = self.undescribed(net)
        doubtful = self._doubtful(net) & ~np.isin(self.ids, undescribed)
        unchecked = int(doubtful.sum()) if self.evidence.questions else 0
        return Findings(
            {int(self.ids[row]): self._basis(row) for row in rows},
            closest=() if len(rows) else tuple(self.ids[self._ranked(_CLOSE)[:3]].tolist()),
            read=int(((self._cheap >= net) | self.looked).sum()),
            looked=int(self.looked.sum()),
            undescribed=tuple(undescribed),
            hurried=0 if enough else unchecked,
            spared=unchecked if enough else 0,
        )

    def _doubtful(self, net: float) -> Flags:
        return ~self.looked & (self._cheap >= net) & (self._cheap < judge.CLEAR)

    def _chances(self) -> Floats:
        return judge.recalibrated(self._cheap, self.evidence.chances(), self.looked)

    def _ranked(self, least: float) -> Rows:
        chances = self._chances()
        rows = np.flatnonzero(chances >= least)
        return rows[np.argsort(-chances[rows], kind="stable")]

    def _basis(self, row: int) -> Basis:
        if self.evidence.owner_says_so[row]:
            return "owner"
        if self.looked[row]:
            return "seen"
        return "clear" if self._cheap[row] >= judge.CLEAR else "resembles"
