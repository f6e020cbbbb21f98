from itertools import count

import pytest
from tests.chat.sample import Sample

from pliego._album import books
from pliego._chat.brain import Intents
from pliego._chat.brain.words import first_phrase
from pliego._progress import silent


@pytest.fixture(scope="session")
def intents():
    return Intents(silent)


@pytest.fixture
def new_sample(tmp_path, intents, monkeypatch):
    """Every chat gets the same sentence model, which takes seconds to load."""
    monkeypatch.setattr("pliego._chat.conversation.Intents", lambda progress: intents)
    numbers = count()
    return lambda: Sample(tmp_path / f"library{next(numbers) or ''}")


@pytest.fixture
def sample(new_sample):
    return new_sample()


@pytest.fixture
def faults(new_sample):
    """Of conversations and their edits: those that changed nothing, and those that did wrong.

    With None for the edits, the last message must change nothing. An offer is taken up otherwise.
    Each computer learns a slightly different brain, which misreads one or two hard wordings in a
    hundred, and not the same ones. So lists of them are judged as a whole.
    """

    def found(cases):
        missed, wrong = [], []
        for (*earlier, last), wanted in cases:
            sample = new_sample()
            expected = wanted and books.dry_run(sample.library, sample.album, wanted)
            for message in earlier:
                sample.send(message)
            before, exchange = sample.book, sample.send(last).exchange
            if sample.book not in (before, expected):
                wrong.append(last)
                continue
            if wanted and exchange.asked == "offer":
                sample.send(first_phrase(exchange.language, "yes"))
            missed += [last] * (sample.book != (expected or before))
        return missed, wrong

    return found
