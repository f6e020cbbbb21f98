"""A tool call that the brain has decided on, and the edits that it stands for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic_ai.messages import ToolCallPart

from pliego._album.edits import Edit
from pliego._chat.tools.desk import Desk, Selection

_TOOLS = {
    "place": "place_photos",
    "add_page": "add_page",
    "remove": "remove_photos",
    "mark": "mark_photos",
    "tag": "tag_person",
    "theme": "apply_theme",
    "improve": "rebuild_album",
}
"""The edits that have a tool of their own."""


@dataclass(frozen=True, slots=True)
class Call:
    tool: str
    args: dict[str, Any]

    def part(self) -> ToolCallPart:
        """The call as a model would write it, without arguments that say nothing."""
        args = {
            name: value.model_dump(exclude_defaults=True) if isinstance(value, BaseModel) else value
            for name, value in self.args.items()
            if value is not None
        }
        return ToolCallPart(self.tool, args)


def changes(*edits: Edit) -> list[Call]:
    return [Call("edit_book", {"changes": [edit.model_dump(exclude_none=True) for edit in edits]})]


def calls_for(selected: Callable[[Sequence[int]], Selection], edits: Sequence[Edit]) -> list[Call]:
    """Of edits of one kind."""
    if edits[0].op not in _TOOLS:
        return changes(*edits)
    found = []
    for edit in edits:
        args = edit.model_dump(exclude={"op", "title"})
        if "photos" in args:
            args["photos"] = selected(args["photos"]) if args["photos"] else None
        found.append(Call(_TOOLS[edit.op], args))
    return found


def planned(desk: Desk, calls: Sequence[Call]) -> tuple[list[str], list[Edit]]:
    """The steps through the history with which the calls start, and the edits after those."""
    steps = [call.args.get("direction", "undo") for call in calls if call.tool == "undo_change"]
    return steps, [edit for call in calls[len(steps) :] for edit in _edits_of(desk, call)]


def _edits_of(desk: Desk, call: Call) -> list[Edit]:
    args = {name: value for name, value in call.args.items() if value is not None}
    if "photos" in args:
        args["photos"] = desk.numbers(args["photos"])
    operations = {tool: op for op, tool in _TOOLS.items()}
    listed = args.get("changes") or [args | {"op": operations[call.tool]}]
    return TypeAdapter(list[Edit]).validate_python(listed)
