import json
import os
import subprocess
import sys

import pytest
from tests.chat.sample import OMRI, numbers

from pliego._album import edits
from pliego._chat.brain.followups import narrowing, page_scope
from pliego._studio import Studio

WATERFALLS = [17, 18, 19, 24]


def test_a_dig_gets_the_users_own_words_and_answers_in_their_language(sample):
    turn = sample.send("Busca fotos de la CASCADA, por favor")
    assert sample.agent.errands[0].query.request == "Busca fotos de la CASCADA, por favor"
    assert (turn.exchange.tools, turn.exchange.language) == (("dig_photos",), "es")
    assert (numbers(turn), turn.presentation) == (WATERFALLS, "strip")


@pytest.mark.parametrize(("text", "presentation"), [("dogs", "rows"), ("zebras", None)])
def test_presentation_follows_the_count(sample, text, presentation):
    assert sample.send(text).to_json()["presentation"] == presentation


def test_only_words_that_point_back_narrow(sample):
    sample.send("waterfalls")
    assert numbers(sample.send("only those with Omri")) == [18]
    assert numbers(sample.send("And the photos of Omri?")) == list(OMRI)


@pytest.mark.parametrize(
    ("language", "text", "rest"),
    [
        ("en", "of those, the best three", "the best three"),
        ("en", "photos of those mountains", None),
        ("es", "solo las de Omri", "de Omri"),
        ("es", "solo las fotos de Omri", None),
        ("es", "fotos de estas vacaciones", None),
        ("nl", "de beste drie daarvan", "de beste drie"),
        ("de", "die besten drei davon ohne Omri", "die besten drei ohne Omri"),
        ("fr", "parmi celles-ci, les verticales", "les verticales"),
    ],
)
def test_what_points_back(language, text, rest):
    assert narrowing(text, language) == rest


def test_narrowing_needs_no_set_phrase(sample):
    sample.send("waterfalls")
    assert numbers(sample.send("whittle that list down to the shots with Omri")) == [18]


def test_more_like_a_number(sample):
    sample.send("more like number 12")
    assert sample.agent.errands[-1].like == 12


@pytest.mark.parametrize("text", ["the first 10 photos", "las 5 últimas fotos", "10/8/2024"])
def test_numbers_do_not_make_a_lookup_an_edit(sample, text):
    assert sample.send(text).exchange.tools == ("filter_photos",)


def test_a_search_within_a_page(sample):
    assert numbers(sample.send("Omri on page 3")) == [7]


@pytest.mark.parametrize(
    ("language", "text", "pages"),
    [
        ("en", "dogs on pages 2 to 4", (2, 3, 4)),
        ("de", "Hunde auf den Seiten 2 bis 4", (2, 3, 4)),
        ("fr", "chiens à la page 3", (3,)),
    ],
)
def test_a_search_within_a_range_of_pages(language, text, pages):
    assert page_scope(text, language) == (text.split()[0], pages)


@pytest.mark.parametrize(
    "text",
    [
        "a dog on a page of a newspaper",
        "dark clouds",
        "people moving furniture",
        "Leute, die Möbel verschieben",
        "kids look happy",
        "set at night",
        "a blank wall",
        'book with title "Hamlet"',
        'find a sign saying "remove page 3"',
        "undo button on a keyboard",
    ],
)
def test_a_search_is_never_an_edit(sample, text):
    before = sample.book
    assert sample.send(text).exchange.tools == ("dig_photos",)
    assert sample.book == before


@pytest.mark.parametrize(
    ("text", "said"), [("", "empty"), (" \x00?", "empty"), ("dog " * 600, "2399 characters")]
)
def test_an_empty_or_long_line_is_turned_away(sample, text, said):
    turn = sample.send(text)
    assert said in turn.reply
    assert (turn.exchange.tools, sample.chat.history(sample.album)) == ((), [])


def test_the_conversation_survives_a_restart_with_photos_as_they_are_now(sample):
    sample.send("waterfalls")
    sample.apply(edits.Place(photos=(17,), page=3))
    chat = Studio(sample.library.home).chat
    (turn,) = chat.history(sample.album)
    assert (turn.message, turn.matches[0].photo.pages) == ("waterfalls", (3,))
    chat.send(sample.album, "put the third one on page 5")
    assert sample.book.page_of(19) == 5


_RUN_AND_LIST_MODULES = """
import atexit, sys
from pliego._cli import main
heavy = ("torch", "transformers", "pliego._vision.sentences")
atexit.register(lambda: print([name for name in heavy if name in sys.modules], file=sys.stderr))
main()
"""


@pytest.mark.parametrize(
    ("lines", "tools", "loaded"),
    [
        (["fotos de 2023", "", "photos of Omri"], [["filter_photos"], [], ["filter_photos"]], []),
        (["remove photo 3"], [["remove_photos"]], ["pliego._vision.sentences"]),
    ],
)
def test_the_command_loads_only_what_it_needs(sample, lines, tools, loaded):
    done = subprocess.run(
        [sys.executable, "-c", _RUN_AND_LIST_MODULES, "chat", "--album", "holiday", "--json"],
        input="\n".join(lines),
        env=os.environ | {"PLIEGO_HOME": str(sample.library.home)},
        capture_output=True,
        text=True,
        check=True,
    )
    turns = [json.loads(line) for line in done.stdout.splitlines()]
    assert [turn["tools"] for turn in turns] == tools
    assert turns[0].keys() >= {"reply", "photos", "presentation", "context_tokens", "seconds"}
    assert done.stderr.splitlines()[-1] == str(loaded)
