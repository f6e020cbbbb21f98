"""How time, memory and disk grow with the library, for all that needs no model.

python -m benchmarks.scale --library SOURCE --work FOLDER [--sizes 1000 10000 100000]

SOURCE is an analysed library. Larger ones are grown from it in FOLDER, and used again by later
runs. Each function takes a library's home and returns figures by label. Times are wall-clock, and
medians unless the label says otherwise. Whatever writes works on a copy of the database.
Memory is read from /proc, so this runs on Linux.
"""

import argparse
import io
import os
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import httpx
import numpy as np
from benchmarks import large, scrolling
from PIL import Image

from pliego._album import books, edits, view
from pliego._library.albums import album_by_name, create_album
from pliego._library.analysis_queue import Queue
from pliego._library.importer import import_upload
from pliego._library.store import DATABASE_NAME, Library
from pliego._search.filters import matching_ids
from pliego._search.query import Query
from pliego._search.understanding.warming import warm_up
from pliego._studio import Studio

Figures = dict[str, float]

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
# The peak that the system reports for a child process starts from its parent's.
_WITH_PEAK = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
from pliego._cli import main
main()"""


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
        figures[f"{label} (s)"] = statistics.median(_run(home, *arguments)[0] for _ in range(_RUNS))
    for label, arguments in {
        "`pliego photos`, all": ["photos", "--album", large.EVERYTHING, "--json"],
        "`pliego doctor`": ["doctor", "--no-repair"],
    }.items():
        figures[f"{label} (s)"], figures[f"{label} (MB)"] = _run(home, *arguments)
    return figures


def small_steps(home: Path) -> Figures:
    """What is done again and again, and so must not take longer in a larger library."""
    with _copy_of(home) as copy:
        studio = Studio(copy)
        library, analyst = studio.library, studio.analyst
        album, queue = album_by_name(library, large.EVERYTHING), Queue(library, analyst.models)
        with library.transaction() as db:
            db.execute("DELETE FROM described WHERE photo_id > (SELECT max(id) / 2 FROM photos)")

        def batch() -> None:
            """The queue's part in describing eight photos."""
            queue.next("embed", 1)
            for photo in queue.next("describe", 8):
                queue.put_description(photo.id, "A dog.")
            queue.done("describe"), queue.waiting("describe")

        figures = {
            "Queue, per batch of 8 (ms)": _median(batch),
            "Status (ms)": _median(analyst.status),
        }
        folder = copy / "new"
        folder.mkdir()
        for seed in range(10):
            (folder / f"{seed}.jpg").write_bytes(_jpeg(seed))
        adding = ("import", str(folder), "--album", large.EVERYTHING, "--no-analyse")
        figures["`pliego import --no-analyse`, 10 photos (s)"] = _run(copy, *adding)[0]
        target = create_album(library, "Uploads")
        uploads = [(f"{seed}.jpg", io.BytesIO(_jpeg(seed))) for seed in range(10, 25)]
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
    with _serving(home) as (url, pid), httpx.Client(base_url=url, trust_env=False) as client:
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
        peak = _peak_mb(Path(f"/proc/{pid}/status").read_text())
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


def _peak_mb(status: str) -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[-1]) * 1024 / 1e6


def _run(home: Path, *arguments: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of one command."""
    started = time.perf_counter()
    ended = subprocess.run(
        [sys.executable, "-c", _WITH_PEAK, *arguments],
        env=os.environ | {"PLIEGO_HOME": str(home)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        check=True,
    )
    return time.perf_counter() - started, _peak_mb(ended.stderr)


@contextmanager
def _serving(home: Path) -> Iterator[tuple[str, int]]:
    command = [sys.executable, "-m", "pliego", "serve", "--port", "0"]
    environment = os.environ | {"PLIEGO_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.findall(r"http://\S+", process.stdout.readline())[0], process.pid
        finally:
            process.terminate()


@contextmanager
def _copy_of(home: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=home.parent) as folder:
        with closing(sqlite3.connect(Path(folder, DATABASE_NAME))) as copy:
            Library(home).db.backup(copy)
        yield Path(folder)


def _jpeg(seed: int) -> bytes:
    """A small picture unlike any other, taken in one of the library's ten years."""
    pixels = np.random.default_rng(seed).integers(0, 256, (24, 32, 3), np.uint8)
    exif, stream = Image.Exif(), io.BytesIO()
    exif.get_ifd(0x8769)[0x9003] = f"{2016 + seed % 10}:06:{1 + seed:02} 12:00:00"
    Image.fromarray(pixels).resize((640, 480)).save(stream, "JPEG", exif=exif)
    return stream.getvalue()


def _grown(source: Path, work: Path, size: int) -> Path:
    if not (home := work / f"lib-{size}").exists():
        shutil.rmtree(growing := work / "growing", ignore_errors=True)
        large.grow(source, growing, size)
        growing.rename(home)
    return home


def main() -> None:
    parts = {part.__name__: part for part in (filters, commands, small_steps, server, disk)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, required=True, help="an analysed library")
    parser.add_argument("--work", type=Path, required=True, help="holds the grown libraries")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    homes = [_grown(arguments.library, arguments.work, size) for size in arguments.sizes]
    print("| Photos | " + " | ".join(f"{size:,}" for size in arguments.sizes) + " |")
    print("|---" + "|--:" * len(homes) + "|")
    for name in arguments.only:
        columns = [parts[name](home) for home in homes]
        for label in columns[0]:
            cells = (f"{float(f'{column[label]:.3g}'):,g}" for column in columns)
            print(f"| {label} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
