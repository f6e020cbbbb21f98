"""A clause as the classifier sees it: a sentence for the model, and weighted cues."""

from collections.abc import Iterator
from itertools import pairwise

from pliego._chat.brain.clauses import Clause
from pliego._chat.brain.mentions import PHOTOS
from pliego._chat.brain.words import OPENERS, VERBS, Word, first_phrase

_GRAMMAR = frozenset(
    {"the", "a", "small", "polite", "comma", "familiar", "digits", "cardinal", "and", "mended"}
    | {"then", "because", "after_comma", "range", "says", "closing", "relative", "joined", "this"}
    | {"unmarked", "one", "for", "single", "bare", "any", "linking"}
)
_UNSPELLED = ("the", "a", "polite", "comma", "digits", "person", "quoted", "mood_name")
_GRAM = 4


def gist(clause: Clause) -> str:
    """The clause without what differs between requests of one kind: numbers, captions, subjects."""
    photos = first_phrase(clause.language, "photos")
    stand_ins = {"quoted": '"…"', "described": photos, "digits": "5", "person": "Ana"}
    kept = [word for word in clause.words if not word.of("polite", "comma", "then")]
    kept = [word for word in clause.words if word in kept or word.text == "?"] if kept else []
    text, end = "", 0
    for word in kept or clause.words:
        own = word.text if word.of("mended") else clause.message[word.start : word.end]
        own = next((value for kind, value in stand_ins.items() if word.of(kind)), own)
        between = clause.message[end : word.start] if text and 0 <= word.start - end <= 1 else " "
        text, end = text + between + own, word.end
    return " ".join(text.split())


def cues(clause: Clause) -> dict[str, float]:
    """What the sentence model blurs: the slots, the kinds of the words, and their spelling."""
    found: dict[str, float] = {}
    for cue, weight in (*_slots(clause), *_words(clause), *_form(clause)):
        found[cue] = max(found.get(cue, 0), weight)
    return found


def _slots(clause: Clause) -> Iterator[tuple[str, float]]:
    names = []
    for mention in clause.mentions:
        name = "photos" if mention.kind in PHOTOS else mention.kind
        yield f"some {name}", 0.7
        yield f"some {name} {min(mention.roles, default='')}", 0.5
        names += [name] * (1 + (len(mention.numbers) == 2)) if name != "book" else []
    signature = " ".join(sorted(names))
    yield f"slots {signature}", 0.7
    for verb in clause.verb.kinds & VERBS:
        yield f"{verb} {signature}", 0.7


def _words(clause: Clause) -> Iterator[tuple[str, float]]:
    mentioned = {i for mention in clause.mentions for i in range(mention.first, mention.stop)}
    for index, word in enumerate(clause.words):
        if index in mentioned:
            continue
        kinds = _telling(word)
        for kind in kinds:
            yield kind, 1.2 * len(kinds) ** -0.5
        if not word.kinds:
            yield "stranger", 0.6
        if word.text and not word.of(*_UNSPELLED):
            yield f"={word.text[:6]}", 0.5
            # Pieces of words carry an intent over to other inflections, and to cognates.
            padded = f"<{word.text}>"
            grams = [padded[i : i + _GRAM] for i in range(len(padded) - _GRAM + 1)]
            yield from ((f"~{gram}", 0.6 / max(len(grams), 4) ** 0.5) for gram in grams)


def _form(clause: Clause) -> Iterator[tuple[str, float]]:
    yield f"opens {min(clause.opening.kinds & {'a', 'ask', 'find'}, default='')}", 0.7
    yield f"commanded {clause.commanded}", 0.7
    if clause.asks:
        yield "asks", 0.7
    starts = {mention.first: mention for mention in clause.mentions}
    inside = {i for mention in clause.mentions for i in range(mention.first + 1, mention.stop)}
    outline = [
        starts[index].kind if index in starts else word.text
        for index, word in enumerate(clause.words)
        if index in starts or not (index in inside or word.of("the", *(OPENERS - {"wish"})))
    ]
    yield from ((f"{a}+{b}", 0.3) for a, b in pairwise(["", *outline, ""]))


def _telling(word: Word) -> set[str]:
    return {kind for kind in word.kinds - _GRAMMAR if ":" not in kind}
