"""The editor in Chromium, by mouse, keyboard and touch. Nothing here loads a model."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from pliego._library.gazetteer import locate
from pliego._library.places import store_place


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def leaf(page, number):
    return page.get_by_role("group", name=f"Page {number}", exact=True)


def frame(page, photo):
    return page.locator(f'.frame[data-photo="{photo}"]')


def tile(page, photo):
    return page.locator(f'.tile[data-photo="{photo}"]')


@contextmanager
def saving(page):
    """Ends once the page has had the whole answer, and a frame to draw it."""
    with page.expect_response(re.compile(r"/book/(edits|undo|redo)$")) as answer:
        yield answer
    answer.value.body()
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def point(target, across=0.5):
    box = target.bounding_box()
    return box["x"] + box["width"] * across, box["y"] + box["height"] / 2


def drag(page, source, target, across=0.5):
    target.evaluate("element => element.scrollIntoView({ block: 'center' })")
    page.mouse.move(*point(source))
    page.mouse.down()
    page.mouse.move(*point(target, across), steps=3)
    with saving(page):
        page.mouse.up()
    page.evaluate("new Promise((drawn) => setTimeout(() => requestAnimationFrame(drawn), 50))")


def glyphs_by_font(page, selector):
    page.locator(selector).evaluate("text => (text.getBBox(), document.fonts.ready.then(() => {}))")
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    fonts = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
    return {font["familyName"]: font["glyphCount"] for font in fonts}


def test_dragging_places_swaps_reorders_and_removes(book, visit):
    page = visit(book, "/albums/1")

    drag(page, tile(page, 6), frame(page, 3), across=0.9)
    expect(frame(page, 6)).to_be_visible()
    assert book.pages() == [[1, 2], [3, 6], [4, 5]]
    drag(page, frame(page, 6), frame(page, 4))
    expect(leaf(page, 2).locator(frame(page, 4))).to_be_visible()
    assert book.pages() == [[1, 2], [3, 4], [6, 5]]
    drag(page, frame(page, 5), frame(page, 6), across=0.1)
    assert book.pages() == [[1, 2], [3, 4], [5, 6]]
    drag(page, frame(page, 3), page.locator(".tray"))
    expect(tile(page, 3)).to_have_class(re.compile("is-new"))
    drag(page, leaf(page, 3).locator(".folio"), frame(page, 4))
    assert book.pages() == [[1, 2], [5, 6], [4]]


def test_frames_and_flags_are_drawn_as_the_geometry_says(book, visit):
    page = visit(book, "/albums/1")
    geometry = book.book()
    paper = leaf(page, 1).locator(".paper").bounding_box()
    scale = paper["width"] / geometry["width"]

    for wanted in geometry["pages"][0]["frames"]:
        box = frame(page, wanted["photo"]).bounding_box()
        drawn = [box["x"] - paper["x"], box["y"] - paper["y"], box["width"], box["height"]]
        expected = [wanted[side] * scale for side in ("x", "y", "width", "height")]
        assert drawn == pytest.approx(expected, abs=0.5)

    book.edit({"op": "cover", "title": "Roma 🇮🇹"})
    expect(page.locator(".cover .title")).to_contain_text("Roma")
    assert glyphs_by_font(page, ".cover .title text") == {"EB Garamond": 5, "Noto Emoji": 1}


def test_the_keyboard_moves_crops_and_removes_and_undo_survives_a_reload(book, visit):
    page = visit(book, "/albums/1")

    frame(page, 1).press("m")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    with saving(page):
        page.keyboard.press("Enter")
    assert book.pages() == [[3, 2], [1], [4, 5]]
    expect(leaf(page, 2).locator(frame(page, 1))).to_be_focused()
    page.keyboard.press("Enter")
    expect(button(page, "Crop")).to_be_focused()
    page.keyboard.press("Escape")
    expect(frame(page, 1)).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_label("Message")).to_be_focused()

    frame(page, 4).press("c")
    page.get_by_label("Zoom").fill("2")
    page.locator(".crop-window").press("ArrowRight")
    with saving(page):
        page.keyboard.press("Enter")
    cropped = book.book()["pages"][2]["frames"][0]
    assert cropped["zoom"] == 2
    assert cropped["crop"]["x"] + cropped["crop"]["width"] / 2 > 0.51

    expect(page.get_by_role("dialog")).to_be_hidden()
    with saving(page):
        frame(page, 5).press("Delete")
    assert book.pages() == [[3, 2], [1], [4]]
    page.reload()
    with saving(page):
        frame(page, 4).press("Control+z")
    assert book.pages() == [[3, 2], [1], [4, 5]]
    expect(button(page, "Redo")).to_be_enabled()
    with saving(page):
        page.keyboard.press("Control+Shift+z")
    assert book.pages() == [[3, 2], [1], [4]]


def test_the_cover_is_cropped_by_mouse_and_keyboard_and_no_page_with_it(book, visit):
    before = book.edit({"op": "cover", "photo": 1})
    page = visit(book, "/albums/1")
    photo = page.locator(".cover .frame")

    photo.dblclick(position={"x": 5, "y": 5})
    expect(page.locator(".crop-window")).to_be_focused()
    page.get_by_label("Zoom").fill("2")
    with saving(page):
        button(page, "Save").click()
    after = book.book()
    assert (after["cover"]["frames"][0]["zoom"], after["pages"]) == (2, before["pages"])
    expect(photo).to_be_focused()

    page.keyboard.press("c")
    expect(page.get_by_label("Zoom")).to_have_value("2")
    page.keyboard.press("Escape")
    button(page, "Crop the cover photo").press("Enter")
    with saving(page):
        button(page, "Automatic").click()
    assert book.book()["cover"] == before["cover"]


def test_pages_are_laid_out_again_titled_locked_added_and_removed(book, visit):
    page = visit(book, "/albums/1")
    before = book.book()["pages"][0]["frames"]
    words = "<img src=x onerror=alert(1)>"

    with saving(page):
        button(leaf(page, 1), "Try another layout").click()
    assert book.book()["pages"][0]["frames"] != before
    button(leaf(page, 1), "Edit text").click()
    page.get_by_label("Caption").fill(words)
    page.keyboard.type("\n\nAna")
    page.keyboard.press("Control+Enter")
    expect(leaf(page, 1).locator(".caption text")).to_have_text([words, "", "Ana"])
    leaf(page, 1).get_by_text("Ana").click()
    expect(page.get_by_label("Caption")).to_have_value(f"{words}\n\nAna")
    page.keyboard.press("Escape")
    button(leaf(page, 1), "Lock this page").click()
    expect(button(leaf(page, 1), "Try another layout")).to_be_disabled()

    button(page, "Add a page").click()
    expect(leaf(page, 4)).to_contain_text("Drag photos here")
    button(leaf(page, 2), "More").click()
    with saving(page):
        page.get_by_role("menuitem", name="Remove this page").click()
    assert book.pages() == [[1, 2], [4, 5], []]

    button(page, "Theme").click()
    with saving(page):
        page.locator("[name=theme][value=dark]").check()
    assert book.book()["theme"] == "dark"


def test_a_dialog_opened_while_an_edit_is_under_way_still_saves(book, visit):
    page, held = visit(book, "/albums/1"), []
    page.route("**/book/edits", lambda route: route.continue_() if held else held.append(route))
    button(leaf(page, 1), "Try another layout").click()
    button(leaf(page, 1), "Edit text").click()
    page.get_by_label("Caption").fill("In time")
    held[0].continue_()
    page.keyboard.press("Control+Enter")
    expect(leaf(page, 1).locator(".caption")).to_have_text("In time")


def test_a_range_of_photos_is_tagged_in_one_step_that_can_be_undone(server, visit):
    def tagged():
        return [p["number"] for p in server.call("GET", "/albums/1/photos") if p["people"]]

    page = visit(server, "/albums/1")
    tile(page, 2).press(" ")
    tile(page, 6).click(modifiers=["Shift"])
    tile(page, 4).click()
    button(page, "Tag").click()
    page.get_by_label("Name").fill("Zoë")
    page.keyboard.press("Enter")

    expect(tile(page, 6)).to_have_attribute("title", re.compile("Zoë"))
    assert tagged() == [2, 3, 5, 6]
    button(page.locator(".toolbar"), "Undo").click()
    expect(tile(page, 6)).not_to_have_attribute("title", re.compile("Zoë"))
    assert tagged() == []


def test_photos_leave_the_album_and_their_pages_after_a_question(book, visit):
    page = visit(book, "/albums/1")
    tile(page, 2).press(" ")
    button(page.locator(".selection-bar"), "More").click()
    page.get_by_role("menuitem", name="Remove from the album").click()
    button(page.get_by_role("dialog"), "Remove").click()

    expect(frame(page, 2)).to_have_count(0)
    expect(page.locator(".tile")).to_have_count(9)
    assert book.call("GET", "/photos")["total"] == 10


def test_a_second_tab_follows_and_cannot_overwrite_silently(book, visit):
    first, second = visit(book, "/albums/1"), visit(book, "/albums/1")
    button(leaf(second, 1), "Edit text").click()
    second.get_by_label("Title", exact=True).fill("Second")

    button(leaf(first, 1), "Edit text").click()
    first.get_by_label("Title", exact=True).fill("First")
    first.keyboard.press("Enter")
    expect(leaf(second, 1).locator(".title")).to_have_text(re.compile("first", re.I))

    button(second, "Save").click()
    expect(second.get_by_role("alert")).to_contain_text("changed in another window")
    assert book.book()["pages"][0]["title"] == "First"
    with saving(second):
        button(second, "Save").click()
    assert book.book()["pages"][0]["title"] == "Second"


def test_on_a_phone_taps_place_a_photo_and_a_long_press_drags_one(book, visit):
    page = visit(book, "/albums/1", phone=True)
    button(page, "Photos").tap()
    tile(page, 7).locator(".tick").tap()
    button(page.locator(".selection-bar"), "More").tap()
    page.get_by_role("menuitem", name="Choose a page").tap()
    button(leaf(page, 2), "Put here").tap()
    expect(frame(page, 7)).to_be_visible()
    assert book.pages() == [[1, 2], [3, 7], [4, 5]]

    screen = page.context.new_cdp_session(page)

    def touch(kind, target=None):
        points = [dict(zip("xy", point(target), strict=True))] if target else []
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", frame(page, 3))
    expect(page.locator(".ghost")).to_be_attached()
    touch("touchMove", frame(page, 5))
    expect(page.locator(".ghost")).to_have_text("Swap")
    with saving(page):
        touch("touchEnd")
    assert book.pages() == [[1, 2], [5, 7], [4, 3]]
    page.locator(".cover .frame").tap()
    expect(page.locator(".crop-stage")).to_be_visible()


def test_few_results_get_rows_and_more_a_strip_with_the_unplaced_in_gold(book, visit):
    page = visit(book, "/albums/1")
    for message in ("photos from 2024", "photos from 2023"):
        page.get_by_label("Message").fill(message)
        page.keyboard.press("Enter")
    rows, strip = page.locator(".rows li"), page.locator(".strip li")

    expect(strip.locator(".number")).to_have_text([str(number) for number in range(1, 9)])
    expect(strip.locator(".is-new .number")).to_have_text(["6", "7", "8"])
    expect(strip.locator(".new:visible")).to_have_text(["new"] * 3)
    outline = "element => getComputedStyle(element, '::after').borderTopColor"
    assert strip.locator(".is-new").first.evaluate(outline) == "rgb(227, 179, 65)"
    assert page.locator(".strip").evaluate("list => list.scrollWidth > list.clientWidth")

    expect(rows).to_have_count(2)
    button(rows.first, "Apply").click()
    expect(rows.locator(".is-new .number")).to_have_text(["10"])
    assert any(9 in photos for photos in book.pages())
    page.reload()
    expect(rows.locator(".is-new .number")).to_have_text(["10"])


def test_the_preflight_names_a_missing_original_and_holds_back_the_export(book, visit, tmp_path):
    with book.studio.library.transaction() as db:
        db.execute("UPDATE photos SET file = ? WHERE id = 3", (str(tmp_path / "gone.jpg"),))
    page = visit(book, "/albums/1")
    button(page, "Export").click()

    expect(page.locator(".findings .error")).to_contain_text("3")
    expect(button(page, "Download PDF")).to_be_disabled()


def test_a_missing_album_and_a_lost_connection_are_explained(book, visit):
    page = visit(book, "/albums/9")
    expect(page.get_by_role("alert")).to_contain_text("There is no album")

    page.goto(f"{book.url}/albums/1")
    page.route("**/book/edits", lambda route: route.abort())
    button(page, "Improve").click()
    expect(page.locator(".toast")).to_contain_text("cannot be reached")


@pytest.mark.parametrize(
    "options", [{}, {"phone": True, "color_scheme": "dark"}], ids=["desktop", "dark phone"]
)
def test_axe_finds_nothing_serious(book, visit, axe, options):
    for message in ("photos from 2024", "photos from 2023"):
        book.call("POST", "/albums/1/chat", text=message)
    book.edit({"op": "add_page"})
    page = visit(book, **options)

    def check(selector):
        expect(page.locator(selector).first).to_be_visible()
        assert axe(page) == [], selector

    def show(pane):
        if options:
            button(page, pane).click()

    def choose(name):
        if options:
            button(page.locator(".toolbar"), "More").click()
        page.get_by_role("menuitem" if options else "button", name=name).click()

    check(".wall")
    page.get_by_role("link", name="Trip").click()
    frame(page, 1).click()
    check(".action-bar")
    button(page, "Crop").click()
    check(".crop-stage")
    page.keyboard.press("Escape")
    for name, selector in (("Theme", ".themes"), ("Export", ".findings li, .findings .fine")):
        choose(name)
        check(selector)
        page.keyboard.press("Escape")
    show("Chat")
    check(".strip")
    show("Photos")
    tile(page, 1).press(" ")
    check(".selection-bar")
    tile(page, 1).press("Enter")
    check(".viewer")


def test_an_enlarged_photo_says_why_it_is_not_in_the_book(book, visit):
    book.edit({"op": "mark", "photos": [7], "mark": "never"})
    reasons = {why["photo"]: why["text"] for why in book.call("GET", "/albums/1/book/left-out")}
    page = visit(book, "/albums/1")

    tile(page, 6).click()
    expect(page.locator(".viewer .note")).to_have_text(reasons[6])
    page.keyboard.press("ArrowRight")
    expect(page.locator(".viewer .note")).to_have_text(reasons[7])
    assert reasons[6] != reasons[7]


def test_an_enlarged_photo_names_its_place_in_the_language_of_the_page(server, visit):
    library = server.studio.library
    with library.transaction() as db:
        db.execute("UPDATE photos SET place_id = ?", (store_place(library, locate(43.77, 11.25)),))
    page = visit(server, "/albums/1", locale="de-DE")
    tile(page, 2).click()
    expect(page.get_by_role("dialog")).to_contain_text("Florenz, Toskana, Italien")


def test_ticks_outlast_a_filter_and_the_move_of_another_photo(book, visit):
    page = visit(book, "/albums/1")
    ticked = page.locator('.tile[aria-selected="true"] .number')
    tile(page, 7).press(" ")
    page.get_by_text("New", exact=True).click()
    tile(page, 8).click(modifiers=["Shift"])
    expect(ticked).to_have_text(["7", "8"])
    drag(page, tile(page, 6), frame(page, 3))
    expect(ticked).to_have_text(["7", "8"])
