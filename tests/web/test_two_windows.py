"""An edit that is being made follows its page while another client changes the book."""

import pytest
from playwright.sync_api import expect
from tests.web.test_editor import button, frame, leaf, point, saving


def remove_elsewhere(book, page, number):
    pages = book.edit({"op": "remove_page", "pages": [number]})["pages"]
    expect(page.locator("[data-page]")).to_have_count(len(pages))


def choose(page, number, name):
    button(leaf(page, number), "More").click()
    page.get_by_role("menuitem", name=name, exact=True).click()


@pytest.fixture
def longer(book):
    book.edit(*({"op": "add_page", "photos": [photo]} for photo in (6, 7, 8)))
    return book


def test_typed_text_follows_its_page_or_stays_in_the_dialog(longer, visit):
    page = visit(longer, "/albums/1")
    button(leaf(page, 3), "Edit text").click()
    page.get_by_label("Title", exact=True).fill("Mine")
    remove_elsewhere(longer, page, 2)
    expect(page.get_by_role("dialog")).to_have_accessible_name("Page 2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("changed in another window")
    with saving(page):
        page.keyboard.press("Enter")
    assert [one["photos"] for one in longer.book()["pages"] if one["title"]] == [[4, 5]]

    button(leaf(page, 3), "Edit text").click()
    page.get_by_label("Title", exact=True).fill("Orphan")
    remove_elsewhere(longer, page, 3)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("This page is no longer in the book")
    expect(page.get_by_label("Title", exact=True)).to_have_value("Orphan")
    assert [one["title"] for one in longer.book()["pages"]] == ["", "Mine", "", ""]


def test_a_carried_dragged_or_waiting_page_stays_the_same_page(longer, visit):
    page = visit(longer, "/albums/1")
    choose(page, 3, "Move this page")
    remove_elsewhere(longer, page, 2)
    with saving(page):
        button(leaf(page, 1), "Put here").click()
    assert longer.pages() == [[4, 5], [1, 2], [6], [7], [8]]

    leaf(page, 3).locator(".folio").hover()
    page.mouse.down()
    page.mouse.move(*point(frame(page, 6)))
    remove_elsewhere(longer, page, 2)
    frame(page, 4).hover()
    with saving(page):
        page.mouse.up()
    assert longer.pages() == [[6], [4, 5], [7], [8]]

    held = []
    page.route("**/book/edits", lambda route: route.continue_() if held else held.append(route))
    choose(page, 1, "Remove this page")
    choose(page, 2, "Remove this page")
    held[0].continue_()
    expect(page.locator("[data-page]")).to_have_count(2)
    assert longer.pages() == [[7], [8]]

    choose(page, 1, "Move this page")
    remove_elsewhere(longer, page, 1)
    expect(page.locator(".action-bar")).to_be_hidden()


def test_a_page_is_found_again_only_where_there_is_no_doubt(empty, visit):
    # A letter is a photo and a dash an empty page. The second page is the one to follow.
    cases = [
        ("a bc d", "d a cb", 3),
        ("a bc d", "a b d", 2),
        ("a bc d", "e a bcf d", 3),
        ("a b c", "a - bc", None),
        ("a bc d", "a d", None),
        ("a bc d", "a ef d", None),
        ("a - b -", "c a - b -", 3),
        ("a - b -", "a b -", None),
        ("a - b", "a c b", 2),
        ("a - -", "a - - -", 2),
        ("a b", "", None),
    ]
    found = visit(empty, "/static/css/base.css").evaluate(
        """async (cases) => {
            const { followPage } = await import("/static/js/editor/renumbering.js");
            const pages = (text) => text.split(" ").filter(Boolean).map((word, at) => {
                const photos = [...word.replace("-", "")];
                return { number: at + 1, photos, frames: photos };
            });
            return cases.map(([before, after]) => followPage(pages(before), pages(after), 2));
        }""",
        cases,
    )
    assert found == [number for *_, number in cases]
