"""`pliego import --cluster`, with a real scheduler and real worker processes on loopback."""

import json
import os
import socket
import subprocess
import sys
import time

import pytest

from pliego._errors import PliegoError
from pliego._library.albums import create_album
from pliego._library.importer import import_paths
from pliego._library.photos import library_photos
from pliego._progress import silent
from pliego._settings import Settings
from pliego._studio import Studio
from pliego._vision import cluster

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
# For a worker, the photos and the library are on a disk that it does not have.
NO_SHARED_DISK = """
import os, sys

def refuse(event, arguments):
    if event in ("open", "sqlite3.connect") and str(arguments[0]).startswith({hidden!r}):
        os._exit(3)

sys.addaudithook(refuse)
"""


class Dask:
    def __init__(self, folder, hidden):
        self._folder, self._started = folder, []
        self._preload = folder / "no_shared_disk.py"
        self._preload.write_text(NO_SHARED_DISK.format(hidden=tuple(map(str, hidden))))
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def worker(self):
        options = ("--no-nanny", "--nthreads", "1", "--preload", self._preload)
        return self._start("worker", self.address, *options, "--local-directory", self._folder)

    def close(self):
        for process in self._started:
            process.kill()
            process.wait()

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        self._started.append(subprocess.Popen(command, cwd=self._folder))
        return self._started[-1]


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def results(studio):
    analyst = studio.analyst
    return {
        photo.file.name: (
            analyst.vectors.of(analyst.vectors.embedded([photo.id])).tobytes(),
            analyst.tokens.get(photo.content_hash).tobytes(),
            photo.description,
        )
        for photo in library_photos(studio.library, 0, 100)
    }


def command(home, *arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "pliego", "import", *map(str, arguments), "--album", "A", "--json"],
        env=os.environ | {"PLIEGO_HOME": str(home)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.fixture
def photos(analysed):
    return library_photos(analysed.library, 0, 1)[0].file.parent


@pytest.fixture
def dask(tmp_path, photos):
    started = Dask(tmp_path, [photos, tmp_path / "library"])
    yield started
    started.close()


def test_results_are_the_local_ones_though_a_worker_is_killed(analysed, photos, dask, tmp_path):
    from distributed import Client

    doomed, survivor = dask.worker(), dask.worker()
    with Client(dask.address, set_as_default=False) as watcher:
        watcher.wait_for_workers(2, timeout=120)
        (address,) = (at for at, pid in watcher.run(os.getpid).items() if pid == doomed.pid)
        studio = Studio(tmp_path / "library")
        run = command(studio.library.home, photos, "--cluster", dask.address)
        until(lambda: studio.analyst.status().embedded == 7 and watcher.processing()[address])
        assert doomed.poll() is None
        doomed.kill()
    output, errors = run.communicate(timeout=300)
    assert run.returncode == 0, errors
    assert json.loads(output)["not_analysed"] == []
    assert survivor.poll() is None
    assert results(studio) == results(analysed)


def test_a_failing_cluster_is_named_and_the_work_goes_on_later(photos, dask, tmp_path, monkeypatch):
    studio = Studio(tmp_path / "library")
    import_paths(studio.library, [photos / "cat.jpg"], create_album(studio.library, "A"))

    def fails(settings, cause, before=lambda: None):
        workers = cluster.Cluster(dask.address, settings)
        before()
        with pytest.raises(PliegoError, match=f"cluster at {dask.address} failed: {cause}"):
            studio.analyst.run(silent, workers=workers)
        workers.close()

    with monkeypatch.context() as patch:
        patch.setattr(cluster, "_DESERTED_S", 1)
        fails(Settings(), "it has had no worker")
    dask.worker()
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "_VERSION", "0.0.0")
        fails(Settings(), "a worker has Pliego")
    fails(Settings(embedding_model=str(tmp_path)), "Could not load the model")
    fails(Settings(), "", before=dask.scheduler.kill)
    assert studio.analyst.run(silent, describe=False) == []
    assert studio.analyst.status().embedded == 1


def test_a_wrong_address_is_refused(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_S", 0.3)
    for address in ("", " ", "no-port", "http://127.0.0.1:1", "127.0.0.1:x"):
        with pytest.raises(PliegoError, match="takes a scheduler's address"):
            cluster.Cluster(address, Settings())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(PliegoError, match="No Dask scheduler answers at tcp"):
            cluster.Cluster(f"tcp://127.0.0.1:{deaf.getsockname()[1]}", Settings())


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(PliegoError, match=r"\[cluster\]"):
        cluster.Cluster("tcp://127.0.0.1:1", Settings())
