"""Examples as arrays, and new ones made by joining two."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pliego._arrays import Integers

STEP = np.float32(1 / 24)
"""States are kept in eight bits, in steps of this many deviations."""

_WITH_AN_ASIDE = 0.25
_JOINED = 0.06
_LONGEST_JOINED = 12  # words


class Lesson(NamedTuple):
    states: NDArray[np.int8]
    cues: NDArray[np.int32]
    intent: int
    roles: Integers
    """0 for a word without one."""


class Exercise(NamedTuple):
    """Lessons in a row, as one message. Their states are joined only for a batch."""

    lessons: tuple[Lesson, ...]
    intent: int
    roles: Integers


def stacked(batch: Sequence[Exercise]) -> tuple[Any, Any, Integers, Integers]:
    """The states, cues, intents and roles of equally long exercises."""
    lessons = [lesson for exercise in batch for lesson in exercise.lessons]
    roles = np.array([exercise.roles for exercise in batch])
    states = np.concatenate([lesson.states for lesson in lessons]).reshape(*roles.shape, -1)
    cues = np.concatenate([lesson.cues for lesson in lessons]).reshape(*roles.shape, -1)
    return states, cues, np.array([exercise.intent for exercise in batch]), roles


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

    def round(self, rng: np.random.Generator) -> list[Exercise]:
        """Every lesson once, some with an aside, and pairs of requests."""
        plain = (Exercise((lesson,), lesson.intent, lesson.roles) for lesson in self.lessons)
        pairs = [self._pair(rng) for _ in range(int(_JOINED * len(self.lessons)))]
        return [self._varied(exercise, rng) for exercise in (*plain, *pairs)]

    def _varied(self, exercise: Exercise, rng: np.random.Generator) -> Exercise:
        lessons, intent, roles = exercise
        if len(roles) > _LONGEST_JOINED or rng.random() > _WITH_AN_ASIDE:
            return exercise
        if rng.random() < 0.5:
            aside = _any(self.openers, rng)
            return Exercise((aside, *lessons), intent, np.concatenate([aside.roles, roles]))
        aside = _any(self.closers, rng)
        return Exercise((*lessons, aside), intent, np.concatenate([roles, aside.roles]))

    def _pair(self, rng: np.random.Generator) -> Exercise:
        first, second = _any(self.requests, rng), _any(self.sequels, rng)
        roles = np.zeros(len(first.roles) + len(second.roles), first.roles.dtype)
        roles[len(first.roles)] = self.next_role
        return Exercise((first, second), self.several, roles)


def _any(lessons: Sequence[Lesson], rng: np.random.Generator) -> Lesson:
    return lessons[int(rng.integers(len(lessons)))]
