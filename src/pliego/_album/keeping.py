"""The pages that Improve keeps as they are, and where each belongs in the new book."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from pliego._album.model import Book, Page
from pliego._album.timeline import Moment


class Kept(NamedTuple):
    pinned: dict[int, Page]
    """By number: locked pages, and words that open the book or lead up to a locked page."""
    dividers: dict[int, list[Page]]
    """Pages of words, by the photo that they stand before."""
    closing: list[Page]
    """Pages of words that end the book."""

    @property
    def photos(self) -> set[int]:
        return {photo for page in self.pinned.values() for photo in page.photos}

    @property
    def divider_count(self) -> int:
        return sum(map(len, self.dividers.values()))

    def among(self, moments: Sequence[Moment], pool: Sequence[Moment]) -> "Kept":
        """Words whose photo cannot be in the book go before the next one in time that can."""
        free = {moment.number for moment in pool} - self.photos
        dividers: dict[int, list[Page]] = {}
        waiting: list[Page] = []
        for moment in moments:
            waiting += self.dividers.get(moment.number, ())
            if waiting and moment.number in free:
                dividers[moment.number], waiting = waiting, []
        return Kept(self.pinned, dividers, waiting + self.closing)


def kept_pages(book: Book) -> Kept:
    pinned = {number: page for number, page in enumerate(book.pages, 1) if page.locked}
    dividers: dict[int, list[Page]] = {}
    waiting: list[Page] = []
    first_photo = min(book.placed.values(), default=len(book.pages) + 1)
    for number, page in enumerate(book.pages, 1):
        if page.locked:
            pinned, waiting = pinned | dict(enumerate(waiting, number - len(waiting))), []
        elif page.photos and waiting:
            dividers[page.photos[0]], waiting = waiting, []
        elif not page.photos and any(getattr(page, field) for field in page.typed):
            if number < first_photo:
                pinned[next(n for n in count(1) if n not in pinned)] = page
            else:
                waiting.append(page)
    return Kept(pinned, dividers, waiting)
