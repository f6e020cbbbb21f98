"""What calls would do, as phrases for "Shall I …?"."""

from collections.abc import Sequence

from pliego._album import books, edits
from pliego._album.model import Book
from pliego._chat.brain.calls import Call, planned
from pliego._chat.tools import reports
from pliego._chat.tools.desk import Desk


def offer(desk: Desk, book: Book, calls: Sequence[Call]) -> list[str]:
    """Raises what the edits would, if they are impossible."""
    steps, changes = planned(desk, calls)
    if changes and not isinstance(changes[0], edits.Improve):
        book = books.dry_run(desk.library, desk.album, changes, undone=len(steps))
    said = [desk.say(f"offer.{direction}") for direction in steps[:1]]
    return [*said, *(reports.offered(desk, edit, book) for edit in changes)]
