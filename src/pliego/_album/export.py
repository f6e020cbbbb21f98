"""From a book to the files that a print shop, or a friend, gets."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from pliego._album.books import read
from pliego._album.pdf import Leaf, Picture, make_pdf
from pliego._album.preflight import Problem, Proof, problems
from pliego._album.printers import Wrap, profile_named
from pliego._album.sheets import Frame, Sheet
from pliego._album.sizes import MM_PER_INCH, Rect
from pliego._disk import whole_file
from pliego._errors import PliegoError
from pliego._library.albums import Album
from pliego._library.pictures import open_picture
from pliego._library.store import Library
from pliego._progress import Progress, Step, silent

_MOST_WORKERS = 4  # each holds a decoded original
_THICKEST_SPINE = 100.0
_ERRORS_NAMED = 10


@dataclass(frozen=True, slots=True)
class Export:
    files: tuple[Path, ...]
    pages: int
    """Inside the covers, blank ones included."""
    problems: tuple[Problem, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "files": [str(file) for file in self.files],
            "pages": self.pages,
            "problems": [problem.to_json() for problem in self.problems],
        }


def export(
    library: Library,
    album: Album,
    target: Path,
    *,
    profile: str = "book",
    spine_mm: float | None = None,
    language: str = "en",
    progress: Progress = silent,
) -> Export:
    """Write the PDF, or nothing. `spine_mm` is the shop's own figure, in place of our estimate."""
    saved, source = read(library, album)
    proof = Proof(saved.book, source, profile_named(profile))
    found = problems(proof, language)
    if errors := [problem.text for problem in found if problem.severity == "error"]:
        more = [f"(+{len(errors) - _ERRORS_NAMED})"] if len(errors) > _ERRORS_NAMED else []
        raise PliegoError("\n".join([*errors[:_ERRORS_NAMED], *more]))
    files = _files(proof, target, spine_mm)
    leaves = [leaf for part in files.values() for leaf in part]
    try:
        for path in files:
            _check_writable(path)
        with TemporaryDirectory(prefix="pliego-") as folder:
            pictures = iter(_pictures(proof, leaves, Path(folder), progress))
            made = [
                make_pdf(
                    part,
                    [next(pictures) for _ in part],
                    title=proof.covers.title or album.name,
                    language=saved.book.language,
                    has_covers=proof.profile.wrap is None,
                )
                for part in files.values()
            ]
            # Only now does anything appear beside the target, for a kill to leave behind.
            with ExitStack() as stack:
                for path, pdf in zip(files, made, strict=True):
                    pdf.write(stack.enter_context(whole_file(path)))
    except OSError as error:
        raise PliegoError(f"Cannot write {target}: {error.strerror or error}.") from error
    return Export(tuple(files), len(proof.pages), tuple(found))


def _check_writable(path: Path) -> None:
    """A slip of the shell's completion must not cost a photo, or any other file."""
    if path.is_dir():
        raise PliegoError(f"{path} is a folder. Name a file, such as {path / 'book.pdf'}.")
    if path.exists() and path.suffix.lower() != ".pdf":
        raise PliegoError(f"{path} exists and is not a PDF, so it is not overwritten.")
    path.parent.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=path.parent).close()


def _files(proof: Proof, target: Path, spine_mm: float | None) -> dict[Path, list[Leaf]]:
    profile, trim = proof.profile, proof.geometry.trim
    media = trim.grown(profile.bleed)
    pages = []
    for number, sheet in enumerate(proof.pages, 1):
        fold = 0.0 if profile.bleed_at_fold else profile.bleed
        paper = media._replace(x=media.x + fold * (number % 2), width=media.width - fold)
        pages.append(Leaf(sheet, trim, paper))
    if profile.wrap is None:
        if spine_mm is not None:
            raise PliegoError("This profile has no separate cover, so it takes no spine width.")
        front, back = (Leaf(s, trim, media) for s in (proof.covers.front(), proof.covers.back()))
        return {target: [front, *pages, back]}
    cover = _wrapped(proof, profile.wrap, spine_mm)
    return {target: pages, target.parent / f"{target.stem}-cover.pdf": [cover]}


def _wrapped(proof: Proof, wrap: Wrap, spine_mm: float | None) -> Leaf:
    spine = wrap.spine(len(proof.pages)) if spine_mm is None else spine_mm
    if not 0 <= spine <= _THICKEST_SPINE:
        raise PliegoError(f"The spine must be from 0 to {_THICKEST_SPINE:.0f} mm wide.")
    width, height = proof.geometry.size
    front, back, right = proof.covers.front(), proof.covers.back(), width + spine
    face = Rect(0, -wrap.reach, width + wrap.reach, height + 2 * wrap.reach)
    sheet = Sheet(
        paper=front.paper,
        shapes=tuple(shape.moved(right) for shape in front.shapes),
        frames=tuple(
            _bled(frame, proof.geometry.trim, face).moved(right) for frame in front.frames
        ),
        texts=(*back.texts, *(text.moved(right) for text in front.texts)),
    )
    trim = Rect(0, 0, 2 * width + spine, height)
    return Leaf(sheet, trim, trim.grown(wrap.reach), proof.covers.spine(spine))


def _bled(frame: Frame, trim: Rect, paper: Rect) -> Frame:
    """Each side that runs past the trim ends at the paper's edge."""
    rect = frame.rect
    left = paper.x if rect.x < trim.x else rect.x
    top = paper.y if rect.y < trim.y else rect.y
    right = paper.right if rect.right > trim.right else rect.right
    bottom = paper.bottom if rect.bottom > trim.bottom else rect.bottom
    return _reframed(frame, Rect(left, top, right - left, bottom - top))


def _reframed(frame: Frame, seen: Rect) -> Frame:
    """The photo stays where it is, so a larger frame's crop may reach beyond it."""
    crop = frame.crop
    across, down = crop.width / frame.width, crop.height / frame.height
    crop = crop.moved((seen.x - frame.x) * across, (seen.y - frame.y) * down)
    crop = crop.but(width=seen.width * across, height=seen.height * down)
    return frame.but(**seen._asdict(), crop=crop)


def _pictures(
    proof: Proof, leaves: Sequence[Leaf], folder: Path, progress: Progress
) -> list[list[Picture]]:
    def of_leaf(index: int) -> list[Picture]:
        leaf = leaves[index]
        frames = (_reframed(frame, frame.rect.within(leaf.media)) for frame in leaf.sheet.frames)
        return [_picture(proof, f, folder / f"{index}-{f.photo}.jpg") for f in frames]

    done: list[list[Picture]] = []
    progress(Step("export", 0, len(leaves)))
    pool = ThreadPoolExecutor(min(_MOST_WORKERS, os.cpu_count() or 1))
    try:
        for pictures in pool.map(of_leaf, range(len(leaves))):
            done.append(pictures)
            progress(Step("export", len(done), len(leaves)))
    finally:
        pool.shutdown(cancel_futures=True)
    return done


def _picture(proof: Proof, frame: Frame, path: Path) -> Picture:
    """The frame's part of the original, with no more pixels than the profile prints."""
    photo, crop, profile = proof.source.photos[frame.photo], frame.crop, proof.profile
    wanted = frame.width / MM_PER_INCH * profile.ppi / (crop.width * photo.width)
    try:
        whole = open_picture(photo.file, math.ceil(wanted * max(photo.width, photo.height)))
    except PliegoError as error:
        raise PliegoError(f"Photo {frame.photo}: {error}") from error
    if abs(whole.width / whole.height * photo.height / photo.width - 1) > 0.03:
        # The file was cropped or turned since it was imported. Better to crop than to squash.
        height = max(1, round(whole.width * photo.height / photo.width))
        whole = ImageOps.fit(whole, (whole.width, height))
    most = [math.floor(mm / MM_PER_INCH * profile.ppi) for mm in (frame.width, frame.height)]
    width = max(1, min(most[0], round(crop.width * whole.width)))
    height = max(1, min(most[1], round(crop.height * whole.height)))
    _cut(whole, round(crop.x * whole.width), round(crop.y * whole.height), width, height).save(
        path, "JPEG", quality=profile.jpeg_quality, subsampling=0 if profile.for_print else 2
    )
    return Picture(path, (width, height), frame.rect)


def _cut(whole: Image.Image, left: int, top: int, width: int, height: int) -> Image.Image:
    """That part of the picture, which is mirrored at its edges where it does not reach."""
    x, y = min(left, whole.width - width), min(top, whole.height - height)
    if min(x, y) >= 0 and max(left - x, top - y) <= 1:  # rounding alone may overshoot by a pixel
        return whole.crop((x, y, x + width, y + height))

    def mirrored(start: int, count: int, length: int) -> NDArray[np.intp]:
        at = np.arange(start, start + count) % (2 * length)
        return np.minimum(at, 2 * length - 1 - at)

    rows, columns = mirrored(top, height, whole.height), mirrored(left, width, whole.width)
    near = whole.crop((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1))
    return Image.fromarray(np.asarray(near)[rows - rows.min()][:, columns - columns.min()])
