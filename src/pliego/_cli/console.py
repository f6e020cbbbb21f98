"""What the commands share: options, JSON on standard output, progress on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pliego._progress import Progress, Step

if TYPE_CHECKING:
    from pliego._studio import Studio

AlbumOption = Annotated[str, typer.Option("--album", metavar="NAME", help="The album's name.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]

_LABELS = {
    "download": "Downloading",
    "compile": "Fitting a model to this computer",
    "prepare": "Preparing the chat",
    "import": "Reading photos",
    "embed": "Making searchable",
    "describe": "Describing",
    "export": "Writing pages",
}
_CONTROLS = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def open_studio(progress: Progress | None = None) -> "Studio":
    """The library that `PLIEGO_HOME` names. Model downloads show on standard error."""
    from pliego._studio import Studio

    return Studio(progress=progress or _Lines())


def print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)


def print_json_list(values: Iterable[Any]) -> None:
    """An item at a time, so that a long list is never in memory."""
    sys.stdout.write("[")
    for n, value in enumerate(values):
        sys.stdout.write((", " if n else "") + json.dumps(value))
    print("]", flush=True)


def print_text(text: str, *, error: bool = False) -> None:
    """Print text that may hold users' words, which must not steer the terminal."""
    stream = sys.stderr if error else sys.stdout
    safe = text.translate(_CONTROLS).encode(stream.encoding or "utf-8", "replace")
    print(safe.decode(stream.encoding or "utf-8"), file=stream, flush=True)


def input_lines() -> Iterator[str]:
    """Lines of standard input as they arrive, whether UTF-8 or Windows' older encoding."""
    for raw in sys.stdin.buffer:
        try:
            line = raw.decode("utf-8-sig")
        except UnicodeDecodeError:
            line = raw.decode("cp1252", "replace")
        yield line.rstrip("\r\n")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars in a terminal; in a pipe or a log, a line for each tenth of the work."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TextColumn("{task.fields[amount]}"),
        rich.TimeRemainingColumn(),
    )
    tasks: dict[str, rich.TaskID] = {}
    with rich.Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bars:

        def show(step: Step) -> None:
            label = _label(step)
            if label not in tasks:
                tasks[label] = bars.add_task(label, amount="")
            bars.update(tasks[label], completed=step.done, total=step.total, amount=_amount(step))

        yield show


class _Lines:
    def __init__(self) -> None:
        self._tenths: dict[str, int] = {}

    def __call__(self, step: Step) -> None:
        label, tenth = _label(step), 10 * step.done // max(step.total, 1)
        if self._tenths.get(label) != tenth:
            self._tenths[label] = tenth
            print_text(f"{label}: {_amount(step)}", error=True)


def _label(step: Step) -> str:
    label = _LABELS.get(step.stage, step.stage.capitalize())
    return f"{label} {step.detail}" if step.stage == "download" else label


def _amount(step: Step) -> str:
    if step.stage == "download":
        return f"{step.done / 1e6:.0f} of {step.total / 1e6:.0f} MB"
    return f"{step.done} of {step.total}"
