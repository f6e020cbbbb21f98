"""Fitting a network to examples, by gradient descent with Adam.

Two learners share the batches, each on its own core and its own copy. Every so often they meet,
and go on from their mean.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from pliego._arrays import Floats, Integers
from pliego._chat.brain.lessons import STEP, Course, Exercise, stacked
from pliego._chat.brain.network import DOUBT, Parameters, Pass
from pliego._vision.cores import spread

_ROUNDS, _MEETINGS = 6, 20
STEPS = _ROUNDS * _MEETINGS
"""How often training reports."""

_LEARNERS = 2  # on any computer, so that all learn the same
_BATCH = 80
_RATE, _CUE_RATE = 0.0033, 0.011
_WARM_UP = 50
_DECAY = 0.05
_ROLE_WEIGHT = 0.5


def trained(
    start: Parameters, course: Course, rng: np.random.Generator, report: Callable[[], None]
) -> Parameters:
    learners = [_Learner(start, each) for each in rng.spawn(_LEARNERS)]
    for finished in range(_ROUNDS):
        batches = _batches(course.round(rng), rng)
        for meeting in range(_MEETINGS):
            share, left = batches[meeting::_MEETINGS], 1 - (finished * _MEETINGS + meeting) / STEPS
            work = [(each, share[n::_LEARNERS], left) for n, each in enumerate(learners)]
            spread(lambda task: task[0].learn(*task[1:]), work)
            _meet(learners)
            report()
    return learners[0].parameters


class _Learner:
    def __init__(self, start: Parameters, rng: np.random.Generator) -> None:
        self.parameters = {name: each.copy() for name, each in start.items()}
        self.met = np.zeros(len(start["cues"]), bool)
        """The cues that it came across since the last meeting."""
        self._moments = {name: np.zeros((2, *p.shape), np.float32) for name, p in start.items()}
        self._rng, self._step = rng, 0

    def learn(self, batches: Sequence[Sequence[Exercise]], left: float) -> None:
        """`left` is the share of the training that is still to come."""
        parameters = self.parameters
        for batch in batches:
            self._step = step = self._step + 1
            states, cues, intents, roles = stacked(batch)
            self.met[cues] = True
            run = Pass(parameters, states * STEP, cues, self._rng)
            errors = _error(run.intents, intents, DOUBT), _error(run.roles(intents), roles, 0)
            pace = min(step / _WARM_UP, 1) * left * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
            for name, rows, gradient in run.gradients(errors[0], _ROLE_WEIGHT * errors[1]):
                mean, square = self._moments[name]
                mean[rows] = drift = 0.9 * mean[rows] + 0.1 * gradient
                square[rows] = noise = 0.999 * square[rows] + 0.001 * gradient * gradient
                move = drift / (np.sqrt(noise) + 1e-6) + _DECAY * parameters[name][rows]
                parameters[name][rows] -= pace * (_CUE_RATE if name == "cues" else _RATE) * move


def _meet(learners: Sequence[_Learner]) -> None:
    """A cue's mean is taken over those that came across it."""
    for name in learners[0].parameters.keys() - {"cues"}:
        mean = np.mean([each.parameters[name] for each in learners], axis=0)
        for each in learners:
            each.parameters[name][:] = mean
    rows = np.flatnonzero(np.any([each.met for each in learners], axis=0))
    met = np.array([each.met[rows, None] for each in learners], np.float32)
    mean = (met * [each.parameters["cues"][rows] for each in learners]).sum(axis=0) / met.sum(
        axis=0
    )
    for each in learners:
        each.parameters["cues"][rows] = mean
        each.met[:] = False


def _batches(exercises: Sequence[Exercise], rng: np.random.Generator) -> list[list[Exercise]]:
    """In random order, each of messages of one length."""
    by_length = defaultdict(list)
    for index in rng.permutation(len(exercises)):
        by_length[len(exercises[index].roles)].append(exercises[index])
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
