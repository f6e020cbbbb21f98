"""What the models make of one photo, wherever they run: here, or on a cluster."""

from typing import TYPE_CHECKING, Literal, Protocol

from pliego._progress import Progress, silent
from pliego._vision.cores import cores
from pliego._vision.describing import describe
from pliego._vision.models import Models

if TYPE_CHECKING:
    from PIL import Image

    from pliego._arrays import Floats
    from pliego._vision.viewer import Tokens

Task = Literal["embed", "describe"]


class Workers(Protocol):
    """The calls may come from several threads, and each returns when its photo is done."""

    def ready(self, task: Task, progress: Progress) -> int:
        """Load what the task needs, and say how many photos to work on at once."""

    def embed(self, picture: "Image.Image") -> "Floats":
        """The photo's vector."""

    def see(self, picture: "Image.Image") -> "Tokens":
        """Its visual tokens."""

    def describe(self, tokens: "Tokens") -> str:
        """Its description."""


class ThisMachine:
    def __init__(self, models: Models) -> None:
        self._models = models

    def ready(self, task: Task, progress: Progress) -> int:
        if task == "embed":
            self._models.embedder(progress).load_pictures(progress)
        else:
            self._models.viewer(progress).load_describing(progress)
        return cores()

    def embed(self, picture: "Image.Image") -> "Floats":
        return self._models.embedder(silent).picture(picture)

    def see(self, picture: "Image.Image") -> "Tokens":
        return self._models.viewer(silent).see(picture)

    def describe(self, tokens: "Tokens") -> str:
        return describe(self._models.viewer(silent), tokens)
