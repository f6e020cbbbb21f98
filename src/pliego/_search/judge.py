"""From signals to the chance that a photo matches. Pure arithmetic.

A photo matches when it shows the subject and none of the exclusions, so the chance is a product of
logistic terms: one for the subject and one for each exclusion. Each term has two sets of weights,
for photos with and without a second look.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pliego._arrays import Flags, Floats

Signals = dict[str, Floats]
"""One value per photo under each name. `look` is NaN for a photo that has had none."""

# F1 is highest when the bar is half of the F1 that can be reached.
MATCH = 0.44
CLEAR = 0.95  # on the cheap signals; above it a second look hardly ever changes the verdict


@dataclass(frozen=True, slots=True)
class Weights:
    unseen: Mapping[str, float]
    seen: Mapping[str, float]


# Fitted by `benchmarks/search.py --fit`, which also cross-validates them.
SUBJECT = Weights(
    unseen={"bias": -5.5, "cosine": 47, "album_best": -23, "weakest_part": 19, "read": 3.8},
    seen={"bias": -3.0, "cosine": 47, "album_best": -35, "weakest_part": 16, "read": 3.0}
    | {"look": 0.08, "weakest_look": 0.38, "best_look": 0.22},
)
EXCLUSION = Weights(
    unseen={"bias": -0.9, "cosine": -36, "read": -0.85},
    seen={"bias": -1.35, "cosine": -32, "read": -1.1, "look": -0.9},
)


def term(signals: Signals, weights: Weights) -> Floats:
    logits = np.asarray(sum(weight * signals[name] for name, weight in weights.unseen.items()))
    seen = np.flatnonzero(~np.isnan(signals["look"]))
    logits[seen] = sum(weight * signals[name][seen] for name, weight in weights.seen.items())
    return sigmoid(logits)


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def recalibrated(cheap: Floats, chances: Floats, looked: Flags) -> Floats:
    """The chances, with doubtful photos that had no look moved as the looks moved the others."""

    def logit(chance: Floats | float) -> Floats:
        clipped = np.clip(chance, 1e-3, 1 - 1e-3)
        return np.asarray(np.log(clipped / (1 - clipped)), np.float32)

    middling = (cheap > 0.1) & (cheap < CLEAR)
    seen, unseen = middling & looked, middling & ~looked
    if not (count := int(seen.sum())):
        return chances
    shift = logit(float(chances[seen].mean())) - logit(float(cheap[seen].mean()))
    moved = chances.copy()
    moved[unseen] = sigmoid(logit(chances[unseen]) + shift * np.float32(count / (count + 10)))
    return moved
