"""A small network on top of the sentence model. It names a message's intent, and each word's role.

A word starts as its state plus a learnt vector for each of its cues, and takes in its neighbours.
Then it learns what came anywhere before it and what comes after, such as a "not" or an "I mean".
The strongest features among all words give the intent, which in turn guides the roles.

Intent 0 is to hold back. It has odds against all the others together, because "don't remove 4" has
as much of a removal in it as "remove 4" has.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pliego._arrays import Floats, Integers

Parameters = dict[str, Floats]

DOUBT = 0.1
"""The share of each example's intent that is spread over all, so that sureness must be earned."""

_WIDTH, _FEATURES, _THOUGHTS = 128, 384, 256
_REACHES = (1, 2)
_DROPPED = {"states": 0.1, "cues": 0.25, "words": 0.05, "features": 0.05, "thoughts": 0.1}


def initial(
    rng: np.random.Generator, states: int, cues: int, intents: int, roles: int
) -> Parameters:
    shapes = {
        "read": (states, _WIDTH),
        **{f"near{reach}": (3 * _WIDTH, _WIDTH) for reach in _REACHES},
        "passing": (_WIDTH, _WIDTH),
        "far": (_WIDTH, _WIDTH),
        "feature": (_WIDTH, _FEATURES),
        "thought": (_FEATURES + states, _THOUGHTS),
        "intent": (_FEATURES + _THOUGHTS, intents),
        "own": (_WIDTH, _WIDTH),
        "whole": (_FEATURES, _WIDTH),
        "role": (_WIDTH, roles),
    }
    found = {"cues": rng.normal(0, 0.05, (cues, _WIDTH)), "given": np.zeros((intents, _WIDTH))}
    found["cues"][0] = 0
    for name, (inputs, outputs) in shapes.items():
        found[name] = rng.uniform(-1, 1, (inputs, outputs)) / inputs**0.5
        found[f"{name}.bias"] = np.zeros(outputs)
    return {name: array.astype(np.float32) for name, array in found.items()}


class Pass:
    """Messages of one length on their way through. With `rng`, features drop out at random."""

    def __init__(
        self,
        parameters: Parameters,
        states: Floats,
        cues: Integers,
        rng: np.random.Generator | None = None,
    ) -> None:
        self._parameters, self._rng = parameters, rng
        self._inputs: dict[str, Floats] = {}
        self._cues = cues if rng is None else cues * (rng.random(cues.shape) > _DROPPED["cues"])
        self._cue_weight = np.float32(1 if rng else 1 - _DROPPED["cues"])
        spelling = parameters["cues"][self._cues.transpose(2, 0, 1)].sum(axis=0)
        words = self._layer("read", states * self._kept("states", states))
        words += self._cue_weight * spelling
        self._steps: dict[str, tuple[Any, Any]] = {}
        words = self._near(self._far(self._near(words, _REACHES[0])), _REACHES[1])
        features = self._layer("feature", words)
        whole = features.max(axis=1, keepdims=True)
        self._words, self._strongest = words, features == whole
        self._gate = (whole > 0) * self._kept("features", whole)
        self._whole = whole * self._gate
        thoughts = self._layer("thought", np.dstack([self._whole, states.mean(1, keepdims=True)]))
        self._thinking = (thoughts > 0) * self._kept("thoughts", thoughts)
        scores = self._layer("intent", np.dstack([self._whole, thoughts * self._thinking]))[:, 0]
        self._others = softmax(scores[:, 1:])
        held = 0.5 + 0.5 * np.tanh(scores[:, :1] / 2)
        self.intents: Floats = np.hstack([held, (1 - held) * self._others])
        """The probability of each intent, for each message."""

    def roles(self, intents: Integers) -> Floats:
        """The probability of each role for each word, if the messages have these intents."""
        mixed = self._layer("own", self._words) + self._layer("whole", self._whole)
        mixed += self._parameters["given"][intents][:, None]
        self._given = intents
        return softmax(self._layer("role", np.maximum(mixed, 0)))

    def gradients(self, intents: Floats, roles: Floats) -> Iterator[tuple[str, Any, Floats]]:
        """From the errors in both outputs: each parameter's name, rows and their gradient."""
        found: Parameters = {}

        def back(name: str, error: Floats) -> Callable[[], Floats]:
            inputs, flat = self._inputs[name], error.reshape(-1, error.shape[-1])
            found[name], found[f"{name}.bias"] = inputs.T @ flat, flat.sum(axis=0)
            return lambda: (flat @ self._parameters[name].T).reshape(*error.shape[:2], -1)

        mixed = back("role", roles)()
        mixed *= self._inputs["role"].reshape(mixed.shape) > 0
        summed = mixed.sum(axis=1, keepdims=True)
        scores = np.hstack([intents[:, :1], intents[:, 1:] + intents[:, :1] * self._others])
        whole, thoughts = np.dsplit(back("intent", scores[:, None])(), [_FEATURES])
        whole += back("thought", thoughts * self._thinking)()[..., :_FEATURES]
        whole = (whole + back("whole", summed)()) * self._gate
        words = back("feature", whole * self._strongest)() + back("own", mixed)()
        for name, (kept, active) in reversed(self._steps.items()):
            error = back(name, words * active)()
            if name == "far":
                words += kept * back("passing", _unswept(error, self._records))()
            else:
                words += kept * _unwindowed(error, int(name.removeprefix("near")))
        back("read", words)
        yield from ((name, ..., gradient) for name, gradient in found.items())
        yield "given", *_by_row(self._given, np.arange(len(summed)), summed[:, 0])
        cues = self._cues.reshape(-1, self._cues.shape[-1])
        owners = cues.nonzero()[0]
        yield "cues", *_by_row(cues[cues > 0], owners, self._cue_weight * words.reshape(-1, _WIDTH))

    def _near(self, words: Floats, reach: int) -> Floats:
        kept = self._kept("words", words)
        return self._added(f"near{reach}", words, _windows(words * kept, reach), kept)

    def _far(self, words: Floats) -> Floats:
        kept = self._kept("words", words)
        passing = self._layer("passing", words * kept)
        swept = _swept(passing)
        self._records = swept == passing
        return self._added("far", words, swept, kept)

    def _added(self, name: str, words: Floats, around: Floats, kept: Any) -> Floats:
        update = np.maximum(self._layer(name, around), 0)
        self._steps[name] = kept, update > 0
        return words + update

    def _layer(self, name: str, x: Floats) -> Floats:
        self._inputs[name] = flat = x.reshape(-1, x.shape[-1])
        y = flat @ self._parameters[name]
        y += self._parameters[f"{name}.bias"]
        return y.reshape(*x.shape[:2], -1)

    def _kept(self, what: str, x: Floats) -> Any:
        """A factor for each feature, the same for all the words of a message."""
        if self._rng is None:
            return np.float32(1)
        kept = self._rng.random((len(x), 1, x.shape[-1]), np.float32) > _DROPPED[what]
        return kept / np.float32(1 - _DROPPED[what])


def _windows(words: Floats, reach: int) -> Floats:
    """Each word between its neighbours at that distance."""
    found = np.zeros((*words.shape[:2], 3, _WIDTH), np.float32)
    found[:, reach:, 0], found[:, :, 1] = words[:, :-reach], words
    found[:, :-reach, 2] = words[:, reach:]
    return found.reshape(*words.shape[:2], -1)


def _unwindowed(errors: Floats, reach: int) -> Floats:
    before, own, after = np.split(errors, 3, axis=-1)
    own[:, :-reach] += before[:, reach:]
    own[:, reach:] += after[:, :-reach]
    return own


def _swept(features: Floats) -> Floats:
    """The strongest so far, and at least 0: half of them from the start, and half from the end."""
    found = np.maximum(features, 0)
    for half in _halves(found):
        for index in range(1, len(half)):
            np.maximum(half[index], half[index - 1], out=half[index])
    return found


def _unswept(errors: Floats, records: Any) -> Floats:
    """Each error goes to the word that set the record."""
    for half, own in zip(_halves(errors), _halves(~records), strict=True):
        for index in range(len(half) - 1, 0, -1):
            half[index - 1] += half[index] * own[index]
    errors *= records
    return errors


def _halves(features: Any) -> tuple[Any, Any]:
    """Views by word, each in the order of its sweep."""
    by_word = features.transpose(1, 0, 2)
    return by_word[..., : _WIDTH // 2], by_word[::-1, :, _WIDTH // 2 :]


def _by_row(rows: Integers, owners: Integers, errors: Floats) -> tuple[Integers, Floats]:
    """The rows of a table that were used, and for each the sum of its users' errors."""
    order = rows.argsort()
    used, firsts, counts = np.unique(rows[order], return_index=True, return_counts=True)
    users = owners[order]
    sums = errors[users[firsts]]
    # Most rows have one user, and the sums of the others take one small product.
    shared = np.flatnonzero(counts > 1)
    uses = np.zeros((len(shared), len(errors)), np.float32)
    uses[np.arange(len(shared)).repeat(counts[shared]), users[(counts > 1).repeat(counts)]] = 1
    sums[shared] = uses @ errors
    return used, sums


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares
