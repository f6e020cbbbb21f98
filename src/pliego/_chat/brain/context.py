"""What a request leaves to a remark beside it: "the title on page 4 is silly, remove it".

The remark's own words take the pronoun's place, so the request is then read like any other.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from pliego._chat.brain.clauses import Clause, clause_of
from pliego._chat.brain.mentions import PAGES, Mention
from pliego._chat.brain.words import OPENERS, TEXTS, Word

_NAMED = ("photos", "picks", "described")
_POINTERS = ("it", "those", "there")
_PARTS = (*TEXTS, "layout", "theme", "lock")
_LINKS = ("the", "of", "to", "from")


def names_something(clause: Clause) -> bool:
    return bool(
        clause.mentioning(*_NAMED, "pages", "cover", "count")
        or _description(clause)
        or _part(clause)
    )


def adds_nothing(clause: Clause) -> bool:
    """It only points back: "could you move it", "take that back"."""
    return clause.mentioning(*_POINTERS, "book") == list(clause.mentions) and not clause.has(
        "quoted", "mood_name", "size_name", "full", "spread"
    )


def resolved(request: Clause, remark: Clause) -> Clause:
    """The request with what the remark names in place of "it" and "there"."""
    words = list(request.words)
    placed = False
    has_photos = bool(request.mentioning(*_NAMED))
    subject = _subject(remark, several=request.has("swap") or bool(request.mentioning("those")))
    for pointer in reversed(request.mentioning(*_POINTERS)):
        if pointer.kind == "there" and request.mentioning("new_page"):
            del words[pointer.first : pointer.stop]
            continue
        if pointer.kind == "there" or (has_photos and pointer.roles & {"to", "from"}):
            if placed:  # "setz da Foto 5 hin" points twice
                del words[pointer.first : pointer.stop]
                continue
            page = _only(remark.mentioning("pages", "cover"))
            placed = page is not None
            meant = [_link(words[pointer.first])] * (pointer.kind == "there")
            meant = [*meant, *remark.words[page.first : page.stop]] if page else []
        else:
            meant = subject
        words[pointer.first : pointer.stop] = meant or words[pointer.first : pointer.stop]
    own = request.mentioning(*_NAMED, *PAGES, *_POINTERS, "cover", "book", "count", "new_page")
    if not own and not request.has("undo", "redo", "export", "pdf", "theme", "mood_name", "size"):
        stop = len([*takewhile(lambda word: not word.of("quoted", "colon"), words)])
        stop -= words[stop - 1].text in "?.!"
        words[stop:stop] = (
            [_link(words[0])] * request.has(*_PARTS[:-1]) + subject if subject else []
        )
    if words == list(request.words):
        return request
    return clause_of(request.message, request.language, words, request.verb)


def with_target(request: Clause, remark: Clause) -> Clause:
    """ "Page 5 looks bare, add photo 23" says where."""
    page = _only(remark.mentioning("pages", "cover"))
    if page and page.roles & {"after", "before", "between"} and not request.mentioning(*PAGES):
        return replace(request, mentions=(*request.mentions, replace(page, first=0, stop=0)))
    aimed = request.mentioning(*PAGES, "new_page", "cover", "position") or any(
        mention.roles for mention in request.mentioning(*_NAMED)
    )
    if aimed or not page or not request.mentioning(*_NAMED, "it", "those"):
        return request
    target = replace(page, first=0, stop=0, roles=frozenset({"to"}))
    return replace(request, mentions=(*request.mentions, target))


def with_length(request: Clause, remark: Clause) -> Clause:
    """ "I can only afford 8 pages, rebuild it" says how long."""
    counts = [] if request.mentioning("count") else remark.mentioning("count")
    if counts and remark.has("less"):  # "12 pages is too many"
        return request
    return replace(request, mentions=(*request.mentions, *counts))


def _subject(remark: Clause, several: bool) -> list[Word]:
    """The words for what a remark is about, if that is one thing."""
    photos, pages = remark.mentioning(*_NAMED), remark.mentioning("pages", "cover")
    found = photos or pages
    if several and len(found) == 2 and not found[0].roles:
        return [w for w in remark.words[found[0].first : found[1].stop] if not w.of("not")]
    mention = _only(found) or _only([m for m in found if not m.roles])
    if mention is None:
        return [] if found else _description(remark) or _part(remark)
    before = remark.words[: mention.first]
    if photos and mention.roles and any(word.of("a") for word in before):
        return []  # "There is a bin in photo 4, remove it"
    if photos and any(not page.roles and page.first < mention.first for page in pages):
        return []  # "Page 2 only has photo 5, delete it"
    first = mention.first
    while first and remark.words[first - 1].of(*_LINKS):
        first -= 1
    if first and remark.words[first - 1].of(*_PARTS):
        return list(remark.words[first - 1 : mention.stop])
    # In "photo 8 has a silly caption, remove it", either may be meant.
    return [] if remark.has(*TEXTS) else list(remark.words[mention.first : mention.stop])


def _description(remark: Clause) -> list[Word]:
    """ "The dog photos" in "the dog photos are lovely"."""
    words = [word for word in remark.words if not word.of(*OPENERS)]
    start = next((index for index, word in enumerate(words) if word.of("the")), len(words))
    phrase = [*takewhile(lambda word: not word.of("small", "because", "not"), words[start:])]
    described = any(w.of("photo", "photos") for w in phrase) and not all(w.kinds for w in phrase)
    return phrase if described and not remark.mentions else []


def _part(remark: Clause) -> list[Word]:
    """ "The title" in "the title is dull"."""
    return [b for a, b in pairwise(remark.words) if a.of("the", "this") and b.of(*TEXTS, "theme")][
        :1
    ]


def _only(mentions: Sequence[Mention]) -> Mention | None:
    return mentions[0] if len(mentions) == 1 else None


def _link(near: Word) -> Word:
    """A preposition that was not said."""
    return Word("", near.start, near.start, frozenset({"to"}))
