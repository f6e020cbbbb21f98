"""The photos' vectors: stored in SQLite, searched as one matrix in memory."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pliego._library.store import Library

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]

_ROWS_AT_ONCE = 1024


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

    def embedded(self, photo_ids: Ids | Sequence[int]) -> Ids:
        """Those of the photos that have a vector, in the same order."""
        with self._lock:
            self._catch_up()
            ids = np.asarray(photo_ids, np.int64)
            ids = ids[ids < len(self._known)]
            return ids[self._known[ids]]

    def of(self, ids: Ids | Sequence[int]) -> Floats:
        """The vectors of photos that `embedded` has returned."""
        return self._matrix[np.asarray(ids, np.int64)]

    def cosines(self, ids: Ids, vectors: Floats) -> Floats:
        """By photo and vector."""
        matrix = self._matrix
        if 4 * len(ids) < len(matrix):  # copying the rows pays only when they are few
            return matrix[ids] @ vectors.T
        return (matrix @ vectors.T)[ids]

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
