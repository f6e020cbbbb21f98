"""The models that the settings name, each downloaded and loaded on first use."""

import threading
from typing import TYPE_CHECKING

from pliego._progress import Progress
from pliego._settings import Settings
from pliego._vision.hub import download

if TYPE_CHECKING:
    from pliego._vision.embedder import Embedder
    from pliego._vision.viewer import Viewer


class Models:
    def __init__(self, settings: Settings) -> None:
        self.embedding_name = settings.embedding_model
        self.vision_name = settings.vision_model
        self.use_gpu = settings.use_gpu
        self._embedder: Embedder | None = None
        self._viewer: Viewer | None = None
        self._loading = threading.Lock()

    def embedder(self, progress: Progress) -> "Embedder":
        if self._embedder is None:
            folder = download(self.embedding_name, progress, "tokenizer.model")
            with self._loading:
                from pliego._vision.embedder import Embedder

                self._embedder = self._embedder or Embedder(folder, gpu=self.use_gpu)
        return self._embedder

    def viewer(self, progress: Progress) -> "Viewer":
        if self._viewer is None:
            folder = download(self.vision_name, progress)
            with self._loading:
                from pliego._vision.viewer import Viewer

                self._viewer = self._viewer or Viewer(folder, gpu=self.use_gpu)
        return self._viewer
