"""Messages that lean on the one before."""

import pytest

from pliego._album import books
from pliego._album.edits import (
    AddPage,
    Enlarge,
    Lock,
    Mark,
    MovePage,
    NextLayout,
    Place,
    Remove,
    SetCaption,
    SetCover,
    SetCrop,
    Swap,
    SwapPages,
    Tag,
)
from pliego._library.photos import album_photos


def tagged(sample):
    return {p.number for p in album_photos(sample.library, sample.album.id) if p.people}


FOLLOW_UPS = [
    # The same again.
    (["put photo 20 on page 3", "and 21 too"], [Place(photos=(20, 21), page=3)]),
    (["lock page 2", "Seite 5 auch"], [Lock(pages=(2, 5))]),
    (["lock page 2", "thanks", "same for 4"], [Lock(pages=(2, 4))]),
    (["remove photo 4", "la 11 también"], [Remove(photos=(4, 11))]),
    (["another layout for page 4", "another one"], [NextLayout(page=4)] * 2),
    (["zoom in on photo 3", "a bit more"], [SetCrop(photo=3, x=0.5, y=0.5, zoom=1.5625)]),
    (
        ["replace photo 5 with 20 and photo 13 with 27"],
        [Swap(first=5, second=20), Swap(first=13, second=27)],
    ),
    (
        ["put 20 on page 3", "put 21 on page 5", "mark both as always include"],
        [
            Place(photos=(20,), page=3),
            Place(photos=(21,), page=5),
            Mark(photos=(20, 21), mark="must"),
        ],
    ),
    # A correction.
    (["put photo 22 on page 2", "no, page 5"], [Place(photos=(22,), page=5)]),
    (["put photo 22 on page 6", "sorry, I meant page 5"], [Place(photos=(22,), page=5)]),
    (["remove photo 10", "sorry, I meant 11", "no, I meant 12"], [Remove(photos=(12,))]),
    (["remove photo 7", "put 25 in its place"], [Swap(first=7, second=25)]),
    (
        ['call the book "Italia 2022"', 'typo, should be "Italia 2024"'],
        [SetCover(title="Italia 2024")],
    ),
    # The photo or the page in view.
    (["show photo 6", "replace it with 25"], [Swap(first=6, second=25)]),
    (["show photo 7", "caption: Porto"], [SetCaption(photo=7, text="Porto")]),
    (["where is photo 5?", "make it bigger"], [Enlarge(photo=5)]),
    (["where is photo 15?", "unlock that page"], [Lock(pages=(6,), locked=False)]),
    (["what is on page 3?", "add 27 and 28"], [Place(photos=(27, 28), page=3)]),
    (["what is on page 3?", "add 27 to the book"], [Place(photos=(27,))]),
    (["what is on page 5?", "ajoutes-y la 23"], [Place(photos=(23,), page=5)]),
    (["what is on page 2?", "add a blank page after it"], [AddPage(after=2)]),
    (["what is on page 1?", "swap it with page 3"], [SwapPages(first=1, second=3)]),
    (["what is on page 5?", "move that page to the front"], [MovePage(page=5, to=1)]),
    (
        ["move photo 9 to page 2", "lock that page"],
        [Place(photos=(9,), page=2), Lock(pages=(2,))],
    ),
]


def test_follow_ups(faults):
    missed, wrong = faults(FOLLOW_UPS)
    assert len(missed) <= 2 and len(wrong) <= 1, (missed, wrong)


AMBIGUOUS = [
    ["waterfalls", "and 5 too"],
    ["remove photo 4", "what is on page 3?", "same for 5"],
    ["remove photos 4 and 5", "sorry, I meant 11"],
    ["remove photo 4", "same for page 5"],
    ["show photo 7", "remove a photo"],
    ["show photo 7", "swap photo 4"],
    ["show photo 7", "lösch Foto hundertzwei"],
    ["what is on page 3?", "delete a page"],
    ["put photo 20 on page 3", "not 21 though"],
    ["remove photo 4", "mais pas la 5"],
    ["remove photo 12", "that's not the one! it was 13 that had to go"],
    ["make photo 2 bigger", "y ahora lo otro"],
]


def test_a_follow_up_that_could_mean_something_else_changes_nothing(faults):
    _, wrong = faults((messages, None) for messages in AMBIGUOUS)
    assert len(wrong) <= 1, wrong


@pytest.mark.parametrize(
    ("asked", "follow_up", "said"),
    [
        ("what is on page 2?", "and page 4?", "photos 9, 10 and 11"),
        ("where is photo 7?", "what about photo 15?", "page 6"),
    ],
)
def test_a_question_is_asked_again(sample, asked, follow_up, said):
    sample.send(asked)
    assert said in sample.send(follow_up).reply


@pytest.mark.parametrize("second", ["sorry, I meant 4", "undo that and tag Omri in photo 4"])
def test_a_correction_is_one_undo_step(sample, second):
    start = tagged(sample)
    sample.send("tag Omri in photo 3")
    sample.send(second)
    assert tagged(sample) == start | {4}
    books.undo(sample.library, sample.album)
    assert tagged(sample) == start | {3}
    books.redo(sample.library, sample.album)
    assert tagged(sample) == start | {4}


def test_an_impossible_correction_leaves_the_edit_as_it_was(sample):
    sample.send("put photo 22 on page 2")
    before = sample.book
    assert "locked" in sample.send("no, page 6").reply
    assert sample.book == before


def test_a_correction_never_takes_back_what_was_done_in_the_editor(sample):
    sample.send("remove photo 10")
    sample.apply(Tag(photos=(1,), person="Ana"))
    before = sample.book
    sample.send("sorry, I meant 11")
    assert sample.book == before
    assert 1 in tagged(sample)
