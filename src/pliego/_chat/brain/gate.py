"""What a clause must look like before its intent is believed.

The sentence model finds "people moving furniture" close to "move the photo". So an edit needs
something of the book in it, and the less it has the form of an order, the surer the guess must be.
"""

import math
from itertools import pairwise

from pliego._chat.brain.clauses import Clause
from pliego._chat.brain.mentions import PHOTOS
from pliego._chat.brain.words import NOTHING, OPENERS, TEXTS, VERBS

_PARTS = (*TEXTS, "theme", "layout", "size", "pdf", "page", "pages")
_OF_PHOTOS = ("photo", "photos", "person", "best", "digits", "cardinal", "mood_name")
_ASKED_TO_SEE = ("crop", "export", "layout")  # "show me another layout"
_PLAIN_VERBS = {"add", "remove", "swap", "lock", "unlock", "enlarge"}
_MOST_STRANGERS = 2
_SURE = 0.35
_NEVER = math.inf

# The kinds of word that bear an intent out, where that is not just the intent's own name.
_CUES = {
    "place": ("put", "add", "to", "new_page", "cover", "after", "before", "beside"),
    "remove": ("remove", "away", "from"),
    "clear": ("remove",),
    "swap": ("swap", "instead", "with"),
    "layout": ("layout", "rebuild"),
    "enlarge": ("enlarge", "bigger", "full", "spread"),
    "write": ("write", "quoted", *TEXTS),
    "erase": TEXTS,
    "theme": ("theme", "mood_name"),
    "size": ("size", "size_name"),
    "rebuild": ("rebuild", "redo", "count", "book"),
    "export": ("export", "pdf"),
    "never": ("ban",),
    "untag": ("untag", "person"),
    "tag": ("tag", "person"),
}


def has_an_anchor(clause: Clause) -> bool:
    """Something in it can belong to making a book."""
    wanted = clause.has("mood_name") and clause.has("wish", "ought")
    return bool(clause.mentions) or wanted or clause.has(*_PARTS, *VERBS, "earlier")


def may_be_about_the_book(clause: Clause) -> bool:
    """False for a clause that can only be a search, which then needs no sentence model."""
    if clause.firm or (clause.commanded and clause.has("mood_name", "quoted")):
        return True
    strangers = len(clause.strangers)
    if not strangers:
        return has_an_anchor(clause) or clause.has("ask", "book") or not clause.has(*_OF_PHOTOS)
    if clause.has("theme") and (clause.has("mood_name", "not", "if") or clause.wished):
        return True
    if clause.mentioning("photos", "book", "count", "cover", "new_page") or clause.has(*_PARTS):
        return clause.commanded or not _paints_a_scene(clause)
    return (
        has_an_anchor(clause) and strangers * 2 <= len(clause.words) and not _paints_a_scene(clause)
    )


def ruled_out(clause: Clause) -> set[str]:
    """The intents that cannot use what the clause names, or that need what it lacks."""
    has, out = clause.has, set()
    photos, pages = clause.mentioning("photos", "picks"), clause.mentioning("pages")
    if clause.mentioning("photos") or pages:
        out |= {"overview", "themes", "people", "thanks", "retract"}
        out |= {name for name in ("rebuild", "undo", "redo", "export") if not has(name)}
    if pages and not (photos or clause.mentioning(*PHOTOS)):
        out |= {"similar", "locate", "tag", "untag", "must", "crop"}
    if photos and pages:
        out |= {"theme", "size", "layout"}
    needs = {
        "write": ("quoted", "write", *TEXTS),
        "erase": TEXTS,
        "size": ("size", "size_name"),
        "themes": ("theme",),
    }
    out |= {intent for intent, kinds in needs.items() if not has(*kinds)}
    taken = clause.verb.of("remove") and [m.roles >= {"from"} for m in pages] == [True]
    if (has("away") and not clause.verb.of("put", "add")) or (taken and len(clause.mentions) == 2):
        out.add("place")
    if clause.verb.of("delete") and not has("stead", "instead"):
        out |= {"place", "swap"}  # "Delete the last photo on page 2" cannot put one there
    if [m.roles for m in clause.mentions if m.kind not in PHOTOS] == [{"from"}] and has("book"):
        out.add("place")
    if any(word.of("tag") and word is not clause.verb for word in clause.words):
        out |= {"remove", "clear"}  # it is the tag that should go
    if not has("remove", "away", "not", "clear", "untag", "ought") or (
        clause.strangers and not has("remove", "away", "not", "untag")
    ):
        out |= {"erase", "untag"}
    if clause.verb.of("keep") and photos and not (pages or has("away", "stead")):
        out |= {"remove", "swap", "place"}
    if has("quoted"):
        out |= {"erase", "place"}
    if has(*TEXTS) and not clause.verb.of(*TEXTS):
        out |= {"remove", "clear"}
    return out


def lead_needed(clause: Clause, intent: str) -> float:
    """How far an edit must score ahead of the next intent: further, the less the words show it."""
    if intent == "rebuild" and not _is_about_the_whole(clause):
        return _NEVER if clause.has("to") else _SURE
    if clause.has("past") or (clause.opening.of("person") and intent != "tag"):
        return _NEVER  # what is done already, or what somebody else wants
    if intent == "rebuild" and not (clause.commanded or clause.has("wish", "ought", "polite")):
        return _SURE
    if intent == "untag" and not clause.has("untag", "tag") and clause.verb is not clause.opening:
        return _SURE
    if not _has_the_form(clause, intent):
        return _SURE if _is_grounded(clause, intent) else _NEVER
    if not bears_out(clause, intent):
        compares = intent == "swap" and not clause.commanded and clause.has("compare")
        return _NEVER if compares else 0.25 if intent == "swap" else 0.2
    if clause.has("copula") and not (clause.commanded or clause.wished):
        return 0.25
    return 0.05 if clause.commanded else 0.15


def bears_out(clause: Clause, intent: str) -> bool:
    cues = _CUES.get(intent, (intent,))
    return clause.has(*cues) or bool(clause.mentioning(*cues))


def is_negated(clause: Clause, intent: str, lead: float) -> bool:
    """ "Don't remove 5" is, but "I don't need 5" and "that is not what I meant" are requests."""
    if not any(word.of("not") and not word.of("without") for word in clause.words):
        return False
    if intent == "never" and clause.has("ever") and not clause.has("remove", "away"):
        return lead < _SURE
    if intent == "must" and lead >= 2 * _SURE:
        return False  # "See that 5 is never left out"
    refused = intent in ("remove", "erase", "undo", "must") and lead >= _SURE
    return (
        not refused
        or clause.has(*(VERBS - set(TEXTS) - {"write"}), "away")
        or (bool(clause.strangers) and intent != "undo")
    )


def is_doubtful(clause: Clause, intent: str, lead: float, confirmed: bool) -> bool:
    """It has a condition or an exception, or only asks or speaks about an edit."""
    if clause.has("if") or (clause.has("less") and intent in ("theme", "enlarge", "size")):
        return True
    for index, (before, word) in enumerate(pairwise([NOTHING, *clause.words])):
        # "But" may open a clause, or bring in a detail: "again, but with 8 pages".
        detail = intent == "rebuild" and bool(clause.mentioning("count"))
        opens = word.of("then") and (detail or all(w.of(*OPENERS) for w in clause.words[:index]))
        if (word.of("doubt") and not opens) or (word.of("or") and before.of("digits", "mood_name")):
            return True
    if clause.verb.of("keep") and clause.has("remove", "swap"):
        return True  # "Houd 2 maar verwijder 3"
    if clause.has("without") and intent not in ("remove", "erase"):
        return True
    if clause.asks and not confirmed and intent != "export":
        return lead < _SURE or (clause.opening.of("ask", "ought") and intent != "layout")
    return lead < _SURE and _only_speaks_of_it(clause)


def opens_with_its_verb(clause: Clause) -> bool:
    return clause.commanded and clause.verb is clause.opening


def _has_the_form(clause: Clause, intent: str) -> bool:
    """Whether the clause is shaped like an order to change the book."""
    if intent == "theme" and not _is_about_the_theme(clause):
        return False
    if intent == "size" and not (clause.mentions or clause.has("size", "wish", *VERBS)):
        return False
    if intent in ("undo", "redo") and clause.strangers:
        return _takes_back(clause)
    if clause.commanded:
        return True
    if clause.opening.of("find") and intent not in _ASKED_TO_SEE:
        return False
    if clause.firm:
        return not _paints_a_scene(clause)
    # "A blank page" and "book with the title …" may well be in a photo.
    asked = clause.wished or clause.has("layout") or (clause.has("polite") and intent == "theme")
    if not asked and (clause.opening.of("a") or clause.has("with")):
        return bool(clause.mentioning(*PHOTOS)) and not clause.strangers
    of_photos = clause.has("photo", "photos")
    if not clause.strangers:
        return not of_photos or bool(clause.mentioning(*PHOTOS))
    return not of_photos and bool(
        clause.mentioning("book", "photos") or (clause.wished and clause.has("theme"))
    )


def _is_grounded(clause: Clause, intent: str) -> bool:
    """Enough of the book is in it for the meaning alone to decide."""
    if clause.firm or clause.mentioning("photos", "count"):
        return True
    asked = clause.wished or clause.commanded or clause.has("polite")
    if intent in ("undo", "redo"):
        return not clause.has("photo", "photos") and (
            len(clause.strangers) <= (len(clause.words) > 2) or asked
        )
    if intent == "export":
        return not clause.has("photo", "photos") and (asked or clause.has("pdf", "book", "find"))
    if intent == "theme":
        if clause.mentioning("it") and clause.has("mood_name") and len(clause.strangers) <= 1:
            return not clause.has("copula", "photo", "photos")
        spoken = asked or len(clause.words) > 4 or bool(clause.mentioning("book"))
        return (
            spoken
            and not clause.has("photo", "photos")
            and (clause.has("theme", "book") or len(clause.strangers) <= clause.commanded)
        )
    return (asked or not (clause.opening.of("a") or clause.has("with"))) and bool(
        clause.mentions or clause.has("pdf", "quoted")
    )


def plain_order(clause: Clause) -> str | None:
    """The intent of a clause that is only an unambiguous verb and its object: "bin page 3"."""
    meanings = clause.verb.kinds & (VERBS | {"clear"})
    named = {index for m in clause.mentions for index in range(m.first, m.stop)}
    rest = [w for i, w in enumerate(clause.words) if i not in named and w is not clause.verb]
    if len(meanings) != 1 or not meanings <= _PLAIN_VERBS or len(clause.mentions) != 1:
        return None
    if clause.mentions[0].roles or not clause.mentioning("photos", "picks", "pages", "it", "those"):
        return None
    intent = "place" if meanings == {"add"} else min(meanings)
    plain = all(word.of(*OPENERS, "the", "joined", "all") for word in rest)
    return intent if plain else None


def bans(clause: Clause) -> bool:
    """ "Never put 5 in the book" is no negated placement, but the mark that keeps it out."""
    includes = clause.verb.of("put", "add") and not clause.verb.of("move", "remove")
    named = [mention.kind for mention in clause.mentions if mention.kind != "book"]
    plain = not (clause.strangers or clause.asks or clause.has("away", "bigger", *_PARTS))
    return clause.has("ever") and includes and named == ["photos"] and plain


def _only_speaks_of_it(clause: Clause) -> bool:
    """The verb hangs on another one: "remind me to remove photo 4", "it is a mistake to …"."""
    if clause.commanded or clause.opening.of("ask"):
        return False
    verbs = [i for i, word in enumerate(clause.words) if word.of(*VERBS) and not word.of(*_PARTS)]
    return bool(verbs) and any(word.kinds <= {"familiar"} for word in clause.words[: verbs[0]])


def names_something_else(clause: Clause, intent: str, lead: float) -> bool:
    """ "Put a frame around photo 3" is about a frame, which the book does not have."""
    if lead >= _SURE and (intent not in ("place", "remove") or not clause.commanded):
        return False
    starts = {mention.first for mention in clause.mentions}
    starts |= {index for index, word in enumerate(clause.words) if word.of(*_PARTS)}
    return any(
        article.of("a", "the") and not noun.kinds and not {index, index + 2} & starts
        for index, (article, noun) in enumerate(pairwise(clause.words))
    )


def _is_about_the_whole(clause: Clause) -> bool:
    """Rebuilding replaces every page, so "all into the album" must not pass for it."""
    if clause.has("rebuild", "redo") or clause.mentioning("count"):
        return True
    return clause.commanded and not any("to" in book.roles for book in clause.mentioning("book"))


def _takes_back(clause: Clause) -> bool:
    """ "Undo that silly move", but not "undo button" or "go back to the beach"."""
    governed = any(
        not word.kinds and before.of("undo", "redo", "a", "to")
        for before, word in pairwise(clause.words)
    )
    ordered = clause.commanded or bool(clause.mentioning("it"))
    to_somewhere = clause.has("to", "photo", "photos") and not clause.has("previous", "last")
    return (
        ordered and not governed and not to_somewhere and len(clause.strangers) <= _MOST_STRANGERS
    )


def _is_about_the_theme(clause: Clause) -> bool:
    """A mood alone is not enough: "set at night", "kids look happy"."""
    if clause.mentioning("book", "it") or clause.has("pages", "all"):
        return True
    if clause.has("theme"):
        content = [word for word in clause.words if not word.of(*OPENERS, "the", "a", "colon")]
        return clause.commanded or clause.wished or len(content) <= 2 or content[0].of("theme")
    return clause.commanded and any(word.of("theme_name") for word in clause.words)


def _paints_a_scene(clause: Clause) -> bool:
    """It opens as a description does: "a runner with number 12"."""
    styled = clause.has("theme")  # "a dark style for the book"
    first = next((mention.first for mention in clause.mentions), len(clause.words))
    return any(
        article.of("a")
        and (not noun.kinds or (noun.of("mood_name") and not styled))
        and not clause.wished
        for article, noun in pairwise(clause.words[:first])
    )
