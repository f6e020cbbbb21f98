"""The keyboard keeps its place in the editor, and acts on what is highlighted."""

from playwright.sync_api import expect
from tests.web.test_editor import button, frame, leaf, saving, tile


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def save(page, *keys):
    with saving(page):
        press(page, *keys)


def test_the_keyboard_stays_on_or_beside_the_photo_that_it_edited(book, visit):
    page = visit(book, "/albums/1")
    frame(page, 4).focus()
    save(page, "t", "x", "Enter")
    expect(frame(page, 4)).to_be_focused()
    save(page, "c", "Tab", "ArrowRight", "Shift+Tab", "Enter")
    expect(frame(page, 4)).to_be_focused()
    save(page, "Delete")
    expect(frame(page, 5)).to_be_focused()
    with saving(page):
        button(page.locator(".toast"), "Undo").press("Enter")
    expect(frame(page, 5)).to_be_focused()
    save(page, "Enter", "Tab", "Tab", "Tab", "Enter")
    expect(frame(page, 4)).to_be_focused()
    save(page, "Delete")
    expect(button(leaf(page, 3), "More")).to_be_focused()

    tile(page, 7).click(modifiers=["Control"])
    with saving(page):
        button(page, "Place").press("Enter")
    expect(tile(page, 7)).to_be_focused()


def test_the_keyboard_stays_on_or_beside_the_page_that_it_edited(book, visit):
    page = visit(book, "/albums/1")
    button(leaf(page, 3), "Edit text").focus()
    save(page, "Enter", "x", "Enter")
    expect(button(leaf(page, 3), "Edit text")).to_be_focused()
    save(page, "Shift+Tab", "Enter")
    expect(button(leaf(page, 3), "Try another layout")).to_be_focused()
    save(page, "Tab", "Tab", "Enter")
    save(page, "Control+z")
    expect(button(leaf(page, 3), "Lock this page")).to_be_focused()

    press(page, "Tab", "Enter", "ArrowDown", "Enter")
    expect(button(leaf(page, 3), "Put here")).to_be_focused()
    press(page, "Escape")
    expect(button(leaf(page, 3), "More")).to_be_focused()
    press(page, "Enter", "ArrowDown", "Enter")
    save(page, "Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter")
    assert book.pages() == [[1, 2], [4, 5], [3]]
    expect(button(leaf(page, 2), "More")).to_be_focused()
    save(page, "Control+z")
    expect(button(leaf(page, 3), "More")).to_be_focused()
    save(page, "Enter", "ArrowUp", "Enter")
    assert book.pages() == [[1, 2], [3]]
    expect(button(leaf(page, 2), "More")).to_be_focused()


def test_the_keys_act_on_the_highlighted_photo_and_take_capitals(book, visit):
    page = visit(book, "/albums/1")
    highlighted = page.locator('.frame[aria-pressed="true"]')
    frame(page, 2).click()
    press(page, "ArrowRight")
    expect(highlighted).to_have_attribute("data-photo", "3")
    save(page, "Delete")
    assert book.pages() == [[1, 2], [], [4, 5]]

    frame(page, 4).click()
    frame(page, 5).click(button="right")
    expect(highlighted).to_have_attribute("data-photo", "4")
    save(page, "Delete")
    assert book.pages() == [[1, 2], [], [5]]

    for key, shown in (("C", ".crop-stage"), ("T", "[name=text]"), ("M", ".action-bar")):
        frame(page, 1).press(key)
        expect(page.locator(shown)).to_be_visible()
        press(page, "Escape")
    tile(page, 1).press("Control+A")
    expect(page.locator(".selection-bar")).to_contain_text("10 selected")
