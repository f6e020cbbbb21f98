"""Pages and photos that go by a title, a caption or a neighbour."""

import pytest
from tests.chat.sample import read

from pliego._album import books, edits
from pliego._album.model import Book, Page
from pliego._chat.brain.calls import changes
from pliego._chat.brain.commands import carried_out
from pliego._chat.brain.focus import Focus
from pliego._chat.brain.landmarks import Landmarks
from pliego._chat.brain.referents import Referents
from pliego._chat.brain.requests import Question

TITLES = ("Rome", "Day two", "Twice", "Twice", "The end")
BOOK = Book(
    pages=tuple(Page(photos=(10 + n,), title=title) for n, title in enumerate(TITLES, 1)),
    captions={12: "Harbour"},
)


def numbered(text, intent, roles, language="en"):
    request = read(text, intent, roles, language)
    words = Landmarks(BOOK, language, [request]).numbered(request.words)
    return " ".join(word.typed for word in words)


@pytest.mark.parametrize(
    ("text", "intent", "roles", "meant"),
    [
        ("lock the Day two page", "lock", {"two": "page"}, "lock page 2"),
        ('lock the page titled "rome"', "lock", {}, "lock page 1"),
        ("lock the page after Rome", "lock", {}, "lock page 2"),
        ("lock the page before page 4", "lock", {}, "lock page 3"),
        ("lock the page with photo 13", "lock", {}, "lock page 3"),
        ("lock the page with the Harbour photo", "lock", {}, "lock page 2"),
        ("remove the Harbour photo", "remove", {"Harbour": "find"}, "remove photo 12"),
        ("move 1 to the Rome page", "place", {"1": "photo"}, "move 1 to page 1"),
        ("a blank page after Rome", "new_page", {}, "a blank page after page 1"),
        # The same words as a search, a text, a description, a goal or a remark stay.
        ("photos of Rome", "search", {}, None),
        ("change the title to Rome", "book_title", {"Rome": "text"}, None),
        ("add the photos of Rome", "place", {"Rome": "find"}, None),
        ("move page 2 to the end", "move_page", {"2": "page", "end": "to"}, None),
        ("move the page after page 3", "move_page", {"3": "after"}, None),
        ("fill the page with photo 13", "full_page", {"13": "photo"}, None),
        ("Rome was wet , remove 11", "remove", {"11": "photo"}, None),
    ],
)
def test_a_name_becomes_a_number_only_where_it_points(text, intent, roles, meant):
    assert numbered(text, intent, roles) == (meant or text)


@pytest.mark.parametrize(
    "text", ["lock the Twice page", "lock the page before Rome", "drop the photos of Day two"]
)
def test_what_is_no_single_page_of_the_book_is_asked_for(text):
    with pytest.raises(Question):
        numbered(text, "lock", {})


@pytest.mark.parametrize(
    ("text", "intent", "roles", "wanted"),
    [
        ("lock the page after", "lock", {"after": "page"}, edits.Lock(pages=(3,))),
        ("lock the page before", "lock", {"before": "page"}, edits.Lock(pages=(1,))),
        (
            "swap it with the next",
            "swap_pages",
            {"next": "page"},
            edits.SwapPages(first=2, second=3),
        ),
    ],
)
def test_a_neighbour_is_counted_from_the_page_in_view(text, intent, roles, wanted):
    refs = Referents(None, read(text, intent, roles), BOOK, Focus(page=2))
    assert carried_out(refs) == changes(wanted)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("delete the Day two page", edits.RemovePage(pages=(4,))),
        ("pon la 25 en la página titulada Day two", edits.Place(photos=(25,), page=4)),
        ("Sperr die Seite mit Foto 8", edits.Lock(pages=(3,))),
        ("unlock the locked page", edits.Lock(pages=(6,), locked=False)),
    ],
)
def test_the_chat_finds_a_page_without_its_number(sample, text, wanted):
    expected = books.dry_run(sample.library, sample.album, [wanted])
    sample.send(text)
    assert sample.book == expected
