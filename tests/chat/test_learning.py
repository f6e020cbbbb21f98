"""The examples, and the networks that learn from them."""

import numpy as np
import pytest
from tokenizers import Tokenizer

from pliego._chat.brain import neighbours, network, ngrams
from pliego._chat.brain.cache import cached
from pliego._chat.brain.commands import EDITS, LOOKS
from pliego._chat.brain.examples import examples
from pliego._chat.brain.features import cues
from pliego._chat.brain.speech import heard
from pliego._language import LANGUAGES
from pliego._vision.hub import download
from pliego._vision.sentences import MODEL, SentenceEncoder

ROLES = "photo those pick find page from after before to onward back beside ahead count text person"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_well_formed_examples_of_every_intent_and_role(language):
    found = list(examples(language))
    others = "search narrow several hold vague unsupported help thanks opening closing"
    assert {example.intent for example in found} == {*EDITS, *LOOKS, *others.split()}
    assert {role for example in found for role in example.roles} == {
        "",
        "next",
        "slot",
        "but",
        *ROLES.split(),
    }
    assert all(example.words for example in found)


def test_the_encoder_agrees_with_transformers():
    import torch
    from transformers import AutoModel

    folder, words = download(MODEL), ["Pon", "la", "foto", "5", "en", "la", "penúltima", "página"]
    tokens = Tokenizer.from_file(str(folder / "tokenizer.json")).encode(" ".join(words))
    with torch.inference_mode():
        layers = AutoModel.from_pretrained(folder)(
            torch.tensor([tokens.ids]), output_hidden_states=True
        )
    owners = np.array([-1 if word is None else word for word in tokens.word_ids])
    exact = [layers.hidden_states[6][0].numpy()[owners == n].mean(0) for n in range(len(words))]
    (states,) = SentenceEncoder().encode([words])
    for ours, theirs in zip(states, exact, strict=True):
        assert ours @ theirs / np.linalg.norm(ours) / np.linalg.norm(theirs) > 0.99


def test_the_gradients_are_those_of_the_loss():
    rng = np.random.default_rng(0)
    start = network.initial(rng, states=6, cues=9, intents=4, roles=3)
    parameters = {name: array.astype(np.float64) for name, array in start.items()}
    states = rng.standard_normal((2, 5, 6))
    spelling = np.array([rng.permutation(9)[:3] for _ in range(10)]).reshape(2, 5, 3)
    intents, roles = np.array([1, 1]), np.eye(3)[rng.integers(3, size=(2, 5))]

    def loss():
        run = network.Pass(parameters, states, spelling, np.random.default_rng(1))
        shares = run.roles(intents)
        value = -np.log(run.intents[:, 1]).sum() - (roles * np.log(shares)).sum()
        return value, run.gradients(run.intents - np.eye(4)[intents], shares - roles)

    before, gradients = loss()
    found = list(gradients)
    assert {name for name, *_ in found} == parameters.keys()
    for name, rows, gradient in found:
        nudge = 1e-3 * np.sign(gradient) / gradient.size
        parameters[name][rows] += nudge
        assert loss()[0] - before == pytest.approx((nudge * gradient).sum(), rel=0.05), name
        parameters[name][rows] -= nudge


def test_the_ngrams_learn_the_order_of_words():
    def of(text):
        return cues(heard(text, "en"), ())

    taught = [of("page before photo"), of("photo before page")] * 3
    known, votes = ngrams.fitted(taught, np.array([0, 1] * 3))
    assert ngrams.by_ngrams(of("page before photo now"), known, votes)[0] > 0.8
    assert ngrams.by_ngrams(of("photo before page now"), known, votes)[1] > 0.8


def test_the_nearest_examples_decide_among_the_neighbours():
    rng = np.random.default_rng(0)
    centres, intents = rng.standard_normal((3, 384)), np.arange(600) % 3
    bearings = np.array([neighbours.bearing(rng.normal(centres[n], 1, (4, 384))) for n in intents])
    chances = neighbours.by_neighbours(centres[2:], bearings, intents)
    assert chances[2] > 0.99 and 0 < chances[0] < 0.01


def test_a_damaged_cache_is_replaced_and_an_outdated_one_removed(tmp_path):
    path, outdated = tmp_path / "new.npz", tmp_path / "old.npz"
    for file in (path, outdated):
        file.write_bytes(b"PK half")
    assert cached(path, lambda: {"a": np.arange(3)})["a"].tolist() == [0, 1, 2]
    assert cached(path, lambda: 1 / 0)["a"].tolist() == [0, 1, 2]
    assert not outdated.exists()
