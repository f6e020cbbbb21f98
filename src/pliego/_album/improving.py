"""Improve: choose the photos, find the chapters, and lay out every page that is free."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise

from pliego._album.chapters import chapter_starts
from pliego._album.choices import suits_a_spread
from pliego._album.errors import EditError
from pliego._album.keeping import Kept, kept_pages
from pliego._album.model import MAX_PAGES, MAX_PHOTOS_PER_PAGE, Book, Page
from pliego._album.pagination import Slot, Story, fewest_pages, paginate
from pliego._album.selection import shortlist, usable
from pliego._album.sizes import MM_PER_INCH, SHARP_PPI, SIZES, Size
from pliego._album.source import BookPhoto, Source
from pliego._album.stretches import Stretch, stretches
from pliego._album.timeline import Moment, in_order
from pliego._album.titles import retitled

_PHOTOS_PER_PAGE = 2.7
_PHOTOS_PER_AIRY_PAGE = 1.7
_THINNEST_BOOK = 24
_PHOTOS_PER_SHORT_PAGE = 3.2  # when the length is given, and photos have to be left out for it
_CROWDED_PER_PAGE = 6  # how far that may stretch, to show every day and person
_ALL_UP_TO = 240  # photos. A larger album gets a selection: 408 of 2,000, 610 of 10,000.
_PAGES_PER_CHAPTER = 3
_SPARSE_PER_PAGE = 2  # beside a locked page, fewer than this are topped up
_UNEVEN = 1.3  # how much fuller or emptier than the rest the pages after the last lock may be


def improved(book: Book, source: Source, pages: int | None) -> Book:
    """Depends on the photos and on what people decided, never on an earlier run's pages."""
    kept = kept_pages(book)
    pinned, fixed = kept.pinned, kept.photos
    if pages is not None and not 1 <= pages <= MAX_PAGES:
        raise EditError("page_count", most=MAX_PAGES)
    last_locked = max((number for number, page in pinned.items() if page.locked), default=0)
    if pages is not None and pages < last_locked:
        raise EditError("locked_beyond", page=last_locked, pages=pages)
    if not source.photos:
        raise EditError("no_photos")
    written = {p.photos[0]: p for p in book.pages if p.typed and p.photos and not p.locked}
    settled = fixed | {*written, *book.picked}
    settled |= {photo for photo in book.placed if book.captions.get(photo)}
    settled |= {photo for photo, mark in book.marks.items() if mark == "must"}

    everything = in_order(source.photos.values())
    pool, passed_over = usable(everything, book, settled)
    if not pool:
        raise EditError("nothing_usable")
    kept = kept.among(everything, pool)
    settled |= kept.dividers.keys()
    last_page = None if pages is None else max([pages - len(kept.closing), *pinned])
    if last_page is None:
        room = None
        wanted = min(len(pool), round(_ALL_UP_TO * (len(pool) / _ALL_UP_TO) ** 0.25))
        at_most = 2 * MAX_PAGES
    else:
        fewest = 0 if fixed else 1  # words alone are no photo book
        room = max(fewest, last_page - len(pinned) - kept.divider_count)
        wanted = len(fixed) + round(_PHOTOS_PER_SHORT_PAGE * room)
        at_most = len(fixed) + _CROWDED_PER_PAGE * room
    chosen = shortlist(pool, settled, wanted, at_most)
    parts = stretches(pool, chosen, settled, kept, last_page)
    thinned = len(chosen) < len(pool) and len(parts) > 1
    parts = [_filled(part, chosen, settled, rebalance=thinned) for part in parts]
    free = [moment for part in parts for moment in part.moments]
    chosen = fixed | {moment.number for moment in free}
    passed_over |= {moment.number: "no_room" for moment in pool if moment.number not in chosen}
    moments = [moment for moment in pool if moment.number in chosen]

    target = _usual_length(parts, SIZES[book.size]) if room is None else room
    story = _story(moments, parts, kept, written, min(target, len(free)) // _PAGES_PER_CHAPTER)
    filled = _fill(story, parts, kept, book, target + kept.divider_count, exact=pages is not None)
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


def _filled(
    part: Stretch, chosen: Collection[int], settled: Collection[int], *, rebalance: bool
) -> Stretch:
    """With only the photos that go in. Its pages may call for more or fewer than were chosen."""
    if rebalance and part.pages is not None:
        share = sum(moment.number in chosen for moment in part.moments)
        full = MAX_PHOTOS_PER_PAGE * part.pages
        most = min(full, round(_PHOTOS_PER_SHORT_PAGE * part.pages) + _CROWDED_PER_PAGE)
        wanted = min(max(share, _SPARSE_PER_PAGE * part.pages), most)
        chosen = chosen if wanted == share else shortlist(part.moments, settled, wanted, full)
    return part._replace(moments=[moment for moment in part.moments if moment.number in chosen])


def _usual_length(parts: Sequence[Stretch], size: Size) -> int:
    """Pages for the free photos. Those before the last locked page are already counted out."""
    photos = [moment.photo for part in parts for moment in part.moments]
    usual, given = _usual_pages(photos, size), sum(part.pages or 0 for part in parts)
    share = usual * len(parts[-1].moments) / max(1, len(photos))
    return given + round(min(max(usual - given, share / _UNEVEN), share * _UNEVEN))


def _usual_pages(shown: Sequence[BookPhoto], size: Size) -> int:
    """A small album is given more air, but no album more pages than it has pixels to fill."""
    photos = [photo for photo in shown if not suits_a_spread(photo, size)]
    spreads = len(shown) - len(photos)
    airy = min(len(photos) / _PHOTOS_PER_AIRY_PAGE, _THINNEST_BOOK)
    sharp_area = sum(p.width * p.height for p in photos) * (MM_PER_INCH / SHARP_PPI) ** 2
    fillable = max(sharp_area / (0.5 * size.width * size.height), len(photos) / _CROWDED_PER_PAGE)
    return 2 * spreads + round(min(max(len(photos) / _PHOTOS_PER_PAGE, airy), fillable))


def _story(
    moments: Sequence[Moment],
    parts: Sequence[Stretch],
    kept: Kept,
    written: dict[int, Page],
    chapters: int,
) -> Story:
    """Chapters are found among all the photos, so that locking a page does not move them."""
    position = {moment.number: index for index, moment in enumerate(moments)}
    headed = [position[n] for n, page in written.items() if {"title", "subtitle"} & {*page.typed}]
    starts = chapter_starts(moments, headed, max(1, chapters))
    free = [position[moment.number] for part in parts for moment in part.moments]
    in_story = [kept.pinned[part.after] for part in parts[1:]]
    titled = {photo for page in in_story if page.title for photo in page.photos}
    dividers = {bisect_left(free, position[n]): pages for n, pages in kept.dividers.items()}
    bounds = [0, *accumulate(len(part.moments) for part in parts)]
    opening: set[int] = set()
    breaks = {bisect_left(free, position[n]) for n in written} | {*dividers, *bounds[1:-1]}
    for start, end in zip(starts, [*starts[1:], len(moments)], strict=True):
        first = bisect_left(free, start)
        if first < len(free) and free[first] < end:
            has_title = any(moment.number in titled for moment in moments[start : free[first]])
            (breaks if has_title else opening).add(first)
    if len(starts) == 1 and not any(moment.day for moment in moments):
        opening.clear()  # there would be nothing to write
    for part, (start, end) in zip(parts, pairwise(bounds), strict=True):
        # Each chapter takes a page, so the last ones give way where a lock leaves too few.
        for spare in sorted((n for n in opening - breaks if start < n < end), reverse=True):
            cuts = {start, end, *(n for n in opening | breaks if start < n < end)}
            if not in_story or part.pages is None or fewest_pages(cuts) <= part.pages:
                break
            opening.remove(spare)
    return Story(
        [moments[index] for index in free],
        frozenset(opening),
        frozenset(breaks),
        [index for index, part in enumerate(parts) for _ in part.moments],
        dividers,
        len(kept.closing),
    )


def _fill(
    story: Story, parts: Sequence[Stretch], kept: Kept, book: Book, target: int, exact: bool
) -> list[Page]:
    """The free pages around the pinned ones. Blank pages keep those at their numbers if need be."""
    pinned, pages = kept.pinned, dict(kept.pinned)
    most = MAX_PAGES - len(kept.closing)
    if story.moments:
        needed = max(pinned, default=0) - len(pinned)
        cuts = {0, *story.chapters, *story.breaks, len(story.moments)}
        fewest = fewest_pages(cuts) + kept.divider_count
        exact, target = exact or target <= needed, max(target, needed, fewest)
        if target + len(pinned) > most:
            raise EditError("too_long", most=MAX_PAGES)
        length = min(most, len(pinned) + target + (0 if exact else 2 + target // 8))
        locks = [part.after for part in parts[1:]]
        slots = [Slot(n, bisect_left(locks, n)) for n in range(1, length + 1) if n not in pinned]
        laid_out = paginate(story, slots, SIZES[book.size], target, exact=exact)
        pages |= {slot.number: page for slot, page in zip(slots, laid_out, strict=False)}
    return [*(pages.get(number, Page()) for number in range(1, max(pages) + 1)), *kept.closing]
