"""From the examples to the three models that rate intents. It happens once on each computer."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from pliego._arrays import Floats
from pliego._chat.brain.cache import Arrays
from pliego._chat.brain.examples import (
    CLOSING,
    HOLD,
    NEXT,
    OPENING,
    PEOPLE,
    SEVERAL,
    Example,
    examples,
)
from pliego._chat.brain.features import Cues, cues, gist, rows_of
from pliego._chat.brain.lessons import STEP, Course, Lesson
from pliego._chat.brain.neighbours import bearing
from pliego._chat.brain.network import initial
from pliego._chat.brain.ngrams import fitted
from pliego._chat.brain.training import STEPS, trained
from pliego._language import LANGUAGES, fold
from pliego._progress import Progress, Step
from pliego._vision.cores import on_one_thread, spread
from pliego._vision.memory import give_back
from pliego._vision.sentences import SentenceEncoder

_SHARES = 200
_SAMPLED = 100  # one example in so many gives the states' centre and axes
_AXES = 384
_USUAL = 3  # a role is open to an intent if this many of its examples have it
_NOT_JOINED = ("search", "narrow", "again", "meant", HOLD, "vague", "thanks")


class _Read(NamedTuple):
    """An example without its words, which would take more memory than its states."""

    intent: str
    roles: list[str]
    follows: bool
    gist: list[str]
    cues: Cues


def learn(encoder: SentenceEncoder, progress: Progress) -> Arrays:
    steps = count()

    def report() -> None:
        progress(Step("prepare", next(steps), _SHARES + STEPS))

    report()
    with on_one_thread():
        course, learnt = _prepared(encoder, report)
        rng = np.random.default_rng(0)
        sizes = (len(learnt[name]) for name in ("known", "intents", "roles"))
        network = trained(initial(rng, _AXES, *sizes), course, rng, report)
    return learnt | {f"_{name}": array for name, array in network.items()}


def _prepared(encoder: SentenceEncoder, report: Callable[[], None]) -> tuple[Course, Arrays]:
    """The network's lessons, the tables that make a message like one, and the other models."""
    found = [_read(example) for language in LANGUAGES for example in examples(language)]
    found.sort(key=lambda each: len(each.gist))
    intents = [HOLD, *sorted({each.intent for each in found} - {HOLD, OPENING, CLOSING})]
    whole = [each for each in found if each.intent in intents]
    asked = np.array([intents.index(each.intent) for each in whole])
    grams, votes = fitted([each.cues for each in whole], asked)
    give_back()
    sample = np.concatenate(encoder.encode([each.gist for each in found[::_SAMPLED]]))
    centre, axes = sample.mean(axis=0), _axes(sample)
    states = _encoded(encoder, found, centre, axes, report)
    seen, times = np.unique(np.concatenate([each.cues for each in found]), return_counts=True)
    known = seen[times > 1]
    roles = sorted({role for each in found for role in each.roles})
    uses = np.zeros((len(intents), len(roles)))
    lessons: list[tuple[_Read, Lesson]] = []
    asides: list[tuple[_Read, Lesson]] = []
    for each, meaning in zip(found, states, strict=True):
        intent = intents.index(each.intent) if each.intent in intents else 0
        marks = np.array([roles.index(role) for role in each.roles])
        uses[intent, marks] += 1
        lesson = Lesson(meaning, rows_of(each.cues, known).astype(np.int32), intent, marks)
        (lessons if each.intent in intents else asides).append((each, lesson))
    joinable = {each.intent for each, _ in lessons if each.follows} - {*_NOT_JOINED}
    course = Course(
        lessons=[lesson for _, lesson in lessons],
        openers=[lesson for each, lesson in asides if each.intent == OPENING],
        closers=[lesson for each, lesson in asides if each.intent == CLOSING],
        requests=[it for each, it in lessons if each.intent in joinable and not each.follows],
        sequels=[it for each, it in lessons if each.intent in joinable and each.follows],
        several=intents.index(SEVERAL),
        next_role=roles.index(NEXT),
    )
    tables = {"centre": centre, "axes": axes, "known": known, "open": uses >= _USUAL}
    bearings = np.array([bearing(lesson.states) for lesson in course.lessons])
    tables |= {"ngrams": grams, "votes": votes, "bearings": bearings, "asked": asked}
    return course, tables | {"intents": np.array(intents), "roles": np.array(roles)}


def _axes(sample: Floats) -> Floats:
    """To the states' principal components, evened out halfway, and turned to be of one size."""
    deviation = sample.std(axis=0)
    scaled = (sample - sample.mean(axis=0)) / deviation
    variances, directions = np.linalg.eigh(scaled.T @ scaled)
    turn, _ = np.linalg.qr(np.random.default_rng(0).standard_normal((_AXES, _AXES)))
    axes = directions[:, -_AXES:] / variances[-_AXES:] ** 0.25 @ turn
    found: Floats = (axes / (scaled @ axes).std() / deviation[:, None]).astype(np.float32)
    return found


def _read(example: Example) -> _Read:
    spelling = cues(example.words, {*map(fold, PEOPLE)})
    return _Read(example.intent, example.roles, example.follows, gist(example.words), spelling)


def _encoded(
    encoder: SentenceEncoder,
    found: Sequence[_Read],
    centre: Floats,
    axes: Floats,
    report: Callable[[], None],
) -> list[Any]:
    def encoded(share: int) -> list[Any]:
        part = found[len(found) * share // _SHARES : len(found) * (share + 1) // _SHARES]
        states = encoder.encode([each.gist for each in part])
        steps = np.rint((np.concatenate(states) - centre) @ axes / STEP)
        report()
        ends = np.cumsum([len(each) for each in states])
        return np.split(steps.clip(-127, 127).astype(np.int8), ends[:-1])

    return [each for share in spread(encoded, range(_SHARES)) for each in share]
