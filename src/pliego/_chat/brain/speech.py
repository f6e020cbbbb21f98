"""A dictated message as it would be typed: with figures, and without "um"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pliego._chat.brain.words import BEFORE_A_NUMBER, NOTHING, SIGNS, Word, endings, ordinal, split
from pliego._language import fold


def heard(message: str, language: str) -> list[Word]:
    words = _with_figures(_with_ranks(split(message, language), language))
    words = [replace(w, text=",", typed=",", kinds=SIGNS) if w.of("comma") else w for w in words]
    return _fluent(words) or words


def _with_ranks(words: Sequence[Word], language: str) -> list[Word]:
    """ "2nd" becomes "second"."""
    found = [NOTHING]
    for word in words:
        before = found[-1]
        if (
            before.of("digits")
            and before.end == word.start
            and word.text in endings(language, "rank")
        ):
            typed = ordinal(language, before.value) or before.typed
            kinds = frozenset({"digits" if typed == before.typed else "rank"})
            found[-1] = replace(before, text=fold(typed), typed=typed, end=word.end, kinds=kinds)
        else:
            found.append(word)
    return found[1:]


def _with_figures(words: Sequence[Word]) -> list[Word]:
    """A number in several words becomes one. "One" is a figure only after "photo" or "page"."""
    found = [NOTHING]
    for word, after in pairwise([*words, NOTHING]):
        before = found[-1]
        if not word.of("cardinal") or word.of("both"):
            found.append(word)
        elif not word.value:
            found[-1] = replace(before, end=word.end)
        elif _counts_nothing(word, before, after):
            found.append(replace(word, kinds=word.kinds - {"cardinal"}, value=0))
        elif word.value > 1 or (before.of("photo", "page", "number") and not before.of("the")):
            found.append(replace(word, kinds=frozenset({"digits", "cardinal"})))
        else:
            found.append(word)
    return found[1:]


def _counts_nothing(word: Word, before: Word, after: Word) -> bool:
    """As in "that one", "un peu" and "füg eine Seite ein"."""
    if word.value == 1 and before.of("page", "photo") and after.of("more", "blank", "new"):
        return True  # "give that page one more layout"
    if word.of("a"):
        return word.of("particle") or not before.of(*BEFORE_A_NUMBER, "photos", "pages", "and")
    return word.of("one") and before.of("this", "the", "other", "new", "rank", "next")


def _fluent(words: Sequence[Word]) -> list[Word]:
    """In "4, er, 5" the hesitation stays, because it takes back the 4."""
    found: list[Word] = []
    for index, (before, word) in enumerate(zip([NOTHING, *words], words, strict=False)):
        if word.of("hesitation"):
            said = (w for w in reversed(found) if not w.of("sign"))
            coming = (w for w in words[index + 1 :] if not w.of("sign", *BEFORE_A_NUMBER))
            if not (next(said, NOTHING).value and next(coming, NOTHING).value):
                continue
        elif before.of("hesitation") and word.of("sign") and (not found or found[-1].of("sign")):
            continue
        found.append(word)
    return found
