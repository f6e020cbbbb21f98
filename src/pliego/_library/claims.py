"""Which photos are being analysed, so that the command and the server never do one twice.

A claim is a lock on a file, which ends with its process however that ends.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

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
            self.release(photo_id)

    def take(self, waiting: Callable[[int], list[int]], count: int) -> list[int]:
        """Up to `count` photos that no one else has. `waiting` gives the first so many ids."""
        reach = count + len(self._held) + _AHEAD
        free = (photo_id for photo_id in waiting(reach) if self._claimed(photo_id))
        taken = list(islice(free, max(count, 0)))
        # One that was free may have been so because it had just been finished.
        finished = set(taken).difference(waiting(reach))
        for photo_id in finished:
            self.release(photo_id)
        return [photo_id for photo_id in taken if photo_id not in finished]

    def release(self, photo_id: int) -> None:
        self._held.pop(photo_id).release()

    def _claimed(self, photo_id: int) -> bool:
        if photo_id in self._held:
            return False
        lock = FileLock(self._folder / f"{photo_id % _FILES}.lock", thread_local=False)
        with suppress(Timeout):
            lock.acquire(blocking=False)
            self._held[photo_id] = lock
        return photo_id in self._held
