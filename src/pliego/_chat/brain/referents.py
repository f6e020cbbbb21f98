"""From mentions to photos and pages, given the book and what was spoken of before."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from pliego._album.model import Book
from pliego._chat.brain.clauses import Clause
from pliego._chat.brain.intents import Intents
from pliego._chat.brain.mentions import PAGES, PHOTOS, Mention
from pliego._chat.tools.desk import LISTED, Desk, Selection
from pliego._chat.turns import Exchange, Outcome

_OF_PAGES = dict.fromkeys(("lock", "unlock", "layout", "clear"), ("pages",))
_ONE_OBJECT = ("similar", "locate", "enlarge", "crop", "must", "never", "tag", "write", *_OF_PAGES)


class Question(Exception):
    """The request lacks something. `key` names the question, in `chat.ask`."""

    def __init__(self, key: str, **values: object) -> None:
        self.key = key
        self.values = values


@dataclass(frozen=True, slots=True)
class Focus:
    """What "those", "it" and "there" stand for."""

    result: int | None = None
    """The handle of the photos last shown."""
    photos: tuple[int, ...] = ()
    """The photos last edited or asked about, if that came after."""
    page: int | None = None
    on_page: bool = False
    """A page was the subject, so "it" is that page."""

    @classmethod
    def after(cls, events: Iterable[Exchange | Outcome], start: "Focus | None" = None) -> "Focus":
        focus = start or cls()
        for event in events:
            if event.shown:
                focus = replace(focus, result=event.shown.handle, photos=(), on_page=False)
            if event.photos or event.pages or event.changed:
                page = event.pages[-1] if 0 < len(event.pages) <= 2 else None
                on_page = len(event.pages) == 1 and not event.photos
                focus = replace(focus, photos=event.photos, page=page, on_page=on_page)
        return focus


@dataclass(slots=True)
class Referents:
    """A clause's mentions, which a command takes one by one. None may be left over."""

    desk: Desk
    clause: Clause
    book: Book
    focus: Focus
    intents: Intents
    found: int | None = None
    """The handle of the search for the photos that the clause describes."""
    left: list[Mention] = field(init=False)

    def __post_init__(self) -> None:
        self.left = [
            replace(mention, kind="there") if self._is_page(mention) else mention
            for mention in self.clause.mentions
            if mention.kind != "book"
        ]

    def _is_page(self, mention: Mention) -> bool:
        if mention.kind != "it" or mention.stop - mention.first > 1:
            return False
        other_photos = len(self.clause.mentioning(*PHOTOS)) > 1
        return self.focus.on_page or (other_photos and "to" in mention.roles)

    def drop_echoes(self, intent: str) -> None:
        """Forget a pronoun for something that is named outright: "la tercera ponla ahí"."""
        kinds = ("photos", "picks", "described", *(_OF_PAGES.get(intent, ())))
        named = [m for m in self.left if m.kind in kinds and (intent in _ONE_OBJECT or not m.roles)]
        words = self.clause.words
        if named and not any(
            word.of("and") for word in words[1:] if intent in ("place", "remove", "swap")
        ):
            self.left = [
                m for m in self.left if m.kind not in ("it", "those") or m.roles - {"of", "from"}
            ]

    def has(self, *kinds: str) -> bool:
        return any(mention.kind in kinds for mention in self.left)

    def take(self, *kinds: str, role: str | None = None) -> Mention | None:
        """The next mention of these kinds. An empty `role` asks for the verb's object."""
        for mention in self.left:
            if mention.kind in kinds and (role is None or role in (mention.roles or {""})):
                self.left.remove(mention)
                return mention
        return None

    def pages(self, mention: Mention | None) -> tuple[int, ...]:
        if mention is None:
            raise Question("page")
        if mention.kind not in ("there", "step"):
            count = len(self.book.pages)
            return tuple(n if n >= 0 else max(count + 1 + n, 1) for n in mention.numbers)
        if self.focus.page is None:
            raise Question("page")
        return (self.focus.page + sum(mention.numbers),)

    def page(self, mention: Mention | None) -> int:
        pages = self.pages(mention)
        if len(pages) != 1:
            raise Question("page")
        return pages[0]

    def page_of(self, photo: int) -> int:
        page = self.book.page_of(photo)
        if page is None:
            raise self.desk.refusal("not_placed", count=1, photo=photo)
        return page

    def photos(self, mention: Mention | None, source: Mention | None = None) -> Selection:
        """The photos that a mention means. `source` names pages that they are said to be on."""
        if mention is None:
            raise Question("photos")
        word = self.clause.words[mention.first]
        if mention.kind == "described" and (word.of("vague") or (word.of("any") and not source)):
            raise Question("photos")
        selection = self._selection(mention) if source is None else self._on(mention, source)
        if mention.kind == "it" or word.of("single"):
            self.single(selection)
        return selection

    def _on(self, mention: Mention, source: Mention) -> Selection:
        there = self.desk.on_pages(self.pages(source))
        if mention.kind == "picks":
            if any(abs(position) > len(there) for position in mention.numbers):
                raise Question("photos")
            return self.by_number([there[n - 1 if n > 0 else n] for n in mention.numbers])
        if self.clause.words[mention.first].of("bare"):
            return self.by_number(there)
        numbers = self.desk.numbers(self._selection(mention))
        if mention.kind == "photos" and (astray := [n for n in numbers if n not in there]):
            raise self.desk.refusal("elsewhere", photo=astray[0], page=self.page_of(astray[0]))
        return self.by_number([number for number in numbers if number in there])

    def subjects(self) -> Selection:
        """The photos of a command in which a page can only say where they are."""
        mention = self.take(*PHOTOS)
        return self.photos(mention, self.take(*PAGES) if mention else None)

    def subject(self) -> int:
        return self.single(self.subjects())

    def single(self, selection: Selection) -> int:
        numbers = self.desk.numbers(selection)
        if len(numbers) != 1:
            raise Question("one_photo")
        return numbers[0]

    def _selection(self, mention: Mention) -> Selection:
        word, focus = self.clause.words[mention.first], self.focus
        if mention.kind == "photos":
            return self.by_number(mention.numbers)
        if word.of("bare") and word.of("all"):
            return self.by_number(sorted(self.desk.all_numbers()))
        single = mention.kind == "it" or word.of("single")
        if mention.kind == "described" and not word.of("bare"):
            selection = Selection(result=self.found)
        elif mention.kind == "picks":
            selection = Selection(result=focus.result, positions=list(mention.numbers))
        elif focus.photos and (single or len(focus.photos) > 1) and not self.clause.has("all"):
            selection = self.by_number(focus.photos)
        elif focus.result is None:
            selection = self.by_number(focus.photos) if focus.photos else Selection()
        else:
            selection = Selection(result=focus.result)
        if selection.result is None and not selection.numbers:
            raise Question("photos")
        return selection

    def by_number(self, numbers: Sequence[int]) -> Selection:
        """A long list goes by handle, so that it stays out of the transcript."""
        selection = Selection(numbers=list(numbers))
        checked = self.desk.numbers(selection)
        return selection if len(checked) <= LISTED else Selection(result=self.desk.keep(checked))
