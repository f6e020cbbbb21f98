"""Edits that have landed or are offered, in the user's words."""

from pliego._album import edits
from pliego._album.catalogue import catalogue
from pliego._album.model import Book
from pliego._chat.tools.desk import Desk


def done(desk: Desk, edit: edits.Edit, book: Book) -> str:
    """One sentence about an edit, given the book as it is afterwards."""
    return desk.say(f"done.{_sentence(edit)}", **_values(desk, edit, book))


def offered(desk: Desk, edit: edits.Edit, book: Book) -> str:
    """The same as a phrase for a question, which also says what goes on the cover."""
    key = _sentence(edit)
    if isinstance(edit, edits.SetCover):
        key = f"cover_{next(iter(edit.model_dump(exclude_defaults=True)))}"
    elif isinstance(edit, edits.AddPage) and edit.photos:
        key = "new_page"
    return desk.say(f"offer.{key}", **_values(desk, edit, book))


def _values(desk: Desk, edit: edits.Edit, book: Book) -> dict[str, object]:
    photos, placed = photos_of(edit), book.placed
    pages = _pages_of(edit) or sorted({placed[n] for n in photos if n in placed})
    if isinstance(edit, edits.AddPage) and not photos:
        pages = [len(book.pages) if edit.after is None else edit.after + 1]
    return edit.model_dump() | {
        "photos": desk.named("photos", photos),
        "pages": desk.named("pages", pages),
        "theme": labels(desk, "themes")[book.theme],
        "size": labels(desk, "sizes")[book.size],
        "total": len(book.pages),
        "placed": len(placed),
    }


def labels(desk: Desk, group: str) -> dict[str, str]:
    """What the themes, or the sizes, are called in the user's language."""
    return {choice["name"]: choice["label"] for choice in catalogue(desk.language)[group]}


def photos_of(edit: edits.Edit) -> tuple[int, ...]:
    if isinstance(edit, edits.Swap):
        return edit.first, edit.second
    photo = getattr(edit, "photo", None)
    return getattr(edit, "photos", () if photo is None else (photo,))


def _pages_of(edit: edits.Edit) -> tuple[int, ...]:
    match edit:
        case edits.SwapPages():
            return edit.first, edit.second
        case edits.RemovePage() | edits.Lock():
            return edit.pages
        case edits.NextLayout() | edits.MovePage() | edits.SetText():
            return (edit.page,)
    return ()


def _sentence(edit: edits.Edit) -> str:
    match edit:
        case edits.AddPage() if edit.photos:
            return "place"
        case edits.Enlarge() if edit.to != "bigger":
            return f"whole_{edit.to}"
        case edits.Lock(locked=False):
            return "unlock"
        case edits.SetText(text="") | edits.SetCaption(text=""):
            return f"no_{edit.op}"
        case edits.Mark():
            return edit.mark or "unmark"
        case edits.Tag(tagged=False):
            return "untag"
    return edit.op
