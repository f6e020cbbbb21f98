"""Running the models over imported photos: first a vector for each, then a description."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from pliego._errors import ModelError, PliegoError
from pliego._library.analysis_queue import Failure, Queue
from pliego._library.arrays import ArrayCache
from pliego._library.claims import Claims
from pliego._library.photos import Photo, photos_by_id
from pliego._library.store import Library
from pliego._library.vectors import Vectors
from pliego._progress import Progress, Step
from pliego._settings import LanguageModel
from pliego._vision.cores import background
from pliego._vision.models import Models
from pliego._vision.workers import Task, ThisMachine, Workers

if TYPE_CHECKING:
    from PIL import Image

__all__ = ["Analyst", "Failure", "Status"]

_EMBEDDED_SIDE, _SEEN_SIDE = 224, 512  # of the default models
_CLAIMED_S = 0.2  # how often to ask for photos while another process has all that are left
_IDLE_S = 5  # how often the background looks for photos that another process imported
_RETRY_S = 60
_WRITER_REST_S = 300  # well above the time that a server which hangs costs

_Work = Callable[[Queue, Workers, Photo], None]

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Status:
    photos: int
    embedded: int
    described: int
    failed: int
    step: Step | None
    """What the background is doing, or None while it rests."""
    error: str | None
    """Why the background stopped. It tries again every minute, and after an import."""


class Analyst:
    """Every result is stored as it comes, so work that was interrupted resumes by itself."""

    def __init__(
        self, library: Library, models: Models, writer: LanguageModel | None = None
    ) -> None:
        self.models = models
        self.writer = writer
        """The language model that writes descriptions. None leaves them to the local one."""
        self._writer_rests: tuple[LanguageModel, float] | None = None
        self._writing = threading.Lock()
        self.vectors = Vectors(library, models.embedding_name)
        self.tokens = ArrayCache(library, "tokens", models.vision_name)
        self._library = library
        self._everything = Queue(library, models)
        self._thread: threading.Thread | None = None
        self._news = threading.Event()
        self._stopping = threading.Event()
        self._searches = 0
        self._searches_changed = threading.Condition()
        self._step: Step | None = None
        self._error: str | None = None

    def run(
        self,
        progress: Progress,
        album_id: int | None = None,
        describe: bool = True,
        workers: Workers | None = None,
    ) -> list[Failure]:
        """Analyse until nothing is left, and return the photos that could not be."""
        queue = Queue(self._library, self.models, album_id)
        self._requeue(queue)
        tasks: tuple[Task, ...] = ("embed", "describe") if describe else ("embed",)
        self._drain(queue, tasks, workers or ThisMachine(self.models), progress)
        return queue.failures()

    def start(self) -> None:
        """Keep analysing the whole library in the background."""
        if self._thread is None:
            self._stopping.clear()
            self._thread = threading.Thread(target=self._work, name="analysis", daemon=True)
            self._thread.start()

    def stop(self) -> None:
        if self._thread is not None:
            self._stopping.set()
            self._news.set()
            self._thread.join(timeout=20)  # only a download takes longer, and it can be resumed
            self._thread = None

    def wake(self) -> None:
        """Tell the background that photos have arrived."""
        self._news.set()

    def want(self, photo_ids: Sequence[int]) -> None:
        """Put the photos that a search could not check at the head of the queue."""
        self._everything.want(photo_ids)
        self._news.set()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave the processor to a search. Analysis rests once its current photo is done."""
        with self._searches_changed:
            self._searches += 1
        try:
            yield
        finally:
            with self._searches_changed:
                self._searches -= 1
                self._searches_changed.notify_all()

    def status(self) -> Status:
        queue = self._everything
        counts = queue.size(), queue.done("embed"), queue.done("describe"), len(queue.failures())
        return Status(*counts, step=self._step, error=self._error)

    def _work(self) -> None:
        def note(step: Step) -> None:
            self._step, self._error = step, None

        fresh = True
        while not self._stopping.is_set():
            try:
                if fresh:
                    self._requeue(self._everything)
                    fresh = False
                self._drain(self._everything, ("embed", "describe"), ThisMachine(self.models), note)
                self._error = None
            except Exception as error:  # the page shows it, and the thread lives to try again
                if not isinstance(error, PliegoError):
                    _log.exception("Analysis failed")
                self._error = str(error)
            self._step = None
            self._news.wait(_RETRY_S if self._error else _IDLE_S)
            self._news.clear()

    def _requeue(self, queue: Queue) -> None:
        """Give failed photos another try, and redo those whose tokens have left the cache."""
        queue.retry_failures()
        kept = self.tokens.keys()
        queue.want([id_ for id_, key in queue.described_hashes() if key not in kept])

    def _drain(
        self, queue: Queue, tasks: Sequence[Task], workers: Workers, progress: Progress
    ) -> None:
        """Keep every worker busy. The queue is asked anew for each photo, as urgency changes."""
        running: dict[Future[None], tuple[Task, int]] = {}
        with Claims(self._library.cache) as claims, background() as pool:
            while not self._stopping.is_set():
                self._news.clear()
                if task := next((task for task in tasks if queue.next(task, 1)), None):
                    progress(_step(queue, task))
                    free = workers.ready(task, progress) - len(running)
                    work = self._embed if task == "embed" else self._describe
                    for photo_id in claims.take(partial(queue.next, task), free):
                        future = pool.submit(self._on, photo_id, work, queue, workers)
                        running[future] = task, photo_id
                elif not running:  # a photo leaves the queue a moment before its work returns
                    break
                if not running:
                    time.sleep(_CLAIMED_S)
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    future.result()
                    task, photo_id = running.pop(future)
                    claims.release(photo_id)
                    progress(_step(queue, task))

    def _on(self, photo_id: int, work: _Work, queue: Queue, workers: Workers) -> None:
        self._yield_to_searches()
        for photo in photos_by_id(self._library, [photo_id]):  # unless it has been removed
            work(queue, workers, photo)

    def _embed(self, queue: Queue, workers: Workers, photo: Photo) -> None:
        if picture := self._open(queue, photo, _EMBEDDED_SIDE):
            self.vectors.put([photo.id], workers.embed(picture)[None])

    def _describe(self, queue: Queue, workers: Workers, photo: Photo) -> None:
        if (tokens := self.tokens.get(photo.content_hash)) is None:
            if (picture := self._open(queue, photo, _SEEN_SIDE)) is None:
                return
            self.tokens.put(photo.content_hash, tokens := workers.see(picture))
            self._yield_to_searches()
        if not self._stopping.is_set() and not self._have_written(queue, photo):
            queue.put_description(photo.id, workers.describe(tokens))

    def _have_written(self, queue: Queue, photo: Photo) -> bool:
        """Whether the chosen language model described it. While that fails, the local one does."""
        if self.writer is None:
            return False
        from pliego._llm import asking

        with self._writing:  # one photo at a time, which any server and any rate limit can take
            writer, rests = self.writer, self._writer_rests
            if writer is None or (rests and rests[0] == writer and time.monotonic() < rests[1]):
                return False
            if (picture := self._open(queue, photo, _SEEN_SIDE)) is None:
                return True  # it has been noted as a failure
            try:
                queue.put_description(photo.id, asking.describe(writer, picture))
            except ModelError as cause:
                self._writer_rests = writer, time.monotonic() + _WRITER_REST_S
                _log.warning(
                    "%s failed (%s). The local model describes for now.", writer.model, cause
                )
                return False
        return True

    def _open(self, queue: Queue, photo: Photo, side: int) -> "Image.Image | None":
        from pliego._library.pictures import for_models

        try:
            return for_models(self._library, photo, side)
        except PliegoError as error:
            queue.put_failure(photo.id, str(error))
            return None

    def _yield_to_searches(self) -> None:
        with self._searches_changed:
            # Bounded, so that searches which never let up cannot starve the queue.
            self._searches_changed.wait_for(lambda: not self._searches, timeout=15)


def _step(queue: Queue, task: Task) -> Step:
    done = queue.done(task)
    return Step(task, done, done + queue.waiting(task))
