"""Photos and phrases, in any language, as unit vectors of one space (SigLIP)."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from sentencepiece import SentencePieceProcessor

from pliego._arrays import Floats
from pliego._progress import Progress
from pliego._vision.cores import spread
from pliego._vision.runtime import Network
from pliego._vision.weights import Weights, loading

_WORDS = "text_model.embeddings.token_embedding.weight"


class Embedder:
    """Each half loads on first use: an import needs no text, and a search no pixels."""

    def __init__(self, folder: Path, *, gpu: bool = False, exact: bool = False) -> None:
        self._folder = folder
        with loading(folder):
            self._weights = Weights(folder, ("siglip",))
        self._picture, self._phrase = (
            Network(self._weights, builder, gpu=gpu, exact=exact)
            for builder in ("encoders.picture", "encoders.phrase")
        )

    def load_pictures(self, progress: Progress) -> None:
        self._picture.load(progress)

    def load_phrases(self, progress: Progress) -> None:
        self._phrase.load(progress)
        self._ids("")

    def picture(self, picture: Image.Image) -> Floats:
        square = pixels(picture, self._picture.shape("pixels")[0], Image.Resampling.BILINEAR)
        return _unit(*self._picture({"pixels": square}))

    def phrases(self, phrases: Sequence[str]) -> Floats:
        def vector(phrase: str) -> Floats:
            embedded = self._weights.rows(_WORDS, self._ids(phrase))
            return _unit(*self._phrase({"embedded": embedded}))

        return np.stack(spread(vector, phrases))

    def _ids(self, phrase: str) -> list[int]:
        """SigLIP reads its last position, and was trained on text padded to a fixed length."""
        tokenizer, length = self._tokenizer, self._phrase.shape("embedded")[0]
        ids = [*tokenizer.encode(phrase.lower())[: length - 1], tokenizer.eos_id()]
        return ids + [tokenizer.pad_id()] * (length - len(ids))

    @cached_property
    def _tokenizer(self) -> Any:
        """The same vocabulary as JSON takes ten times as long to load."""
        with loading(self._folder):
            model = (self._folder / "tokenizer.model").read_bytes()
            return SentencePieceProcessor(model_proto=model)


def pixels(picture: Image.Image, side: int, resample: Image.Resampling) -> Floats:
    """The whole frame squashed to a square, from -1 to 1. A crop would hide the edges."""
    square = np.asarray(picture.resize((side, side), resample), np.float32)
    return square / np.float32(127.5) - np.float32(1)


def _unit(vector: Floats) -> Floats:
    return vector.ravel() / np.linalg.norm(vector)
