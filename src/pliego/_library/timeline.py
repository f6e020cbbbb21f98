"""What a photo learns from its position and its neighbours in time: its place and its instant."""

import sqlite3
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pliego._library.metadata.dates import format_offset, parse_offset
from pliego._library.store import Library

_HOUR, _DAY = 3600, 86_400
NEARBY_S = _DAY  # between two shots of one place, each this close
_SAME_PLACE_S = 3 * _HOUR  # next to one shot
_SAME_ZONE_S = 3 * _DAY  # for an offset that is shown
_ORDERING_S = 30 * _DAY  # for one that only puts photos in order
# A clock and an instant differ by up to 14 hours, and both a place and a day's noon reach further.
_MARGIN_S = 3 * _DAY
_EPOCH = datetime(1970, 1, 1)

_ROWS = """
SELECT photos.id, taken, utc_offset, utc_only, instant, lat, place_id, zone
FROM photos LEFT JOIN places ON places.id = place_id AND lat IS NOT NULL
WHERE taken BETWEEN ? AND ?
"""


class _Mark(NamedTuple):
    """Something that a photo knows for itself, and can lend: an offset or a place."""

    second: int
    value: int


def update_timeline(library: Library, changed: Iterable[str]) -> None:
    """Work out again every photo that could be affected by changes at these local times."""
    spans: list[tuple[str, str]] = []
    for day in sorted({taken[:10] for taken in changed}):
        start, end = _widen(library, f"{day}T00:00:00", f"{day}T23:59:59")
        if spans and start <= spans[-1][1]:
            start, end = min(start, spans[-1][0]), max(end, spans.pop()[1])
        spans.append((start, end))
    for start, end in spans:
        _update_between(library, start, end)


def _update_between(library: Library, start: str, end: str) -> None:
    with library.transaction() as db:
        around = _widen(library, start, end)
        rows = db.execute(f"{_ROWS} ORDER BY taken, photos.id", around).fetchall()
        known = {row["id"]: offset for row in rows if (offset := _own_offset(row)) is not None}
        offsets = [
            _Mark(_seconds(row["taken"]), known[row["id"]]) for row in rows if row["id"] in known
        ]
        times = {row["id"]: _times(row, known.get(row["id"]), offsets) for row in rows}
        places = sorted(
            _Mark(times[row["id"]][2], row["place_id"])
            for row in rows
            if row["lat"] is not None and row["place_id"] is not None
        )
        for row in rows:
            taken, _, instant = times[row["id"]]
            place_id = row["place_id"]
            if row["lat"] is None:  # midnight sharp is a date without a time
                place_id = None if taken.endswith("T00:00:00") else _borrow_place(places, instant)
            before = row["taken"], row["utc_offset"], row["instant"], row["place_id"]
            if start <= row["taken"] <= end and (after := (*times[row["id"]], place_id)) != before:
                db.execute(
                    "UPDATE photos SET taken = ?, utc_offset = ?, instant = ?, place_id = ? "
                    "WHERE id = ?",
                    (*after, row["id"]),
                )


def _widen(library: Library, start: str, end: str) -> tuple[str, str]:
    """As far on each side as anything is lent: to the next photo that knows its own offset."""

    def edge(clock: str, sign: int) -> str:
        def moved(clock: str, seconds: int) -> str:
            return (datetime.fromisoformat(clock) + timedelta(seconds=sign * seconds)).isoformat()

        near, far = moved(clock, _MARGIN_S), moved(clock, _ORDERING_S + _DAY)
        lends = "(zone IS NOT NULL OR (utc_offset IS NOT NULL AND NOT utc_only))"
        sql = f"{_ROWS} AND {lends} ORDER BY taken {'ASC' if sign > 0 else 'DESC'}"
        with closing(library.db.execute(sql, sorted((near, far)))) as rows:
            lender = next((row for row in rows if _own_offset(row) is not None), None)
        return lender["taken"] if lender else far

    return edge(start, -1), edge(end, 1)


def _seconds(clock: str) -> int:
    return int((datetime.fromisoformat(clock) - _EPOCH).total_seconds())


def _own_offset(row: sqlite3.Row) -> int | None:
    """In seconds: as the file states it, else as the time zone of its position had it."""
    offset = None
    if not row["utc_only"] and (stated := parse_offset(row["utc_offset"] or "")):
        offset = stated.utcoffset(None)
    elif row["zone"]:
        try:
            zone = ZoneInfo(row["zone"])
        except ZoneInfoNotFoundError:  # newer than this system's database
            return None
        if row["utc_only"]:
            moment = _EPOCH.replace(tzinfo=UTC) + timedelta(seconds=row["instant"])
            offset = moment.astimezone(zone).utcoffset()
        else:
            offset = zone.utcoffset(datetime.fromisoformat(row["taken"]))
    return None if offset is None else round(offset.total_seconds() / 60) * 60


def _times(
    row: sqlite3.Row, own: int | None, offsets: Sequence[_Mark]
) -> tuple[str, str | None, int]:
    """`taken`, `utc_offset` and `instant`. A clock with no offset is read like its neighbour's."""
    second = row["instant"] if row["utc_only"] else _seconds(row["taken"])
    offset, moment = own, second
    if offset is None and (nearest := _nearest(offsets, moment)):
        if abs(nearest.second - moment) > _DAY:  # one choice for the whole day keeps it in order
            moment = second - second % _DAY + _DAY // 2
            nearest = _nearest(offsets, moment) or nearest
        if abs(nearest.second - moment) <= (_SAME_ZONE_S if row["utc_only"] else _ORDERING_S):
            offset = nearest.value
    offset = offset or 0
    if not row["utc_only"]:
        return row["taken"], row["utc_offset"], second - offset
    local = _EPOCH + timedelta(seconds=second + offset)
    return local.isoformat(), format_offset(timedelta(seconds=offset)), second


def _around(marks: Sequence[_Mark], second: int) -> Sequence[_Mark]:
    index = bisect_left(marks, second, key=lambda mark: mark.second)
    return marks[max(0, index - 1) : index + 1]


def _nearest(marks: Sequence[_Mark], second: int) -> _Mark | None:
    return min(_around(marks, second), key=lambda mark: abs(mark.second - second), default=None)


def _borrow_place(places: Sequence[_Mark], instant: int) -> int | None:
    if (nearest := _nearest(places, instant)) and abs(nearest.second - instant) <= _SAME_PLACE_S:
        return nearest.value
    sides = [
        mark.value for mark in _around(places, instant) if abs(mark.second - instant) <= NEARBY_S
    ]
    return sides[0] if len(sides) == 2 and sides[0] == sides[1] else None
