"""Carrying out edits. A pure function from one book to the next."""

from collections.abc import Collection, Iterable
from typing import assert_never

from pliego._album import edits, placing
from pliego._album.choices import hero_layout, suits_a_spread
from pliego._album.draft import Draft, clean_text
from pliego._album.errors import EditError
from pliego._album.improving import improved
from pliego._album.layouts import EDGE, FILL
from pliego._album.model import Book, Crop
from pliego._album.sizes import SIZES
from pliego._album.source import Source
from pliego._album.themes import THEMES
from pliego._album.titles import retitled
from pliego._language import LANGUAGES

MAX_ZOOM = 8.0


def edited(book: Book, source: Source, changes: Iterable[edits.Edit]) -> Book:
    """Each edit sees the page numbers that the one before it left."""
    for edit in changes:
        if isinstance(edit, edits.Improve):
            book = improved(book, source, edit.pages)
        else:
            draft = Draft(book, source)
            _carry_out(draft, edit)
            book = draft.finish()
    return book


def without_strays(book: Book, source: Source) -> Book:
    """The book less any photos that have left the album since it was saved."""
    draft, here = Draft(book, source), source.photos
    for index, page in enumerate(book.pages):
        draft.put(index, [photo for photo in page.photos if photo in here])
    for field in ("captions", "crops", "marks", "passed_over"):
        draft.set(**{field: {n: value for n, value in getattr(book, field).items() if n in here}})
    if book.cover.photo not in here:
        draft.set(cover=book.cover.showing(None))
    return draft.finish()


def _carry_out(draft: Draft, edit: edits.Edit) -> None:
    book = draft.book
    match edit:
        case edits.Place():
            placing.place(draft, edit)
        case edits.Remove():
            draft.take_off(draft.known(edit.photos))
        case edits.Swap():
            placing.swap(draft, edit)
        case edits.Enlarge():
            placing.enlarge(draft, edit)
        case edits.NextLayout():
            placing.next_layout(draft, edit)
        case edits.AddPage():
            placing.add_page(draft, edit)
        case edits.RemovePage():
            placing.remove_page(draft, edit)
        case edits.MovePage():
            placing.move_page(draft, edit)
        case edits.SwapPages():
            placing.swap_pages(draft, edit)
        case edits.Lock():
            for index in map(draft.index, edit.pages):
                draft.pages[index] = draft.pages[index].but(locked=edit.locked)
        case edits.SetCrop():
            draft.guard(edit.photo)
            crops = book.crops | {edit.photo: _crop(edit)}
            draft.set(crops={photo: crop for photo, crop in crops.items() if crop})
        case edits.SetText():
            _write(draft, edit)
        case edits.SetCaption():
            draft.guard(edit.photo)
            captions = book.captions | {edit.photo: clean_text(edit.text)}
            if not captions[edit.photo] and not draft.source.photos[edit.photo].caption:
                del captions[edit.photo]
            draft.set(captions=captions)
        case edits.SetCover():
            draft.known([] if edit.photo is None else [edit.photo])
            texts = edit.model_dump(include={"title", "subtitle"}, exclude_none=True)
            cover = book.cover.showing(edit.photo or book.cover.photo)
            draft.set(cover=cover.but(**{name: clean_text(text) for name, text in texts.items()}))
        case edits.CropCover():
            draft.known([edit.photo])
            # Without a crop to keep, a cover that follows the album goes on doing so.
            if (crop := _crop(edit)) or edit.photo == book.cover.photo:
                draft.set(cover=book.cover.but(photo=edit.photo, crop=crop))
        case edits.SetTheme():
            draft.set(theme=_one_of(THEMES, edit.theme, "no_theme"))
        case edits.SetSize():
            _resize(draft, _one_of(SIZES, edit.size, "no_size"))
        case edits.SetLanguage():
            _translate(draft, _one_of(LANGUAGES, edit.language, "no_language"))
        case edits.Mark():
            photos = draft.known(edit.photos)
            marks = {photo: mark for photo, mark in book.marks.items() if photo not in photos}
            draft.set(marks=marks | dict.fromkeys(photos if edit.mark else (), edit.mark))
            if edit.mark == "never":
                draft.take_off(photos)
                if book.cover.photo in photos:
                    draft.set(cover=book.cover.showing(None))
        case edits.Tag():
            draft.known(edit.photos)  # tags live in the library, so `books` writes them
        case edits.Improve():
            raise AssertionError("Improve needs no draft")
        case _:
            assert_never(edit)


def _one_of(known: Collection[str], name: str, code: str) -> str:
    if (key := name.strip().lower()) not in known:
        raise EditError(code, name=name, known=", ".join(known))
    return key


def _crop(edit: edits.SetCrop | edits.CropCover) -> Crop | None:
    """None is automatic."""
    if edit.x is None and edit.y is None and edit.zoom == 1:
        return None
    x, y = (0.5 if share is None else share for share in (edit.x, edit.y))
    if not (0 <= x <= 1 and 0 <= y <= 1 and 1 <= edit.zoom <= MAX_ZOOM):
        raise EditError("bad_crop", most=int(MAX_ZOOM))
    return Crop(x=x, y=y, zoom=edit.zoom)


def _write(draft: Draft, edit: edits.SetText) -> None:
    page = draft.pages[index := draft.unlocked(edit.page)]
    text = clean_text(edit.text)
    if text == getattr(page, edit.field):
        return
    # Clearing a title that Improve wrote is remembered, or it would come back.
    forget = not text and (edit.field == "caption" or edit.field in page.typed)
    typed = {*page.typed} - {edit.field} if forget else {*page.typed, edit.field}
    draft.pages[index] = page.but(typed=tuple(sorted(typed)), **{edit.field: text})


def _resize(draft: Draft, size: str) -> None:
    """Every page keeps its photos. Those that are not locked get a layout for the new shape."""
    if size == draft.book.size:
        return
    draft.set(size=size)
    for index, page in enumerate(draft.pages):
        if page.photos and not page.locked:
            photo, layout = draft.source.photos[page.photos[0]], ""
            if page.layout in (EDGE, FILL):
                layout = hero_layout(photo, draft.size, may_fill=True)
            across = page.across and suits_a_spread(photo, draft.size)
            draft.pages[index] = page.but(layout=layout, across=across, uncropped=False)


def _translate(draft: Draft, language: str) -> None:
    if language == draft.book.language:
        return
    openers = [
        index
        for index, page in enumerate(draft.pages)
        if not page.locked and any(getattr(page, f) for f in {"title", "subtitle"} - {*page.typed})
    ]
    draft.book = retitled(draft.book.but(language=language), draft.source, openers)
    draft.pages = list(draft.book.pages)
