"""Which layouts suit a page. The same for every theme, so that changing it moves no photo."""

from collections.abc import Sequence

import numpy as np

from pliego._album.cropping import faces_are_safe, most_crop, ppi, window
from pliego._album.geometry import content_box, edge_frame, page_scale, spread_frame
from pliego._album.layouts import EDGE, FILL, PHOTO, trees
from pliego._album.model import Page
from pliego._album.scoring import facts, layout_costs
from pliego._album.selection import appeal
from pliego._album.sizes import BLEED, LOWEST_PPI, Rect, Size
from pliego._album.source import PANORAMA_ASPECT, BookPhoto, Photos
from pliego._album.themes import THEMES

_HEADING_HEIGHT = 27.0
_MOST_CROP_TO_FILL = 0.26  # a 4:3 photo may fill a square page
_OFFERED = 12


def planning_box(size: Size, *, titled: bool) -> Rect:
    box = content_box(THEMES["classic"], size, left=True)
    return box._replace(height=box.height - titled * _HEADING_HEIGHT * page_scale(size))


def weights(photos: Sequence[BookPhoto]) -> list[float]:
    """How much area each deserves beside the others."""
    return [float(np.exp(2.0 * appeal(photo))) for photo in photos]


def ranked(page: Page, photos: Photos, size: Size, *, every: bool = False) -> list[str]:
    """The page's good layouts, or every one, best first."""
    shown = [photos[number] for number in page.photos]
    if len(shown) <= 1:
        return [PHOTO, EDGE, FILL] if shown else [""]
    box = planning_box(size, titled=bool(page.title or page.subtitle))
    costs = layout_costs(facts(shown, weights(shown)), [0], len(shown), box)[:, 0]
    order = [trees(len(shown))[index] for index in np.argsort(costs, kind="stable")]
    return order if every else order[:_OFFERED]


def hero_layout(photo: BookPhoto, size: Size, *, may_fill: bool) -> str:
    """The boldest layout that a photo alone on a page can bear."""
    page = Rect(0, 0, *size)
    if may_fill and _bears(photo, page.grown(BLEED), [page]):
        return FILL
    frames = [edge_frame(photo, size, left=left) for left in (True, False)]
    return EDGE if all(_bears(photo, frame, [page]) for frame in frames) else PHOTO


def fullest_layout(photo: BookPhoto, size: Size) -> str:
    """For a photo that somebody wants as large as can be: any crop that spares its faces."""
    page = Rect(0, 0, *size)
    for layout, frames in (
        (FILL, [page.grown(BLEED)]),
        (EDGE, [edge_frame(photo, size, left=left) for left in (True, False)]),
    ):
        if all(is_sharp(photo, frame) and faces_are_safe(photo, frame, [page]) for frame in frames):
            return layout
    return PHOTO


def is_sharp(photo: BookPhoto, frame: Rect) -> bool:
    return ppi(photo, frame, window(photo, frame.aspect)) >= LOWEST_PPI


def suits_a_spread(photo: BookPhoto, size: Size) -> bool:
    """A panorama with the pixels for it, and nothing that matters in the fold."""
    page, frame = Rect(0, 0, *size), spread_frame(photo, size)
    wide = photo.width / photo.height >= PANORAMA_ASPECT and frame.width > 2 * size.width
    in_the_fold = photo.subject_in_middle or photo.unmarked_people
    return wide and not in_the_fold and _bears(photo, frame, [page, page.moved(size.width)])


def _bears(photo: BookPhoto, frame: Rect, pages: list[Rect]) -> bool:
    whole_enough = 1 - window(photo, frame.aspect).area <= most_crop(photo, _MOST_CROP_TO_FILL)
    return whole_enough and is_sharp(photo, frame) and faces_are_safe(photo, frame, pages)
