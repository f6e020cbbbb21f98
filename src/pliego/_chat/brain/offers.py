"""What calls would do, as a phrase for "Shall I …?"."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from pliego._album import books, edits
from pliego._album.model import Book
from pliego._chat.brain.calls import Call
from pliego._chat.tools import reports
from pliego._chat.tools.desk import Desk

_OPERATIONS = {
    "place_photos": "place",
    "add_page": "add_page",
    "remove_photos": "remove",
    "mark_photos": "mark",
    "tag_person": "tag",
    "apply_theme": "theme",
    "rebuild_album": "improve",
}


def offer(desk: Desk, book: Book, calls: Sequence[Call]) -> str:
    """Raises what the edits would, if they are impossible."""
    if calls[0].tool == "undo_change":
        return desk.say(f"offer.{calls[0].args['direction']}")
    planned = [edit for call in calls for edit in _edits(desk, call)]
    if not isinstance(planned[0], edits.Improve):
        book = books.dry_run(desk.library, desk.album, planned)
    return desk.listed([reports.offered(desk, edit, book) for edit in planned])


def _edits(desk: Desk, call: Call) -> list[edits.Edit]:
    args = dict(call.args)
    if "photos" in args:
        args["photos"] = desk.numbers(args["photos"])
    listed = args.get("changes") or [args | {"op": _OPERATIONS[call.tool]}]
    return TypeAdapter(list[edits.Edit]).validate_python(listed)
