"""A photo's pixels: upright, in sRGB, at the size asked."""

from contextlib import suppress
from pathlib import Path

from PIL import Image

from pliego._disk import whole_file
from pliego._errors import PliegoError
from pliego._library.decoding import decode
from pliego._library.photos import Photo
from pliego._library.store import Library

THUMBNAIL_SIDES = (320, 800, 1600)

_QUICK_PIXELS = 2_000_000
_MODEL_SIDE = 1000  # a JPEG of 12 megapixels decodes at a quarter of its size to just above this


def open_picture(path: Path, max_side: int | None = None) -> Image.Image:
    """The picture in RGB mode, never enlarged. JPEG files are reduced while they are decoded."""
    try:
        return decode(path, max_side).picture
    except PliegoError as error:
        raise PliegoError(f"Cannot read {path}: {error}") from error


def is_quick_to_open(is_jpeg: bool, size: tuple[int, int]) -> bool:
    """If not, the import leaves a thumbnail of 800 pixels, so that it is decoded only once."""
    return is_jpeg and size[0] * size[1] <= _QUICK_PIXELS


def for_models(library: Library, photo: Photo, side: int) -> Image.Image:
    """The picture for a model that squashes it to about `side` pixels square."""
    is_jpeg = photo.file.suffix.lower() in (".jpg", ".jpeg")
    quick = is_quick_to_open(is_jpeg, (photo.width, photo.height))
    if quick or (is_jpeg and 2 * side > THUMBNAIL_SIDES[1]):
        with suppress(PliegoError):  # a thumbnail stands in for an original on an unplugged disk
            return open_picture(photo.file, _MODEL_SIDE)
    return open_picture(thumbnail(library, photo, THUMBNAIL_SIDES[1]))


def thumbnail(library: Library, photo: Photo, side: int) -> Path:
    """A cached JPEG whose longer side is at most `side`, one of `THUMBNAIL_SIDES`.

    While the original is out of reach, the best cached size stands in.
    """
    if side not in THUMBNAIL_SIDES:
        raise PliegoError(f"Thumbnails come in sides of {THUMBNAIL_SIDES} pixels, not {side}.")
    wanted = thumbnail_path(library, photo.content_hash, side)
    if _is_cached(wanted):
        return wanted
    paths = {other: thumbnail_path(library, photo.content_hash, other) for other in THUMBNAIL_SIDES}
    cached = {other: path for other, path in paths.items() if _is_cached(path)}
    source = next((path for other, path in cached.items() if other > side), photo.file)
    try:
        picture = open_picture(source, side)
    except PliegoError:
        if cached:
            return cached[max(cached)]
        raise
    try:
        return save_thumbnail(library, photo.content_hash, side, picture)
    except OSError as error:
        raise PliegoError(f"Cannot write to {library.cache}: {error.strerror}.") from error


def thumbnail_path(library: Library, content_hash: str, side: int) -> Path:
    return library.cache / "thumbnails" / content_hash[:2] / f"{content_hash}-{side}.jpg"


def save_thumbnail(library: Library, content_hash: str, side: int, picture: Image.Image) -> Path:
    """Cache a picture that is already decoded."""
    if max(picture.size) > side:
        picture = picture.copy()
        picture.thumbnail((side, side), Image.Resampling.BICUBIC, reducing_gap=1.2)
    path = thumbnail_path(library, content_hash, side)
    with whole_file(path) as stream:
        picture.save(stream, "JPEG", quality=85)
    return path


def _is_cached(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0  # a power cut can leave an empty file
