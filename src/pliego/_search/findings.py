"""What a dig hands back: a short, checked list, and how sure it is."""

from dataclasses import dataclass, field
from typing import Literal

Basis = Literal["seen", "clear", "resembles", "owner", "like", "best", "read"]


@dataclass(frozen=True, slots=True)
class Findings:
    matches: dict[int, Basis]
    """Photo ids in order, each with what its verdict rests on."""
    similar: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """The other matching frames of a match's burst."""
    closest: tuple[int, ...] = ()
    chosen_from: int | None = None
    """How many matched, when only the best were asked for."""
    rounds: int = 0
    read: int = 0
    """Candidates that were weighed, and of those, `looked` had the second look."""
    looked: int = 0
    unembedded: int = 0
    undescribed: tuple[int, ...] = ()
    """Candidates that deserved a second look and have no visual tokens yet."""
    hurried: int = 0
    """Candidates that deserved a second look when time ran out."""
    spared: int = 0
    """Doubtful candidates that had no look, as more looks would have changed little."""
    untranslated: bool = False
    candidates: tuple[int, ...] = ()
    """The likeliest photos, as many as were weighed. Only the size of their text leaves the dig."""
    model_tokens: int | None = None
    """The size of a language model's conversation, if one was asked."""
    model_failure: str | None = None
    """Why the built-in brain took over from it."""
