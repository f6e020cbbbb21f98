"""Improve around locked pages and pages of words."""

import pytest
from tests.album.made_up import make_album, shot

from pliego._album import books
from pliego._album import edits as e
from pliego._album.editing import edited
from pliego._album.model import Book


@pytest.fixture
def source(library):
    """Six days of ten photos."""
    shots = [shot(day * 24 * 60 + 10 * step) for day in range(6) for step in range(10)]
    return books.read(library, make_album(library, shots))[1]


@pytest.fixture
def book(source):
    """Twenty pages of three photos."""
    pages = [e.AddPage(photos=range(first, first + 3)) for first in range(1, 61, 3)]
    return edited(Book(), source, pages).but(picked=())


def improved(book, source, *changes, pages=None):
    after = edited(book, source, [*changes, e.Improve(pages=pages)])
    assert edited(after, source, [e.Improve(pages=pages)]) == after
    assert len(after.pages) == pages if pages else len(after.pages) % 2 == 0
    assert all(page.photos or page.has_text for page in after.pages)
    return after


@pytest.mark.parametrize("pages", [None, 9, 31])
def test_words_keep_their_place_in_the_story(book, source, pages):
    words = [(20, "The end"), (12, "Part two"), (12, "Interval"), (0, "For Ana")]
    changes = [e.AddPage(after=after, title=title) for after, title in words]
    after = improved(book, source, *changes, e.Mark(photos=range(1, 11), mark="never"), pages=pages)
    at = after.page_of(37) - 1
    assert [(n, page.title) for n, page in enumerate(after.pages) if not page.photos] == [
        (0, "For Ana"),
        (at - 2, "Interval"),
        (at - 1, "Part two"),
        (len(after.pages) - 1, "The end"),
    ]
    assert after.pages[at].photos[0] == 37


def test_words_outlive_the_photo_that_followed_them(book, source):
    book = edited(book, source, [e.AddPage(after=12, title="Part two")]).but(marks={37: "never"})
    after = improved(book, source)
    assert after.pages[after.page_of(38) - 2].title == "Part two"


def test_words_stay_with_the_locked_page_that_follows_them(book, source):
    after = improved(book, source, e.AddPage(after=6, title="Look"), e.Lock(pages=[8]), pages=12)
    assert (after.pages[6].title, after.pages[7].photos) == ("Look", (19, 20, 21))


@pytest.mark.parametrize(
    ("locked", "pages"),
    [([7], 9), ([7], 11), ([7], 40), ([15], 26), ([3, 4, 9], 12), ([2, 18], None)],
)
def test_time_runs_in_order_around_locked_pages(book, source, locked, pages):
    after = improved(book, source, e.Lock(pages=locked), pages=pages)
    assert [after.pages[n - 1].photos for n in locked] == [book.pages[n - 1].photos for n in locked]
    assert list(after.placed) == sorted(after.placed)
    assert {(photo - 1) // 10 for photo in after.placed} == set(range(6))


@pytest.mark.parametrize(
    ("changes", "pages"),
    [([e.Lock(pages=[20])], 44), ([e.MovePage(page=20, to=2), e.Lock(pages=[2])], None)],
)
def test_a_locked_page_that_cannot_be_in_order_disturbs_nothing_else(book, source, changes, pages):
    after = improved(book, source, *changes, pages=pages)
    assert [n for page in after.pages if not page.locked for n in page.photos] == [*range(1, 58)]
    assert [page.title for page in after.pages if page.title] == [f"Day {n}" for n in range(1, 7)]


@pytest.mark.parametrize(("titled", "pages"), [((0,), 1), ((0, 1), 1), ((1, 2), 2)])
def test_words_that_use_up_the_page_count_leave_one_page_of_photos(library, titled, pages):
    album = make_album(library, [shot(10 * n) for n in range(6)])
    words = [e.AddPage(after=after, title="Words") for after in titled]
    book = books.dry_run(library, album, [e.Improve(pages=1), *words, e.Improve(pages=pages)])
    assert [index for index, page in enumerate(book.pages) if not page.photos] == list(titled)
    assert len(book.pages) == len(titled) + 1
