"""One wording of each kind that the brain has to see through."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from pliego._album import books
from pliego._album.edits import (
    AddPage,
    Lock,
    MovePage,
    Place,
    Remove,
    SetCover,
    SetText,
    SetTheme,
    Swap,
)
from pliego._chat.brain import classifier, intents
from pliego._chat.brain.commands import EDITS, LOOKS
from pliego._chat.brain.words import split
from pliego._language import LANGUAGES


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        # A remark supplies what the request leaves out.
        ("page 3 only has two pictures, throw 26 in as well", [Place(photos=(26,), page=3)]),
        ("pagina 3 is nog zo leeg, doe foto 26 erbij", [Place(photos=(26,), page=3)]),
        ("the title on page 4 is silly, remove it", [SetText(page=4, field="title", text="")]),
        ('the title is boring, change it to "Azores"', [SetCover(title="Azores")]),
        ("the dog photos are adorable, give them their own page", [AddPage(photos=(5, 10, 20))]),
        # A reason is no request, and no negation of one.
        ("lock page 4, I don't want it to change", [Lock(pages=(4,))]),
        ("remove 3, 2 is better", [Remove(photos=(3,))]),
        # No verb, an unknown one, or a mistyped one.
        ("2 out, 22 on page 3", [Remove(photos=(2,)), Place(photos=(22,), page=3)]),
        ("wedge 26 into the third page", [Place(photos=(26,), page=3)]),
        ("verwjder foto 11", [Remove(photos=(11,))]),
        ("la foto 11 no la quiero", [Remove(photos=(11,))]),
        ("I'm in the mood for a darker book", [SetTheme(theme="dark")]),
        # Numbers and ordinals that are pages, positions or distances.
        ("page 3 should come first", [MovePage(page=3, to=1)]),
        ("schieb Foto 9 eine Seite zurück", [Place(photos=(9,), page=3)]),
        ("mete una página vacía entre la 2 y la 3", [AddPage(after=2)]),
        ("añade una página después de la segunda", [AddPage(after=2)]),
        ("na de tweede pagina graag een nieuwe pagina", [AddPage(after=2)]),
        ("doe de tweede daarvan op pagina 3", [Place(photos=(18,), page=3)]),
        ("leg den zweiten Treffer auf Seite 3", [Place(photos=(18,), page=3)]),
        ("entferne das letzte Foto auf Seite 1", [Remove(photos=(3,))]),
        ("put 26 on page 3 and lock the page", [Place(photos=(26,), page=3), Lock(pages=(3,))]),
        ("I'd rather have photo 9 on page 1 than on page 4", [Place(photos=(9,), page=1)]),
        ("le titre de la page 4 est laid, enlève-le", [SetText(page=4, field="title", text="")]),
        ("stel het donkere thema in", [SetTheme(theme="dark")]),
        ("añade una página nueva al principio del libro", [AddPage(after=0)]),
        ("verrouille les deux premières pages", [Lock(pages=(1, 2))]),
        ("das zweite Bild auf Seite 2 soll raus", [Remove(photos=(5,))]),
        ("enlève la 7 et mets la 25 à la place", [Swap(first=7, second=25)]),
    ],
)
def test_a_request_in_the_users_own_words(sample, text, wanted):
    sample.send("waterfalls")
    expected = books.dry_run(sample.library, sample.album, wanted)
    sample.send(text)
    assert sample.book == expected


@pytest.mark.parametrize(
    "text",
    [
        "remove photo 3... no wait, leave it",
        "do not, under any circumstances, delete page 2",
        "unless it is locked, delete page 2",
        "maybe we should drop photo 4, what do you think?",
        "es ist nicht nötig, Seite 2 zu löschen",
        "Omri will Foto 7 löschen",
        "muss Foto 5 raus?",
        "thanks for the dark theme",
        "anything but the dark theme",
        "the book has 6 pages",
        "je préfère la 4 à la 5",
        "déplace la photo 9 ou la 10",
        "there's a bin in photo 4, remove it",
        "photo 8 has a silly caption, drop it",
        "remove 2 duplicates from page 4",
        "verplaats die",
        "mets la 9 sur l'autre page",
        "mach aus denen bitte eine neue Seite",
        "si quito la página 2, ¿cuesta menos?",
        "pon el tema barroco",
        "zoek de foto's van de kerk en maak er een nieuwe pagina van",
        "el de la foto 2 no es Omri, borra la etiqueta",
        "put the first waterfall you found on page 5",
    ],
)
def test_what_only_resembles_a_request_changes_nothing(sample, text):
    sample.send("waterfalls")
    before = sample.book
    assert not sample.send(text).exchange.changed
    assert sample.book == before


def test_bringing_back_what_was_undone_is_a_redo(sample):
    sample.send("remove photo 3")
    removed = sample.book
    sample.send("undo")
    sample.send("herstel wat ik zojuist ongedaan heb gemaakt")
    assert sample.book == removed


def test_a_request_said_twice_is_carried_out_once(sample):
    sample.send("remove photo 3")
    before = sample.book
    sample.send("remove photo 4")
    sample.send("that was wrong, undo it")
    assert sample.book == before


@pytest.mark.parametrize(
    ("typed", "read"),
    [("rmeove", "remove"), ("delte", "delete"), ("removed", "removed"), ("rock", "rock")],
)
def test_a_slip_is_mended_but_another_word_is_not(typed, read):
    assert split(f"{typed} page 2", "en", mend=True)[0].text == read


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_examples_of_every_intent(language):
    file = Path(intents.__file__).with_name("examples") / f"{language}.toml"
    others = {"search", "remark", "hold", "retract", "other", "help", "thanks"}
    assert tomllib.loads(file.read_text(encoding="utf-8")).keys() == {*EDITS, *LOOKS, *others}


def test_the_classifier_is_fitted_as_an_exact_solver_would():
    rows = np.random.default_rng(0).standard_normal((200, 30)).astype(np.float32) / 5
    kernel = (rows @ rows.T) ** 2 + 0.1 * np.eye(200, dtype=np.float32)
    wanted = (rows[:, :4] > 0).astype(np.float32)
    exact = np.linalg.solve(kernel, wanted)
    assert classifier._solved(kernel, wanted) == pytest.approx(exact, abs=0.01)
