"""Phrases as directions in the photos' vector space.

All of SigLIP's text vectors share one large part, and short phrases hold more of it than long
ones, so their raw cosines cannot be compared. Taking away the mean of some everyday phrases, and
scaling back to unit length, leaves a score that means the same for every request. It owes nothing
to the album, so it holds in a small and uniform one too.
"""

import hashlib
import threading
from collections.abc import Sequence

import numpy as np

from pliego._arrays import Floats
from pliego._library.arrays import ArrayCache
from pliego._library.store import Library
from pliego._progress import Progress
from pliego._vision.models import Models

# Only their mean counts. Any broad sample serves: a third or a sixth of 100 scored as all did.
_BACKDROP = (
    *("a man", "a group of people", "a couple", "a face close up", "people dancing"),
    *("someone working at a desk", "someone swimming", "someone reading", "a team sport"),
    *("a water sport", "a ceremony", "a wild animal", "an insect", "a forest", "a park"),
    *("a river", "the sea", "ice", "a road", "a skyline", "a market", "a castle", "a house"),
    *("a museum", "a station", "a bathroom", "a cafe", "fruit", "a car", "a motorcycle"),
    *("furniture", "a tool", "a document"),
)
_REMEMBERED = 2000


class Meanings:
    def __init__(self, library: Library, models: Models, progress: Progress) -> None:
        self._models, self._progress = models, progress
        self._stored = ArrayCache(library, "backdrop", models.embedding_name)
        self._mean: Floats | None = None
        self.known: dict[str, Floats] = {}
        self._lock = threading.Lock()

    def load(self) -> None:
        """Do all that happens only once, so that a deadline need not allow for it."""
        self._models.embedder(self._progress).load_phrases(self._progress)
        with self._lock:
            self._backdrop()

    def __call__(self, phrases: Sequence[str]) -> Floats:
        with self._lock:
            if len(self.known) > _REMEMBERED:
                self.known.clear()
            if new := [phrase for phrase in dict.fromkeys(phrases) if phrase not in self.known]:
                vectors = self._models.embedder(self._progress).phrases(new) - self._backdrop()
                vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
                self.known.update(zip(new, vectors, strict=True))
            return np.stack([self.known[phrase] for phrase in phrases])

    def _backdrop(self) -> Floats:
        if self._mean is None:
            key = hashlib.sha256("\n".join(_BACKDROP).encode()).hexdigest()
            self._mean = self._stored.get(key)
            if self._mean is None:
                self._mean = self._models.embedder(self._progress).phrases(_BACKDROP).mean(axis=0)
                self._stored.put(key, self._mean)
        return self._mean
