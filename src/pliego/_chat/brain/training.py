"""Fitting a network to examples, by gradient descent with Adam."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from pliego._arrays import Floats, Integers
from pliego._chat.brain.lessons import Course, Lesson
from pliego._chat.brain.network import DOUBT, Parameters, Pass

_ROUNDS, _REPORTS = 7, 4
STEPS = _ROUNDS * _REPORTS
"""How often training reports."""

_BATCH = 64
_RATE, _CUE_RATE = 0.0025, 0.009
_WARM_UP = 50
_DECAY = 0.05
_ROLE_WEIGHT = 0.5


def train(
    parameters: Parameters,
    course: Course,
    rng: np.random.Generator,
    report: Callable[[], None],
) -> None:
    """Changes the parameters in place."""
    moments = {name: np.zeros((2, *each.shape), np.float32) for name, each in parameters.items()}
    step = 0
    for finished in range(_ROUNDS):
        batches = _batches(course.round(rng), rng)
        for index, batch in enumerate(batches):
            step += 1
            states, cues, intents, roles = (np.array(each) for each in zip(*batch, strict=True))
            run = Pass(parameters, states.astype(np.float32), cues, rng)
            errors = _error(run.intents, intents, DOUBT), _error(run.roles(intents), roles, 0)
            pace = min(step / _WARM_UP, 1) * (1 - (finished + index / len(batches)) / _ROUNDS)
            pace *= (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
            for name, rows, gradient in run.gradients(errors[0], _ROLE_WEIGHT * errors[1]):
                mean, square = moments[name]
                mean[rows] = drift = 0.9 * mean[rows] + 0.1 * gradient
                square[rows] = spread = 0.999 * square[rows] + 0.001 * gradient * gradient
                move = drift / (np.sqrt(spread) + 1e-6) + _DECAY * parameters[name][rows]
                parameters[name][rows] -= pace * (_CUE_RATE if name == "cues" else _RATE) * move
            if (index + 1) * _REPORTS % len(batches) < _REPORTS:
                report()
        del batches


def _batches(lessons: Sequence[Lesson], rng: np.random.Generator) -> list[list[Lesson]]:
    """In random order, each of messages of one length."""
    by_length = defaultdict(list)
    for index in rng.permutation(len(lessons)):
        by_length[len(lessons[index].roles)].append(lessons[index])
    found = [
        alike[start : start + _BATCH]
        for alike in by_length.values()
        for start in range(0, len(alike), _BATCH)
    ]
    return [found[index] for index in rng.permutation(len(found))]


def _error(shares: Floats, right: Integers, doubt: float) -> Floats:
    """The gradient of the cross-entropy."""
    classes = shares.shape[-1]
    wanted = np.eye(classes, dtype=np.float32)[right]
    error: Floats = shares - (1 - doubt) * wanted - doubt / classes
    return error
