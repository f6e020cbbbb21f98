"""From the matches to a short list: one frame per burst, and the best few when asked."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from pliego._arrays import Floats, Integers
from pliego._library.columns import Column
from pliego._library.photos import Photo
from pliego._library.store import Library

# Appeal is how much nearer a photo lies to the first phrase of each pair than to the second.
APPEAL = (
    *("a beautiful, striking photograph with great light", "a dull, boring snapshot"),
    *("a sharp, well composed photo", "a blurry, badly exposed photo"),
    *("a memorable holiday photo", "a screenshot, receipt or document"),
)

_POOL = 2000  # the spread is chosen among this many of the best, to bound its cost
_MOMENT_S = 1800
_BURST = Column("burst")
# Among the frames of a burst: the one chosen as its best, then by rating, then by quality.
_STANDING = Column(
    "(10 * coalesce(best_of_burst, 0) + coalesce(rating, 0) + coalesce(quality, 0) / 2) * 1e6"
)


def fold_bursts(library: Library, ids: Sequence[int]) -> dict[int, tuple[int, ...]]:
    """The best frame of each burst among the photos, in order, with the frames it stands for."""
    photos = np.array(ids, np.int64)
    groups: dict[int, list[int]] = {}
    for photo_id, burst in zip(ids, _BURST.of(library, photos).tolist(), strict=True):
        groups.setdefault(burst or -photo_id, []).append(photo_id)
    standing = dict(zip(ids, _STANDING.of(library, photos).tolist(), strict=True))
    folded = {}
    for frames in groups.values():
        best = max(frames, key=standing.__getitem__)
        folded[best] = tuple(frame for frame in frames if frame != best)
    return folded


def merit(photos: Sequence[Photo], vectors: Floats, appeal_vectors: Floats) -> Floats:
    """In standard deviations, roughly. A star counts for about as much as the pixels can."""
    appeal = vectors @ (appeal_vectors[0::2] - appeal_vectors[1::2]).mean(axis=0)
    quality = np.array([0.5 if photo.quality is None else photo.quality for photo in photos])
    # No rating is neutral, like two and a half stars; -1 is the owner's mark for a reject.
    stars = np.array([photo.rating - 2.5 if photo.rating else 0.0 for photo in photos])
    score = 0.7 * _standard(appeal, 0.015) + 0.7 * _standard(quality, 0.1) + stars
    return np.asarray(score, np.float32)


def spread(photos: Sequence[Photo], vectors: Floats, merits: Floats, count: int) -> list[int]:
    """The ids of `count` good photos, each marked down for repeating a moment or a subject."""
    pool = np.argsort(-merits, kind="stable")[: max(_POOL, count)]
    vectors, left = vectors[pool], merits[pool].astype(np.float64)
    seconds = np.array([_seconds(photos[index]) for index in pool])
    repeats = np.zeros(len(pool))
    chosen = []
    for _ in range(min(count, len(pool))):
        pick = int(np.argmax(left - repeats))
        chosen.append(photos[pool[pick]].id)
        left[pick] = -np.inf
        # Unrelated photos have a cosine below 0.7, and two views of one thing above 0.9.
        subject = 2.5 * np.clip((vectors @ vectors[pick] - 0.7) / 0.25, 0, 1) ** 2
        moment = np.nan_to_num(np.exp(-np.abs(seconds - seconds[pick]) / _MOMENT_S))
        repeats = np.maximum(repeats, subject + moment)
    return chosen


def a_handful(matches: int) -> int:
    """How many "the best" are when no number is given."""
    return min(20, max(3, matches // 5))


def most_alike(ids: Integers, likeness: Floats) -> tuple[list[int], tuple[int, ...]]:
    """The photos that resemble another, by their cosines to it, or else the closest misses."""
    order = np.argsort(-likeness, kind="stable")[:24]
    # Its own retakes must not set the bar, and in a uniform album everything is somewhat alike.
    least = max(0.68, min(float(likeness.max()), 0.9) - 0.1, float(np.median(likeness)))
    found = ids[order[likeness[order] >= least]].tolist()
    return found, () if found else tuple(ids[order[:3]].tolist())


def _standard(values: np.ndarray, least_spread: float) -> np.ndarray:
    return np.asarray((values - values.mean()) / max(float(values.std()), least_spread))


def _seconds(photo: Photo) -> float:
    if photo.taken is None:
        return np.nan
    return (datetime.fromisoformat(photo.taken) - datetime(2000, 1, 1)).total_seconds()
