"""The titles and dates that Pliego writes, in the book's language."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date
from functools import cache
from itertools import combinations

from babel import Locale
from babel.dates import format_date

from pliego._album.chapters import ANOTHER_JOURNEY
from pliego._album.model import Book
from pliego._album.source import Source
from pliego._album.timeline import Moment, in_order
from pliego._language import LANGUAGES, fold, say
from pliego._library.places import PlaceParts

_MOST = 0.75  # of a chapter's photos, for one or two places to name it
_SAME_JOURNEY_DAYS = 4  # a longer silence starts the count of days again
_DAYS_OF_A_JOURNEY = 45
_INITIALS = frozenset({"nyc", "nz", "uae", "uk", "usa"})


def book_title(name: str) -> str:
    """An album's name as it is, unless it is written like a folder's: "new-york_2019"."""
    if " " in name or not (name.islower() or "_" in name):
        return name
    words = [word for word in re.split(r"_|(?<!\d)-|-(?!\d)", name) if word]
    if len(words) < 2:
        return name
    return " ".join(w.upper() if w in _INITIALS else w[0].upper() + w[1:] for w in words)


def retitled(book: Book, source: Source, openers: Sequence[int]) -> Book:
    """Write the title and subtitle of the pages at these positions, except what people typed."""
    pages = list(book.pages)
    strays = _strays(book, source)
    starts = sorted({*openers, *(index for index, page in enumerate(pages) if page.title)} - strays)
    days = sorted({m.day for m in in_order(source.photos.values()) if m.day})
    previous, visited = "", set[str]()
    for start, end in zip(starts, [*starts[1:], len(pages)], strict=False):
        chapter = (pages[index] for index in range(start, end) if index not in strays)
        moments = in_order(source.photos[n] for page in chapter for n in page.photos)
        opening = next((page.photos for page in pages[start:end] if page.photos), ())
        place = _place(moments, opening, visited, book.language)
        title, subtitle = _heading(moments, "" if place == previous else place, days, book.language)
        if moments:
            previous = place
            visited = {areas[-1] for areas in _located(moments, book.language).values()}
        if start in openers and moments:
            texts = {"title": title, "subtitle": subtitle}
            kept = pages[start].typed
            pages[start] = pages[start].but(**{k: v for k, v in texts.items() if k not in kept})
    return book.but(pages=tuple(pages))


def dates(first: date, last: date, language: str, *, days: bool = True) -> str:
    """A date or a stretch, as short as the language writes it: "7–9 August 2016"."""

    def written(day: date, form: str) -> str:
        return format_date(day, say(language, f"book.date.{form}"), locale=language)

    whole = "day_month_year" if days else "month_year"
    if first.year != last.year:
        start, end = (written(day, whole) if days else str(day.year) for day in (first, last))
        return f"{start} – {end}"
    if first.month != last.month:
        return f"{written(first, 'day_month' if days else 'month')} – {written(last, whole)}"
    if days and first != last:
        return f"{written(first, 'day')}–{written(last, whole)}"
    return written(last, whole)


def _strays(book: Book, source: Source) -> set[int]:
    """The positions of locked pages that are out of the order of time, and so of any chapter."""
    rank = {m.number: i for i, m in enumerate(in_order(source.photos[n] for n in book.placed))}
    firsts = {i: min(map(rank.__getitem__, p.photos)) for i, p in enumerate(book.pages) if p.photos}
    free = [index for index in firsts if not book.pages[index].locked]

    def in_place(index: int) -> bool:
        at = bisect_left(free, index)
        around = [firsts[i] for i in (*free[max(0, at - 1) : at], index, *free[at : at + 1])]
        return around == sorted(around)

    return {index for index in firsts if book.pages[index].locked and not in_place(index)}


def _heading(
    moments: Sequence[Moment], place: str, album_days: Sequence[date], language: str
) -> tuple[str, str]:
    days = [moment.day for moment in moments if moment.day]
    if not days:
        return place or (say(language, "book.title.undated") if album_days else ""), ""
    first, last = min(days), max(days)
    when = dates(first, last, language, days=(last - first).days <= _DAYS_OF_A_JOURNEY)
    if place:
        return place, when
    begin, end = _journey(first, album_days)
    if last <= end and (begin, end) != (first, last) and (end - begin).days <= _DAYS_OF_A_JOURNEY:
        count = {"first": (first - begin).days + 1, "last": (last - begin).days + 1}
        return say(language, f"book.title.{'day' if first == last else 'days'}", **count), when
    months = dates(first, last, language, days=False)
    return months[0].upper() + months[1:], "" if when == months else when


def _journey(day: date, album_days: Sequence[date]) -> tuple[date, date]:
    """The first and last day of the run of days that holds this one."""
    begin = end = day
    for other in album_days:
        end = other if 0 < (other - end).days <= _SAME_JOURNEY_DAYS else end
    for other in reversed(album_days):
        begin = other if 0 < (begin - other).days <= _SAME_JOURNEY_DAYS else begin
    return begin, end


def _place(
    moments: Sequence[Moment], opening: Collection[int], visited: Collection[str], language: str
) -> str:
    """The smallest places that cover most of the chapter, and of the `opening` under the title.

    A country that the last chapter `visited` is no news, so its regions are named, or nothing.
    """
    located = _located(moments, language)
    if not located:
        return _country_of_folder(moments, language)
    # A day with no position may have been spent in any town, but abroad only on another journey.
    known_days = {moment.day for moment in moments if moment.number in located}
    known = sum(moment.day in known_days for moment in moments) / len(moments)
    away = {
        day
        for day in {moment.day for moment in moments} - known_days
        if day and all(other and abs(day - other) > ANOTHER_JOURNEY for other in known_days)
    }
    in_the_country = sum(moment.day not in away for moment in moments) / len(moments)
    levels = [(0, known, 2), (1, known, 2), (2, in_the_country, 2)]
    if all(areas[-1] in visited for areas in located.values()):
        levels[-1] = 1, float(known > 0.5), 3
    for level, sure, at_most in levels:
        names = [areas[level] for areas in located.values()]
        under = [located[number][level] for number in opening if number in located]
        if found := _covering(names, under, sure, at_most):
            *first, last = sorted(found, key=names.index)
            both = say(language, "book.title.both", first=", ".join(first), second=last)
            return both if first else last
    return ""


def _covering(names: Sequence[str], under: Sequence[str], sure: float, at_most: int) -> set[str]:
    """The fewest places that make up most of `names` and most of those `under` the title."""
    counts = Counter(names)
    likely = dict.fromkeys([*(name for name, _ in counts.most_common(at_most)), *under])
    for count in range(1, at_most + 1):
        for places in combinations(sorted(likely, key=counts.__getitem__, reverse=True), count):
            of_the_page = sum(name in places for name in under)
            of_the_chapter = sure * sum(counts[place] for place in places)
            if of_the_page >= _MOST * len(under) and of_the_chapter >= _MOST * len(names):
                return set(places)
    return set()


def _located(moments: Sequence[Moment], language: str) -> dict[int, tuple[str, str, str]]:
    index = LANGUAGES.index(language)
    return {m.number: _widening(m.photo.areas[index]) for m in moments if m.photo.areas}


def _widening(place: PlaceParts) -> tuple[str, str, str]:
    """Town, region and country. Where one is unknown, the next larger stands in."""
    country = place.country or place.region or place.town or ""
    region = place.region or country
    return place.town or region, region, country


def _country_of_folder(moments: Sequence[Moment], language: str) -> str:
    """Cameras without GPS leave one clue: a folder such as "2016 Iceland"."""
    folders = {fold(re.sub(r"[\W\d_]+", " ", m.photo.file.parent.name)).strip() for m in moments}
    codes = {_countries().get(folder) for folder in folders}
    code = codes.pop() if len(codes) == 1 else None
    return str(Locale(language).territories[code]) if code else ""


@cache
def _countries() -> dict[str, str]:
    return {
        fold(name): code
        for language in LANGUAGES
        for code, name in Locale(language).territories.items()
        if code.isalpha()
    }
