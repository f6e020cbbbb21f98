"""Dates, ranges and relative times, each read into a token that holds its periods."""

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from pliego._search.query import Period
from pliego._search.understanding import periods
from pliego._search.understanding.grammar import Grammar
from pliego._search.understanding.tokens import Reading, Token, at, merge, rewrite

_DAYS_IN = {"day": 1, "week": 7, "weekend": 7, "month": 30.44, "year": 365.25}
# Seasons by whole months, in the northern hemisphere.
_YEARLY = {
    "spring": Period("03-01", "05-31"),
    "summer": Period("06-01", "08-31"),
    "autumn": Period("09-01", "11-30"),
    "winter": Period("12-01", "02-29"),
    "christmas": Period("12-24", "12-26"),
    "new_year": Period("12-31", "01-01"),
}


class _When(NamedTuple):
    end: int
    periods: list[Period]
    certain: bool = True
    """False for words that may just as well describe the picture: "winter", "may"."""


def read_dates(tokens: list[Token], grammar: Grammar, today: date) -> list[Token]:
    return rewrite(tokens, _Dates(tokens, grammar, today).read)


class _Dates:
    def __init__(self, tokens: list[Token], grammar: Grammar, today: date) -> None:
        self.tokens, self.grammar, self.today = tokens, grammar, today
        self._atom = cache(self._read_atom)  # ranges and lists come back to the same position

    def read(self, tokens: list[Token], i: int) -> Reading | None:
        start = self._end("taken", i)
        when = self._range(start) or self._plain(start, start > i) or self._open_ended(start)
        if when is None:
            return None
        first, last = when.periods[0].first, when.periods[-1].last
        if not when.periods[0].yearly:
            for rule, period in (
                ("onwards", Period(first, None)),
                ("backwards", Period(None, last)),
            ):
                if (end := self._end(rule, when.end)) > when.end:
                    when = _When(end, [period])
        end = self._end("trip_after", when.end)
        return end, [merge(tokens[i:end], "period", tuple(when.periods))]

    def _end(self, rule: str, i: int) -> int:
        return self.grammar.end(rule, self.tokens, i)

    def _introduced(self, i: int) -> _When | None:
        """A date, with or without the article before it."""
        return self._atom(i) or self._atom(self._end("date_article", i))

    def _plain(self, i: int, taken: bool) -> _When | None:
        if (when := self._atom(i)) and when.certain:
            return self._listed(when)
        start = self._end("during", i)
        if start == i or not (when := self._introduced(start)):
            return None
        is_month = self.grammar.named("months", self.tokens, start)
        if when.certain or is_month or taken or self._end("from_season", i) > i:
            return self._listed(when)
        return None

    def _listed(self, when: _When) -> _When:
        """ "June and July 2015": the year at the end counts for both."""
        start = self._end("date_list", when.end)
        if start == when.end or not when.periods[0].yearly:
            return when
        if not (following := self._introduced(self._end("during", start))):
            return when
        rest = self._listed(following)
        year = None if rest.periods[0].yearly else int((rest.periods[0].first or "")[:4])
        own = [p for old in when.periods for p in (periods.in_year(old, year) if year else [old])]
        return _When(rest.end, own + rest.periods)

    def _range(self, i: int) -> _When | None:
        between = self._end("between", i)
        start = max(between, self._end("range_from", i))
        left = self._introduced(start)
        day = None if left else self._day(self._end("date_article", start))
        if not (middle := left.end if left else day[0] if day else 0):
            return None
        after = self._end("and" if between > i else "range_to", middle)
        if after == middle and "-" not in at(self.tokens, middle).before:
            return None
        if not (right := self._introduced(after)):
            return None
        last = max(period.last or "" for period in right.periods)
        if day:
            first = f"{last[:-2]}{day[1]:02}"
        else:
            assert left is not None
            first = min(period.first or "" for period in left.periods)
        if len(first) < len(last):
            first = f"{int(last[:4]) - (first > last[5:])}-{first}"
        elif len(last) < len(first):
            last = f"{int(first[:4]) + (last < first[5:])}-{last}"
        if Period(first, last).yearly:
            return _When(right.end, [Period(first, last)])
        if first > last and left:
            first, last = right.periods[0].first or "", left.periods[-1].last or ""
        return _When(right.end, [Period(periods.real_day(first), periods.real_day(last))])

    def _open_ended(self, i: int) -> _When | None:
        start, side = max((self._end(s, i), s) for s in ("before", "after", "since", "until"))
        when = self._introduced(start) if start > i else None
        if when is None or (not when.certain and side != "since" and self._is_feast(start)):
            return None
        period = when.periods[0]
        if period.yearly:
            period = periods.latest(period, self.today, finished=False)
        first, last = period.first or "", period.last or ""
        sides = {
            "before": Period(None, periods.shifted(first, -1)),
            "after": Period(periods.shifted(last, 1), None),
            "since": Period(first, None),
            "until": Period(None, last),
        }
        return _When(when.end, [sides[side]])

    def _is_feast(self, i: int) -> bool:
        return not self.grammar.named("months", self.tokens, i)

    def _read_atom(self, i: int) -> _When | None:
        if at(self.tokens, i).kind != "word":
            return None
        readers = (self._numeric, self._relative, self._calendar, self._decade, self._part)
        found = [when for read in readers if (when := read(i))]
        if (year := self._year(i)) and not self._is_amount(i):
            found.append(_When(year[0], [periods.years(year[1], year[1])]))
        return max(found, key=lambda when: when.end, default=None)

    def _is_amount(self, i: int) -> bool:
        """ "Number 2015" and "2000 people" are no years."""
        crowd = self.tokens[i].key.endswith("00") and self.grammar.starts(
            "living", self.tokens, i + 1
        )
        return crowd or self.grammar.has("not_year", at(self.tokens, i - 1))

    def _year(self, i: int) -> tuple[int, int] | None:
        start = self._end("year_word", i)
        key = at(self.tokens, start).key
        if key.isdecimal() and int(key) in periods.YEARS and at(self.tokens, start + 1).key != "s":
            return start + 1, int(key)
        return None

    def _day(self, i: int) -> tuple[int, int] | None:
        token = at(self.tokens, i)
        day = 1 if self.grammar.has("first_day", token) else self.grammar.number(token)
        return (self._end("ordinal", i + 1), day) if day and day <= 31 else None

    def _numeric(self, i: int) -> _When | None:
        """2024-08-10, 10/8/2024, 2024-08 and 8/2024."""
        keys = [at(self.tokens, i + n).key for n in range(3)]
        if len(parts := re.split("[-/.]", keys[0])) == 3 and all(map(str.isdecimal, parts)):
            a, b, c = map(int, parts)
            year = c if c > 99 else c + (2000 if c <= self.today.year % 100 else 1900)
            readings = [(a, b, c)] if len(parts[0]) == 4 else [(year, b, a)]
            if len(parts[0]) < 4 and self.grammar.data["month_first_too"] and a != b:
                readings.append((year, a, b))
            days = []
            for reading in (r for r in readings if r[0] in periods.YEARS):
                with suppress(ValueError):
                    days.append(periods.days(date(*reading), date(*reading)))
            return _When(i + 1, days) if days else None
        joined = keys[0] + at(self.tokens, i + 1).before + keys[1]
        if found := re.fullmatch(r"((?:19|20)\d\d)-(0[1-9]|1[0-2])", joined):
            return _When(i + 2, periods.in_year(periods.whole_month(int(found[2])), int(found[1])))
        if found := re.fullmatch(r"(0?[1-9]|1[0-2])/((?:19|20)\d\d)", "".join(keys)):
            return _When(i + 3, periods.in_year(periods.whole_month(int(found[1])), int(found[2])))
        return None

    def _yearly(self, i: int) -> _When | None:
        """A month, day, season or feast, without its year."""
        day = self._day(i)
        start = self._end("date_of", day[0]) if day else i
        if month := self.grammar.named("months", self.tokens, start):
            end, number = month[0], int(month[1])
            last = None
            if not day and (day := self._day(self._end("date_article", end))):
                end = day[0]
                after = self._end("range_to", end)
                dashed = after > end or "-" in at(self.tokens, end).before
                last = self._day(after) if dashed else None
            if day is None:
                unsure = self.grammar.has("unsure_month", self.tokens[i])
                return _When(end, [periods.whole_month(number)], certain=not unsure)
            if last and self._yearly(last[0] - 1) is None:
                return _When(last[0], [Period(*(f"{number:02}-{d[1]:02}" for d in (day, last)))])
            if day[1] <= calendar.monthrange(periods.LEAP_YEAR, number)[1]:
                return _When(end, [Period(*[f"{number:02}-{day[1]:02}"] * 2)])
        for table in ("seasons", "holidays"):
            if found := self.grammar.named(table, self.tokens, i):
                return _When(found[0], [_YEARLY[found[1]]], certain=False)
        return None

    def _calendar(self, i: int) -> _When | None:
        if not (when := self._yearly(i)):
            return None
        start = self._end("date_of", when.end + (at(self.tokens, when.end).key == ","))
        for position in (when.end, start):
            if year := self._year(position):
                return _When(year[0], periods.in_year(when.periods[0], year[1]))
            unit = self._relative(position)
            if unit and (first := unit.periods[0].first or "").endswith("-01-01"):
                return _When(unit.end, periods.in_year(when.periods[0], int(first[:4])))
        return when

    def _decade(self, i: int) -> _When | None:
        end = self._end("decade", i)
        numbers = [n for token in self.tokens[i:end] if (n := self.grammar.number(token))]
        if not numbers or numbers[0] % 10 or not (numbers[0] < 100 or numbers[0] in periods.YEARS):
            return None
        year = numbers[0]
        if year < 100:
            year += 2000 if year <= self.today.year % 100 else 1900
        return _When(end, [periods.years(year, year + 9)])

    def _part(self, i: int) -> _When | None:
        """ "Early 2023" is its first third."""
        start, third = max((self._end(r, i), n) for n, r in enumerate(("early", "mid", "late")))
        if start == i or any(self._end(rule, start) > start for rule in ("early", "mid", "late")):
            return None
        if not (when := self._introduced(start)) or not when.certain:
            return None
        period = when.periods[0]
        if period.yearly:
            return when
        first, last = (date.fromisoformat(end or "") for end in (period.first, period.last))
        days = (last - first).days + 1
        begin, stop = (first + timedelta(days * n // 3) for n in (third, third + 1))
        if days >= int(_DAYS_IN["year"]):  # a third of a year is four whole months
            begin, stop = ((day + timedelta(15)).replace(day=1) for day in (begin, stop))
        return _When(when.end, [periods.days(begin, max(begin, stop - timedelta(1)))])

    def _relative(self, i: int) -> _When | None:
        """ "Yesterday", "last summer", "the past 3 weeks", "two years ago", in any word order."""
        for days_back, rule in enumerate(("today", "yesterday", "two_days_ago")):
            if (end := self._end(rule, i)) > i:
                day = self.today - timedelta(days_back)
                return _When(end, [periods.days(day, day)])
        position, sense = self._sense(i, ("this", "last", "past", "ago_before"))
        token = at(self.tokens, position)
        number = self.grammar.number(token)
        if number is not None or self.grammar.has("a", token):
            position += 1
            if not sense:
                position, sense = self._sense(position, ("past", "last"))
        unit = self.grammar.named("units", self.tokens, position)
        weekday = self.grammar.named("weekdays", self.tokens, position)
        yearly = None if unit or number else self._yearly(position)
        if not (named := unit or weekday or yearly):
            return None
        end, later = self._sense(named[0], ("last_after", "ago_after"))
        if not (sense := later.removesuffix("_after") or sense.removesuffix("_before")):
            return None
        if yearly:
            return _When(
                end, [periods.latest(yearly.periods[0], self.today, finished=sense != "this")]
            )
        if weekday:
            day = self.today - timedelta((self.today.isoweekday() - int(weekday[1]) - 1) % 7 + 1)
            return _When(end, [periods.days(day, day)])
        assert unit is not None
        if (number or 1) > (self.today.year - periods.YEARS[0]) * 365 / _DAYS_IN[unit[1]] or (
            unit[1] == "day" and number is None and sense != "ago"
        ):
            return None
        if sense == "past" or (sense != "ago" and number):
            first = self.today - timedelta(round((number or 1) * _DAYS_IN[unit[1]]))
            return _When(end, [periods.days(first, self.today)])
        return _When(
            end, [periods.unit_ago(unit[1], 0 if sense == "this" else number or 1, self.today)]
        )

    def _sense(self, i: int, rules: tuple[str, ...]) -> tuple[int, str]:
        end, rule = max((self._end(rule, i), rule) for rule in rules)
        return (end, rule) if end > i else (i, "")
