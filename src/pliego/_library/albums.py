"""Albums: named sets of photos, in which each photo has a number."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from pliego._errors import ConflictError, NotFoundError
from pliego._library.columns import Column, ids_in
from pliego._library.names import clean_name
from pliego._library.store import Library

# `taken` in seconds since the year 1, and 0 for an undated photo.
CLOCK = Column("(julianday(taken) - julianday('0001-01-01')) * 86400 + 0.5")
COVER_MERIT = Column("1e10 * coalesce(rating, 0) + 1e9 * coalesce(quality, -1) - 1e12 * screenshot")


@dataclass(frozen=True, slots=True)
class Album:
    id: int
    name: str


@dataclass(frozen=True, slots=True)
class Overview:
    """An album as a list of albums shows it."""

    id: int
    name: str
    photos: int
    first_taken: str | None
    last_taken: str | None
    cover_id: int | None


def all_albums(library: Library) -> list[Album]:
    """Newest first."""
    rows = library.db.execute("SELECT id, name FROM albums ORDER BY id DESC")
    return [Album(*row) for row in rows]


def overviews(library: Library) -> list[Overview]:
    """Newest first. The cover is the owner's highest-rated photo, else the best by quality."""
    return [_overview(library, album) for album in all_albums(library)]


def _overview(library: Library, album: Album) -> Overview:
    ids = np.sort(ids_in(library, album.id))
    if not len(ids):
        return Overview(album.id, album.name, 0, None, None, None)
    clocks = CLOCK.of(library, ids)
    first = last = None
    if len(clocks := clocks[clocks != 0]):
        first, last = clock_text(int(clocks.min())), clock_text(int(clocks.max()))
    cover = int(ids[COVER_MERIT.of(library, ids).argmax()])
    return Overview(album.id, album.name, len(ids), first, last, cover)


def clock_text(clock: int) -> str:
    """A value of `CLOCK` as `taken` has it."""
    return (datetime.min + timedelta(seconds=clock)).isoformat()


def count_album_photos(library: Library, album_id: int) -> int:
    return len(ids_in(library, album_id))


def album_by_id(library: Library, album_id: int) -> Album:
    for album in all_albums(library):
        if album.id == album_id:
            return album
    raise NotFoundError(f"There is no album with id {album_id}.")


def album_by_name(library: Library, name: str) -> Album:
    """Case does not matter."""
    if album := _named(library, name):
        return album
    known = ", ".join(f"“{album.name}”" for album in all_albums(library)[:10])
    hint = f"The library has {known}." if known else "The library has no albums yet."
    raise NotFoundError(f"There is no album called “{name}”. {hint}")


def create_album(library: Library, name: str, *, exist_ok: bool = False) -> Album:
    name = clean_name(name, "album")
    with library.transaction() as db:
        if album := _named(library, name):
            if exist_ok:
                return album
            raise ConflictError(f"There is already an album called “{album.name}”.")
        insert = "INSERT INTO albums (name, key) VALUES (?, ?) RETURNING id, name"
        return Album(*db.execute(insert, (name, name.casefold())).fetchone())


def rename_album(library: Library, album_id: int, name: str) -> Album:
    name = clean_name(name, "album")
    with library.transaction() as db:
        album_by_id(library, album_id)
        if (other := _named(library, name)) and other.id != album_id:
            raise ConflictError(f"There is already an album called “{other.name}”.")
        update = "UPDATE albums SET name = ?, key = ? WHERE id = ?"
        db.execute(update, (name, name.casefold(), album_id))
    return Album(album_id, name)


def delete_album(library: Library, album_id: int) -> None:
    """Its book and its conversation go with it. Its photos stay in the library."""
    with library.transaction() as db:
        album_by_id(library, album_id)
        db.execute("DELETE FROM albums WHERE id = ?", (album_id,))


def remove_from_album(library: Library, album_id: int, photo_ids: Iterable[int]) -> int:
    """Return how many were in the album. They stay in the library; their numbers are retired."""
    with library.transaction() as db:
        album_by_id(library, album_id)
        return db.executemany(
            "DELETE FROM album_photos WHERE album_id = ? AND photo_id = ?",
            [(album_id, photo_id) for photo_id in photo_ids],
        ).rowcount


def add_to_album(library: Library, album_id: int, photo_ids: Iterable[int]) -> int:
    """Give the next numbers to those not yet in the album, and return how many that was."""
    with library.transaction() as db:
        album_by_id(library, album_id)
        (last,) = db.execute("SELECT last_number FROM albums WHERE id = ?", (album_id,)).fetchone()
        added = 0
        for photo_id in photo_ids:
            if not db.execute("SELECT 1 FROM photos WHERE id = ?", (photo_id,)).fetchone():
                raise NotFoundError(f"There is no photo with id {photo_id}.")
            added += db.execute(
                "INSERT OR IGNORE INTO album_photos (album_id, photo_id, number) VALUES (?, ?, ?)",
                (album_id, photo_id, last + added + 1),
            ).rowcount
        db.execute("UPDATE albums SET last_number = ? WHERE id = ?", (last + added, album_id))
    return added


def _named(library: Library, name: str) -> Album | None:
    key = clean_name(name, "album").casefold()
    row = library.db.execute("SELECT id, name FROM albums WHERE key = ?", (key,)).fetchone()
    return Album(*row) if row else None
