"""From each word's chances to one role for it, and how certain that choice is."""

from collections.abc import Sequence

import numpy as np

from pliego._arrays import Floats
from pliego._chat.brain.words import BEFORE_A_NUMBER, NOTHING, Word

PHOTOS = ("photo", "pick", "those", "find")
"""The roles that name the photos of a request."""

_OF_PHOTOS = ("photo", "beside", "ahead")
_OF_PAGES = ("page", "from", "after", "before", "to")
_STRICTER = 1.5  # a text that lacks a word is harder to notice than a wrong photo
_JOINING = (",", ";", ":", "=", ".", "?", "-", "–", "—")


def assigned(words: Sequence[Word], chances: dict[str, Floats]) -> tuple[list[str], float]:
    """The role of each word, and the chance of the least certain choice that matters."""
    chances = _as_the_nouns_say(words, chances)
    names = list(chances)
    roles = [names[index] for index in np.argmax([*chances.values()], axis=0)]
    links = [word.of("and", "sign") for word in words]
    roles = [
        "" if link and role != "find" else role for link, role in zip(links, roles, strict=True)
    ]
    sure = [1.0]
    for name in {"text", "person"} & {*names}:
        inside, certainty = _stretch(words, chances[name])
        roles = [name if i in inside else "" if r == name else r for i, r in enumerate(roles)]
        sure.append(certainty)
    for index, (word, role) in enumerate(zip(words, roles, strict=True)):
        if word.of("digits") and role not in ("find", "text"):
            sure.append(chances[role][index])
        elif word.value and role not in ("find", "text"):
            sure.append((1 + chances[role][index]) / 2)  # "a" and "last" may be mere words
    said = [pair for pair in zip(words, roles, strict=True) if not pair[0].of(*BEFORE_A_NUMBER)]
    for (one, role), (link, _), (other, also) in zip(said, said[1:], said[2:], strict=False):
        paired = one.of("digits") and link.of("and") and other.of("digits")
        if paired and role != also and (role, also) != ("after", "before"):
            sure.append(0)  # the numbers of "2 and 9" belong together
    missing = [] if {*roles} & {*PHOTOS} else PHOTOS
    sure += [
        1 - chances[name].max(initial=0, where=np.logical_not(links))
        for name in missing
        if name in chances
    ]
    return roles, float(min(sure))


def _as_the_nouns_say(words: Sequence[Word], chances: dict[str, Floats]) -> dict[str, Floats]:
    """The number in "page 3" or "3 photos" is no photo, nor is "photo 3" or "all four" a page."""
    found = {name: each.copy() for name, each in chances.items()}
    padded = [NOTHING, *words, NOTHING]
    for index, (before, word, after) in enumerate(zip(padded, words, padded[2:], strict=False)):
        counts = after.of("photos") and not before.of("photo", "photos", "number", "page")
        no_photo = counts or before.of("page")
        unfit = _OF_PHOTOS if no_photo else _OF_PAGES if before.of("photo", "all") else ()
        for name in found.keys() & unfit if word.of("digits", "cardinal") else ():
            found[name][index] = 0
    return found


def _stretch(words: Sequence[Word], chances: Floats) -> tuple[range, float]:
    """The words of a caption or a name, which stand together."""
    quoted = [index for index, word in enumerate(words) if word.of("quoted")]
    if quoted and chances[best := max(quoted, key=chances.__getitem__)] > 0.5:
        rivals = [chances[index] for index in quoted if index != best]
        beside = [chances[i] for i in (best - 1, best + 1) if 0 <= i < len(words)]
        if max(beside, default=0) < 0.9:  # or the quotation is only a part of the text
            return range(best, best + 1), 1 - max(rivals, default=0)
    totals = np.concatenate([[0], np.cumsum(chances - 0.5)])
    gains = np.triu(totals[None] - totals[:, None])
    first, stop = map(int, np.unravel_index(gains.argmax(), gains.shape))
    while first < stop and words[first].text in _JOINING:
        first += 1
    while first < stop and words[stop - 1].text in _JOINING:
        stop -= 1
    if 1 < first < stop and words[first - 1].of("the") and words[first - 1].typed.istitle():
        first -= not words[first - 2].of("sign")  # "call it La Dolce Vita"
    said = [index for index, word in enumerate(words) if not word.of("sign")]
    if 0 < first < stop < len(words) and words[first - 1].text == ":":
        # What is dictated after a colon goes on, unless a pause ends it.
        rest = [index for index in said if index >= stop]
        if rest and words[stop].text not in _JOINING:
            return range(first, len(words)), float(chances[first])
    sure = [chances[index] if first <= index < stop else 1 - chances[index] for index in said]
    return range(first, stop), min(sure, default=1) ** _STRICTER
