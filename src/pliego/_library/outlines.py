"""Every photo's outline as one matrix, kept in memory from one settling to the next."""

import json
from weakref import WeakKeyDictionary

import numpy as np

from pliego._arrays import Floats
from pliego._library.columns import changed_since, last_turn
from pliego._library.likeness import OUTLINE_BYTES, outline_vectors
from pliego._library.store import Library

_SPARE_ROWS = 1024
_READ_AT_ONCE = 4096

_kept: WeakKeyDictionary[Library, tuple[int, Floats]] = WeakKeyDictionary()


def all_outlines(library: Library) -> Floats:
    """Unit rows by photo id, and zeros where there is none. The next call may write into it."""
    db, turn = library.db, last_turn(library)
    known, matrix = _kept.pop(library, (None, np.zeros((0, OUTLINE_BYTES), np.float32)))
    sql = f"SELECT photo_id, outline FROM looks WHERE length(outline) = {OUTLINE_BYTES}"
    if known is None:
        rows = db.execute(sql)
    else:
        changed = changed_since(library, known)
        matrix[changed[changed < len(matrix)]] = 0
        listed = "photo_id IN (SELECT value FROM json_each(?))"
        rows = db.execute(f"{sql} AND {listed}", (json.dumps(changed.tolist()),))
    while batch := rows.fetchmany(_READ_AT_ONCE):
        ids, outlines = zip(*batch, strict=True)
        if max(ids) >= len(matrix):
            (highest,) = db.execute("SELECT max(photo_id) FROM looks").fetchone()
            size = max(*ids, highest or 0) + _SPARE_ROWS
            matrix = np.pad(matrix, ((0, size - len(matrix)), (0, 0)))
        matrix[list(ids)] = outline_vectors(b"".join(outlines))
    if not db.in_transaction:
        _kept[library] = turn, matrix
    return matrix
