"""The whole book as the screen draws it."""

from typing import Any, Literal

from pliego._album.books import Saved, read
from pliego._album.covers import Covers
from pliego._album.editing import without_strays
from pliego._album.geometry import Geometry
from pliego._album.model import MarkKind, Record
from pliego._album.sheets import Sheet
from pliego._album.sizes import SAFE
from pliego._album.source import read_source
from pliego._library.albums import Album
from pliego._library.store import Library


class CoverView(Sheet):
    title: str
    subtitle: str
    photo: int | None


class PageView(Sheet):
    number: int
    side: Literal["left", "right"]
    photos: tuple[int, ...]
    title: str
    subtitle: str
    caption: str
    locked: bool
    across: bool
    continued: bool


class View(Record):
    """Lengths are millimetres from the top left corner of a trimmed page."""

    revision: int
    undo: str | None
    redo: str | None
    theme: str
    size: str
    language: str
    width: float
    height: float
    safe: float
    marks: dict[int, MarkKind]
    cover: CoverView
    back: Sheet
    pages: tuple[PageView, ...]


def view(library: Library, album: Album, saved: Saved | None = None) -> dict[str, Any]:
    """A `View` as JSON. `saved` shows the outcome of a change, whatever has happened since."""
    saved, source = (
        (saved, read_source(library, album, saved.book.placed)) if saved else read(library, album)
    )
    book = without_strays(saved.book, source)
    geometry = Geometry(book, source.photos)
    covers = Covers(geometry, source)
    pages = (
        PageView(
            **dict(sheet),
            **page.model_dump(exclude={"layout", "uncropped", "typed"}),
            number=number,
            side="right" if number % 2 else "left",
        )
        for number, (page, sheet) in enumerate(zip(book.pages, geometry.sheets(), strict=True), 1)
    )
    return View(
        revision=saved.revision,
        undo=saved.undo,
        redo=saved.redo,
        theme=book.theme,
        size=book.size,
        language=book.language,
        width=geometry.size.width,
        height=geometry.size.height,
        safe=SAFE,
        marks=book.marks,
        cover=CoverView(
            **dict(covers.front()), title=covers.title, subtitle=covers.subtitle, photo=covers.photo
        ),
        back=covers.back(),
        pages=tuple(pages),
    ).model_dump(mode="json")


def cover_id(library: Library, album: Album) -> int | None:
    """The id of the photo on the book's cover."""
    saved, source = read(library, album)
    number = Covers(Geometry(saved.book, source.photos), source).photo
    return source.photos[number].id if number else None
