"""The little that a grid of an album's photos needs to know of all of them."""

import json
from dataclasses import dataclass

import numpy as np

from pliego._library.albums import CLOCK, clock_text
from pliego._library.columns import numbered_ids
from pliego._library.store import Library

_DAY_S = 86_400


@dataclass(frozen=True, slots=True)
class Day:
    day: str | None
    photos: int


@dataclass(frozen=True, slots=True)
class AlbumIndex:
    """In the order of the local clock, with undated photos last."""

    ids: list[int]
    numbers: list[int]
    days: list[Day]
    people: dict[str, list[int]]
    """The numbers of the photos that each person is in."""


def album_index(library: Library, album_id: int) -> AlbumIndex:
    ids, numbers = numbered_ids(library.db, album_id)
    clocks = CLOCK.of(library, ids)
    order = np.argsort(np.where(clocks, clocks, np.iinfo(np.int64).max), kind="stable")
    days = clocks[order] // _DAY_S
    starts = np.flatnonzero(np.diff(days, prepend=-1))
    runs = zip(days[starts].tolist(), np.diff(starts, append=len(days)).tolist(), strict=True)
    tagged = library.db.execute(
        "SELECT name, json_group_array(number) FROM album_photos "
        "JOIN photo_people USING (photo_id) JOIN people ON id = person_id "
        "WHERE album_id = ? GROUP BY person_id",
        (album_id,),
    )
    return AlbumIndex(
        ids[order].tolist(),
        numbers[order].tolist(),
        [Day(clock_text(day * _DAY_S)[:10] if day else None, count) for day, count in runs],
        {name: sorted(json.loads(listed)) for name, listed in tagged},
    )
