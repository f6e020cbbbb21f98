"""How long work tells a terminal or a page where it stands."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Stage = Literal[
    "download", "compile", "prepare", "import", "embed", "describe", "export", "check", "backup"
]


@dataclass(frozen=True, slots=True)
class Step:
    """`done` of `total`: bytes for a download, pages for an export, otherwise photos."""

    stage: Stage
    done: int
    total: int
    detail: str = ""


Progress = Callable[[Step], None]


def silent(step: Step) -> None:
    """The progress callback of a caller that shows none."""
