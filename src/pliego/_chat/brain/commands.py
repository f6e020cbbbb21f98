"""From an intent and its referents to tool calls."""

from collections.abc import Callable
from typing import Literal

from pliego._album import edits
from pliego._album.themes import THEMES
from pliego._chat.brain import placing
from pliego._chat.brain.calls import Call, changes
from pliego._chat.brain.referents import Referents
from pliego._chat.brain.requests import Question
from pliego._chat.brain.roles import PHOTOS
from pliego._chat.tools.reports import labels
from pliego._language import fold
from pliego._library.people import all_people

Command = Callable[[Referents], list[Call]]

_OFF_CENTRE = 0.3  # of the photo's width or height: a clear shift that keeps the middle in view
_ZOOM_STEP = 1.25
_SHOPS = ("lulu", "blurb", "prodigi")


def _caption(refs: Referents, text: str) -> list[Call]:
    if refs.has(*PHOTOS):
        numbers = refs.desk.numbers(refs.photos())
        return changes(*(edits.SetCaption(photo=number, text=text) for number in numbers))
    if not refs.has("page"):
        raise Question("target")
    return changes(*(edits.SetText(page=page, text=text) for page in refs.pages()))


def _page_title(refs: Referents, text: str) -> list[Call]:
    """A page may go by the title that it has: "change Day two to Sintra"."""
    said = fold(refs.request.text.replace(text, "", 1))
    titled = [n for n, p in enumerate(refs.book.pages, 1) if p.title and fold(p.title) in said]
    pages = titled if len(titled) == 1 and not refs.has("page") else refs.pages()
    return changes(*(edits.SetText(page=page, field="title", text=text) for page in pages))


def _book_title(refs: Referents, text: str) -> list[Call]:
    return changes(edits.SetCover(title=text))


def _subtitle(refs: Referents, text: str) -> list[Call]:
    return changes(edits.SetCover(subtitle=text))


def _writing(write: Callable[[Referents, str], list[Call]]) -> Command:
    def command(refs: Referents) -> list[Call]:
        if not (text := refs.text("text")):
            raise Question("text")
        return write(refs, text)

    return command


def _lock(locked: bool) -> Command:
    return lambda refs: changes(edits.Lock(pages=refs.pages(), locked=locked))


def _layout(refs: Referents) -> list[Call]:
    step = -1 if refs.request.has("previous") and not refs.step() else 1
    pages = [refs.focus.page] if refs.focus.page and not refs.has("page") else refs.pages()
    return changes(*(edits.NextLayout(page=page, step=step) for page in pages))


def _enlarge(to: Literal["bigger", "page", "spread"]) -> Command:
    def command(refs: Referents) -> list[Call]:
        return changes(*(edits.Enlarge(photo=n, to=to) for n in refs.desk.numbers(refs.photos())))

    return command


def _crop(refs: Referents) -> list[Call]:
    photo, has = refs.photo(), refs.request.has
    if has("wider"):
        return changes(edits.SetCrop(photo=photo))
    # "Crop the left off" and "crop to the left" mean opposite things.
    if has("away") or not has("left", "right", "up", "down", "closer"):
        raise Question("crop")
    now = refs.book.crops.get(photo)
    x, y, zoom = (now.x, now.y, now.zoom) if now else (0.5, 0.5, 1.0)
    x = 0.5 + _OFF_CENTRE * (has("right") - has("left")) if has("left", "right") else x
    y = 0.5 + _OFF_CENTRE * (has("down") - has("up")) if has("up", "down") else y
    return changes(edits.SetCrop(photo=photo, x=x, y=y, zoom=zoom * _ZOOM_STEP ** has("closer")))


def _theme(name: str) -> Command:
    return lambda refs: [Call("apply_theme", {"theme": name})]


def _some_theme(refs: Referents) -> list[Call]:
    raise Question("theme", themes=refs.desk.listed(list(labels(refs.desk, "themes").values())))


def _size(refs: Referents) -> list[Call]:
    offered = labels(refs.desk, "sizes")
    named = {name for name in offered if refs.request.has(f"size:{name}")}
    wanted = named - {refs.book.size} or named  # "landscape instead of square"
    if len(wanted) != 1:
        raise Question("size", sizes=refs.desk.listed(list(offered.values())))
    return changes(edits.SetSize(size=wanted.pop()))


def _rebuild(refs: Referents) -> list[Call]:
    counts = refs.values("count")
    if len(counts) != refs.has("count"):
        raise Question("unclear")
    return [Call("rebuild_album", {"pages": counts[0]} if counts else {})]


def _history(direction: str) -> Command:
    def command(refs: Referents) -> list[Call]:
        # Only the last change can be taken back, so "undo the last three" is not guessed at.
        if any(word.value > 1 and not word.of("rank") for word in refs.request.words):
            raise Question("unclear")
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
    """A first name is enough for somebody whom the library knows."""
    words, people = refs.take("person"), all_people(refs.desk.library)
    if not words or any(word.of("and", "sign") for word in words):
        raise Question("person")
    name = refs.request.span("person").strip("\"'“”„‘’«» ")
    name = name.removesuffix("'s").removesuffix("’s")
    known = [p for p in people if fold(p) == fold(name)] or [
        p for p in people if fold(name) in fold(p).split()
    ]
    if len(known) > 1:
        raise Question("person")
    return known[0] if known else name.title() if name.islower() else name


def _show(refs: Referents) -> list[Call]:
    if not refs.has(*PHOTOS):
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
    "lock": _lock(True),
    "unlock": _lock(False),
    "layout": _layout,
    "enlarge": _enlarge("bigger"),
    "full_page": _enlarge("page"),
    "spread": _enlarge("spread"),
    "crop": _crop,
    "caption": _writing(_caption),
    "page_title": _writing(_page_title),
    "book_title": _writing(_book_title),
    "subtitle": _writing(_subtitle),
    "erase_caption": lambda refs: _caption(refs, ""),
    "erase_title": lambda refs: _page_title(refs, ""),
    "erase_subtitle": lambda refs: _subtitle(refs, ""),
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
