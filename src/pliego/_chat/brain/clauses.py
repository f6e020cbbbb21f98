"""A message cut into clauses, each with its verb, its mentions and what casts doubt on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from pliego._chat.brain.cutting import pieces, verb_of
from pliego._chat.brain.mentions import PHOTOS, Mention, Mentions
from pliego._chat.brain.spans import described, free_text
from pliego._chat.brain.words import NOTHING, OPENERS, TEXTS, VERBS, Word, split, vocabulary
from pliego._language import fold
from pliego._language.lexicon import word_class


@dataclass(frozen=True, slots=True)
class Clause:
    message: str
    language: str
    words: tuple[Word, ...]
    """A caption is one word of kind `quoted`, and a description of photos one of `described`."""
    mentions: tuple[Mention, ...]
    verb: Word
    """The verb, if it stands where a request has it. In "people moving chairs" there is none."""

    @property
    def text(self) -> str:
        return self.message[self.words[0].start : self.words[-1].end]

    @property
    def opening(self) -> Word:
        """The first word after the courtesies."""
        return next((word for word in self.words if not word.of(*OPENERS)), NOTHING)

    @property
    def commanded(self) -> bool:
        return self.verb is not NOTHING

    @property
    def wished(self) -> bool:
        return any(word.of("wish") for word in takewhile(lambda w: w.of(*OPENERS), self.words))

    @property
    def firm(self) -> bool:
        """It names a photo or a page beyond doubt, or says what goes on a new page."""
        ordered = self.commanded or self.wished or len(self.mentions) > 1
        return any(m.firm and (ordered or m.kind != "new_page") for m in self.mentions)

    @property
    def strangers(self) -> list[Word]:
        """Words that have nothing to do with making a book, as far as the brain knows."""
        return [word for word in self.words if not word.kinds]

    @property
    def quotes(self) -> list[str]:
        spans = [self.message[w.start : w.end] for w in self.words if w.of("quoted")]
        marked = [not word.of("unmarked") for word in self.words if word.of("quoted")]
        return [
            (span[1:-1] if mark else span).strip() for span, mark in zip(spans, marked, strict=True)
        ]

    @property
    def asks(self) -> bool:
        """It is a question, and not a polite request."""
        first = next((word for word in self.words if not word.of("comma")), NOTHING)
        marked = self.words[-1].text == "?"
        if self.opening.of("ask") and self.opening is not self.verb:
            # Without their accents, "como título" and "cómo titulo" open alike.
            return marked or not (self.opening.of("to", "ought") and self.has("quoted"))
        return marked and (first.of("ask") or not (self.commanded or first.of("polite", "wish")))

    def has(self, *kinds: str) -> bool:
        return any(word.of(*kinds) for word in self.words)

    def mentioning(self, *kinds: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind in kinds]


def read(message: str, language: str, people: Sequence[str] = ()) -> list[Clause]:
    """The clauses of a message. `people` are the names that the library knows."""
    words = _words(message, language, people)
    return [clause_of(message, language, piece) for piece in pieces(words, language) if piece]


def read_whole(message: str, language: str, people: Sequence[str] = ()) -> Clause:
    """A message that has words, taken as one clause."""
    return clause_of(message, language, _words(message, language, people))


def clause_of(message: str, language: str, words: list[Word], verb: Word = NOTHING) -> Clause:
    if verb is NOTHING:
        verb = verb_of(words, vocabulary(language).verb_last)
    words = free_text(message, words, verb)
    if not any(m.kind in ("photos", "picks") for m in Mentions(words).found):
        words = described(words, verb)
    mentions = [_with_text(message, words, mention) for mention in Mentions(words).found]
    return Clause(message, language, tuple(words), tuple(mentions), verb)


def _words(message: str, language: str, people: Sequence[str]) -> list[Word]:
    names = {part for name in people for part in fold(name).split()}
    words = [
        replace(word, kinds=frozenset({"person"}))
        if fold(message[word.start : word.end]) in names
        and (word.kinds <= {"familiar"} or word.of("mended"))
        else word
        for word in split(message, language, mend=True)
    ]
    if any(word.of("theme") for word in words) and not any(word.of(*TEXTS) for word in words):
        words = [_unquoted(message, word, language) for word in words]
    if any(word.of("page", "new_page", "cover", "book", *VERBS) for word in words):
        for index, (before, word) in enumerate(pairwise(words), 1):
            if not word.kinds and before.of("digits", "ordinal", "last"):
                is_object = index > 1 and words[index - 2].of(*VERBS, "wish", "the")
                words[index] = _uncounted(word, is_object, language)
    return words


def _uncounted(word: Word, is_object: bool, language: str) -> Word:
    """In "9 fits on page 3" the number counts nothing, as it does in "remove 2 duplicates"."""
    found = word_class(word.text, language)
    countable = found in ("noun", "adjective") or (is_object and found is None)
    return word if countable else replace(word, kinds=frozenset({"familiar"}))


def _unquoted(message: str, word: Word, language: str) -> Word:
    """A theme's name is no caption, even in quotes."""
    inner = split(message[word.start + 1 : word.end - 1], language) if word.of("quoted") else []
    named = len(inner) == 1 and inner[0].of("mood_name")
    return replace(word, text=inner[0].text, kinds=inner[0].kinds) if named else word


def _with_text(message: str, words: Sequence[Word], mention: Mention) -> Mention:
    if mention.kind not in PHOTOS:
        return mention
    return replace(mention, text=message[words[mention.first].start : words[mention.stop - 1].end])
