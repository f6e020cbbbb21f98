"""Telling receipts, documents and screens from photos, by the vectors that the import stored.

Improve loads no model, so the vectors of the few phrases that it compares with are kept beside
this file. `tools/paperwork.py` writes them. They fit the default embedding model only.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pliego._library.store import Library

MODEL = "google/siglip2-base-patch16-224"
PHRASE_VECTORS = Path(__file__).with_name("paperwork.npy")
PHRASES = {
    "a photo of a shop receipt": "receipt",
    "a scanned text document": "receipt",
    "a screenshot of a phone app or a web page": "screenshot",
    "a photo": None,
    "a photo of a sign": None,
    "a photo of a book": None,
}
# Over the best ordinary phrase. Of 990 ordinary photos the highest reached 0.034.
_MARGIN = 0.04


def paperwork(library: Library, photo_ids: list[int]) -> dict[int, str]:
    """By photo id, "receipt" or "screenshot". Photos without a vector yet count as photos."""
    rows = library.db.execute(
        "SELECT photo_id, vector FROM vectors "
        "WHERE photo_id IN (SELECT value FROM json_each(?)) AND model = ? AND length(vector) = ?",
        (json.dumps(photo_ids), MODEL, 2 * _phrases().shape[1]),
    ).fetchall()
    stored = np.frombuffer(b"".join(row["vector"] for row in rows), dtype="<f2")
    cosines = stored.reshape(-1, _phrases().shape[1]).astype(np.float32) @ _phrases().T
    kinds = list(PHRASES.values())
    cosines += _MARGIN * np.array([kind is None for kind in kinds])
    best = zip(rows, cosines.argmax(axis=1), strict=True)
    return {row["photo_id"]: kind for row, index in best if (kind := kinds[index])}


@cache
def _phrases() -> NDArray[np.float32]:
    return np.asarray(np.load(PHRASE_VECTORS), dtype=np.float32)
