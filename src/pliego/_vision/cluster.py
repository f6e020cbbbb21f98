"""Analysis on the workers of a Dask cluster. They get pixels, and need no disk of the library's."""

import logging
import time
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import TYPE_CHECKING, Any

from pliego._errors import PliegoError
from pliego._progress import Progress
from pliego._settings import Settings
from pliego._vision.cores import MOST_AT_ONCE
from pliego._vision.models import Models
from pliego._vision.workers import Task, ThisMachine

if TYPE_CHECKING:
    from PIL import Image

    from pliego._arrays import Floats
    from pliego._vision.viewer import Tokens

_VERSION = metadata.version("pliego")
_CONNECT_S = 10
_COUNT_S = 2  # how often the workers are counted, as they may come and go
_DESERTED_S = 60  # long enough for a worker to restart
_KEPT = "What was analysed is kept; import again to go on."


class Cluster:
    """Dask gives the photos of a worker that dies to another."""

    def __init__(self, address: str, settings: Settings) -> None:
        try:
            from distributed import Client
            from distributed.comm.addressing import get_address_host_port
        except ImportError as error:
            raise PliegoError(
                "--cluster needs Dask. Run `pip install distributed`, or install '.[cluster]'."
            ) from error
        try:  # Dask starts a cluster of its own for no address, and hangs on a malformed one
            get_address_host_port(address)
        except ValueError as error:
            raise PliegoError(
                f"--cluster takes a scheduler's address, such as tcp://desktop:8786: {error}"
            ) from error
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # failures arrive as exceptions
        try:
            self._client: Any = Client(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise PliegoError(f"No Dask scheduler answers at {address}: {error}") from error
        self._address = address
        # Only these travel: the other settings may hold keys.
        self._models = settings.embedding_model, settings.vision_model, settings.use_gpu
        self._threads, self._counted, self._staffed = 0, -float(_COUNT_S), time.monotonic()

    def close(self) -> None:
        self._client.close()

    def ready(self, task: Task, progress: Progress) -> int:
        # Twice as many, so that the next photo is on its way while one is worked on.
        return min(2 * max(self._count_threads(), 1), MOST_AT_ONCE)

    def embed(self, picture: "Image.Image") -> "Floats":
        vector: Floats = self._call("embed", picture)
        return vector

    def see(self, picture: "Image.Image") -> "Tokens":
        tokens: Tokens = self._call("see", picture)
        return tokens

    def describe(self, tokens: "Tokens") -> str:
        return str(self._call("describe", tokens))

    def _call(self, step: str, given: object) -> Any:
        try:
            future = self._client.submit(_work, _VERSION, self._models, step, given, pure=False)
            waiting = time.monotonic()
            while True:
                with suppress(TimeoutError):
                    return future.result(_COUNT_S)
                if future.done():  # it was the worker's own timeout
                    return future.result()
                self._count_threads()
                if time.monotonic() - max(waiting, self._staffed) > _DESERTED_S:
                    raise PliegoError(f"it has had no worker for {_DESERTED_S} seconds")
        except Exception as error:  # the worker's, the scheduler's or the connection's
            cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise PliegoError(f"The cluster at {self._address} failed: {cause}. {_KEPT}") from error

    def _count_threads(self) -> int:
        if (now := time.monotonic()) - self._counted >= _COUNT_S:
            self._counted = now
            with suppress(Exception):  # a scheduler that has gone fails the next call
                self._threads = sum(self._client.nthreads().values())
                if self._threads:
                    self._staffed = now
        return self._threads


def _work(version: str, models: tuple[str, str, bool], step: str, given: object) -> object:
    """Runs on a worker."""
    if version != _VERSION:
        raise PliegoError(f"a worker has Pliego {_VERSION}, and this machine has {version}")
    return getattr(_this_machine(*models), step)(given)


@cache
def _this_machine(embedding_model: str, vision_model: str, use_gpu: bool) -> ThisMachine:
    return ThisMachine(Models(Settings(embedding_model, vision_model, use_gpu)))
