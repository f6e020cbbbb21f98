"""Facts about all photos as arrays in memory, so that a question about all of them is quick.

Triggers note every change in the database, whichever process makes it, and each read first takes
in what has changed. What is read inside a transaction is never kept, as that may be rolled back.
"""

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from pliego._arrays import Integers
from pliego._library.store import Library

_columns: WeakKeyDictionary[Library, dict["Column", tuple[int, Integers]]] = WeakKeyDictionary()
_albums: WeakKeyDictionary[Library, dict[int, tuple[int, Integers]]] = WeakKeyDictionary()


class Column(NamedTuple):
    """One integer for each photo: 0 for NULL, and for a photo without a row."""

    value: str
    """An SQL expression."""
    rows: str = "SELECT id AS photo_id, * FROM photos"
    """It may read only tables whose triggers write to `changes`."""
    parameters: tuple[str, ...] = ()

    def of(self, library: Library, ids: Integers) -> Integers:
        return self.by_id(library).take(ids, mode="clip")

    def by_id(self, library: Library) -> Integers:
        """Read-only. It ends with a 0, which stands for every higher id."""
        kept, turn = _columns.setdefault(library, {}), last_turn(library)
        known = kept.get(self)
        if known and known[0] == turn:
            return known[1]
        values = self._read(library, known)
        values.flags.writeable = False
        if not library.db.in_transaction:
            kept[self] = turn, values
        return values

    def _read(self, library: Library, known: tuple[int, Integers] | None) -> Integers:
        value = f"coalesce(CAST({self.value} AS INTEGER), 0)"
        sql = f"SELECT group_concat(photo_id), group_concat({value}) FROM ({self.rows})"
        values, parameters = np.zeros(1, np.int64), self.parameters
        if known:
            changed = changed_since(library, known[0])
            values = known[1].copy()
            values.put(changed, 0, mode="clip")
            sql += " WHERE photo_id IN (SELECT value FROM json_each(?))"
            parameters += (json.dumps(changed.tolist()),)
        ids, fresh = map(_parsed, library.db.execute(sql, parameters).fetchone())
        if (lacking := int(ids.max(initial=-1)) + 2 - len(values)) > 0:
            values = np.concatenate([values, np.zeros(lacking, np.int64)])
        values[ids] = fresh
        return values


_EXISTS = Column("1")


def ids_in(library: Library, album_id: int | None = None) -> Integers:
    """An album's photos by number, or the whole library's by id. Not to be changed."""
    if album_id is None:
        return np.flatnonzero(_EXISTS.by_id(library) != 0)
    db, kept = library.db, _albums.setdefault(library, {})
    if (row := db.execute("SELECT stamp FROM albums WHERE id = ?", (album_id,)).fetchone()) is None:
        return np.zeros(0, np.int64)
    if (known := kept.get(album_id)) and known[0] == row["stamp"]:
        return known[1]
    ids, _ = numbered_ids(db, album_id)
    ids.flags.writeable = False
    if not db.in_transaction:
        kept[album_id] = row["stamp"], ids
    return ids


def numbered_ids(db: sqlite3.Connection, album_id: int) -> tuple[Integers, Integers]:
    """The ids of an album's photos and their numbers, by number."""
    sql = "SELECT group_concat(photo_id), group_concat(number) FROM album_photos WHERE album_id = ?"
    ids, numbers = map(_parsed, db.execute(sql, (album_id,)).fetchone())
    order = np.argsort(numbers, kind="stable")
    return ids[order], numbers[order]


def selected(library: Library, sql: str, parameters: Sequence[object] = ()) -> Integers:
    """A query's one column of integers, in no order. As one text they come thrice as fast."""
    joined = f"WITH found (value) AS ({sql}) SELECT group_concat(value) FROM found"
    return _parsed(library.db.execute(joined, parameters).fetchone()[0])


def last_turn(library: Library) -> int:
    """Ask before reading what is to be kept, so that a change in between is read again."""
    return int(library.db.execute("SELECT coalesce(max(turn), 0) FROM changes").fetchone()[0])


def changed_since(library: Library, turn: int) -> Integers:
    """The photos that were added, changed or removed after that turn."""
    return selected(library, "SELECT photo_id FROM changes WHERE turn > ?", (turn,))


def _parsed(joined: str | None) -> Integers:
    return np.fromstring(joined or "", np.int64, sep=",")
