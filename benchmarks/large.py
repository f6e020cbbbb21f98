"""A library of any size, grown from an analysed one by replicating and perturbing its analyses.

python -m benchmarks.large SOURCE HOME PHOTOS

No model runs. The source's photos come first, with their own vectors, and replicas follow in
rounds. Dates, places, people, ratings and folders are made up for all of them.
"""

import argparse
import hashlib
import os
import random
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from pliego._library.albums import add_to_album, create_album
from pliego._library.gazetteer import locate
from pliego._library.people import tag_person
from pliego._library.places import store_place
from pliego._library.store import DATABASE_NAME, Library

EVERYTHING = "Everything"
SMALL_ALBUMS = {"Weekend": 40, "Summer": 200, "Family": 500}
PEOPLE = {"Omri": 0.2, "Ana": 0.2, "Ben": 0.05}  # the share of photos that each is in
# No position lies in these two, so only a folder's name or a caption finds them.
FOLDER_PLACE, CAPTION_PLACE = "Iceland", "Kyoto"

_COSINE = 0.97
_START, _YEARS = datetime(2016, 1, 1), 10
_PHOTOS_PER_OUTING = 25
_ROME = (41.9, 12.5)


def grow(source_home: Path, home: Path, photos: int) -> None:
    """Build a library of so many photos in the new folder `home`. The source is only read."""
    home.mkdir(parents=True)
    for name in (DATABASE_NAME, f"{DATABASE_NAME}-wal"):
        if (source_home / name).exists():
            shutil.copyfile(source_home / name, home / name)
    if (backdrop := source_home / "cache/backdrop").is_dir():
        shutil.copytree(backdrop, home / "cache/backdrop")
    library, rng = Library(home), random.Random(0)
    with library.transaction() as db:
        sources = _take_sources(db)
        copier = _Copier(source_home, library)
        for number, facts in enumerate(_made_up_facts(library, photos, rng)):
            copier.add(number + 1, sources[number % len(sources)], facts, number >= len(sources))
        _organise(library, photos, rng)
    library.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    library.close()


def _take_sources(db: sqlite3.Connection) -> list[dict[str, Any]]:
    """The analysed photos with their results. The tables are left empty."""
    rows = db.execute(
        "SELECT p.*, pixel_hash, outline, miniature, described.model AS described_by "
        "FROM photos p JOIN looks ON looks.photo_id = id "
        "LEFT JOIN described ON described.photo_id = id ORDER BY id"
    )
    vectors = "SELECT model, vector FROM vectors WHERE photo_id = ?"
    sources = [dict(row, vectors=db.execute(vectors, (row["id"],)).fetchall()) for row in rows]
    if not (sources := [source for source in sources if source["vectors"]]):
        raise SystemExit("The source library has no analysed photos.")
    for table in ("albums", "photos", "people", "places", "sqlite_sequence"):
        db.execute(f"DELETE FROM {table}")
    return sources


def _made_up_facts(library: Library, photos: int, rng: random.Random) -> Iterator[dict[str, Any]]:
    """Outings of one day and place each, in no order of time, as a real import has them."""
    for first in range(0, photos, _PHOTOS_PER_OUTING):
        outing = first // _PHOTOS_PER_OUTING
        day = _START + timedelta(days=rng.randrange(365 * _YEARS), hours=8)
        position = _ROME if outing % 5 == 0 else (rng.uniform(37, 54), rng.uniform(-8, 24))
        location = locate(*position) if outing % 5 < 3 else None
        place_id = store_place(library, location) if location else None
        title = f" {FOLDER_PLACE}" if outing % 20 == 3 else ""
        for shot in range(min(_PHOTOS_PER_OUTING, photos - first)):
            taken = day + timedelta(minutes=20 * shot, seconds=rng.randrange(600))
            dated = outing % 40 != 39
            yield {
                "folder": f"{day:%Y}/{day:%Y-%m-%d}{title}",
                "taken": taken.isoformat() if dated else None,
                "instant": int(taken.replace(tzinfo=UTC).timestamp()) if dated else None,
                "utc_offset": "+00:00" if dated else None,
                "lat": position[0] if location else None,
                "lon": position[1] if location else None,
                "place_id": place_id,
                "rating": rng.randint(1, 5) if rng.random() < 0.3 else None,
                "caption": f"A day in {CAPTION_PLACE}" if outing % 20 == 4 else None,
            }


class _Copier:
    def __init__(self, source_home: Path, library: Library) -> None:
        self._source_home, self._library = source_home, library
        self._noise = np.random.default_rng(0)
        self._originals: dict[int, Path] = {}
        self._cached = defaultdict(list)
        cache = source_home / "cache"
        for path in (*cache.glob("tokens/*/*/*.npy"), *cache.glob("thumbnails/*/*-320.jpg")):
            self._cached[path.name[:64]].append(path)

    def add(
        self, photo_id: int, source: dict[str, Any], facts: dict[str, Any], replica: bool
    ) -> None:
        db, key = self._library.db, source["content_hash"]
        if replica:
            key = hashlib.sha256(f"{key} {photo_id}".encode()).hexdigest()
        for path in self._cached[source["content_hash"]]:
            kind = path.parents[1].relative_to(self._source_home)
            _link(path, self._library.home / kind / key[:2] / (key + path.name[64:]))
        file = self._original(source, facts.pop("folder"), photo_id)
        stored, stat = self._library.stored_path(file), file.stat()
        kept = ("width", "height", "description", "quality", "sharpness", "screenshot")
        values = {name: source[name] for name in kept} | facts
        values |= {"id": photo_id, "content_hash": key, "file": stored}
        marks = ", ".join("?" * len(values))
        db.execute(f"INSERT INTO photos ({', '.join(values)}) VALUES ({marks})", [*values.values()])
        seen = (stored, photo_id, source["content_hash"], f"{stat.st_size}:{stat.st_mtime_ns}")
        db.execute("INSERT INTO files VALUES (?, ?, ?, ?, '{}')", seen)
        look = (photo_id, key[:32], source["outline"], source["miniature"])
        db.execute("INSERT INTO looks VALUES (?, ?, ?, ?)", look)
        for model, vector in source["vectors"]:
            db.execute(
                "INSERT INTO vectors (photo_id, model, vector) VALUES (?, ?, ?)",
                (photo_id, model, self._perturbed(vector) if replica else vector),
            )
        if source["described_by"]:
            db.execute("INSERT INTO described VALUES (?, ?)", (photo_id, source["described_by"]))

    def _original(self, source: dict[str, Any], folder: str, photo_id: int) -> Path:
        """One copy of each source's file, which its replicas link to."""
        original = self._source_home / os.fsdecode(source["file"])
        path = self._library.originals / folder / f"IMG_{photo_id:06}{original.suffix}"
        if first := self._originals.get(source["id"]):
            _link(first, path)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._originals[source["id"]] = shutil.copyfile(original, path)
        return path

    def _perturbed(self, blob: bytes) -> bytes:
        vector = np.frombuffer(blob, "<f2").astype(np.float32)
        vector /= np.linalg.norm(vector)
        aside = self._noise.standard_normal(len(vector), np.float32)
        aside -= (aside @ vector) * vector
        aside *= (1 - _COSINE**2) ** 0.5 / np.linalg.norm(aside)
        return (_COSINE * vector + aside).astype("<f2").tobytes()


def _link(source: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, path)
    except OSError:
        shutil.copyfile(source, path)


def _organise(library: Library, photos: int, rng: random.Random) -> None:
    ids = range(1, photos + 1)
    add_to_album(library, create_album(library, EVERYTHING).id, ids)
    for name, size in SMALL_ALBUMS.items():
        first = rng.randrange(max(1, photos - size))
        add_to_album(library, create_album(library, name).id, ids[first : first + size])
    guests = {f"Guest {one}{two}": 0.002 for one in "BDKLMNPRST" for two in "aeiou"}
    for name, share in (PEOPLE | guests).items():
        tag_person(library, name, rng.sample(ids, max(1, round(share * photos))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="an analysed library")
    parser.add_argument("home", type=Path, help="the new library's folder")
    parser.add_argument("photos", type=int)
    arguments = parser.parse_args()
    grow(arguments.source, arguments.home, arguments.photos)
