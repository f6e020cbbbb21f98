"""Commands that write and erase captions and titles."""

import re
from collections.abc import Callable

from pliego._album import edits
from pliego._chat.brain.calls import Call, changes
from pliego._chat.brain.referents import Referents
from pliego._chat.brain.requests import Question
from pliego._chat.brain.roles import PHOTOS
from pliego._chat.brain.usage import uses_of
from pliego._chat.brain.words import NOTHING, Word
from pliego._language import fold

_RARE, _COMMON = 15, 150  # times in the examples


def caption(refs: Referents, text: str) -> list[Call]:
    if refs.has(*PHOTOS) or (not refs.has("page") and refs.photo_in_view()):
        numbers = refs.desk.numbers(refs.photos())
        return changes(*(edits.SetCaption(photo=number, text=text) for number in numbers))
    if not refs.has("page"):
        named = [n for n, own in refs.book.captions.items() if _quotes(refs, own, text)]
        if len(named) != 1:
            raise Question("target")
        return changes(edits.SetCaption(photo=named[0], text=text))
    return changes(*(edits.SetText(page=page, text=text) for page in refs.pages()))


def page_title(refs: Referents, text: str) -> list[Call]:
    """A page may go by the title that it has: "change Day two to Sintra"."""
    titled = [n for n, page in enumerate(refs.book.pages, 1) if _quotes(refs, page.title, text)]
    pages = titled if len(titled) == 1 and not refs.has("page") else refs.pages()
    return changes(*(edits.SetText(page=page, field="title", text=text) for page in pages))


def _quotes(refs: Referents, written: str, text: str) -> bool:
    """The request has these words of the book, apart from the text that it gives."""
    said = fold(refs.request.text.replace(text, "", 1))
    return bool(written) and bool(re.search(rf"(?<!\w){re.escape(fold(written))}(?!\w)", said))


def book_title(refs: Referents, text: str) -> list[Call]:
    titles = [page.title for page in refs.book.pages]
    refs.unsure |= refs.is_astray or any(
        fold(t) == fold(text) or _quotes(refs, t, text) for t in titles
    )
    return changes(edits.SetCover(title=text))


def subtitle(refs: Referents, text: str) -> list[Call]:
    return changes(edits.SetCover(subtitle=text))


def with_its_text(
    write: Callable[[Referents, str], list[Call]],
) -> Callable[[Referents], list[Call]]:
    def command(refs: Referents) -> list[Call]:
        same = getattr(refs.focus.edit, "text", "") if refs.request.has("same", "also") else ""
        if not (text := refs.text("text") or same):
            raise Question("text")
        refs.unsure |= _may_be_miscut(refs)
        return write(refs, text)

    return command


def erased(write: Callable[[Referents, str], list[Call]]) -> Callable[[Referents], list[Call]]:
    def command(refs: Referents) -> list[Call]:
        # A quotation that is nowhere in the book is more likely a text to write.
        quoted = (word.typed[1:-1].strip() for word in refs.request.words if word.of("quoted"))
        refs.unsure |= any(fold(text) not in fold(refs.book.model_dump_json()) for text in quoted)
        return write(refs, "")

    return command


def _may_be_miscut(refs: Referents) -> bool:
    """Without quotes, a text may lack a word at either end, or have one of the request's."""
    words, text = refs.request.words, refs.request.marked("text")
    if not text or text[-1].of("quoted"):
        return False
    padded, first, last = [NOTHING, *words, NOTHING], text[0], text[-1]
    before, after = padded[words.index(first)], padded[words.index(last) + 2]
    if before.text == ":" and after is NOTHING:
        return False

    def uses(word: Word) -> int:
        return uses_of(word.text, refs.desk.language)

    # Requests hardly ever have these words, or have a name in front of a year.
    outside = [after, before] if before.typed.istitle() and before is not words[0] else [after]
    named = before in outside and first.of("digits") and uses(before) < _COMMON
    lacking = named or any(not word.kinds and uses(word) < _RARE for word in outside)
    after_a_name = len(text) > 1 and not text[-2].typed.islower()  # "maak er Kiel van"
    trailing = after_a_name and last.typed.islower() and uses(last) > _COMMON
    trailing |= last.of("to", "of", "the") and not after.of("sign", "nothing")  # "Tour de"
    leading = first.typed.islower() and first.of("and", "with")
    return lacking or trailing or leading or any(word.text == "," for word in text)
