"""Whether two pictures show the same view, from their pixels alone.

A miniature keeps edges and drops lighting, so that blur, exposure and compression hardly change
it. Two are compared under every small shift, zoom and tilt that a hand makes between frames.
"""

import hashlib
import math
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image

from pliego._arrays import Floats

_SIDE, _TINT_SIDE, _OUTLINE_SIDE = 32, 4, 8
MINIATURE_BYTES = _SIDE**2 + 3 * _TINT_SIDE**2
OUTLINE_BYTES = _OUTLINE_SIDE**2
_MAX_SHIFT = 6  # a fifth of the frame
_ZOOMS, _TILTS_DEGREES = (1.0, 0.9, 1.11, 0.8, 1.25), (0.0, -5.0, 5.0)
_BLANK_CONTRAST = 0.02  # below this there is only noise: a wall, the sky, a pocket


class Look(NamedTuple):
    """What the library stores of a picture."""

    pixel_hash: str
    outline: bytes  # finds candidates among all photos
    miniature: bytes  # decides


def look_of(picture: Image.Image) -> Look:
    small = picture.resize((_SIDE, _SIDE), Image.Resampling.BOX)
    grey = small.convert("L")
    return Look(
        hashlib.sha256(picture.tobytes()).hexdigest()[:32],
        grey.resize((_OUTLINE_SIDE, _OUTLINE_SIDE), Image.Resampling.BOX).tobytes(),
        grey.tobytes() + small.resize((_TINT_SIDE, _TINT_SIDE), Image.Resampling.BOX).tobytes(),
    )


def outline_vectors(outlines: bytes) -> Floats:
    """Joined outlines as unit rows. Without the mean of each line, bright skies do not match."""
    grids = np.frombuffer(outlines, np.uint8).reshape(-1, _OUTLINE_SIDE, _OUTLINE_SIDE)
    shapes = grids - grids.mean(axis=2, keepdims=True, dtype=np.float32)
    return _unit(shapes.reshape(-1, OUTLINE_BYTES))


class Miniature:
    def __init__(self, stored: bytes) -> None:
        values = np.frombuffer(stored, np.uint8).astype(np.float32)
        light = np.sqrt(values[: _SIDE**2].reshape(_SIDE, _SIDE))
        edges = _blur(light, 0.7) - _blur(light, 2.5)
        self._blank = bool(edges.std() < _BLANK_CONTRAST)
        edges /= np.sqrt(_blur(edges**2, 3.0)) + 0.35 * edges.std() + 1e-3
        # Horizons and door frames run through half of all photos, so they count for less.
        edges -= 0.7 * edges.mean(axis=1, keepdims=True)
        edges -= 0.7 * edges.mean(axis=0, keepdims=True)
        self._edges = edges
        tints = values[_SIDE**2 :].reshape(-1, 3) + 12  # near black, a tint is only noise
        self._tints = tints / tints.sum(axis=1, keepdims=True)

    def tint_gap(self, other: "Miniature") -> float:
        """How far the colours differ, whatever the exposure: 0 is none, 0.05 is plain to see."""
        return float(np.abs(self._tints - other._tints).mean())

    def match(self, other: "Miniature") -> float:
        """The correlation of the edges where they fit best: 1 for a copy, about 0.3 by chance."""
        if self._blank or other._blank:
            return 0.0
        shifts = np.lib.stride_tricks.sliding_window_view(other._padded, (_SIDE, _SIDE))
        fits = (shifts.reshape(-1, _SIDE**2) @ self._poses.T).max(axis=1)
        return float((fits / other._lengths).max())

    @cached_property
    def _padded(self) -> Floats:
        return np.pad(self._edges, _MAX_SHIFT)

    @cached_property
    def _lengths(self) -> Floats:
        """Of what is left of the edges under each shift."""
        lands = np.arange(_SIDE) - np.arange(-_MAX_SHIFT, _MAX_SHIFT + 1)[:, None]
        window = ((lands >= 0) & (lands < _SIDE)).astype(np.float32)
        return np.asarray(np.sqrt(window @ self._edges**2 @ window.T).ravel() + 1e-6, np.float32)

    @cached_property
    def _poses(self) -> Floats:
        image = Image.fromarray(self._edges)
        poses = [
            image.transform(image.size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
            for matrix in _pose_matrices()
        ]
        return _unit(np.array([np.asarray(pose).ravel() for pose in poses]))


@cache
def _pose_matrices() -> list[tuple[float, ...]]:
    centre, matrices = _SIDE / 2, []
    for zoom in _ZOOMS:
        for tilt in map(math.radians, _TILTS_DEGREES):
            cos, sin = zoom * math.cos(tilt), zoom * math.sin(tilt)
            across, down = centre * (1 - cos - sin), centre * (1 - cos + sin)
            matrices.append((cos, sin, across, -sin, cos, down))
    return list(matrices)


@cache
def _gaussian(sigma: float) -> Floats:
    steps = np.arange(_SIDE, dtype=np.float32)
    weights = np.exp(-((steps[:, None] - steps) ** 2) / (2 * sigma**2))
    weights[weights < 1e-6] = 0  # numbers near zero make the processor slow
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _blur(values: Floats, sigma: float) -> Floats:
    return _gaussian(sigma) @ values @ _gaussian(sigma).T


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6), np.float32)
