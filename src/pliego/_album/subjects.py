"""What a photo shows, as far as a book cares, by the vector that the import stored.

Improve loads no model, so the vectors of the phrases that it compares with are kept beside this
file. `tools/subjects.py` writes them. They fit the default embedding model only.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pliego._library.store import Library

MODEL = "google/siglip2-base-patch16-224"
PHRASE_VECTORS = Path(__file__).with_name("subjects.npy")

_RECEIPTS = ("a photo of a shop receipt", "a scanned text document")
_SCREENSHOTS = ("a screenshot of a phone app or a web page",)
_NO_PAPERWORK = ("a photo", "a photo of a sign", "a photo of a book")
_FACES = ("a portrait of a smiling person", "a happy family", "friends having fun together")
_PEOPLE = (
    *_FACES,
    "a photo of a person",
    "a photo of people",
    "a group of people",
    "a photo of a child",
    "a photo of a man",
    "a photo of a woman",
)
_NOBODY = (
    "a photo of an object",
    "a photo of a place",
    "a photo of food",
    "a photo of a vehicle",
    "a photo of a building",
    "a photo of a room",
    "a photo of an animal",
    "a landscape",
    "a close-up of a texture",
)
_SIGHTS = (
    *_FACES,
    "a breathtaking landscape",
    "a famous landmark",
    "a beautiful city view",
    "a photo of an animal",
)
_FILLERS = (
    "a close-up of a texture",
    "a photo of the ground",
    "a boring snapshot",
    "an accidental photo of the floor",
    "an empty road",
    "a parking lot",
    "a cluttered room",
    "a photo of a sign",
    "a plain wall",
    "a household appliance",
)
PHRASES = sorted(
    {*_RECEIPTS, *_SCREENSHOTS, *_NO_PAPERWORK, *_PEOPLE, *_NOBODY, *_SIGHTS, *_FILLERS}
)

# Over the best ordinary phrase. Of 990 ordinary photos the highest reached 0.034.
_PAPERWORK_MARGIN = 0.04
_FILLER_TO_SIGHT = (-0.05, 0.035)  # the best sight's cosine, less the best filler's
_INTEREST_OF_PEOPLE = 0.75  # at least. With less, a short book prefers animals to people.


class Subject(NamedTuple):
    paperwork: str | None = None
    """Its kind: "receipt" or "screenshot"."""
    interest: float = 0.5
    """From 0 for a patch of ground to 1 for a sight that could lead a chapter."""
    peopled: bool = False


def subjects(library: Library, photo_ids: list[int]) -> dict[int, Subject]:
    """By photo id, for those that have a vector yet."""
    rows = library.db.execute(
        "SELECT photo_id, vector FROM vectors "
        "WHERE photo_id IN (SELECT value FROM json_each(?)) AND model = ? AND length(vector) = ?",
        (json.dumps(photo_ids), MODEL, 2 * _phrases().shape[1]),
    ).fetchall()
    stored = np.frombuffer(b"".join(row["vector"] for row in rows), dtype="<f2")
    cosines = stored.reshape(-1, _phrases().shape[1]).astype(np.float64) @ _phrases().T

    def best(phrases: Sequence[str]) -> NDArray[np.float64]:
        return np.asarray(cosines[:, [PHRASES.index(phrase) for phrase in phrases]].max(axis=1))

    ordinary = best(_NO_PAPERWORK) + _PAPERWORK_MARGIN
    kinds = np.argmax([ordinary, best(_RECEIPTS), best(_SCREENSHOTS)], axis=0)
    peopled = best(_PEOPLE) > best(_NOBODY)
    interest = np.interp(best(_SIGHTS) - best(_FILLERS), _FILLER_TO_SIGHT, (0, 1))
    interest = np.maximum(interest, _INTEREST_OF_PEOPLE * peopled).round(2)
    return {
        row["photo_id"]: Subject((None, "receipt", "screenshot")[kind], *rest)
        for row, kind, *rest in zip(rows, kinds, interest.tolist(), peopled.tolist(), strict=True)
    }


@cache
def _phrases() -> NDArray[np.float64]:
    return np.asarray(np.load(PHRASE_VECTORS), dtype=np.float64)
