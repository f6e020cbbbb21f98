"""The server's studio, and what it is busy with."""

import time
from dataclasses import replace
from pathlib import Path

from pliego._errors import StoppedError
from pliego._library.analysis import Status
from pliego._progress import Step
from pliego._studio import Studio

_STALE_S = 30  # a download that fails sends no last step
_IDLE_S = 10


class Activity:
    def __init__(self, home: Path | None) -> None:
        self._download: tuple[Step, float] | None = None
        self.closed = False
        self.studio = Studio(home, self.note)

    def status(self) -> Status:
        """The analyst's, unless a search or a chat turn is waiting for a model to arrive."""
        status, download = self.studio.analyst.status(), self._download
        if download and time.monotonic() - download[1] < _STALE_S:
            return replace(status, step=download[0])
        if status.step and status.step.stage == "embed":
            # The analyst counts between batches, and photos keep arriving while its model loads.
            total = max(status.embedded, status.photos - status.failed)
            return replace(status, step=replace(status.step, done=status.embedded, total=total))
        return status

    def prepare_chat(self) -> None:
        """As soon as there are photos, and all of them can be searched."""
        while not self.closed:
            time.sleep(_IDLE_S)
            status = self.studio.analyst.status()
            if 0 < status.photos <= status.embedded + status.failed:
                self.studio.chat.prepare()
                return

    def note(self, step: Step) -> None:
        if self.closed and step.stage == "prepare":
            raise StoppedError("Stopped.")
        if step.stage in ("download", "compile", "prepare"):
            self._download = (step, time.monotonic()) if step.done < step.total else None
