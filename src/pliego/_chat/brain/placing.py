"""Commands that move things about. Whether photos or pages are meant follows from the mentions."""

from dataclasses import replace
from itertools import pairwise

from pliego._album import edits
from pliego._chat.brain.calls import Call, changes
from pliego._chat.brain.mentions import PAGES, PHOTOS, Mention
from pliego._chat.brain.referents import Question, Referents
from pliego._chat.brain.words import split
from pliego._chat.tools.desk import Selection

_MOST_NEW_PAGES = 10


def place(refs: Referents) -> list[Call]:
    clause = refs.clause
    objects = [m for m in refs.left if m.kind in PHOTOS or not m.roles]
    if clause.has("all") and not (objects or clause.strangers or clause.has("photos", "pages")):
        refs.left.insert(0, Mention("those", 0, 0))  # "All into the album"
    _bare_numbers_as_pages(refs)
    if refs.has("cover") and refs.has(*PHOTOS):
        return _cover(refs)
    if any("instead" in mention.roles for mention in refs.left if mention.kind in PHOTOS):
        return swap(refs)
    if (
        refs.left
        and refs.left[0].kind == "pages"
        and not refs.left[0].roles
        and refs.clause.verb.of("put")
    ):
        return _page_alone(refs)
    # In "move page 2 to 5", the bare number is a page.
    if not any(
        m.kind in PHOTOS
        and (m.firm or m.kind != "photos" or not m.roles & {"to", "after", "before"})
        for m in refs.left
    ):
        return _page_alone(refs)
    # "3 on page 2 and 4 on page 5" is two requests with one verb.
    kinds = ["photos" if mention.kind in PHOTOS else "page" for mention in refs.left]
    if len(kinds) > 2 and kinds == ["photos", "page"] * (len(kinds) // 2):
        pairs, calls = [refs.left[i : i + 2] for i in range(0, len(kinds), 2)], []
        if not any(photos.roles for photos, _ in pairs):
            for refs.left in pairs:
                calls += _photos(refs)
            return calls
    return _photos(refs)


def _bare_numbers_as_pages(refs: Referents) -> None:
    """ "An empty page between 2 and 3", "take 9 off page 4 and put it on 3"."""
    clause = refs.clause
    of_pages = any(word.of("page") for word in split(clause.message, clause.language))
    for index, mention in enumerate(refs.left):
        named = any(
            word.of("photo", "photos") for word in clause.words[mention.first : mention.stop]
        )
        if mention.kind in ("photos", "picks") and not named:
            ordered = mention.roles & {"between", "after", "before"}
            gap = ordered and (refs.has("new_page") or refs.left[0].kind == "pages")
            target = index and of_pages and "to" in mention.roles
            if gap or (target and not refs.has(*PAGES, "new_page")):
                refs.left[index] = replace(mention, kind="pages")


def _photos(refs: Referents) -> list[Call]:
    mention = refs.take(*PHOTOS, role="") or refs.take(*PHOTOS)
    pages = [m for m in refs.left if m.kind in (*PAGES, "new_page")]
    # Of two pages the first says where the photos are, unless it says where a new page goes.
    two = len(pages) > 1 and pages[0].kind == "pages" and not pages[0].roles & {"after", "before"}
    source = refs.take("pages", "there", role="from") or (refs.take("pages") if two else None)
    photos = refs.photos(mention, source)
    if fresh := refs.take("new_page"):
        # "Move it a page" does not ask for a new one.
        if refs.clause.verb.of("move") and "to" not in fresh.roles and not fresh.firm:
            raise Question("where")
        return [Call("add_page", {"photos": photos, "after": _gap(refs)})]
    if source and not refs.has(*PAGES) and (bare := refs.take("photos", role="to")):
        refs.left.append(replace(bare, kind="pages"))  # "from page 2 to 4"
    for role in ("beside", "after", "before"):
        if neighbour := refs.take(*PHOTOS, role=role):
            return _next_to(refs, photos, neighbour, before=role == "before")
    target = next((m for m in refs.left if m.kind in PAGES), None)
    if target and target.roles & {"after", "before"} and "to" not in target.roles:
        return [Call("add_page", {"photos": photos, "after": _gap(refs)})]
    numbers = refs.desk.numbers(photos)
    position = refs.take("position")
    index = position and max(position.numbers[0] - 1, 0)
    if target is None and position:
        return [
            Call(
                "place_photos", {"photos": photos, "page": refs.page_of(numbers[0]), "index": index}
            )
        ]
    if target is None:
        named = mention is not None and mention.kind == "photos"
        moved = refs.clause.verb.of("move") or (named and numbers[0] in refs.book.placed)
        if refs.clause.has("page", "pages", "stead"):
            raise Question("where")  # a place is spoken of, and was not understood
        if source or (
            moved and not refs.clause.verb.of("add") and not refs.clause.mentioning("book")
        ):
            raise Question("where")
        return [Call("place_photos", {"photos": photos})]
    # In "the second photo on page 2 can go", the page says where the photo is.
    if mention and mention.kind != "photos" and target.stop and not refs.clause.commanded:
        later = refs.clause.words[target.stop :]
        between = refs.clause.words[mention.stop : target.first]
        if (
            any(w.of("ought") for w in later)
            and between
            and all(w.of("to", "the") for w in between)
        ):
            raise Question("unclear")
    refs.left.remove(target)
    if target.kind == "step" and numbers[0] in refs.book.placed:
        page = refs.page_of(numbers[0]) + target.numbers[0]
    else:
        page = refs.page(target)
    return [Call("place_photos", {"photos": photos, "page": page, "index": index})]


def _next_to(refs: Referents, photos: Selection, neighbour: Mention, before: bool) -> list[Call]:
    other = refs.single(refs.photos(neighbour, refs.take("pages")))
    page, moved = refs.page_of(other), refs.desk.numbers(photos)
    staying = [number for number in refs.book.pages[page - 1].photos if number not in moved]
    if other not in staying:
        raise Question("where")
    index = staying.index(other) + (not before)
    return [Call("place_photos", {"photos": photos, "page": page, "index": index})]


def _gap(refs: Referents) -> int | None:
    """The page after which a new one goes. None is the end."""
    mention = refs.take(*PAGES)
    if mention is None or mention.kind == "edge":
        return 0 if mention and mention.numbers == (1,) else None
    pages = refs.pages(mention)
    if len(pages) == 2 and pages[1] == pages[0] + 1:
        return pages[0]  # "between pages 2 and 3"
    return refs.page(mention) - ("after" not in mention.roles)


def _page_alone(refs: Referents) -> list[Call]:
    of_something = any(
        link.of("from", "with") and (not word.kinds or word.of("linking", "familiar"))
        for link, word in pairwise(refs.clause.words)
    )
    if of_something or refs.clause.has("person", "photo", "photos"):
        raise Question("photos")  # they are spoken of, so an empty page is not what is wanted
    count = refs.take("count")
    named = [
        word for m in refs.left if m.kind in PAGES for word in refs.clause.words[m.first : m.stop]
    ]
    if count or refs.take("new_page"):
        many = (
            count.numbers[0]
            if count
            else max(
                (
                    w.value
                    for w, noun in pairwise(refs.clause.words)
                    if noun.of("new_page") and w.of("cardinal", "digits") and w not in named
                ),
                default=1,
            )
        )
        if many > _MOST_NEW_PAGES or (
            refs.clause.has("pages") and many == 1 and not refs.has(*PAGES)
        ):
            raise Question("unclear")
        gap = _gap(refs)
        return [Call("add_page", {"after": None if gap is None else gap + n}) for n in range(many)]
    moved = refs.take(*PAGES, role="")
    if moved is None:
        raise Question("photos")
    page = refs.page(moved)
    target = refs.take(*PAGES, "position", "photos")
    if target is None or (target.firm and target.kind == "photos"):
        raise Question("where")
    to = page + target.numbers[0] if target.kind == "step" else refs.page(target)
    if "after" in target.roles and target.kind != "edge":
        to += page > to
    elif "before" in target.roles and target.kind != "edge":
        to -= page < to
    return changes(edits.MovePage(page=page, to=to))


def _cover(refs: Referents) -> list[Call]:
    refs.take("cover")
    return changes(edits.SetCover(photo=refs.subject()))


def remove(refs: Referents) -> list[Call]:
    # "Out with photo 5" has a preposition, but "remove the glare from photo 5" is no removal.
    role = "with" if refs.clause.opening.of("away") and refs.clause.has("with") else ""
    if not refs.has(*PHOTOS):
        return changes(edits.RemovePage(pages=whole_pages(refs, role)))
    clause = refs.clause
    # After a search, "remove the ones with people" may only mean a shorter list.
    if clause.has("pointing") and not (clause.mentioning("book") or refs.has(*PAGES)):
        raise Question("narrow_or_remove")
    calls = []
    refs.take("there")
    while mention := refs.take(*PHOTOS, role=role):
        calls.append(Call("remove_photos", {"photos": refs.photos(mention, refs.take(*PAGES))}))
    return calls


def clear(refs: Referents) -> list[Call]:
    if refs.has(*PHOTOS):
        return remove(refs)
    numbers = refs.desk.on_pages(whole_pages(refs))
    return [Call("remove_photos", {"photos": refs.by_number(numbers)})]


def whole_pages(refs: Referents, role: str | None = None) -> tuple[int, ...]:
    """The pages that a command is about: those named, or "all pages"."""
    clause = refs.clause
    if not refs.left and clause.has("all") and clause.has("page", "pages"):
        if not all(word.kinds - {"familiar"} for word in clause.words) or not refs.book.pages:
            raise Question("page")
        return tuple(range(1, len(refs.book.pages) + 1))
    if role is None and len(refs.left) == 1 and not refs.left[0].firm and refs.has("photos"):
        return refs.pages(refs.take("photos"))  # only a page can be locked, so "lock 3" is one
    pages = refs.pages(refs.take("pages", "step", "there", role=role))
    while more := refs.take("pages", role=role):
        pages += refs.pages(more)
    return pages


def swap(refs: Referents) -> list[Call]:
    if refs.has("cover"):
        return _cover(refs)
    if (
        refs.left
        and refs.left[0].kind in PAGES
        and not any(m.firm for m in refs.left if m.kind in PHOTOS)
    ):
        pages = [page for mention in refs.left for page in refs.pages(mention)]
        if len(pages) == 2 and not refs.has("picks", "it", "those", "described"):
            refs.left = []
            return changes(edits.SwapPages(first=pages[0], second=pages[1]))
    numbers: list[int] = []
    while refs.has(*PHOTOS):
        numbers += refs.desk.numbers(refs.subjects())
    numbers = list(dict.fromkeys(numbers))  # "7 where 1 is, and 1 where 7 is"
    if len(numbers) != 2:
        raise Question("two")
    return changes(edits.Swap(first=numbers[0], second=numbers[1]))
