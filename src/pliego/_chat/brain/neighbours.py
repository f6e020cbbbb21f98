"""A third opinion on a message's intent: what the examples nearest to it in meaning ask for."""

import numpy as np
from numpy.typing import NDArray

from pliego._arrays import Floats, Integers
from pliego._chat.brain.network import softmax

_NEAREST = 30
_SHARPNESS = 25
_UNSEEN = 0.002  # the chance of an intent that no neighbour has
_LENGTH = 400  # of a bearing, whose parts then fit in eight bits
_AT_ONCE = 512


def bearing(states: Floats | NDArray[np.int8]) -> NDArray[np.int8]:
    """The direction of a message's mean state."""
    mean = states.mean(axis=0, dtype=np.float32)
    scaled = np.rint(mean * _LENGTH / (np.linalg.norm(mean) or 1))
    found: NDArray[np.int8] = scaled.clip(-127, 127).astype(np.int8)
    return found


def by_neighbours(states: Floats, bearings: NDArray[np.int8], intents: Integers) -> Floats:
    """The chance of each intent, given the examples' bearings and intents."""
    own = bearing(states).astype(np.float32) / _LENGTH**2
    starts = range(0, len(bearings), _AT_ONCE)
    cosines = np.concatenate([bearings[n : n + _AT_ONCE].astype(np.float32) @ own for n in starts])
    nearest = np.argpartition(-cosines, _NEAREST)[:_NEAREST]
    votes = softmax(_SHARPNESS * cosines[nearest])
    return (np.bincount(intents[nearest], votes, intents.max() + 1) + _UNSEEN).astype(np.float32)
