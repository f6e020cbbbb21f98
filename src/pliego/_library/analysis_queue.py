"""Which photos still need a vector or a description. The queue is the database itself."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

import numpy as np

from pliego._arrays import Flags, Integers
from pliego._library.columns import Column, ids_in
from pliego._library.photos import content_hashes
from pliego._library.store import Library
from pliego._vision.models import Models
from pliego._vision.workers import Task

_IN_SCOPE = (
    "(:album IS NULL OR EXISTS "
    "(SELECT 1 FROM album_photos WHERE album_id = :album AND photo_id = p.id))"
)
_MOST_URGENT = 1000  # after the loss of a cache, the whole library is wanted
_FAILED = Column("1", "SELECT photo_id FROM analysis_failures")


@dataclass(frozen=True, slots=True)
class Failure:
    file: str
    reason: str


class Queue:
    """The work on one album's photos, or on the whole library's."""

    def __init__(self, library: Library, models: Models, album_id: int | None = None) -> None:
        self._library, self._album_id, self._vision = library, album_id, models.vision_name
        results = "SELECT photo_id FROM {} WHERE model = ?"
        self._results = {
            "embed": Column("1", results.format("vectors"), (models.embedding_name,)),
            "describe": Column("1", results.format("described"), (models.vision_name,)),
        }

    def next(self, task: Task, count: int) -> list[int]:
        ids = self._scope()
        waiting = ids[self._waits(task, ids)]
        return list(dict.fromkeys(self._wanted(waiting, count) + waiting[:count].tolist()))[:count]

    def size(self) -> int:
        return len(self._scope())

    def done(self, task: Task) -> int:
        return int(self._results[task].of(self._library, self._scope()).sum())

    def waiting(self, task: Task) -> int:
        return int(np.count_nonzero(self._waits(task, self._scope())))

    def described_hashes(self) -> list[tuple[int, str]]:
        ids = self._scope()
        described = ids[self._results["describe"].of(self._library, ids) != 0]
        return list(content_hashes(self._library, described.tolist()).items())

    def put_description(self, photo_id: int, text: str) -> None:
        with self._library.transaction() as db:
            db.execute("UPDATE photos SET description = ? WHERE id = ?", (text, photo_id))
            db.execute("DELETE FROM wanted WHERE photo_id = ?", (photo_id,))
            db.execute(
                "INSERT OR REPLACE INTO described SELECT id, ? FROM photos WHERE id = ?",
                (self._vision, photo_id),
            )

    def want(self, photo_ids: Sequence[int]) -> None:
        """Describe these next, in this order, even if they have been described before."""
        with self._library.transaction() as db:
            (turn,) = db.execute("SELECT coalesce(max(turn), 0) FROM wanted").fetchone()
            for later, photo_id in enumerate(reversed(photo_ids), start=turn + 1):
                db.execute("DELETE FROM described WHERE photo_id = ?", (photo_id,))
                db.execute(
                    "INSERT OR REPLACE INTO wanted SELECT id, ? FROM photos WHERE id = ?",
                    (later, photo_id),
                )

    def put_failure(self, photo_id: int, reason: str) -> None:
        with self._library.transaction() as db:
            db.execute(
                "INSERT OR REPLACE INTO analysis_failures SELECT id, ? FROM photos WHERE id = ?",
                (reason, photo_id),
            )

    def failures(self) -> list[Failure]:
        rows = self._library.db.execute(
            "SELECT file, reason FROM analysis_failures CROSS JOIN photos p ON p.id = photo_id "
            f"WHERE {_IN_SCOPE}",
            {"album": self._album_id},
        )
        return [Failure(str(self._library.full_path(file)), reason) for file, reason in rows]

    def retry_failures(self) -> None:
        with self._library.transaction() as db:
            db.execute("DELETE FROM analysis_failures")

    def _scope(self) -> Integers:
        return ids_in(self._library, self._album_id)

    def _waits(self, task: Task, ids: Integers) -> Flags:
        library = self._library
        return ~(self._results[task].of(library, ids) | _FAILED.of(library, ids)).astype(bool)

    def _wanted(self, waiting: Integers, count: int) -> list[int]:
        """The first of these that a search has asked for."""
        if not len(waiting):
            return []
        waits = np.zeros(waiting.max() + 1, bool)
        waits[waiting] = True
        turns = f"SELECT photo_id FROM wanted ORDER BY turn DESC LIMIT {_MOST_URGENT}"
        with closing(self._library.db.execute(turns)) as rows:
            return list(islice((one for (one,) in rows if one < len(waits) and waits[one]), count))
