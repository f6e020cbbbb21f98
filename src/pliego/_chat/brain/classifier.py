"""Kernel ridge regression over examples, each a sentence vector and a few weighted cues."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pliego._chat.brain.cache import Arrays

Floats = NDArray[np.float32]
Cues = Mapping[str, float]

# Chosen by cross-validation on the examples alone: `benchmarks.intents --cross-validate`.
_MEANING_SHARE = 0.55
_RIDGE = 0.1
_CLOSE_ENOUGH = 1e-6  # squared error, summed over all examples


class Classifier:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        """All that it has learnt. The examples' cues are sorted by their hashes, as an index."""

    @classmethod
    def fitted(cls, vectors: Floats, cues: Sequence[Cues], labels: Sequence[str]) -> Self:
        hashed = [_hashed(row) for row in cues]
        keys, values = (np.concatenate(part) for part in zip(*hashed, strict=True))
        owners = np.repeat(np.arange(len(cues)), [len(row) for row in cues])
        order, centre, intents = keys.argsort(), vectors.mean(axis=0), np.unique(labels)
        self = cls(
            {"centre": centre, "vectors": _unit(vectors - centre), "intents": intents}
            | {"keys": keys[order], "values": values[order], "owners": owners[order]}
        )
        kernel = self._kernel(vectors, cues)
        kernel[np.diag_indices_from(kernel)] += _RIDGE
        wanted = (np.array(labels)[:, None] == intents).astype(np.float32)
        self.arrays["weights"] = _solved(kernel, wanted)
        return self

    def scores(self, vectors: Floats, cues: Sequence[Cues]) -> list[dict[str, float]]:
        """For each clause, about 0 to 1 for every intent."""
        rows = self._kernel(vectors, cues) @ self.arrays["weights"]
        intents = self.arrays["intents"].tolist()
        return [dict(zip(intents, row, strict=True)) for row in rows.tolist()]

    def _kernel(self, vectors: Floats, cues: Sequence[Cues]) -> Floats:
        """Squared, so that a verb counts for more together with the right object."""
        known = self.arrays
        alike: Floats = _unit(vectors - known["centre"]) @ known["vectors"].T
        alike *= _MEANING_SHARE
        for row, (keys, values) in zip(alike, map(_hashed, cues), strict=True):
            starts, stops = (known["keys"].searchsorted(keys, side) for side in ("left", "right"))
            for start, stop, value in zip(starts, stops, values, strict=True):
                shared = (1 - _MEANING_SHARE) * value * known["values"][start:stop]
                row[known["owners"][start:stop]] += shared
        alike *= alike
        return alike


def _solved(kernel: Floats, wanted: Floats) -> Floats:
    """By conjugate gradients, column by column. NumPy's solver would take half a gigabyte more."""
    solution, left, direction = np.zeros_like(wanted), wanted.copy(), wanted.copy()
    error = (left**2).sum(axis=0)
    for _ in range(len(kernel)):
        moved = kernel @ direction
        step = error / ((direction * moved).sum(axis=0) + 1e-30)
        solution += step * direction
        left -= step * moved
        error, before = (left**2).sum(axis=0), error
        if error.max() < _CLOSE_ENOUGH:
            break
        direction = left + error / (before + 1e-30) * direction
    return solution


def _hashed(cues: Cues) -> tuple[NDArray[np.uint32], Floats]:
    keys = np.array([zlib.crc32(cue.encode()) for cue in cues], np.uint32)
    return keys, _unit(np.array(list(cues.values()), np.float32))


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit
