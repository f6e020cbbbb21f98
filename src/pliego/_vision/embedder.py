"""Photos and phrases, in any language, as unit vectors of one space (SigLIP)."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from pliego._progress import Progress
from pliego._vision.cores import spread
from pliego._vision.runtime import Network, loading
from pliego._vision.weights import Floats, Weights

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
        self._tokenizer.encode("")

    def picture(self, picture: Image.Image) -> Floats:
        square = pixels(picture, self._picture.shape("pixels")[0], Image.Resampling.BILINEAR)
        return _unit(*self._picture({"pixels": square}))

    def phrases(self, phrases: Sequence[str]) -> Floats:
        def vector(ids: list[int]) -> Floats:
            return _unit(*self._phrase({"embedded": self._weights.rows(_WORDS, ids)}))

        return np.stack(spread(vector, [self._tokenizer.encode(p.lower()).ids for p in phrases]))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        # SigLIP reads its last position, and was trained on text padded to a fixed length.
        length = self._phrase.shape("embedded")[0]
        with loading(self._folder):
            tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
            tokenizer.enable_truncation(length)
            tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id("<pad>"))
        return tokenizer


def pixels(picture: Image.Image, side: int, resample: Image.Resampling) -> Floats:
    """The whole frame squashed to a square, from -1 to 1. A crop would hide the edges."""
    square = np.asarray(picture.resize((side, side), resample), np.float32)
    return square / np.float32(127.5) - np.float32(1)


def _unit(vector: Floats) -> Floats:
    return vector.ravel() / np.linalg.norm(vector)
