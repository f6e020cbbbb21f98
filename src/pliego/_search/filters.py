"""The filter route: which photos pass a query's filters, and those filters in words."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from pliego._arrays import Flags, Integers
from pliego._language import fold
from pliego._library.albums import Album
from pliego._library.columns import Column, ids_in, selected
from pliego._library.photos import BLURRED_BELOW
from pliego._library.store import Library
from pliego._search.filter_words import describe, summary
from pliego._search.query import Filters, Period, Place, Query

__all__ = ["describe", "is_mentioned", "matching_ids", "passing", "prepare", "summary"]

# Sides within 2% of each other are a square that lost a few pixels to cropping.
_TRAITS = {
    "portrait": "height > width * 1.02",
    "landscape": "width > height * 1.02",
    "square": "height <= width * 1.02 AND width <= height * 1.02",
    "panorama": "width >= height * 2",
    "screenshot": "screenshot",
    "blurred": f"sharpness < {BLURRED_BELOW}",
}
_BITS = {name: 1 << n for n, name in enumerate(_TRAITS)}
_TRAIT_BITS = Column(" + ".join(f"iif({sql}, {_BITS[name]}, 0)" for name, sql in _TRAITS.items()))
_DAY = Column("replace(substr(taken, 1, 10), '-', '')")  # YYYYMMDD
_PLACE = Column("place_id")
_RATING = Column("rating")
# The lowest comes first, and what is unknown last.
_ORDERS = {
    "oldest": Column("coalesce(instant, 1e11)"),
    "newest": Column("coalesce(-instant, 1e11)"),
    "best": Column("-1e10 * coalesce(rating, 0) - 1e9 * coalesce(quality, -1)"),
    "worst": Column("1e9 * coalesce(quality, 2)"),
    "sharpest": Column("-1e9 * coalesce(sharpness, -1)"),
}
_TAGS = "SELECT photo_id FROM photo_people WHERE person_id IN (SELECT id FROM people WHERE {})"
_TAGGED = _TAGS.format("name IN (SELECT value FROM json_each(?))")
_OTHERS_TAGGED = _TAGS.format("name NOT IN (SELECT value FROM json_each(?))")
_LABELLED = "SELECT rowid FROM photo_labels WHERE photo_labels MATCH ?"


def matching_ids(
    library: Library, query: Query, album: Album | None, within: Sequence[int] | None = None
) -> list[int]:
    """The photos that pass the query's filters, in its order. Its count is not applied."""
    return passing(library, query, album, ids_in(library, album.id if album else None), within)


def passing(
    library: Library, query: Query, album: Album | None, ids: Integers, within: Sequence[int] | None
) -> list[int]:
    """The same, for a caller that has the `ids` of the album."""
    if query.filters.missing:
        return []
    if within is not None:
        ids = ids[np.isin(ids, np.asarray(within, np.int64))]
    if conditions := list(_conditions(library, query.filters, album, ids)):
        ids = ids[np.all(conditions, axis=0)]
    if query.order in _ORDERS:
        # With the position as its last digit, a plain sort is stable, and several times as fast.
        keys = _ORDERS[query.order].of(library, ids) * len(ids) + np.arange(len(ids))
        ids = ids[np.sort(keys) % len(ids)]
    elif query.order == "random":
        ids = np.random.default_rng().permutation(ids)
    found: list[int] = ids.tolist()
    return found


def is_mentioned(library: Library, place: Place, album: Album | None) -> bool:
    """Whether some photo's caption, keywords, folder or album names the place."""
    return bool(_in_place(library, ids_in(library, album.id if album else None), place).any())


def prepare(library: Library, album: Album | None = None) -> None:
    """Read now what filters would read on first use."""
    ids_in(library, album.id if album else None)
    for column in (_TRAIT_BITS, _DAY, _PLACE, _RATING, *_ORDERS.values()):
        column.by_id(library)


def _conditions(
    library: Library, filters: Filters, album: Album | None, ids: Integers
) -> Iterator[Flags]:
    """A photo with no date is not known to be from 2023, so "not from 2023" keeps it."""

    def among(sql: str, value: object) -> Flags:
        return np.isin(ids, selected(library, sql, (value,)))

    def has(trait: str) -> Flags:
        return (_TRAIT_BITS.of(library, ids) & _BITS[trait]).astype(bool)

    in_period, in_place = partial(_in_period, library, ids), partial(_in_place, library, ids)
    for group in filters.people:
        yield among(_TAGGED, json.dumps(group))
    if filters.without_people:
        yield ~among(_TAGGED, json.dumps(filters.without_people))
    if filters.only_people:
        yield ~among(_OTHERS_TAGGED, json.dumps([name for g in filters.people for name in g]))
    for yearly in (True, False):
        if periods := [in_period(period) for period in filters.periods if period.yearly == yearly]:
            yield np.logical_or.reduce(periods)
    if filters.places:
        yield np.logical_or.reduce([in_place(place) for place in filters.places])
    yield from (~in_period(period) for period in filters.without_periods)
    yield from (~in_place(place) for place in filters.without_places)
    if filters.orientation:
        yield has(filters.orientation)
    if filters.without_orientation:
        yield ~has(filters.without_orientation)
    if filters.placed is not None:
        placed = "SELECT photo_id FROM placements WHERE album_id = coalesce(?, album_id)"
        yield among(placed, album.id if album else None) == filters.placed
    if filters.screenshot is not None:
        yield has("screenshot") == filters.screenshot
    if filters.stars:
        yield _between(_RATING.of(library, ids), *filters.stars)
    if filters.without_stars:
        yield ~_between(_RATING.of(library, ids), *filters.without_stars)
    if filters.quality:
        yield has("blurred") == (filters.quality == "poor")


def _between(values: Integers, low: int, high: int) -> Flags:
    return (values >= low) & (values <= high)


def _in_period(library: Library, ids: Integers, period: Period) -> Flags:
    days = _DAY.of(library, ids)
    first = int((period.first or "1").replace("-", ""))
    last = int((period.last or "9999-12-31").replace("-", ""))
    if not period.yearly:
        return _between(days, first, last)
    days = days % 10_000
    return (
        _between(days, first, last) if first <= last else (days >= first) | _between(days, 1, last)
    )


def _in_place(library: Library, ids: Integers, place: Place) -> Flags:
    if not place.spellings:
        places = selected(library, "SELECT place_id FROM place_names WHERE key = ?", (place.key,))
        return _among_sparse(_PLACE.of(library, ids), places)
    phrases = " OR ".join('"' + spelling.replace('"', '""') + '"' for spelling in place.spellings)
    found = [selected(library, _LABELLED, (phrases,))]
    for album_id, name in library.db.execute("SELECT id, name FROM albums").fetchall():
        spaced = " ".join("".join(c if c.isalpha() else " " for c in fold(name)).split())
        if any(f" {spelling} " in f" {spaced} " for spelling in place.spellings):
            found.append(ids_in(library, album_id))
    return np.isin(ids, np.concatenate(found))


def _among_sparse(values: Integers, wanted: Integers) -> Flags:
    """`np.isin` for numbers that lie far apart, for which that would sort all the values."""
    wanted = np.append(np.sort(wanted), -1)
    return np.equal(wanted[np.searchsorted(wanted[:-1], values)], values)
