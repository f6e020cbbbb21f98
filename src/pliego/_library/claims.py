"""Which photos are being analysed, so that the command and the server never do one twice.

A claim is a lock on a file, which ends with its process however that ends.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from pliego._library.photos import Photo

_FILES = 256  # photos share them by id
_AHEAD = 16  # how far past its own photos a process looks for free ones


class Claims:
    def __init__(self, cache: Path) -> None:
        self._folder = cache / "claims"
        self._held: dict[int, BaseFileLock] = {}

    def __enter__(self) -> "Claims":
        return self

    def __exit__(self, *exception: object) -> None:
        for photo_id in list(self._held):
            self._release(photo_id)

    def take(self, waiting: Callable[[int], list[Photo]], count: int) -> list[Photo]:
        """Up to `count` photos that no one else has. `waiting` lists the first so many."""
        reach = count + len(self._held) + _AHEAD
        taken: list[Photo] = []
        for photo in waiting(reach) if count > 0 else ():
            lock = FileLock(self._folder / f"{photo.id % _FILES}.lock", thread_local=False)
            if len(taken) < count and photo.id not in self._held:
                with suppress(Timeout):
                    lock.acquire(blocking=False)
                    self._held[photo.id] = lock
                    taken.append(photo)
        # One that was free may have been so because it had just been finished.
        still = {photo.id for photo in waiting(reach)} if taken else set()
        for photo in taken:
            if photo.id not in still:
                self._release(photo.id)
        return [photo for photo in taken if photo.id in still]

    def during(self, photo: Photo, work: Callable[[], None]) -> None:
        try:
            work()
        finally:
            self._release(photo.id)

    def _release(self, photo_id: int) -> None:
        self._held.pop(photo_id).release()
