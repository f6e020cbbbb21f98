"""Splitting a story into chapters by time and place."""

import math
from collections.abc import Collection, Sequence
from datetime import timedelta

from pliego._album.timeline import DAY, HOUR, Moment, km_between, seconds_between

ANOTHER_JOURNEY = timedelta(weeks=3)

_USUAL_PHOTOS = 8  # fewer would put a title on every other page
_JOURNEY_BREAK = math.log1p(ANOTHER_JOURNEY.total_seconds() / HOUR)
_ANOTHER_TOWN_KM = 25.0


def chapter_starts(moments: Sequence[Moment], fixed: Collection[int], at_most: int) -> list[int]:
    """The positions at which chapters begin. Those in `fixed` always do.

    Every new day or town starts one. Then the weakest breaks around short chapters are closed,
    though never, while there is room, one that separates two journeys.
    """
    strength = _breaks(moments) | dict.fromkeys({0, *fixed}, math.inf)
    starts = sorted(strength) if moments else []
    while True:
        ends = [*starts[1:], len(moments)]
        crowded = len(starts) > at_most
        weakest = None
        for index in range(1, len(starts)):
            start = starts[index]
            shorter = min(start - starts[index - 1], ends[index] - start)
            needed = 3 if strength[start] >= _JOURNEY_BREAK else _USUAL_PHOTOS
            if strength[start] < math.inf and (crowded or shorter < needed):
                claim = strength[start] + 0.6 * math.log(ends[index] - starts[index - 1])
                weakest = min(weakest or (math.inf, 0), (claim, start))
        if weakest is None:
            return starts
        starts.remove(weakest[1])


def pause(before: Moment, after: Moment) -> float:
    """From 0 for two shots of one scene to 1 for shots a day or more apart."""
    return min(1.0, math.log1p(seconds_between(before, after) / 300) / math.log1p(DAY / 300))


def _breaks(moments: Sequence[Moment]) -> dict[int, float]:
    found = {}
    located = None
    for index, moment in enumerate(moments):
        km = km_between(located, moment.photo) if located else 0.0
        located = moment.photo if moment.photo.lat is not None else located
        hours = seconds_between(moments[index - 1], moment) / HOUR if index else 0.0
        # A party that runs past midnight is still one evening.
        new_day = moment.day != moments[index - 1].day and hours > 3
        if new_day or km > _ANOTHER_TOWN_KM:
            found[index] = math.log1p(hours) + 0.5 * math.log1p(km / _ANOTHER_TOWN_KM)
    return found
