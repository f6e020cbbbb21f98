"""Examples as arrays, and new ones made by joining two."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pliego._arrays import Integers
from pliego._vision.sentences import States

_WITH_AN_ASIDE = 0.3
_JOINED = 0.06
_LONGEST_JOINED = 12  # words


class Lesson(NamedTuple):
    states: States
    cues: Integers
    intent: int
    roles: Integers
    """0 for a word without one."""


@dataclass(frozen=True, slots=True)
class Course:
    """People add a remark to any request, and join any two. No list of examples could hold all."""

    lessons: Sequence[Lesson]
    openers: Sequence[Lesson]
    closers: Sequence[Lesson]
    """Asides, each with the sign that joins it to a message."""
    requests: Sequence[Lesson]
    sequels: Sequence[Lesson]
    """Requests that start with a word such as "and"."""
    several: int
    next_role: int

    def round(self, rng: np.random.Generator) -> list[Lesson]:
        """Every lesson once, some with an aside, and pairs of requests."""
        pairs = [self._pair(rng) for _ in range(int(_JOINED * len(self.lessons)))]
        return [self._varied(lesson, rng) for lesson in (*self.lessons, *pairs)]

    def _varied(self, lesson: Lesson, rng: np.random.Generator) -> Lesson:
        if len(lesson.roles) > _LONGEST_JOINED or rng.random() > _WITH_AN_ASIDE:
            return lesson
        if rng.random() < 0.5:
            return _joined(_any(self.openers, rng), lesson, lesson.intent)
        return _joined(lesson, _any(self.closers, rng), lesson.intent)

    def _pair(self, rng: np.random.Generator) -> Lesson:
        first = _any(self.requests, rng)
        pair = _joined(first, _any(self.sequels, rng), self.several)
        pair.roles[:] = 0
        pair.roles[len(first.roles)] = self.next_role
        return pair


def _any(lessons: Sequence[Lesson], rng: np.random.Generator) -> Lesson:
    return lessons[int(rng.integers(len(lessons)))]


def _joined(first: Lesson, second: Lesson, intent: int) -> Lesson:
    return Lesson(
        np.concatenate([first.states, second.states]),
        np.concatenate([first.cues, second.cues]),
        intent,
        np.concatenate([first.roles, second.roles]),
    )
