"""What a clause asks for, learnt from the wordings in `examples/`, all languages at once."""

import re
import threading
import tomllib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pliego._chat.brain.cache import Arrays, cached
from pliego._chat.brain.classifier import Classifier, Floats
from pliego._chat.brain.clauses import Clause, read_whole
from pliego._chat.brain.features import cues, gist
from pliego._chat.brain.words import NOTHING
from pliego._language import LANGUAGES, words
from pliego._progress import Progress, silent

if TYPE_CHECKING:
    from pliego._vision.sentences import SentenceEncoder

_HERE = Path(__file__).parent
_LAYERS = 8  # of 12. The last ones keep the topic, and lose whether a sentence orders or asks.
_UNFAMILIAR_EVERY = 4
_SAME_MOOD = 0.85  # "joyful" is 0.88 from "cheerful", but "nicer" is 0.78 from "sombre"
_EXAMPLE_PEOPLE = ("Ana",)


@dataclass(frozen=True, slots=True)
class Guess:
    intent: str
    lead: float
    """How far its score, which is about 0 to 1, is ahead of the next intent's."""

    @classmethod
    def best(cls, scores: dict[str, float], ruled_out: Collection[str] = ()) -> "Guess":
        first, second, *_ = sorted(scores.keys() - ruled_out, key=lambda name: -scores[name])
        return cls(first, scores[first] - scores[second])


class Intents:
    """Loads the sentence model on first use."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._lock = threading.Lock()
        self._fitted: tuple[SentenceEncoder, Classifier] | None = None

    def guess(self, clause: Clause, ruled_out: Collection[str] = ()) -> Guess:
        encoder, classifier = self._loaded()
        with encoder.on_one_thread():
            scores = classifier.scores(meanings(encoder, [clause]), [cues(clause)])
        return Guess.best(scores[0], ruled_out)

    def nearest_mood(self, clause: Clause) -> str | None:
        """The theme whose mood words are closest to a word that the brain does not know."""
        from pliego._vision.sentences import MODEL

        # "The baroque theme" names one that does not exist, where "a joyful theme" gives a mood.
        named = clause.has("the") and clause.has("theme") and not clause.has("a")
        if named or not clause.strangers:
            return None
        moods = [
            (theme, mood.strip())
            for language in dict.fromkeys((clause.language, "en"))
            for theme, listed in words(language)["chat"]["moods"].items()
            for mood in listed.split(",")
        ]
        encoder = self._loaded()[0]
        known = cached(
            repr((MODEL, moods)).encode(),
            lambda: {"moods": encoder.encode([mood for _, mood in moods])},
        )
        unknown = encoder.encode([clause.message[w.start : w.end] for w in clause.strangers])
        closeness = (known["moods"] @ unknown.T).max(axis=1)
        return moods[int(closeness.argmax())][0] if closeness.max() >= _SAME_MOOD else None

    def _loaded(self) -> tuple["SentenceEncoder", Classifier]:
        with self._lock:
            if self._fitted is None:
                from pliego._vision.sentences import MODEL, SentenceEncoder

                encoder = SentenceEncoder(self._progress)

                def learnt() -> Arrays:
                    clauses, labels = zip(*examples(), strict=True)
                    vectors = meanings(encoder, clauses, self._progress)
                    with encoder.on_one_thread():
                        return learn(clauses, vectors, labels).arrays

                self._fitted = encoder, Classifier(cached(MODEL.encode() + _sources(), learnt))
            return self._fitted


def examples() -> Iterator[tuple[Clause, str]]:
    for language in LANGUAGES:
        text = (_HERE / "examples" / f"{language}.toml").read_text(encoding="utf-8")
        for intent, listed in tomllib.loads(text).items():
            for example in re.split(r"[|\n]", listed.strip()):
                yield read_whole(example.strip(), language, _EXAMPLE_PEOPLE), intent


def meanings(
    encoder: "SentenceEncoder", clauses: Sequence[Clause], progress: Progress = silent
) -> Floats:
    return encoder.encode([gist(clause) for clause in clauses], progress, layers=_LAYERS)


def learn(clauses: Sequence[Clause], vectors: Floats, labels: Sequence[str]) -> Classifier:
    """Some examples count twice, the second time with their verb unknown.

    Otherwise a word that the lists lack would itself count against an edit.
    """
    again = range(0, len(clauses), _UNFAMILIAR_EVERY)
    rows = [*range(len(clauses)), *again]
    both = [*clauses, *(_unfamiliar(clauses[row]) for row in again)]
    return Classifier.fitted(vectors[rows], [*map(cues, both)], [labels[row] for row in rows])


def _unfamiliar(clause: Clause) -> Clause:
    forgotten = (
        replace(word, kinds=frozenset()) if word is clause.verb or word.of("familiar") else word
        for word in clause.words
    )
    return replace(clause, words=tuple(forgotten), verb=NOTHING)


def _sources() -> bytes:
    """What the classifier is made from: examples, word lists and the code that reads them."""
    files = sorted([*_HERE.glob("*.py"), *_HERE.glob("examples/*.toml")])
    tables = [words(language)["chat"] for language in LANGUAGES]
    return b"".join(file.read_bytes() for file in files) + repr(tables).encode()
