"""Kinds of request about which the network is too often sure and wrong. They are only offered."""

from itertools import pairwise

from pliego._chat.brain.requests import TAKING_AWAY, Request
from pliego._chat.brain.roles import OWN_WORDS
from pliego._chat.brain.words import BEFORE_A_NUMBER, NOTHING

MOST_WORDS = 70

_LIKELY, _PLAINLY = 0.7, 0.9
_SHORT = 7  # words
_OF_PAGES = ("lock", "unlock", "remove_page", "clear", "layout", "page_title", "again")
_SIDES = ("after", "before", "next", "previous", "beside")
_LEADING_UP = (*BEFORE_A_NUMBER, "to", "of")
_UNCOUNTED = ("", *OWN_WORDS)


def looks_wrong(request: Request) -> bool:
    words, has = request.words, request.has
    opening, following, *_ = (*words, NOTHING)
    if len(words) > MOST_WORDS or (opening.of("if") and not following.of("sign")):
        return True
    contrary = request.intent == "redo" and has("undo") and not has("redo")
    wonders = request.intent in TAKING_AWAY and has("without") and words[-1].text == "?"
    if wonders or request.is_bare or _has_an_unread_repair(request) or _has_a_stray_number(request):
        return True
    if _has_an_unread_direction(request) or _has_an_unread_range(request):
        return True
    if contrary or (has("thanks_for") and not any(word.of("sign") for word in words[2:-1])):
        return True
    photos, picks = request.marked("photo"), request.marked("pick")
    twice = photos and picks and (photos[0].value or photos[0].start < picks[0].start)
    if twice and request.intent != "swap":
        return True  # "keep 28, it is the last one of my mother", "make it the first one"
    if request.intent.startswith("theme_"):  # "the gothic theme" names one that does not exist
        unknown = has("the") and has("theme") and len(words) <= _SHORT and not has("mood", "a")
        named = has("mood", "theme", "book", "page", "pages")
        small_talk = not (named or request.chance > _PLAINLY)
        return unknown or has("size") or small_talk
    if request.adds_an_empty_page:
        if has("all") and not has("pages", "blank"):
            return True  # "we love them all, make it a new page"
        if (has("away") and not has("sign")) or (has("with") and not has("blank", "for")):
            return True  # "a page has to come out somewhere", "a page with the four"
        return not has("page", "pages", "blank", "new", "other", "more", "after", "before")
    if request.intent == "meant":
        plain = has("sorry", "not") or ("text" in request.roles and request.chance > _LIKELY)
        return not plain or any(role for _, role in request.negated)
    # The "to" of "change it to Marseille" is no part of a text, and "some words" is none at all.
    first, second, *_ = (*request.marked("text"), NOTHING, NOTHING)
    stray = first.typed.islower() and (second.typed[:1].isupper() or first.of("a", "other"))
    return stray or (first is not NOTHING and has("quote"))


def _has_an_unread_direction(request: Request) -> bool:
    """As in "the same for the page before" and "the photo next to 8"."""
    said = [(w, role) for w, role in request.with_roles if w.value or not w.of(*_LEADING_UP)]
    later = request.words[0].start > 0  # there, the same words may mean "then"
    for (word, _), (number, role) in pairwise(said[2 * later :]):
        if word.of(*_SIDES) and number.of("digits") and role in ("page", "photo", "from"):
            return request.intent not in ("new_page", "swap", "swap_pages", "meant", "zoom_in")
    if later or request.intent not in _OF_PAGES:
        return False
    ahead = zip(request.words, request.roles, (*request.words[1:], NOTHING), strict=True)
    numbered = request.has("digits")
    return any(
        word.of("after", "before") and not role and (not numbered or then.of("nothing"))
        for word, role, then in ahead
    )


def _has_an_unread_range(request: Request) -> bool:
    """ "The photos between 25 and 27" may be one, two or three."""
    said = [pair for pair in request.with_roles if not pair[0].of("the")]
    listed = any(
        w.of("between") and role in ("photo", "page") for (w, _), (_, role) in pairwise(said)
    )
    return listed and request.intent not in ("swap", "swap_pages", "new_page", "move_page")


def _has_a_stray_number(request: Request) -> bool:
    """A number of a remark has a role: "remove page 3, page 1 and 2 say it all", "on all fours"."""
    words = [NOTHING, NOTHING, *request.words, NOTHING]
    roles = ["", "", *request.roles, ""]
    counted = [n for n, w in enumerate(words) if w.of("digits") and roles[n] not in _UNCOUNTED]
    typed = any(words[n].typed.isdigit() for n in counted)
    spelled = (n for n in counted if words[n].typed.isalpha() and roles[n] in ("beside", "ahead"))
    if typed and any(not words[n - 1].of("photo", "number") for n in spelled):
        return True
    anew = (n for n in counted[1:] if words[n - 2].text == "," and words[n - 1].of("page", "photo"))
    listed = any(roles[n] == roles[n - 3] for n in anew)
    return listed and words[counted[-1] - 1].of("and") and not words[counted[-1] + 1].kinds


def _has_an_unread_repair(request: Request) -> bool:
    """In "12 pages, no, 8", the number that counts comes last."""
    kept = len(request.words) - len(request.repair)
    pairs = zip(request.repair, request.roles[kept:], strict=True)
    later = [role for word, role in pairs if word.of("digits")]
    if later:
        return not any(later) and any(request.roles[:kept])
    # "Or rather before it" and "or better, a full page" have no number.
    beside = any(word.of("before", "after", "page") for word in request.repair)
    return beside and not any(request.roles[kept:]) and any(request.roles)
