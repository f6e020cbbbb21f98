"""A message as words, each with the kinds that its language's data file gives it."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile

from pliego._chat.brain.spelling import meant
from pliego._language import LANGUAGES, fold, words

VERBS = frozenset(
    {"put", "add", "remove", "swap", "lock", "unlock", "enlarge", "crop", "write", "rebuild"}
    | {"undo", "redo", "export", "tag", "untag", "change", "ban"}
)
OPENERS = frozenset({"polite", "wish", "then", "and", "comma"})
TEXTS = frozenset({"caption", "title", "subtitle"})

_QUOTED = (
    r'"[^"]*"|“[^”]*”|„[^“”"]*[“”"]|«[^»]*»|»[^«]*«'
    r"|(?<!\w)['‘‚](?!s\b)(?:[^'’‘]|(?<=\w)['’](?=\w))*['’‘](?!\w)"
)
_WORD = r"\d+(?:\.\d+)?|[^\W\d_]+(?:['’][st]\b)?|[#,;:=.!?&+…]|(?<=\d) ?[-–] ?(?=\d)"
_ARROW = r"[-=]+>|→"
_DASH = r"(?<= )[-–]+(?= )|—"
_TOKEN = re.compile(
    f"(?P<quoted>{_QUOTED})|{_WORD}|(?P<arrow>{_ARROW})|(?P<dash>{_DASH})", re.IGNORECASE
)
_SIGNS = {
    "&": "and",
    "+": "and",
    "=": "colon",
    "-": "through",
    "–": "through",
    ":": "colon",
} | dict.fromkeys(",;.!?", "comma")
_HINGES = (*VERBS, *TEXTS, "photo", "page", "pages", "book", "cover", "theme", "layout", "bigger")
_RESPELLED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "'": None})
_LONGEST_PHRASE = 6
_COMPOUNDED = ("photo", "photos", "theme")


@dataclass(frozen=True, slots=True)
class Word:
    """A word, a known phrase, a number, a sign or a quotation."""

    text: str
    """Folded."""
    start: int
    end: int
    kinds: frozenset[str] = frozenset()
    value: int = 0
    """Of a number or an ordinal."""

    def of(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)


NOTHING = Word("", 0, 0, frozenset({"nothing"}))


@dataclass(frozen=True, slots=True)
class Vocabulary:
    phrases: dict[str, frozenset[str]]
    hinges: tuple[str, ...]
    """The words in which a typing error is worth mending."""
    values: dict[str, int]
    endings: dict[str, str]
    ordinal_endings: frozenset[str]
    compounds: bool
    """Nouns are written together, as in "Strandfotos"."""
    verb_last: bool
    """A request may end with its verb, as in "Foto 3 entfernen"."""


def phrases(listed: str) -> list[str]:
    """The folded phrases of a comma-separated entry."""
    return [" ".join(_pieces(phrase)) for phrase in listed.split(",") if phrase.strip()]


def first_phrase(language: str, kind: str) -> str:
    """The plainest word of a kind."""
    return str(words(language)["chat"]["words"][kind].partition(",")[0])


@cache
def vocabulary(language: str) -> Vocabulary:
    table = words(language)["chat"]
    kinds, values = defaultdict(set), {}
    for kind, listed in table["words"].items():
        for phrase in phrases(listed):
            kinds[phrase].add(kind)
    for group in ("mood", "size"):
        for name, listed in table[f"{group}s"].items():
            for phrase in phrases(listed):
                kinds[phrase] |= {f"{group}_name", f"{group}:{name}"}
    for listed in table["moods"].values():
        kinds[phrases(listed)[0]].add("theme_name")
    for kind in ("cardinal", "ordinal"):
        for value, listed in enumerate(table["numbers"][f"{kind}s"], 1):
            for phrase in phrases(listed):
                kinds[phrase].add(kind)
                values[phrase] = value
    # People leave out apostrophes, and write "loeschen".
    for listed in (*table["words"].values(), *table["moods"].values()):
        for phrase, typed in zip(
            phrases(listed), phrases(listed.translate(_RESPELLED)), strict=True
        ):
            kinds.setdefault(typed, kinds[phrase])
    endings = table.get("endings", {})
    return Vocabulary(
        phrases={
            phrase: frozenset(found - {"familiar"} or found) for phrase, found in kinds.items()
        },
        hinges=tuple(
            p for p, found in kinds.items() if " " not in p and found & {*_HINGES, "mood_name"}
        ),
        values=values,
        endings={ending: kind for kind in endings for ending in phrases(endings[kind])},
        ordinal_endings=frozenset(phrases(table["numbers"]["ordinal_endings"])),
        compounds=table.get("compounds", False),
        verb_last=table.get("verb_last", False),
    )


def split(message: str, language: str, *, plain: bool = False, mend: bool = False) -> list[Word]:
    """The message's words. The longest known phrase is one word, unless they are to be `plain`."""
    known = vocabulary(language)
    raw = [_word(match) for match in _TOKEN.finditer(message)]
    if mend:
        raw = _mended(raw, split(message, language), message, language)
    found: list[Word] = []
    index = 0
    while index < len(raw):
        word, length = raw[index], 1
        for size in range(min(1 if plain else _LONGEST_PHRASE, len(raw) - index), 0, -1):
            text = " ".join(part.text for part in raw[index : index + size])
            if text in known.phrases:
                end, length = raw[index + size - 1].end, size
                kinds = known.phrases[text] | (word.kinds & {"mended"})
                word = Word(text, word.start, end, kinds, known.values.get(text, 0))
                break
        index += length
        before = found[-1] if found else NOTHING
        if word.of("it", "those") and before.of(*VERBS) and message[word.start - 1] == "-":
            word = replace(word, kinds=word.kinds - {"the"} | {"joined"})  # "mets-la page 3"
        if word.of("digits") and before.of("number"):
            found[-1] = replace(before, kinds=before.kinds - {"not"})  # "n° 20" is not "n'"
        if before.of("digits") and before.end == word.start and word.text in known.ordinal_endings:
            found[-1] = replace(before, end=word.end, kinds=frozenset({"ordinal"}))
        elif word.text == "," and len(found) == 1 and before.of("not"):
            found[0] = replace(before, kinds=frozenset({"polite"}))  # "No, go back."
        elif word.text != "." or not _is_abbreviation(before):
            found += [word] if word.kinds - {"familiar"} else _taken_apart(word, known)
    return found


def language_of(message: str, spoken: str, detected: str) -> str:
    """The language that knows most of the words.

    `detected` is the search's guess, which knows far more words but none of the book's. `spoken` is
    the conversation's language, and holds for a message that is wholly in it, such as "help".
    """
    hint = spoken if all(word.kinds for word in split(message, spoken)) else detected

    # One word that happens to exist in another language does not outweigh the search's guess,
    # unless numbers or a caption suggest that this is no search.
    head_start = 0.5 if re.search(r"\d|:", message) else 1.5
    numbered = any(word.of("digits") and word.value < 1000 for word in split(message, hint))

    def known_words(language: str) -> float:
        # What follows a colon is a caption, which may be in any language.
        found = takewhile(
            lambda word: not word.of("colon"), split(message, language, mend=numbered)
        )
        known = (word for word in found if word.kinds and not word.of("quoted"))
        weights = (
            0.75
            if w.of("mended")
            else len(w.text.split()) + w.of(*VERBS, *TEXTS, "page", "book", "photo")
            for w in known
        )
        return sum(weights) + (head_start if language == hint else 0)

    return max(LANGUAGES, key=known_words)


def _pieces(text: str) -> list[str]:
    return [fold(match.group()) for match in _TOKEN.finditer(text)]


def _word(match: re.Match[str]) -> Word:
    text, span = fold(match.group()).strip(), match.span()
    if match["quoted"]:
        return Word('""', *span, frozenset({"quoted"}))
    if match["arrow"]:
        return Word(">", *span, frozenset({"to"}))
    if match["dash"] or match.group() == "…":
        return Word(";", *span, frozenset({"comma"}))
    if match.group().isdecimal():
        return Word(text, *span, frozenset({"digits"}), int(match.group()))
    return Word(text, *span, frozenset({_SIGNS[text]} if text in _SIGNS else ()))


def _mended(raw: list[Word], found: list[Word], message: str, language: str) -> list[Word]:
    """With typing errors put right, if the rest of the message speaks of the book."""
    strangers = [word for word in found if not word.kinds]
    anchored = any(word.of("digits", "quoted", "mood_name", *_HINGES) for word in found)
    if len(strangers) > (2 if anchored else 1):
        return raw
    known, mended = vocabulary(language), {}
    for word in strangers:
        # A capital inside a sentence makes it a name, unless a number follows: "Fotto 5".
        named = word.start and message[word.start].isupper()
        if named and not message[word.end :].lstrip()[:1].isdigit():
            continue
        near = meant(word.text, known.hinges, language)
        near = [text for text in near if anchored or known.phrases[text] & {"undo", "export"}]
        if near and frozenset.intersection(*(known.phrases[text] for text in near)):
            mended[word] = replace(word, text=near[0], kinds=frozenset({"mended"}))
    return [mended.get(word, word) for word in raw]


def _is_abbreviation(word: Word) -> bool:
    return word.of("number", "page") and len(word.text) <= 3


def _taken_apart(word: Word, known: Vocabulary) -> list[Word]:
    """A verb and the pronoun joined to it, or the two halves of a compound."""
    for cut in range(2, len(word.text)):
        head, tail = word.text[:cut], word.text[cut:]
        first, last = (known.phrases.get(part, frozenset()) for part in (head, tail))
        if tail in known.endings and first & (VERBS | {"find"}):
            last = frozenset({known.endings[tail], "joined"})
        elif not (known.compounds and cut > 2 and last.intersection(_COMPOUNDED)):
            continue
        middle = min(word.start + cut, word.end)
        return [Word(head, word.start, middle, first), Word(tail, middle, word.end, last)]
    return [word]
