"""Requests that lean on the last edit: "and 21 too", "no, I meant page 5"."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from pliego._album import books, edits
from pliego._chat.brain.calls import Call, calls_for, planned
from pliego._chat.brain.referents import Referents
from pliego._chat.brain.requests import LEANING, Question
from pliego._chat.brain.roles import PHOTOS
from pliego._chat.tools.reports import photos_of

_REPEATED_AS_THEY_ARE = (edits.NextLayout, edits.Enlarge)
_ABOUT_SOME = (edits.Remove, edits.RemovePage, edits.Place, edits.Lock, edits.Mark, edits.Tag)
_OPENING = 3  # words


def again(refs: Referents) -> list[Call]:
    """The last edit, for other photos or pages. With none named, once more."""
    last = _last(refs)
    if any(refs.request.roles):
        if isinstance(last, edits.Place) and not refs.has(*PHOTOS):
            raise Question("photos")  # a photo is on one page at most
        # After a new page with photos, "29 too" may mean that page or another new one.
        refs.unsure |= isinstance(last, edits.AddPage)
        if isinstance(last, edits.Place):
            last = last.but(index=None)
        return calls_for(refs.by_number, _varied(last, refs))
    if isinstance(last, _REPEATED_AS_THEY_ARE) or last == edits.AddPage():
        return calls_for(refs.by_number, [last])
    raise Question("unclear")


def meant(refs: Referents) -> list[Call]:
    """The last edit is taken back, and made with the values that the message gives."""
    last = _last(refs)
    if not any(refs.request.roles):
        raise Question("unclear")
    return in_place_of_the_last(refs, _varied(last, refs))


def in_place_of_the_last(refs: Referents, changes: Sequence[edits.Edit]) -> list[Call]:
    desk, attempt = refs.desk, refs.focus.attempt
    if attempt is None or attempt.revision != books.revision(desk.library, desk.album):
        raise Question("unclear")  # undo would take back what was done in the editor since
    if len(attempt.edits) > 1:
        raise Question("unclear")
    return [Call("undo_change", {})] * attempt.steps + calls_for(refs.by_number, changes)


def may_be_a_correction(refs: Referents, calls: Sequence[Call]) -> bool:
    """After "remove 5", both "remove 4, not 5" and "sorry, 4 must go" also want the 5 back."""
    last, request = refs.focus.edit, refs.request
    if last is None or request.intent in LEANING or not request.has("not", "sorry"):
        return False
    steps, changes = planned(refs.desk, calls)
    if steps or changes[0].op != last.op or not isinstance(last, _ABOUT_SOME):
        return False
    before = _subjects(last)
    denied = {word.value for word, role in request.negated if not role}
    opening = [*takewhile(lambda word: not word.of("sign"), request.words)]
    objects = any(w.of("not") for w in opening) and not any(w.value for w in opening)
    sorry = objects or any(word.of("sorry") for word in request.words[:_OPENING])
    sorry &= not request.has("also")
    return bool(before & denied) or (sorry and before.isdisjoint(_subjects(changes[0])))


def _subjects(edit: edits.Edit) -> set[int]:
    return {*(photos_of(edit) or getattr(edit, "pages", ()))}


def _last(refs: Referents) -> edits.Edit:
    if (edit := refs.focus.edit) is None:
        raise Question("unclear")
    return edit


def _varied(edit: edits.Edit, refs: Referents) -> list[edits.Edit]:
    """The edit with the request's values, once for each if it takes only one photo or page."""
    fields = edit.model_dump(exclude_none=True)
    edit = edit.but(**_words_for(fields, refs))
    photos, pages = _numbers_for(edit, refs)
    if isinstance(edit, edits.Swap | edits.SwapPages):
        if len(pair := photos + pages) != 2:
            raise Question("two")
        return [edit.but(first=pair[0], second=pair[1])]
    if isinstance(edit, edits.Place):
        if len(pages) > 1:
            raise Question("page")
        moved = edit.but(page=pages[0], index=None) if pages else edit
        return [moved.but(photos=photos or edit.photos)]
    if isinstance(edit, edits.Improve) and len(photos + pages) == 1:
        return [edit.but(pages=(photos + pages)[0])]
    if not (named := photos or pages):
        return [edit]
    several, single = ("photos", "photo") if photos else ("pages", "page")
    if fields.get(several) and not (photos and pages):
        if refs.request.intent == "meant" and len(fields[several]) != len(named):
            raise Question("unclear")  # "I meant 11" does not say for which of two
        return [edit.but(**{several: named})]
    if single in fields and not isinstance(edit, edits.MovePage) and not (photos and pages):
        return [edit.but(**{single: number}) for number in named]
    raise Question("unclear")


def _words_for(fields: dict[str, Any], refs: Referents) -> dict[str, str]:
    """The request's text or name, by the field that it replaces."""
    words = refs.text("text")
    if all(word.of("him") for word in refs.request.marked("text")):
        return {}
    name = next((f for f in ("text", "title", "subtitle", "person") if fields.get(f)), None)
    if name is None:
        raise Question("unclear")
    return {name: refs.person(words) if name == "person" else words}


def _numbers_for(edit: edits.Edit, refs: Referents) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The photos and the pages. A bare number is of the kind that the edit was about."""
    has = refs.request.has
    about_pages = not hasattr(edit, "photos") and not hasattr(edit, "photo")
    if not (isinstance(edit, edits.Place) or has("photo", "photos", "page", "pages")):
        bare = (*refs.values("photo", ranges=False), *refs.values("page", ranges=False))
        if bare and min(bare) > 0 and not has("through"):
            return ((), bare) if about_pages and not isinstance(edit, edits.Swap) else (bare, ())
    photos = refs.desk.numbers(refs.photos()) if refs.has(*PHOTOS) else ()
    pages = refs.pages() if refs.has("page") else ()
    if isinstance(edit, edits.Place) and edit.page and not has("photo", "photos", "page", "pages"):
        # "Put 20 on page 3", "no, 4": either number may have been wrong.
        small = len(photos) == 1 and photos[0] <= len(refs.book.pages) and not pages
        refs.unsure |= small and refs.request.intent == "meant" and refs.has("photo")
    if (pages and isinstance(edit, edits.Swap)) or (photos and isinstance(edit, edits.SwapPages)):
        raise Question("two")
    return photos, pages
