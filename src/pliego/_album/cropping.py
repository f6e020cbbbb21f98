"""Which part of a photo a frame shows."""

import math

from pliego._album.model import Crop
from pliego._album.sizes import MM_PER_INCH, SAFE, Rect
from pliego._album.source import BookPhoto

_WHOLE = Rect(0, 0, 1, 1)
_HEAD_ROOM = 0.3  # a tagged region is the face alone: hair and chin need this share more
_UPRIGHT_CENTRE = 0.45  # heads and skylines lie above the middle more often than below
_PEOPLE_CENTRE = 0.25  # feet can be spared
_MOST_CROP_OF_PEOPLE = 0.12  # enough for a 3:2 photo to fill an A4 page


def heads(photo: BookPhoto) -> Rect | None:
    """The smallest part of the photo, in shares, that holds every tagged face with its hair."""
    if not photo.faces:
        return None
    left = min(face.x - _HEAD_ROOM * face.width for face in photo.faces)
    top = min(face.y - _HEAD_ROOM * face.height for face in photo.faces)
    right = max(face.x + (1 + _HEAD_ROOM) * face.width for face in photo.faces)
    bottom = max(face.y + (1 + _HEAD_ROOM) * face.height for face in photo.faces)
    return Rect(left, top, right - left, bottom - top).within(_WHOLE)


def must_keep(photo: BookPhoto) -> tuple[float, float]:
    """The shares of the width and of the height that no automatic crop goes below."""
    region = heads(photo)
    return (region.width, region.height) if region else (0.0, 0.0)


def most_crop(photo: BookPhoto, usual: float) -> float:
    """For a photo that fills a page or a cover. Less where somebody might stand at the edge."""
    if len(photo.people) > len(photo.faces):
        return 0.05
    return _MOST_CROP_OF_PEOPLE if photo.unmarked_people else usual


def window(photo: BookPhoto, aspect: float, chosen: Crop | None = None) -> Rect:
    """The part of the photo, in shares, for a frame of that shape."""
    stretch = aspect * photo.height / photo.width
    width, height = min(1.0, stretch), min(1.0, 1 / stretch)
    if chosen:
        width, height = width / chosen.zoom, height / chosen.zoom
        x, y = chosen.x - width / 2, chosen.y - height / 2
    else:
        centre = _PEOPLE_CENTRE if photo.unmarked_people else _UPRIGHT_CENTRE
        x, y = 0.5 - width / 2, (1 - height) * centre
        if region := heads(photo):
            x = _covering(x, width, region.x, region.right)
            y = _covering(y, height, region.y, region.bottom)
    return Rect(min(max(x, 0.0), 1 - width), min(max(y, 0.0), 1 - height), width, height)


def ppi(photo: BookPhoto, frame: Rect, shown: Rect) -> float:
    return photo.width * shown.width * MM_PER_INCH / frame.width


def faces_on_page(photo: BookPhoto, frame: Rect, shown: Rect) -> list[Rect]:
    """Where the tagged faces land, whether or not the frame shows them."""
    across, down = frame.width / shown.width, frame.height / shown.height
    return [
        Rect(
            frame.x + (face.x - shown.x) * across,
            frame.y + (face.y - shown.y) * down,
            face.width * across,
            face.height * down,
        )
        for face in (Rect(*region).within(_WHOLE) for region in photo.faces)
    ]


def faces_are_safe(photo: BookPhoto, frame: Rect, pages: list[Rect]) -> bool:
    """Each face is whole, and on one of the pages clear of its edges and of the fold."""
    rooms = [page.grown(-SAFE).within(frame) for page in pages]
    return all(
        any(math.isclose(face.within(room).area, face.area) for room in rooms)
        for face in faces_on_page(photo, frame, window(photo, frame.aspect))
    )


def _covering(start: float, length: float, first: float, last: float) -> float:
    """Move a stretch halfway towards `first` to `last`, and as much more as covers it."""
    centred = (first + last - length) / 2
    if last - first > length:
        return centred
    return min(max((start + centred) / 2, last - length), first)
