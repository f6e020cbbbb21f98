"""Which photos go into the book, and why the others do not."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from heapq import heapify, heappop, heappush
from typing import NamedTuple

import numpy as np

from pliego._album.model import Book
from pliego._album.source import BookPhoto
from pliego._album.timeline import Moment
from pliego._language import LANGUAGES, fold, words

_FEWEST_PIXELS = 320 * 240  # at 150 ppi, smaller files are smaller than a stamp
_FEWEST_FOR_A_PERSON = 200 * 150  # 34 mm wide at 150 ppi
_SAME_SCENE_S = 120.0


class Selection(NamedTuple):
    chosen: list[Moment]
    """In order of time."""
    passed_over: dict[int, str]


def appeal(photo: BookPhoto) -> float:
    """How much a photo deserves room: quality, subject, composition and its owner's opinion."""
    quality = 0.5 if photo.quality is None else photo.quality
    stars = (photo.rating - 2.5) * 0.14 if photo.rating and photo.rating > 0 else 0.0
    subject = 0.5 * (photo.subject.interest - 0.5)
    noted = 0.08 * bool(photo.people) + 0.03 * bool(photo.caption)
    return 0.65 * quality + 0.35 * photo.boldness + subject + stars + noted


def flaws(photos: Collection[BookPhoto]) -> dict[int, str]:
    """By number, why a photo does not belong in any book."""
    # In an album of old scans everything is soft, and it is still the album.
    crisp = float(np.quantile([photo.sharpness or 0.0 for photo in photos] or [0.0], 0.9))
    largest = max((photo.width * photo.height for photo in photos), default=0)
    # Likewise a book of old letters or of a child's schoolwork.
    about_papers = sum(bool(photo.subject.paperwork) for photo in photos) > 0.75 * len(photos)
    minimal = sum(photo.featureless for photo in photos) > 0.75 * len(photos)
    found = {}
    for photo in photos:
        loved = (photo.rating or 0) >= 4
        if photo.rating == -1:
            flaw = "rejected"
        elif photo.screenshot:
            flaw = "screenshot"
        elif kind := _named_paperwork(photo):
            flaw = kind
        elif photo.subject.paperwork and not (about_papers or loved or photo.people):
            flaw = photo.subject.paperwork
        elif _shows_nothing(photo) and not (minimal or loved):
            flaw = "featureless"
        elif photo.blurred and (photo.sharpness or 0.0) < 0.7 * crisp and not loved:
            flaw = "blurred"
        elif photo.width * photo.height < min(_FEWEST_PIXELS, largest / 2):
            flaw = "small"
        else:
            continue
        found[photo.number or 0] = flaw
    return found


def usable(moments: Sequence[Moment], book: Book, settled: Collection[int]) -> Selection:
    """Everything that could go in: no flaws, one frame of each burst, and whoever is missing.

    `settled` photos are in the book whatever happens, and stand for their bursts.
    """
    out = flaws([moment.photo for moment in moments])
    out |= {number: "never" for number, mark in book.marks.items() if mark == "never"}
    bursts = defaultdict(list)
    for moment in moments:
        if moment.photo.burst is not None and (
            moment.number not in out or moment.number in settled
        ):
            bursts[moment.photo.burst].append(moment)
    for frames in bursts.values():
        best = max(
            frames,
            key=lambda m: (m.number in settled, bool(m.photo.best_of_burst), appeal(m.photo)),
        )
        out |= {frame.number: "burst" for frame in frames if frame is not best}
    for number in settled:
        out.pop(number, None)
    seen = {name for m in moments if m.number not in out for name in m.photo.people}
    # Better a second frame or a soft picture of somebody than none at all.
    spare = [m for m in moments if out.get(m.number) in ("burst", "blurred", "small")]
    for moment in sorted(spare, key=lambda m: (out[m.number] != "burst", -appeal(m.photo))):
        pixels = moment.photo.width * moment.photo.height
        if pixels >= _FEWEST_FOR_A_PERSON and not seen.issuperset(moment.photo.people):
            seen.update(moment.photo.people)
            del out[moment.number]
    return Selection([moment for moment in moments if moment.number not in out], out)


def shortlist(
    pool: Sequence[Moment], settled: Collection[int], wanted: int, at_most: int
) -> set[int]:
    """About `wanted` photos of the pool, and up to `at_most` to show every person and day.

    Days share the rest by the square root of their size, so that a busy day cannot swamp the book.
    """
    chosen = {moment.number for moment in pool if moment.number in settled}
    seen = {name for moment in pool if moment.number in chosen for name in moment.photo.people}
    for name in sorted({name for moment in pool for name in moment.photo.people}):
        if name not in seen and len(chosen) < at_most:
            showing = [moment for moment in pool if name in moment.photo.people]
            best = max(showing, key=lambda m: appeal(m.photo) + 0.1 * len({*m.photo.people} - seen))
            chosen.add(best.number)
            seen.update(best.photo.people)
    by_day = defaultdict(list)
    for moment in pool:
        by_day[moment.day].append(moment)
    days = list(by_day.values())
    turns = [_by_merit(day, chosen) for day in days]
    taken = [sum(moment.number in chosen for moment in day) for day in days]

    def claim(index: int) -> tuple[bool, float, int]:
        """Smallest first. Equal days take turns in an order that spreads over the calendar."""
        share = (taken[index] + 0.5) / math.sqrt(len(days[index]))
        return taken[index] > 0, share + 1e-6 * (index * 0.618034 % 1), index

    queue = [claim(index) for index in range(len(days))]
    heapify(queue)
    while queue and len(chosen) < (wanted if queue[0][0] else max(wanted, at_most)):
        index = heappop(queue)[-1]
        if (number := next(turns[index], None)) is not None:
            chosen.add(number)
            taken[index] += 1
            heappush(queue, claim(index))
    return chosen


def _by_merit(day: Sequence[Moment], chosen: Collection[int]) -> Iterator[int]:
    """A day's other photos, best first, each marked down for being close to one already chosen."""
    merit = np.array([appeal(moment.photo) for moment in day])
    # Undated photos are taken to be a minute apart, in the album's order.
    times = np.array([60.0 * i if m.seconds is None else m.seconds for i, m in enumerate(day)])
    nearest = np.full(len(day), np.inf)
    waiting = [index for index, moment in enumerate(day) if moment.number in chosen]
    for _ in range(len(day) - len(waiting)):
        for index in waiting:
            merit[index] = -np.inf
            nearest = np.minimum(nearest, np.abs(times - times[index]))
        waiting = [int(np.argmax(merit - 0.35 / (1 + nearest / _SAME_SCENE_S)))]
        yield day[waiting[0]].number


def _shows_nothing(photo: BookPhoto) -> bool:
    """Stars at night are too fine for the miniature, so a tag or the vector has the last word."""
    return photo.featureless and not photo.people and photo.subject.interest <= 0.5


def _named_paperwork(photo: BookPhoto) -> str | None:
    """Whether the file's name, a keyword or the description calls it a screenshot or a receipt."""
    name = fold(re.sub(r"[\W\d_]+", " ", photo.file.stem))
    opening = (photo.description or "").strip().lower()
    keywords = [fold(keyword) for keyword in photo.keywords]
    for kind in ("screenshot", "receipt"):
        named, described = _signs(kind)
        if named.search(name) or any(map(named.fullmatch, keywords)) or described.search(opening):
            return kind
    return None


@cache
def _signs(kind: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    def any_of(terms: list[str]) -> str:
        return "|".join(re.escape(fold(re.sub(r"\W+", " ", term))) for term in terms)

    names = [term for language in LANGUAGES for term in words(language)["book"]["named"][kind]]
    signs = words("en")["book"]["described"]
    # "A receipt on a table" is one. "A man holding a receipt" is a photo of a man.
    lead_in = rf"(?:(?:{any_of(signs['lead_ins'])})\W+)*"
    return (
        re.compile(rf"\b(?:{any_of(names)})\b"),
        re.compile(rf"^{lead_in}(?:{any_of(signs[kind])})s?\b"),
    )
