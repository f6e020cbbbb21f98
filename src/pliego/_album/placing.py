"""Edits that move photos and pages."""

from collections.abc import Sequence

from pliego._album import edits
from pliego._album.choices import fullest_layout, hero_layout, is_sharp, ranked
from pliego._album.draft import Draft, clean_text
from pliego._album.errors import EditError
from pliego._album.geometry import Geometry
from pliego._album.layouts import EDGE, FILL, PHOTO
from pliego._album.model import MAX_PHOTOS_PER_PAGE, Page
from pliego._album.sizes import BLEED, Rect
from pliego._album.timeline import DAY, Moment, in_order, seconds_between

_COMFORTABLE = 4  # photos on a page that fills up by itself
_SQUEEZED = 6  # rather than break up the order of time
_SAME_OCCASION_S = 3 * DAY
_VISIBLY_BIGGER = 1.25
_CANDIDATES = 40


def place(draft: Draft, edit: edits.Place) -> None:
    photos = draft.known(edit.photos)
    draft.pick(photos)
    if edit.page is None:
        placed = draft.book.placed
        moments = in_order(draft.source.photos[number] for number in {*placed, *photos})
        for position, moment in enumerate(moments):
            if moment.number in photos and moment.number not in placed:
                _place_by_time(draft, moments, position)
        return
    if edit.page == len(draft.pages) + 1:
        draft.pages.append(Page())
    index = draft.unlocked(edit.page)
    if index != edit.page - 1:  # the right half of a panorama gives way, and the left keeps it
        draft.narrow(index)
        index += 1
    draft.take_off(photos, keep=index)
    there = draft.pages[index].photos
    if edit.index is None and set(photos) <= set(there):
        return
    others = [photo for photo in there if photo not in photos]
    at = len(others) if edit.index is None else max(edit.index, 0)
    draft.put(index, [*others[:at], *photos, *others[at:]])


def swap(draft: Draft, edit: edits.Swap) -> None:
    pair = draft.known([edit.first, edit.second])
    numbers = {number for photo in pair if (number := draft.page_of(photo))}
    if not numbers:
        raise EditError("not_placed", photo=edit.first)
    draft.pick(pair)
    other = {edit.first: edit.second, edit.second: edit.first}
    for index in [draft.unlocked(number) for number in sorted(numbers)]:
        page = draft.pages[index]
        photos = tuple(other.get(photo, photo) for photo in page.photos)
        if page.photos == photos:
            continue
        before, after = ([draft.source.photos[n] for n in row] for row in (page.photos, photos))
        same_shapes = all(
            0.85 < old.width * new.height / (old.height * new.width) < 1.18
            for old, new in zip(before, after, strict=True)
        )
        bleeds = page.layout in (EDGE, FILL)
        layout = hero_layout(after[0], draft.size, may_fill=page.layout == FILL) if bleeds else None
        if same_shapes:  # the page then looks the same, which is what a swap promises
            draft.pages[index] = page.but(photos=photos, layout=layout or page.layout)
        else:
            draft.put(index, photos)


def enlarge(draft: Draft, edit: edits.Enlarge) -> None:
    index = draft.holding(edit.photo)
    page = draft.pages[index]
    if edit.to == "bigger" and (larger := _larger(draft, index, edit.photo)):
        draft.pages[index] = larger
        return
    if edit.to == "bigger" and len(page.photos) == 1:
        raise EditError("largest", photo=edit.photo)
    photo = draft.source.photos[edit.photo]
    if len(page.photos) > 1:
        index = _set_apart(draft, index, edit)
        layout = hero_layout(photo, draft.size, may_fill=True)
    else:
        # A bolder layout that somebody chose for it stays.
        layout = max(fullest_layout(photo, draft.size), page.layout, key=(PHOTO, EDGE, FILL).index)
    if edit.to != "spread":
        draft.narrow(index)
        draft.pages[index] = draft.pages[index].but(layout=layout)
        return
    if photo.width / photo.height < draft.size.width / draft.size.height * 1.4:
        raise EditError("too_narrow", photo=edit.photo)
    draft.pages[index] = draft.pages[index].but(across=True, layout=PHOTO)
    if index % 2 == 0:  # a right-hand page: the next one comes forward, or else a blank one
        following = draft.pages[index + 1 : index + 2]
        movable = following and not (following[0].locked or following[0].across)
        draft.pages.insert(index, draft.pages.pop(index + 1) if movable else Page())


def explain_unfilled(draft: Draft, photo: int) -> None:
    """Say why asking for a whole page did nothing, unless the photo fills one already."""
    paper = Rect(0, 0, *draft.size).grown(BLEED)
    sheet = Geometry(draft.book, draft.source.photos).sheet(draft.holding(photo) + 1)
    if sheet.frames[0].rect != paper:
        sharp = is_sharp(draft.source.photos[photo], paper)
        raise EditError("largest" if sharp else "too_few_pixels", photo=photo)


def next_layout(draft: Draft, edit: edits.NextLayout) -> None:
    index = draft.unlocked(edit.page)
    page = draft.pages[index]
    if not page.photos:
        raise EditError("page_empty", page=edit.page)
    draft.narrow(index)
    geometry = Geometry(draft.book, draft.source.photos)
    # Text on the page can make two layouts look the same, and a step must always show.
    looks: dict[object, str] = {}
    offered = ranked(page, draft.source.photos, draft.size)
    for layout in [*offered, page.layout]:
        frames = geometry.lay_out(page.but(layout=layout, across=False), index + 1).frames
        look = tuple(round(length) for frame in frames for length in frame.rect)
        looks.setdefault(look, layout)
    layouts = list(looks.values())
    if len(layouts) == 1 and not page.across:
        raise EditError("one_layout", page=edit.page)
    chosen = layouts[(list(looks).index(look) + edit.step) % len(layouts)]
    draft.pages[index] = draft.pages[index].but(layout=chosen)


def add_page(draft: Draft, edit: edits.AddPage) -> None:
    photos = draft.known(edit.photos)
    if edit.after:
        draft.index(edit.after)
    draft.pick(photos)
    draft.take_off(photos)
    count = 1 if len(photos) <= MAX_PHOTOS_PER_PAGE else -(-len(photos) // _SQUEEZED)
    cuts = [len(photos) * part // count for part in range(count + 1)]
    pages = [Page(photos=tuple(photos[cuts[part] : cuts[part + 1]])) for part in range(count)]
    if title := clean_text(edit.title):
        pages[0] = pages[0].but(title=title, typed=("title",))
    draft.insert(len(draft.pages) if edit.after is None else edit.after, pages)


def remove_page(draft: Draft, edit: edits.RemovePage) -> None:
    leaving = {draft.unlocked(number) for number in edit.pages}
    draft.pages = [page for index, page in enumerate(draft.pages) if index not in leaving]


def move_page(draft: Draft, edit: edits.MovePage) -> None:
    index = draft.unlocked(edit.page)
    if draft.index(edit.to) != index:
        page = draft.pages.pop(index)
        if index < len(draft.pages) and draft.pages[index].continued:
            del draft.pages[index]
        draft.insert(min(edit.to - 1, len(draft.pages)), [page])


def swap_pages(draft: Draft, edit: edits.SwapPages) -> None:
    first, second = draft.unlocked(edit.first), draft.unlocked(edit.second)
    draft.pages[first], draft.pages[second] = draft.pages[second], draft.pages[first]


def _set_apart(draft: Draft, index: int, edit: edits.Enlarge) -> int:
    """Move a photo to a new page on the side of its own that is nearer. Returns where that is."""
    photos, own = draft.pages[index].photos, Page(photos=(edit.photo,))
    draft.take_off([edit.photo])
    cannot_open_here = edit.to == "spread" and index % 2 == 0
    if cannot_open_here or 2 * photos.index(edit.photo) >= len(photos) - 1:
        return draft.insert(index + 1, [own])
    rest = draft.pages[index]  # its heading goes on opening the chapter
    heading = tuple(field for field in rest.typed if field != "caption")
    caption = tuple(field for field in rest.typed if field == "caption")
    draft.pages[index] = rest.but(title="", subtitle="", typed=caption)
    return draft.insert(index, [own.but(title=rest.title, subtitle=rest.subtitle, typed=heading)])


def _place_by_time(draft: Draft, moments: Sequence[Moment], position: int) -> None:
    """Beside the photo nearest in time if there is room, or else on a blank or new page."""
    moment = moments[position]
    index_of = {photo: index for index, page in enumerate(draft.pages) for photo in page.photos}
    earlier = next((m for m in reversed(moments[:position]) if m.number in index_of), None)
    later = next((m for m in moments[position + 1 :] if m.number in index_of), None)
    near = sorted((m for m in (earlier, later) if m), key=lambda m: seconds_between(m, moment))
    between = len(near) == 2 and index_of[near[0].number] == index_of[near[1].number]
    for neighbour in near:
        page = draft.pages[index := index_of[neighbour.number]]
        room = len(page.photos) < (_SQUEEZED if between else _COMFORTABLE)
        related = between or seconds_between(neighbour, moment) <= _SAME_OCCASION_S
        if room and related and not page.locked and not page.across:
            at = page.photos.index(neighbour.number) + (neighbour is earlier)
            draft.put(index, [*page.photos[:at], moment.number, *page.photos[at:]])
            return
    first = index_of[earlier.number] + 1 if earlier else 0
    last = index_of[later.number] if later else len(draft.pages)
    for index in range(first, last):
        page = draft.pages[index]
        if not (page.photos or page.locked or page.continued):
            draft.put(index, [moment.number])
            return
    draft.insert(first if earlier else last, [Page(photos=(moment.number,))])


def _larger(draft: Draft, index: int, photo: int) -> Page | None:
    """The best layout of the same page in which the photo is clearly bigger."""
    geometry = Geometry(draft.book, draft.source.photos)
    page = draft.pages[index]

    def area(candidate: Page) -> float:
        frames = geometry.lay_out(candidate, index + 1).frames
        return frames[candidate.photos.index(photo)].rect.area

    wanted = area(page) * (_VISIBLY_BIGGER if len(page.photos) > 1 else 1.05)
    others = tuple(number for number in page.photos if number != photo)
    for order in dict.fromkeys([page.photos, (photo, *others)]):
        candidate = page.but(photos=order)
        for layout in ranked(candidate, draft.source.photos, draft.size, every=True)[:_CANDIDATES]:
            if area(candidate.but(layout=layout)) >= wanted:
                return candidate.but(layout=layout)
    return None
