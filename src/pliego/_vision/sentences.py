"""What each word means in its sentence, in many languages. The chat reads requests with it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
from sentencepiece import SentencePieceProcessor

from pliego._arrays import Floats
from pliego._progress import Progress, silent
from pliego._vision.hub import download
from pliego._vision.runtime import Network
from pliego._vision.weights import Weights, loading

MODEL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"

_TOKENIZER = "sentencepiece.bpe.model"
_START, _END, _UNKNOWN = 0, 2, 3
_FIRST = 2  # the position of the first token
_MOST_TOKENS = 126  # what the model was trained on
_TOKENS_AT_ONCE = 400


class SentenceEncoder:
    def __init__(self, progress: Progress = silent) -> None:
        folder = download(MODEL, progress, tokenizer=_TOKENIZER)
        with loading(folder):
            self._weights = Weights(folder, ("xlm-roberta",))
            self._tokenizer = SentencePieceProcessor(model_proto=(folder / _TOKENIZER).read_bytes())
            self._positions = self._weights["embeddings.position_embeddings.weight"][_FIRST:]
            self._positions += self._weights["embeddings.token_type_embeddings.weight"][0]
        self._network = Network(self._weights, "bert.states", gpu=False)
        self._network.load(progress)

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """A row for each word: the mean of its tokens, or zeros if the sentence got too long."""
        # Sentences of one length go together, so there is no padding to compute or mask.
        by_length = defaultdict(list)
        for index, words in enumerate(sentences):
            ids, owners = self._tokens(words)
            by_length[len(ids)].append((index, ids, owners))
        found = {}
        for length, alike in by_length.items():
            size = _TOKENS_AT_ONCE // length
            for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
                ids = [*chain(*(ids for _, ids, _ in batch))]
                rows = self._weights.rows("embeddings.word_embeddings.weight", ids)
                embedded = rows.reshape(len(batch), length, -1) + self._positions[:length]
                (states,) = self._network({"embedded": embedded})
                for (index, _, owners), tokens in zip(batch, states, strict=True):
                    owned = np.equal.outer(range(len(sentences[index])), owners).astype(np.float32)
                    owned /= np.maximum(owned.sum(axis=1, keepdims=True), 1)
                    found[index] = owned @ tokens[1:-1]
        return [found[index] for index in range(len(sentences))]

    def _tokens(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The model's ids, which are one ahead of the tokenizer's, and the word of each."""
        pieces = [
            (piece + 1 if piece else _UNKNOWN, owner)
            for owner, word in enumerate(words)
            for piece in self._tokenizer.encode(word)
        ][:_MOST_TOKENS]
        return [_START, *(piece for piece, _ in pieces), _END], [owner for _, owner in pieces]
