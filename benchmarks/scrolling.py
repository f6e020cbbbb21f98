"""How quickly the pages open and how evenly they scroll, in Chromium. `scale` runs this."""

import shutil
import statistics
import time

from playwright.sync_api import Browser, sync_playwright

_FRAMES = 300
_STEP_PX = 50  # a frame, which is 3,000 pixels a second: a brisk flick
_SHOWS_A_PICTURE = """(pictures) => [...document.querySelectorAll(pictures)].some((picture) => {
    const { top, bottom } = picture.getBoundingClientRect();
    return picture.naturalWidth > 0 && bottom > 0 && top < innerHeight;
})"""
_SCROLL = """async (scroller, [frames, step]) => {
    const times = [];
    for (let frame = 0; frame <= frames; frame++) {
        times.push(await new Promise(requestAnimationFrame));
        scroller.scrollBy({ top: step, behavior: "instant" });
    }
    return times.slice(1).map((time, frame) => time - times[frame]);
}"""
_TO_MIDDLE = "(box) => box.scrollTo({top: box.scrollHeight / 2, behavior: 'instant'})"
_BYTES = "performance.getEntriesByType('resource').reduce((sum, r) => sum + r.transferSize, 0)"


def pages(url: str, album_id: int) -> dict[str, float]:
    """Figures for a server's pages, each opened with an empty cache in a 1440 × 900 window."""
    chromium = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    figures = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        browser.new_page().goto(f"{url}/settings")  # a browser's first page is slow
        for name, (path, pictures, scroller) in {
            "Home": ("/", ".timeline img", "html"),
            "Results": ("/?q=all+photos", ".wall img", "html"),
            "Tray": (f"/albums/{album_id}", ".tile img", ".tray-scroll"),
        }.items():
            measured = _page(browser, url + path, pictures, scroller)
            figures |= {f"{name}, {label}": value for label, value in measured.items()}
    return figures


def _page(browser: Browser, url: str, pictures: str, scroller: str) -> dict[str, float]:
    page = browser.new_page(viewport={"width": 1440, "height": 900}, locale="en-GB")
    page.goto(url)
    page.wait_for_function(_SHOWS_A_PICTURE, arg=pictures)
    figures = {"first picture (s)": page.evaluate("performance.now()") / 1000}
    page.wait_for_timeout(1500)
    figures["loaded at rest (MB)"] = page.evaluate(_BYTES) / 1e6
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    frames = page.locator(scroller).evaluate(_SCROLL, [_FRAMES, _STEP_PX])
    metrics = {one["name"]: one["value"] for one in tools.send("Performance.getMetrics")["metrics"]}
    figures["the page's CPU time per frame (ms)"] = 1000 * metrics["TaskDuration"] / _FRAMES
    figures["95th percentile of frames (ms)"] = statistics.quantiles(frames, n=20)[-1]
    figures["longest frame (ms)"] = max(frames)
    figures["elements after scrolling"] = page.locator("*").count()
    started = time.perf_counter()
    page.locator(scroller).evaluate(_TO_MIDDLE)
    page.wait_for_function(_SHOWS_A_PICTURE, arg=pictures)
    figures["picture after a jump to the middle (s)"] = time.perf_counter() - started
    page.close()
    return figures
