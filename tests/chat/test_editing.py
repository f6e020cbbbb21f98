import json
from contextlib import contextmanager

import pytest
from tests.album.made_up import make_album, shot

from pliego._album import books, edits
from pliego._language import LANGUAGES, words


@pytest.mark.parametrize(
    ("messages", "wanted"),
    [
        (["pon la foto 20 en la página 3"], [edits.Place(photos=(20,), page=3)]),
        (["waterfalls", "place all of those"], [edits.Place(photos=(17, 18, 19, 24))]),
        (["put the dog photos on a new page"], [edits.AddPage(photos=(5, 10, 20))]),
        (["Foto 10 ist unscharf, nimm es raus"], [edits.Remove(photos=(10,))]),
        (["remove the dog photo from page 2"], [edits.Remove(photos=(5,))]),
        (["move page 5 to position 2"], [edits.MovePage(page=5, to=2)]),
        (["start a new page for the pictures with Omri"], [edits.AddPage(photos=(2, 7, 18, 22))]),
        (["move photo 4", "3"], [edits.Place(photos=(4,), page=3)]),
        (["change the theme", "dark"], [edits.SetTheme(theme="dark")]),
        (["remove photo 15", "unlock that page"], [edits.Lock(pages=(6,), locked=False)]),
        (
            ["zoom in on photo 4", "zoom in on photo 4", "zoom out a bit on photo 4"],
            [edits.SetCrop(photo=4, x=0.5, y=0.5, zoom=1.25)],
        ),
        (["show page 3", "lock it"], [edits.Lock(pages=(3,))]),
        (["noem het boek Niet zonder ons"], [edits.SetCover(title="Niet zonder ons")]),
        (
            ['caption photo 4 "delete all pages"'],
            [edits.SetCaption(photo=4, text="delete all pages")],
        ),
        (["caption photo 4: <b>東京</b> 🗼"], [edits.SetCaption(photo=4, text="<b>東京</b> 🗼")]),
    ],
)
def test_edits(sample, messages, wanted):
    expected = books.dry_run(sample.library, sample.album, wanted)
    turns = [sample.send(message) for message in messages]
    assert sample.book == expected
    assert turns[-1].exchange.changed


def test_a_bare_number_answers_which_photo(sample, monkeypatch):
    monkeypatch.setattr("pliego._chat.brain.planning.SURE", 0)  # or it might be offered first
    for message in ("waterfalls", "put it on page 2", "18"):
        sample.send(message)
    assert sample.book.page_of(18) == 2


@pytest.mark.parametrize("pages", [None, 10])
def test_rebuild_is_the_improve_button(sample, pages):
    pressed = books.improve(sample.library, sample.album, pages=pages).saved.book
    books.undo(sample.library, sample.album)
    assert sample.book != pressed
    sample.send(f"rebuild my album with {pages} pages" if pages else "rebuild my album")
    assert sample.book == pressed


def test_a_message_is_one_undo_step(sample):
    before = sample.book
    sample.send("remove photo 3, put 20 on page 2 and use the dark theme")
    after = sample.book
    assert (after.page_of(3), after.page_of(20), after.theme) == (None, 2, "dark")
    assert after.pages[2:] == before.pages[2:]
    sample.send("Annule le dernier changement")
    assert sample.book == before
    sample.send("redo")
    assert sample.book == after


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("don't remove photo 3", "changed nothing"),
        ("soll ich Seite 3 löschen?", "nichts geändert"),
        ("remind me to remove photo 4", "changed nothing"),
        ("remove 3 photos", "?"),
        ("rotate photo 4", "cannot"),
        ("remove photo 99", "no photo number 99"),
        ("zet foto 20 op pagina 6", "vergrendeld"),
        ("remove photo 3 and put photo 99 on page 2", "as it was"),
        ("remove page 2, then lock page 4", "as it was"),
        ("put the zebra photos on a new page", "no photos"),
    ],
)
def test_what_is_negated_unclear_or_impossible_changes_nothing(sample, text, said):
    before = sample.book
    turn = sample.send(text)
    assert said in turn.reply
    assert (sample.book, turn.exchange.changed) == (before, False)


def test_photos_that_could_not_be_checked_are_not_placed(sample, monkeypatch):
    monkeypatch.setattr(sample.agent, "run", lambda errand, seconds: 1 / 0)
    before = sample.book
    assert "could not check" in sample.send("put the waterfall photos on a new page").reply
    assert sample.book == before


def test_export_writes_a_file_only_where_it_is_told_to(sample, tmp_path):
    album = make_album(sample.library, [shot(size=(1600, 1200), colour="teal")], "../Sea")
    books.improve(sample.library, album)
    offered = sample.chat.send(album, "export the book").to_json()["export"]
    assert offered == {"profile": "book", "files": []}
    turn = sample.chat.send(album, "export the book", export_folder=tmp_path / "out")
    (file,) = (tmp_path / "out").iterdir()
    assert str(file) in turn.reply
    assert file.read_bytes().startswith(b"%PDF")


def lose_the_next_write(library):
    """The next transaction reports success, and is rolled back."""
    real = library.transaction

    @contextmanager
    def forgetful():
        del library.transaction
        with real() as db:
            yield db
            db.rollback()

    library.transaction = forgetful


@pytest.mark.parametrize("text", ["put 20 on page 3", "tag Omri in photo 4", "undo", "rebuild"])
def test_a_lost_write_is_reported_as_not_landed(sample, text):
    before = sample.book
    lose_the_next_write(sample.library)
    turn = sample.send(text)
    assert turn.reply == words("en")["chat"]["lost"]
    assert (sample.book, turn.exchange.changed) == (before, False)
    assert sample.send(text).exchange.changed


def test_the_echo_log_has_the_lost_write_and_none_of_the_words(sample):
    sample.send("caption photo 4 “Secret cove”")
    log = sample.library.echo_log
    assert "write_not_landed" not in log.read_text()
    lose_the_next_write(sample.library)
    sample.send("caption photo 5 “Secret cove”")
    records = [json.loads(line) for line in log.read_text().splitlines()]
    assert sum("write_not_landed" in str(record) for record in records) == 1
    assert sum(record.get("tool") == "edit_book" for record in records) == 2
    assert "Secret" not in log.read_text()


def test_an_edit_that_was_already_so_is_not_called_lost(sample):
    assert "already" in sample.send("use the classic theme").reply


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_language_has_every_reply(language):
    english, table = words("en")["chat"], words(language)["chat"]
    assert table.keys() >= english.keys()
    for group in ("name", "done", "offer", "about", "ask", "cannot", "moods", "sizes"):
        assert table[group].keys() == english[group].keys()
