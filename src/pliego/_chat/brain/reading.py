"""A clause's intent: the classifier's guess, as far as the clause's form bears it out."""

from pliego._chat.brain import gate
from pliego._chat.brain.clauses import Clause
from pliego._chat.brain.commands import EDITS
from pliego._chat.brain.followups import narrowing, page_scope
from pliego._chat.brain.intents import Guess, Intents
from pliego._chat.brain.mentions import PAGES, PHOTOS
from pliego._chat.brain.words import OPENERS, TEXTS, VERBS, Word
from pliego._chat.tools.desk import Desk

_OF_ONE = ("show", "similar", "locate")
_OPPOSITES = {"undo": "redo", "redo": "undo", "lock": "unlock", "unlock": "lock"}
_CLEAR_LEAD, _SURE_LEAD = 0.3, 0.5


def intent_of(clause: Clause, desk: Desk, intents: Intents) -> Guess:
    """A key of the examples, or `unsure` for an edit that is not clear enough to make."""
    if not gate.may_be_about_the_book(clause) or is_lookup(clause, desk):
        return Guess("search", 0)
    if gate.bans(clause):
        return Guess("never", _SURE_LEAD)
    guess = _as_the_verb_says(clause, intents.guess(clause, gate.ruled_out(clause)))
    if guess.lead < _CLEAR_LEAD and (plain := gate.plain_order(clause)):
        return Guess(plain, _CLEAR_LEAD)
    if guess.intent not in EDITS:
        return Guess("search", 0) if _reads_as_search(clause, guess) else guess
    if guess.intent in ("place", "tag") and _searches_a_page(clause):
        return Guess("search", 0)
    if guess.lead >= gate.lead_needed(clause, guess.intent):
        return guess
    return Guess("search" if _reads_as_search(clause, guess) else "unsure", 0)


def is_lookup(clause: Clause, desk: Desk) -> bool:
    """A filter answers it, so no model is loaded to find that out."""
    if clause.commanded or not clause.has("photos", "photo", "person", "those", "one"):
        return False
    if clause.mentioning("photos", "picks", "it", *PAGES, "new_page", "cover", "count"):
        return False
    counts = clause.has("how_many") and not (clause.strangers or clause.has("person", "not"))
    if counts and clause.mentioning("book"):
        return False
    if clause.has("all") and clause.mentioning("those") and clause.mentioning("book"):
        return False
    if clause.has(*VERBS, "page", "pages", "theme", "like") and not clause.has("not"):
        return False
    text = narrowing(clause.text, clause.language) or clause.text
    query = desk.searcher.understand(text, desk.album, clause.language)
    return query.is_filter and (bool(query.filters) or not clause.asks)


def _as_the_verb_says(clause: Clause, guess: Guess) -> Guess:
    """Opposites are close in meaning, so between them a known verb decides."""
    opposite = _OPPOSITES.get(guess.intent)
    # "Undo the undo" has the verb twice, and does mean the opposite.
    said = [word for word in clause.words if word.of(opposite or "", guess.intent)]
    if guess.intent in ("undo", "redo") and len(said) == 2 and _speaks_of_an_undo(clause, *said):
        return Guess("redo", _SURE_LEAD)
    if opposite and said == [clause.verb] and clause.verb.of(opposite) and guess.lead < _CLEAR_LEAD:
        return Guess(opposite, guess.lead)
    if clause.has("stead") and [len(m.numbers) for m in clause.mentions] == [1, 1]:
        return (
            Guess("swap", _CLEAR_LEAD)
            if len(clause.mentioning("photos")) == 2 and guess.intent in ("place", "remove", "swap")
            else guess
        )
    tags = clause.verb.of("tag") and not clause.has("must", "ban", "untag", "not")
    return Guess("tag", _CLEAR_LEAD) if tags and clause.mentioning(*PHOTOS) else guess


def _speaks_of_an_undo(clause: Clause, verb: Word, other: Word) -> bool:
    """ "Herstel wat ik ongedaan heb gemaakt": the second verb says what to bring back."""
    between = clause.words[clause.words.index(verb) : clause.words.index(other)]
    return other.of("undo") and any(word.of("linking") for word in between)


def _reads_as_search(clause: Clause, guess: Guess) -> bool:
    if (
        guess.intent not in EDITS
        and _searches_a_page(clause)
        and (clause.has("photos", "person") or len(clause.words) <= 5)
    ):
        return True
    if guess.intent in _OF_ONE:
        return not clause.mentioning(*PHOTOS, *PAGES)
    if clause.firm or (clause.commanded and (clause.mentions or clause.has(*TEXTS, "page"))):
        return False
    if clause.mentioning("photos") and not clause.strangers:
        return False
    spoken_of = clause.mentioning("photos") or clause.has("theme", *TEXTS)
    if spoken_of and guess.intent in ("remark", "hold", "other") and guess.lead >= _CLEAR_LEAD:
        return False
    if guess.intent == "check" and guess.lead >= _CLEAR_LEAD:
        return False
    if clause.opening.of("ask") and narrowing(clause.text, clause.language):
        return True  # "Which of those are upright?"
    if clause.has("photo", "photos") and clause.strangers and not clause.mentioning("photos"):
        return guess.intent != "overview" or guess.lead < _CLEAR_LEAD
    if guess.intent not in (*EDITS, "remark", "other") and guess.lead >= _CLEAR_LEAD / 2:
        return False
    if clause.has("with") and clause.opening.of("book"):
        return True  # "book with the title …"
    of_book = clause.mentioning("book") or (clause.asks and clause.has("pages", "theme"))
    if clause.strangers:
        return not (of_book or (clause.has("not", "if") and clause.has(*VERBS, "theme")))
    # "Use of light", "name tag": familiar words, but nothing of the book and no clear meaning.
    content = [word for word in clause.words if not word.of(*OPENERS)]
    if guess.intent in EDITS and not clause.commanded and not (of_book or clause.has("not")):
        return True
    unclear = guess.intent in (*EDITS, "remark", "other")
    return unclear and len(content) > 1 and not (clause.mentions or clause.has("not", "theme"))


def _searches_a_page(clause: Clause) -> bool:
    """ "Omri on page 3"."""
    scope = None if clause.commanded or clause.wished else page_scope(clause.text, clause.language)
    return (
        bool(scope)
        and not clause.mentioning("described")
        and (clause.has("person") or bool(clause.strangers))
        and not clause.has(*VERBS, *TEXTS, "layout", "ought")
    )
