"""What the conversation is about: the photos, the page and the edit that came last."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pliego._album import edits
from pliego._chat.turns import Attempt, Exchange, Outcome


@dataclass(frozen=True, slots=True)
class Focus:
    result: int | None = None
    """The handle of the photos last shown."""
    photos: tuple[int, ...] = ()
    """The photos last edited or asked about, if that came after."""
    handled: tuple[int, ...] = ()
    """Those, and before them the photos of the edits in a row that led up to them."""
    page: int | None = None
    attempt: Attempt | None = None
    """The last edit, unless something else was shown or done since."""
    on_the_page: bool = False
    """That page was just shown, added or unlocked, so photos without a place may be for it."""
    same_message: bool = False
    """All this comes from an earlier request of the message that is being read."""

    @classmethod
    def after(cls, events: Iterable[Exchange | Outcome], start: "Focus | None" = None) -> "Focus":
        focus = start or cls()
        for event in events:
            if event.shown:
                focus = replace(focus, result=event.shown.handle)
            if event.pages or event.changed:
                focus = replace(focus, page=event.pages[-1] if 0 < len(event.pages) <= 2 else None)
            if (
                event.changed
                and event.attempt
                and isinstance(moved := event.attempt.edits[-1], edits.MovePage)
            ):
                focus = replace(focus, page=moved.to)
            if event.shown or event.photos or event.pages or event.changed or event.attempt:
                opened = len(event.pages) == 1 and _opens_its_page(event)
                before = [n for n in focus.handled if event.attempt and n not in event.photos]
                focus = replace(focus, photos=event.photos, handled=(*before, *event.photos))
                focus = replace(focus, attempt=event.attempt, on_the_page=opened)
        return focus

    @property
    def edit(self) -> edits.Edit | None:
        return self.attempt.edits[-1] if self.attempt and self.attempt.edits else None


def _opens_its_page(event: Exchange | Outcome) -> bool:
    if event.attempt is None:
        return not event.changed
    return any(
        (isinstance(edit, edits.AddPage) and not edit.photos)
        or (isinstance(edit, edits.Lock) and not edit.locked)
        for edit in event.attempt.edits
    )
