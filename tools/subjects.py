"""Write the phrase vectors with which Improve knows a subject. Run it when they change."""

import numpy as np

from pliego._album.subjects import MODEL, PHRASE_VECTORS, PHRASES
from pliego._progress import silent
from pliego._settings import Settings
from pliego._vision.models import Models

if __name__ == "__main__":
    embedder = Models(Settings(embedding_model=MODEL)).embedder(silent)
    np.save(PHRASE_VECTORS, embedder.phrases(PHRASES).astype("<f2"))
