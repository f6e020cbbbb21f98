import pytest
from tests.understanding import sample

from pliego._library.albums import add_to_album, create_album
from pliego._library.people import tag_person
from pliego._search import filters
from pliego._search.understanding import gazetteer, understand


@pytest.mark.parametrize(
    ("request_", "ids"),
    [
        ("all photos", [1, 2, 3, 4, 5, 6, 7]),
        ("photos of Omri", [1, 2, 4]),
        ("Omri and Ana", [2]),
        ("Ana or Rose", [2, 3, 4]),
        ("Omri with either Ana or Rose", [2, 4]),
        ("Omri without Ana", [1, 4]),
        ("photos with only Omri", [1]),
        ("just Omri and Rose", [4]),
        ("photos without Omri", [3, 5, 6, 7]),
        ("photos from 2023", [4, 5]),
        ("10 August 2024", [1, 2]),
        ("before 2023", [3, 6]),
        ("after 2023", [1, 2]),
        ("photos from August", [1, 2, 6]),
        ("photos from 2016 taken in summer", [6]),
        ("taken in winter", [4, 5]),
        ("not from 2024", [3, 4, 5, 6, 7]),
        ("photos from Italy", [1, 2, 3]),
        ("Rome, Italy", [1, 2]),
        ("Rome or Nice", [1, 2, 4]),
        ("Italy but not Rome", [3]),
        ("not in Italy", [4, 5, 6, 7]),
        ("portraits", [1, 3, 7]),
        ("horizontal photos", [2, 5, 6]),
        ("square photos", [4]),
        ("panoramas", [5]),
        ("no portraits", [2, 4, 5, 6]),
        ("unplaced portraits", [3, 7]),
        ("photos already in the book", [1, 4]),
        ("5 stars", [1]),
        ("at least 4 stars", [1, 4]),
        ("fewer than 4 stars", [2]),
        ("unrated photos", [3, 5, 6, 7]),
        ("everything except 5 star photos", [2, 3, 4, 5, 6, 7]),
        ("blurry photos", [2]),
        ("sharp photos of Omri", [1, 4]),
        ("oldest first", [3, 6, 5, 4, 1, 2, 7]),
        ("newest first", [2, 1, 4, 5, 6, 3, 7]),
        ("highest rated photos", [1, 4, 2]),
        ("the worst photos", [2, 6, 4, 3, 5, 1, 7]),
        ("the sharpest photos", [5, 1, 3, 4, 6, 2, 7]),
        ("screenshots", []),
        # No position lies in Iceland, but a folder is named after it.
        ("photos from Iceland", [6]),
        ("fotos de Islandia", [6]),
        ("photos from Tokyo", []),
        ("photos from Tokyo or Rome", [1, 2]),
        ("photos of Bob", []),
        ("Omri and Bob", []),
        ("Omri or Bob", [1, 2, 4]),
    ],
)
def test_lookups(filled, ask, request_, ids):
    library, album = filled
    query = ask(request_)
    assert query.is_filter
    assert filters.matching_ids(library, query, album) == ids
    assert filters.matching_ids(library, query, None) == ids


@pytest.mark.parametrize(
    ("request_", "total", "line"),
    [
        ("unplaced portraits", 2, "2 photos: upright (portrait format), not on a page yet."),
        ("Omri or Ana without Rose", 1, "1 photo: with Omri or Ana García, without Rose."),
        ("from 2015 to 2018", 0, "No photos match: taken from 2015 to 2018."),
        (
            "since March 2020, oldest first",
            4,
            "4 photos: taken in or after March 2020, oldest first.",
        ),
        ("all photos", 7, "All 7 photos."),
        ("3 photos", 3, "3 photos: the first ones."),
        ("fotos de 2024", 19, "19 fotos: de 2024."),
        ("retratos de Roma", 1, "1 foto: en Roma, en formato vertical."),
        ("foto's van 10 augustus 2024", 2, "2 foto’s: gemaakt op 10 augustus 2024."),
        ("Fotos mit mindestens 4 Sternen", 2, "2 Fotos: mit 4 bis 5 Sternen."),
        ("photos d'août", 3, "3 photos : en août."),
    ],
)
def test_the_summary_says_how_the_request_was_read(ask, request_, total, line):
    assert filters.summary(ask(request_), total) == line


@pytest.mark.parametrize("request_", ["photos of Bob", "Bob laughing", "dogs with Bob"])
def test_the_summary_names_what_the_library_lacks(ask, request_):
    query = ask(request_)
    assert query.is_filter
    assert "“Bob”" in filters.summary(query, 0)


def test_an_album_has_its_own_photos_order_and_pages(library):
    sample.fill(library)
    other = create_album(library, "Other")
    add_to_album(library, other.id, [4, 3, 1])
    query = understand(library, "unplaced photos", other)
    assert filters.matching_ids(library, query, other) == [4, 3, 1]
    assert filters.matching_ids(library, query, other, within=[1, 2, 4]) == [4, 1]
    assert filters.matching_ids(library, query, other, within=[]) == []


def test_captions_keywords_and_album_names_stand_in_for_positions(library):
    sample.fill(library)
    with library.transaction() as db:
        db.execute("UPDATE photos SET caption = 'Lunch in Lisboa' WHERE id = 2")
        db.execute("""UPDATE photos SET keywords = '["tram", "Lisbon"]' WHERE id = 3""")
        db.execute("UPDATE photos SET description = 'A tram in Lisbon' WHERE id = 4")
    add_to_album(library, create_album(library, "Lissabon 2019").id, [7])
    query = understand(library, "photos from Lisbon", None)
    assert filters.matching_ids(library, query, None) == [2, 3, 7]
    assert filters.summary(query, 3) == "3 photos: labelled Lisbon."


@pytest.mark.parametrize(
    ("place", "file", "found"),
    [
        ("Lisbon", "/p/Lisboa2019/day 1/7.jpg", True),
        ("Lisbon", "C:\\Photos\\LISSABON\\7.jpg", True),
        ("Lisbon", b"/p/\xff lisbon/7.jpg", True),
        ("Málaga", "/p/Ma\u0301laga/7.jpg", True),
        ("Tromsø", "/p/2019_TROMSØ/7.jpg", True),
        ("Lisbon", "/lisbon/p/a/7.jpg", False),
        ("Lisbon", "/p/a/lisbon.jpg", False),
        ("Lisbon", "/p/Lisbons/7.jpg", False),
    ],
)
def test_only_the_two_nearest_folders_name_a_place(library, place, file, found):
    sample.fill(library)
    library.db.execute("UPDATE photos SET file = ? WHERE id = 7", (file,))
    assert filters.is_mentioned(library, gazetteer.place(place), None) == found


@pytest.mark.parametrize(
    "name", ["O'Brien", "Robert'); DROP TABLE photos;--", "{Zed}", "李明", "J. R."]
)
def test_names_are_only_ever_text(library, name):
    album = sample.fill(library)
    tag_person(library, name, [3])
    query = understand(library, f"photos of {name}", album)
    assert filters.matching_ids(library, query, album) == [3]
    assert filters.summary(query, 1) == f"1 photo: with {name}."


def test_a_first_name_that_two_people_share_finds_both(library):
    album = sample.fill(library)
    tag_person(library, "Ana Smit", [7])

    def found(request):
        return filters.matching_ids(library, understand(library, request, album), album)

    assert found("photos of Ana") == [2, 3, 7]
    assert found("photos of Ana Smit") == [7]
    assert found("photos of garcia") == [2, 3]


def test_a_last_name_that_is_also_a_word_needs_its_capital(library):
    album = sample.fill(library)
    tag_person(library, "Jon Snow", [7])
    assert understand(library, "photos of Snow", album).filters.people == (("Jon Snow",),)
    assert understand(library, "photos of snow", album).subject == "snow"


@pytest.mark.parametrize(
    "request_",
    [
        *("photos from Nice", "photos in Bath", "photos of Will", "photos of zebedee"),
        *("Zebedee's photos", "photos with Rose", "Fotos von Xaver", "foto's van Ben", "Rome"),
        *("fotos de Sol", "photos à Nice", "Fotos aus Kleinkleckersdorf", "foto di Omri"),
    ],
)
def test_an_unknown_name_never_asks_for_everything(library, request_):
    query = understand(library, request_, None)
    assert query.filters.missing or query.subject
