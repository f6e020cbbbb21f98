"""What a message asks for, as learnt from the examples of all languages at once."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pliego._arrays import Floats
from pliego._chat.brain.cache import Arrays, cache_file, cached
from pliego._chat.brain.features import cues, gist, rows_of
from pliego._chat.brain.neighbours import by_neighbours
from pliego._chat.brain.network import DOUBT, Pass
from pliego._chat.brain.ngrams import by_ngrams
from pliego._chat.brain.opinions import pooled
from pliego._chat.brain.words import Word
from pliego._progress import Progress
from pliego._vision.cores import on_one_thread
from pliego._vision.memory import give_back

if TYPE_CHECKING:
    from pliego._vision.sentences import SentenceEncoder

_CONSIDERED = 8


@dataclass(frozen=True, slots=True, eq=False)
class Guess:
    intent: str
    chance: float
    roles: dict[str, Floats]
    """For each role that the intent has, the chance that each word fills it."""


class Intents:
    """Loads the sentence model on first use."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._lock = threading.Lock()
        self._models: tuple[SentenceEncoder, Arrays] | None = None

    def prepare(self) -> None:
        """Learn now, if this computer has yet to."""
        if not cache_file().exists():
            self._loaded()

    def guesses(self, words: Sequence[Word], people: Collection[str]) -> list[Guess]:
        """The likeliest intents of these words, in that order."""
        encoder, learnt = self._loaded()
        with on_one_thread():
            (states,) = encoder.encode([gist(words)])
            scaled = (states - learnt["centre"]) @ learnt["axes"]
            spelling = cues(words, people)
            rows = rows_of(spelling, learnt["known"])
            network = {name[1:]: array for name, array in learnt.items() if name.startswith("_")}
            run = Pass(network, scaled[None], rows[None])
            opinions = [
                run.intents[0] - DOUBT / run.intents.size,
                by_ngrams(spelling, learnt["ngrams"], learnt["votes"]),
                by_neighbours(scaled, learnt["bearings"], learnt["asked"]),
            ]
            chances = pooled(opinions, words)
            found = []
            for index in np.argsort(-chances)[:_CONSIDERED]:
                roles = run.roles(index[None])[0]
                kept = learnt["open"][index]
                roles = roles[:, kept] / roles[:, kept].sum(axis=1, keepdims=True)
                named = dict(zip(learnt["roles"][kept].tolist(), roles.T, strict=True))
                found.append(Guess(str(learnt["intents"][index]), float(chances[index]), named))
        return found

    def _loaded(self) -> tuple["SentenceEncoder", Arrays]:
        with self._lock:
            if self._models is None:
                from pliego._chat.brain.learning import learn
                from pliego._vision.sentences import SentenceEncoder

                encoder = SentenceEncoder(self._progress)
                learnt = cached(cache_file(), lambda: learn(encoder, self._progress))
                give_back()
                self._models = encoder, learnt
            return self._models
