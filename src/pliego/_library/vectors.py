"""The photos' vectors: stored in SQLite, searched as one matrix in memory."""

import json
import threading
from collections.abc import Sequence

import numpy as np

from pliego._arrays import Floats, Integers
from pliego._library.store import Library
from pliego._vision.cores import cores, on_one_thread, spread

_ROWS_AT_ONCE = 1024
_SAMPLE = 100


class Vectors:
    """The vectors of one model. Those that another process adds are picked up on the next read."""

    def __init__(self, library: Library, model: str) -> None:
        self._library, self._model = library, model
        self._matrix: Floats = np.zeros((0, 0), np.float32)  # by photo id
        self._known = np.zeros(0, bool)
        self._last_row = 0
        self._lock = threading.Lock()

    def put(self, photo_ids: Sequence[int], vectors: Floats) -> None:
        with self._library.transaction() as db:
            db.executemany(
                "INSERT OR REPLACE INTO vectors (photo_id, model, vector) "
                "SELECT id, ?, ? FROM photos WHERE id = ?",
                [
                    (self._model, vector.astype("<f2").tobytes(), photo_id)
                    for photo_id, vector in zip(photo_ids, vectors, strict=True)
                ],
            )

    def load(self) -> None:
        with self._lock:
            self._catch_up()

    def embedded(self, photo_ids: Integers | Sequence[int]) -> Integers:
        """Those of the photos that have a vector, in the same order."""
        with self._lock:
            self._catch_up()
            ids = np.asarray(photo_ids, np.int64)
            ids = ids[ids < len(self._known)]
            return ids[self._known[ids]]

    def any_of(self, photo_ids: Sequence[int]) -> bool:
        """Whether one of the photos has a vector. Mostly that shows without loading them all."""
        found = self._library.db.execute(
            "SELECT 1 FROM vectors WHERE photo_id IN (SELECT value FROM json_each(?)) "
            "AND model = ? LIMIT 1",
            (json.dumps(list(photo_ids[:: 1 + len(photo_ids) // _SAMPLE])), self._model),
        ).fetchone()
        return found is not None or len(self.embedded(photo_ids)) > 0

    def of(self, ids: Integers | Sequence[int]) -> Floats:
        """The vectors of photos that `embedded` has returned."""
        return self._matrix[np.asarray(ids, np.int64)]

    def cosines(self, ids: Integers, vectors: Floats) -> Floats:
        """By photo and vector."""
        matrix = self._matrix
        with on_one_thread():
            if 4 * len(ids) < len(matrix):  # copying the rows pays only when they are few
                return matrix[ids] @ vectors.T
            parts = spread(lambda rows: rows @ vectors.T, np.array_split(matrix, cores()))
        return np.concatenate(parts)[ids]

    def _catch_up(self) -> None:
        rows = self._library.db.execute(
            "SELECT id, photo_id, vector FROM vectors WHERE id > ? AND model = ? ORDER BY id",
            (self._last_row, self._model),
        )
        while some := rows.fetchmany(_ROWS_AT_ONCE):
            numbers, photo_ids, blobs = map(list, zip(*some, strict=True))
            vectors = np.frombuffer(b"".join(blobs), "<f2").reshape(len(some), -1)
            if (highest := max(photo_ids)) >= len(self._known):
                self._grow(highest, vectors.shape[1])
            self._matrix[photo_ids], self._known[photo_ids] = vectors, True
            self._last_row = numbers[-1]

    def _grow(self, photo_id: int, width: int) -> None:
        (highest,) = self._library.db.execute("SELECT max(id) FROM photos").fetchone()
        size = max(photo_id, highest or 0) + 256
        matrix, known = np.zeros((size, width), np.float32), np.zeros(size, bool)
        if len(self._known):
            matrix[: len(self._known)], known[: len(self._known)] = self._matrix, self._known
        self._matrix, self._known = matrix, known
