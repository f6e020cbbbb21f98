"""From the paths that someone names to the photos that are there."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from pliego._library.formats import HEAD_BYTES, Kind, identify, identify_file
from pliego._library.intake.sidecars import Sidecars, family_key, is_sidecar, name_key, stem_key
from pliego._library.limits import MAX_FILE_BYTES
from pliego._library.metadata import read_metadata

VIDEO = "it is a video"
LITTER = "it is a hidden or system file"
TOO_LARGE = f"it is larger than the limit of {MAX_FILE_BYTES // 1024**3} GB"
RAW_TWIN = "it is the raw twin of another photo"
_SPARE_SIDECAR = "it is a sidecar or album file with no photo of its own"
_NOT_A_PICTURE = "it is not a picture"

_LITTER = re.compile(
    r"""\..* | @eadir | @recycle | \#recycle | \#snapshot | @__thumb | __macosx | \$recycle\.bin
    | system[ ]volume[ ]information | lost\+found | (?:eh)?thumbs\.db | desktop\.ini | picasa\.ini
    | zbthumbnail\.info | icon\r | .*\.(?:lrdata|thm|aae)""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
# Only to tell a broken photo, which deserves a warning, from a document that lay beside it.
_PHOTO_NAME = re.compile(
    r".*\.(?:jpe?g|png|hei[cf]|hif|avif|webp|tiff?|gif|bmp|dng|cr[23w]|nef|arw|raf|orf|rw2|pef)",
    re.IGNORECASE,
)
_VIDEO_NAME = re.compile(r".*\.(?:mp4|mov|m4v|avi|mkv|webm|3gp|m2?ts|mpe?g|wmv|mp)", re.IGNORECASE)

Skip = Callable[[Path, str, bool], None]


@dataclass(frozen=True, slots=True)
class Shot:
    """A picture file with what belongs to it."""

    path: Path
    sidecars: tuple[Path, ...] = ()
    raw_twin: Path | None = None
    asked: bool = True  # False: only its sidecar or twin was named


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def refusal(name: str, head: bytes) -> tuple[str, bool] | None:
    """Why a file that starts like this is no photo, and whether that is routine."""
    kind = identify(head)
    if kind == "video" or (kind == "other" and _VIDEO_NAME.fullmatch(name)):
        return VIDEO, True
    if kind == "zip":
        return "it is an archive; name it in the import to unpack it", True
    if kind == "unsupported":
        return "its format is not supported; export it as JPEG or TIFF", False
    if kind == "other" and _PHOTO_NAME.fullmatch(name):
        return ("it is damaged, or not a picture" if head else "it is empty"), False
    return (_NOT_A_PICTURE, True) if kind == "other" else None


def natural_order(name: str) -> tuple[list[str], str]:
    """As a file manager sorts: IMG_9 before IMG_10, whatever the case."""
    parts = re.split(r"([0-9]+)", stem_key(name))
    return [part.zfill(30) if n % 2 else part for n, part in enumerate(parts)], name


class Scan:
    """Collects `shots` and `archives`, in an order that depends on names alone."""

    def __init__(self, home: Path, skip: Skip, unchanged: Callable[[Path], bool]) -> None:
        self.shots: list[Shot] = []
        self.archives: list[Path] = []
        self._home, self._skip, self._unchanged = home, skip, unchanged
        self._walked: set[Path] = set()

    def add(self, paths: Iterable[Path]) -> None:
        named: dict[Path, set[str]] = defaultdict(set)
        order: dict[Path, None] = {}
        folders = set()
        for path in paths:
            if os.path.isdir(path):
                folders.add(folder := path.resolve())
            else:
                named[folder := path.parent.resolve()].add(path.name)
            order[folder] = None
        for folder in order:
            if folder in folders:
                self._walk(folder)
            elif folder not in self._walked:
                self._add_files(folder, self._list(folder)[0] or [*named[folder]], named[folder])

    def _walk(self, top: Path) -> None:
        pending = [top]
        while pending:
            folder = pending.pop()
            if folder in self._walked:  # which also ends a loop of links
                continue
            self._walked.add(folder)
            files, folders = self._list(folder)
            self._add_files(folder, files, None)
            for name in reversed(folders):
                if is_litter(name):
                    self._skip(folder / name, LITTER, True)
                elif (inner := (folder / name).resolve()).is_relative_to(self._home):
                    if top.is_relative_to(self._home) and inner != self._home / "cache":
                        pending.append(inner)
                else:
                    pending.append(inner)

    def _list(self, folder: Path) -> tuple[list[str], list[str]]:
        files: list[str] = []
        folders: list[str] = []
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
                    (folders if is_folder else files).append(entry.name)
        except OSError as error:
            self._skip(folder, str(error.strerror).lower(), False)
        return files, sorted(folders, key=natural_order)

    def _add_files(self, folder: Path, names: list[str], only: Collection[str] | None) -> None:
        """Of the files in a folder, all or `only` some; the others still serve as companions."""
        asked = set(names if only is None else only)
        if only is not None:  # each upload comes here, to a folder that holds all earlier ones
            families = set(map(family_key, only))
            names = [name for name in names if family_key(name) in families]
        sidecars = Sidecars(name for name in names if not is_litter(name))
        any_sidecar = any(map(is_sidecar, asked))
        stems = {stem_key(name) for name in asked}
        by_stem: dict[str, list[str]] = defaultdict(list)
        for name in {*names, *asked}:
            if is_litter(name):
                if name in asked:
                    self._skip(folder / name, LITTER, True)
            elif not is_sidecar(name) and (
                stem_key(name) in stems or (any_sidecar and asked.intersection(sidecars.of(name)))
            ):
                by_stem[stem_key(name)].append(name)

        used: set[str] = set()
        for group in sorted(by_stem.values(), key=lambda group: natural_order(group[0])):
            kinds = {
                folder / name: kind
                for name in sorted(group, key=name_key)
                if (kind := self._kind(folder / name, name in asked, only is not None, len(group)))
            }
            for shot in _pair(kinds):
                own = [shot.path.name, *([shot.raw_twin.name] if shot.raw_twin else [])]
                beside = [*dict.fromkeys(name for one in own for name in sidecars.of(one))]
                if asked.intersection((*own, *beside)):
                    used.update(beside)
                    paths = tuple(folder / name for name in beside)
                    self.shots.append(replace(shot, sidecars=paths, asked=own[0] in asked))
        for name in asked - used:
            if is_sidecar(name) and not is_litter(name):
                self._skip(folder / name, _SPARE_SIDECAR, True)

    def _kind(self, path: Path, asked: bool, by_name: bool, sharing_stem: int) -> Kind | None:
        """None if it is no photo. A file that is known, and has no namesake, is not opened."""
        if sharing_stem == 1 and self._unchanged(path):
            return "other"
        refused: tuple[str, bool] | None
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):  # opening a pipe would never return
                refused = _NOT_A_PICTURE, True
            else:
                with path.open("rb") as stream:
                    kind = identify_file(stream)
                    stream.seek(0)
                    head = stream.read(HEAD_BYTES)
                if kind == "zip" and asked and (by_name or "takeout" in path.name.lower()):
                    self.archives.append(path)
                    return None
                too_large = (TOO_LARGE, False) if status.st_size > MAX_FILE_BYTES else None
                if not (refused := refusal(path.name, head) or too_large):
                    return kind
        except OSError as error:
            refused = str(error.strerror).lower(), False
        if asked:
            self._skip(path, *refused)
        return None


def _pair(kinds: dict[Path, Kind]) -> list[Shot]:
    """Files with one stem. A raw file joins the JPEG or HEIF that the camera wrote with it."""
    shots = {path: Shot(path) for path in kinds}
    for raw in (path for path, kind in kinds.items() if kind == "RAW"):
        for path, kind in kinds.items():
            if kind in ("JPEG", "HEIF") and not shots[path].raw_twin and _same_moment(raw, path):
                shots[path] = Shot(path, raw_twin=raw)
                del shots[raw]
                break
    return list(shots.values())


def _same_moment(one: Path, other: Path) -> bool:
    """Counters wrap around, so a shared name alone does not make a pair."""
    try:
        first, second = read_metadata(one).taken, read_metadata(other).taken
    except OSError:
        return False
    if first is None or second is None:
        return True
    return abs(first.replace(tzinfo=None) - second.replace(tzinfo=None)) <= timedelta(seconds=2)
