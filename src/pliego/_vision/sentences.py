"""Vectors for short sentences in many languages, with which the chat recognises a request.

The model is a small BERT. It runs in NumPy, in float32 and straight from its file: a short
sentence takes a few hundredths of a second that way, so a graph would not repay its building.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from itertools import chain

import numpy as np
from tokenizers import Tokenizer

from pliego._arrays import Floats
from pliego._progress import Progress, Step, silent
from pliego._vision.cores import on_one_thread
from pliego._vision.hub import download
from pliego._vision.weights import Weights, loading

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MAX_TOKENS = 128  # what the model was trained on
_BATCH = 64
_WORDS = "embeddings.word_embeddings.weight"


class SentenceEncoder:
    def __init__(self, progress: Progress = silent) -> None:
        folder = download(MODEL, progress)
        with loading(folder):
            self._file = Weights(folder, ("bert",))
            self._config = self._file.config
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._weight = cache(self._file.__getitem__)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def encode(
        self, sentences: Sequence[str], progress: Progress = silent, layers: int | None = None
    ) -> Floats:
        """One unit vector for each sentence, from the first `layers` of the model or from all."""
        tokens = [self._tokenizer.encode(sentence).ids for sentence in sentences]
        # Sentences of one length go together, so there is no padding to compute or mask.
        by_length = defaultdict(list)
        for index, ids in enumerate(tokens):
            by_length[len(ids)].append(index)
        vectors = np.empty((len(tokens), self._config["hidden_size"]), np.float32)
        done = 0
        with self.on_one_thread():
            for indexes in by_length.values():
                for start in range(0, len(indexes), _BATCH):
                    batch = indexes[start : start + _BATCH]
                    states = self._states([tokens[index] for index in batch], layers)
                    vectors[batch] = states.mean(axis=1)
                    done += len(batch)
                    progress(Step("prepare", done, len(tokens)))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def on_one_thread(self) -> AbstractContextManager[object]:
        """On a busy machine, threads that wait for each other made a sentence 40 times slower."""
        return on_one_thread()

    def _states(self, batch: list[list[int]], layers: int | None) -> Floats:
        states = self._file.rows(_WORDS, [*chain(*batch)]).reshape(len(batch), len(batch[0]), -1)
        states += self._weight("embeddings.position_embeddings.weight")[: len(batch[0])]
        states += self._weight("embeddings.token_type_embeddings.weight")[0]
        states = self._normed(states, "embeddings")
        for number in range(layers or self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attention(states, f"{layer}.attention.self")
            states = self._added(states, attended, f"{layer}.attention.output")
            inner = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._added(states, inner, f"{layer}.output")
        return states

    def _attention(self, states: Floats, name: str) -> Floats:
        by_head = (*states.shape[:2], self._config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(states, f"{name}.{part}").reshape(by_head).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Floats = shares / shares.sum(axis=-1, keepdims=True) @ value
        return mixed.swapaxes(1, 2).reshape(states.shape)

    def _added(self, states: Floats, update: Floats, name: str) -> Floats:
        return self._normed(states + self._linear(update, f"{name}.dense"), name)

    def _linear(self, states: Floats, name: str) -> Floats:
        flat = states.reshape(-1, states.shape[-1]) @ self._weight(f"{name}.weight").T
        return (flat + self._weight(f"{name}.bias")).reshape(*states.shape[:2], -1)

    def _normed(self, states: Floats, name: str) -> Floats:
        centred = states - states.mean(axis=-1, keepdims=True)
        spread = np.sqrt(centred.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        scale, shift = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        normed: Floats = centred / spread * scale + shift
        return normed


def _gelu(x: Floats) -> Floats:
    """The tanh form, since NumPy has no error function."""
    activated: Floats = 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))
    return activated
