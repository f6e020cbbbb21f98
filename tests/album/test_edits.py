import threading
from string import Formatter

import pytest
from tests.album.checks import frame_of, pages_of
from tests.album.made_up import PANORAMA, make_album, shot

from pliego._album import books, history
from pliego._album import edits as e
from pliego._album.catalogue import catalogue
from pliego._album.errors import EditError
from pliego._album.fonts import font_file
from pliego._album.view import View, view
from pliego._errors import ConflictError, NotFoundError
from pliego._language import LANGUAGES, words
from pliego._library.albums import remove_from_album
from pliego._library.people import photo_counts, rename_person


@pytest.fixture
def album(library):
    """Eleven photos of one morning, a panorama, and one from a year later."""
    shots = [*(shot(10 * n) for n in range(11)), shot(120, PANORAMA), shot(365 * 24 * 60)]
    album = make_album(library, shots)
    pages = [[1, 2, 3], [5], [7, 8]]
    books.apply(library, album, [e.AddPage(photos=photos) for photos in pages])
    return album


@pytest.mark.parametrize(
    ("edit", "pages", "touched"),
    [
        (e.Place(photos=[4]), [[1, 2, 3, 4], [5], [7, 8]], (1,)),
        (e.Place(photos=[13]), [[1, 2, 3], [5], [7, 8], [13]], (4,)),
        (e.Place(photos=[11, 10, 9]), [[1, 2, 3], [5], [7, 8, 9, 10], [11]], (3, 4)),
        (e.Place(photos=[2]), [[1, 2, 3], [5], [7, 8]], ()),
        (e.Place(photos=[2], page=3), [[1, 3], [5], [7, 8, 2]], (1, 3)),
        (e.Place(photos=[3], page=1, index=0), [[3, 1, 2], [5], [7, 8]], (1,)),
        (e.Place(photos=[9], page=4), [[1, 2, 3], [5], [7, 8], [9]], (4,)),
        (e.Remove(photos=[5, 9]), [[1, 2, 3], [], [7, 8]], (2,)),
        (e.Swap(first=1, second=8), [[8, 2, 3], [5], [7, 1]], (1, 3)),
        (e.Swap(first=9, second=5), [[1, 2, 3], [9], [7, 8]], (2,)),
        (e.Enlarge(photo=2, to="page"), [[1, 3], [2], [5], [7, 8]], (1, 2)),
        (e.Enlarge(photo=1, to="page"), [[1], [2, 3], [5], [7, 8]], (1, 2)),
        (e.Enlarge(photo=8, to="page"), [[1, 2, 3], [5], [7], [8]], (3, 4)),
        (e.AddPage(after=1, photos=[8, 9]), [[1, 2, 3], [8, 9], [5], [7]], (2, 4)),
        (e.AddPage(after=0), [[], [1, 2, 3], [5], [7, 8]], (1,)),
        (e.RemovePage(pages=[1, 3]), [[5]], ()),
        (e.MovePage(page=1, to=3), [[5], [7, 8], [1, 2, 3]], ()),
        (e.SwapPages(first=1, second=2), [[5], [1, 2, 3], [7, 8]], ()),
        (e.Mark(photos=[7], mark="never"), [[1, 2, 3], [5], [8]], (3,)),
        (e.SetCaption(photo=5, text="Lunch"), [[1, 2, 3], [5], [7, 8]], (2,)),
    ],
)
def test_an_edit_touches_only_the_pages_concerned(library, album, edit, pages, touched):
    expected = books.dry_run(library, album, [edit])
    change = books.apply(library, album, [edit])
    assert (pages_of(library, album), change.pages) == (pages, touched)
    assert change.saved.book == expected


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (e.Place(photos=[4, 99]), "no_photo"),
        (e.Place(photos=[4], page=9), "no_page"),
        (e.Place(photos=[4], page=0), "no_page"),
        (e.Place(photos=[1, 2, 3, 4, 6, 9, 10, 11, 12], page=3), "page_full"),
        (e.Place(photos=[4], page=2), "locked"),
        (e.Remove(photos=[5]), "locked"),
        (e.SetCrop(photo=5, x=0.1, y=0.1), "locked"),
        (e.RemovePage(pages=[2]), "locked"),
        (e.Swap(first=4, second=6), "not_placed"),
        (e.Enlarge(photo=1, to="spread"), "too_narrow"),
        (e.SetCrop(photo=1, zoom=0.5), "bad_crop"),
        (e.CropCover(photo=1, x=2), "bad_crop"),
        (e.CropCover(photo=99, zoom=2), "no_photo"),
        (e.SetText(page=1, text="x" * 2001), "text_too_long"),
        (e.SetTheme(theme="neon"), "no_theme"),
        (e.SetSize(size="huge"), "no_size"),
        (e.SetLanguage(language="la"), "no_language"),
    ],
)
def test_an_impossible_edit_changes_nothing(library, album, edit, code):
    before = books.apply(library, album, [e.Lock(pages=[2])]).saved
    with pytest.raises(EditError) as raised:
        books.apply(library, album, [e.Tag(photos=[1], person="Ana"), e.Remove(photos=[8]), edit])
    assert raised.value.code == code
    assert len({raised.value.text(language) for language in LANGUAGES}) == len(LANGUAGES)
    assert (books.load(library, album), photo_counts(library)) == (before, {})


def test_many_photos_on_a_new_page_fill_several(library, album):
    books.apply(library, album, [e.RemovePage(pages=[1, 2, 3]), e.AddPage(photos=range(1, 12))])
    assert pages_of(library, album) == [[1, 2, 3, 4, 5], [6, 7, 8, 9, 10, 11]]


def test_enlarging_grows_a_photo_until_it_fills_a_page(library, album):
    areas = [frame_of(library, album, 2).rect.area]
    with pytest.raises(EditError, match="already as large"):
        for _ in range(10):
            books.apply(library, album, [e.Enlarge(photo=2)])
            areas.append(frame_of(library, album, 2).rect.area)
    assert areas == sorted(set(areas)) and areas[-1] > 210 * 210


def test_a_heading_still_comes_first_when_its_first_photo_gets_a_page(library, album):
    texts = [e.SetText(page=1, field="title", text="Dawn"), e.SetText(page=1, text="Early")]
    pages = books.apply(library, album, [*texts, e.Enlarge(photo=1, to="page")]).saved.book.pages
    assert [(page.photos, page.title, page.caption, page.typed) for page in pages[:2]] == [
        ((1,), "Dawn", "", ("title",)),
        ((2, 3), "", "Early", ("caption",)),
    ]


def test_a_photo_that_is_alone_fills_its_page_or_says_why_not(library):
    faces = [(0.02, 0.4, 0.1, 0.1), (0.88, 0.4, 0.1, 0.1)]
    shots = [shot(0, (4242, 2828)), shot(1, (1200, 800)), shot(2, (4242, 2828), faces=faces)]
    album = make_album(library, shots)
    books.apply(library, album, [e.AddPage(photos=[n]) for n in (1, 2, 3)])
    books.apply(library, album, [e.Enlarge(photo=n, to="page") for n in (1, 2, 3)])
    assert [frame_of(library, album, n).height > 210 for n in (1, 2, 3)] == [True, False, False]
    assert not books.apply(library, album, [e.Enlarge(photo=1, to="page")]).changed
    for photo, reason in ((2, "too few pixels"), (3, "already as large")):
        with pytest.raises(EditError, match=reason):
            books.apply(library, album, [e.Enlarge(photo=photo, to="page")])


@pytest.mark.parametrize("page", [1, 2, 3])
def test_each_other_layout_looks_different_and_they_come_round(library, album, page):
    looks = []
    while (look := view(library, album)["pages"][page - 1]["frames"]) not in looks:
        looks.append(look)
        books.apply(library, album, [e.NextLayout(page=page)])
    assert len(looks) >= 2 and look == looks[0]
    books.apply(library, album, [e.NextLayout(page=page, step=-1)])
    assert view(library, album)["pages"][page - 1]["frames"] == looks[-1]


def test_a_crop_follows_the_photo_and_can_be_reset(library, album):
    automatic = frame_of(library, album, 1)
    books.apply(library, album, [e.SetCrop(photo=1, x=1, y=0.5, zoom=2)])
    crop = frame_of(library, album, 1).crop.rect
    assert (crop.right, crop.width) == pytest.approx((1, automatic.crop.width / 2))
    books.apply(library, album, [e.SetCrop(photo=1)])
    assert frame_of(library, album, 1) == automatic


def test_the_cover_takes_the_centre_of_a_crop_but_not_its_zoom(library, album):
    books.apply(library, album, [e.SetSize(size="landscape"), e.SetTheme(theme="dark")])
    books.apply(library, album, [e.SetCover(photo=1), e.SetCrop(photo=1, x=0.5, y=0, zoom=2)])
    crop = view(library, album)["cover"]["frames"][0]["crop"]
    assert (crop["y"], crop["width"]) == (0, 1) and crop["height"] < 0.9


@pytest.mark.parametrize(
    "ending",
    [
        [e.CropCover(photo=1)],
        [e.SetCover(photo=2), e.SetCover(photo=1)],
        [e.Mark(photos=[1], mark="never")],
    ],
)
def test_the_cover_keeps_a_crop_of_its_own_for_as_long_as_its_photo(library, album, ending):
    assert not books.apply(library, album, [e.CropCover(photo=1)]).changed
    books.apply(library, album, [e.Lock(pages=[1])])
    before = view(library, album)
    books.apply(library, album, [e.CropCover(photo=1, x=1, y=0, zoom=2)])
    assert view(library, album)["pages"] == before["pages"]
    others = [e.Lock(pages=[1], locked=False), e.SetCrop(photo=1, x=0, y=1, zoom=3), e.Improve()]
    books.apply(library, album, [*others, e.SetCover(photo=1, title="Kept")])
    cropped = View.model_validate(view(library, album)).cover.frames[0]
    assert (cropped.photo, cropped.zoom, cropped.crop.rect.right, cropped.crop.y) == (1, 2, 1, 0)
    assert books.apply(library, album, ending).saved.book.cover.crop is None
    books.undo(library, album)
    assert View.model_validate(view(library, album)).cover.frames[0] == cropped


def test_a_panorama_folds_on_a_right_hand_page_and_opens_again(library, album):
    books.apply(library, album, [e.AddPage(photos=[12]), e.Enlarge(photo=12, to="spread")])
    assert frame_of(library, album, 12).width > 420
    books.apply(library, album, [e.AddPage(after=0)])
    assert frame_of(library, album, 12).width < 210
    books.apply(library, album, [e.RemovePage(pages=[1])])
    assert [page["continued"] for page in view(library, album)["pages"]][3:] == [False, True]


def test_of_two_tabs_at_one_revision_only_one_wins(library, album):
    seen, outcomes = books.revision(library, album), []

    def edit(photo):
        try:
            books.apply(library, album, [e.Remove(photos=[photo])], revision=seen)
            outcomes.append("saved")
        except ConflictError:
            outcomes.append("refused")

    tabs = [threading.Thread(target=edit, args=(photo,)) for photo in (1, 2)]
    for tab in tabs:
        tab.start()
    for tab in tabs:
        tab.join()
    assert sorted(outcomes) == ["refused", "saved"]
    assert len(pages_of(library, album)[0]) == 2
    books.undo(library, album)
    with pytest.raises(ConflictError):  # the same pages again, but not the same revision
        books.redo(library, album, revision=seen)


def test_a_group_of_changes_is_one_step(library, album):
    before = books.load(library, album).book
    books.apply(library, album, [e.Tag(photos=[1], person="Ana")], group="message")
    books.improve(library, album, group="message")
    books.apply(library, album, [e.SetTheme(theme="dark")], group="message")
    assert (books.undo(library, album).saved.book, photo_counts(library)) == (before, {})


def test_a_new_change_ends_redo_and_old_steps_are_dropped(library, album, monkeypatch):
    monkeypatch.setattr(history, "KEPT_STEPS", 3)
    for count in range(6):
        books.apply(library, album, [e.SetCover(title=str(count))])
    titles = [books.undo(library, album).saved.book.cover.title for _ in range(3)]
    assert titles == ["4", "3", "2"]
    with pytest.raises(EditError, match="nothing to undo"):
        books.undo(library, album)
    assert books.apply(library, album, [e.Remove(photos=[1])]).saved.redo is None


def test_undoing_a_tag_spares_older_tags_and_follows_a_new_name(library, album):
    books.apply(library, album, [e.Tag(photos=[1], person="Ana")])
    books.apply(library, album, [e.Tag(photos=[1, 2, 3], person="ana")])
    rename_person(library, "Ana", "Anna")
    books.undo(library, album)
    assert photo_counts(library) == {"Anna": 1}


def test_photos_that_leave_the_album_leave_the_book_and_its_history(library, album):
    books.apply(library, album, [e.CropCover(photo=2, zoom=2), e.Lock(pages=[1])])
    remove_from_album(library, album.id, [frame_of(library, album, 2).id])
    shown = View.model_validate(view(library, album))
    assert [frame.photo for frame in shown.pages[0].frames] == [1, 3] and shown.cover.photo != 2
    assert shown.cover.frames[0].zoom == 1
    assert books.undo(library, album).saved.book.pages[0].photos == (1, 3)


def test_an_empty_album_has_a_cover_and_no_pages(library):
    shown = view(library, make_album(library, [], "New"))
    assert (shown["pages"], shown["cover"]["title"], shown["revision"]) == ([], "New", 0)


def test_the_screen_can_fetch_every_font_and_no_other_file():
    listed = catalogue("nl")
    assert {theme["font"] for theme in listed["themes"]} <= {f["family"] for f in listed["fonts"]}
    assert len({font_file(font["file"]) for font in listed["fonts"]}) == len(listed["fonts"])
    with pytest.raises(NotFoundError):
        font_file("../__init__.py")


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_sentence_exists_in_every_language_with_the_same_blanks(language):
    def blanks(table):
        if isinstance(table, dict):
            return {key: blanks(entry) for key, entry in table.items() if key != "described"}
        text = table if isinstance(table, str) else ""
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    assert blanks(words(language)["book"]) == blanks(words("en")["book"])
