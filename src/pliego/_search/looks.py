"""The second look: yes-or-no questions put to a photo's kept visual tokens."""

import threading
from collections.abc import Sequence
from functools import partial

import numpy as np

from pliego._arrays import Floats
from pliego._library.analysis import Analyst
from pliego._library.photos import content_hashes
from pliego._library.store import Library
from pliego._progress import Progress
from pliego._vision.cores import spread

_REMEMBERED = 200_000


class Looks:
    """Answers are remembered, so that repeating or refining a search asks little anew."""

    def __init__(self, library: Library, analyst: Analyst, progress: Progress) -> None:
        self._library, self._analyst, self._progress = library, analyst, progress
        self.answers: dict[tuple[str, str, bool], float] = {}
        """By the photo's content hash, the question, and whether the look was a close one."""
        self._lock = threading.Lock()

    def load(self) -> None:
        self._analyst.models.viewer(self._progress).load_looking(self._progress)

    def any_possible(self) -> bool:
        return self._analyst.tokens.used

    def possible(self, photo_ids: Sequence[int]) -> dict[int, str]:
        """The content hashes of those photos that have visual tokens."""
        hashes = content_hashes(self._library, photo_ids).items()
        return {photo_id: key for photo_id, key in hashes if key in self._analyst.tokens}

    def ask(self, hashes: Sequence[str], questions: Sequence[str], closely: bool) -> Floats:
        """How much more yes than no, by photo and question. NaN where tokens are unreadable."""
        with self._lock:
            if len(self.answers) > _REMEMBERED:
                self.answers.clear()
            return np.array(spread(partial(self._answers, questions, closely), hashes), np.float32)

    def _answers(self, questions: Sequence[str], closely: bool, key: str) -> list[float]:
        asked = [question for question in questions if (key, question, closely) not in self.answers]
        if asked and (tokens := self._analyst.tokens.get(key)) is not None:
            looks = self._analyst.models.viewer(self._progress).look(tokens, asked, closely)
            for question, look in zip(asked, looks.tolist(), strict=True):
                self.answers[key, question, closely] = look
        return [self.answers.get((key, question, closely), np.nan) for question in questions]
