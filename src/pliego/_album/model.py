"""The book as it is stored: what is on each page, but no positions. Those follow from it."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

MAX_PHOTOS_PER_PAGE = 9
MAX_PAGES = 800  # the most that any of the print shops binds

MarkKind = Literal["must", "never"]
TextField = Literal["title", "subtitle", "caption"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Crop(Record):
    """The point of the photo, in shares, that is kept nearest to the middle of its frame."""

    x: float
    y: float
    zoom: float = 1.0


class Page(Record):
    photos: tuple[int, ...] = ()
    """Photo numbers, in reading order."""
    layout: str = ""
    """How the page is cut, as `layouts` writes it. Empty until one has been chosen."""
    uncropped: bool = False
    """The photos keep their whole frame, even where a small crop would fill the page."""
    title: str = ""
    subtitle: str = ""
    caption: str = ""
    typed: tuple[TextField, ...] = ()
    """The texts that a person wrote or cleared. Improve keeps these and rewrites the others."""
    locked: bool = False
    across: bool = False
    """Its one photo runs on over the facing page, for as long as this is a left-hand page."""
    continued: bool = False
    """This page only shows the right half of the photo before it."""

    @property
    def has_text(self) -> bool:
        return bool(self.title or self.subtitle or self.caption)


class Cover(Record):
    """What a person chose. None follows the album: its name, its dates and its best photo."""

    title: str | None = None
    subtitle: str | None = None
    photo: int | None = None
    crop: Crop | None = None
    """Of `photo`, on the cover alone."""

    def showing(self, photo: int | None) -> Self:
        return self if photo == self.photo else self.but(photo=photo, crop=None)


class Book(Record):
    theme: str = "classic"
    size: str = "square"
    language: str = "en"
    cover: Cover = Cover()
    pages: tuple[Page, ...] = ()
    captions: dict[int, str] = {}
    """By photo number. An empty one hides the caption that came with the file."""
    crops: dict[int, Crop] = {}
    marks: dict[int, MarkKind] = {}
    picked: tuple[int, ...] = ()
    """Photos that were placed by hand, which Improve keeps in the book."""
    passed_over: dict[int, str] = {}
    """Why the last Improve left each photo out."""

    @property
    def placed(self) -> dict[int, int]:
        """The page number of each photo that is on a page."""
        return {photo: n for n, page in enumerate(self.pages, 1) for photo in page.photos}

    def page_of(self, photo: int) -> int | None:
        return self.placed.get(photo)

    def to_json(self) -> dict[str, Any]:
        """The `show` of the command contract."""
        shown = {"title", "subtitle", "caption", "layout", "locked", "across", "continued"}
        return {
            "theme": self.theme,
            "size": self.size,
            "language": self.language,
            "cover": self.cover.model_dump(),
            "pages": [
                {"number": number, "photos": list(page.photos), **page.model_dump(include=shown)}
                for number, page in enumerate(self.pages, 1)
            ],
            "captions": {str(photo): text for photo, text in sorted(self.captions.items())},
            "crops": {str(photo): crop.model_dump() for photo, crop in sorted(self.crops.items())},
            "marks": {str(photo): mark for photo, mark in sorted(self.marks.items())},
        }
