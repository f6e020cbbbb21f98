"""A large album's photos are read only as needed, and its book is the same for it."""

import pytest
from tests.album.made_up import holiday, make_album

from pliego._album import books, edits, source
from pliego._album.view import view
from pliego._library.store import Library

EDITS = (
    edits.Place(photos=(30, 3, 58)),
    edits.Place(photos=(4,)),
    edits.AddPage(photos=(10, 11, 20)),
    edits.Swap(first=3, second=41),
    edits.Tag(person="Zoë", photos=(7, 30)),
    edits.Improve(),
)


def shots():
    made = holiday(60)
    made[9]["caption"] = "Its own"
    for number in (11, 50, 51):
        made[number - 1]["caption"] = "The camera's"
    made[44] |= {"rating": 5, "quality": 0.99, "sharpness": 0.99, "burst": None}
    return made


@pytest.fixture
def large(monkeypatch):
    def from_now_on():
        monkeypatch.setattr(source, "LARGE_ALBUM", 20)
        monkeypatch.setattr(source, "_SAMPLE", 5)

    return from_now_on


def test_the_book_is_that_of_an_album_read_whole(tmp_path, large):
    def history(name):
        library = Library(tmp_path / name)
        album = make_album(library, shots())
        seen = [view(library, album)]
        for edit in EDITS:
            seen.append(view(library, album, books.apply(library, album, [edit]).saved))
        return seen, books.why_left_out(library, album)

    whole = history("whole")
    large()
    assert history("large") == whole


def test_an_edit_reads_few_photos(library, large, monkeypatch):
    album, read, read_photos = make_album(library, shots()), set(), source._read_photos
    large()
    monkeypatch.setattr(source, "_read_photos", lambda *a: read.update(a[2]) or read_photos(*a))
    view(library, album, books.apply(library, album, EDITS[:3]).saved)
    reasons = books.why_left_out(library, album, numbers=[3, 5, 999])

    assert {3, 4, 10, 11, 20, 30, 58} <= read and len(read) <= 7 + 5 + 2
    assert list(reasons) == [5]
