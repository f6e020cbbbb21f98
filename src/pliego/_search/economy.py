"""What a search cost, and how much of that stayed out of the chat."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from pliego._library.store import Library
from pliego._llm.tokens import estimate

_SAMPLE = 500


@dataclass(frozen=True, slots=True)
class Economy:
    read: int = 0
    """Candidates that were weighed. Of those, `looked` had the second look."""
    looked: int = 0
    dropped: int = 0
    tokens_discarded: int = 0
    """A search model's whole conversation; without one, the text that the candidates hold."""
    model: str | None = None
    """The language model that was asked to drive the dig."""
    model_failed: bool = False

    def __add__(self, other: "Economy") -> "Economy":
        return Economy(
            self.read + other.read,
            self.looked + other.looked,
            self.dropped + other.dropped,
            self.tokens_discarded + other.tokens_discarded,
            self.model or other.model,
            self.model_failed or other.model_failed,
        )


def written_tokens(library: Library, photo_ids: Sequence[int]) -> int:
    """The size of these photos' captions and descriptions. Of very many, a sample is read."""
    sample = list(photo_ids[:: 1 + len(photo_ids) // _SAMPLE])
    rows = library.db.execute(
        "SELECT caption, description FROM photos WHERE id IN (SELECT value FROM json_each(?))",
        (json.dumps(sample),),
    )
    tokens = sum(estimate(text) for row in rows for text in row if text)
    return tokens * len(photo_ids) // max(len(sample), 1)
