"""Dragging with a finger, on a tablet that shows the tray beside the book."""

from playwright.sync_api import expect
from tests.web.test_editor import button, frame, leaf, point, saving, tile


def test_only_a_finger_that_carries_a_photo_somewhere_changes_the_book(book, visit):
    page = visit(book, "/albums/1", phone=True, viewport={"width": 1024, "height": 768})
    screen, ghost = page.context.new_cdp_session(page), page.locator(".ghost")

    def touch(kind, **fingers):
        points = [
            {"id": ord(name), **dict(zip("xy", point(target), strict=True))}
            for name, target in fingers.items()
        ]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def hold(target):
        touch("Start", a=target)
        ghost.wait_for(state="attached")

    button(page, "Photos").tap()
    hold(tile(page, 1))
    touch("Move", a=tile(page, 5))
    touch("End")

    # Neither a redraw under the finger nor a second finger ends the drag.
    hold(frame(page, 1))
    book.edit({"op": "text", "page": 1, "field": "caption", "text": "Redrawn"})
    expect(leaf(page, 1)).to_contain_text("Redrawn")
    touch("Move", a=page.locator(".cover"))
    touch("Start", a=page.locator(".cover"), b=tile(page, 9))
    touch("End", b=tile(page, 9))
    touch("Move", a=frame(page, 3))
    expect(ghost).to_have_text("Swap")
    with saving(page):
        touch("End")
    assert book.pages() == [[3, 2], [1], [4, 5]]
