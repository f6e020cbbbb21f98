"""Commands that move photos and pages about."""

from pliego._album import edits
from pliego._chat.brain.calls import Call, changes
from pliego._chat.brain.referents import Referents
from pliego._chat.brain.requests import Question
from pliego._chat.brain.roles import PHOTOS

_MOST_NEW_PAGES = 10


def place(refs: Referents) -> list[Call]:
    if refs.has("after", "before") and not refs.has("page"):
        return new_page(refs)
    photos = refs.photos()
    numbers = refs.desk.numbers(photos)
    args: dict[str, object] = {"photos": photos}
    if role := next((role for role in ("beside", "ahead") if refs.has(role)), None):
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
    elif refs.request.has("page", "move") or (refs.has("photo") and numbers[0] in refs.book.placed):
        raise Question("where")  # a place is spoken of or needed, and was not understood
    return [Call("place_photos", args)]


def new_page(refs: Referents) -> list[Call]:
    gap = _gap(refs)
    (many, *more) = refs.values("count") or [0 if refs.has("count") else 1]
    if more or not 0 < many <= _MOST_NEW_PAGES or (many > 1 and refs.has(*PHOTOS)):
        raise Question("unclear")
    if refs.has(*PHOTOS):
        return [Call("add_page", {"photos": refs.photos(), "after": gap})]
    return [Call("add_page", {"after": None if gap is None else gap + n}) for n in range(many)]


def move_page(refs: Referents) -> list[Call]:
    page = refs.page()
    if step := _distance(refs):
        to = page + step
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
    return [Call("remove_photos", {"photos": refs.photos()})]


def clear(refs: Referents) -> list[Call]:
    numbers = refs.desk.on_pages(refs.pages("page" if refs.has("page") else "from"))
    return [Call("remove_photos", {"photos": refs.by_number(numbers)})]


def swap(refs: Referents) -> list[Call]:
    numbers = refs.desk.numbers(refs.photos(ranges=False))
    if len(numbers) == 1 and len(refs.request.marked("photo")) > 1:  # "replace it with 6"
        numbers = tuple(dict.fromkeys((*refs.focus.photos, *numbers)))
    if len(numbers) != 2:
        raise Question("two")
    return changes(edits.Swap(first=numbers[0], second=numbers[1]))


def swap_pages(refs: Referents) -> list[Call]:
    pages = refs.pages(ranges=False)
    if len(pages) == 1 and refs.step():  # "swap page 3 with the next one"
        pages = (pages[0], pages[0] + refs.step())
    if len(pages) != 2:
        raise Question("two")
    return changes(edits.SwapPages(first=pages[0], second=pages[1]))


def _distance(refs: Referents) -> int:
    """Of "two pages further" and "a page back"."""
    ways = {"onward": 1, "back": -1}
    return sum(way * (refs.values(role) or [1])[0] for role, way in ways.items() if refs.has(role))


def _gap(refs: Referents) -> int | None:
    """The page after which another goes. None is the end."""
    gaps = {refs.page(role) - (role == "before") for role in ("after", "before") if refs.has(role)}
    if not gaps and (role := next((role for role in ("to", "page") if refs.has(role)), None)):
        return None if refs.values(role) == [-1] else refs.page(role) - 1
    if len(gaps) > 1:
        raise Question("where")
    return gaps.pop() if gaps else None
