"""The dig's operations as tools for a language model. None of them can change the library."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from pydantic_ai import ModelRetry, RunContext

from pliego._errors import PliegoError
from pliego._library.photos import photos_by_id
from pliego._library.store import Library
from pliego._search import filters
from pliego._search.agent import Agent, Errand
from pliego._search.dig import Dig, Rows
from pliego._search.query import Query
from pliego._search.understanding import understand

_AT_ONCE = 12
_LISTED = 24
_TEXT_CHARS = 400
_NETS = {"wider": 0.015, "same": 0.06, "narrower": 0.25}

Phrase = Annotated[str, Field(min_length=1, max_length=200)]
SomeIds = Annotated[list[int], Field(min_length=1, max_length=_AT_ONCE)]


@dataclass(frozen=True, slots=True)
class Corrections:
    add: list[int]
    drop: list[int]


@dataclass(slots=True)
class Workbench:
    """What one dig's tools share."""

    library: Library
    agent: Agent
    errand: Errand
    deadline: float
    dig: Dig | None = None
    rounds: int = 0
    examined: set[int] = field(default_factory=set)
    """Photos that the model has read about. It may overrule the verdict only on those."""

    def opened(self) -> Dig:
        if self.dig is None:
            raise ModelRetry("Call `search` first.")
        return self.dig

    def rows(self, ids: Sequence[int]) -> Rows:
        known = {photo_id: row for row, photo_id in enumerate(self.opened().ids.tolist())}
        if strangers := [photo_id for photo_id in ids if photo_id not in known]:
            raise ModelRetry(f"These are not photos of this search: {strangers[:_AT_ONCE]}.")
        return np.array([known[photo_id] for photo_id in dict.fromkeys(ids)], np.intp)

    def standing(self, rows: Rows) -> str:
        dig = self.opened()
        matching = dig.matching(rows)
        report = {"match": dig.ids[rows[matching]], "no_match": dig.ids[rows[~matching]]}
        total = {"matches_in_all": len(dig.matches())}
        return _compact({name: ids.tolist() for name, ids in report.items()} | total)


def search(
    ctx: RunContext[Workbench],
    shows: Phrase | None = None,
    without: Annotated[Sequence[Phrase], Field(max_length=8)] = (),
    only: Phrase | None = None,
) -> str:
    """Start over, and list the likeliest photos. With no arguments, it uses the request.

    Args:
        shows: What must be visible, in plain English.
        without: What must not be visible, such as "people".
        only: A further filter on person, date, place, orientation or rating.
    """
    bench = ctx.deps
    query, scope = bench.errand.query, bench.errand.scope
    if shows or without:
        if (query.subject and not shows) or (query.exclusions and not without):
            raise ModelRetry(
                "Give both `shows` and `without`, so that none of the request is lost."
            )
        query = Query(query.request, "en", subject=shows, exclusions=tuple(without))
    if only:
        scope = _narrowed(bench, only)
    bench.dig = dig = bench.agent.open(replace(bench.errand, query=query, scope=scope))
    bench.rounds += 1
    return bench.standing(np.argsort(-dig.evidence.chances(), kind="stable")[:_LISTED])


def read(ctx: RunContext[Workbench], ids: SomeIds) -> str:
    """The captions and descriptions of these photos."""
    bench = ctx.deps
    checked = bench.opened().ids[bench.rows(ids)].tolist()
    texts = {
        photo.id: " ".join(filter(None, (photo.caption, photo.description)))[:_TEXT_CHARS]
        for photo in photos_by_id(bench.library, checked)
    }
    bench.examined.update(photo_id for photo_id, text in texts.items() if text)
    return _compact(texts)


def look(ctx: RunContext[Workbench], ids: SomeIds) -> str:
    """Have a vision model check these photos against the search."""
    return _verify(ctx.deps, ctx.deps.rows(ids))


def refine(ctx: RunContext[Workbench], net: Literal["wider", "same", "narrower"] = "same") -> str:
    """Check the next most doubtful photos. Go wider when matches may have been missed."""
    bench = ctx.deps
    bench.rounds += 1
    return _verify(bench, bench.opened().search(_NETS[net], _AT_ONCE))


def finish(
    ctx: RunContext[Workbench], add: Sequence[int] = (), drop: Sequence[int] = ()
) -> Corrections:
    """Return the matches. Name only photos whose verdict you found wrong by reading."""
    bench = ctx.deps
    bench.rows([*add, *drop])
    if unread := sorted({*add, *drop} - bench.examined):
        raise ModelRetry(f"You have no text about these, so leave them be: {unread[:_AT_ONCE]}.")
    return Corrections([id_ for id_ in dict.fromkeys(add) if id_ not in drop], list(drop))


def _verify(bench: Workbench, rows: Rows) -> str:
    if len(rows) and bench.opened().evidence.questions:
        bench.opened().verify(rows, bench.deadline)
    return bench.standing(rows)


def _narrowed(bench: Workbench, only: str) -> list[int]:
    """A model can narrow the user's filters, and never widen them."""
    try:
        asked = understand(bench.library, only, None, bench.errand.query.language)
    except PliegoError as error:
        raise ModelRetry(str(error)) from error
    passing = set(filters.matching_ids(bench.library, asked, None, bench.errand.scope))
    scope = [photo_id for photo_id in bench.errand.scope if photo_id in passing]
    if not asked.filters or not bench.agent.searchable(scope):
        raise ModelRetry("`only` is no filter that any photo passes. Leave it out.")
    return scope


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
