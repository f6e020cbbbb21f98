"""The stored book and its steps. Each step holds the whole book, so undo restores it exactly."""

import json
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pliego._album.model import Book
from pliego._library.store import Library

KEPT_STEPS = 500

_COLUMNS = "album_id, position, op, book, tags, batch"
_INSERT = f"INSERT INTO book_steps ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)"


class Tagging(NamedTuple):
    """The tags that an edit really added or removed."""

    person: str
    tagged: bool
    ids: list[int]


class Step(NamedTuple):
    op: str | None
    book: Book
    tags: list[Tagging]
    batch: str | None


class Future(NamedTuple):
    """The steps that could be redone from a position, as they are stored."""

    position: int
    rows: list[tuple[object, ...]]


class History:
    """One album's steps. Use it inside a transaction."""

    def __init__(self, library: Library, album_id: int) -> None:
        self._db = library.db
        self._album = album_id
        query = "SELECT revision, position FROM books WHERE album_id = ?"
        row = self._db.execute(query, (album_id,)).fetchone()
        self.revision: int = row["revision"] if row else 0
        self.position: int = row["position"] if row else 0

    def step(self, offset: int = 0) -> Step:
        row = self._db.execute(
            "SELECT * FROM book_steps WHERE album_id = ? AND position = ?",
            (self._album, self.position + offset),
        ).fetchone()
        if row is None:
            return Step(None, Book(), [], None)
        book = Book.model_validate_json(zlib.decompress(row["book"]))
        tags = [Tagging(*tagging) for tagging in json.loads(row["tags"])]
        return Step(row["op"], book, tags, row["batch"])

    def ops(self) -> tuple[str | None, str | None]:
        """What undo would reverse, and what redo would repeat."""
        rows = self._db.execute(
            "SELECT position, op FROM book_steps WHERE album_id = ? AND position IN (?, ?)",
            (self._album, self.position, self.position + 1),
        )
        ops = {row["position"] - self.position: row["op"] for row in rows}
        return ops.get(0), ops.get(1)

    def add(self, op: str, book: Book, tags: Sequence[Tagging], batch: str | None) -> None:
        """Make this the current step. It joins the last one if both are of the same batch."""
        last = self.step() if batch else None
        if last and last.batch == batch and last.op:
            self.position -= 1
            op, tags = last.op, [*last.tags, *tags]
        self._db.execute(
            "DELETE FROM book_steps WHERE album_id = ? AND position NOT BETWEEN ? AND ?",
            (self._album, self.position + 1 - KEPT_STEPS, self.position),
        )
        self._db.execute(  # the oldest step that is kept is a state to return to, not a change
            "UPDATE book_steps SET op = NULL WHERE album_id = ? AND position = ?",
            (self._album, self.position + 1 - KEPT_STEPS),
        )
        self.move(1)
        packed = zlib.compress(book.model_dump_json().encode())
        row = self._album, self.position, op, packed, json.dumps(list(tags)), batch
        self._db.execute(_INSERT, row)

    def future(self) -> Future:
        rows = self._db.execute(
            f"SELECT {_COLUMNS} FROM book_steps WHERE album_id = ? AND position > ?",
            (self._album, self.position),
        )
        return Future(self.position, [tuple(row) for row in rows])

    def restore(self, future: Future) -> None:
        """Only at the position that it was taken at."""
        if future.position == self.position:
            self._db.execute(
                "DELETE FROM book_steps WHERE album_id = ? AND position > ?",
                (self._album, self.position),
            )
            self._db.executemany(_INSERT, future.rows)

    def move(self, offset: int) -> None:
        self.position += offset
        self.revision += 1
        self._db.execute(
            "INSERT INTO books (album_id, revision, position) VALUES (?, ?, ?) ON CONFLICT "
            "(album_id) DO UPDATE SET revision = excluded.revision, position = excluded.position",
            (self._album, self.revision, self.position),
        )

    def write_placements(self, placements: Iterable[tuple[int, int]]) -> None:
        """Photo ids with their pages, for the filters and the `pages` of a photo."""
        self._db.execute("DELETE FROM placements WHERE album_id = ?", (self._album,))
        self._db.executemany(
            "INSERT INTO placements (album_id, photo_id, page) VALUES (?, ?, ?)",
            [(self._album, photo_id, page) for photo_id, page in placements],
        )
