"""An edit or an export that is killed, or runs out of room, changes nothing."""

import signal

import pypdfium2
import pytest
from tests.album.made_up import make_album, shot
from tests.library.processes import dying_at, posix, start

from pliego._album import books
from pliego._library.photos import album_photos

pytestmark = posix

_DIE = "import os, signal\ndie = lambda *a, **k: os.kill(os.getpid(), signal.SIGKILL)\n"


@pytest.fixture
def album(library):
    album = make_album(library, [shot(n * 5, (900, 600), colour=(n * 20, 90, 0)) for n in range(8)])
    books.improve(library, album, pages=2)
    return album


def run(library, *arguments, before="pass"):
    process = start(library.home, *arguments, "--album", "Holiday", before=before)
    errors = process.communicate()[1]
    return process.returncode, errors


def state(library, album):
    return books.load(library, album), [photo.pages for photo in album_photos(library, album.id)]


@pytest.mark.parametrize("statement", ["DELETE FROM placements", "INSERT INTO placements"])
@pytest.mark.parametrize("edit", [("improve", "--pages", 4), ("undo",)])
def test_a_killed_edit_leaves_the_book_as_it_was(library, album, edit, statement):
    books.improve(library, album, pages=3)
    before = state(library, album)
    assert run(library, *edit, before=dying_at(statement, 1))[0] == -signal.SIGKILL
    assert state(library, album) == before
    assert run(library, *edit)[0] == 0
    assert state(library, album)[1] != before[1]


@pytest.mark.parametrize(
    ("before", "status"),
    [
        (_DIE + "import typst; typst.compile = typst.Compiler = die", -signal.SIGKILL),
        (_DIE + "os.replace = die", -signal.SIGKILL),
        ("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))", 1),
    ],
    ids=["while typesetting", "at the last moment", "out of room"],
)
def test_a_stopped_export_keeps_the_earlier_pdf(library, album, tmp_path, before, status):
    target = tmp_path / "book.pdf"
    target.write_bytes(b"the earlier one")
    stopped, errors = run(library, "export", "-o", target, before=before)
    assert stopped == status
    assert "Traceback" not in errors
    assert target.read_bytes() == b"the earlier one"
    assert run(library, "export", "-o", target)[0] == 0
    assert len(pypdfium2.PdfDocument(target)) == 4


@pytest.mark.parametrize(
    "before",
    [
        _DIE + "import typst; typst.Compiler = die",
        _DIE.replace("SIGKILL", "SIGTERM") + "import pypdf; pypdf.PdfWriter.write = die",
    ],
    ids=["killed while it works", "told to stop while it writes"],
)
def test_a_stopped_export_leaves_nothing_beside_its_target(library, album, tmp_path, before):
    folder = tmp_path / "desktop"
    folder.mkdir()
    stopped, errors = run(library, "export", "-o", folder / "book.pdf", before=before)
    assert stopped and "Traceback" not in errors
    assert not list(folder.iterdir())
