"""The slow part of an import: hashing, decoding and judging one photo. Runs in any thread."""

import json
import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from pliego._library.decoding import HUGE_PIXELS, decode, kind_of, reasons
from pliego._library.intake.keeping import hash_file
from pliego._library.intake.scanning import Shot
from pliego._library.likeness import Look, look_of
from pliego._library.metadata import Metadata, read_metadata
from pliego._library.metadata.dates import date_in_name
from pliego._library.pictures import THUMBNAIL_SIDES, is_quick_to_open, save_thumbnail
from pliego._library.quality import JUDGED_SIDE, Quality, judge
from pliego._library.store import Library


@dataclass(frozen=True, slots=True)
class Pixels:
    size: tuple[int, int]
    quality: Quality
    look: Look


@dataclass(frozen=True, slots=True)
class Reading:
    """Parts that the library already knows are None."""

    path: Path
    file_hash: str
    stamp: str
    sidecars: str
    metadata: Metadata | None = None
    pixels: Pixels | None = None


def stamp_of(path: Path) -> str:
    """Changes when the file does. Empty if the file is out of reach."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"


def file_record(library: Library, path: Path) -> sqlite3.Row | None:
    select = "SELECT * FROM files WHERE path = ?"
    row: sqlite3.Row | None = library.db.execute(select, (library.stored_path(path),)).fetchone()
    return row


def is_unchanged(library: Library, path: Path) -> bool:
    known = file_record(library, path)
    return known is not None and known["stamp"] == stamp_of(path)


def photo_with_hash(library: Library, file_hash: str) -> int | None:
    row = library.db.execute(
        "SELECT photo_id FROM files WHERE file_hash = :hash "
        "UNION ALL SELECT id FROM photos WHERE content_hash = :hash",
        {"hash": file_hash},
    ).fetchone()
    return int(row[0]) if row else None


def read_shot(library: Library, shot: Shot) -> Reading:
    """Raises `PliegoError` with the reason if the photo cannot be read."""
    path, stamp = shot.path, stamp_of(shot.path)
    known = file_record(library, path)
    with reasons():
        file_hash = known["file_hash"] if known and known["stamp"] == stamp else hash_file(path)
    if photo_with_hash(library, file_hash) is not None:
        return read_known(library, shot, file_hash, stamp)
    sidecars = _sidecar_stamps(shot)
    pixels = read_pixels(library, path, file_hash)
    with reasons():
        return Reading(path, file_hash, stamp, sidecars, read_metadata(path, shot.sidecars), pixels)


def read_known(library: Library, shot: Shot, file_hash: str, stamp: str) -> Reading:
    """For content that the library has: reads its tags again only if there may be news."""
    path, sidecars = shot.path, _sidecar_stamps(shot)
    known, photo_id = file_record(library, path), photo_with_hash(library, file_hash)
    if known:
        news = (known["file_hash"], known["sidecars"]) != (file_hash, sidecars)
    else:  # a new copy may bring a sidecar, or a name with a date
        news = bool(shot.sidecars or (date_in_name(path.name) and _is_undated(library, photo_id)))
    if not news:
        return Reading(path, file_hash, stamp, sidecars)
    every = [*shot.sidecars, *_sidecars_of_copies(library, photo_id, path)]
    with reasons():
        return Reading(path, file_hash, stamp, sidecars, read_metadata(path, every))


def _sidecar_stamps(shot: Shot) -> str:
    return json.dumps({sidecar.name: stamp_of(sidecar) for sidecar in shot.sidecars})


def _is_undated(library: Library, photo_id: int | None) -> bool:
    undated = "SELECT 1 FROM photos WHERE id = ? AND taken IS NULL"
    return library.db.execute(undated, (photo_id,)).fetchone() is not None


def _sidecars_of_copies(library: Library, photo_id: int | None, path: Path) -> list[Path]:
    rows = library.db.execute("SELECT path, sidecars FROM files WHERE photo_id = ?", (photo_id,))
    return [
        copy.with_name(name)
        for row in rows.fetchall()
        if (copy := library.full_path(row["path"])) != path
        for name in json.loads(row["sidecars"])
        if os.path.isfile(copy.with_name(name))
    ]


def read_pixels(library: Library, path: Path, file_hash: str) -> Pixels:
    """Also caches the thumbnails that come cheaply with it."""
    small, medium, large = THUMBNAIL_SIDES
    is_jpeg = kind_of(path) == "JPEG"
    picture, size = decode(path, JUDGED_SIDE if is_jpeg else large)
    # Only JPEG can be decoded cheaply at a small size, so the others keep what was decoded now.
    if not is_jpeg and size[0] * size[1] > HUGE_PIXELS:
        save_thumbnail(library, file_hash, large, picture)
    picture.thumbnail((JUDGED_SIDE, JUDGED_SIDE), Image.Resampling.LANCZOS)
    if not is_quick_to_open(is_jpeg, size):
        save_thumbnail(library, file_hash, medium, picture)
    save_thumbnail(library, file_hash, small, picture)
    return Pixels(size, judge(picture, size), look_of(picture))
