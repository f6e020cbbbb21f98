"""The visual part of a request, in the words that each model understands best."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from pliego._arrays import Floats
from pliego._language import words
from pliego._language.lexicon import Rendering, to_english, word_class
from pliego._search.query import Query
from pliego._search.understanding import conditions

Embed = Callable[[Sequence[str]], Floats]

_MAX_PARTS = 4  # each costs a question per photo; the subject still covers the rest
_MAX_EXCLUSIONS = 8
_MAX_ASKED_WORDS = 40
# Cosines between a phrase and its rendering: unrelated pairs stay below the first nine times in
# ten, and the second is what a usual right rendering gets.
_FAITHFUL, _TYPICAL = 0.25, 0.75
_FOREIGN_GAIN = 1.2  # a phrase in another language scores that much lower than its English
_BETTER = 0.05  # by which another sense must beat the lexicon's likeliest


@dataclass(frozen=True, slots=True, eq=False)
class Phrase:
    typed: str
    english: str | None
    """None when the rendering is doubtful. Then the vector is all that there is to go by."""
    vector: Floats
    question: str | None
    """What the second look asks."""


@dataclass(frozen=True, slots=True)
class Wording:
    subject: Phrase | None
    conditions: tuple[Phrase, ...]
    """The subject's parts. A single concept is its own only part."""
    exclusions: tuple[Phrase, ...]

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return (*([self.subject] if self.subject else []), *self.conditions, *self.exclusions)


class Draft:
    """A request as the lexicon renders it, before the multilingual model has had its say."""

    def __init__(self, query: Query, embed: Embed, at_once: int) -> None:
        """`at_once` vectors take as long as one."""
        self._query, self._embed = query, embed
        self._exclusions = query.exclusions[:_MAX_EXCLUSIONS]
        as_typed = query.foreign or query.language == "en"
        self._renderings = {
            typed: Rendering(typed) if as_typed else to_english(typed, query.language)
            for typed in filter(None, (query.subject, *self._exclusions))
        }
        self._parts = cache(_parts)
        texts = [self._likeliest(typed) for typed in self._renderings]
        for typed, rendering in self._renderings.items():
            texts += (rendering.text, *rendering.alternatives, typed)
        if query.subject and not query.foreign:
            texts += self._parts(self._renderings[query.subject].text)
        # What needs a vector if the likeliest renderings hold, the most telling first.
        self._texts = list(dict.fromkeys(texts))
        self._first = math.ceil(len(self._renderings) / at_once) * at_once

    @property
    def is_long(self) -> bool:
        """Whether the rough wording is ready sooner than the finished one."""
        return len(self._texts) > self._first

    def rough(self) -> Wording:
        """From one vector for the subject and one for each exclusion. It asks no questions."""
        self._embed(self._texts[: self._first])

        def phrase(typed: str) -> Phrase:
            vector = self._embed([text := self._likeliest(typed)])[0]
            if self._query.foreign or self._renderings[typed].unknown:
                return Phrase(typed, None, _FOREIGN_GAIN * vector, None)
            return Phrase(typed, text, vector, None)

        subject = phrase(self._query.subject) if self._query.subject else None
        return Wording(subject, (subject,) if subject else (), tuple(map(phrase, self._exclusions)))

    def finished(self) -> Wording:
        self._embed(self._texts)  # all at once, they keep every core busy
        subject, parts, head = None, [], None
        if typed := self._query.subject:
            english, vector = self._rendered(typed)
            subject = Phrase(typed, english, vector, english and _shows(_bare(english)))
            parts, head = [subject], english
            # Cutting the rendering, not the original, gives every language the same parts.
            if texts := self._parts(english) if english else ():
                head = texts[0]
                parts = [
                    Phrase(text, text, vector, _shows(_bare(text)))
                    for text, vector in zip(texts, self._embed(texts), strict=True)
                ]
        exclusions = []
        for typed in self._exclusions:
            english, vector = self._rendered(typed)
            question = english and _shows(_about(head, english))
            exclusions.append(Phrase(typed, english, vector, question))
        return Wording(subject, tuple(parts), tuple(exclusions))

    def _likeliest(self, typed: str) -> str:
        rendering = self._renderings[typed]
        return typed if rendering.unknown else rendering.text

    def _rendered(self, typed: str) -> tuple[str | None, Floats]:
        if self._query.foreign:
            return None, _FOREIGN_GAIN * self._embed([typed])[0]
        if self._query.language == "en":
            return typed, self._embed([typed])[0]
        return _agreed(typed, self._renderings[typed], self._embed)


def _parts(english: str) -> tuple[str, ...]:
    """None for a single concept."""
    parts = conditions(english, "en")[:_MAX_PARTS]
    return parts if len(parts) > 1 else ()


def _agreed(typed: str, rendering: Rendering, embed: Embed) -> tuple[str | None, Floats]:
    """The phrase in English, if the multilingual model agrees with the lexicon, and its vector."""
    texts = [rendering.text, *rendering.alternatives]
    original, *vectors = embed([typed, *texts])
    agreement = np.array(vectors) @ original
    best = int(np.argmax(agreement - _BETTER * (np.arange(len(texts)) > 0)))
    if rendering.unknown:
        # An alternative may mend a typing error, or keep the known part of a compound.
        mended = not any(unknown in texts[best].split() for unknown in rendering.unknown)
        sound = mended and agreement[best] >= _TYPICAL
    else:
        # On a lone word the model is the weaker of the two: it takes "dehors" for nothing.
        sound = agreement[best] >= _FAITHFUL or len(typed.split()) == 1
    if not sound:
        return None, _unit(original + vectors[best])
    return texts[best], _unit(vectors[best] + 0.3 * max(float(agreement[best]), 0) * original)


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)


def _shows(phrase: str) -> str:
    return f"Does this photo show {' '.join(phrase.split()[:_MAX_ASKED_WORDS])}? Answer yes or no."


def _bare(part: str) -> str:
    """A part as a thing that a photo can show: "on the beach" becomes "the beach"."""
    for preposition in words("en")["dig"]["prepositions"].split(", "):
        if part.lower().startswith(preposition + " "):
            return part[len(preposition) + 1 :]
    return part


def _about(head: str | None, exclusion: str) -> str:
    """An exclusion with what it is said of: "in the water" becomes "dogs in the water"."""
    first, *rest = exclusion.split()
    kind = word_class(first, "en")
    is_action = kind == "verb" and first.endswith("ing")
    if is_action or _bare(exclusion) != exclusion or (not rest and kind not in ("noun", None)):
        return f"{head} {exclusion}" if head else _bare(exclusion)
    return exclusion
