"""The transcript, and the chat when a language model picks the calls."""

import pytest
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from tests.album.made_up import make_album, shot
from tests.chat.sample import numbers
from tests.chat.test_editing import lose_the_next_write
from tokenizers import Tokenizer

from pliego._album import books
from pliego._chat.transcript import WINDOW_TOKENS, Transcript
from pliego._llm.messages import texts
from pliego._settings import Settings
from pliego._vision.hub import download


def scripted(*steps):
    """A model that makes these calls, says this text or raises this error, one per request."""
    remaining = list(steps)

    def respond(messages, info):
        step = remaining.pop(0)
        if isinstance(step, Exception):
            raise step
        return ModelResponse(
            parts=[TextPart(step) if isinstance(step, str) else ToolCallPart(*step)]
        )

    return FunctionModel(respond)


def test_a_search_of_any_size_adds_little_and_all_of_it_can_be_used(sample):
    tokenizer = Tokenizer.from_file(str(download(Settings().vision_model) / "tokenizer.json"))
    shots = [shot(n, description="A long description. " * 30) for n in range(1200)]
    album = make_album(sample.library, shots, "Large")
    turn = sample.chat.send(album, "fotos de 2023")
    sent = list(texts(Transcript(sample.library, album).messages()))
    counted = sum(len(tokenizer.encode(text).ids) for text in sent)
    assert counted <= turn.exchange.context_tokens <= 400
    assert (turn.to_json()["total"], len(turn.matches)) == (1200, 500)
    tagged = sample.chat.send(album, "tag all of those as Maria")
    assert "1200 photos" in tagged.reply
    assert tagged.exchange.context_tokens - turn.exchange.context_tokens <= 400


def test_two_hundred_turns_keep_working(sample):
    sizes = [sample.send("photos of Omri").exchange.context_tokens for _ in range(200)]
    assert sizes[0] < sizes[5] < max(sizes) <= WINDOW_TOKENS
    sample.send("put the last one on page 3")
    assert sample.book.page_of(22) == 3
    assert len(sample.chat.history(sample.album)) == 201


def test_a_model_drives_the_same_tools_as_one_undo_step(sample):
    before = sample.book
    model = scripted(
        ("dig_photos", {"words": "waterfall"}),
        ("add_page", {"photos": {"result": 1}}),
        ("edit_book", {"changes": [{"op": "swap", "first": 1, "second": 4}]}),
        "There you go.",
    )
    turn = sample.chat_with(model).send(sample.album, "a waterfall page, and swap 1 and 4")
    assert (turn.reply, numbers(turn)) == ("There you go.", [17, 18, 19, 24])
    assert (sample.book.page_of(24), sample.book.page_of(1)) == (7, 2)
    books.undo(sample.library, sample.album)
    assert sample.book == before


def test_a_models_paraphrase_is_not_searched_for(sample):
    model = scripted(("dig_photos", {"words": "dogs"}), ("dig_photos", {}), "Found.")
    sample.chat_with(model).send(sample.album, "fotos de perros")
    assert [errand.query.request for errand in sample.agent.errands] == ["fotos de perros"]


@pytest.mark.parametrize(
    "photos", [{"numbers": [20, 10**30]}, {"result": 7}, {"positions": [1]}, {}]
)
def test_photos_that_a_model_invents_are_refused(sample, photos):
    before = sample.book
    model = scripted(("place_photos", {"photos": photos}), "Sorry.")
    turn = sample.chat_with(model).send(sample.album, "add some")
    assert (turn.exchange.tools, turn.reply, sample.book) == (("place_photos",), "Sorry.", before)


def test_a_model_cannot_call_a_lost_write_done(sample):
    model = scripted(("apply_theme", {"theme": "dark"}), "Done!")
    lose_the_next_write(sample.library)
    reply = sample.chat_with(model).send(sample.album, "dark theme").reply
    assert "did not land" in reply
    assert "Done" not in reply


@pytest.mark.parametrize("steps", [[ModelHTTPError(500, "x")], [("about_album", {})] * 30])
def test_the_brain_answers_for_a_model_that_fails_and_says_so(sample, steps):
    turn = sample.chat_with(scripted(*steps)).send(sample.album, "fotos de Omri")
    assert turn.reply.startswith("El modelo de lenguaje del chat no ha respondido")
    assert (turn.exchange.tools, numbers(turn)) == (("filter_photos",), [2, 7, 18, 22])


def test_a_model_that_only_acts_out_an_edit_is_not_believed(sample):
    model = scripted("<tool_response>Using dark theme.</tool_response>")
    reply = sample.chat_with(model).send(sample.album, "use the dark theme").reply
    assert "built-in" in reply
    assert sample.book.theme == "dark"


def test_an_edit_is_not_made_twice_when_the_model_fails_after_it(sample):
    model = scripted(("add_page", {}), ModelHTTPError(429, "x"))
    reply = sample.chat_with(model).send(sample.album, "add a page").reply
    assert "built-in" in reply
    assert "I added page 7" in reply
    assert len(sample.book.pages) == 7
