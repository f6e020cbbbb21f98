"""What each layout costs, for many runs of photos at once. Gaps are ignored here.

The weights were set by rendering books and looking at them. A cost of 1 is a poor page.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pliego._album.cropping import must_keep
from pliego._album.layouts import MAX_CROP, PHOTO, parts, trees
from pliego._album.sizes import LOWEST_PPI, MM_PER_INCH, SHARP_PPI, Rect
from pliego._album.source import BookPhoto

Floats = NDArray[np.float64]

_EMPTY = 3.2  # times the square of the share of the box that is left as paper
_CROP = 2.2
_SOFT = 0.35
_CRAMPED = 1.6
_MISMATCH = 1.2
_NEARLY_EQUAL = 0.22
_COMFORTABLE_SIDE = 0.27  # of the box's shorter side: 47 mm on a 21 cm page


def facts(photos: Sequence[BookPhoto], weights: Sequence[float]) -> Floats:
    """A row each for aspect, pixels, the shares that a crop must keep, and deserved area."""
    rows = [
        (photo.width / photo.height, photo.width * photo.height, *must_keep(photo), weight)
        for photo, weight in zip(photos, weights, strict=True)
    ]
    return np.array(rows, dtype=np.float64).reshape(-1, 5).T


def layout_costs(
    known: Floats, starts: Sequence[int], count: int, box: Rect, thrift: float = 1.0
) -> Floats:
    """A row for each of `trees(count)`, a column for the run that begins at each of `starts`.

    `thrift` multiplies the price of cropping.
    """
    runs = np.arange(count)[:, None] + np.asarray(starts, dtype=np.intp)
    aspect, pixels, keep_width, keep_height, weight = known[:, runs]

    @cache
    def measure(tree: str, first: int) -> tuple[Floats, Floats]:
        """The block's aspect, and each photo's share of its area."""
        if tree == PHOTO:
            return aspect[first], np.ones((1, len(starts)))
        inner = [measure(part, first + before) for part, before in parts(tree)]
        lengths = [a if tree[0] == "h" else 1 / a for a, _ in inner]
        total = sum(lengths[1:], lengths[0])
        shares = [s * (length / total) for (_, s), length in zip(inner, lengths, strict=True)]
        return total if tree[0] == "h" else 1 / total, np.concatenate(shares)

    measured = [measure(tree, 0) for tree in trees(count)]
    stretch = box.aspect / np.array([a for a, _ in measured])
    shares = np.array([s for _, s in measured])  # layout, photo, run
    kept = np.minimum(stretch, 1 / stretch)
    needed = np.where(stretch > 1, keep_height.max(axis=0), keep_width.max(axis=0))
    # A little short of the limit, so that the gaps and a theme's margins do not tip it over.
    fills = (kept >= 1 - MAX_CROP + 0.025) & (kept >= needed)
    crop = np.where(fills, 1 - kept, 0.0)
    coverage = np.where(fills, 1.0, kept)
    square_inches = shares * (coverage * box.area / MM_PER_INCH**2)[:, None]
    ppi = np.sqrt((pixels / square_inches).min(axis=1) * (1 - crop))
    coverage = coverage * np.minimum(1.0, ppi / LOWEST_PPI) ** 2
    soft = np.clip((SHARP_PPI - ppi) / SHARP_PPI, 0.0, 0.25)

    areas = shares * (coverage * box.area)[:, None]
    sides = np.sqrt(areas * np.minimum(aspect, 1 / aspect)) / min(box.width, box.height)
    cramped = np.maximum(0.0, 1 - sides / _COMFORTABLE_SIDE).sum(axis=1)
    mismatch = np.abs(shares - weight / weight.sum(axis=0)).sum(axis=1) / 2
    # Frames should be equal or clearly different: a small difference reads as a mistake.
    ratio = np.log(shares.max(axis=1) / shares.min(axis=1))
    uneven = np.clip(np.minimum(ratio / 0.15, (0.7 - ratio) / 0.3), 0.0, 1.0)
    costs: Floats = (
        _EMPTY * (1 - coverage) ** 2
        + _CROP * thrift * crop
        + _SOFT * soft
        + _CRAMPED * cramped
        + _MISMATCH * mismatch**2
        + _NEARLY_EQUAL * uneven * (count > 2)
    )
    return costs.round(9)  # ties must fall the same way on every machine
