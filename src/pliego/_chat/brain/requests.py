"""What a message, or a part of it, asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pliego._chat.brain.roles import PHOTOS
from pliego._chat.brain.words import BEFORE_A_NUMBER, Word

_OWN_WORDS = ("text", "find")


class Question(Exception):
    """The request lacks something. `key` names the question, in `chat.ask`."""

    def __init__(self, key: str, **values: object) -> None:
        self.key = key
        self.values = values


@dataclass(frozen=True, slots=True)
class Request:
    message: str
    words: Sequence[Word]
    roles: Sequence[str]
    """Of each word; empty for most."""
    intent: str
    sureness: float
    """From 0 to 1."""

    @property
    def text(self) -> str:
        return self.message[self.words[0].start : self.words[-1].end]

    @property
    def wavers(self) -> bool:
        """It has a choice or an exception: "4 or 5", "all except 4"."""
        own = [w for w, role in zip(self.words, self.roles, strict=True) if role not in _OWN_WORDS]
        said = [word for word in own if not word.of("to", *BEFORE_A_NUMBER)]
        return any(word.of("or", "except") and after.value for word, after in pairwise(said))

    @property
    def adds_an_empty_page(self) -> bool:
        return self.intent == "new_page" and {*self.roles}.isdisjoint(PHOTOS)

    def has(self, *kinds: str) -> bool:
        return any(word.of(*kinds) for word in self.words)

    def span(self, role: str) -> str:
        """The message from the role's first word to its last."""
        marked = self.marked(role)
        return self.message[marked[0].start : marked[-1].end] if marked else ""

    def marked(self, role: str) -> list[Word]:
        return [word for word, own in zip(self.words, self.roles, strict=True) if own == role]
