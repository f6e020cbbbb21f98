"""The visual part of a request, in the words that each model understands best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pliego._language import words
from pliego._language.lexicon import to_english, word_class
from pliego._library.vectors import Floats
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


def word(query: Query, embed: Embed) -> Wording:
    embed(_foreseen(query))  # all at once, they keep every core busy
    subject, parts, head = None, [], None
    if query.subject:
        english, vector = _rendered(query.subject, query, embed)
        subject = Phrase(query.subject, english, vector, english and _shows(_bare(english)))
        # Cutting the rendering, not the original, gives every language the same parts.
        texts = conditions(english, "en")[:_MAX_PARTS] if english else ()
        parts, head = [subject], english
        if len(texts) > 1:
            head = texts[0]
            parts = [
                Phrase(text, text, vector, _shows(_bare(text)))
                for text, vector in zip(texts, embed(texts), strict=True)
            ]
    exclusions = []
    for typed in query.exclusions[:_MAX_EXCLUSIONS]:
        english, vector = _rendered(typed, query, embed)
        exclusions.append(Phrase(typed, english, vector, english and _shows(_about(head, english))))
    return Wording(subject, tuple(parts), tuple(exclusions))


def _foreseen(query: Query) -> list[str]:
    """The texts that will need a vector, if the lexicon's likeliest rendering is chosen."""
    texts = []
    for typed in filter(None, (query.subject, *query.exclusions[:_MAX_EXCLUSIONS])):
        renderings = [typed]
        if query.language != "en" and not query.foreign:
            rendering = to_english(typed, query.language)
            renderings = [rendering.text, *rendering.alternatives, typed]
        texts += renderings
        if typed == query.subject and not query.foreign:
            parts = conditions(renderings[0], "en")[:_MAX_PARTS]
            texts += parts if len(parts) > 1 else ()
    return texts


def _rendered(typed: str, query: Query, embed: Embed) -> tuple[str | None, Floats]:
    """The phrase in English, if the multilingual model agrees with the lexicon, and its vector."""
    if query.foreign:
        return None, _FOREIGN_GAIN * embed([typed])[0]
    if query.language == "en":
        return typed, embed([typed])[0]
    rendering = to_english(typed, query.language)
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
