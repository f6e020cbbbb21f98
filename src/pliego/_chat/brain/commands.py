"""From an intent and its referents to tool calls."""

from collections.abc import Callable
from typing import Literal

from pliego._album import edits
from pliego._album.model import Crop
from pliego._album.themes import THEMES
from pliego._chat.brain import placing, repeating, writing
from pliego._chat.brain.calls import Call, changes
from pliego._chat.brain.referents import Referents
from pliego._chat.brain.requests import Question
from pliego._chat.brain.roles import PHOTOS
from pliego._chat.tools.reports import labels

Command = Callable[[Referents], list[Call]]

_OFF_CENTRE = 0.3  # of the photo's width or height: a clear shift that keeps the middle in view
_ZOOM_STEP = 1.25
_WHOLE = Crop(x=0.5, y=0.5, zoom=1.0)
_SHOPS = ("lulu", "blurb", "prodigi")


def _unlock(refs: Referents) -> list[Call]:
    locked = tuple(n for n, page in enumerate(refs.book.pages, 1) if page.locked)
    told = refs.values("page") or refs.step() or refs.request.has("digits", "all")
    only = len(locked) == 1 and not told and refs.page_in_view() is None
    return changes(edits.Lock(pages=locked if only else refs.pages(), locked=False))


def _layout(refs: Referents) -> list[Call]:
    has = refs.request.has
    if refs.step() and not has("page"):  # "the next layout" is no next page
        pages = refs.values("page") or [refs.pages()[0] - refs.step()]
    else:
        pages = [*refs.pages()]
    step = -1 if has("previous") and not (refs.step() and has("page")) else 1
    return changes(*(edits.NextLayout(page=page, step=step) for page in pages))


def _enlarge(to: Literal["bigger", "page", "spread"]) -> Command:
    def command(refs: Referents) -> list[Call]:
        numbers = refs.desk.numbers(refs.photos())
        if to == "page" and refs.request.has("own") and refs.book.placed.keys().isdisjoint(numbers):
            return [Call("add_page", {"photos": refs.by_number([n])}) for n in numbers]
        return changes(*(edits.Enlarge(photo=n, to=to) for n in numbers))

    return command


def _crop(refs: Referents) -> list[Call]:
    photo, has = refs.photo(), refs.request.has
    # "Crop the left off" and "crop to the left" mean opposite things.
    if has("away") or not has("left", "right", "up", "down"):
        raise Question("crop")
    now = refs.book.crops.get(photo, _WHOLE)
    x = 0.5 + _OFF_CENTRE * (has("right") - has("left")) if has("left", "right") else now.x
    y = 0.5 + _OFF_CENTRE * (has("down") - has("up")) if has("up", "down") else now.y
    return changes(edits.SetCrop(photo=photo, x=x, y=y, zoom=now.zoom))


def _zoom_in(refs: Referents) -> list[Call]:
    return changes(*(_closer(refs, photo) for photo in refs.desk.numbers(refs.photos())))


def _closer(refs: Referents, photo: int) -> edits.SetCrop:
    now = refs.book.crops.get(photo, _WHOLE)
    return edits.SetCrop(photo=photo, x=now.x, y=now.y, zoom=now.zoom * _ZOOM_STEP)


def _zoom_out(refs: Referents) -> list[Call]:
    return changes(*(_wider(refs, photo) for photo in refs.desk.numbers(refs.photos())))


def _wider(refs: Referents, photo: int) -> edits.SetCrop:
    """ "A bit" is one step. Otherwise, and from the last step, the crop is automatic again."""
    now = refs.book.crops.get(photo, _WHOLE)
    if refs.request.has("more") and now.zoom > _ZOOM_STEP:
        return edits.SetCrop(photo=photo, x=now.x, y=now.y, zoom=now.zoom / _ZOOM_STEP)
    return edits.SetCrop(photo=photo)


def _again(refs: Referents) -> list[Call]:
    last = refs.focus.edit
    if isinstance(last, edits.SetCrop | edits.Enlarge) and not refs.values("photo"):
        refs.unsure |= not (refs.request.has("more") or refs.has("pick", "find"))
    if isinstance(last, edits.SetCrop) and last.zoom > 1 and not any(refs.request.roles):
        return changes(_closer(refs, last.photo))
    if isinstance(last, edits.SetTheme):
        return _some_theme(refs)
    return repeating.again(refs)


def _theme(name: str) -> Command:
    return lambda refs: [Call("apply_theme", {"theme": name})]


def _some_theme(refs: Referents) -> list[Call]:
    raise Question("theme", themes=refs.desk.listed(list(labels(refs.desk, "themes").values())))


def _size(refs: Referents) -> list[Call]:
    offered = labels(refs.desk, "sizes")
    named = {name for name in offered if refs.request.has(f"size:{name}")}
    if "square" in named and refs.request.has("large"):
        named = named - {"square"} | {"square-large"}
    wanted = named - {refs.book.size} or named  # "landscape instead of square"
    if len(wanted) > 1:  # "landscape, oops, portrait"
        wanted = {name for name in wanted if any(w.of(f"size:{name}") for w in refs.request.repair)}
    if len(wanted) != 1:
        raise Question("size", sizes=refs.desk.listed(list(offered.values())))
    return changes(edits.SetSize(size=wanted.pop()))


def _rebuild(refs: Referents) -> list[Call]:
    counts = refs.values("count")
    if len(counts) != refs.has("count"):
        raise Question("unclear")
    refs.unsure |= not counts and refs.request.has("digits") and refs.request.has("pages")
    return [Call("rebuild_album", {"pages": counts[0]} if counts else {})]


def _history(direction: str) -> Command:
    def command(refs: Referents) -> list[Call]:
        # Only the last change can be taken back, which "undo the last three" does not ask for.
        refs.unsure |= any(word.of("digits") and word.value > 1 for word in refs.request.words)
        return [Call("undo_change", {"direction": direction})]

    return command


def _export(refs: Referents) -> list[Call]:
    shop = next((word.text for word in refs.request.words if word.text in _SHOPS), None)
    profile = shop or ("share" if refs.request.has("share") else "book")
    return [Call("export_book", {"profile": profile})]


def _mark(mark: str) -> Command:
    return lambda refs: [Call("mark_photos", {"photos": refs.photos(), "mark": mark})]


def _tag(tagged: bool) -> Command:
    def command(refs: Referents) -> list[Call]:
        args = {"person": _person(refs), "tagged": tagged, "photos": refs.photos()}
        return [Call("tag_person", args)]

    return command


def _person(refs: Referents) -> str:
    words = [word for word in refs.take("person") if not word.of("him")]
    if not words and isinstance(refs.focus.edit, edits.Tag):  # "tag him in 9 too"
        return refs.focus.edit.person
    if not words or any(word.of("and", "sign") for word in words):
        raise Question("person")
    return refs.person(refs.request.span("person"))


def _show(refs: Referents) -> list[Call]:
    if not refs.has(*PHOTOS) and (refs.has("from", "page") or not refs.photo_in_view()):
        return [Call("show_photos", {"pages": refs.pages("from" if refs.has("from") else "page")})]
    return [Call("show_photos", {"photos": refs.photos()})]


def _about(topic: str) -> Command:
    return lambda refs: [Call("about_album", {"topic": topic})]


EDITS: dict[str, Command] = {
    "place": placing.place,
    "new_page": placing.new_page,
    "move_page": placing.move_page,
    "cover": lambda refs: changes(edits.SetCover(photo=refs.photo())),
    "remove": placing.remove,
    "remove_page": lambda refs: changes(edits.RemovePage(pages=refs.pages())),
    "clear": placing.clear,
    "swap": placing.swap,
    "swap_pages": placing.swap_pages,
    "lock": lambda refs: changes(edits.Lock(pages=refs.pages())),
    "unlock": _unlock,
    "layout": _layout,
    "enlarge": _enlarge("bigger"),
    "full_page": _enlarge("page"),
    "spread": _enlarge("spread"),
    "crop": _crop,
    "zoom_in": _zoom_in,
    "zoom_out": _zoom_out,
    "caption": writing.with_its_text(writing.caption),
    "page_title": writing.with_its_text(writing.page_title),
    "book_title": writing.with_its_text(writing.book_title),
    "subtitle": writing.with_its_text(writing.subtitle),
    "erase_caption": writing.erased(writing.caption),
    "erase_title": writing.erased(writing.page_title),
    "erase_subtitle": writing.erased(writing.subtitle),
    **{f"theme_{name}": _theme(name) for name in THEMES},
    "theme": _some_theme,
    "size": _size,
    "rebuild": _rebuild,
    "undo": _history("undo"),
    "redo": _history("redo"),
    "must": _mark("must"),
    "never": _mark("never"),
    "tag": _tag(True),
    "untag": _tag(False),
    "again": _again,
    "meant": repeating.meant,
}
LOOKS: dict[str, Command] = {
    "export": _export,
    "show": _show,
    "similar": lambda refs: [Call("dig_photos", {"like": refs.photo()})],
    "locate": lambda refs: [Call("locate_photos", {"photos": refs.photos()})],
    "overview": _about("overview"),
    "themes": _about("themes"),
    "people": _about("people"),
    "check": _about("print"),
}
"""These change nothing, so they are carried out however unsure they are."""


def carried_out(refs: Referents) -> list[Call]:
    intent = refs.request.intent
    calls = (EDITS | LOOKS)[intent](refs)
    refs.unsure |= intent in EDITS and repeating.may_be_a_correction(refs, calls)
    if intent in EDITS and refs.has_numbers_left:
        raise Question("unclear")
    return calls
