"""Tools that change the book. Each change is read back before it is reported."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field
from pydantic_ai import RunContext, ToolReturn

from pliego._album import books, edits
from pliego._album.errors import EditError
from pliego._album.model import Book, MarkKind
from pliego._chat.tools import reports
from pliego._chat.tools.desk import Desk, Selection, answer
from pliego._chat.turns import Attempt, Outcome
from pliego._library.names import clean_name
from pliego._library.photos import photos_by_number


def place_photos(
    ctx: RunContext[Desk], photos: Selection, page: int | None = None, index: int | None = None
) -> ToolReturn:
    """Put photos in the book, or move them to another page.

    Args:
        page: Omit to let their time decide.
        index: Their position on that page, from 0.
    """
    return _apply(ctx.deps, [edits.Place(photos=ctx.deps.numbers(photos), page=page, index=index)])


def add_page(
    ctx: RunContext[Desk], photos: Selection | None = None, after: int | None = None
) -> ToolReturn:
    """Add a new page, empty or with photos.

    Args:
        after: A page number. Omit for the end; 0 is the front.
    """
    numbers = ctx.deps.numbers(photos) if photos else ()
    return _apply(ctx.deps, [edits.AddPage(after=after, photos=numbers)])


def remove_photos(ctx: RunContext[Desk], photos: Selection) -> ToolReturn:
    """Take photos off their pages. They stay in the album."""
    desk = ctx.deps
    numbers = desk.numbers(photos)
    placed = books.load(desk.library, desk.album).book.placed
    on_pages = tuple(number for number in numbers if number in placed)
    if not on_pages:
        raise desk.refusal("not_placed", count=len(numbers), photo=numbers[0])
    return _apply(desk, [edits.Remove(photos=on_pages)])


def mark_photos(ctx: RunContext[Desk], photos: Selection, mark: MarkKind | None) -> ToolReturn:
    """Have every rebuild use these photos ("must"), or leave them out ("never")."""
    return _apply(ctx.deps, [edits.Mark(photos=ctx.deps.numbers(photos), mark=mark)])


def tag_person(
    ctx: RunContext[Desk], photos: Selection, person: str, tagged: bool = True
) -> ToolReturn:
    """Record that a person is, or is not, in these photos."""
    numbers = ctx.deps.numbers(photos)
    return _apply(ctx.deps, [edits.Tag(photos=numbers, person=person, tagged=tagged)])


def apply_theme(ctx: RunContext[Desk], theme: str) -> ToolReturn:
    """Give the book a theme, by its name."""
    return _apply(ctx.deps, [edits.SetTheme(theme=theme)])


def rebuild_album(ctx: RunContext[Desk], pages: int | None = None) -> ToolReturn:
    """Choose the photos and lay out the whole book again, as the Improve button does.

    Args:
        pages: Only if the user names a page count.
    """
    return _apply(ctx.deps, [edits.Improve(pages=pages)])


SmallEdit = Annotated[
    edits.Swap
    | edits.SetCrop
    | edits.Enlarge
    | edits.NextLayout
    | edits.RemovePage
    | edits.MovePage
    | edits.SwapPages
    | edits.Lock
    | edits.SetText
    | edits.SetCaption
    | edits.SetCover
    | edits.SetSize,
    Field(discriminator="op"),
]


def edit_book(ctx: RunContext[Desk], changes: list[SmallEdit]) -> ToolReturn:
    """Any other change to pages, photos, texts or the cover. All are made, or none."""
    return _apply(ctx.deps, changes)


def undo_change(ctx: RunContext[Desk], direction: Literal["undo", "redo"] = "undo") -> ToolReturn:
    """Take back the last change to the book, or make it again."""
    desk = ctx.deps
    before = books.load(desk.library, desk.album)
    if (before.undo if direction == "undo" else before.redo) is None:
        raise desk.refusal(direction)
    change = (books.undo if direction == "undo" else books.redo)(desk.library, desk.album)
    if not _landed(desk, before.book, change, []):
        return answer(Outcome(say=desk.say("lost"), status="lost"))
    desk.undone += 1 if direction == "undo" else -1
    return answer(Outcome(say=desk.say(f"done.{direction}"), changed=True, pages=change.pages))


def _apply(desk: Desk, changes: Sequence[edits.Edit]) -> ToolReturn:
    before, undone = books.load(desk.library, desk.album), max(desk.undone, 0)
    attempt = Attempt(edits=tuple(changes), revision=before.revision)
    try:
        change = books.apply(desk.library, desk.album, changes, group=desk.step, undone=undone)
    except EditError as error:
        # "Then unlock that page" may follow.
        page = error.values.get("page")
        pages = (page,) if error.code == "locked" and isinstance(page, int) else ()
        refusal = Outcome(say=desk.cause(error), status="refused", pages=pages, attempt=attempt)
        return answer(refusal)
    photos = tuple(dict.fromkeys(n for edit in changes for n in reports.photos_of(edit)))
    if not _landed(desk, before.book, change, changes):
        return answer(Outcome(say=desk.say("lost"), status="lost"))
    if not change.changed:
        return answer(Outcome(say=desk.say("unchanged"), photos=photos, attempt=attempt))
    desk.undone -= undone
    line = " ".join(reports.done(desk, edit, change.saved.book) for edit in changes)
    attempt = Attempt(edits=attempt.edits, revision=change.saved.revision, steps=1 + undone)
    return answer(
        Outcome(say=line, changed=True, photos=photos, pages=change.pages, attempt=attempt)
    )


def _landed(desk: Desk, before: Book, change: books.Change, changes: Sequence[edits.Edit]) -> bool:
    """Whether the store now holds what the engine worked out and says that it wrote."""
    stored = books.load(desk.library, desk.album)
    if stored.revision > change.saved.revision:
        return True  # someone else has edited since, on top of this change
    if change.saved.book != before:
        desk.echoes.note_write(desk.album, before, change.saved.book, stored.book)
    return stored.book == change.saved.book and all(
        (clean_name(edit.person, "person").casefold() in {name.casefold() for name in photo.people})
        == edit.tagged
        for edit in changes
        if isinstance(edit, edits.Tag)
        for photo in photos_by_number(desk.library, desk.album.id, edit.photos)
    )
