"""What a process keeps in memory follows the database, whoever changes it."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from tests.understanding import sample

from pliego._library.albums import overviews
from pliego._library.analysis_queue import Queue
from pliego._library.columns import Column, ids_in
from pliego._library.outlines import all_outlines
from pliego._library.store import DATABASE_NAME, Library
from pliego._search.filters import matching_ids
from pliego._search.understanding import understand

MODELS = SimpleNamespace(embedding_name="e", vision_name="v")
REQUESTS = (
    "all photos",
    "from 2023",
    "Rome",
    "from Iceland",
    "portraits",
    "5 stars",
    "newest first",
)
NEW_PHOTO = (
    "INSERT INTO photos (id, content_hash, file, width, height) VALUES (5000, 'n', '', 1, 2)"
)
STRIPES = "x'" + "00ff" * 32 + "'"
CHANGES = (
    NEW_PHOTO,
    f"{NEW_PHOTO}; INSERT INTO looks VALUES (5000, '', {STRIPES}, '')",
    "DELETE FROM photos WHERE id = 1",
    "DELETE FROM photos WHERE id = 7",
    "UPDATE photos SET taken = '2023-05-05T10:00:00' WHERE id = 3",
    "UPDATE photos SET taken = NULL, instant = NULL WHERE id = 4",
    "UPDATE photos SET place_id = 1 WHERE id = 7",
    "UPDATE photos SET rating = 5 WHERE id = 6",
    "UPDATE photos SET width = 1000 WHERE id = 1",
    "UPDATE photos SET file = '/p/Iceland/1.jpg' WHERE id = 1",
    "UPDATE photos SET file = '/p/a/6.jpg' WHERE id = 6",
    "DELETE FROM album_photos WHERE photo_id = 2",
    "UPDATE album_photos SET number = 99 WHERE photo_id = 2",
    "DELETE FROM album_photos WHERE photo_id = 2; INSERT INTO album_photos VALUES (1, 2, 8)",
    "INSERT INTO vectors (photo_id, model, vector) VALUES (2, 'e', '')",
    "DELETE FROM vectors",
    "INSERT OR REPLACE INTO described VALUES (1, 'another model')",
    "UPDATE described SET model = 'another model'",
    "INSERT OR REPLACE INTO analysis_failures VALUES (3, 'gone')",
    "DELETE FROM analysis_failures",
    f"INSERT OR REPLACE INTO looks VALUES (2, '', {STRIPES}, '')",
    "DELETE FROM looks",
)


@pytest.fixture
def album(library):
    album = sample.fill(library)
    library.db.executescript(f"""
        INSERT INTO vectors (photo_id, model, vector) VALUES (1, 'e', '');
        INSERT INTO described VALUES (1, 'v');
        INSERT INTO analysis_failures VALUES (5, 'gone');
        INSERT INTO looks VALUES (1, '', {STRIPES}, '');""")
    return album


def answers(library, album):
    found = [overviews(library), np.argwhere(all_outlines(library) > 0).tolist()]
    for scope in (None, album):
        found += [matching_ids(library, understand(library, r, scope), scope) for r in REQUESTS]
        queue = Queue(library, MODELS, scope and scope.id)
        for task in ("embed", "describe"):
            found += [queue.size(), queue.done(task), queue.waiting(task), queue.next(task, 3)]
    return found


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_by_another_process_shows_at_once(library, album, change):
    before = answers(library, album)
    code = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])"
    script = f"PRAGMA foreign_keys = ON; {change}"
    subprocess.run([sys.executable, "-c", code, library.home / DATABASE_NAME, script], check=True)

    assert answers(library, album) == answers(Library(library.home), album) != before


def test_what_was_rolled_back_is_forgotten(library, album):
    answers(library, album)
    with pytest.raises(KeyError), library.transaction() as db:
        db.execute("DELETE FROM photos WHERE id = 1")
        assert 1 not in ids_in(library) and 1 not in ids_in(library, album.id)
        answers(library, album)
        raise KeyError
    library.db.execute("DELETE FROM photos WHERE id = 2")  # takes the same turns again

    assert answers(library, album) == answers(Library(library.home), album)
    assert ids_in(library).tolist() == [1, 3, 4, 5, 6, 7]


def test_only_the_photos_that_changed_are_read_again(library, album):
    read = []
    library.db.create_function("noting", 1, lambda photo_id: read.append(photo_id) or photo_id)
    column = Column("noting(id)")
    column.by_id(library)
    read.clear()
    library.db.execute("UPDATE photos SET rating = 1 WHERE id = 3")

    assert column.of(library, np.array([3, 7, 99])).tolist() == [3, 7, 0]
    assert read == [3]


def test_the_queue_puts_wanted_photos_of_its_own_album_first(library, album):
    library.db.execute("DELETE FROM album_photos WHERE photo_id = 7")
    queue = Queue(library, MODELS, album.id)
    assert queue.next("describe", 8) == [2, 3, 4, 6]
    queue.want([7, 6, 5, 1])
    assert queue.next("describe", 8) == [6, 1, 2, 3, 4]
    assert (queue.size(), queue.done("describe"), queue.waiting("describe")) == (6, 0, 5)
