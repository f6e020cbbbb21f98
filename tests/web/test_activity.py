"""The chat learns its examples in the background, without getting in the way."""

import pytest

from pliego._errors import StoppedError
from pliego._library.analysis import Status
from pliego._progress import Step
from pliego._web.activity import Activity


def test_the_chat_is_prepared_only_once_every_photo_is_searchable(tmp_path, monkeypatch):
    activity, left = Activity(tmp_path), []
    counts = [(0, 0, 0, 0), (7, 3, 0, 0), (7, 6, 0, 1)]
    monkeypatch.setattr("pliego._web.activity._IDLE_S", 0)
    monkeypatch.setattr(
        activity.studio.analyst, "status", lambda: Status(*counts.pop(0), None, None)
    )
    monkeypatch.setattr(activity.studio.chat, "prepare", lambda: left.append(len(counts)))
    activity.prepare_chat()
    assert left == [0]


def test_preparing_shows_progress_and_ends_with_the_server(tmp_path):
    activity, step = Activity(tmp_path), Step("prepare", 3, 104)
    activity.note(step)
    assert activity.status().step == step
    activity.closed = True
    with pytest.raises(StoppedError):
        activity.note(step)
