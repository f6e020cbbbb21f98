"""From an intent and its referents to tool calls."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, Literal

from pliego._album import edits
from pliego._album.model import TextField
from pliego._chat.brain import placing
from pliego._chat.brain.calls import Call, changes
from pliego._chat.brain.clauses import Clause, read_whole
from pliego._chat.brain.mentions import PAGES, PHOTOS
from pliego._chat.brain.referents import Question, Referents
from pliego._chat.brain.words import NOTHING, TEXTS
from pliego._chat.tools.reports import labels
from pliego._language import fold
from pliego._language.lexicon import knows
from pliego._library.people import all_people

_OFF_CENTRE = 0.3  # of the photo's width or height: a clear shift that keeps the middle in view
_ZOOM_STEP = 1.25
_SHOPS = ("lulu", "blurb", "prodigi")


def _write(refs: Referents) -> list[Call]:
    quotes = refs.clause.quotes
    if not quotes or (len(quotes) > 1 and not refs.clause.has("from", "swap")):
        raise Question("text")
    return _set_text(refs, quotes[-1])


def _set_text(refs: Referents, text: str) -> list[Call]:
    named = [kind for word in refs.clause.words for kind in TEXTS if word.of(kind)]
    titled = "title" in named or refs.clause.has("rename")
    if refs.has(*PHOTOS) and not (refs.has("it") and titled and not refs.focus.photos):
        numbers = refs.desk.numbers(refs.subjects())
        return changes(*(edits.SetCaption(photo=number, text=text) for number in numbers))
    field: TextField = "subtitle" if "subtitle" in named else "title"
    if "caption" in named or not (named or refs.clause.has("rename")):
        field = "caption"
    if refs.has(*PAGES):
        pages = refs.pages(refs.take(*PAGES))
        return changes(*(edits.SetText(page=page, field=field, text=text) for page in pages))
    refs.take("it")
    on_cover = refs.take("cover") or refs.clause.mentioning("book")
    if field == "caption" and not on_cover:
        raise Question("target")
    return changes(
        edits.SetCover(subtitle=text) if field == "subtitle" else edits.SetCover(title=text)
    )


def _erase(refs: Referents) -> list[Call]:
    if not refs.clause.has(*TEXTS):
        raise Question("unclear")
    return _set_text(refs, "")


def _lock(locked: bool) -> Callable[[Referents], list[Call]]:
    def command(refs: Referents) -> list[Call]:
        return changes(edits.Lock(pages=placing.whole_pages(refs), locked=locked))

    return command


def _layout(refs: Referents) -> list[Call]:
    step = -1 if refs.clause.has("previous") and not refs.has("step") else 1
    if refs.clause.has("bare"):
        refs.take("described")
    mention = refs.take(*PAGES)
    if mention is None and refs.focus.on_page and refs.focus.page:
        return changes(edits.NextLayout(page=refs.focus.page, step=step))
    return changes(*(edits.NextLayout(page=page, step=step) for page in refs.pages(mention)))


def _enlarge(refs: Referents) -> list[Call]:
    to: Literal["bigger", "page", "spread"] = "bigger"
    if refs.clause.has("spread"):
        to = "spread"
    elif refs.take("new_page") or refs.clause.has("full"):
        to = "page"
    return changes(*(edits.Enlarge(photo=n, to=to) for n in refs.desk.numbers(refs.subjects())))


def _crop(refs: Referents) -> list[Call]:
    photo, has = refs.subject(), refs.clause.has
    if has("wider"):
        return changes(edits.SetCrop(photo=photo))
    # "Crop the left off" and "crop to the left" mean opposite things.
    if has("away", "remove") or not has("left", "right", "up", "down", "closer"):
        raise Question("crop")
    now = refs.book.crops.get(photo)
    x, y, zoom = (now.x, now.y, now.zoom) if now else (0.5, 0.5, 1.0)
    x = 0.5 + _OFF_CENTRE * (has("right") - has("left")) if has("left", "right") else x
    y = 0.5 + _OFF_CENTRE * (has("down") - has("up")) if has("up", "down") else y
    return changes(edits.SetCrop(photo=photo, x=x, y=y, zoom=zoom * _ZOOM_STEP ** has("closer")))


def _chosen(refs: Referents, group: str, offered: dict[str, str]) -> str | None:
    """The theme or size that the clause names or hints at, if it is just one."""
    clause = refs.clause
    said = {fold(quote) for quote in clause.quotes}
    wanted = {name for name, label in offered.items() if said & {name, fold(label)}}
    for before, word in pairwise([NOTHING, *(w for w in clause.words if not w.of("the", "theme"))]):
        if not before.of("instead", "from") or before.of("of"):
            wanted |= {name for name in offered if word.of(f"{group}:{name}") or word.text == name}
    return wanted.pop() if len(wanted) == 1 else None


def _theme(refs: Referents) -> list[Call]:
    refs.take("it")
    offered = labels(refs.desk, "themes")
    theme = _chosen(refs, "mood", offered)
    if theme is None and not refs.clause.has("mood_name"):
        theme = refs.intents.nearest_mood(refs.clause)
    if theme is None or refs.clause.verb.of("remove"):
        raise Question("theme", themes=refs.desk.listed(list(offered.values())))
    # In "stel het donkere thema in", the verb's object is the theme and not the book.
    whole = refs.clause.has("book", "pages", "all", "with") or refs.clause.mentioning("it")
    also = _improve(refs) if (refs.clause.verb.of("rebuild") and whole) or refs.has("count") else []
    return [Call("apply_theme", {"theme": theme}), *also]


def _size(refs: Referents) -> list[Call]:
    refs.take("it")
    offered = labels(refs.desk, "sizes")
    size = _chosen(refs, "size", offered)
    if size is None:
        raise Question("size", sizes=refs.desk.listed(list(offered.values())))
    return changes(edits.SetSize(size=size))


def _rebuild(refs: Referents) -> list[Call]:
    if refs.clause.has("mood_name") and refs.clause.has("theme"):
        return _theme(refs)
    return _improve(refs)


def _improve(refs: Referents) -> list[Call]:
    refs.take("it", "those")
    if refs.clause.has("bare"):
        refs.take("described")
    count = refs.take("count")
    return [Call("rebuild_album", {"pages": count.numbers[0]} if count else {})]


def _history(direction: str) -> Callable[[Referents], list[Call]]:
    def command(refs: Referents) -> list[Call]:
        # Only the last change can be taken back, so "undo the last three" is not guessed at.
        if any(word.value > 1 for word in refs.clause.words):
            raise Question("unclear")
        refs.left = [
            m for m in refs.left if m.kind not in ("it", "those", "there", "picks", "edge")
        ]
        return [Call("undo_change", {"direction": direction})]

    return command


def _export(refs: Referents) -> list[Call]:
    refs.take("it", "there")
    shop = next((word.text for word in refs.clause.words if word.text in _SHOPS), None)
    profile = shop or ("share" if refs.clause.has("share") else "book")
    return [Call("export_book", {"profile": profile})]


def _mark(mark: str) -> Callable[[Referents], list[Call]]:
    return lambda refs: [Call("mark_photos", {"photos": refs.subjects(), "mark": mark})]


def _tag(tagged: bool) -> Callable[[Referents], list[Call]]:
    def command(refs: Referents) -> list[Call]:
        args: dict[str, Any] = {"person": _person(refs), "tagged": tagged}
        return [Call("tag_person", args | {"photos": refs.subjects()})]

    return command


def _person(refs: Referents) -> str:
    clause, people = refs.clause, all_people(refs.desk.library)
    if clause.quotes:
        return clause.quotes[0]
    # In "Ana is in photo 3, tag her", the name is elsewhere in the message.
    whole = read_whole(clause.message, clause.language, people)
    words = clause.words if _name_spots(clause) else whole.words
    spots = _name_spots(clause) or _name_spots(whole, evident=True)
    if not spots or spots[-1] - spots[0] >= len(spots):
        raise Question("person")
    name = clause.message[words[spots[0]].start : words[spots[-1]].end]
    known = [p for p in people if fold(p) == fold(name)] or [
        p for p in people if fold(name) in fold(p).split()
    ]
    if len(known) == 1:
        return known[0]
    # "Mark photo 3 as blurry" names nobody.
    if known or not whole.has("tag") or (name.islower() and words[spots[0] - 1].of("says")):
        raise Question("person")
    return name


def _name_spots(clause: Clause, evident: bool = False) -> list[int]:
    """The words that may be a name. Beside a known or a capitalised one, no others count."""
    spots = [index for index, word in enumerate(clause.words) if word.kinds <= {"person"}]
    names = [
        index
        for index, word in enumerate(clause.words)
        if word.of("person")
        or (
            index in spots
            and clause.message[word.start].isupper()
            and not knows(word.text, clause.language)
        )
    ]
    names = [i for i in names if i or clause.words[0].of("person")] or names
    beside = [
        i
        for i in spots
        if {i - 1, i + 1} & {*names} and i and clause.message[clause.words[i].start].isupper()
    ]
    return sorted({*names, *beside}) or ([] if evident else spots)


def _show(refs: Referents) -> list[Call]:
    if refs.has(*PAGES) and not refs.has("photos", "picks"):
        return [Call("show_photos", {"pages": refs.pages(refs.take(*PAGES))})]
    return [Call("show_photos", {"photos": refs.subjects()})]


def _similar(refs: Referents) -> list[Call]:
    refs.take("there")
    return [Call("dig_photos", {"like": refs.subject()})]


def _about(topic: str) -> Callable[[Referents], list[Call]]:
    return lambda refs: [Call("about_album", {"topic": topic})]


EDITS: dict[str, Callable[[Referents], list[Call]]] = {
    "place": placing.place,
    "remove": placing.remove,
    "clear": placing.clear,
    "swap": lambda refs: _write(refs) if refs.clause.quotes else placing.swap(refs),
    "lock": _lock(True),
    "unlock": _lock(False),
    "layout": _layout,
    "enlarge": _enlarge,
    "crop": _crop,
    "write": _write,
    "erase": _erase,
    "theme": _theme,
    "size": _size,
    "rebuild": _rebuild,
    "undo": _history("undo"),
    "redo": _history("redo"),
    "export": _export,
    "must": _mark("must"),
    "never": _mark("never"),
    "tag": _tag(True),
    "untag": _tag(False),
}
LOOKS: dict[str, Callable[[Referents], list[Call]]] = {
    "show": _show,
    "similar": _similar,
    "locate": lambda refs: [Call("locate_photos", {"photos": refs.photos(refs.take(*PHOTOS))})],
    "overview": _about("overview"),
    "themes": _about("themes"),
    "people": _about("people"),
    "check": _about("print"),
}
