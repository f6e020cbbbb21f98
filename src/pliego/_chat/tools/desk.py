"""What the tools share while they answer one message."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated
from uuid import uuid4

from pydantic import BaseModel, Field
from pydantic_ai import ToolReturn

from pliego._album import books
from pliego._album.errors import EditError
from pliego._chat.echoes import Echoes
from pliego._chat.transcript import Transcript
from pliego._chat.turns import Outcome
from pliego._errors import PliegoError
from pliego._language import fold, say
from pliego._library.albums import Album
from pliego._library.people import all_people
from pliego._library.photos import Photo, photos_by_id, photos_by_number
from pliego._library.store import Library
from pliego._progress import Progress
from pliego._search.searcher import Searcher

LISTED = 20
"""How many numbers of a list are written out, for the user and for the model."""
_LINE_BYTES = 240  # bytes bound the tokens in any script; characters do not

Handle = Annotated[int, Field(ge=1, lt=2**31)]


class Refusal(PliegoError):
    """A call that cannot be carried out. The message is in the user's language."""


class Selection(BaseModel, extra="forbid"):
    """Photos, by their numbers or from an earlier result."""

    numbers: list[int] = []
    result: Handle | None = None
    positions: list[int] = Field(
        default=[], description="Only these of the result: 1 first, -1 last."
    )


@dataclass(slots=True)
class Desk:
    library: Library
    searcher: Searcher
    echoes: Echoes
    album: Album
    message: str
    language: str
    progress: Progress
    on_preview: Callable[[Sequence[Photo]], None] | None = None
    export_folder: Path | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    step: str = field(default_factory=lambda: uuid4().hex)
    """Joins the message's edits into one undo step."""
    resumed: str = ""
    """The earlier message that this one completes or agrees to."""
    undone: int = 0
    """The steps that the message has taken back. They join that step too."""
    calls: list[tuple[str, Outcome]] = field(default_factory=list)
    """The name and outcome of each tool call so far."""

    @property
    def transcript(self) -> Transcript:
        return Transcript(self.library, self.album)

    def say(self, key: str, /, **values: object) -> str:
        return say(self.language, f"chat.{key}", **values)

    def refusal(self, key: str, /, **values: object) -> Refusal:
        return Refusal(self.say(f"cannot.{key}", **values))

    def cause(self, error: PliegoError) -> str:
        return error.text(self.language) if isinstance(error, EditError) else str(error)

    def listed(self, items: Sequence[object]) -> str:
        """ "3, 4 and 7", cut short when long."""
        written = [str(item) for item in items[:LISTED]]
        if len(items) > LISTED:
            return ", ".join([*written, "…"])
        if len(written) < 2:
            return "".join(written)
        return self.say("list", first=", ".join(written[:-1]), last=written[-1])

    def named(self, noun: str, numbers: Sequence[int]) -> str:
        """ "photo 3", "pages 2 and 3", or just how many when the list is long."""
        key = f"many_{noun}" if len(numbers) > LISTED // 2 else noun
        return self.say(f"name.{key}", count=len(numbers), numbers=self.listed(numbers))

    def result(self, handle: int) -> list[int]:
        """The ids of an earlier result of this album."""
        ids = self.transcript.result(handle)
        if ids is None:
            raise self.refusal("no_result")
        return ids

    def numbers(self, selection: Selection) -> tuple[int, ...]:
        """The selected photos' numbers, each once. All of them are in the album."""
        numbers = list(selection.numbers)
        if selection.result is not None:
            ids = self.result(selection.result)
            if any(not 0 < abs(position) <= len(ids) for position in selection.positions):
                raise self.refusal("position", count=len(ids))
            picked = [ids[n - 1 if n > 0 else n] for n in selection.positions] or ids
            numbers += [
                p.number for p in photos_by_id(self.library, picked, self.album.id) if p.number
            ]
        elif selection.positions:
            raise self.refusal("no_result")
        if not numbers:
            raise self.refusal("no_photos")
        known = self.all_numbers()
        if missing := [number for number in numbers if number not in known]:
            raise self.refusal("unknown_photo", numbers=self.listed(missing))
        return tuple(dict.fromkeys(numbers))

    def on_pages(self, pages: Sequence[int]) -> list[int]:
        """The numbers of the photos on these pages, which must exist."""
        book = books.load(self.library, self.album).book
        if missing := [page for page in pages if not 1 <= page <= len(book.pages)]:
            raise self.refusal("unknown_page", page=missing[0], count=len(book.pages))
        return [number for page in dict.fromkeys(pages) for number in book.pages[page - 1].photos]

    def keep(self, numbers: Sequence[int]) -> int:
        """A handle for these photos."""
        photos = photos_by_number(self.library, self.album.id, numbers)
        return self.transcript.keep_result([photo.id for photo in photos])

    def name_parts(self) -> set[str]:
        """The folded words of the names that the library knows."""
        return {part for name in all_people(self.library) for part in fold(name).split()}

    def all_numbers(self) -> set[int]:
        sql = "SELECT number FROM album_photos WHERE album_id = ?"
        return {number for (number,) in self.library.db.execute(sql, (self.album.id,))}


def answer(outcome: Outcome, detail: str = "") -> ToolReturn:
    """One short line for the model; everything else rides along unread."""
    verdict = {"ok": "", "refused": "Refused: ", "lost": "NOT SAVED: "}[outcome.status]
    return ToolReturn(f"{verdict}{clipped(outcome.say)} {detail}".strip(), metadata=outcome)


def clipped(text: str) -> str:
    data = text.encode()
    if len(data) <= _LINE_BYTES:
        return text
    return re.sub(r"\s+\S*$", "", data[:_LINE_BYTES].decode(errors="ignore")) + "…"
