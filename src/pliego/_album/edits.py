"""Everything that can be done to a book, as values. `editing` carries them out."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from pliego._album.model import MarkKind, Record, TextField

Numbers = tuple[int, ...]


class _Edit(Record):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Place(_Edit):
    """Put photos on a page, taking them off the one they were on."""

    op: Literal["place"] = "place"
    photos: Numbers
    page: int | None = None
    """None picks a page by time. One past the last page starts a new one."""
    index: int | None = None
    """The position on the page, from 0. None is the end."""


class Remove(_Edit):
    """Take photos off their pages. They stay in the album."""

    op: Literal["remove"] = "remove"
    photos: Numbers


class Swap(_Edit):
    """Two photos change places. One that is on no page replaces the other."""

    op: Literal["swap"] = "swap"
    first: int
    second: int


class SetCrop(_Edit):
    """Centre a photo's frame on a point, given in shares of the photo. No point is automatic."""

    op: Literal["crop"] = "crop"
    photo: int
    x: float | None = None
    y: float | None = None
    zoom: float = 1.0


class Enlarge(_Edit):
    """Give a photo more of its page, a page of its own, or a whole spread."""

    op: Literal["enlarge"] = "enlarge"
    photo: int
    to: Literal["bigger", "page", "spread"] = "bigger"


class NextLayout(_Edit):
    """Step through the good layouts for a page's photos."""

    op: Literal["layout"] = "layout"
    page: int
    step: int = 1


class AddPage(_Edit):
    """Add a page, or as many as the photos need."""

    op: Literal["add_page"] = "add_page"
    after: int | None = None
    """None is the end of the book, 0 the front."""
    photos: Numbers = ()
    title: str = ""


class RemovePage(_Edit):
    """Remove pages. Their photos stay in the album."""

    op: Literal["remove_page"] = "remove_page"
    pages: Numbers


class MovePage(_Edit):
    """Move a page so that its number becomes `to`."""

    op: Literal["move_page"] = "move_page"
    page: int
    to: int


class SwapPages(_Edit):
    """Two pages change places."""

    op: Literal["swap_pages"] = "swap_pages"
    first: int
    second: int


class Lock(_Edit):
    """A locked page refuses edits, and Improve leaves it as it is."""

    op: Literal["lock"] = "lock"
    pages: Numbers
    locked: bool = True


class SetText(_Edit):
    """Write a text of a page. An empty one removes it."""

    op: Literal["text"] = "text"
    page: int
    field: TextField = "caption"
    text: str


class SetCaption(_Edit):
    """Write the caption under a photo. An empty one removes it."""

    op: Literal["caption"] = "caption"
    photo: int
    text: str


class SetCover(_Edit):
    """Change the parts of the cover that are given."""

    op: Literal["cover"] = "cover"
    title: str | None = None
    subtitle: str | None = None
    photo: int | None = None


class CropCover(_Edit):
    """Put a photo on the cover with a crop that no page shares. No point drops that crop."""

    op: Literal["cover_crop"] = "cover_crop"
    photo: int
    x: float | None = None
    y: float | None = None
    zoom: float = 1.0


class SetTheme(_Edit):
    op: Literal["theme"] = "theme"
    theme: str


class SetSize(_Edit):
    op: Literal["size"] = "size"
    size: str


class SetLanguage(_Edit):
    """The language of the titles and dates that Improve writes."""

    op: Literal["language"] = "language"
    language: str


class Mark(_Edit):
    """Tell Improve that it must use these photos, or never. None clears the mark."""

    op: Literal["mark"] = "mark"
    photos: Numbers
    mark: MarkKind | None


class Tag(_Edit):
    """Say that a person is, or is not, in these photos."""

    op: Literal["tag"] = "tag"
    photos: Numbers
    person: str
    tagged: bool = True


class Improve(_Edit):
    """Choose the photos and lay out every page that is not locked."""

    op: Literal["improve"] = "improve"
    pages: int | None = None


Edit = Annotated[
    Place
    | Remove
    | Swap
    | SetCrop
    | Enlarge
    | NextLayout
    | AddPage
    | RemovePage
    | MovePage
    | SwapPages
    | Lock
    | SetText
    | SetCaption
    | SetCover
    | CropCover
    | SetTheme
    | SetSize
    | SetLanguage
    | Mark
    | Tag
    | Improve,
    Field(discriminator="op"),
]
