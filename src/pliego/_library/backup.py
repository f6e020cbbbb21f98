"""A consistent copy of a library, which can be taken while it is in use."""

import os
import shutil
import sqlite3
import uuid
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from pliego._disk import PARTIAL_SUFFIX
from pliego._errors import PliegoError
from pliego._library.store import DATABASE_NAME, Library
from pliego._progress import Progress, Step, silent


class Backup(NamedTuple):
    folder: Path
    photos: int
    photos_elsewhere: int  # imported from folders: the backup knows them, but does not hold them
    size_bytes: int


def back_up(
    library: Library, folder: Path, progress: Progress = silent, *, with_cache: bool = False
) -> Backup:
    """Write a library that works as it is. `folder` appears only once it is complete."""
    folder = folder.expanduser().resolve()
    if folder.is_relative_to(library.home):
        raise PliegoError(f"A backup must lie outside the library, which is in {library.home}.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise PliegoError(f"{folder} already exists. Name a new or empty folder.")
    draft = folder.with_name(f"{folder.name}.{uuid.uuid4().hex[:8]}{PARTIAL_SUFFIX}")
    try:
        draft.mkdir(parents=True)
        # The database first: originals are stored before it names them, so none can be missed.
        with closing(sqlite3.connect(draft / DATABASE_NAME)) as copy:
            library.db.backup(copy)
            if copy.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                raise PliegoError("The library's database is damaged. Run `pliego doctor` first.")
            files = [library.full_path(row[0]) for row in copy.execute("SELECT file FROM photos")]
        size = _copy_files(library, draft, progress, with_cache)
        if hasattr(os, "sync"):
            os.sync()
        with suppress(FileNotFoundError):
            folder.rmdir()
        draft.rename(folder)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise PliegoError(f"Cannot write the backup to {folder}: {cause}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    elsewhere = sum(not file.is_relative_to(library.home) for file in files)
    return Backup(folder, len(files), elsewhere, size + (folder / DATABASE_NAME).stat().st_size)


def _copy_files(library: Library, draft: Path, progress: Progress, with_cache: bool) -> int:
    sources: list[Path] = []
    for entry in sorted(library.home.iterdir()):
        if entry.is_dir():
            sources += sorted(entry.rglob("*")) if with_cache or entry != library.cache else []
        elif not entry.name.startswith(DATABASE_NAME) and entry.suffix != ".lock":
            sources.append(entry)
    sources = [path for path in sources if path.is_file() and path.suffix != PARTIAL_SUFFIX]
    copies: dict[tuple[int, int], Path] = {}
    size = 0
    for done, source in enumerate(sources, 1):
        target = draft / source.relative_to(library.home)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            status = source.stat()
        except FileNotFoundError:  # a cached or refused file that has gone since
            continue
        twin = copies.setdefault((status.st_dev, status.st_ino), target)
        if status.st_nlink == 1 or twin == target or not _linked(twin, target):
            shutil.copy2(source, target)
            size += status.st_size
        progress(Step("backup", done, len(sources)))
    return size


def _linked(existing: Path, path: Path) -> bool:
    try:
        os.link(existing, path)
    except OSError:
        return False
    return True
