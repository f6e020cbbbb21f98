"""How time, memory and disk grow with the library, for all that needs no model.

python -m benchmarks.scale --library SOURCE --work FOLDER [--sizes 1000 10000 100000]

SOURCE is an analysed library. Larger ones are grown from it in FOLDER, and used again by later
runs. Each function takes a library's home and returns figures by label. Times are wall-clock, and
medians unless the label says otherwise. Whatever writes works on a copy of the database.
"""

import io
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx
from benchmarks import large, scrolling, sizes
from benchmarks.sizes import Figures

from pliego._album import books, edits, view
from pliego._library.albums import album_by_name, create_album
from pliego._library.analysis_queue import Queue
from pliego._library.importer import import_upload
from pliego._library.store import DATABASE_NAME, Library
from pliego._search.filters import matching_ids
from pliego._search.query import Query
from pliego._search.understanding.warming import warm_up
from pliego._studio import Studio

REQUESTS = Path(__file__).parents[1] / "tests" / "understanding" / "requests"
FILTERS = (
    *("all photos", "photos from 2024", "photos from August", "not from 2019"),
    *("Omri without Ana", "photos with only Omri", "photos without Ben, oldest first"),
    *("unplaced portraits from Rome", "photos from Europe", "fotos de Italia sin Ana"),
    *(f"photos from {large.FOLDER_PLACE}", f"photos from {large.CAPTION_PLACE}"),
    *("at least 4 stars, newest first", "the sharpest photos", "the worst photos", "random photos"),
    "photos not from Iceland or Italy, without Ana, not in August, newest first",
)
_RUNS = 5


def filters(home: Path) -> Figures:
    """Through `Searcher.search`, in the whole library and in the album that holds all of it."""
    studio = Studio(home)
    library, searcher = studio.library, studio.searcher
    album = album_by_name(library, large.EVERYTHING)
    warm_up(library, album)

    def search(request: str, scope: object) -> None:
        if (result := searcher.search(request, scope)).route != "filter" or not result.ids:
            raise AssertionError(f"“{request}” is no filter, or finds nothing")

    runs = [
        [_ms(partial(search, request, scope)) for _ in range(_RUNS)]
        for request in FILTERS
        for scope in (None, album)
    ]
    medians = [statistics.median(times) for times in runs]
    lines = [line for path in sorted(REQUESTS.iterdir()) for line in path.open(encoding="utf-8")]
    readings = [_ms(partial(searcher.understand, line.split(" => ")[0], album)) for line in lines]
    return {
        "Filter, median request (ms)": statistics.median(medians),
        "Filter, slowest request (ms)": max(medians),
        "Filter, slowest single run (ms)": max(map(max, runs)),
        "Understanding a request (ms)": statistics.median(readings),
        "A dig's scope (ms)": _median(lambda: matching_ids(library, Query("", "en"), album)),
    }


def commands(home: Path) -> Figures:
    """Whole processes."""
    figures = {}
    for label, arguments in {
        "`pliego --help`": ["--help"],
        "`pliego search`, by date": ["search", "photos from 2024", "--json"],
        "`pliego search`, slowest filter": ["search", FILTERS[-1], "--album", large.EVERYTHING],
        "`pliego albums`": ["albums", "--json"],
    }.items():
        figures[f"{label} (s)"] = statistics.median(
            sizes.run(home, *arguments)[0] for _ in range(_RUNS)
        )
    for label, arguments in {
        "`pliego photos`, all": ["photos", "--album", large.EVERYTHING, "--json"],
        "`pliego doctor`": ["doctor", "--no-repair"],
    }.items():
        figures[f"{label} (s)"], figures[f"{label} (MB)"] = sizes.run(home, *arguments)
    return figures


def small_steps(home: Path) -> Figures:
    """What is done again and again, and so must not take longer in a larger library."""
    with sizes.copy_of(home) as copy:
        studio = Studio(copy)
        library, analyst = studio.library, studio.analyst
        album, queue = album_by_name(library, large.EVERYTHING), Queue(library, analyst.models)
        with library.transaction() as db:
            db.execute("DELETE FROM described WHERE photo_id > (SELECT max(id) / 2 FROM photos)")

        def batch() -> None:
            """The queue's part in describing eight photos."""
            queue.next("embed", 1)
            for photo_id in queue.next("describe", 8):
                queue.put_description(photo_id, "A dog.")
            queue.done("describe"), queue.waiting("describe")

        figures = {
            "Queue, per 8 photos (ms)": _median(batch),
            "Status (ms)": _median(analyst.status),
        }
        folder = sizes.new_photos(copy / "new", 10)
        adding = ("import", str(folder), "--album", large.EVERYTHING, "--no-analyse")
        figures["`pliego import --no-analyse`, 10 photos (s)"] = sizes.run(copy, *adding)[0]
        target = create_album(library, "Uploads")
        uploads = [(f"{seed}.jpg", io.BytesIO(sizes.jpeg(seed))) for seed in range(10, 25)]
        times = [_ms(partial(import_upload, library, *upload, target)) for upload in uploads]
        figures["One upload (ms)"] = statistics.median(times)
        numbers = iter(range(1, 1 + _RUNS))

        def place() -> None:
            change = books.apply(library, album, [edits.Place(photos=[next(numbers)])])
            view.view(library, album, change.saved)

        return figures | {"Placing a photo in the album of all (ms)": _median(place)}


def server(home: Path) -> Figures:
    """`pliego serve`, its listings, and its pages in Chromium."""
    album = album_by_name(Library(home), large.EVERYTHING)
    started = time.perf_counter()
    with sizes.serving(home) as (url, pid), httpx.Client(base_url=url, trust_env=False) as client:
        total = client.get("/api/status", timeout=60).raise_for_status().json()["photos"]
        figures = {"Server, until its first answer (s)": time.perf_counter() - started}
        time.sleep(5)  # it warms up in the background

        def get(path: str) -> None:
            client.get(f"/api{path}", timeout=60).raise_for_status()

        for label, path in {
            "albums": "/albums",
            "the last 200 photos": f"/photos?offset={total - 200}",
            "an album's index": f"/albums/{album.id}/index",
            "its book": f"/albums/{album.id}/book",
        }.items():
            figures[f"API, {label} (ms)"] = _median(partial(get, path))
        figures |= scrolling.pages(url, album.id)
        peak = sizes.peak_mb(Path(f"/proc/{pid}/status").read_text())
        return figures | {"Server, peak memory (MB)": peak}


def disk(home: Path) -> Figures:
    """A file with several names counts once for each, as it would without replicas."""
    (photos,) = Library(home).db.execute("SELECT count(*) FROM photos").fetchone()
    cached = sum(path.stat().st_size for path in (home / "cache").rglob("*") if path.is_file())
    return {
        "Database, per photo (KB)": (home / DATABASE_NAME).stat().st_size / photos / 1000,
        "Cache, per photo (KB)": cached / photos / 1000,
    }


def _ms(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def _median(work: Callable[[], object]) -> float:
    return statistics.median(_ms(work) for _ in range(_RUNS))


def main() -> None:
    parts = filters, commands, small_steps, server, disk
    arguments = sizes.options(__doc__, parts).parse_args()
    sizes.print_table(arguments, {part.__name__: part for part in parts})


if __name__ == "__main__":
    main()
