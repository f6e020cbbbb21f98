"""Tools that show photos. However many they find, the model reads one line."""

import re
from collections.abc import Sequence

from pydantic_ai import ModelRetry, RunContext, ToolReturn

from pliego._chat.tools.desk import LISTED, Desk, Handle, Selection, answer
from pliego._chat.turns import Card, Outcome, Shown
from pliego._language import fold
from pliego._library.photos import photos_by_id, photos_by_number
from pliego._search.result import Match

_MOST_CARDS = 500


def filter_photos(
    ctx: RunContext[Desk], words: str | None = None, within: Handle | None = None
) -> ToolReturn:
    """Look photos up by people, date, place, orientation, rating, or placed or not.

    Args:
        words: Omit to use the user's whole message. Otherwise, the part of it about the photos.
        within: An earlier result to narrow, only if the user points back at it.
    """
    return _search(ctx.deps, words, within, None)


def dig_photos(
    ctx: RunContext[Desk],
    words: str | None = None,
    within: Handle | None = None,
    like: int | None = None,
) -> ToolReturn:
    """Find photos by what is in them, or pick the best. Returns a checked list.

    Args:
        words: Omit to use the user's whole message. Otherwise, the part of it about the photos.
        within: An earlier result to narrow, only if the user points back at it.
        like: The number of a photo that the results should resemble.
    """
    return _search(ctx.deps, words, within, like)


def show_photos(
    ctx: RunContext[Desk], photos: Selection | None = None, pages: Sequence[int] = ()
) -> ToolReturn:
    """Show the user certain photos, or those that are on certain pages."""
    desk = ctx.deps
    if photos is not None or not pages:
        numbers = desk.numbers(photos or Selection())
        line = desk.say("about.here", photos=desk.named("photos", numbers))
    else:
        numbers = tuple(desk.on_pages(pages))
        key = "about.page" if numbers else "about.empty_page"
        line = desk.say(key, pages=desk.named("pages", pages), photos=desk.named("photos", numbers))
    found = photos_by_number(desk.library, desk.album.id, numbers)
    shown = Shown(
        handle=desk.keep(numbers),
        total=len(found),
        cards=tuple(Card(id=p.id, why=p.description or "") for p in found[:_MOST_CARDS]),
    )
    about = numbers if photos is not None and len(numbers) == 1 else ()
    return _listing(Outcome(say=line, shown=shown, photos=about, pages=tuple(pages)), numbers)


def _search(desk: Desk, words: str | None, within: int | None, like: int | None) -> ToolReturn:
    """Both routes are the one search engine, which takes the cheap one whenever it can."""
    if words and not any(_is_excerpt(words, said) for said in (desk.message, desk.resumed)):
        raise ModelRetry("`words` must be copied from the user's message, or left out.")
    if like is not None:
        numbers = desk.numbers(Selection(numbers=[like]))
        like = photos_by_number(desk.library, desk.album.id, numbers)[0].id
    result = desk.searcher.search(
        words or desk.message,
        desk.album,
        limit=_MOST_CARDS,
        within=None if within is None else desk.result(within),
        like=like,
        language=desk.language,
        on_preview=desk.on_preview,
        stop=desk.stop,
    )
    shown = Shown(
        handle=desk.transcript.keep_result(result.ids),
        total=len(result.ids),
        cards=_cards(result.matches),
        closest=_cards(result.closest),
        route=result.route,
        rounds=result.rounds,
    )
    first = photos_by_id(desk.library, result.ids[:LISTED], desk.album.id)
    outcome = Outcome(say=result.summary, shown=shown, economy=result.economy)
    return _listing(outcome, [photo.number for photo in first])


def _is_excerpt(words: str, message: str) -> bool:
    """Words may be left out, but none added, changed or moved."""
    remaining = iter(re.findall(r"\w+", fold(message)))
    return all(word in remaining for word in re.findall(r"\w+", fold(words)))


def _cards(matches: Sequence[Match]) -> tuple[Card, ...]:
    return tuple(Card(id=m.photo.id, why=m.why, similar=m.similar) for m in matches)


def _listing(outcome: Outcome, numbers: Sequence[int | None]) -> ToolReturn:
    shown = outcome.shown
    if shown is None or not shown.total:
        return answer(outcome)
    listed = ",".join(str(number) for number in numbers[:LISTED])
    more = ",…" if shown.total > LISTED else ""
    return answer(outcome, f"[result {shown.handle}, {shown.total} shown: {listed}{more}]")
