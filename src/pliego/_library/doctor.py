"""Checking a library, and repairing what can be made again. It never removes a photo."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pliego._disk import PARTIAL_SUFFIX
from pliego._errors import PliegoError
from pliego._library.bursts import write_burst
from pliego._library.intake.catalog import reachable_copy, write_pixels
from pliego._library.intake.keeping import hash_file
from pliego._library.intake.reading import read_pixels
from pliego._library.likeness import MINIATURE_BYTES
from pliego._library.names import printable
from pliego._library.settling import settle, unsettle
from pliego._library.store import DATABASE_NAME, Library
from pliego._progress import Progress, Step, silent

_TEXT_INDEXES = ("photo_text", "photo_labels")
_ABANDONED_AFTER_S = 600  # a younger partial file may belong to an import that is running


@dataclass(frozen=True, slots=True)
class Finding:
    problem: str
    count: int
    state: Literal["repaired", "repairable", "needs you"]
    advice: str = ""
    files: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Fault:
    problem: str
    items: Sequence[object]
    repair: Callable[[], object] | None = None
    advice: str = ""


def examine(library: Library, progress: Progress = silent, *, repair: bool = True) -> list[Finding]:
    """What is wrong, in the order checked. An empty list means that the library is sound."""
    findings = []
    try:
        for fault in _faults(library, progress):
            if fault.items:
                if repair and fault.repair:
                    fault.repair()
                findings.append(_finding(fault, repair))
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError as error:
        advice = f"Restore {DATABASE_NAME} from a backup ({error})."
        findings.append(Finding("Damaged database", 1, "needs you", advice))
    return findings


def _finding(fault: _Fault, repaired: bool) -> Finding:
    if fault.repair:
        return Finding(fault.problem, len(fault.items), "repaired" if repaired else "repairable")
    files = tuple(printable(item) for item in fault.items if isinstance(item, Path))
    return Finding(fault.problem, len(fault.items), "needs you", fault.advice, files)


def _faults(library: Library, progress: Progress) -> Iterator[_Fault]:
    """Lazily, so that each check sees the repairs before it."""
    yield from _database(library)
    yield from _originals(library, progress)
    yield from _derived(library)
    yield from _leftovers(library)


def _database(library: Library) -> Iterator[_Fault]:
    db = library.db

    def damage() -> list[str]:
        lines = (row[0] for row in db.execute("PRAGMA integrity_check").fetchall())
        return [line for line in lines if line != "ok" and "FTS5" not in line]

    def reindex() -> None:
        db.execute("REINDEX")
        if remaining := damage():
            raise sqlite3.DatabaseError(" ".join(remaining[0].split()))

    yield _Fault("Damaged entries in the database", damage(), reindex)
    outdated = [index for index in _TEXT_INDEXES if not _is_current(library, index)]

    def rebuild() -> None:
        for index in outdated:
            db.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")

    yield _Fault("Outdated index of captions", outdated, rebuild)

    dangling = db.execute("PRAGMA foreign_key_check").fetchall()
    yield _Fault("Records of things that are gone", dangling, lambda: _drop_dangling(library))

    highest = "(SELECT max(number) FROM album_photos WHERE album_id = albums.id)"
    yield _Fault(
        "Albums that would reuse a photo's number",
        db.execute(f"SELECT id FROM albums WHERE last_number < {highest}").fetchall(),
        lambda: db.execute(
            f"UPDATE albums SET last_number = {highest} WHERE last_number < {highest}"
        ),
    )


def _is_current(library: Library, index: str) -> bool:
    try:
        library.db.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        return False
    return True


def _drop_dangling(library: Library) -> None:
    with library.transaction() as db:
        for table, key in {(row[0], row[3]) for row in db.execute("PRAGMA foreign_key_check")}:
            links = db.execute(f"PRAGMA foreign_key_list({table})").fetchall()
            links = [link for link in links if link["id"] == key]
            parent = links[0]["table"]
            primary = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
            targets = [link["to"] for link in links if link["to"]]
            targets = targets or [row[0] for row in db.execute(primary, (parent,))]
            ours = ", ".join(link["from"] for link in links)
            lost = f"({ours}) NOT IN (SELECT {', '.join(targets)} FROM {parent})"
            lost += f" AND {links[0]['from']} IS NOT NULL"
            if table == "photos":  # its place, which is looked up again
                db.execute(f"INSERT OR IGNORE INTO unsettled SELECT id FROM photos WHERE {lost}")
                db.execute(f"UPDATE photos SET {ours} = NULL WHERE {lost}")
            else:
                db.execute(f"DELETE FROM {table} WHERE {lost}")


def _originals(library: Library, progress: Progress) -> Iterator[_Fault]:
    rows = library.db.execute(
        "SELECT id, file, file_hash FROM photos LEFT JOIN files ON path = file AND photo_id = id"
    ).fetchall()
    moved, missing, altered = [], [], []
    for done, row in enumerate(rows, 1):
        path = library.full_path(row["file"])
        if not os.access(path, os.R_OK):
            if copy := reachable_copy(library, row["id"], row["file"]):
                moved.append((copy, row["id"]))
            else:
                missing.append(path)
        # Only the library's own files are hashed: their owner is free to edit the others.
        elif path.is_relative_to(library.originals) and row["file_hash"] != hash_file(path):
            altered.append(path)
        progress(Step("check", done, len(rows)))
    yield _Fault(
        "Originals that are missing, but have a copy",
        moved,
        lambda: library.db.executemany("UPDATE photos SET file = ? WHERE id = ?", moved),
    )
    advice = "Connect their disk, or import the folder that they moved to. Nothing is forgotten."
    yield _Fault("Originals out of reach", missing, advice=advice)
    advice = "Restore them from a backup, or import them again if the change was yours."
    yield _Fault("Uploaded originals that have changed", altered, advice=advice)


def _derived(library: Library) -> Iterator[_Fault]:
    db = library.db
    unmeasured = db.execute(
        "SELECT id, file, content_hash FROM photos LEFT JOIN looks ON photo_id = id "
        "WHERE quality IS NULL OR length(miniature) IS NOT ?",
        (MINIATURE_BYTES,),
    ).fetchall()
    unmeasured = [row for row in unmeasured if os.path.isfile(library.full_path(row["file"]))]
    unreadable: list[Path] = []

    def measure() -> None:
        for photo_id, file, content_hash in unmeasured:
            try:
                pixels = read_pixels(library, library.full_path(file), content_hash)
            except PliegoError:
                unreadable.append(library.full_path(file))
                continue
            with library.transaction():
                write_pixels(db, photo_id, content_hash, pixels)
                unsettle(library, photo_id)

    yield _Fault("Photos without a quality score", unmeasured, measure)
    yield _Fault("Originals that cannot be read", unreadable, advice="Restore them from a backup.")

    bursts = db.execute(
        "SELECT group_concat(id) FROM photos WHERE burst IS NOT NULL GROUP BY burst "
        "HAVING count(*) < 2 OR total(best_of_burst) != 1"
    ).fetchall()

    def choose_again() -> None:
        for (members,) in bursts:
            write_burst(library, [int(photo_id) for photo_id in members.split(",")])

    yield _Fault("Bursts without one best frame", bursts, choose_again)
    waiting = db.execute("SELECT photo_id FROM unsettled").fetchall()
    yield _Fault("Photos still waiting for their place and burst", waiting, lambda: settle(library))


def _leftovers(library: Library) -> Iterator[_Fault]:
    def deleting(problem: str, paths: list[Path]) -> _Fault:
        def delete() -> None:
            for path in paths:
                path.unlink(missing_ok=True)

        return _Fault(problem, paths, delete)

    partial = (*library.originals.glob(f"*{PARTIAL_SUFFIX}"), *library.cache.rglob("*.part*"))
    yield deleting("Files left by work that was stopped", [*filter(_is_abandoned, partial)])
    thumbnails = (library.cache / "thumbnails").rglob("*.jpg")
    yield deleting("Damaged thumbnails", [path for path in thumbnails if not _is_whole_jpeg(path)])


def _is_abandoned(path: Path) -> bool:
    try:
        return time.time() - path.stat().st_mtime > _ABANDONED_AFTER_S
    except OSError:
        return False


def _is_whole_jpeg(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            start = stream.read(2)
            stream.seek(-2, os.SEEK_END)
            return (start, stream.read()) == (b"\xff\xd8", b"\xff\xd9")
    except OSError:
        return False
