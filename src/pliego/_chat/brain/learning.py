"""From the examples to trained networks. It happens once on each computer."""

from collections.abc import Callable, Sequence
from itertools import count

import numpy as np

from pliego._chat.brain.cache import Arrays
from pliego._chat.brain.examples import ASIDE, NEXT, PEOPLE, SEVERAL, Example, examples
from pliego._chat.brain.features import cues, gist, rows_of
from pliego._chat.brain.lessons import Course, Lesson
from pliego._chat.brain.network import Parameters, initial
from pliego._chat.brain.training import STEPS, train
from pliego._language import LANGUAGES, fold
from pliego._progress import Progress, Step
from pliego._vision.cores import on_one_thread, spread
from pliego._vision.sentences import SentenceEncoder, States

_NETWORKS = 2  # they err in different places, so together they are sure of fewer errors
_SHARES = 48
_USUAL = 3  # a role is open to an intent if this many of its examples have it


def learn(encoder: SentenceEncoder, progress: Progress) -> Arrays:
    steps = count()

    def report() -> None:
        progress(Step("prepare", next(steps), _SHARES + _NETWORKS * STEPS))

    def trained(seed: int) -> Parameters:
        rng = np.random.default_rng(seed)
        sizes = (len(learnt[name]) for name in ("centre", "known", "intents", "roles"))
        parameters = initial(rng, *sizes)
        train(parameters, course, rng, report)
        return parameters

    report()
    with on_one_thread():
        course, learnt = _prepared(encoder, report)
        networks = spread(trained, range(_NETWORKS))
    return learnt | {f"_{name}": np.stack([n[name] for n in networks]) for name in networks[0]}


def _prepared(encoder: SentenceEncoder, report: Callable[[], None]) -> tuple[Course, Arrays]:
    """The lessons, and the tables by which a message is made like one."""
    found = [example for language in LANGUAGES for example in examples(language)]
    found.sort(key=lambda example: len(example.words))
    states = _encoded(encoder, found, report)
    sample = np.concatenate(states[::16], dtype=np.float32)
    centre, deviation = sample.mean(axis=0), sample.std(axis=0)
    spelled = [cues(each.words, {*map(fold, PEOPLE)}) for each in found]
    seen, times = np.unique(np.concatenate(spelled), return_counts=True)
    known = seen[times > 1]
    intents = sorted({each.intent for each in found} - {ASIDE})
    roles = sorted({role for each in found for role in each.roles})
    uses = np.zeros((len(intents), len(roles)))
    lessons: list[tuple[Example, Lesson]] = []
    asides: list[tuple[Example, Lesson]] = []
    for each, meaning, spelling in zip(found, states, spelled, strict=True):
        meaning[:] = (meaning - centre) / deviation
        intent = 0 if each.intent == ASIDE else intents.index(each.intent)
        marks = np.array([roles.index(role) for role in each.roles])
        uses[intent, marks] += 1
        lesson = Lesson(meaning, rows_of(spelling, known), intent, marks)
        (asides if each.intent == ASIDE else lessons).append((each, lesson))
    joinable = {each.intent for each, _ in lessons if each.follows} - {"search", "narrow"}
    course = Course(
        lessons=[lesson for _, lesson in lessons],
        openers=[lesson for each, lesson in asides if not each.follows],
        closers=[lesson for each, lesson in asides if each.follows],
        requests=[it for each, it in lessons if each.intent in joinable and not each.follows],
        sequels=[lesson for each, lesson in lessons if each.follows],
        several=intents.index(SEVERAL),
        next_role=roles.index(NEXT),
    )
    tables = {"centre": centre, "spread": deviation, "known": known, "open": uses >= _USUAL}
    return course, tables | {"intents": np.array(intents), "roles": np.array(roles)}


def _encoded(
    encoder: SentenceEncoder, found: Sequence[Example], report: Callable[[], None]
) -> list[States]:
    def encoded(share: int) -> list[States]:
        part = found[len(found) * share // _SHARES : len(found) * (share + 1) // _SHARES]
        states = encoder.encode([gist(each.words) for each in part])
        report()
        return states

    return [each for share in spread(encoded, range(_SHARES)) for each in share]
