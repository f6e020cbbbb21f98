"""The pages of a library too large to be drawn whole."""

import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect
from tests.web.test_editor import tile

from pliego._library.albums import add_to_album

LAST = 5010


@pytest.fixture
def large(server):
    """Photos 11 and up follow the first ten in time, 50 to a day. All show the first one's file."""
    library = server.studio.library
    with library.transaction() as db:
        for number in range(11, LAST + 1):
            day, minute = divmod(number - 11, 50)
            taken = datetime(2025, 1, 1, 12) + timedelta(days=day, minutes=minute)
            db.execute(
                "INSERT INTO photos"
                " (id, content_hash, file, width, height, taken, instant, caption)"
                " SELECT ?1, ?1, file, width, height, ?2, strftime('%s', ?2), 'Shot ' || ?1"
                " FROM photos WHERE id = 1",
                (number, taken.isoformat()),
            )
        add_to_album(library, 1, range(11, LAST + 1))
    return server


def test_the_index_is_in_order_of_time(server):
    server.studio.library.db.executescript("""
        UPDATE photos SET taken = NULL WHERE id = 2;
        UPDATE photos SET taken = '1965-12-31T23:59:59' WHERE id = 9;
        UPDATE album_photos SET number = 11 WHERE photo_id = 1""")
    server.edit({"op": "tag", "person": "Ana", "photos": [11, 3]})

    days = {"1965-12-31": 1, "2023-06-01": 7, "2024-06-01": 1, None: 1}
    assert server.call("GET", "/albums/1/index") == {
        "ids": [9, 1, 3, 4, 5, 6, 7, 8, 10, 2],
        "numbers": [9, 11, 3, 4, 5, 6, 7, 8, 10, 2],
        "days": [{"day": day, "photos": count} for day, count in days.items()],
        "people": {"Ana": [3, 11]},
    }
    some = server.call("GET", "/albums/1/photos?number=11&number=1&number=3")
    assert [photo["id"] for photo in some] == [3, 1]
    empty = server.call("POST", "/albums", name="Empty")
    assert not any(server.call("GET", f"/albums/{empty['id']}/index").values())


def test_the_tray_reaches_and_ticks_photos_that_it_has_not_drawn(large, visit):
    page = visit(large, "/albums/1")
    tile(page, 1).press("End")
    expect(tile(page, LAST)).to_be_focused()
    expect(tile(page, LAST)).to_be_in_viewport()
    expect(tile(page, LAST)).to_have_attribute("title", f"Shot {LAST}")
    assert page.locator(".tile").count() < 150

    page.keyboard.press("ArrowUp")
    above, below = page.locator(".tile:focus").bounding_box(), tile(page, LAST).bounding_box()
    assert above["x"] == below["x"] and 0 < below["y"] - above["y"] < 1.2 * above["height"]
    page.locator(".day-name").last.click()
    expect(page.locator(".selection-bar")).to_contain_text("50 ")
    page.get_by_role("button", name="Select all").click()
    expect(page.locator(".selection-bar")).to_contain_text("5,010 ")


def test_the_tray_shows_a_description_that_comes_later(large, visit):
    page = visit(large, "/albums/1")
    expect(tile(page, 2)).to_have_attribute("title", "02.jpg")
    large.studio.analyst._everything.put_description(2, "A dog.")
    expect(tile(page, 2)).to_have_attribute("title", "A dog.")


def test_the_home_page_keeps_only_the_photos_near_the_screen(large, visit):
    page = visit(large)
    newest, oldest = page.get_by_alt_text(f"Shot {LAST}"), page.get_by_alt_text("01.jpg")
    expect(newest).to_be_visible()
    expect(page.locator(".timeline h3")).to_have_text(["April 2025"])
    page.locator(".stretch").last.scroll_into_view_if_needed()
    expect(oldest).to_be_visible()
    expect(newest).to_have_count(0)
    expect(page.locator(".timeline h3")).to_have_text(["June 2024", "June 2023"])
    assert page.locator("figure").count() <= 240

    oldest.click()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(f"Shot {LAST}"))
