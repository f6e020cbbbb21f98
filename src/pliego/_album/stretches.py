"""Keeping the order of time around locked pages.

A locked page has a number and a moment. So what happened between two such pages has to fit the
pages between their numbers. A locked page for which that cannot be done stands outside the story.
"""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from pliego._album.keeping import Kept
from pliego._album.model import MAX_PHOTOS_PER_PAGE
from pliego._album.timeline import Moment

_THINNED_PER_PAGE = 12  # a stretch with more than this would lose too much of the story
_ODD_PHOTOS = 3  # those that may be left out between two locked pages that touch


class Stretch(NamedTuple):
    after: int
    """The number of the locked page that it follows, or 0."""
    moments: list[Moment]
    """The photos that could go in, in order."""
    pages: int | None
    """For those photos. None at the end of a book that may be of any length."""


def stretches(
    pool: Sequence[Moment],
    chosen: Collection[int],
    settled: Collection[int],
    kept: Kept,
    last_page: int | None,
) -> list[Stretch]:
    """The pool, cut at as many of the locked pages as can be kept in order."""
    fixed, taken = kept.photos, sorted(kept.pinned)
    position = {moment.number: index for index, moment in enumerate(pool)}
    stops = [
        (number, min(position[photo] for photo in page.photos))
        for number, page in sorted(kept.pinned.items())
        if page.photos
    ]
    stops = [(0, 0), *stops, ((last_page or 0) + 1, len(pool))]

    def tally(numbers: Collection[int]) -> list[int]:
        return [0, *accumulate(m.number in numbers and m.number not in fixed for m in pool)]

    tallies = tally(position), tally(chosen), tally(settled)
    words = [0, *accumulate(len(kept.dividers.get(m.number, ())) for m in pool)]

    def room(first: int, second: int) -> int | None:
        (after, start), (before, end) = stops[first], stops[second]
        if last_page is None and second == len(stops) - 1:
            return None
        pinned = bisect_left(taken, before) - bisect_left(taken, after + 1)
        return before - after - 1 - pinned - (words[end] - words[start])

    def fits(first: int, second: int) -> bool:
        start, end, pages = stops[first][1], stops[second][1], room(first, second)
        if pages is None:
            return True
        there, wanted, staying = (counts[end] - counts[start] for counts in tallies)
        if len(chosen) == len(pool):  # no photo is left out for a lock alone
            staying = wanted
        roomy = wanted <= _THINNED_PER_PAGE * pages + _ODD_PHOTOS
        return start <= end and roomy and staying / MAX_PHOTOS_PER_PAGE <= pages <= there

    chains = {0: [0]}
    for stop in range(1, len(stops)):
        longest_first = sorted(chains.values(), key=len, reverse=True)
        if chain := next((c for c in longest_first if fits(c[-1], stop)), None):
            chains[stop] = [*chain, stop]
    return [
        Stretch(
            stops[first][0],
            [m for m in pool[stops[first][1] : stops[second][1]] if m.number not in fixed],
            room(first, second),
        )
        for first, second in pairwise(chains.get(len(stops) - 1, [0, len(stops) - 1]))
    ]
