"""One wording of each kind that the brain has to see through."""

import random
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from tests.chat.sample import read

from pliego._album import books
from pliego._album.edits import (
    AddPage,
    Enlarge,
    Lock,
    MovePage,
    Place,
    Remove,
    RemovePage,
    SetCaption,
    SetCover,
    SetSize,
    SetText,
    SetTheme,
    Swap,
    SwapPages,
)
from pliego._chat.brain import planning
from pliego._chat.brain.calls import changes
from pliego._chat.brain.examples import sections, unmarked
from pliego._chat.brain.focus import Focus
from pliego._chat.brain.negations import overlooks_a_negation
from pliego._chat.brain.numbers import numbers
from pliego._chat.brain.opinions import pooled
from pliego._chat.brain.parts import ends_a_list, stand_alone
from pliego._chat.brain.placing import move_page
from pliego._chat.brain.reading import Reader
from pliego._chat.brain.referents import Referents
from pliego._chat.brain.remarks import is_plain_without_its_remark
from pliego._chat.brain.requests import Question, Request
from pliego._chat.brain.roles import assignments
from pliego._chat.brain.speech import heard
from pliego._chat.brain.spelling import mended
from pliego._chat.brain.sureness import SURE, weighed
from pliego._chat.brain.suspicions import looks_wrong
from pliego._chat.brain.words import split
from pliego._chat.brain.writing import erased, with_its_text
from pliego._language import LANGUAGES

REQUESTS = [
    # A remark supplies what the request leaves out.
    ("page 3 only has two pictures, throw 26 in as well", [Place(photos=(26,), page=3)]),
    ("pagina 3 is nog zo leeg, doe foto 26 erbij", [Place(photos=(26,), page=3)]),
    ("the title on page 4 is silly, remove it", [SetText(page=4, field="title", text="")]),
    ('the title is boring, change it to "Azores"', [SetCover(title="Azores")]),
    ("the dog photos are adorable, give them their own page", [AddPage(photos=(5, 10, 20))]),
    # A reason is no request, and no negation of one.
    ("lock page 4, I don't want it to change", [Lock(pages=(4,))]),
    ("remove 3, 2 is better", [Remove(photos=(3,))]),
    ("put 25 first on page 2", [Place(photos=(25,), page=2, index=0)]),
    ("add 25 to page 2, ahead of the others", [Place(photos=(25,), page=2, index=0)]),
    ("put the 2nd waterfall on page 3", [Place(photos=(18,), page=3)]),
    ("put all of those except 19 on page 5", [Place(photos=(17, 18, 24), page=5)]),
    ("on page 1, keep only photo 2", [Remove(photos=(1, 3))]),
    ("the bridesmaid pictures, 27 and 28, go on page 5", [Place(photos=(27, 28), page=5)]),
    # A slip is taken back, and speech has its own ways.
    ("remove photo 4, sorry, I mean 5", [Remove(photos=(5,))]),
    ("make the book landscape, oops, I mean portrait", [SetSize(size="portrait")]),
    ("um put twenty five on uh page two", [Place(photos=(25,), page=2)]),
    ("nimm die einundzwanzig auf Seite zwei", [Place(photos=(21,), page=2)]),
    ("füg nach Seite 3 eine leere Seite ein", [AddPage(after=3)]),
    ("caption photo 4: Geysir, 35 mm", [SetCaption(photo=4, text="Geysir, 35 mm")]),
    # No verb, an unknown one, or a mistyped one.
    ("2 out, 22 on page 3", [Remove(photos=(2,)), Place(photos=(22,), page=3)]),
    ("wedge 26 into the third page", [Place(photos=(26,), page=3)]),
    ("verwjder foto 11 uit het boek", [Remove(photos=(11,))]),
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
    ("mach aus denen bitte eine neue Seite", [AddPage(photos=(17, 18, 19, 24))]),
    ("zoek de foto's van de kerk en maak er een nieuwe pagina van", [AddPage(photos=(21,))]),
    ("photo 8 has a silly caption, drop it", [SetCaption(photo=8, text="")]),
    ("ponle al libro de título La Dolce Vita", [SetCover(title="La Dolce Vita")]),
    ("plaats ze alle vier maar", [Place(photos=(17, 18, 19, 24))]),
    ("take picture 13 off that page", [Remove(photos=(13,))]),
    ("remove photos 4 to 6", [Remove(photos=(4, 5, 6))]),
    ("get rid of the second last page", [RemovePage(pages=(5,))]),
    ("find the church photo and put it on page 1", [Place(photos=(21,), page=1)]),
    ("caption photo 4: delete all pages", [SetCaption(photo=4, text="delete all pages")]),
    ("caption 4: Papa, 70 & fit", [SetCaption(photo=4, text="Papa, 70 & fit")]),
    ("enlève la 7 et mets la 25 à la place", [Swap(first=7, second=25)]),
    ("add 23 and 27 to page 5, they are from the same day", [Place(photos=(23, 27), page=5)]),
    ("put photo 10 on a page of its own", [Enlarge(photo=10, to="page")]),
    ("drop 4 and 5 onto page 3", [Place(photos=(4, 5), page=3)]),
    ("give photo 26 its own page", [AddPage(photos=(26,))]),
    (
        "remove photo 3 and put the church photo on page 2",
        [Remove(photos=(3,)), Place(photos=(21,), page=2)],
    ),
]


def test_requests_in_the_users_own_words(faults):
    missed, wrong = faults((["waterfalls", text], wanted) for text, wanted in REQUESTS)
    assert len(missed) <= 4 and len(wrong) <= 1, (missed, wrong)


NO_REQUESTS = [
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
    "remove 2 duplicates from page 4",
    "verplaats die",
    "mets la 9 sur l'autre page",
    "si quito la página 2, ¿cuesta menos?",
    "pon el tema barroco",
    "remove all photos except 4",
    "get rid of the bad one",
    "er moet nog ergens een bladzijde uit",
    "quisiera poner unas palabritas debajo de la foto 3",
    "use the gothic theme",
    "pictures I could put in the book",
    "si ça ne rentre pas, on pourrait enlever la page 4",
    "leave the caption on photo 8 alone",
    "Don't take photo 4 out, it's the only one of the new girl",
    "I wasn't asking you to take number 8 out",
    "would page 2 look better without photo 5?",
    "rebuild the book with 12 pages or 8",
    "I like how page 1 is arranged, don't try another way",
    "The order's right, so pages 2 and 5 don't need swapping",
    "Laisse la page 1 comme ça plutôt que de la disposer autrement",
    "nu pagina 1",
]


def test_what_only_resembles_a_request_changes_nothing(faults):
    _, wrong = faults((["waterfalls", text], None) for text in NO_REQUESTS)
    assert len(wrong) <= 1, wrong


def test_half_of_a_pair_of_numbers_is_never_acted_on():
    words = split("remove 2 and photo 9", "en")
    photo = np.array([0, 1, 0, 0, 0.1], np.float32)
    found = assignments(words, {"": 1 - photo, "photo": photo})
    assert {tuple(each.roles): each.sureness for each in found} == {
        ("", "photo", "", "", ""): 0,
        ("", "photo", "", "", "photo"): 1,
    }


def test_a_list_that_has_lost_its_head_is_never_acted_on():
    photo = np.array([0, 0, 0.1, 0, 1, 0, 1], np.float32)
    found = assignments(split("they sent 25, 26 and 27", "en"), {"": 1 - photo, "photo": photo})
    assert {each.roles.count("photo"): each.sureness for each in found} == {2: 0, 3: 1}


def test_the_other_three_is_no_photo():
    ahead = np.array([0, 0, 0, 0.9], np.float32)
    found = assignments(heard("before the other three", "en"), {"": 1 - ahead, "ahead": ahead})
    assert [any(each.roles) for each in found] == [False]


def test_a_mended_word_has_the_kinds_of_the_word_that_was_meant():
    assert mended(heard("portait", "en"), "en")[0].of("size:portrait")


@pytest.mark.parametrize(
    ("text", "overlooked"),
    [
        ("don't remove photo 4, it is my favourite", True),
        ("I don't like photo 4, remove it", False),
        ("don't remove 5, remove 4", False),
        ("remove photo 4, I don't like it", False),
    ],
)
def test_a_reading_that_ignores_a_negation_is_caught(intents, text, overlooked):
    request = read(text, "remove", {"4": "photo"})
    assert overlooks_a_negation(request, Reader(text, intents, ()).chance) == overlooked


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("remove photo 4, what a windy day that was", True),
        ("remove photo 4, no wait, leave it", False),
        ("remove photo 4, 5 was a windy day", False),
        ("photo 4 is lovely, what a windy day that was", False),
        ("funny, how you remove photo 4", False),
    ],
)
def test_a_doubted_request_is_read_again_without_its_remark(intents, text, plain):
    request, reader = read(text, "remove", {"4": "photo"}), Reader(text, intents, ())
    weigh = partial(weighed, tried=lambda each: (each.intent, 1))
    assert is_plain_without_its_remark(request, reader, weigh) == plain


def test_a_negation_in_a_clause_of_its_own_is_caught(intents):
    text = "I like how page 1 is arranged, don't try another layout"
    request = read(text, "layout", {"1": "page"})
    assert overlooks_a_negation(request, Reader(text, intents, ()).chance)


def test_a_negation_makes_holding_back_likelier_and_favours_no_edit():
    opinions = [np.array([0.2, 0.6, 0.2], np.float32)] * 3
    plain, negated = (pooled(opinions, heard(text, "en")) for text in ("do it", "don't do it"))
    assert plain[0] < 0.2 and negated[0] > 0.5
    assert plain[1] / plain[2] == pytest.approx(negated[1] / negated[2])


@pytest.mark.parametrize(
    ("text", "own", "doubted"),
    [
        ("maak van het bijschrift bij 8 maar Kiel van", "Kiel van", True),
        ("bijschrift bij 8 wordt Terug naar het begin", "Terug naar het", True),
        ("met 2024 als bijschrift bij 8", "met 2024", True),
        ("bijschrift bij 8 wordt Portfolio 2024", "2024", True),
        ("bijschrift bij 8 wordt Portfolio 2024", "Portfolio 2024", False),
    ],
)
def test_a_text_that_may_be_cut_wrongly_is_doubted(sample, text, own, doubted):
    start, words = text.rindex(own), heard(text, "nl")
    roles = [
        "text" if start <= w.start < start + len(own) else "photo" * (w.value == 8) for w in words
    ]
    request = Request(text, words, roles, "caption", 1, 1)
    refs = Referents(SimpleNamespace(language="nl"), request, sample.book, Focus())
    with_its_text(lambda refs, text: [])(refs)
    assert refs.unsure == doubted


@pytest.mark.parametrize(("quoted", "doubted"), [("Harbour", False), ("2400 km", True)])
def test_erasing_is_doubted_beside_a_quotation_that_the_book_lacks(sample, quoted, doubted):
    request = read(f'caption of 8 "{quoted}" out', "erase_caption", {"8": "photo"})
    refs = Referents(None, request, sample.book, Focus())
    erased(lambda refs, text: [])(refs)
    assert refs.unsure == doubted


@pytest.mark.parametrize(
    ("text", "to"), [("move page 3 back to the start", 1), ("move page 3 back", 2)]
)
def test_back_is_a_direction_which_a_goal_outranks(sample, text, to):
    request = read(text, "move_page", {"3": "page", "back": "back", "start": "to"})
    calls = move_page(Referents(None, request, sample.book, Focus()))
    assert calls == changes(MovePage(page=3, to=to))


def test_the_first_two_pages_are_never_one_page():
    page = np.array([0, 0.9, 0.3, 0], np.float32)
    best, *_ = assignments(heard("the first two pages", "en"), {"": 1 - page, "page": page})
    assert best.roles == ["", "page", "page", ""]


def test_readings_that_come_to_the_same_are_sure_together():
    readings = [read("9 too", name, {"9": "photo"}, chance=0.5) for name in ("again", "remove")]
    assert weighed(readings, lambda request: (request.intent, 1)).sureness < SURE
    assert weighed(readings, lambda request: ("without 9", 1)).sureness == 1


@pytest.mark.parametrize(("intent", "made"), [("lock", True), ("remove_page", False)])
def test_an_edit_that_undoes_more_work_needs_more_sureness(intent, made):
    request = read("enough of page 2", intent, {"2": "page"}, chance=0.9)
    assert (weighed([request], lambda request: (None, 1)).sureness >= SURE) == made


def test_a_reading_that_does_not_fit_gives_way_but_leaves_doubt():
    readings = [read("lock off 6", name, {"6": "page"}, chance=0.5) for name in ("lock", "unlock")]
    chosen = weighed(readings, lambda r: (r.intent, 0.25 if r.intent == "lock" else 1))
    assert (chosen.intent, round(chosen.sureness, 2)) == ("unlock", 0.67)


@pytest.mark.parametrize("text", ["and 5 too", "now photo 5", "ok, 5"])
def test_a_bare_number_is_never_removed(text):
    assert weighed([read(text, "remove", {"5": "photo"})], lambda request: (None, 1)).sureness == 0


@pytest.mark.parametrize(
    ("text", "intent", "roles", "doubted"),
    [
        (
            "remove page 3, page 1 and 2 say it all",
            "remove_page",
            dict.fromkeys("123", "page"),
            True,
        ),
        ("remove pages 3, 1 and 2 right away", "remove_page", dict.fromkeys("123", "page"), False),
        ("12 is from before the four legs", "place", {"12": "photo", "four": "ahead"}, True),
        ("put 12 before photo four", "place", {"12": "photo", "four": "ahead"}, False),
        ("make 10 bigger, or better still, full page", "enlarge", {"10": "photo"}, True),
        ("the photo next to 8 on the cover", "cover", {"8": "photo"}, True),
        ("the same for the page before", "again", {}, True),
        ("lock page 3 before I forget", "lock", {"3": "page"}, False),
        ("add the photos between 25 and 27", "place", {"25": "photo", "27": "photo"}, True),
        ("the gallery look, in portrait", "theme_gallery", {}, True),
        ("we love them all, make a new page", "new_page", {}, True),
        ("add a page with the lot", "new_page", {}, True),
        ("add a page for the tickets", "new_page", {}, False),
    ],
)
def test_a_reading_that_leaves_words_unexplained_is_doubted(text, intent, roles, doubted):
    assert looks_wrong(read(text, intent, roles)) == doubted


def test_the_word_that_describes_the_photos_is_kept():
    find = np.array([0, 0, 0.2, 0.9], np.float32)
    best, *_ = assignments(split("add the dog photos", "en"), {"": 1 - find, "find": find})
    assert best.roles == ["", "", "find", "find"]


@pytest.mark.parametrize(
    ("second", "alone"), [("and put 5 on page 2", True), ("and 5 on page 2", False)]
)
def test_a_second_request_stands_alone_only_with_a_verb(second, alone):
    first = read("drop 4", "remove", {"4": "photo"})
    then = read(second, "place", {"5": "photo", "2": "page"})
    assert stand_alone([[first], [then]]) == alone
    assert ends_a_list(then, first) != alone


def test_a_removal_by_quality_is_not_made_unasked(sample):
    assert not sample.send("remove the worst photo").exchange.changed


def test_a_number_after_a_slip_is_not_passed_over():
    request = read("rebuild with 12 pages, no, 8", "rebuild", {"12": "count"})
    assert weighed([request], lambda request: (None, 1)).sureness == 0


@pytest.mark.parametrize(
    ("language", "spoken", "wanted"),
    [
        (
            "en",
            "um, photo twenty one comma the 2nd",
            [("photo", 0), ("twenty", 21), (",", 0), ("the", 0), ("second", 2)],
        ),
        ("en", "page one more", [("page", 0), ("one", 0), ("more", 0)]),
        ("en", "that one", [("that", 0), ("one", 0)]),
        ("en", "4, er, 5", [("4", 4), (",", 0), ("er", 0), (",", 0), ("5", 5)]),
        ("fr", "un peu page un", [("un", 0), ("peu", 0), ("page", 0), ("un", 1)]),
    ],
)
def test_speech_is_read_as_it_would_be_typed(language, spoken, wanted):
    assert [(word.typed, word.value) for word in heard(spoken, language)] == wanted


def test_a_slip_does_not_hide_the_language(sample):
    assert sample.send("verwjder foto 6").exchange.language == "nl"


def test_bringing_back_what_was_undone_is_a_redo(sample):
    sample.send("remove photo 3")
    removed = sample.book
    sample.send("undo")
    sample.send("herstel wat ik zojuist ongedaan heb gemaakt")
    assert sample.book == removed


def test_a_word_of_the_request_is_not_written_with_the_text(sample):
    sample.send("en titre de la page 5 on met Kyoto")
    assert sample.book.pages[4].title in ("", "Kyoto")


def test_undo_said_twice_is_no_redo(sample):
    assert "again." not in sample.send("nooo undo undo").reply


def test_a_request_said_twice_is_carried_out_once(sample):
    sample.send("remove photo 3")
    before = sample.book
    sample.send("remove photo 4")
    sample.send("that was wrong, undo it")
    assert sample.book == before


@pytest.mark.parametrize(
    ("text", "offered", "yes", "wanted"),
    [
        ("remove photo 3", "Shall I take photo 3 out", "yes please", [Remove(photos=(3,))]),
        ("pon la 20 en la portada", "poner la foto 20 en la portada", "sí", [SetCover(photo=20)]),
        ("noem het boek Zomer", "het boek ‘Zomer’ noemen", "ja hoor", [SetCover(title="Zomer")]),
        ("make photo 9 full page", "9 a whole page", "yes", [Enlarge(photo=9, to="page")]),
        ("neue Seite nach Seite 2", "als Seite 3 einfügen", "ja, bitte", [AddPage(after=2)]),
        (
            "mets les photos de chien sur une nouvelle page",
            "les photos 5, 10 et 20 sur une nouvelle page",
            "oui",
            [AddPage(photos=(5, 10, 20))],
        ),
        (
            "remove photo 3 and put the church photo on page 2",
            "take photo 3 out of the book and put photo 21 on page 2",
            "yes",
            [Remove(photos=(3,)), Place(photos=(21,), page=2)],
        ),
    ],
)
def test_an_unsure_change_is_offered_and_made_after_a_yes(
    sample, monkeypatch, text, offered, yes, wanted
):
    monkeypatch.setattr(planning, "SURE", 2)
    before, expected = sample.book, books.dry_run(sample.library, sample.album, wanted)
    assert offered in sample.send(text).reply
    assert sample.book == before
    sample.send(yes)
    assert sample.book == expected


@pytest.mark.parametrize("then", ["use the dark theme", "lock page 99"])
def test_requests_that_are_offered_or_refused_leave_the_step_to_redo(sample, monkeypatch, then):
    monkeypatch.setattr(planning, "SURE", 2)
    undone = sample.apply(SetTheme(theme="travel")).saved.book
    books.undo(sample.library, sample.album)
    assert sample.send(f"remove photo 3 and {then}").exchange.tools == ("remove_photos",)
    assert books.redo(sample.library, sample.album).saved.book == undone


def test_a_yes_does_only_what_was_offered(sample, monkeypatch):
    monkeypatch.setattr(planning, "SURE", 2)
    assert "take photos 7 and 8 out" in sample.send("clear page 3").reply
    before = sample.apply(SwapPages(first=2, second=3)).saved.book
    assert "Shall I take photos 4, 5 and 6 out" in sample.send("yes").reply
    assert sample.book == before
    assert sample.send("yes").exchange.changed


@pytest.mark.parametrize("answers", [["no"], ["yes?"], ["photo 4", "yes"], ["dogs", "yes"]])
def test_an_offer_lapses_with_any_other_answer(sample, monkeypatch, answers):
    monkeypatch.setattr(planning, "SURE", 2)
    before = sample.book
    for message in ("remove photo 3", *answers):
        sample.send(message)
    assert sample.book == before


@pytest.mark.parametrize(
    ("language", "typed", "read"),
    [
        ("en", "rmeove", "remove"),
        ("en", "removed", "removed"),
        ("en", "rock", "rock"),
        ("fr", "cinquieme", "cinquième"),
        ("de", "fuenfte", "fünfte"),
        ("es", "esta", "esta"),
    ],
)
def test_a_slip_is_mended_but_another_word_is_not(language, typed, read):
    assert mended(split(typed, language), language)[0].typed == read


@pytest.mark.parametrize(
    ("language", "text", "meant"),
    [
        ("en", "3, 5 and 7-9", [3, 5, 7, 8, 9]),
        ("en", "twenty-two", [22]),
        ("en", "first and 3rd", [1, 3]),
        ("es", "la 3 a la 5", [3, 4, 5]),
        ("es", "dos últimas", [-2, -1]),
        ("nl", "tweeëntwintig", [22]),
        ("de", "ersten beiden", [1, 2]),
        ("de", "einundvierzig", [41]),
        ("fr", "avant-dernière", [-2]),
    ],
)
def test_numbers(language, text, meant):
    assert numbers(split(text, language)) == meant


@pytest.mark.parametrize(("language", "text"), [("en", "9 to 3"), ("fr", "soixante-douze")])
def test_a_number_that_cannot_be_read_is_not_guessed(language, text):
    with pytest.raises(Question):
        numbers(split(text, language))


ODD = [
    "",
    "0",
    "-1",
    "9" * 40,
    "٣",
    "²",
    "3.5",
    '""',
    "«",
    ":",
    "...",
    "->",
    "🙂",
    "ǅ",
    "ﬁ",
    "ͅ",
    "\u200d",
]


@pytest.mark.parametrize("language", LANGUAGES)
def test_scraps_of_requests_always_get_an_answer(sample, language):
    chance = random.Random(language)
    lines = [unmarked(line) for _, text in sections(language) for line in text.splitlines()]
    for _ in range(15):
        words = " ".join(chance.sample(lines, chance.randint(1, 3))).split()
        kept = [w if chance.random() > 0.15 else chance.choice(ODD) for w in words]
        before = sample.book
        turn = sample.send(" ".join(kept[chance.randint(0, 2) :]))
        assert turn.reply
        assert turn.exchange.changed or sample.book == before
