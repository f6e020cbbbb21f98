"""Kills, full disks and two processes, with the real command."""

import io
import json
import os
import shutil
import signal
import sqlite3
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from tests.library.making import ROME, archive, bring, listed, photo, scene, write, xmp
from tests.library.processes import dying_at, posix, start_import

from pliego._errors import PliegoError
from pliego._library import store
from pliego._library.albums import create_album
from pliego._library.backup import back_up
from pliego._library.doctor import examine
from pliego._library.importer import import_upload
from pliego._library.photos import count_photos
from pliego._library.pictures import open_picture, thumbnail
from pliego._library.store import DATABASE_NAME, Library

COUNT = 40


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Bursts of two, of which one frame has a position and the other a sidecar."""
    folder = tmp_path_factory.mktemp("photos")
    for n in range(COUNT):
        taken = f"2024-08-10T10:{n // 2:02}:0{n % 2}"
        photo(folder / f"{n}.jpg", scene(n // 2), taken, at=None if n % 2 else ROME)
        if n % 2:
            write(folder / f"{n}.xmp", xmp(people=["Ana"], rating=3))
    return folder


@pytest.fixture(scope="module")
def undisturbed(folder, tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("undisturbed"))
    bring(library, folder)
    return contents(library)


def contents(library):
    return [replace(one, file=one.file.name) for one in listed(library).values()]


@posix
def test_an_import_killed_in_each_phase_resumes_to_the_same_result(folder, undisturbed, tmp_path):
    home = tmp_path / "library"
    for moment in (
        ("CREATE TABLE albums", 1),  # within the first migration
        ("CREATE TABLE vectors", 1),  # between migrations
        ("INTO album_photos", 7),  # between a photo and its number
        ("INTO place_names", 3),
        ("SET burst", 9),
    ):
        process = start_import(home, folder, before=dying_at(*moment))
        process.communicate()
        assert process.returncode == -signal.SIGKILL, moment

    library = Library(home)
    assert bring(library, folder).already_there == COUNT
    assert contents(library) == undisturbed
    assert examine(library) == []


@posix
def test_unpacking_killed_from_outside_resumes(folder, undisturbed, library, tmp_path):
    zipped = archive(
        tmp_path / "a.zip", {path.name: path.read_bytes() for path in folder.iterdir()}
    )
    for started in (library.originals.exists, lambda: count_photos(library) >= 5):
        process = start_import(library.home, zipped)
        while not started() and process.poll() is None:
            time.sleep(0.001)
        process.kill()
        process.communicate()
        assert process.returncode == -signal.SIGKILL

    bring(library, zipped)
    assert contents(library) == undisturbed
    assert examine(library) == []


@posix
def test_running_out_of_room_gives_a_message_and_resumes(folder, undisturbed, library):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000))"
    process = start_import(library.home, folder, before=limit)
    _, errors = process.communicate()

    assert process.returncode == 1
    assert "import again" in errors and "Traceback" not in errors
    assert 0 < count_photos(library) < COUNT
    bring(library, folder)
    assert contents(library) == undisturbed


def test_a_full_database_says_that_the_disk_is_full(folder, library):
    create_album(library, "Trip")
    library.db.execute("PRAGMA max_page_count = 1")

    with pytest.raises(PliegoError, match="disk is full"):
        bring(library, folder)
    assert library.db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"


def test_two_processes_import_into_one_new_library(folder, undisturbed, tmp_path):
    processes = [start_import(tmp_path, folder) for _ in range(2)]
    reports = [json.loads(process.communicate()[0]) for process in processes]

    assert sum(report["added"] for report in reports) == COUNT
    assert contents(Library(tmp_path)) == undisturbed


def test_uploads_of_one_name_at_once_are_all_kept(folder, library):
    album, files = create_album(library, "Trip"), sorted(folder.glob("*.jpg"))[:12]

    def send(path):
        return import_upload(library, "image.jpg", io.BytesIO(path.read_bytes()), album).added

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(send, files)) == 12
    assert examine(library) == []


def test_a_library_from_a_newer_version_is_refused_untouched(library):
    library.db.execute("PRAGMA user_version = 999")
    library.close()
    (library.home / "migration.lock").unlink(missing_ok=True)
    before = {path: path.read_bytes() for path in library.home.iterdir()}

    with pytest.raises(PliegoError, match="newer Pliego"):
        Library(library.home)
    assert {path: path.read_bytes() for path in library.home.iterdir()} == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    path = write(tmp_path / DATABASE_NAME, "not a database, " * 100)

    with pytest.raises(PliegoError, match="restore it from a backup"):
        Library(tmp_path)
    assert path.read_text() == "not a database, " * 100


@pytest.mark.parametrize("index", ["photo_text", "photo_labels"])
def test_the_doctor_rebuilds_an_index_of_words(library, index):
    library.db.executescript(f"""
        INSERT INTO photos (content_hash, file, width, height, caption)
        VALUES ('', '', 1, 1, 'Oslo');
        INSERT INTO {index} ({index}) VALUES ('delete-all');""")

    assert "Outdated index of captions" in [finding.problem for finding in examine(library)]
    assert len(library.db.execute(f"SELECT rowid FROM {index}('oslo')").fetchall()) == 1


FORMATS = sorted((Path(__file__).parent / "files").glob("format-*.zip"))


def test_the_current_format_has_a_fixture():
    newest = max(store._MIGRATIONS.glob("*.sql")).name[:4]

    assert FORMATS[-1].stem == f"format-{newest}", (
        "run: python -m tests.library.make_format_fixture"
    )


@pytest.mark.parametrize("fixture", FORMATS, ids=lambda path: path.stem)
def test_every_released_format_opens(fixture, library, tmp_path):
    with zipfile.ZipFile(fixture) as zipped:
        zipped.extractall(tmp_path / "old")
    old = Library(tmp_path / "old")

    def columns(of):
        query = "SELECT m.name, c.name FROM sqlite_schema m, pragma_table_info(m.name) c"
        return sorted(map(tuple, of.db.execute(query)))

    assert columns(old) == columns(library), "a released migration was edited"
    first, second = listed(old).values()
    assert (first.number, first.people, first.rating, second.place[:4]) == (1, ("Zoë",), 4, "Rome")
    assert open_picture(thumbnail(old, first, 320)).size == (96, 72)
    assert examine(old) == []
    assert (
        old.db.execute("SELECT rowid FROM photo_labels('morning walk')").fetchone()[0] == first.id
    )


def test_a_backup_taken_during_an_import_is_a_whole_library(folder, library, tmp_path):
    zipped = archive(
        tmp_path / "a.zip", {path.name: path.read_bytes() for path in folder.iterdir()}
    )
    write(library.home / "settings.toml", "# mine")
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(bring, library, zipped)
        while count_photos(library) < 3 and not running.done():
            time.sleep(0.001)
        made = back_up(library, tmp_path / "copy")
    library.close()
    shutil.rmtree(library.home)

    copy = Library(made.folder)
    assert all(finding.state == "repaired" for finding in examine(copy))
    assert len(listed(copy)) == made.photos >= 3
    assert (copy.home / "settings.toml").read_text() == "# mine"


def test_a_backup_overwrites_nothing(library, tmp_path):
    write(tmp_path / "taken/mine.txt", "mine")

    with pytest.raises(PliegoError, match="already exists"):
        back_up(library, tmp_path / "taken")
    with pytest.raises(PliegoError, match="outside the library"):
        back_up(library, library.home / "copy")


def test_the_doctor_repairs_what_can_be_made_again(folder, undisturbed, library):
    bring(library, folder)
    with closing(sqlite3.connect(library.home / DATABASE_NAME)) as db:
        db.executescript("""
            INSERT INTO album_photos VALUES (1, 999, 999);
            INSERT INTO photo_text (photo_text) VALUES ('delete-all');
            UPDATE albums SET last_number = 1;
            DELETE FROM places;
            DELETE FROM looks WHERE photo_id = 3;
            UPDATE photos SET best_of_burst = 0 WHERE id > 20;""")
    damaged = thumbnail(library, listed(library)["9.jpg"], 320)
    damaged.write_bytes(damaged.read_bytes()[:500])
    os.utime(write(library.originals / "left.partial", "half"), (0, 0))
    running = write(library.originals / "running.partial", "half")

    assert {finding.state for finding in examine(library, repair=False)} == {"repairable"}
    assert [finding.state for finding in examine(library)] == ["repaired"] * 8
    assert examine(library) == []
    assert contents(library) == undisturbed
    assert [*library.originals.iterdir()] == [running]


def test_the_doctor_names_lost_originals_and_forgets_nothing(library, tmp_path):
    shutil.copy(photo(tmp_path / "in/a.jpg"), tmp_path / "in/copy.jpg")
    bring(library, tmp_path / "in", photo(tmp_path / "b.jpg"))
    bring(library, archive(tmp_path / "c.zip", {"c.jpg": photo(tmp_path / "c.jpg").read_bytes()}))
    a, b, c = listed(library).values()
    a.file.unlink()
    b.file.unlink()
    c.file.write_bytes(b"rot")

    found = [(finding.state, finding.files) for finding in examine(library)]
    assert found == [("repaired", ()), ("needs you", (str(b.file),)), ("needs you", (str(c.file),))]
    assert list(listed(library)) == ["copy.jpg", "b.jpg", "c.jpg"]


def test_the_doctor_reports_a_damaged_database(folder, library):
    bring(library, folder)
    (page,) = library.db.execute(
        "SELECT rootpage FROM sqlite_schema WHERE name = 'files'"
    ).fetchone()
    library.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    library.close()
    with (library.home / DATABASE_NAME).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))

    (finding,) = examine(Library(library.home))
    assert (finding.state, "backup" in finding.advice) == ("needs you", True)
