"""Copying uploads and the members of archives into the library, under their own names."""

import hashlib
import itertools
import os
import re
import uuid
from contextlib import suppress
from pathlib import Path
from typing import IO

from pliego._disk import PARTIAL_SUFFIX
from pliego._errors import PliegoError
from pliego._library.intake.scanning import TOO_LARGE
from pliego._library.intake.sidecars import Sidecars, is_sidecar
from pliego._library.limits import MAX_FILE_BYTES, MAX_SIDECAR_BYTES
from pliego._library.store import Library

_CHUNK_BYTES = 1024**2
_MAX_NAME_BYTES = 200
_MAX_DEPTH = 8
_UNSAFE = re.compile('[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]')
_RESERVED_ON_WINDOWS = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


def safe_parts(name: str) -> list[str]:
    """A path from outside as names that are valid on every disk and cannot climb out."""
    parts = []
    for part in re.split(r"[/\\]", name):
        if part := _UNSAFE.sub("_", part).rstrip(". "):
            while len(part.encode()) > _MAX_NAME_BYTES:
                part = part[: len(part) // 2] + part[len(part) // 2 + 1 :]
            parts.append("_" + part if _RESERVED_ON_WINDOWS.fullmatch(part) else part)
    return parts[-_MAX_DEPTH:] or ["photo"]


def keep(library: Library, folder: Path, name: str, head: bytes, rest: IO[bytes]) -> Path:
    """Store a file in `folder`. Another photo of the same name moves on to `folder (2)`."""
    library.originals.mkdir(exist_ok=True)
    partial = library.originals / (uuid.uuid4().hex + PARTIAL_SUFFIX)
    try:
        file_hash = _receive(partial, head, rest, is_sidecar(name))
        if is_sidecar(name):
            return _place_sidecar(partial, file_hash, folder, name)
        _share_with_copy(library, partial, file_hash)
        for number in itertools.count(1):
            path = _numbered(folder, number) / name
            if _claim(partial, path) or (path.is_file() and hash_file(path) == file_hash):
                break
        return path
    finally:
        partial.unlink(missing_ok=True)


def hash_file(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _receive(partial: Path, head: bytes, rest: IO[bytes], sidecar: bool) -> str:
    digest = hashlib.sha256()
    with partial.open("wb") as stream:
        for chunk in itertools.chain([head], iter(lambda: rest.read(_CHUNK_BYTES), b"")):
            digest.update(chunk)
            stream.write(chunk)
            if sidecar and stream.tell() > MAX_SIDECAR_BYTES:
                raise PliegoError(f"it is larger than the limit of {MAX_SIDECAR_BYTES >> 20} MB")
            if stream.tell() > MAX_FILE_BYTES:
                raise PliegoError(TOO_LARGE)
        stream.flush()
        os.fsync(stream.fileno())
    return digest.hexdigest()


def _share_with_copy(library: Library, partial: Path, file_hash: str) -> None:
    """Takeout repeats a photo in each of its albums. A hard link stores it once."""
    for row in library.db.execute("SELECT path FROM files WHERE file_hash = ?", (file_hash,)):
        copy, link = library.full_path(row["path"]), partial.with_suffix(".link" + PARTIAL_SUFFIX)
        with suppress(OSError):
            if copy.is_relative_to(library.originals) and hash_file(copy) == file_hash:
                os.link(copy, link)
                link.replace(partial)
                return


def _numbered(folder: Path, number: int) -> Path:
    return folder if number == 1 else folder.with_name(f"{folder.name} ({number})")


def _claim(partial: Path, path: Path) -> bool:
    """Never overwrites, even when two uploads of one name arrive together."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        os.link(partial, path)
    except FileExistsError:
        return False
    except OSError:  # FAT and some network disks have no hard links
        if path.exists():
            return False
        partial.replace(path)
    return True


def _place_sidecar(partial: Path, file_hash: str, folder: Path, name: str) -> Path:
    """Beside the latest photo that it fits, replacing an older version of itself."""
    path, sidecar = folder / name, Sidecars([name])
    for number in itertools.count(2):
        if not (later := _numbered(folder, number)).is_dir():
            break
        if any(sidecar.of(photo) for photo in os.listdir(later) if not is_sidecar(photo)):
            path = later / name
    if not (path.is_file() and hash_file(path) == file_hash):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.replace(path)
    return path
