"""Grouping retakes and near-duplicates, and choosing the best frame of each group.

Each photo is compared with a few candidates only: its neighbours in time, its neighbours in the
order of import, and the photos of the whole library whose outline is closest.
"""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pliego._library.likeness import MINIATURE_BYTES, Miniature
from pliego._library.outlines import all_outlines
from pliego._library.store import Library
from pliego._vision.cores import on_one_thread

_NEIGHBOURS = 4  # on each side
_LOOKALIKES = 4
_MIN_OUTLINE_MATCH = 0.7
_RETAKE_S, _SAME_VISIT_S = 90, 600
_SAME_SPOT_KM = 1.0
_MAX_SHAPE_RATIO = 1.35  # between 4:3 and 16:9

# The best match among 400,000 pairs of unrelated photos was 0.57, and the worst among frames of
# one burst was 0.77. The less the clock says for a pair, the more its pixels must.
_RETAKE_MATCH, _UNDATED_MATCH, _COPY_MATCH = 0.62, 0.72, 0.95
_MAX_TINT_GAP = 0.03
# Each frame must still resemble the first, or a walk down a street would become one burst.
_DRIFT_MATCH = 0.5


@dataclass(frozen=True, slots=True)
class _Frame:
    id: int
    instant: int | None
    position: tuple[float, float] | None
    shape: float
    miniature: Miniature


class BurstFinder:
    """Build one for a batch of photos, and use it under the settling lock."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._outlines = all_outlines(library)
        self._frame = lru_cache(maxsize=512)(self._load_frame)

    def regroup(self, photo_ids: Sequence[int]) -> None:
        """Take each photo out of its burst, and put it with the photos that it matches."""
        with on_one_thread():
            self._regroup(photo_ids)

    def _regroup(self, photo_ids: Sequence[int]) -> None:
        lookalikes = self._lookalikes(photo_ids)
        # Compared before writing, so that others wait for the database as briefly as possible.
        matches = {one: self._matches(one, lookalikes.get(one, ())) for one in photo_ids}
        with self._library.transaction() as db:
            for photo_id in photo_ids:
                if len(members := self._members(photo_id)) > 1:
                    write_burst(self._library, [one for one in members if one != photo_id])
                    write_burst(self._library, [photo_id])
                for other in matches[photo_id]:
                    ours, theirs = self._members(photo_id), self._members(other)
                    if ours and theirs and ours != theirs and self._resemble(ours[0], theirs[0]):
                        write_burst(self._library, ours + theirs)
                db.execute("DELETE FROM unsettled WHERE photo_id = ?", (photo_id,))

    def _lookalikes(self, photo_ids: Sequence[int]) -> dict[int, list[int]]:
        known = [photo_id for photo_id in photo_ids if photo_id < len(self._outlines)]
        found = {}
        for photo_id, row in zip(known, self._outlines[known] @ self._outlines.T, strict=True):
            close = np.flatnonzero(row > _MIN_OUTLINE_MATCH)
            best = close[np.argsort(-row[close], kind="stable")[: _LOOKALIKES + 1]]
            found[photo_id] = best.tolist()
        return found

    def _matches(self, photo_id: int, lookalikes: Iterable[int]) -> list[int]:
        """The candidates that belong with the photo, the closest first."""
        if (frame := self._frame(photo_id)) is None:
            return []
        candidates = {*lookalikes, *range(photo_id - _NEIGHBOURS, photo_id + _NEIGHBOURS + 1)}
        if frame.instant is not None:
            for side in (
                "instant BETWEEN :at - :span AND :at ORDER BY instant DESC",
                "instant BETWEEN :at AND :at + :span ORDER BY instant",
            ):
                rows = self._library.db.execute(
                    f"SELECT id FROM photos WHERE {side} LIMIT {_NEIGHBOURS + 1}",
                    {"at": frame.instant, "span": _SAME_VISIT_S},
                )
                candidates.update(row[0] for row in rows)
        others = (self._frame(other) for other in candidates - {photo_id})
        scored = [(-_match(frame, other), other.id) for other in others if other]
        return [other for score, other in sorted(scored) if score]

    def _resemble(self, one: int, other: int) -> bool:
        first, second = self._frame(one), self._frame(other)
        return bool(first and second and first.miniature.match(second.miniature) >= _DRIFT_MATCH)

    def _members(self, photo_id: int) -> list[int]:
        rows = self._library.db.execute(
            "SELECT id FROM photos WHERE id = :id "
            "OR burst = (SELECT burst FROM photos WHERE id = :id) ORDER BY id",
            {"id": photo_id},
        )
        return [row[0] for row in rows]

    def _load_frame(self, photo_id: int) -> _Frame | None:
        """None for a screenshot too: two of one app differ only in text too small to see here."""
        row = self._library.db.execute(
            "SELECT instant, taken, lat, lon, width, height, miniature FROM photos "
            "JOIN looks ON photo_id = id WHERE id = ? AND NOT screenshot AND length(miniature) = ?",
            (photo_id, MINIATURE_BYTES),
        ).fetchone()
        if row is None:
            return None
        return _Frame(
            photo_id,
            None if str(row["taken"]).endswith("T00:00:00") else row["instant"],
            None if row["lat"] is None else (row["lat"], row["lon"]),
            row["width"] / row["height"],
            Miniature(row["miniature"]),
        )


def write_burst(library: Library, members: Sequence[int]) -> None:
    """The best frame is the owner's highest rated, then the best by quality."""
    with library.transaction() as db:
        rows = db.execute(
            "SELECT id, coalesce(rating, 0), coalesce(quality, 0), width * height FROM photos "
            "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id",
            (json.dumps(members),),
        )
        # Size counts a little, so that an original beats the copy that a messenger made of it.
        ranked = sorted(rows, key=lambda row: (-row[1], -row[2] * row[3] ** 0.03))
        burst = min(members) if len(members) > 1 else None
        db.executemany(
            "UPDATE photos SET burst = ?, best_of_burst = ? WHERE id = ?",
            [(burst, n == 0 if burst else None, row[0]) for n, row in enumerate(ranked)],
        )


def _match(one: _Frame, other: _Frame) -> float:
    """How well the two match, or 0 if that is not enough for their times and positions."""
    if max(one.shape / other.shape, other.shape / one.shape) > _MAX_SHAPE_RATIO:
        return 0.0
    if one.position and other.position and _km(one.position, other.position) > _SAME_SPOT_KM:
        return 0.0
    needed = _UNDATED_MATCH
    if one.instant is not None and other.instant is not None:
        gap = abs(one.instant - other.instant)
        needed = (
            _RETAKE_MATCH if gap <= _RETAKE_S else needed if gap <= _SAME_VISIT_S else _COPY_MATCH
        )
    if one.miniature.tint_gap(other.miniature) > _MAX_TINT_GAP:
        needed = _COPY_MATCH  # a black-and-white version, at most
    match = one.miniature.match(other.miniature)
    return match if match >= needed else 0.0


def _km(one: tuple[float, float], other: tuple[float, float]) -> float:
    east = ((one[1] - other[1] + 180) % 360 - 180) * math.cos(math.radians(one[0]))
    return 111.2 * math.hypot(one[0] - other[0], east)
