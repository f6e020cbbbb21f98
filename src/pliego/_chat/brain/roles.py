"""From each word's chances to the likely ways of giving the words their roles."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from pliego._arrays import Floats
from pliego._chat.brain.words import BEFORE_A_NUMBER, NOTHING, Word

PHOTOS = ("photo", "pick", "those", "find")
"""The roles that name the photos of a request."""
OWN_WORDS = ("find", "text")
"""The roles that may hold any words."""
ILL_FORMED = 0.25
"""People seldom ask for what is incomplete, impossible or already so."""

_OF_PHOTOS = ("photo", "beside", "ahead", "but")
_OF_PAGES = ("page", "from", "after", "before", "to")
_LINKS = ("and", "also", "sign", "through", "to", "of")
_IN_A_LIST = (*BEFORE_A_NUMBER, *_LINKS, "photos", "pages", "one", "cardinal", "rank")
_MOST_VARIED, _MOST_KEPT = 4, 5
_POSSIBLE = 0.04
_DESCRIBED = 0.92  # at most: any noun in a remark looks like a description
_STRICTER = 1.5  # a text that lacks a word is harder to notice than a wrong photo
_JOINING = (",", ";", ":", "=", ".", "?", "-", "–", "—")


class Assignment(NamedTuple):
    roles: list[str]
    chance: float
    sureness: float
    """Of the least certain choice that matters, and for which no other assignment stands."""


class _Choice(NamedTuple):
    indexes: list[int]
    role: str
    chance: float


def assignments(
    words: Sequence[Word], chances: dict[str, Floats], pairs: bool = False
) -> list[Assignment]:
    """With `pairs`, two numbers of one role may stand apart, as they do in a swap."""
    chances = _as_the_nouns_say(words, chances)
    likeliest, certainty = _likeliest(words, chances)
    if not pairs and _describes_numbered_photos(words, likeliest):
        likeliest = ["" if role == "find" else role for role in likeliest]
    choices = sorted(_choices(words, likeliest, chances), key=lambda options: options[0].chance)
    certainty = min([certainty, *(options[0].chance for options in choices[_MOST_VARIED:])])
    found = []
    for chosen in product(*choices[:_MOST_VARIED]):
        changed = {index: choice.role for choice in chosen for index in choice.indexes}
        roles = [changed.get(index, role) for index, role in enumerate(likeliest)]
        chance = math.prod(choice.chance for choice in chosen)
        if _are_lists(words, roles, pairs):
            sure = min(certainty, _lacks_no_photos(words, roles, chances))
            found.append(Assignment(roles, chance, sure))
        else:
            found.append(Assignment(roles, chance * ILL_FORMED, 0))
    return sorted(found, key=lambda each: -each.chance)[:_MOST_KEPT]


def _likeliest(words: Sequence[Word], chances: dict[str, Floats]) -> tuple[list[str], float]:
    """Each word's role, and how certain the extent of a text or a name is."""
    names = list(chances)
    roles = [names[index] for index in np.argmax([*chances.values()], axis=0)]
    roles = [
        "" if word.of("and", "sign") and role != "find" else role
        for word, role in zip(words, roles, strict=True)
    ]
    for index, (article, word, noun) in enumerate(zip(words, words[1:], words[2:], strict=False)):
        opens = roles[index + 1 : index + 3] == ["", "find"] and noun.of("photo", "photos")
        if opens and article.of("the") and not word.kinds:
            roles[index + 1] = "find"  # "the dog photos" are not just any photos
    if "find" in roles and "pick" in chances:
        first, *others = (index for index, role in enumerate(roles) if role == "find")
        if words[first].of("rank") and others and not words[others[0]].value:
            roles[first] = "pick"  # "the last waterfall" is one photo
            chances["pick"][first] += chances["find"][first]
            chances["find"][first] = 0
    sure = [1.0]
    for name in sorted({"text", "person"} & {*names}):
        inside, certainty = _stretch(words, chances[name])
        roles = [name if i in inside else "" if r == name else r for i, r in enumerate(roles)]
        sure.append(certainty)
    return roles, float(min(sure))


def _describes_numbered_photos(words: Sequence[Word], roles: Sequence[str]) -> bool:
    """As "26, the one with the cake" does, and "26 and the one with the cake" does not."""
    numbered = [i for i, role in enumerate(roles) if role == "photo" and words[i].of("digits")]
    gaps = [sorted((i, n)) for i, role in enumerate(roles) if role == "find" for n in numbered]
    first, last = min(gaps, key=lambda gap: gap[1] - gap[0], default=(0, 0))
    return bool(gaps) and not any(word.of("and", "also") for word in words[first:last])


def _choices(
    words: Sequence[Word], roles: Sequence[str], chances: dict[str, Floats]
) -> list[list[_Choice]]:
    """For each number, pronoun and description, the roles that it may have, its own first."""
    found = []
    for index, (word, own) in enumerate(zip(words, roles, strict=True)):
        if (word.value or word.of("digits")) and own not in (*OWN_WORDS, "person"):
            total = sum(float(each[index]) for each in chances.values()) or 1
            shares = {name: float(each[index]) / total for name, each in chances.items()}
            others = [n for n in chances if n not in (own, *OWN_WORDS) and shares[n] > _POSSIBLE]
            found.append([_Choice([index], name, shares[name]) for name in (own, *others)])
    for own in ("photo", "page", "those"):  # a pronoun may be a mere word
        marked = [index for index, role in enumerate(roles) if role == own]
        if marked and not any(words[index].value for index in marked):
            chance = float(chances[own][marked].max())
            found.append([_Choice(marked, own, chance), _Choice(marked, "", 1 - chance)])
    if described := [index for index, role in enumerate(roles) if role == "find"]:
        chance = min(float(chances["find"][described].max()), _DESCRIBED)
        found.append([_Choice(described, "find", chance), _Choice(described, "", 1 - chance)])
    return found


def _lacks_no_photos(
    words: Sequence[Word], roles: Sequence[str], chances: dict[str, Floats]
) -> float:
    """If no word has a photo's role, the chance that rightly none has."""
    plain = [not (word.value or word.of("and", "sign")) for word in words]
    missing = [] if {*roles} & {*PHOTOS} else chances.keys() & {"pick", "those", "find"}
    return min((1 - float(chances[n].max(initial=0, where=plain)) for n in missing), default=1)


def _are_lists(words: Sequence[Word], roles: Sequence[str], pairs: bool) -> bool:
    """The numbers of "2 and 9" share a role. Those of "2, sorry, 9" and "2, not 9" never do."""
    numbered = [i for i, word in enumerate(words) if word.value and roles[i] not in OWN_WORDS]
    for one, other in pairwise(numbered):
        between = [w for w in words[one + 1 : other] if not w.of(*BEFORE_A_NUMBER)]
        joined = len(between) == 1 and between[0].of("and")
        differ = roles[one] != roles[other] and (roles[one], roles[other]) != ("after", "before")
        if joined and differ and words[one].of("digits") and words[other].of("digits"):
            return False
    for first, second, third in zip(numbered, numbered[1:], numbered[2:], strict=False):
        in_a_row = (second, third) == (first + 2, first + 4) and words[first + 1].text == ","
        alike = roles[second] == roles[third] != "" and words[second + 1].of("and", "sign")
        if in_a_row and alike and words[first].of("digits") and not roles[first]:
            return False  # "they sent 25, 26 and 27" has lost its head
    for role in set() if pairs else {*roles} - {""}:
        for one, other in pairwise(index for index in numbered if roles[index] == role):
            inside = words[one + 1 : other]
            listed = all(word.of(*_IN_A_LIST) and not word.of("not") for word in inside)
            if words[one].value != words[other].value and not listed:
                return False
    return True


def _as_the_nouns_say(words: Sequence[Word], chances: dict[str, Floats]) -> dict[str, Floats]:
    """The number in "page 3" or "3 photos" is no photo, nor is "photo 3" or "all four" a page."""
    found = {name: each.copy() for name, each in chances.items()}
    figures = sum(word.typed.isdigit() for word in words)
    padded = [NOTHING, *words, NOTHING]
    for index, (before, word, after) in enumerate(zip(padded, words, padded[2:], strict=False)):
        counts = after.of("photos") and not before.of("photo", "photos", "number", "page")
        no_photo = counts or before.of("page")
        unfit: Sequence[str] = (
            _OF_PHOTOS if no_photo else _OF_PAGES if before.of("photo", "all") else ()
        )
        if word.of("him") and "person" in found:  # only the last edit tells who that is
            found[""][index] += found["person"][index]
            found["person"][index] = 0
        if counts and not any(each.of("rank") for each in words):
            unfit = (*unfit, "pick")
        if word.value == 2 and word.typed.isalpha() and before.of("those") and figures == 2:
            unfit = (*_OF_PHOTOS, *_OF_PAGES)  # "1 and 3 are done, lock those two"
        if word.typed.isalpha() and any(w.of("other", "foremost") for w in (before, after)):
            unfit = (*_OF_PHOTOS, *_OF_PAGES)  # "before the other three"
        if word.typed.isalpha() and after.of("pages") and not before.of("rank"):
            unfit = (*unfit, *_OF_PAGES)  # "the two pages at the start"
        ranks_a_page = word.of("rank") and after.of("page") and not padded[index + 3].of("digits")
        if ranks_a_page and "pick" in found:  # "Omri of the third page"
            found["pick"][index] = 0
        for name in found.keys() & unfit if word.of("digits", "cardinal") else ():
            found[name][index] = 0
        one_rank = before.of("rank") != word.of("rank")
        if one_rank and before.value and word.value and after.of("pages", "photos"):
            for name, each in found.items():  # "the first two pages" are named by both words
                pair = each[index - 1 : index + 1]
                pair[:] = pair.max() if name else pair.min()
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
