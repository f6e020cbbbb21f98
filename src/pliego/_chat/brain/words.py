"""A message as words, and what a language's data file says of each: its kinds and its value."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

from pliego._language import fold, words

BEFORE_A_NUMBER = ("the", "photo", "page", "number")
"""Kinds of word that may stand between two numbers that belong together."""
SIGNS = frozenset({"sign"})

_QUOTED = (
    r'"[^"]*"|“[^”]*”|„[^“”"]*[“”"]|«[^»]*»|»[^«]*«'
    r"|(?<!\w)['‘‚](?![smnt]\b)(?:[^'’‘]|(?<=\w)['’](?=\w))*['’‘](?!\w)"
)
_WORD = r"\d+(?:\.\d+)?|[^\W\d_]+(?:['’][st]\b|['’](?=\w))?"
_SIGN = r"<?[-=]+>|\.{3}|[#,;:=.!?&+…→↔—]|(?<![^\d ])[-–]+(?![^\d ])|(?<= )/(?= )"
_ITEM = re.compile(r"(?<![^\s:])[1-5]\)")
_TOKEN = re.compile(f"(?P<quoted>{_QUOTED})|{_WORD}|(?P<sign>{_SIGN})", re.IGNORECASE)
_RESPELLED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_LONGEST_PHRASE = 5
_LONGEST_NUMBER = 12


@dataclass(frozen=True, slots=True)
class Word:
    """A word, a number, a sign or a whole quotation."""

    text: str
    """Folded."""
    typed: str
    start: int
    end: int
    kinds: frozenset[str] = frozenset()
    value: int = 0
    """Of a number or a rank. Ranks from the end are negative."""

    def of(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)


NOTHING = Word("", "", 0, 0, frozenset({"nothing"}))


def tokens(message: str) -> list[Word]:
    """The words, with only the kinds that all languages share."""
    found = [_word(match) for match in _TOKEN.finditer(message)]
    items = {match.start() for match in _ITEM.finditer(message)}
    if len(items) < 2 or "(" in message:
        return found
    # The numbers in "1) … 2) …" only set the requests apart.
    apart = [Word(";", ";", w.start, w.end + 1, SIGNS) if w.start in items else w for w in found]
    return apart[apart[0].of("sign") :]


def split(message: str, language: str) -> list[Word]:
    """The words. Each has the kinds of the longest known phrase that it is part of."""
    found, (kinds, values) = tokens(message), _vocabulary(language)
    index = 0
    while index < len(found):
        for stop in range(min(index + _LONGEST_PHRASE, len(found)), index, -1):
            phrase = " ".join(word.text for word in found[index:stop])
            if phrase in kinds:
                found[index:stop] = [replace(w, kinds=kinds[phrase]) for w in found[index:stop]]
                found[index] = replace(found[index], value=values.get(phrase, 0))
                break
        index = stop
    return found


def phrases(listed: str) -> list[str]:
    """The folded phrases of a comma-separated entry."""
    cut = (" ".join(word.text for word in tokens(phrase)) for phrase in listed.split(","))
    return [phrase for phrase in cut if phrase]


def ends_in_a_pronoun(word: Word, language: str) -> bool:
    """As "ponla" does."""
    return word.text.endswith(endings(language, "pronoun"))


@cache
def endings(language: str, kind: str) -> tuple[str, ...]:
    return (*phrases(words(language)["chat"]["endings"][kind]),)


def ordinal(language: str, value: int) -> str | None:
    listed = words(language)["chat"]["numbers"]["ordinals"]
    return str(listed[value - 1].partition(",")[0]) if 0 < value <= len(listed) else None


def first_phrase(language: str, kind: str) -> str:
    """The plainest word of a kind."""
    return str(words(language)["chat"]["words"][kind].partition(",")[0])


@cache
def _vocabulary(language: str) -> tuple[dict[str, frozenset[str]], dict[str, int]]:
    table = words(language)["chat"]
    numbers = table["numbers"]
    entries = [({kind}, listed, 0) for kind, listed in table["words"].items()]
    entries += [({"size", f"size:{name}"}, listed, 0) for name, listed in table["sizes"].items()]
    entries += [({"mood"}, listed, 0) for listed in table["moods"].values()]
    entries += [({"cardinal"}, listed, n) for n, listed in enumerate(numbers["cardinals"], 1)]
    entries += [({"rank"}, listed, n) for n, listed in enumerate(numbers["ordinals"], 1)]
    entries += [({"rank"}, listed, -n) for n, listed in enumerate(numbers["from_the_end"], 1)]
    for tens, ten in enumerate(numbers["tens"], 2):
        entries.append(({"cardinal"}, ten, 10 * tens))
        for units, listed in enumerate(numbers["cardinals"][:9], 1):
            joined = (numbers["compound"].format(ten=ten, unit=u) for u in listed.split(", "))
            entries.append(({"cardinal"}, ",".join(joined), 10 * tens + units))
    kinds: dict[str, frozenset[str]] = defaultdict(frozenset)
    values: dict[str, int] = {}
    for named, listed, value in entries:
        for phrase in phrases(f"{listed},{listed.translate(_RESPELLED)}"):
            kinds[phrase] |= named
            values |= {phrase: value} if value else {}
    return dict(kinds), values


def _word(match: re.Match[str]) -> Word:
    text, span = match.group(), match.span()
    if match["quoted"]:
        return Word('""', text, *span, frozenset({"quoted"}))
    if match["sign"]:
        return Word(text, text, *span, SIGNS | {"through"} if text in "-–" else SIGNS)
    if text.isdecimal():
        return Word(text, text, *span, frozenset({"digits"}), int(text[:_LONGEST_NUMBER]))
    return Word(fold(text).rstrip("'"), text, *span)
