"""Improve: choose the photos, find the chapters, and lay out every page that is free."""

from bisect import bisect_left
from collections.abc import Sequence

from pliego._album.chapters import chapter_starts
from pliego._album.choices import suits_a_spread
from pliego._album.errors import EditError
from pliego._album.model import MAX_PAGES, Book, Page
from pliego._album.pagination import Slot, Story, fewest_pages, paginate
from pliego._album.selection import shortlist, usable
from pliego._album.sizes import MM_PER_INCH, SHARP_PPI, SIZES, Size
from pliego._album.source import BookPhoto, Source
from pliego._album.timeline import Moment, in_order
from pliego._album.titles import retitled

_PHOTOS_PER_PAGE = 2.7
_PHOTOS_PER_AIRY_PAGE = 1.7
_THINNEST_BOOK = 24
_PHOTOS_PER_SHORT_PAGE = 3.2  # when the length is given, and photos have to be left out for it
_CROWDED_PER_PAGE = 6  # how far that may stretch, to show every day and person
_ALL_UP_TO = 240  # photos. A larger album gets a selection: 408 of 2,000, 610 of 10,000.
_PAGES_PER_CHAPTER = 3


def improved(book: Book, source: Source, pages: int | None) -> Book:
    """Depends on the photos and on what people decided, never on an earlier run's pages."""
    pinned = _pinned(book)
    if pages is not None and not 1 <= pages <= MAX_PAGES:
        raise EditError("page_count", most=MAX_PAGES)
    if pages is not None and pages < max(pinned, default=0):
        raise EditError("locked_beyond", page=max(pinned), pages=pages)
    if not source.photos:
        raise EditError("no_photos")
    fixed = {photo for page in pinned.values() for photo in page.photos}
    written = {p.photos[0]: p for p in book.pages if p.typed and p.photos and not p.locked}
    settled = fixed | {*written, *book.picked}
    settled |= {photo for photo in book.placed if book.captions.get(photo)}
    settled |= {photo for photo, mark in book.marks.items() if mark == "must"}

    pool, passed_over = usable(in_order(source.photos.values()), book, settled)
    if not pool:
        raise EditError("nothing_usable")
    if pages is None:
        wanted = min(len(pool), round(_ALL_UP_TO * (len(pool) / _ALL_UP_TO) ** 0.25))
        at_most = 2 * MAX_PAGES
    else:
        wanted = len(fixed) + round(_PHOTOS_PER_SHORT_PAGE * (pages - len(pinned)))
        at_most = len(fixed) + _CROWDED_PER_PAGE * (pages - len(pinned))
    chosen = shortlist(pool, settled, wanted, at_most)
    passed_over |= {moment.number: "no_room" for moment in pool if moment.number not in chosen}
    moments = [moment for moment in pool if moment.number in chosen]

    free = [moment.photo for moment in moments if moment.number not in fixed]
    target = _usual_pages(free, SIZES[book.size]) if pages is None else pages - len(pinned)
    story = _story(moments, pinned, written, max(1, min(target, len(free)) // _PAGES_PER_CHAPTER))
    filled = _fill(story, pinned, book, target, exact=pages is not None)
    titled = {story.moments[index].number for index in story.chapters}
    openers = []
    for index, page in enumerate(filled):
        if page.photos and index + 1 not in pinned:
            if old := written.get(page.photos[0]):
                texts = {field: getattr(old, field) for field in old.typed}
                filled[index] = page.but(typed=old.typed, **texts)
            if page.photos[0] in titled:
                openers.append(index)
    return retitled(book.but(pages=tuple(filled), passed_over=passed_over), source, openers)


def _usual_pages(shown: Sequence[BookPhoto], size: Size) -> int:
    """A small album is given more air, but no album more pages than it has pixels to fill."""
    photos = [photo for photo in shown if not suits_a_spread(photo, size)]
    spreads = len(shown) - len(photos)
    airy = min(len(photos) / _PHOTOS_PER_AIRY_PAGE, _THINNEST_BOOK)
    sharp_area = sum(p.width * p.height for p in photos) * (MM_PER_INCH / SHARP_PPI) ** 2
    fillable = max(sharp_area / (0.5 * size.width * size.height), len(photos) / _CROWDED_PER_PAGE)
    return 2 * spreads + round(min(max(len(photos) / _PHOTOS_PER_PAGE, airy), fillable))


def _pinned(book: Book) -> dict[int, Page]:
    """Locked pages, and those with only words on them, which have no place in time to go to."""
    return {
        number: page
        for number, page in enumerate(book.pages, 1)
        if page.locked or (not page.photos and any(getattr(page, f) for f in page.typed))
    }


def _story(
    moments: Sequence[Moment], pinned: dict[int, Page], written: dict[int, Page], chapters: int
) -> Story:
    """Chapters are found among all the photos, so that locking a page does not move them."""
    fixed = {photo: page for page in pinned.values() for photo in page.photos}
    position = {moment.number: index for index, moment in enumerate(moments)}
    headed = [position[n] for n, page in written.items() if {"title", "subtitle"} & {*page.typed}]
    starts = chapter_starts(moments, headed, chapters)
    free = [index for index, moment in enumerate(moments) if moment.number not in fixed]
    opening: set[int] = set()
    breaks = {bisect_left(free, position[photo]) for photo in written}
    for start, end in zip(starts, [*starts[1:], len(moments)], strict=True):
        first = bisect_left(free, start)
        if first < len(free) and free[first] < end:
            has_title = any(fixed[moment.number].title for moment in moments[start : free[first]])
            (breaks if has_title else opening).add(first)
    if len(starts) == 1 and not any(moment.day for moment in moments):
        opening.clear()  # there would be nothing to write
    locked = sorted(position[page.photos[0]] for page in pinned.values() if page.photos)
    before = [bisect_left(locked, index) for index in free]
    return Story([moments[index] for index in free], frozenset(opening), frozenset(breaks), before)


def _fill(
    story: Story, pinned: dict[int, Page], book: Book, target: int, exact: bool
) -> list[Page]:
    """The free pages around the pinned ones. Blank pages keep those at their numbers if need be."""
    last = max(pinned, default=0)
    pages = dict(pinned)
    if story.moments:
        needed = last - len(pinned)
        exact, target = exact or target <= needed, max(target, needed, fewest_pages(story))
        if target + len(pinned) > MAX_PAGES:
            raise EditError("too_long", most=MAX_PAGES)
        length = min(MAX_PAGES, len(pinned) + target + (0 if exact else 2 + target // 8))
        with_photos = sorted(number for number, page in pinned.items() if page.photos)
        slots = [
            Slot(number, bisect_left(with_photos, number))
            for number in range(1, length + 1)
            if number not in pinned
        ]
        laid_out = paginate(story, slots, SIZES[book.size], target, exact=exact)
        pages |= {slot.number: page for slot, page in zip(slots, laid_out, strict=False)}
    return [pages.get(number, Page()) for number in range(1, max(pages) + 1)]
