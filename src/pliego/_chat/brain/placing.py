"""Commands that move photos and pages about."""

from collections.abc import Sequence
from typing import Any

from pliego._album import edits
from pliego._chat.brain.calls import Call, changes
from pliego._chat.brain.referents import Referents
from pliego._chat.brain.repeating import in_place_of_the_last
from pliego._chat.brain.requests import Question
from pliego._chat.brain.roles import PHOTOS

_MOST_NEW_PAGES = 10


def place(refs: Referents) -> list[Call]:
    if refs.has("after", "before") and not refs.has("page"):
        return new_page(refs)
    photos = refs.photos()
    numbers = refs.desk.numbers(photos)
    args: dict[str, Any] = {"photos": photos}
    foremost = refs.request.has("foremost")
    sides = (role for role in ("beside", "ahead") if refs.has(role))
    if role := next((role for role in sides if refs.values(role) or not foremost), None):
        other = refs.other(role)
        page = refs.page_of(other)
        staying = [number for number in refs.book.pages[page - 1].photos if number not in numbers]
        if other not in staying or (refs.has("page") and refs.page() != page):
            raise Question("where")
        args |= {"page": page, "index": staying.index(other) + (role == "beside")}
    elif step := _distance(refs) or (numbers[0] in refs.book.placed and refs.step()):
        args["page"] = refs.page_of(numbers[0]) + step
    elif refs.has("page", "to"):
        pages = refs.pages("page" if refs.has("page") else "to")
        # In "on page 2 rather than on page 5", one of the two is where the photo is now.
        (page, *more) = [n for n in pages if n != refs.book.page_of(numbers[0])] or pages
        if more:
            raise Question("page")
        args["page"] = page
    elif meant := _page_left_unsaid(refs):
        args["page"] = meant
    elif (refs.has("slot") or foremost) and (own := refs.book.page_of(numbers[0])):
        args["page"] = own
    elif not refs.request.has("anywhere") and _needs_a_place(refs, numbers[0]):
        raise Question("where")
    if refs.has("pick") and isinstance(refs.focus.edit, edits.Place) and not refs.values("page"):
        # After a photo was placed, "the first" may be where it should stand.
        refs.unsure |= not refs.request.has("also")
    if refs.has("slot") and "index" not in args:
        # "First" may only order the requests, and "tout au début" means no whole result.
        refs.unsure |= refs.has("those") or refs.one_of_several
        args["index"] = _slot(refs, args.get("page"), numbers)
    elif foremost and "page" in args:
        args.setdefault("index", 0)
    return [Call("place_photos", args)]


def _needs_a_place(refs: Referents, photo: int) -> bool:
    """One is spoken of, or the photo is in the book already."""
    return refs.request.has("page", "move") or (refs.has("photo") and photo in refs.book.placed)


def _slot(refs: Referents, page: int | None, numbers: Sequence[int]) -> int:
    """The index of "first" or "last" among the page's other photos."""
    ranks = refs.values("slot")
    if page is None or len(ranks) != 1:
        raise Question("where")
    others = [number for number in refs.desk.on_pages([page]) if number not in numbers]
    return ranks[0] - 1 if ranks[0] > 0 else max(len(others) + 1 + ranks[0], 0)


def _page_left_unsaid(refs: Referents) -> int | None:
    """After "what is on page 3?", "add 26" means that page, and so does "add 27 too" after it."""
    focus, has = refs.focus, refs.request.has
    if has("book", "anywhere") or refs.request.means_any("page"):
        return None
    if not (refs.values("photo") or refs.has("pick")):
        return None
    if focus.on_the_page and refs.values("photo"):
        return focus.page
    if isinstance(focus.edit, edits.Place) and has("also", "there", "same"):
        return focus.edit.page
    pointed = has("there", "same") or refs.has("slot")
    if (pointed or focus.same_message) and (page := refs.page_in_view()):
        refs.unsure |= not (pointed and focus.same_message)
        return page
    return None


def new_page(refs: Referents) -> list[Call]:
    gap = _gap(refs)
    unsaid = refs.request.has("after", "before") and not refs.has("after", "before", "to", "page")
    if unsaid and (page := refs.page_in_view()):  # "a blank page just after"
        gap = page - refs.request.has("before")
        refs.unsure |= refs.request.has("digits", "rank") or refs.request.has("before")
    else:
        refs.unsure |= unsaid
    (many, *more) = refs.values("count") or [0 if refs.has("count") else 1]
    if more or not 0 < many <= _MOST_NEW_PAGES or (many > 1 and refs.has(*PHOTOS)):
        raise Question("unclear")
    empty = isinstance(refs.focus.edit, edits.AddPage) and refs.focus.on_the_page
    if refs.has(*PHOTOS) and empty and gap is None and not _is_another(refs):
        return [Call("place_photos", {"photos": refs.photos(), "page": refs.focus.page})]
    if refs.has(*PHOTOS):
        photo, *others = refs.desk.numbers(refs.photos())
        if refs.request.has("own") and gap is None and not others and photo in refs.book.placed:
            return changes(edits.Enlarge(photo=photo, to="page"))  # it keeps its place in the story
        refs.unsure |= empty and gap is None
        return [Call("add_page", {"photos": refs.photos(), "after": gap})]
    return [Call("add_page", {"after": None if gap is None else gap + n}) for n in range(many)]


def _is_another(refs: Referents) -> bool:
    """After an empty page was added, "the new page" is that one and "a new page" is not."""
    words = refs.request.words
    nouns = [index for index, word in enumerate(words) if word.of("page")]
    return any(w.of("a", "other") for n in nouns[-1:] for w in words[max(n - 2, 0) : n])


def move_page(refs: Referents) -> list[Call]:
    page = refs.page()
    refs.unsure |= bool(refs.focus.photos) and not refs.values("page")  # "it" may be a photo
    if step := _distance(refs):
        to = page + step
    elif refs.request.has("foremost") and not any(map(refs.values, ("after", "before", "to"))):
        to = 1
    elif refs.has("after", "before"):
        gap = _gap(refs) or 0
        to = gap + (page > gap)
    elif refs.has("to"):
        to = refs.page("to")
    else:
        raise Question("where")
    return changes(edits.MovePage(page=page, to=to))


def remove(refs: Referents) -> list[Call]:
    # After a search, "remove the ones with people" may only mean a shorter list.
    pointing = any(word.of("one", "those") for word in refs.request.marked("find")[:1])
    if pointing and not (refs.request.has("book") or refs.has("from")):
        raise Question("narrow_or_remove")
    # "Take the dog off that page" must not take the dogs off all pages.
    refs.unsure |= refs.has("find") and refs.request.has("page") and not refs.has("from")
    return [Call("remove_photos", {"photos": refs.photos()})]


def clear(refs: Referents) -> list[Call]:
    numbers = refs.desk.on_pages(refs.pages("page" if refs.has("page") else "from"))
    photos = refs.by_number(numbers)
    kept = refs.has("but")
    return [Call("remove_photos", {"photos": refs.without_exceptions(photos) if kept else photos})]


def swap(refs: Referents) -> list[Call]:
    numbers = refs.desk.numbers(refs.photos(ranges=False))
    if len(numbers) == 1 and _has_a_second(refs) and (photo := refs.photo_in_view()):
        numbers = tuple(dict.fromkeys((photo, *numbers)))
    if len(numbers) != 2:
        raise Question("two")
    edit = edits.Swap(first=numbers[0], second=numbers[1])
    if refs.focus.edit == edits.Remove(photos=numbers[:1]):  # "remove 7", "put 25 in its place"
        return in_place_of_the_last(refs, [edit])
    return changes(edit)


def swap_pages(refs: Referents) -> list[Call]:
    pages = refs.pages(ranges=False)
    if len(pages) == 1 and refs.step():  # "swap page 3 with the next one"
        own = pages[0] - (0 if refs.values("page") else refs.step())
        pages = (own, own + refs.step())
    elif len(pages) == 1 and _has_a_second(refs) and (page := refs.page_in_view()):
        pages = tuple(dict.fromkeys((page, *pages)))
    if len(pages) != 2:
        raise Question("two")
    return changes(edits.SwapPages(first=pages[0], second=pages[1]))


def _has_a_second(refs: Referents) -> bool:
    """ "Replace it with 6" and "use 6 instead" have, and "swap 6" has not."""
    unnumbered = [w for role in ("photo", "page") for w in refs.request.marked(role) if not w.value]
    return bool(unnumbered) or refs.request.has("it", "this", "instead", "with")


def _distance(refs: Referents) -> int:
    """Of "two pages further" and "a page back"."""
    ways = {role: way for role, way in (("onward", 1), ("back", -1)) if refs.has(role)}
    # "Back" is also a word for the last page, but counts no pages.
    far = {
        role: [w.value for w in refs.take(role) if w.value and not w.of("rank")] for role in ways
    }
    if ways and not any(far.values()) and refs.values("to"):
        return 0  # "back to the start"
    return sum(way * (far[role] or [1])[0] for role, way in ways.items())


def _gap(refs: Referents) -> int | None:
    """The page after which another goes. None is the end."""
    gaps = {refs.page(role) - (role == "before") for role in ("after", "before") if refs.has(role)}
    if not gaps and (role := next((role for role in ("to", "page") if refs.has(role)), None)):
        return None if refs.values(role) == [-1] else refs.page(role) - 1
    if len(gaps) > 1:
        raise Question("where")
    return gaps.pop() if gaps else None
