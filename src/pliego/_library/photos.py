"""The photo record, and reading it."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from pliego._errors import NotFoundError
from pliego._library.names import printable
from pliego._library.store import Library

# Set between sharp photos and ones blurred on purpose: see docs/library.md.
BLURRED_BELOW = 0.5


class Region(NamedTuple):
    """A rectangle in shares of the upright picture, from its top left corner."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Photo:
    """A photo as seen from one album, or from the whole library (no `number`, no `pages`)."""

    id: int
    content_hash: str
    file: Path
    width: int
    height: int
    number: int | None = None
    taken: str | None = None
    utc_offset: str | None = None
    lat: float | None = None
    lon: float | None = None
    place: str | None = None
    people: tuple[str, ...] = ()
    faces: tuple[Region, ...] = ()
    keywords: tuple[str, ...] = ()
    rating: int | None = None
    caption: str | None = None
    description: str | None = None
    quality: float | None = None
    burst: int | None = None
    best_of_burst: bool | None = None
    pages: tuple[int, ...] = ()
    place_id: int | None = None
    instant: int | None = None  # seconds since 1970 in UTC: sort by this, not by `taken`
    sharpness: float | None = None
    screenshot: bool = False

    @property
    def blurred(self) -> bool:
        return self.sharpness is not None and self.sharpness < BLURRED_BELOW

    def to_json(self) -> dict[str, Any]:
        """The `photo` of the command contract and the API."""
        return {name: getattr(self, name) for name in _PLAIN_FIELDS} | {
            "file": printable(self.file),
            "people": list(self.people),
            "keywords": list(self.keywords),
            "pages": list(self.pages),
        }


_FIELDS = tuple(field.name for field in fields(Photo))
_PLAIN_FIELDS = (
    *("id", "number", "width", "height", "taken", "utc_offset", "lat", "lon", "place"),
    *("rating", "caption", "description", "quality", "burst", "best_of_burst"),
)

# In the order of `Photo`'s fields. Each list is JSON.
_SELECT = """
SELECT p.id, content_hash, file, p.width, p.height, a.number, taken, utc_offset, lat, lon,
    (SELECT label FROM places WHERE id = p.place_id),
    (SELECT json_group_array(name) FROM photo_people JOIN people ON people.id = person_id
     WHERE photo_id = p.id),
    (SELECT json_group_array(json_array(x, y, faces.width, faces.height)) FROM faces
     WHERE photo_id = p.id),
    keywords, rating, caption, description, quality, burst, best_of_burst,
    (SELECT json_group_array(page) FROM placements WHERE photo_id = p.id AND album_id = :album),
    place_id, instant, sharpness, screenshot
FROM photos p LEFT JOIN album_photos a ON a.photo_id = p.id AND a.album_id = :album
"""


def album_photos(
    library: Library, album_id: int, numbers: Sequence[int] | None = None
) -> list[Photo]:
    """Every photo of an album, or those of `numbers` that it has, by number."""
    return list(each_album_photo(library, album_id, numbers))


def each_album_photo(
    library: Library, album_id: int, numbers: Sequence[int] | None = None
) -> Iterator[Photo]:
    """The same, without holding them all in memory."""
    among = "" if numbers is None else "AND a.number IN (SELECT value FROM json_each(:numbers))"
    rows = library.db.execute(
        f"{_SELECT} WHERE a.album_id = :album {among} ORDER BY a.number",
        {"album": album_id, "numbers": json.dumps(list(numbers or ()))},
    )
    return (_photo(library, row) for row in rows)


def photos_by_id(library: Library, ids: Sequence[int], album_id: int | None = None) -> list[Photo]:
    """The photos in the order asked. Ids that are not in the album, or library, are left out."""
    rows = library.db.execute(
        _SELECT + "WHERE p.id IN (SELECT value FROM json_each(:ids)) "
        "AND (:album IS NULL OR a.number IS NOT NULL)",
        {"album": album_id, "ids": json.dumps(list(ids))},
    )
    found = {row["id"]: _photo(library, row) for row in rows}
    return [found[photo_id] for photo_id in ids if photo_id in found]


def photos_by_number(library: Library, album_id: int, numbers: Sequence[int]) -> list[Photo]:
    """The photos that people call by these numbers. Every number must exist."""
    found = {photo.number: photo for photo in album_photos(library, album_id, numbers)}
    if missing := [str(number) for number in numbers if number not in found]:
        raise NotFoundError(f"This album has no photo number {', '.join(missing)}.")
    return [found[number] for number in numbers]


def content_hashes(library: Library, ids: Sequence[int]) -> dict[int, str]:
    """By id, without the cost of reading whole photos."""
    sql = "SELECT id, content_hash FROM photos WHERE id IN (SELECT value FROM json_each(?))"
    return dict(library.db.execute(sql, (json.dumps(list(ids)),)).fetchall())


def count_photos(library: Library) -> int:
    return int(library.db.execute("SELECT count(*) FROM photos").fetchone()[0])


def library_photos(library: Library, offset: int, limit: int) -> list[Photo]:
    """A stretch of the whole library: newest first, undated photos last."""
    newest = "SELECT id FROM photos ORDER BY instant DESC, id DESC LIMIT ? OFFSET ?"
    return photos_by_id(library, [row["id"] for row in library.db.execute(newest, (limit, offset))])


def burst_frames(library: Library, photo_id: int, album_id: int | None = None) -> list[Photo]:
    """Every frame of the photo's burst, the best first. A photo in no burst stands alone."""
    rows = library.db.execute(
        "SELECT id FROM photos WHERE id = :id OR burst = (SELECT burst FROM photos WHERE id = :id) "
        "ORDER BY best_of_burst DESC, instant, id",
        {"id": photo_id},
    )
    return photos_by_id(library, [row["id"] for row in rows], album_id)


def _photo(library: Library, row: sqlite3.Row) -> Photo:
    values = dict(zip(_FIELDS, row, strict=True))
    values["file"] = library.full_path(values["file"])
    values["people"] = tuple(sorted(_listed(values["people"])))
    values["faces"] = tuple([Region(*face) for face in _listed(values["faces"])])
    values["keywords"] = tuple(_listed(values["keywords"]))
    values["pages"] = tuple(sorted(_listed(values["pages"])))
    values["screenshot"] = bool(values["screenshot"])
    if values["best_of_burst"] is not None:
        values["best_of_burst"] = bool(values["best_of_burst"])
    return Photo(*values.values())


def _listed(text: str) -> Any:
    return () if text == "[]" else json.loads(text)
