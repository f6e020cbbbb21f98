"""Page breaks and layouts for the whole book, found together as one shortest path.

A state is how many photos and pages are used up and how full the last page was. So a page's cost
can depend on its photos, on which side of the spread it falls, and on the page that it faces.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from pliego._album.chapters import pause
from pliego._album.choices import hero_layout, planning_box, suits_a_spread, weights
from pliego._album.geometry import Geometry, edge_frame
from pliego._album.layouts import EDGE, FILL, PHOTO, trees
from pliego._album.model import MAX_PHOTOS_PER_PAGE, Book, Page
from pliego._album.scoring import Floats, facts, layout_costs
from pliego._album.sizes import Size
from pliego._album.timeline import Moment

# Like those in `scoring`, these weights were set by looking at books.
_BY_COUNT = (0.0, 0.0, 0.0, 0.0, 0.0, 0.15, 0.25, 0.7, 0.8, 0.75)
_PLAIN_HERO = 0.95  # for the least appealing photo alone on a page; the best earns half of that
_LONELY = 4.0  # an upright photo alone on a landscape page, with no title to keep it company
_SPLIT_SCENE = 0.25
_MIXED_SCENES = 0.3
_OPENS_ON_THE_RIGHT = 0.55
_PANORAMA = -1.5
_OUT_OF_ORDER = 100.0  # more than any page can cost: only where nothing else fits
_OFF_TARGET = 0.7
_CROP_BUDGET = 0.068  # of a photo, on average. Themes' margins move it by a point or so.
_THRIFT = (1.0, 2.2)
_ACROSS = 0  # in place of a count: the last two pages were one panorama


@dataclass(frozen=True, slots=True)
class Story:
    moments: Sequence[Moment]
    chapters: frozenset[int]
    """Positions that open a page with a title."""
    breaks: frozenset[int]
    """Other positions that must open a page."""
    locked_before: Sequence[int]
    """For each photo, how many locked pages are earlier in time."""
    dividers: Mapping[int, Sequence[Page]]
    """Pages of words, by the position that they stand before. Each position is among `breaks`."""
    closing: int
    """How many pages will follow the last one."""


@dataclass(frozen=True, slots=True)
class Slot:
    """A page that is free to fill."""

    number: int
    locked_before: int


def paginate(
    story: Story, slots: Sequence[Slot], size: Size, target: int, *, exact: bool
) -> list[Page]:
    """Pages for the first slots: `target` of them, or as near as the photos allow.

    Unless `exact`, a better book may be a few pages longer or shorter, and ends on a left page.
    Where the photos' shapes fight the page's, cropping is made dearer, and then given up on the
    pages that crop most, until it is within budget.
    """
    for thrift in _THRIFT:
        pages = _shortest_path(story, slots, size, target, exact, thrift)
        losses = _crop_losses(pages, story, size)
        excess = sum(losses) - _CROP_BUDGET * len(story.moments)
        if excess <= 0:
            return pages
    framed = [i for i, page in enumerate(pages) if page.photos and page.layout not in (EDGE, FILL)]
    for index in sorted(framed, key=lambda i: -losses[i] / len(pages[i].photos)):
        if excess > 0 and not pages[index].across:
            pages[index] = pages[index].but(uncropped=True)
            excess -= losses[index]
    return pages


def _crop_losses(pages: Sequence[Page], story: Story, size: Size) -> list[float]:
    """For each page, the sum of the shares that its photos lose."""
    geometry = Geometry(Book(), {moment.number: moment.photo for moment in story.moments}, size)
    openers = {story.moments[index].number for index in story.chapters}
    titled = (
        page.but(title="…", subtitle="…") if openers.intersection(page.photos) else page
        for page in pages
    )
    sheets = (geometry.lay_out(page, 2) for page in titled)
    return [sum(1 - frame.crop.rect.area for frame in sheet.frames) for sheet in sheets]


def _shortest_path(
    story: Story, slots: Sequence[Slot], size: Size, target: int, exact: bool, thrift: float
) -> list[Page]:
    total, kinds = len(story.moments), MAX_PHOTOS_PER_PAGE + 1
    costs, layouts = _page_costs(story, size, thrift)
    numbers = np.array([slot.number for slot in slots])
    locked_before = np.array([slot.locked_before for slot in slots])
    right = numbers % 2 == 1
    rhythm = np.where(right, _rhythm()[:, :, None], 0.4 * _rhythm()[:, :, None])
    no_spread = np.where(~right[:-1] & (np.diff(numbers) == 1), 0.0, np.inf)

    best = np.full((total + 1, kinds, len(slots) + 1), np.inf, dtype=np.float32)
    came_from = np.zeros(best.shape, dtype=np.int8)
    best[0, _ACROSS, 0] = 0.0
    for start in range(total):
        here = _OUT_OF_ORDER * np.abs(locked_before - story.locked_before[start])
        if skip := len(story.dividers.get(start, ())):  # the same ways, that many slots later
            best[start], came_from[start] = (np.roll(a[start], skip, 1) for a in (best, came_from))
            best[start, :, :skip] = np.inf
            here = here + _OUT_OF_ORDER * (numbers - np.roll(numbers, skip) != skip)
        if start in story.chapters:
            here = here + _OPENS_ON_THE_RIGHT * right
        ways = best[start, None, :, :-1] + rhythm  # this page's count, the last one's, slot
        cheapest, before = ways.min(axis=1) + here, ways.argmin(axis=1)
        for count in range(1, min(kinds, total - start + 1)):
            best[start + count, count, 1:] = cheapest[count] + costs[count, start]
            came_from[start + count, count, 1:] = before[count]
        best[start + 1, _ACROSS, 2:] = cheapest[_ACROSS, :-1] + no_spread + costs[_ACROSS, start]
        came_from[start + 1, _ACROSS, 2:] = before[_ACROSS, :-1]

    used = np.arange(len(slots) + 1)
    ending = np.abs(used - target) * (1e3 if exact else _OFF_TARGET)
    ending[1:] += 0.0 if exact else 10.0 * ((numbers + story.closing) % 2)
    finals = best[total] + ending
    count, slot = (int(index) for index in np.unravel_index(finals.argmin(), finals.shape))
    pages: list[Page] = []
    end = total
    while end:
        start = end - max(count, 1)
        photos = tuple(moment.number for moment in story.moments[start:end])
        if count == _ACROSS:
            pages += [Page(continued=True), Page(photos=photos, layout=PHOTO, across=True)]
        else:
            pages.append(Page(photos=photos, layout=layouts[count][start]))
        pages += reversed(story.dividers.get(start, ()))
        taken = 1 + (count == _ACROSS) + len(story.dividers.get(end, ()))
        count, slot, end = int(came_from[end, count, slot]), slot - taken, start
    return _calm_spreads(pages[::-1], slots)


def fewest_pages(cuts: Collection[int]) -> int:
    """For the photos from the first of these positions to the last, if each opens a page."""
    starts = sorted(cuts)
    return sum(-(-(end - start) // MAX_PHOTOS_PER_PAGE) for start, end in pairwise(starts))


def _rhythm() -> Floats:
    """The cost of a page with one count facing a page with another."""
    counts = np.arange(MAX_PHOTOS_PER_PAGE + 1)
    this, other = counts[:, None], counts[None, :]
    same = np.where(this == other, np.where(this == 1, 0.3, 0.45), 0.0)
    busy = 0.16 * np.maximum(0, this + other - 7)
    contrast = -0.15 * ((np.minimum(this, other) == 1) & (np.maximum(this, other) >= 3))
    costs: Floats = same + busy + contrast
    return costs


def _page_costs(story: Story, size: Size, thrift: float) -> tuple[Floats, dict[int, list[str]]]:
    """For each count and first photo, the cost of the best layout, and that layout."""
    photos = [moment.photo for moment in story.moments]
    total, deserved = len(photos), weights(photos)
    known = facts(photos, deserved)
    pauses = np.array([1.0, *(pause(*pair) for pair in pairwise(story.moments)), 1.0])
    forced = story.chapters | story.breaks
    forced_so_far = np.array(list(accumulate(index in forced for index in range(total))))
    costs = np.full((MAX_PHOTOS_PER_PAGE + 1, total), np.inf)
    layouts: dict[int, list[str]] = {}
    for count in range(1, min(MAX_PHOTOS_PER_PAGE, total) + 1):
        starts = np.arange(total - count + 1)
        chosen = np.zeros(total, dtype=np.intp)
        for titled in (False, True):
            runs = starts[np.isin(starts, list(story.chapters)) == titled]
            runs = runs[forced_so_far[runs + count - 1] == forced_so_far[runs]]
            box = planning_box(size, titled=titled)
            table = layout_costs(known, runs.tolist(), count, box, thrift)
            chosen[runs] = table.argmin(axis=0)
            mixed = sum(pauses[runs + step] ** 2 for step in range(1, count))
            costs[count, runs] = (
                table.min(axis=0)
                + _BY_COUNT[count]
                + _MIXED_SCENES * mixed
                + _SPLIT_SCENE * (1 - pauses[runs + count])
                + 0.2 * titled * max(0, count - 2)
            )
        layouts[count] = [trees(count)[index] for index in chosen]

    ordered = np.sort(deserved)
    rank = (np.searchsorted(ordered, deserved) + np.searchsorted(ordered, deserved, "right")) / 2
    for index, photo in enumerate(photos):
        standing = rank[index] / total
        bare = index not in forced
        layouts[1][index] = hero_layout(photo, size, may_fill=bare and standing >= 1 - 0.5 / thrift)
        if layouts[1][index] == FILL:
            costs[1, index] = min(costs[1, index], 0.3)
        elif layouts[1][index] == EDGE:  # some paper beside it is then part of the design
            covered = edge_frame(photo, size, left=True).area / (size.width * size.height)
            lonely = 0.0 if index in story.chapters else _LONELY * max(0.0, 0.68 - covered)
            costs[1, index] = min(costs[1, index], 0.45 + lonely)
        costs[1, index] += (
            _PLAIN_HERO * (1 - 1.5 * standing) * (1.5 if index in story.chapters else 1)
        )
        if suits_a_spread(photo, size):
            costs[_ACROSS, index] = _PANORAMA
    return costs, layouts


def _calm_spreads(pages: list[Page], slots: Sequence[Slot]) -> list[Page]:
    """Two photos that both bleed would meet in the fold and read as one, so one is framed."""
    for index in range(1, len(pages)):
        pair = pages[index - 1 : index + 1]
        bleed = all(len(page.photos) == 1 and page.layout != PHOTO for page in pair)
        if bleed and slots[index].number % 2:
            pages[index] = pages[index].but(layout=PHOTO)
    return pages
