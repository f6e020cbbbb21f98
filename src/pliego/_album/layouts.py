"""The ways to cut a page for photos that stay in order, and the frames that each gives.

A layout is a slicing tree, written with `.` for a photo, `h(...)` for parts side by side and
`v(...)` for parts stacked: `v(.h(..))` is one photo above a pair. The photos' own shapes decide
where the cuts fall. A single photo can also reach the page's edges, as `EDGE` or `FILL`.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from statistics import median

from pliego._album.cropping import must_keep, ppi, window
from pliego._album.sizes import LOWEST_PPI, Rect
from pliego._album.source import BookPhoto

PHOTO = "."
EDGE = "edge"
"""From edge to edge one way, with paper left the other way."""
FILL = "fill"
"""The whole page."""

MAX_CROP = 0.17  # a 3:2 photo becomes 5:4. Past that the block keeps its shape and leaves paper.
_MAX_DEPTH = 3  # deeper trees look like rubble
_FREE_FORM_UP_TO = 6  # more photos than this only look tidy in rows or columns
_SMALLEST_SIDE = 20.0


@cache
def trees(count: int) -> tuple[str, ...]:
    """Every layout for that many photos."""
    if count == 1:
        return (PHOTO,)
    depth = _MAX_DEPTH if count <= _FREE_FORM_UP_TO else 2
    return (*_trees(count, "v", depth), *_trees(count, "h", depth))


@cache
def parts(tree: str) -> tuple[tuple[str, int], ...]:
    """The parts of a cut, each with the number of photos before it."""
    found, depth, start = [], 0, 2
    for index in range(2, len(tree) - 1):
        depth += {"(": 1, ")": -1}.get(tree[index], 0)
        if depth == 0 and tree[index] in ".)":
            found.append((tree[start : index + 1], tree[:start].count(PHOTO)))
            start = index + 1
    return tuple(found)


def rows(tree: str) -> int:
    """The most photos that lie above one another."""
    if not tree.endswith(")"):
        return 1
    inner = [rows(part) for part, _ in parts(tree)]
    return sum(inner) if tree[0] == "v" else max(inner)


def arrange(
    tree: str, photos: Sequence[BookPhoto], box: Rect, gap: tuple[float, float], *, may_crop: bool
) -> list[Rect]:
    """A frame for each photo, `gap` apart across and down.

    The block fills the box if a small crop, the same for every photo, is enough. It is never
    larger than the photos have pixels for.
    """
    natural = [photo.width / photo.height for photo in photos]
    stretch = _stretch(tree, natural, box, gap) if may_crop else 1.0
    axis = 1 if stretch > 1 else 0
    kept = min(stretch, 1 / stretch)
    if kept < 1 - MAX_CROP or any(must_keep(photo)[axis] > kept for photo in photos):
        stretch = 1.0
    aspects = [aspect * stretch for aspect in natural]
    frames = _block(tree, aspects, box, gap)
    room = [min(1.0, _room(photo, frame)) for photo, frame in zip(photos, frames, strict=True)]
    # One tiny file must not shrink its neighbours with it, so it shrinks in its own cell.
    scale = max(min(room), 0.7 * median(room))
    if scale < 1:
        width = max(frame.right for frame in frames) - frames[0].x
        height = max(frame.bottom for frame in frames) - frames[0].y
        frames = _block(tree, aspects, box.centred(width * scale, height * scale), gap)
    if min(min(frame.width, frame.height) for frame in frames) <= 0:
        frames = _block(tree, [1.0] * len(photos), box, (0.0, 0.0))  # the gaps ate a sliver
        frames = [frame.fitted(aspect) for frame, aspect in zip(frames, natural, strict=True)]
    return [_shrunk(photo, frame) for photo, frame in zip(photos, frames, strict=True)]


def _trees(count: int, cut: str, depth: int) -> Iterator[str]:
    if count == 1:
        yield PHOTO
    elif depth:
        other = "h" if cut == "v" else "v"
        for counts in _splits(count):
            if 1 < len(counts) <= 4:
                for chosen in product(*(tuple(_trees(n, other, depth - 1)) for n in counts)):
                    yield f"{cut}({''.join(chosen)})"


def _splits(count: int) -> Iterator[tuple[int, ...]]:
    yield (count,)
    for first in range(1, count):
        for rest in _splits(count - first):
            yield (first, *rest)


def _relation(tree: str, aspects: Sequence[float], gap: tuple[float, float]) -> tuple[float, float]:
    """`slope` and `offset` such that the block's width is `slope * height + offset`."""
    if tree == PHOTO:
        return aspects[0], 0.0
    inner = [_relation(part, aspects[before:], gap) for part, before in parts(tree)]
    if tree[0] == "h":
        return sum(s for s, _ in inner), sum(o for _, o in inner) + gap[0] * (len(inner) - 1)
    slope = 1 / sum(1 / s for s, _ in inner)
    return slope, slope * (sum(o / s for s, o in inner) - gap[1] * (len(inner) - 1))


def _stretch(tree: str, aspects: Sequence[float], box: Rect, gap: tuple[float, float]) -> float:
    """By how much every photo must widen for the block to have the shape of the box."""
    stretch = 1.0
    for _ in range(8):  # only the gaps keep this from being exact at once
        slope, offset = _relation(tree, [aspect * stretch for aspect in aspects], gap)
        stretch *= min(max((box.width - offset) / (slope * box.height), 0.5), 2.0)
    return stretch


def _block(tree: str, aspects: Sequence[float], box: Rect, gap: tuple[float, float]) -> list[Rect]:
    slope, offset = _relation(tree, aspects, gap)
    height = min(box.height, (box.width - offset) / slope)
    return list(_cut(tree, aspects, box.centred(slope * height + offset, height), gap))


def _cut(
    tree: str, aspects: Sequence[float], box: Rect, gap: tuple[float, float]
) -> Iterator[Rect]:
    if tree == PHOTO:
        yield box
        return
    x, y = box.x, box.y
    for part, before in parts(tree):
        slope, offset = _relation(part, aspects[before:], gap)
        if tree[0] == "h":
            cell = Rect(x, y, slope * box.height + offset, box.height)
            x = cell.right + gap[0]
        else:
            cell = Rect(x, y, box.width, (box.width - offset) / slope)
            y = cell.bottom + gap[1]
        yield from _cut(part, aspects[before:], cell, gap)


def _room(photo: BookPhoto, frame: Rect) -> float:
    """How many times larger the frame could be. A file too small to see is enlarged anyway."""
    if min(frame.width, frame.height) <= 0:
        return 1.0
    worth = ppi(photo, frame, window(photo, frame.aspect)) / LOWEST_PPI
    return max(worth, _SMALLEST_SIDE / max(frame.width, frame.height))


def _shrunk(photo: BookPhoto, frame: Rect) -> Rect:
    scale = min(1.0, _room(photo, frame))
    return frame.centred(frame.width * scale, frame.height * scale)
