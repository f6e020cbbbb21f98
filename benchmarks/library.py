"""Import speed, burst grouping and blur detection.

python benchmarks/library.py ../shared
"""

import argparse
import itertools
import json
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from pliego._library.albums import create_album
from pliego._library.importer import import_paths
from pliego._library.photos import album_photos
from pliego._library.store import Library


@contextmanager
def timed(label, count=1):
    start = time.process_time()
    yield
    print(f"{label}: {1000 * (time.process_time() - start) / count:.2f} ms of CPU", flush=True)


def imported(home, *folders):
    library, count = (
        Library(home),
        sum(1 for folder in folders for _ in folder.rglob("*.[jJ]*[gG]")),
    )
    album = create_album(library, "All")
    for label in ("import", "import again"):
        with timed(f"{home.name}: {label}, per photo", count):
            import_paths(library, folders, album)
    return album_photos(library, album.id)


def grouped_pairs(photos):
    in_bursts = [photo for photo in photos if photo.burst]
    return {
        frozenset((one.file.name, other.file.name))
        for one, other in itertools.combinations(in_bursts, 2)
        if one.burst == other.burst
    }


def real_photos(shared, scratch):
    photos = imported(scratch / "bursts", shared / "bursts/photos")
    groups = json.loads((shared / "bursts/groups.json").read_bytes())["groups"]

    def pairs(kinds):
        names = ([Path(f).name for f in g["files"]] for g in groups if g["kind"] in kinds)
        return {frozenset(pair) for group in names for pair in itertools.combinations(group, 2)}

    found, wanted = grouped_pairs(photos), pairs({"burst", "edit"})
    wrong = found - wanted - pairs({"loose"})
    print(f"pairs grouped: {len(found & wanted)} of {len(wanted)}; wrongly: {len(wrong)}")
    best = {Path(group["best"]).name for group in groups if group["best"]}
    chosen = {photo.file.name for photo in photos if photo.best_of_burst}
    print(f"best frame: {len(chosen & best)} of {len(best)}")
    spoilt = [photo for photo in photos if photo.file.stem.endswith(("_F", "_M"))]
    print(f"blurred on purpose and found: {sum(p.blurred for p in spoilt)} of {len(spoilt)}")

    photos = imported(scratch / "unrelated", shared / "search-bench/photos", shared / "trip")
    print(
        f"among {len(photos)} unrelated photos: {len(grouped_pairs(photos))} pairs grouped, ",
        end="",
    )
    print(f"{sum(photo.blurred for photo in photos)} called blurred")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds bursts/, search-bench/ and trip/")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        real_photos(arguments.shared, Path(scratch))
