"""What would go wrong in print, found before any PDF is made."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

from pliego._album.books import read
from pliego._album.covers import Covers
from pliego._album.cropping import faces_on_page
from pliego._album.geometry import Geometry
from pliego._album.model import Book
from pliego._album.printers import Profile, profile_named
from pliego._album.sheets import Sheet
from pliego._album.sizes import SHARP_PPI, SIZES
from pliego._album.source import Source
from pliego._album.typesetting import unprintable
from pliego._language import say
from pliego._library.albums import Album
from pliego._library.names import printable
from pliego._library.store import Library

_ERRORS = ("no_pages", "missing_original", "too_many_pages", "no_such_size")
_KNIFE = 5.0  # how far the cut, or the fold, may eat into a page


@dataclass(frozen=True, slots=True)
class Problem:
    kind: str
    severity: Literal["error", "warning"]
    page: int | None
    """None for the cover, or for the book as a whole."""
    photo: int | None
    text: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Proof:
    """The book as one profile will print it."""

    def __init__(self, book: Book, source: Source, profile: Profile) -> None:
        self.book = book
        self.source = source
        self.profile = profile
        self.size_name = profile.size_for(book.size)
        self.geometry = Geometry(book, source.photos, SIZES[self.size_name or book.size])
        self.covers = Covers(self.geometry, source)
        self.pages = self.geometry.sheets()
        while profile.for_print and (len(self.pages) % 2 or len(self.pages) < profile.fewest_pages):
            self.pages.append(Sheet(paper=self.geometry.paper(len(self.pages) + 1)))


def preflight(
    library: Library, album: Album, *, profile: str = "book", language: str = "en"
) -> list[Problem]:
    saved, source = read(library, album)
    return problems(Proof(saved.book, source, profile_named(profile)), language)


def problems(proof: Proof, language: str) -> list[Problem]:
    """Errors first, then warnings in the order of the book."""

    def problem(kind: str, page: int | None, values: dict[str, Any]) -> Problem:
        where = say(language, "book.where.page" if page else "book.where.cover", page=page)
        text = say(language, f"book.problem.{kind}", where=where, **values)
        severity: Literal["error", "warning"] = "error" if kind in _ERRORS else "warning"
        return Problem(kind, severity, page, values.get("photo"), text)

    found = [problem(kind, None, values) for kind, values in _of_book(proof)]
    found += [
        problem(kind, None, values) for kind, values in _of_sheet(proof, proof.covers.front())
    ]
    for number, (page, sheet) in enumerate(zip(proof.book.pages, proof.pages, strict=False), 1):
        if not page.continued:
            across = page.across and number % 2 == 0
            found += [problem(k, number, values) for k, values in _of_sheet(proof, sheet, across)]
            if not page.photos and not page.has_text:
                found.append(problem("blank_page", number, {}))
    return sorted(found, key=lambda problem: problem.severity != "error")


def _of_book(proof: Proof) -> Iterator[tuple[str, dict[str, Any]]]:
    profile, count = proof.profile, len(proof.book.pages)
    if not count:
        yield "no_pages", {}
    elif count > profile.most_pages:
        yield "too_many_pages", {"pages": count, "most": profile.most_pages}
    elif len(proof.pages) - count > 1:
        yield "padded", {"added": len(proof.pages) - count, "fewest": profile.fewest_pages}
    if proof.size_name is None:
        yield "no_such_size", {"known": ", ".join(profile.sizes)}
    elif proof.size_name != proof.book.size:
        yield "other_size", {"size": proof.size_name, **proof.geometry.size._asdict()}


def _of_sheet(
    proof: Proof, sheet: Sheet, across: bool = False
) -> Iterator[tuple[str, dict[str, Any]]]:
    trim = proof.geometry.trim
    pages = [trim, trim.moved(trim.width)] if across else [trim]
    for frame in sheet.frames:
        photo = proof.source.photos[frame.photo]
        about = {"photo": frame.photo, "file": printable(photo.file.name)}
        if not photo.file.is_file():
            yield "missing_original", about | {"file": printable(photo.file)}
        if proof.profile.for_print and frame.ppi < SHARP_PPI:
            yield "low_resolution", about | {"ppi": frame.ppi, "sharp": SHARP_PPI}
        rooms = [page.grown(-_KNIFE).within(frame.rect) for page in pages]
        faces = faces_on_page(photo, frame.rect, frame.crop.rect)
        # A face that is cropped out altogether was meant to go.
        if any(
            face.within(frame.rect).area
            and all(face.within(r).area < 0.98 * face.area for r in rooms)
            for face in faces
        ):
            yield "face_cut", about
    for text in sheet.texts:
        about = {"photo": text.photo, "start": " ".join(text.text.split())[:30]}
        if text.overflows:
            yield "text_overflows", about
        if lacking := unprintable(text):
            named = ", ".join(f"{c} (U+{ord(c):04X})" for c in lacking[:8])
            yield "missing_glyphs", about | {"characters": named}
