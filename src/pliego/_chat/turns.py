"""One exchange of the conversation, as people see it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from pydantic import BaseModel

from pliego._album.edits import Edit
from pliego._library.photos import Photo
from pliego._search.economy import Economy
from pliego._search.result import Match

_MOST_ROWS = 3


class Card(BaseModel, frozen=True):
    """A photo on show, by id, so that it is always drawn as it is now."""

    id: int
    why: str = ""
    similar: tuple[int, ...] = ()


class Shown(BaseModel, frozen=True):
    """The pictures that go with a reply."""

    handle: int
    """Names the whole result, of which `cards` may be only the start."""
    total: int
    cards: tuple[Card, ...]
    closest: tuple[Card, ...] = ()
    route: str | None = None
    rounds: int = 0


class Download(BaseModel, frozen=True):
    profile: str
    files: tuple[str, ...] = ()
    """Empty when the caller offers the download itself."""


class Attempt(BaseModel, frozen=True):
    """Edits that were asked for, which the next message may repeat or correct."""

    edits: tuple[Edit, ...]
    revision: int
    """Of the book afterwards."""
    steps: int = 0
    """How many undo steps lead back to the book that they were made on."""


class Outcome(BaseModel, frozen=True):
    """What a tool call did. It travels as the call's metadata, which no model reads."""

    say: str
    """A line for the user, in their language."""
    status: Literal["ok", "refused", "lost"] = "ok"
    shown: Shown | None = None
    changed: bool = False
    photos: tuple[int, ...] = ()
    """The numbers of the photos that it was about."""
    pages: tuple[int, ...] = ()
    attempt: Attempt | None = None
    export: Download | None = None
    economy: Economy = Economy()


class Exchange(BaseModel, frozen=True):
    """A turn as it is stored."""

    message: str
    reply: str
    language: str
    tools: tuple[str, ...] = ()
    shown: Shown | None = None
    changed: bool = False
    photos: tuple[int, ...] = ()
    pages: tuple[int, ...] = ()
    attempt: Attempt | None = None
    export: Download | None = None
    open_request: str | None = None
    """The request that the reply asks about, which a short answer completes."""
    asked: str | None = None
    """The key of that question, in `chat.ask`."""
    economy: Economy = Economy()
    """Of all its searches together."""
    tokens_kept: int = 0
    context_tokens: int = 0
    seconds: float = 0.0

    @property
    def photo_ids(self) -> list[int]:
        return [card.id for card in (*self.shown.cards, *self.shown.closest)] if self.shown else []


@dataclass(frozen=True, slots=True)
class Turn:
    id: int | None
    """None for a line that was turned away and is not part of the conversation."""
    exchange: Exchange
    matches: tuple[Match, ...] = ()
    closest: tuple[Match, ...] = ()

    @classmethod
    def of(cls, turn_id: int, exchange: Exchange, photos: Mapping[int, Photo]) -> "Turn":
        """Cards of photos that have since left the album are dropped."""
        if exchange.shown is None:
            return cls(turn_id, exchange)
        matches, closest = (
            tuple(Match(photos[c.id], c.why, c.similar) for c in cards if c.id in photos)
            for cards in (exchange.shown.cards, exchange.shown.closest)
        )
        return cls(turn_id, exchange, matches, closest)

    @property
    def message(self) -> str:
        return self.exchange.message

    @property
    def reply(self) -> str:
        return self.exchange.reply

    @property
    def presentation(self) -> str | None:
        if not self.matches:
            return None
        return "rows" if len(self.matches) <= _MOST_ROWS else "strip"

    def to_json(self) -> dict[str, Any]:
        """A line of `pliego chat --json`."""
        exchange, shown = self.exchange, self.exchange.shown
        return {
            "id": self.id,
            "message": exchange.message,
            "reply": exchange.reply,
            "language": exchange.language,
            "tools": list(exchange.tools),
            "photos": [match.to_json() for match in self.matches],
            "closest": [match.to_json() for match in self.closest],
            "total": shown.total if shown else 0,
            "presentation": self.presentation,
            "route": shown.route if shown else None,
            "rounds": shown.rounds if shown else 0,
            "changed": exchange.changed,
            "pages": list(exchange.pages),
            "export": exchange.export and exchange.export.model_dump(mode="json"),
            "economy": asdict(exchange.economy) | {"tokens_kept": exchange.tokens_kept},
            "context_tokens": exchange.context_tokens,
            "seconds": round(exchange.seconds, 3),
        }
