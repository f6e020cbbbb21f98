"""The models beside their peers, in one run. The method is in docs/speed.md.

python -m benchmarks.speed PHOTOS [--only importing describing looking]

PHOTOS is a folder of JPEG files. Some are enlarged to 12 megapixels to stand in for a camera's.
"""

import argparse
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from benchmarks.originals import camera_files
from benchmarks.peers import ImmichWay, PlainViewer
from PIL import Image

from pliego._library.albums import create_album
from pliego._library.analysis import Analyst
from pliego._library.importer import import_paths
from pliego._library.photos import album_photos
from pliego._library.pictures import open_picture
from pliego._library.store import Library
from pliego._progress import silent
from pliego._settings import Settings
from pliego._vision.cores import cores, spread
from pliego._vision.describing import describe
from pliego._vision.hub import download
from pliego._vision.models import Models

ROUNDS = 3
IMPORTED, DESCRIBED, LOOKED_AT = 60, 8, 24
QUESTIONS = [
    f"Does this photo show {what}? Answer yes or no."
    for what in ("a dog", "people on a beach", "snow")
]


def in_turns(contenders, count):
    """Each contender's median seconds for one of `count` items. They take turns, to share noise."""
    times = {name: [] for name in contenders}
    for _ in range(ROUNDS):
        for name, work in contenders.items():
            started = time.perf_counter()
            work()
            times[name].append((time.perf_counter() - started) / count)
    return {name: statistics.median(each) for name, each in times.items()}


def report(what, ours, theirs):
    print(f"| {what} | {1000 * ours:.0f} | {1000 * theirs:.0f} | {theirs / ours:.2f} |", flush=True)


def searchable(models, files, scratch):
    """A new library that has imported and embedded the files."""
    library = Library(Path(tempfile.mkdtemp(dir=scratch)))
    album, analyst = create_album(library, "All"), Analyst(library, models)
    import_paths(library, files, album)
    assert analyst.run(silent, describe=False) == []
    return analyst, album_photos(library, album.id)


def importing(models, files, scratch):
    folder, found = download(models.embedding_name), {}
    peers = {threads: ImmichWay(folder, threads) for threads in {1, cores()}}
    searchable(models, files[:2], scratch)

    def ours():
        analyst, photos = searchable(models, files, scratch)
        found["ours"] = analyst.vectors.of(analyst.vectors.embedded([p.id for p in photos]))

    contenders = {
        threads: lambda peer=peer: found.update(theirs=peer.vectors(files, scratch))
        for threads, peer in peers.items()
    }
    one_by_one = partial(peers[cores()].vectors, files, scratch, overlapped=False)
    times = in_turns(contenders | {"ours": ours, "one by one": one_by_one}, len(files))
    report("Import until searchable", times["ours"], min(times[threads] for threads in peers))
    report("Import; the peer one step at a time", times["ours"], times["one by one"])
    cosines = (found["ours"] * found["theirs"]).sum(axis=1)
    return f"Cosine to the peer's vectors: mean {cosines.mean():.4f}, least {cosines.min():.4f}"


def describing(models, files, scratch):
    files, plain = files[:DESCRIBED], PlainViewer(download(models.vision_name))
    ready = [searchable(models, files, scratch)[0] for _ in range(ROUNDS)]
    searchable(models, files[:1], scratch)[0].run(silent)
    times = in_turns(
        {
            "ours": lambda: ready.pop().run(silent),
            "theirs": lambda: [describe(plain, plain.see(open_picture(f, 1000))) for f in files],
        },
        len(files),
    )
    report("Describing", times["ours"], times["theirs"])


def looking(models, files, scratch):
    viewer, plain = models.viewer(silent), PlainViewer(download(models.vision_name))
    photos = spread(lambda file: viewer.see(Image.open(file).reduce(4)), files[:LOOKED_AT])
    found, (question, *_) = {}, QUESTIONS

    def ours(questions, closely=False):
        look = partial(viewer.look, questions=questions, closely=closely)
        return lambda: found.update(ours=spread(look, photos))

    def batched():
        return [plain.look(photos[at : at + 8], question) for at in range(0, len(photos), 8)]

    ours(QUESTIONS)()
    times = in_turns(
        {
            "one, closely": ours([question], closely=True),
            "three, closely": ours(QUESTIONS, closely=True),
            "one": ours([question]),
            "three": ours(QUESTIONS),
            "alone": lambda: [plain.look([photo], question) for photo in photos],
            "batched": batched,
        },
        len(photos),
    )
    for label, each in (("one question", times["one"]), ("three", times["three"] / 3)):
        report(f"Second look, {label}", each, times["alone"])
        report(f"Second look, {label}; the peer in batches of 8", each, times["batched"])
    report("Close look, one question", times["one, closely"], times["alone"])
    report("Close look, three", times["three, closely"] / 3, times["alone"])
    theirs = np.array([plain.look(photos, each) for each in QUESTIONS]).T.ravel()
    agreement = np.corrcoef(np.ravel(found["ours"]), theirs)[0, 1]
    return f"Correlation with the peer's {len(theirs)} answers: {agreement:.4f}"


def main():
    parts = {part.__name__: part for part in (importing, describing, looking)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    models = Models(Settings(use_gpu=False))
    with tempfile.TemporaryDirectory() as folder:
        files = camera_files(arguments.photos, Path(folder, "camera"), IMPORTED)
        print("| Milliseconds per photo, or photo and question | Pliego | Peer | Ratio |")
        print("|---|--:|--:|--:|")
        notes = [parts[name](models, files, Path(folder)) for name in arguments.only]
    print("", *filter(None, notes), sep="\n")


if __name__ == "__main__":
    main()
