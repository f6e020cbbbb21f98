"""One rating of the intents from three: the network's, the n-grams' and the neighbours'.

The figures are those that best foretold the intents of the seen wordings.
"""

from collections.abc import Sequence

import numpy as np

from pliego._arrays import Floats
from pliego._chat.brain.network import softmax
from pliego._chat.brain.words import Word
from pliego._search.judge import sigmoid

_SAY = np.array([1.15, 0.33, 0.32], np.float32)
_SAY_ON_HOLDING = np.array([0.88, 0.19, 0.34], np.float32)
_FOR_A_NEGATION, _FOR_A_CONDITION = 2.25, 0.5  # all three make too little of one small word
_LEAST = 1e-5


def pooled(opinions: Sequence[Floats], words: Sequence[Word]) -> Floats:
    """Whether to hold back, which is intent 0, is settled apart from what is asked."""
    chances = np.maximum(opinions, _LEAST)
    odds = _SAY_ON_HOLDING @ np.log(chances[:, 0] / chances[:, 1:].sum(axis=1))
    odds += _FOR_A_NEGATION * any(word.of("not", "denies", "against") for word in words)
    odds += _FOR_A_CONDITION * any(word.of("if", "later") for word in words)
    held = sigmoid(odds)
    return np.hstack([held, (1 - held) * softmax(_SAY @ np.log(chances[:, 1:]))])
