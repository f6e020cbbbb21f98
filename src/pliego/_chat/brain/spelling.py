"""Missing accents, and slips of the finger in common words: "remvoe photo 6"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile

from pliego._chat.brain.usage import spellings
from pliego._chat.brain.words import Word, split
from pliego._language import fold
from pliego._language.lexicon import knows

_SHORTEST = 4
_SHORTEST_WITH_A_WRONG_LETTER = 6
_COMMON = 10  # times in the examples
_RARER = 4
_UMLAUT = re.compile(r"(?<=[aou])e")


def mended(words: Sequence[Word], language: str) -> list[Word]:
    """The words as they were probably meant. A capital inside a sentence makes a name."""
    return [
        word
        if not word.typed.isalpha() or (index and word.typed[0].isupper() and language != "de")
        else _mended(word, language)
        for index, word in enumerate(words)
    ]


def _mended(word: Word, language: str) -> Word:
    used, best = spellings(language), _commonest(language)
    if word.text != word.typed.lower():
        return word  # who types accents means them
    forms = [best[form] for form in (word.text, _UMLAUT.sub("", word.text)) if form in best]
    forms = [form for form in forms if form == word.text or not form.isascii()]
    if not (forms or word.kinds or knows(word.typed, language)):
        forms = [w for w in best.values() if used[w] >= _COMMON and _slipped(word.text, fold(w))]
    meant = max(forms, key=used.__getitem__, default=word.text)
    if used[meant] <= _RARER * used[word.text]:
        return word  # "esta" is a word, as "está" is
    (known,) = split(meant, language)
    typed = meant.title() if word.typed.istitle() else meant
    kinds = word.kinds if word.kinds or known.value else known.kinds  # a number is never guessed
    return replace(word, text=fold(meant), typed=typed, kinds=kinds)


@cache
def _commonest(language: str) -> dict[str, str]:
    """How each word is spelled most often."""
    return {fold(word): word for word, _ in reversed(spellings(language).most_common())}


def _slipped(typed: str, word: str) -> bool:
    """Another ending is no slip but another form: "removed" gives no order."""
    if len(word) < _SHORTEST or abs(len(typed) - len(word)) > 1:
        return False
    same = len([*takewhile(lambda pair: pair[0] == pair[1], zip(typed, word, strict=False))])
    ours, theirs = typed[same:], word[same:]
    if len(ours) > 1 and ours[1] + ours[0] + ours[2:] == theirs:
        return True
    if same == 0:
        return False
    if ours == theirs[1:]:
        return theirs != "s"
    if ours[1:] == theirs:
        return bool(theirs) or ours == word[-1]
    return len(word) >= _SHORTEST_WITH_A_WRONG_LETTER and len(ours) > 1 and ours[1:] == theirs[1:]
