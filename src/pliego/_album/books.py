"""Reading and changing an album's book. The button, the CLI and the chat all come through here."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache

from pliego._album.draft import Draft
from pliego._album.editing import edited, without_strays
from pliego._album.edits import Edit, Enlarge, Improve, Tag
from pliego._album.errors import EditError
from pliego._album.history import Future, History, Tagging
from pliego._album.model import Book, Page
from pliego._album.placing import explain_unfilled
from pliego._album.source import Source, read_source
from pliego._errors import ConflictError, NotFoundError
from pliego._language import say
from pliego._library.albums import Album, album_by_id
from pliego._library.names import clean_name
from pliego._library.people import tag_person, untag_person
from pliego._library.photos import album_photos, each_album_photo
from pliego._library.store import Library

_SETTINGS = ("language", "theme", "size")


@dataclass(frozen=True, slots=True)
class Saved:
    book: Book
    revision: int
    undo: str | None
    """The `op` of the step that undo would reverse."""
    redo: str | None


@dataclass(frozen=True, slots=True)
class Change:
    saved: Saved
    pages: tuple[int, ...]
    """The pages that are new or look different. One that only has another number is neither."""
    changed: bool


@dataclass(frozen=True, slots=True)
class LeftOut:
    reason: str
    text: str


def load(library: Library, album: Album) -> Saved:
    return read(library, album)[0]


def read(library: Library, album: Album) -> tuple[Saved, Source]:
    """The book with its photos, as they both were at one instant."""
    with _snapshot(library):
        history = History(library, album.id)
        source, book = _with_photos(library, album, history)
        return _saved(history, book), source


def revision(library: Library, album: Album) -> int:
    """Cheap enough to poll."""
    return History(library, album.id).revision


def dry_run(library: Library, album: Album, edits: Sequence[Edit], undone: int = 0) -> Book:
    """The book that `apply` would store, after so many steps were `undone`."""
    with _snapshot(library):
        book = History(library, album.id).step(-undone).book
        source = read_source(library, album, book.placed)
    return edited(without_strays(book, source), source, edits)


def apply(
    library: Library,
    album: Album,
    edits: Sequence[Edit],
    *,
    revision: int | None = None,
    group: str | None = None,
    undone: int = 0,
) -> Change:
    """All of the edits or none, as one undo step. Consecutive calls of one `group` share it.

    The step also takes in so many steps just `undone`, which it would otherwise replace.
    """
    with library.transaction():
        history, source, before = _open(library, album, revision)
        after, tags = before, []
        for edit in edits:
            after = edited(after, source, [edit])
            if isinstance(edit, Tag):
                ids = [photo.id for photo in album_photos(library, album.id, edit.photos)]
                tagging = _new_tags(library, clean_name(edit.person, "person"), ids, edit.tagged)
                if tagging.ids:
                    tags.append(_tag(library, tagging, replayed=False))
                    source = read_source(library, album, after.placed)
        if after == before and not tags:
            # Only now, so that one photo which cannot grow does not hold back others.
            if edits and isinstance(last := edits[-1], Enlarge) and last.to == "page":
                explain_unfilled(Draft(before, source), last.photo)
            return Change(_saved(history, before), (), changed=False)
        while undone and (step := history.step(1)).op:
            tags[:0] = _reversed(step.tags)
            history.move(1)
            undone -= 1
        op = next((edit.op for edit in edits if edit.op not in _SETTINGS), edits[0].op)
        history.add(op, after, tags, group)
        return _close(history, source, before, after)


def improve(
    library: Library,
    album: Album,
    *,
    pages: int | None = None,
    revision: int | None = None,
    group: str | None = None,
) -> Change:
    return apply(library, album, [Improve(pages=pages)], revision=revision, group=group)


def undo(library: Library, album: Album, *, revision: int | None = None) -> Change:
    with library.transaction():
        history, source, before = _open(library, album, revision)
        if (step := history.step()).op is None:
            raise EditError("nothing_to_undo")
        for tagging in _reversed(step.tags):
            _tag(library, tagging)
        history.move(-1)
        return _close(history, source, before, without_strays(history.step().book, source))


def redo(library: Library, album: Album, *, revision: int | None = None) -> Change:
    with library.transaction():
        history, source, before = _open(library, album, revision)
        if (step := history.step(1)).op is None:
            raise EditError("nothing_to_redo")
        for tagging in step.tags:
            _tag(library, tagging)
        history.move(1)
        return _close(history, source, before, without_strays(step.book, source))


def future(library: Library, album: Album) -> Future:
    """What could be redone now, for `withdraw`."""
    with _snapshot(library):
        return History(library, album.id).future()


def withdraw(library: Library, album: Album, steps: int, future: Future) -> None:
    """Undo so many steps (redo, if negative), and leave that to redo which was before them."""
    with library.transaction():
        for _ in range(abs(steps)):
            (undo if steps > 0 else redo)(library, album)
        History(library, album.id).restore(future)


def why_left_out(
    library: Library, album: Album, language: str = "en", numbers: Sequence[int] | None = None
) -> dict[int, LeftOut]:
    """For each photo that is on no page, or each such one of `numbers`, by number."""
    saved, source = read(library, album)
    book, placed = saved.book, saved.book.placed
    shown = {source.photos[number].burst: number for number in placed}
    asked = sorted({*(source.photos if numbers is None else numbers)} - {*placed})
    spare = [number for number in asked if book.passed_over.get(number) == "burst"]
    better = {p.number: shown.get(p.burst) for p in each_album_photo(library, album.id, spare)}

    @cache
    def told(reason: str, other: int | None) -> LeftOut:
        return LeftOut(reason, say(language, f"book.left_out.{reason}", other=other))

    def why(number: int) -> LeftOut:
        reason = book.passed_over.get(number, "unplaced")
        if book.marks.get(number) == "never":
            reason = "never"
        elif reason == "never" or (reason == "burst" and not better.get(number)):
            reason = "unplaced"  # what Improve went by is no longer so
        return told(reason, better.get(number))

    return {number: why(number) for number in asked if number in source.photos}


@contextmanager
def _snapshot(library: Library) -> Iterator[None]:
    """Reads that no writer can come between, without making any writer wait."""
    library.db.execute("SAVEPOINT reading")
    try:
        yield
    finally:
        library.db.execute("RELEASE reading")


def _open(library: Library, album: Album, revision: int | None) -> tuple[History, Source, Book]:
    album_by_id(library, album.id)
    history = History(library, album.id)
    if revision is not None and revision != history.revision:
        raise ConflictError(
            f"The book was changed elsewhere (it is at revision {history.revision}, not "
            f"{revision}), so this change was not made. Look at it again and retry."
        )
    return history, *_with_photos(library, album, history)


def _with_photos(library: Library, album: Album, history: History) -> tuple[Source, Book]:
    book = history.step().book
    source = read_source(library, album, book.placed)
    return source, without_strays(book, source)


def _close(history: History, source: Source, before: Book, after: Book) -> Change:
    history.write_placements((source.photos[n].id, page) for n, page in after.placed.items())
    unmatched = Counter(_look(before, page) for page in before.pages)
    moved = []
    for number, page in enumerate(after.pages, 1):
        look = _look(after, page)
        if number <= len(before.pages) and look == _look(before, before.pages[number - 1]):
            unmatched[look] -= 1
        else:
            moved.append((number, look))
    pages = []
    for number, look in moved:
        unmatched[look] -= 1
        if unmatched[look] < 0:
            pages.append(number)
    return Change(_saved(history, after), tuple(pages), changed=True)


def _look(book: Book, page: Page) -> object:
    return page, tuple((book.captions.get(n), book.crops.get(n)) for n in page.photos)


def _saved(history: History, book: Book) -> Saved:
    return Saved(book, history.revision, *history.ops())


def _reversed(tags: Sequence[Tagging]) -> list[Tagging]:
    return [tagging._replace(tagged=not tagging.tagged) for tagging in reversed(tags)]


def _new_tags(library: Library, person: str, ids: list[int], tagged: bool) -> Tagging:
    rows = library.db.execute(
        "SELECT photo_id FROM photo_people JOIN people ON people.id = person_id WHERE key = ?",
        (person.casefold(),),
    )
    already = {row["photo_id"] for row in rows}
    return Tagging(person, tagged, sorted({i for i in ids if (i in already) != tagged}))


def _tag(library: Library, tagging: Tagging, *, replayed: bool = True) -> Tagging:
    """Undo and redo replay tags, and by then photos may be gone and people renamed."""
    query = "SELECT id FROM photos WHERE id IN (SELECT value FROM json_each(?))"
    ids = [row["id"] for row in library.db.execute(query, (json.dumps(tagging.ids),))]
    renamed = library.db.execute(
        "SELECT name FROM former_names f JOIN people ON id = person_id "
        "WHERE f.key = :key AND NOT EXISTS (SELECT 1 FROM people WHERE key = :key)",
        {"key": tagging.person.casefold()},
    ).fetchone()
    person = renamed["name"] if renamed and replayed else tagging.person
    with suppress(NotFoundError):  # a person who is gone needs no untagging
        (tag_person if tagging.tagged else untag_person)(library, person, ids)
    return tagging
