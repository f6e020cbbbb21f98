"""Sharing work among the processor's cores.

Each core takes a whole photo or phrase. Threads that split one matrix product wait for each other,
which wastes time on an idle machine and a great deal of it on a busy one.
"""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST_AT_ONCE = 64  # photos under way, on a cluster

_MOST = 16  # each core at work on a photo takes about 100 MB
_NICENESS = 10


def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(allowed or 1, _MOST)


def spread(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    if len(items) < 2:
        return [function(item) for item in items]
    with ThreadPoolExecutor(cores(), "model") as pool:
        return list(pool.map(function, items))


def on_one_thread() -> AbstractContextManager[object]:
    """Around NumPy's matrix products, after which the other threads of BLAS would spin idly."""
    limit: AbstractContextManager[object] = _pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def background() -> ThreadPoolExecutor:
    """Threads, started as needed. On Linux they give way to all else, in other processes too."""
    return ThreadPoolExecutor(MOST_AT_ONCE, "analysis", _give_way)


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere a priority is the whole process's
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)
