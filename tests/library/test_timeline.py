import random
from datetime import UTC, datetime, timedelta

import pytest

from pliego._library import timeline
from pliego._library.settling import settle
from pliego._library.store import Library

ROME, TOKYO = (41.9, 12.5), (35.7, 139.7)


def add(library, number, taken, position=None, offset=None, utc_only=False):
    instant = int(taken.replace(tzinfo=UTC).timestamp())
    library.db.execute(
        "INSERT INTO photos (id, content_hash, file, width, height, taken, instant, lat, lon, "
        "utc_offset, utc_only) VALUES (?1, ?1, '', 4, 3, ?2, ?3, ?4, ?5, ?6, ?7)",
        (number, taken.isoformat(), instant, *(position or (None, None)), offset, utc_only),
    )
    library.db.execute("INSERT INTO unsettled VALUES (?)", (number,))


@pytest.mark.parametrize("days", [10, 60, 600])
def test_photos_that_come_one_by_one_end_as_if_they_had_come_together(tmp_path, days):
    rng, libraries = random.Random(days), [Library(tmp_path / name) for name in "ab"]
    kinds = [{}] * 6 + [{"utc_only": True, "offset": "+00:00"}] * 2
    kinds += [{"position": ROME}, {"position": TOKYO}, {"offset": "-08:00"}]
    for number in range(1, 121):
        taken = datetime(2020, 1, 1) + timedelta(seconds=rng.randrange(days * 86_400))
        kind = rng.choice(kinds)
        for library in libraries:
            add(library, number, taken, **kind)
        settle(libraries[0])
    settle(libraries[1])

    facts = "SELECT taken, utc_offset, instant, place_id FROM photos ORDER BY id"
    singly, together = ([*map(tuple, library.db.execute(facts))] for library in libraries)
    assert singly == together


def test_two_photos_years_apart_leave_those_between_alone(library, monkeypatch):
    for week in range(200):
        add(library, week, datetime(2020, 1, 1, 12) + timedelta(weeks=week), ROME)
    settle(library)
    worked_out, times = [], timeline._times
    monkeypatch.setattr(timeline, "_times", lambda *a: worked_out.append(a) or times(*a))
    add(library, 200, datetime(2020, 2, 5, 13))
    add(library, 201, datetime(2023, 6, 7, 13))
    settle(library)

    placed = library.db.execute("SELECT count(place_id) FROM photos").fetchone()[0]
    assert placed == 202
    assert 2 <= len(worked_out) < 20
