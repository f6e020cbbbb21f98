import csv
from datetime import date, datetime
from statistics import mean, median

import numpy as np
import pytest
from PIL import Image, ImageDraw
from tests.album.checks import assert_kind_to_photos, assert_sound, frame_of, geometry_of, pages_of
from tests.album.made_up import PANORAMA, holiday, make_album, shot

from pliego._album import books
from pliego._album import edits as e
from pliego._album.choices import hero_layout, suits_a_spread
from pliego._album.cropping import window
from pliego._album.errors import EditError
from pliego._album.layouts import EDGE, FILL
from pliego._album.sizes import SIZES
from pliego._album.subjects import PHRASE_VECTORS, PHRASES
from pliego._album.themes import THEMES
from pliego._album.titles import dates
from pliego._album.view import view
from pliego._library.albums import create_album
from pliego._library.importer import import_paths
from pliego._library.vectors import Vectors
from pliego._settings import Settings

DAY = 24 * 60
LETTER = "a scanned text document"
ROME, FLORENCE = {"lat": 41.9, "lon": 12.49}, {"lat": 43.77, "lon": 11.25}


def walk(count, day=0, **columns):
    return [shot(day * DAY + 10 * step, **columns) for step in range(count)]


def reasons(library, album):
    return {number: out.reason for number, out in books.why_left_out(library, album).items()}


def looking_like(library, phrases):
    """Give the first photos the vectors of these phrases."""
    vectors = np.load(PHRASE_VECTORS)[[PHRASES.index(phrase) for phrase in phrases]]
    Vectors(library, Settings().embedding_model).put(range(1, len(phrases) + 1), vectors)


def headings(book):
    return [(page.title, page.subtitle) for page in book.pages if page.title]


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"rating": -1}, "rejected"),
        ({"sharpness": 0.1}, "blurred"),
        ({"sharpness": 0.1, "rating": 5}, None),
        ({"screenshot": True}, "screenshot"),
        ({"file": "Captura de pantalla 2023-06-05.png"}, "screenshot"),
        ({"file": "Capture d'écran 2023-06-05.png"}, "screenshot"),
        ({"keywords": '["Kassenbon"]'}, "receipt"),
        ({"description": "The image shows a crumpled paper receipt on a table."}, "receipt"),
        ({"description": "A man holding a receipt outside a shop."}, None),
        ({"description": "A documentary crew at work."}, None),
        ({"width": 160, "height": 120}, "small"),
        ({"width": 266, "height": 200, "people": ["Ana"]}, None),
        ({"width": 90, "height": 60, "people": ["Ana"]}, "small"),
        ({"width": 10, "height": 5, "sharpness": 0.0, "people": ["Ana"]}, "blurred"),
    ],
)
def test_what_stays_out_of_a_book(library, columns, reason):
    album = make_album(library, [*walk(5), shot(100) | columns])
    books.improve(library, album)
    assert reasons(library, album) == ({6: reason} if reason else {})


def test_a_frame_with_nothing_in_it_stays_out_however_sharp_its_grain(library, tmp_path):
    grain = np.random.default_rng(0).normal(0, 12, (600, 800)) + np.linspace(110, 150, 800)
    wall = Image.fromarray(grain.astype(np.uint8))
    wall.save(tmp_path / "wall.png")
    ImageDraw.Draw(wall).ellipse((500, 200, 530, 215), 20)
    wall.save(tmp_path / "bird.png")
    album = create_album(library, "Grey")
    import_paths(library, [tmp_path / "wall.png", tmp_path / "bird.png"], album)
    books.improve(library, album)
    photos = books.read(library, album)[1].photos
    left_out = {photos[n].file.stem: reason for n, reason in reasons(library, album).items()}
    assert left_out == {"wall": "featureless"}


def test_paperwork_is_known_by_its_stored_vector(library):
    album = make_album(library, [*walk(5), shot(100, rating=5)])
    receipt, screen = "a photo of a shop receipt", "a screenshot of a phone app or a web page"
    looking_like(library, [receipt, LETTER, screen, "a photo", "a photo of a sign", receipt])
    books.improve(library, album)
    assert reasons(library, album) == {1: "receipt", 2: "receipt", 3: "screenshot"}


def test_an_album_of_old_letters_is_still_a_book(library):
    album = make_album(library, walk(4))
    looking_like(library, [LETTER] * 4)
    assert len(books.improve(library, album).saved.book.placed) == 4


def test_sights_and_people_get_more_room_than_patches_of_ground(library):
    album = make_album(library, walk(24))
    shown = ["a photo of the ground"] * 24
    shown[6], shown[15] = "a famous landmark", "a photo of a child"
    looking_like(library, shown)
    books.improve(library, album)
    areas = {n: frame_of(library, album, n).rect.area for n in range(1, 25)}
    assert min(areas.pop(7), areas.pop(16)) > 2 * median(areas.values())
    assert view(library, album)["cover"]["photo"] == 7


def test_people_whom_nobody_tagged_are_kept_from_the_edge_and_the_fold(library):
    sizes = [(4032, 3024), (4032, 3024), PANORAMA, PANORAMA]
    album = make_album(library, [shot(n, size) for n, size in enumerate(sizes)])
    looking_like(library, ["a landscape", "a group of people"] * 2)
    scene, group, wide_view, wide_group = books.read(library, album)[1].photos.values()
    square = SIZES["square"]
    assert [hero_layout(photo, square, may_fill=True) for photo in (scene, group)] == [FILL, EDGE]
    assert [suits_a_spread(photo, square) for photo in (wide_view, wide_group)] == [True, False]
    assert window(group, 1.6).y < window(scene, 1.6).y


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(("title", "beside"), [("Rome", True), ("Eyjafjallajökull " * 3, False)])
def test_a_title_stands_beside_an_upright_photo_if_it_fits(library, theme, title, beside):
    album = make_album(library, [shot(0, (2828, 4242))])
    titled = e.SetText(page=1, field="title", text=title)
    books.apply(library, album, [e.SetTheme(theme=theme), e.Improve(), titled])
    saved, source = books.read(library, album)
    assert_sound(saved.book, source)
    assert (frame_of(library, album, 1).height > 210) == beside
    assert not any(text.overflows for text in geometry_of(library, album).sheet(1).texts)


def test_upright_photos_are_seldom_alone_on_landscape_pages(library):
    shots = [made | {"width": 2828, "height": 4242} for made in holiday(80)]
    change = books.apply(
        library, make_album(library, shots), [e.SetSize(size="landscape"), e.Improve()]
    )
    pages = change.saved.book.pages
    assert mean(len(page.photos) == 1 and not page.title for page in pages) < 0.1


def test_panoramas_do_not_crowd_the_other_pages(library):
    plain = make_album(library, walk(90), "Plain")
    wide = [shot(150 * n + 5, PANORAMA) for n in range(1, 6)]
    with_spreads = make_album(library, walk(90) + wide, "Wide")
    fewer, more = (books.improve(library, a).saved.book.pages for a in (plain, with_spreads))
    assert sum(page.across for page in more) == 5
    assert len(more) >= len(fewer) + 8


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("iceland-2016", "Iceland 2016"),
        ("2024-08-10_New_York", "2024-08-10 New York"),
        ("usa-2015", "USA 2015"),
        ("Baden-Baden", "Baden-Baden"),
        ("our first-ever trip", "our first-ever trip"),
        ("2019-2020", "2019-2020"),
        ("_", "_"),
    ],
)
def test_only_a_name_like_a_folders_is_rewritten_for_the_cover(library, name, title):
    assert view(library, create_album(library, name))["cover"]["title"] == title


@pytest.mark.parametrize("theme", ["dark", "modern"])
@pytest.mark.parametrize("size", ["square", "landscape", "portrait"])
@pytest.mark.parametrize("shape", [(4032, 3024), (4242, 2828)])
def test_a_cover_that_should_bleed_does_with_usual_photos(library, theme, size, shape):
    album = make_album(library, [shot(0, shape)])
    books.apply(library, album, [e.SetTheme(theme=theme), e.SetSize(size=size)])
    assert view(library, album)["cover"]["frames"][0]["x"] < 0


def test_an_album_that_is_soft_throughout_is_still_a_book(library):
    album = make_album(library, walk(6, sharpness=0.2))
    assert len(books.improve(library, album).saved.book.placed) == 6


def test_one_frame_of_a_burst_and_the_reason_names_it(library):
    frames = [shot(100 + n / 60, burst=1, best_of_burst=n == 1) for n in range(3)]
    album = make_album(library, [*walk(3), *frames])
    books.improve(library, album)
    assert reasons(library, album) == {4: "burst", 6: "burst"}
    assert books.why_left_out(library, album, "es")[4].text.startswith("La foto 5 ")

    books.apply(library, album, [e.Swap(first=5, second=6), e.Improve()])
    assert reasons(library, album) == {4: "burst", 5: "burst"}


def test_marks_overrule_the_choice(library):
    album = make_album(library, [*walk(5), shot(100, rating=-1)])
    marks = [e.Mark(photos=[6], mark="must"), e.Mark(photos=[2], mark="never")]
    books.apply(library, album, [*marks, e.Improve()])
    assert reasons(library, album) == {2: "never"}


def test_a_short_book_still_shows_every_day_and_person(library):
    dull = [shot((day + 1) * DAY, quality=0.4) for day in range(8)]
    album = make_album(library, [*walk(60), shot(5, quality=0.35, people=["Omri"]), *dull])
    book = books.improve(library, album, pages=4).saved.book
    assert len(book.pages) == 4
    assert set(range(61, 70)) <= set(book.placed)
    assert set(reasons(library, album).values()) == {"no_room"}


@pytest.mark.parametrize(("asked", "made"), [(1, 1), (7, 7), (20, 20), (40, 40), (100, 40)])
def test_the_page_count_is_met_unless_photos_run_out(library, asked, made):
    album = make_album(library, walk(20) + walk(20, day=1))
    assert len(books.improve(library, album, pages=asked).saved.book.pages) == made


def test_photos_that_must_stay_outweigh_the_page_count(library):
    album = make_album(library, walk(20))
    books.apply(library, album, [e.Mark(photos=range(1, 21), mark="must"), e.Improve(pages=1)])
    assert (len(pages_of(library, album)), reasons(library, album)) == (3, {})


@pytest.mark.parametrize(
    ("shots", "pages", "code"),
    [
        ([], None, "no_photos"),
        (walk(2, rating=-1), None, "nothing_usable"),
        (walk(2), 0, "page_count"),
    ],
)
def test_improve_says_why_it_cannot(library, shots, pages, code):
    with pytest.raises(EditError) as raised:
        books.improve(library, make_album(library, shots), pages=pages)
    assert raised.value.code == code


def test_the_pages_have_rhythm_and_do_not_depend_on_theme_or_history(library):
    album = make_album(library, holiday(120))
    books.improve(library, album)
    first = pages_of(library, album)
    counts = [len(page) for page in first]
    assert len(first) % 2 == 0 and {1, 2, 3, 4} <= set(counts)
    alike = [left == right for left, right in zip(counts[1::2], counts[2::2], strict=False)]
    assert mean(alike) < 0.15

    meddling = [e.Improve(pages=9), e.RemovePage(pages=[1]), e.SetTheme(theme="gallery")]
    books.apply(library, album, [*meddling, e.Improve()])
    assert pages_of(library, album) == first


@pytest.mark.parametrize("shape", [(4032, 3024), (3024, 4032), (4000, 2250)])
@pytest.mark.parametrize("size", ["square", "landscape"])
def test_crop_stays_small_when_every_photo_fights_the_page(library, shape, size):
    shots = [made | {"width": shape[0], "height": shape[1]} for made in holiday(60)]
    album = make_album(library, shots)
    books.apply(library, album, [e.SetSize(size=size), e.Improve()])
    sheets = geometry_of(library, album).sheets()
    assert mean(1 - frame.crop.rect.area for sheet in sheets for frame in sheet.frames) < 0.08


@pytest.mark.parametrize(
    ("columns", "across"),
    [
        ({}, True),
        ({"faces": [(0.2, 0.4, 0.05, 0.15)]}, True),
        ({"faces": [(0.48, 0.4, 0.05, 0.15)]}, False),
        ({"people": ["Ana"]}, False),
        ({"width": 1500, "height": 500}, False),
    ],
)
def test_a_panorama_takes_a_spread_unless_that_would_harm_it(library, columns, across):
    album = make_album(library, [*walk(7), shot(80, PANORAMA) | columns, *walk(14)[9:]])
    book = books.improve(library, album).saved.book
    assert book.pages[book.page_of(8) - 1].across == across


def test_an_untagged_subject_in_the_middle_is_seen(library, tmp_path):
    for name, x in (("middle", 1500), ("aside", 700)):
        picture = Image.linear_gradient("L").resize((3000, 1000)).convert("RGB")
        ImageDraw.Draw(picture).rectangle((x - 120, 200, x + 120, 900), "black")
        picture.save(tmp_path / f"{name}.jpg")
    album = create_album(library, "Towers")
    import_paths(library, list(tmp_path.glob("*.jpg")), album)
    photos = books.read(library, album)[1].photos.values()
    assert {p.file.stem: p.subject_in_middle for p in photos} == {"middle": True, "aside": False}


def test_locked_pages_keep_their_number_and_the_story_flows_around_them(library):
    album = make_album(library, walk(30))
    before = books.improve(library, album, pages=12).saved.book
    after = books.apply(library, album, [e.Lock(pages=[1, 6]), e.Improve(pages=14)]).saved.book
    for index in (0, 5):
        assert after.pages[index] == before.pages[index].but(locked=True)
    assert list(after.placed) == list(range(1, 31))
    assert headings(after) == headings(before)
    with pytest.raises(EditError, match="Page 6 is locked"):
        books.improve(library, album, pages=4)


def test_what_people_typed_survives_a_rebuild(library):
    album = make_album(library, walk(30))
    book = books.improve(library, album).saved.book
    anchor = book.pages[4].photos[0]
    typed = [
        e.SetText(page=5, field="title", text="The climb"),
        e.AddPage(after=0, title="For Omri"),
        e.Improve(pages=8),
    ]
    book = books.apply(library, album, typed).saved.book
    assert (book.pages[0].title, book.pages[0].photos) == ("For Omri", ())
    assert book.pages[book.page_of(anchor) - 1].title == "The climb"


def test_chapters_follow_time_and_place_in_the_language_of_the_book(library):
    shots = walk(12, 0, **ROME) + walk(12, 1, **ROME) + walk(12, 2, **FLORENCE)
    album = make_album(library, [*shots, *(shot(None) for _ in range(4))])
    assert headings(books.improve(library, album).saved.book) == [
        ("Rome", "5 June 2023"),
        ("Day 2", "6 June 2023"),
        ("Florence", "7 June 2023"),
        ("More moments", ""),
    ]
    changes = [e.SetText(page=1, field="title", text="Arrival"), e.SetLanguage(language="de")]
    assert headings(books.apply(library, album, changes).saved.book) == [
        ("Arrival", "5. Juni 2023"),
        ("Tag 2", "6. Juni 2023"),
        ("Florenz", "7. Juni 2023"),
        ("Weitere Momente", ""),
    ]


@pytest.mark.parametrize(("day", "title"), [(2, "Italy"), (90, "June – September 2023")])
def test_a_few_positions_name_the_country_of_their_own_journey_only(library, day, title):
    album = make_album(library, walk(6) + walk(2, day, **ROME))
    assert headings(books.improve(library, album).saved.book)[0][0] == title


def test_a_title_is_true_of_the_page_that_it_stands_on(library):
    album = make_album(library, [shot(-200, **FLORENCE), *walk(11, **ROME)])
    book = books.improve(library, album, pages=12).saved.book
    assert headings(book) == [("Florence and Rome", "5 June 2023")]


def test_a_country_that_the_book_is_already_in_gives_way_to_its_regions(library):
    milan, naples = {"lat": 45.46, "lon": 9.19}, {"lat": 40.85, "lon": 14.27}
    tour = walk(3, 30, **milan) + walk(3, 31, **FLORENCE) + walk(3, 32, **naples)
    book = books.improve(library, make_album(library, walk(9, **ROME) + tour)).saved.book
    assert [title for title, _ in headings(book)] == ["Rome", "Lombardy, Tuscany and Campania"]


def test_a_folder_named_after_a_country_names_the_chapter(library):
    shots = [made | {"file": f"2016 IJsland/{n}.jpg"} for n, made in enumerate(walk(5))]
    change = books.apply(
        library, make_album(library, shots), [e.SetLanguage(language="fr"), e.Improve()]
    )
    assert headings(change.saved.book) == [("Islande", "5 juin 2023")]


@pytest.mark.parametrize(
    ("language", "last", "written"),
    [
        ("en", date(2016, 8, 9), "7–9 August 2016"),
        ("es", date(2016, 9, 2), "7 de agosto – 2 de septiembre de 2016"),
        ("de", date(2016, 8, 9), "7.–9. August 2016"),
        ("nl", date(2017, 1, 1), "7 augustus 2016 – 1 januari 2017"),
        ("fr", date(2016, 8, 7), "7 août 2016"),
    ],
)
def test_dates(language, last, written):
    assert dates(date(2016, 8, 7), last, language) == written


def test_real_trips_in_every_theme(library, shared):
    album = create_album(library, "Trips")
    import_paths(library, [shared / "trip" / name for name in ("usa-2015", "arezzo-2008")], album)
    books.improve(library, album)
    for theme in THEMES:
        books.apply(library, album, [e.SetTheme(theme=theme)])
        saved, source = books.read(library, album)
        assert_sound(saved.book, source)
        assert_kind_to_photos(saved.book, source)
    assert headings(saved.book)[0] == ("Arezzo", "22 October 2008")


def test_no_chapter_mixes_two_real_journeys(library, shared):
    with (shared / "trip" / "timeline-2019.csv").open() as file:
        rows = list(csv.DictReader(file))
    shots = [
        shot(
            taken=row["taken"][:19].replace(" ", "T"),
            instant=int(datetime.fromisoformat(row["taken"]).timestamp()),
            lat=float(row["lat"]),
            lon=float(row["lon"]),
        )
        for row in rows
    ]
    book = books.improve(library, make_album(library, shots)).saved.book
    chapters = []
    for page in book.pages:
        chapters += [set()] if page.title else []
        chapters[-1].update(rows[photo - 1]["trip"] for photo in page.photos)
    assert len(chapters) >= 6 and all(len(trips) == 1 for trips in chapters)
