"""What a message, or a part of it, asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from pliego._chat.brain.roles import OWN_WORDS, PHOTOS
from pliego._chat.brain.words import BEFORE_A_NUMBER, Word

IDLE = ("vague", "thanks")
TAKING_AWAY = ("remove", "remove_page", "erase_caption", "erase_title", "erase_subtitle")
LEANING = ("again", "meant")
"""The intents that take what they leave out from the last edit."""

_BESIDE = 3  # words
_BARE = ("photo", "photos", "one", "the", "all", "of", "this", "those")
_SAYING_NOTHING = (*BEFORE_A_NUMBER, "now", "yes", "and", "also", "sign")


class Question(Exception):
    """The request lacks something. `key` names the question, in `chat.ask`."""

    def __init__(self, key: str, **values: object) -> None:
        self.key = key
        self.values = values


@dataclass(frozen=True, slots=True)
class Request:
    """One way to read it."""

    message: str
    words: Sequence[Word]
    roles: Sequence[str]
    """Of each word; empty for most."""
    intent: str
    chance: float
    """By the words alone."""
    sureness: float
    """From 0 to 1. Until the readings are weighed, it is the most that it can come to."""

    def weighted(self, factor: float) -> "Request":
        return replace(self, chance=self.chance * factor)

    @property
    def with_roles(self) -> list[tuple[Word, str]]:
        return list(zip(self.words, self.roles, strict=True))

    @property
    def describes_photos(self) -> bool:
        return not all(word.of(*_BARE) for word in self.marked("find"))

    @property
    def describes_in_passing(self) -> bool:
        """A description is part of a remark if it stands far from "this" or "the first"."""
        if "find" not in self.roles or self.intent == "swap":
            return False
        if self.intent == "new_page" and self.has("blank"):
            return True
        named = [
            index for index, role in enumerate(self.roles) if role in ("find", "photo", "pick")
        ]
        apart = any(after - index > _BESIDE for index, after in pairwise(named))
        return apart and len({self.roles[index] for index in named}) > 1

    @property
    def describes_further(self) -> bool:
        """As "the dog that is not in the book yet" does, where only the dog was read."""
        last = max(index for index, role in enumerate(self.roles) if role == "find")
        rest = takewhile(lambda word: not word.of("sign"), self.words[last + 1 :])
        return any(word.of("not", "without", "denies") for word in rest)

    @property
    def text(self) -> str:
        return self.message[self.words[0].start : self.words[-1].end]

    @property
    def wavers(self) -> bool:
        """It has a choice such as "4 or 5", or an exception or hundreds that were not read."""
        own = [w for w, role in self.with_roles if role not in OWN_WORDS]
        said = [word for word in own if not word.of("to", *BEFORE_A_NUMBER)]
        kinds = ("or",) if "but" in self.roles else ("or", "except")
        choice = any(word.of(*kinds) and after.value for word, after in pairwise(said))
        return choice or any(a.value and b.of("hundred") for a, b in pairwise(own))

    @property
    def negated(self) -> list[tuple[Word, str]]:
        """Numbers such as that of "but not photo 5", with their roles. "No 5" negates none."""
        said = [(word, role) for word, role in self.with_roles if not word.of(*BEFORE_A_NUMBER)]
        return [
            after for (word, _), after in pairwise(said[1:]) if word.of("not") and after[0].value
        ]

    @property
    def repair(self) -> Sequence[Word]:
        """What follows the last ", sorry" or ", no,"."""
        words = self.words
        for index in range(len(words) - 2, 0, -1):
            before, word, after = words[index - 1 : index + 2]
            plain = not word.of("not", "instead")  # "no la 5" and "rather than 5" repair nothing
            if before.of("sign") and word.of("sorry") and (plain or after.of("sign")):
                return words[index + 1 :]
        return ()

    @property
    def is_bare(self) -> bool:
        """Like "now page 4", it names one number, and does not say what to do."""
        figures = sum(word.of("digits") for word in self.words)
        wordless = all(word.of("digits", *_SAYING_NOTHING) for word in self.words)
        return figures == 1 and wordless and self.intent not in LEANING

    @property
    def has_an_unread_page(self) -> bool:
        return any(
            not (one_role or other_role)
            and ((one.value and other.of("page")) or (one.of("page") and other.value))
            for (one, one_role), (other, other_role) in pairwise(self.with_roles)
        )

    @property
    def adds_an_empty_page(self) -> bool:
        return self.intent == "new_page" and {*self.roles}.isdisjoint(PHOTOS)

    def has(self, *kinds: str) -> bool:
        return any(word.of(*kinds) for word in self.words)

    def means_any(self, *nouns: str) -> bool:
        """It speaks of "a page" or "some photo", and so not of the one in view."""
        own = [w for w, role in self.with_roles if role != "text"]
        if self.intent in ("full_page", "new_page", "similar"):
            return False  # "give it a page", "some photos like that"
        return any(word.of("a", "other") and noun.of(*nouns) for word, noun in pairwise(own))

    def span(self, role: str) -> str:
        """The message from the role's first word to its last."""
        marked = self.marked(role)
        return self.message[marked[0].start : marked[-1].end] if marked else ""

    def marked(self, role: str) -> list[Word]:
        return [word for word, own in self.with_roles if own == role]


Readings = list[Request]
"""Of the same words, the likeliest first."""
