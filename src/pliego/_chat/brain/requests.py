"""Which clauses of a message ask for something, and which only give a reason or set the scene."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain

from pliego._chat.brain import context, gate
from pliego._chat.brain.clauses import Clause, read, read_whole
from pliego._chat.brain.commands import EDITS, LOOKS
from pliego._chat.brain.intents import Intents
from pliego._chat.brain.reading import intent_of, is_lookup
from pliego._chat.brain.referents import Question
from pliego._chat.brain.words import OPENERS, TEXTS
from pliego._chat.tools.desk import Desk
from pliego._library.people import all_people

_MOST_CLAUSES = 8
_MOST_REQUESTS = 5
_PROTECTIVE = ("lock", "must", "export")
_FREE_WORDED = ("theme", "tag", "untag", "undo", "redo", "export", "crop", "must")
_ALIKE = ({"undo", "redo"}, {"remove", "clear", "erase", "never"}, {"place", "swap"})
_HELD_LEAD = 0.15
_PLAIN_REMARK = 0.5


@dataclass(frozen=True, slots=True)
class Request:
    clause: Clause
    intent: str
    lead: float = 0
    adrift: bool = False
    """Its pronoun points at something in the message, but it is not clear at what."""


def requests(message: str, desk: Desk, intents: Intents) -> list[Request]:
    """What to do, in order. None of it if the message is one search.

    Raises a question unless the whole message is known to be meant.
    """
    people = all_people(desk.library)
    clauses = read(message, desk.language, people)
    if not any(map(gate.may_be_about_the_book, clauses)):
        return []
    whole = read_whole(message, desk.language, people)
    if len(clauses) > 1 and (is_lookup(whole, desk) or not gate.has_an_anchor(whole)):
        return []
    if len(clauses) > _MOST_CLAUSES:
        raise Question("unclear")
    found = _in_context(clauses, desk, intents)
    orders = _without_repeats([request for request in found if request.intent in EDITS])
    if not orders:
        return _question(found)
    first = found[0]
    introduced = first not in orders and not context.names_something(first.clause)
    introduced = introduced and not (first.intent == "remark" and first.lead >= _PLAIN_REMARK)
    if introduced and not any(gate.opens_with_its_verb(order.clause) for order in orders):
        guess = intents.guess(whole)  # "My sister says, photo 5 has to go"
        if first.intent == "hold" or (guess.intent == "hold" and guess.lead >= _HELD_LEAD):
            raise Question("unclear")
    if len(orders) > _MOST_REQUESTS:
        raise Question("unclear")
    for index, request in enumerate(found):
        if request in orders:
            _check_order(request, desk, confirmed=_is_confirmed(request, found[index + 1 :]))
        elif request.intent not in EDITS:
            _check_aside(request, [order for order in orders if order in found[:index]], desk)
    return [r for r in found if r in orders or _is_asked_too(r, last=r is found[-1])]


def _in_context(clauses: list[Clause], desk: Desk, intents: Intents) -> list[Request]:
    """Each clause with its intent, once it has what it leaves to the clauses beside it."""

    def classified(clause: Clause) -> Request:
        guess = intent_of(clause, desk, intents)
        return Request(clause, guess.intent, guess.lead)

    found = [classified(clause) for clause in clauses]
    for index, request in enumerate(found):
        if (source := _remark_for(index, found)) is not None:
            found[index], found[source] = _together(request, found[source], classified)
    # In "I undid that by accident, bring it back", what comes back is the change.
    undid = any(clause.has("undid") for clause in clauses)
    return [
        replace(r, intent="redo")
        if undid and r.intent == "undo" and not r.clause.verb.of("undo")
        else r
        for r in found
    ]


def _together(
    request: Request, remark: Request, classified: Callable[[Clause], Request]
) -> tuple[Request, Request]:
    """A request and the remark that it leans on, each read in the light of the other."""
    says_more = remark.intent in EDITS and remark.intent != "remove"
    if says_more and not remark.clause.has("not") and _repeats(request, remark):
        return replace(request, intent=remark.intent), remark
    clause = context.resolved(request.clause, remark.clause)
    meant = request if clause is request.clause else classified(clause)
    if meant.intent not in EDITS:
        if meant.intent in LOOKS and _is_put_forward(request.clause):
            return meant, remark
        return replace(request, intent="unsure") if request.intent in EDITS else request, remark
    if meant.intent == "erase" and remark.clause.has("person") and not remark.clause.has(*TEXTS):
        return replace(request, intent="unsure"), remark  # "That is not Ana, remove her name"
    if meant.intent == "place":
        clause = context.with_target(clause, remark.clause)
    elif meant.intent == "rebuild":
        clause = context.with_length(clause, remark.clause)
    leans = clause is not request.clause
    added = request.clause.words[0].of("and", "then") and remark.intent != meant.intent
    if leans and remark.intent in (*EDITS, "unsure") and not added:
        remark = replace(remark, intent="remark")
    adrift = not leans and bool(clause.mentioning("it", "those"))
    return replace(
        meant, clause=clause, adrift=adrift and not context.names_something(clause)
    ), remark


def _remark_for(index: int, found: list[Request]) -> int | None:
    """The clause that says what the request at `index` is about."""
    request = found[index]
    points = index and request.clause.mentioning("it", "those") and not request.clause.has("copula")
    if not (request.intent in EDITS or points or _is_put_forward(request.clause)):
        return None
    for other in chain(reversed(range(index)), range(index + 1, len(found))):
        clause, intent = found[other].clause, found[other].intent
        acts = intent in (*EDITS, "show") and (other > index or _is_put_forward(clause))
        # "I want to edit page 6, unlock it" says one thing twice.
        twice = intent == request.intent and (
            intent == "rebuild" or (clause.wished and request.clause.words[0].text == ",")
        )
        if (acts and not twice) or clause.opening.of("find"):
            return None  # what it did or showed is the focus
        if context.names_something(clause):
            return other
    return None


def _is_put_forward(clause: Clause) -> bool:
    return clause.commanded or clause.wished or clause.opening.of("find") or clause.asks


def _repeats(request: Request, other: Request) -> bool:
    alike = request.intent == other.intent or any(
        {request.intent, other.intent} <= a for a in _ALIKE
    )
    separate = request.clause.words[0].of("and", "then") and other.clause.commanded
    if request.intent == "unsure":  # too few words to tell: "…, please move"
        alike = gate.bears_out(request.clause, other.intent) and not request.clause.strangers
    elif request.clause.commanded and other.intent not in (request.intent, "place"):
        return False
    return alike and context.adds_nothing(request.clause) and not separate


def _without_repeats(orders: list[Request]) -> list[Request]:
    """ "That was a mistake, take it back" is one request, and "it's too small there" is none."""
    ordered = [order for order in orders if order.clause.commanded]
    kept: list[Request] = []
    for order in orders:
        clause = order.clause
        placed_only = (
            all(m.roles and m.kind == "pages" for m in clause.mentions) and order.intent == "remove"
        )
        is_reason = not clause.commanded and (context.adds_nothing(clause) or placed_only)
        if is_reason and ordered and not (clause.words[0].of("and", "then") and kept):
            continue
        if not (kept and _repeats(order, kept[-1])):
            kept.append(order)
    return kept


def _is_confirmed(request: Request, later: list[Request]) -> bool:
    """ "Is there room for 27 on page 2? Put it there." """
    return any(other.clause.commanded and _repeats(other, request) for other in later)


def _question(found: list[Request]) -> list[Request]:
    """A message without an edit gets one answer."""
    searches = any(request.intent == "search" for request in found)
    if found[-1].intent == "search" and found[-1].clause.opening.of("find"):
        return []
    for request in reversed(found):
        # In "I took one of a red door, can you find it?", the question is part of the search.
        stands = request.lead >= _HELD_LEAD and not (
            request.clause.mentions
            and context.adds_nothing(request.clause)
            and not request.clause.has("book")
        )
        if request.intent in LOOKS and (stands or not searches):
            return [request]
    for request in found:
        if request.intent in ("hold", "other", "unsure") and gate.has_an_anchor(request.clause):
            return [request]
    last = found[-1]
    if last.intent == "search" and (_is_put_forward(last.clause) or last.clause.has("photos")):
        return []
    spoken = [r for r in found if r.intent != "search" and (r.clause.firm or r.intent == "help")]
    return spoken[-1:] or ([] if any(r.intent == "search" for r in found) else [last])


def _is_asked_too(request: Request, last: bool) -> bool:
    if request.intent == "search":
        return request.clause.opening.of("find")
    return request.intent in LOOKS and (
        request.clause.opening.of("find") or (last and request.clause.asks)
    )


def _check_order(order: Request, desk: Desk, confirmed: bool) -> None:
    clause, intent = order.clause, order.intent
    if gate.is_negated(clause, intent, order.lead):
        raise Question("negated")
    if gate.is_doubtful(clause, intent, order.lead, confirmed):
        raise Question("unclear")
    if intent not in _FREE_WORDED and gate.names_something_else(clause, intent, order.lead):
        raise desk.refusal("unsupported")
    if order.adrift and intent not in ("undo", "redo", "theme", "size", "rebuild", "export"):
        raise Question("photos")


def _check_aside(aside: Request, earlier: list[Request], desk: Desk) -> None:
    """A clause that is not carried out must not take back, or limit, those that are."""
    clause = aside.clause
    if any(word.of("because") and not word.of("after_comma") for word in clause.words[:2]):
        return
    if clause.has("if") and (earlier or not all(w.of("if", "not", *OPENERS) for w in clause.words)):
        raise Question("unclear")
    if clause.commanded and clause.has("not") and (earlier or not context.names_something(clause)):
        raise Question("negated")
    if clause.commanded and aside.intent == "other":
        raise desk.refusal("unsupported")
    wanted = clause.commanded or clause.wished or context.names_something(clause)
    if aside.intent == "unsure" and wanted and (earlier or clause.commanded):
        raise Question("unclear")
    if not earlier:
        if clause.opening.of("person") and aside.intent != "remark" and not clause.mentions:
            raise Question("unclear")  # "Omri thinks, …"
        forbids = any(word.of("not") and not word.of("nay") for word in clause.words)
        if forbids and all(word.of("not", "small", *OPENERS) for word in clause.words):
            raise Question("negated")  # "Do not, whatever happens, delete page 2"
        return
    if any(word.of("doubt") for word in clause.words[:2]) or aside.intent == "retract":
        raise Question("unclear")
    supposed = clause.opening.of("ask") or not _is_put_forward(earlier[-1].clause)
    if clause.asks and supposed and aside.intent not in LOOKS:
        raise Question("unclear")  # "…, what would happen?"
    if aside.intent == "hold" and earlier[-1].intent not in _PROTECTIVE:
        raise Question("unclear")
