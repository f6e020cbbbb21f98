"""The queue that runs the models, and what it stores."""

import threading
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from pliego._errors import ModelError
from pliego._library.analysis import Analyst
from pliego._library.analysis_queue import Queue
from pliego._library.importer import import_paths
from pliego._library.pictures import open_picture
from pliego._progress import silent
from pliego._settings import Settings
from pliego._vision.describing import _paragraph
from pliego._vision.hub import download
from pliego._vision.models import Models


def test_descriptions_name_subject_setting_and_light(sample):
    description = sample.photo("cat").description
    assert "cat" in description.lower()
    assert "The setting is" in description
    assert "lit by" in description


def test_people_are_not_made_up():
    scene = ["The setting is a desert", "The scene is lit by the sun"]
    assert "person" not in _paragraph(["A rock", "A person is standing", *scene])
    assert "person" in _paragraph(["A girl on a rock", "A person is standing", *scene])


def test_wanted_photos_are_described_first(sample):
    photos = sample.add_unanalysed(4)
    sample.analyst.want([photos[3].id, photos[1].id])
    first = Queue(sample.library, sample.analyst.models).next("describe", 2)
    assert first == [photos[3].id, photos[1].id]


def test_a_bad_photo_does_not_stall_the_queue(sample):
    bad, good = sample.add_unanalysed(2)
    bad.file.write_bytes(b"no longer a picture")
    for thumbnail in sample.library.cache.rglob("*.jpg"):
        thumbnail.unlink()
    steps = []
    (failure,) = sample.analyst.run(steps.append, describe=False)
    assert failure.file == str(bad.file)
    assert sample.analyst.vectors.embedded([bad.id, good.id]).tolist() == [good.id]
    assert (steps[0].stage, steps[0].done, steps[-1].done, steps[-1].total) == ("embed", 7, 8, 8)


def test_vectors_of_another_model_are_not_used(sample):
    other = Analyst(sample.library, Models(Settings(embedding_model="another/model")))
    assert other.status().embedded == 0
    assert len(other.vectors.embedded([sample.photo("cat").id])) == 0


def test_a_stored_vector_is_the_pictures(sample):
    cat, vectors = sample.photo("cat"), sample.analyst.vectors
    fresh = sample.analyst.models.embedder(silent).picture(open_picture(cat.file))[None]
    assert vectors.cosines(vectors.embedded([cat.id]), fresh)[0, 0] > 0.999


class Counting:
    """Workers that only note which pictures they get."""

    def __init__(self, seen):
        self.seen = seen

    def ready(self, task, progress):
        return 3

    def embed(self, picture):
        self.seen.append(picture)
        threading.Event().wait(0.01)
        return np.full(768, 768**-0.5, np.float32)


def test_two_analysts_share_the_photos_and_do_none_twice(sample):
    sample.add_unanalysed(40)
    seen = [], []
    runs = [
        threading.Thread(
            target=Analyst(sample.library, sample.analyst.models).run,
            args=(silent, None, False, Counting(each)),
        )
        for each in seen
    ]
    for run in runs:
        run.start()
    for run in runs:
        run.join()
    assert all(seen)
    times = Counter(picture.tobytes() for each in seen for picture in each)
    assert list(times.values()) == [1] * 40


def test_the_last_photo_is_reported_though_its_work_returns_late(sample, monkeypatch):
    _, last = sample.add_unanalysed(2)
    put, stored, reported = sample.analyst.vectors.put, threading.Event(), threading.Event()
    steps = []

    def put_in_turn(photo_ids, vectors):
        """The last is stored after the first is reported, and returns after the queue is read."""
        if photo_ids == [last.id]:
            assert reported.wait(30)
        put(photo_ids, vectors)
        if photo_ids == [last.id]:
            stored.set()
            threading.Event().wait(0.3)

    def note(step):
        steps.append((step.done, step.total))
        if step.done == step.total - 1:
            reported.set()
            assert stored.wait(30)

    monkeypatch.setattr(sample.analyst.vectors, "put", put_in_turn)
    sample.analyst.run(note, None, False, Counting([]))
    assert steps[-1] == (9, 9)


def test_a_large_jpeg_is_embedded_without_decoding_it_again(sample, tmp_path):
    large = tmp_path / "large.jpg"
    Image.open(sample.photo("cat").file).resize((2400, 1600)).save(large)
    import_paths(sample.library, [large], sample.album)
    large.unlink()
    seen = []
    assert sample.analyst.run(silent, None, False, Counting(seen)) == []
    assert [picture.size for picture in seen] == [(800, 533)]


def test_a_failed_download_names_the_model():
    with pytest.raises(ModelError, match="Could not download the model not a/valid/name"):
        download("not a/valid/name")
