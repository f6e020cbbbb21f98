"""A second opinion on a message's intent, from its words and short runs of them.

It is a linear model that knows nothing of meaning, so its mistakes are seldom the network's.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pliego._arrays import Floats, Integers
from pliego._chat.brain.features import Cues, outlines, rows_of
from pliego._chat.brain.network import softmax

_USUAL = 3  # examples that must have a run, for it to be learnt
_ROUNDS, _BATCH = 4, 500
_RATE, _DROPPED = 4.0, 0.3
_PRIME = np.uint32(16777619)


def ngrams(cues: Cues) -> Cues:
    """The words' own cues, and runs of their stems and kinds, from before the first word on."""
    stems, kinds = (np.pad(each, 1, constant_values=(1, 2)) for each in outlines(cues))
    runs = [
        (stems[:-1], stems[1:]),
        (stems[:-2], stems[2:]),
        (kinds[:-1], kinds[1:]),
        (kinds[:-1], stems[1:]),
        (stems[:-1], kinds[1:]),
        (kinds[:-2] * _PRIME + kinds[1:-1], kinds[2:]),
    ]
    hashed = [(first * _PRIME + last) * _PRIME + n for n, (first, last) in enumerate(runs)]
    return np.unique(np.concatenate([cues.ravel(), *hashed]))


def fitted(messages: Sequence[Cues], intents: Integers) -> tuple[Cues, NDArray[np.float16]]:
    """The known n-grams, and each one's vote for each intent, by gradient descent with AdaGrad."""
    from scipy.sparse import csr_array

    found = [ngrams(cues) for cues in messages]
    sizes = np.array([len(each) for each in found])
    seen, times = np.unique(np.concatenate(found), return_counts=True)
    known = seen[(times >= _USUAL) | (seen == 0)]
    rows = np.concatenate([rows_of(each, known).astype(np.int32) for each in found])
    strengths = np.repeat((sizes**-0.5).astype(np.float32), sizes) * (rows > 0)
    table = csr_array((strengths, rows, np.cumsum([0, *sizes], dtype=np.int32)))
    votes = np.zeros((len(known), intents.max() + 1), np.float32)
    squares = np.full((len(known), 1), 0.01, np.float32)
    rng = np.random.default_rng(0)
    for _ in range(_ROUNDS):
        for batch in np.array_split(rng.permutation(len(found)), len(found) // _BATCH + 1):
            some = table[batch]
            kept = some.data * (rng.random(some.nnz) > _DROPPED) / np.float32(1 - _DROPPED)
            used, columns = np.unique(some.indices, return_inverse=True)
            some = csr_array((kept, columns, some.indptr))
            errors = softmax(some @ votes[used])
            errors[np.arange(len(batch)), intents[batch]] -= 1
            gradient = some.T @ errors
            squares[used] += np.square(gradient).sum(axis=1, keepdims=True)
            votes[used] -= _RATE * gradient / np.sqrt(squares[used])
    return known, votes.astype(np.float16)


def by_ngrams(cues: Cues, known: Cues, votes: NDArray[np.float16]) -> Floats:
    """The chance of each intent."""
    rows = rows_of(ngrams(cues), known)
    return softmax(votes[rows].sum(axis=0, dtype=np.float32) / len(rows) ** 0.5)
