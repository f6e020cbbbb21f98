"""What a book is made from, read once so that the rest of the package needs no database."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, ValuesView
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from pliego._album.subjects import Subject, subjects
from pliego._language import LANGUAGES
from pliego._library.albums import CLOCK, COVER_MERIT, Album
from pliego._library.columns import numbered_ids
from pliego._library.photos import Photo, album_photos
from pliego._library.places import PlaceParts, place_parts
from pliego._library.store import Library

PANORAMA_ASPECT = 1.95  # wider than 16:9, which is only a phone's or a camcorder's whole frame
LARGE_ALBUM = 2000  # photos
_SAMPLE = 200
_UNKNOWN = Subject()

# Each pair runs from dull to lively, in levels of 255. Set by looking at which photos led pages.
_SHAPES = (12.0, 40.0)  # spread of light over an 8 × 8 reduction
_SHAPES_ACROSS = (8.0, 28.0)  # the same within rows, which a plain horizon does not raise
_COLOURS = (6.0, 24.0)  # spread of hue over a 4 × 4 reduction
_STANDS_OUT = 2.0  # times as unlike its surroundings as the picture's usual column
_FAINT = 6.0  # grey levels
_FAINTEST_EDGE = 8  # grey levels between neighbours in the miniature
_MINIATURE_SIDE = 32  # a stored miniature begins with this square of grey, then 4 × 4 colours


@dataclass(frozen=True, slots=True)
class BookPhoto(Photo):
    """A photo with what else the library knows that matters to a book."""

    boldness: float = 0.5
    """From 0 for an even texture to 1 for large, clear shapes in several colours."""
    featureless: bool = False
    """Not one edge shows from afar: a wall, a lens cap or a clear sky."""
    subject_in_middle: bool = False
    """Worked out for panoramas only, whose middle would fall in the fold."""
    subject: Subject = _UNKNOWN
    areas: tuple[PlaceParts, ...] = ()
    """Its place in each of `LANGUAGES`."""

    @property
    def unmarked_people(self) -> bool:
        """Somebody is in it, and nobody has said where."""
        return len(self.people) > len(self.faces) or (self.subject.peopled and not self.faces)


Photos = Mapping[int, BookPhoto]
"""An album's photos by number."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    photos: Photos
    sample: Photos | None = None
    """Stands for a large album on its cover: its best rated photos, its first and its last."""


class _ReadWhenNeeded(Photos):
    """The photos of a large album, of which most edits need only a few."""

    def __init__(self, library: Library, album: Album, numbers: Iterable[int]) -> None:
        self._library, self._album = library, album
        self._numbers = dict.fromkeys(numbers)
        self._read: dict[int, BookPhoto] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[int]:
        return iter(self._numbers)

    def __contains__(self, number: object) -> bool:
        return number in self._numbers

    def __getitem__(self, number: int) -> BookPhoto:
        if number not in self._read:
            self.read([number])
        return self._read[number]

    def values(self) -> ValuesView[BookPhoto]:
        self.read(self._numbers)
        return super().values()

    def read(self, numbers: Iterable[int]) -> None:
        unread = [n for n in numbers if n in self._numbers and n not in self._read]
        for start in range(0, len(unread), LARGE_ALBUM):
            batch = unread[start : start + LARGE_ALBUM]
            self._read |= _read_photos(self._library, self._album, batch)

    def caption_counts(self) -> Counter[str | None]:
        rows = self._library.db.execute(
            "SELECT caption, count(*) FROM album_photos JOIN photos ON id = photo_id "
            "WHERE album_id = ? AND caption IS NOT NULL GROUP BY caption",
            (self._album.id,),
        )
        return Counter(dict(rows))


def caption_counts(photos: Photos) -> Counter[str | None]:
    """How many of the photos have each caption."""
    if isinstance(photos, _ReadWhenNeeded):
        return photos.caption_counts()
    return Counter(photo.caption for photo in photos.values())


_PLAIN_FIELDS = tuple(field.name for field in fields(Photo))


def read_source(library: Library, album: Album, needed: Iterable[int] = ()) -> Source:
    """Of a large album only the `needed` numbers are read now, and others when they are used."""
    ids, numbers = numbered_ids(library.db, album.id)
    if len(ids) <= LARGE_ALBUM:
        return Source(album.name, _read_photos(library, album, numbers.tolist()))
    clocks = CLOCK.of(library, ids)
    ends = [np.where(clocks, clocks, clocks.max()).argmin(), clocks.argmax()]
    best = np.argsort(-COVER_MERIT.of(library, ids), kind="stable")[:_SAMPLE]
    sample = numbers[np.union1d(best, ends)].tolist()
    photos = _ReadWhenNeeded(library, album, numbers.tolist())
    photos.read([*sample, *needed])
    return Source(album.name, photos, {number: photos[number] for number in sample})


def _read_photos(library: Library, album: Album, numbers: list[int]) -> dict[int, BookPhoto]:
    plain = album_photos(library, album.id, numbers)
    ids = [photo.id for photo in plain]
    rows = library.db.execute(
        "SELECT id, outline, miniature, width >= ? * height AS wide FROM looks "
        "JOIN photos ON id = photo_id WHERE id IN (SELECT value FROM json_each(?))",
        (PANORAMA_ASPECT, json.dumps(ids)),
    ).fetchall()
    measured = _boldness([row["outline"] for row in rows], [row["miniature"] for row in rows])
    bold = {row["id"]: boldness for row, boldness in zip(rows, measured, strict=True)}
    centred = {row["id"] for row in rows if row["wide"] and _middle_stands_out(row["miniature"])}
    flat = {row["id"] for row in rows if _is_flat(row["miniature"])}
    shown = subjects(library, ids)
    places = {
        place_id: tuple(place_parts(library, place_id, language) for language in LANGUAGES)
        for place_id in {photo.place_id for photo in plain}
        if place_id is not None
    }
    photos = (
        BookPhoto(
            **{name: getattr(photo, name) for name in _PLAIN_FIELDS},
            boldness=bold.get(photo.id, 0.5),
            featureless=photo.id in flat,
            subject_in_middle=photo.id in centred,
            subject=shown.get(photo.id, _UNKNOWN),
            areas=() if photo.place_id is None else places[photo.place_id],
        )
        for photo in plain
    )
    return {photo.number or 0: photo for photo in photos}


def _boldness(outlines: list[bytes], miniatures: list[bytes]) -> list[float]:
    light = np.frombuffer(b"".join(outlines), dtype=np.uint8).reshape(-1, 8, 8)
    tints = b"".join(miniature[_MINIATURE_SIDE**2 :] for miniature in miniatures)
    colours = np.frombuffer(tints, dtype=np.uint8).reshape(-1, 16, 3)
    hues = colours - colours.mean(axis=2, keepdims=True)
    measures = (
        np.interp(light.std(axis=(1, 2)), _SHAPES, (0, 1)),
        np.interp(light.std(axis=2).mean(axis=1), _SHAPES_ACROSS, (0, 1)),
        np.interp(np.sqrt(hues.var(axis=1).sum(axis=1)), _COLOURS, (0, 1)),
    )
    return [round(float(value), 3) for value in sum(measures, np.zeros(len(light))) / 3]


def _grey(miniature: bytes) -> NDArray[np.float64]:
    levels = np.frombuffer(miniature, dtype=np.uint8, count=_MINIATURE_SIDE**2)
    return levels.reshape(_MINIATURE_SIDE, -1).astype(np.float64)


def _is_flat(miniature: bytes) -> bool:
    grey = _grey(miniature)
    return all(np.abs(np.diff(grey, axis=axis)).max() < _FAINTEST_EDGE for axis in (0, 1))


def _middle_stands_out(miniature: bytes) -> bool:
    grey = _grey(miniature)
    unlike = np.abs(grey - np.median(grey, axis=1, keepdims=True)).mean(axis=0)
    middle = unlike[_MINIATURE_SIDE // 2 - 1 : _MINIATURE_SIDE // 2 + 1].mean()
    return bool(middle > max(_STANDS_OUT * np.median(unlike), _FAINT))
