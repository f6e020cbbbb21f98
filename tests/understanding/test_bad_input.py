import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pliego._errors import PliegoError
from pliego._language import LANGUAGES
from pliego._search import filters
from pliego._search.understanding.grammar import grammar_of


@pytest.mark.parametrize("request_", ["", "  \n", "?!", "\x00"])
def test_an_empty_request_is_refused(ask, request_):
    with pytest.raises(PliegoError, match="empty"):
        ask(request_)


def test_the_length_limit(ask):
    assert ask("dogs ".ljust(2000)).subject == "dogs"
    with pytest.raises(PliegoError, match="2,001 characters; the limit is 2,000"):
        ask("dogs ".ljust(2001))


def check(filled, ask, request):
    library, album = filled
    try:
        query = ask(request)
    except PliegoError:
        assert not any(c.isascii() and c.isalnum() for c in request)
        return
    ids = filters.matching_ids(library, query, album)
    assert filters.summary(query, len(ids))
    assert all(phrase.strip() for phrase in query.conditions + query.exclusions)
    assert bool(query.subject) == bool(query.conditions)


ODD = [
    "Omri",
    "Rose",
    "Rome",
    "Bob",
    "2024",
    "0",
    "31",
    "99999999999999999999",
    "31/2/2024",
    *",.-?",
]


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_any_order_of_the_grammars_words_is_read(filled, ask, language, data):
    word = st.sampled_from(sorted(grammar_of(language).vocabulary)) | st.sampled_from(ODD)
    check(filled, ask, " ".join(data.draw(st.lists(word, min_size=1, max_size=10))))


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.text(st.characters(), max_size=40))
def test_any_text_is_read(filled, ask, text):
    check(filled, ask, text)


def test_no_model_is_loaded(tmp_path):
    script = (
        "import sys, pathlib\n"
        "from pliego._library.store import Library\n"
        "from pliego._search.understanding import understand\n"
        "query = understand(Library(pathlib.Path(sys.argv[1])), 'perros sin correa', None)\n"
        "print(query.exclusions, {'onnxruntime', 'tokenizers'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert output.strip() == "('correa',) set()"
