"""What a reading of a request would do to the book, and how well that fits the situation."""

from typing import NamedTuple

from pliego._album import books, edits
from pliego._chat.brain.calls import Call, planned
from pliego._chat.brain.commands import EDITS, LOOKS, carried_out
from pliego._chat.brain.referents import Referents
from pliego._chat.brain.requests import LEANING, Question
from pliego._chat.brain.roles import ILL_FORMED
from pliego._errors import PliegoError

_GROUNDLESS = 0.05


class Trial(NamedTuple):
    effect: object
    """Equal for readings that come to the same."""
    fit: float


def tried(refs: Referents) -> Trial:
    request = refs.request
    intent = request.intent
    if intent not in EDITS and intent not in LOOKS:
        return Trial(intent, 1)
    groundless = request.describes_in_passing or (request.is_bare and intent in EDITS)
    fit = _GROUNDLESS if groundless else ILL_FORMED if refs.is_astray else 1
    # To try a description would take a search, but "the second waterfall" is likely in view.
    if request.describes_photos and not (refs.has("pick") and refs.focus.result):
        return Trial((intent, request.roles), fit)
    try:
        calls = carried_out(refs)
        effect = _effect(refs, calls) if intent in EDITS else calls
    except Question as question:
        if question.key in ("theme", "size", "text") and intent not in LEANING:
            return Trial((intent, question.key), 1)  # "it needs a caption" is a whole thought
        untold = intent == "page_title" and not request.has("page")  # so it is the book's title
        idle = intent in LEANING or untold
        return Trial((intent, question.key), _GROUNDLESS if idle else ILL_FORMED)
    except PliegoError:
        return Trial((intent, None), ILL_FORMED)
    if effect == refs.book:
        return Trial((intent, None), ILL_FORMED)
    return Trial(effect, fit)


def _effect(refs: Referents, calls: list[Call]) -> object:
    steps, changes = planned(refs.desk, calls)
    if not changes or any(isinstance(edit, edits.Improve | edits.Tag) for edit in changes):
        return steps, changes
    return books.dry_run(refs.desk.library, refs.desk.album, changes, undone=len(steps))
