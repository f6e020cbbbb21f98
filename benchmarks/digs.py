"""How long a dig takes, warm and cold, by library size. The method is in docs/speed.md.

python -m benchmarks.digs DATA --library SOURCE --work FOLDER [--sizes 1000 10000 100000]

DATA holds the photos and queries.jsonl, and SOURCE is their analysed library. Larger ones are
grown from it in FOLDER, as for `benchmarks.scale`.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx
from benchmarks import large, sizes
from benchmarks.search_scores import Case, f1

from pliego._language import LANGUAGES
from pliego._library.albums import album_by_name, create_album
from pliego._library.importer import import_paths
from pliego._library.photos import count_photos, library_photos
from pliego._library.store import Library
from pliego._progress import silent
from pliego._search.understanding.warming import warm_up
from pliego._studio import Studio

SOME = ("dogs without people", "gente en la playa", "Pizza auf einem Tisch")
BACKLOG = 150


def requests(data):
    """Each request once, the languages taking turns."""
    lines = (data / "queries.jsonl").read_text("utf-8").splitlines()
    return [(json.loads(line), LANGUAGES[i % len(LANGUAGES)]) for i, line in enumerate(lines)]


def timed(studio, texts, between=lambda: None):
    """Each text's result, and the seconds until its first pictures. Nothing is remembered."""
    searcher, album = studio.searcher, album_by_name(studio.library, large.EVERYTHING)
    warm_up(studio.library, album)
    searcher.search("a lighthouse", album)
    results, firsts = [], []
    for text in texts:
        between()
        searcher.agent.looks.answers.clear()
        searcher.agent.meanings.known.clear()
        shown, started = [], time.perf_counter()
        note = partial(lambda times, _: times.append(time.perf_counter()), shown)
        results.append(searcher.search(text, album, on_preview=note))
        assert results[-1].route == "dig", results[-1].summary
        firsts.append(shown[0] - started)
    return results, firsts


def spreads(label, results, firsts):
    seconds = [result.seconds for result in results]
    return {
        f"{label}, median (s)": statistics.median(seconds),
        f"{label}, slowest (s)": max(seconds),
        f"{label}: first pictures, median (s)": statistics.median(firsts),
        f"{label}: first pictures, slowest (s)": max(firsts),
    }


def warm(arguments, home):
    asked, studio, looks = requests(arguments.data), Studio(home), []
    ask = studio.searcher.agent.looks.ask

    def timed_ask(hashes, questions, closely):
        started, answers = time.perf_counter(), ask(hashes, questions, closely)
        looks.append((time.perf_counter() - started, answers.size, len(hashes)))
        return answers

    studio.searcher.agent.looks.ask = timed_ask
    results, firsts = timed(studio, [request["text"][at] for request, at in asked])
    source = Library(arguments.library)
    sources = sorted(library_photos(source, 0, count_photos(source)), key=lambda photo: photo.id)
    size = count_photos(Library(home))
    replicas = {p.file.name: range(at, size + 1, len(sources)) for at, p in enumerate(sources, 1)}

    def case(request, language, result):
        key = (request.get(name, []) for name in ("relevant", "unsure"))
        key = [{id_ for name in names for id_ in replicas[Path(name).name]} for names in key]
        return Case(request["id"], request["kind"], language, "", *key, set(), set(result.ids))

    cases = [case(*request, result) for request, result in zip(asked, results, strict=True)]
    seconds, answers, photos = map(sum, zip(*looks, strict=True))
    return spreads("Warm dig", results, firsts) | {
        "Questions per look, mean": answers / photos,
        "Per photo and question (ms)": 1000 * seconds / answers,
        "Warm dig, mean (s)": statistics.fmean(result.seconds for result in results),
        "Second looks, mean": statistics.fmean(result.economy.looked for result in results),
        "F1": f1(cases),
        "None": statistics.fmean(case.score() for case in cases if not case.relevant),
    }


def busy(arguments, home):
    """Beside descriptions, which get a second between digs to be in the middle of a photo."""
    texts = [request["text"][language] for request, language in requests(arguments.data)]
    figures = {}
    for label, describing in (("it", _in_this_process), ("another process", _in_another_process)):
        with sizes.copy_of(home, cache=True) as copy:
            studio, backlog = Studio(copy), sizes.new_photos(copy / "backlog", BACKLOG)
            import_paths(studio.library, [backlog], create_album(studio.library, "Backlog"))
            studio.analyst.run(silent, describe=False)
            before = studio.analyst.status().described
            with describing(studio, backlog):
                measured = timed(studio, texts, partial(time.sleep, 1))
                status = studio.analyst.status()
            assert before < status.described < status.photos, "it was not describing throughout"
        figures |= spreads(f"While {label} describes", *measured)
    return figures


@contextmanager
def _in_this_process(studio, backlog):
    studio.analyst.start()
    try:
        yield
    finally:
        studio.analyst.stop()


@contextmanager
def _in_another_process(studio, backlog):
    command = [sys.executable, "-m", "pliego", "import", backlog, "--album", "Backlog"]
    environment = os.environ | {"PLIEGO_HOME": str(studio.library.home)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def cold(arguments, home):
    """Whole processes, with the models' graphs built and the system's file cache warm."""
    texts = [request["text"][language] for request, language in requests(arguments.data)[::3]]
    seconds = [sizes.run(home, "search", text, "--json")[0] for text in texts]
    return {
        "Cold dig, median (s)": statistics.median(seconds),
        "Cold dig, slowest (s)": max(seconds),
    }


def memory(arguments, home):
    """A server that has loaded every model: it describes, digs, and edits a book by chat."""
    with (
        sizes.copy_of(home, cache=True) as copy,
        sizes.serving(copy) as (url, pid),
        httpx.Client(base_url=f"{url}/api", trust_env=False, timeout=300) as client,
    ):

        def post(path, **body):
            return client.post(path, json=body).raise_for_status().json()

        album = f"/albums/{album_by_name(Library(copy), large.EVERYTHING).id}"
        post(f"{album}/imports", paths=[str(sizes.new_photos(copy / "new", 6))])
        for text in SOME:
            assert post("/search", request=text)["route"] == "dig"
        assert post(f"{album}/chat", text="put photo 5 on a new page")["changed"]
        while (status := client.get("/status").json())["described"] < status["photos"]:
            time.sleep(1)
        assert post(f"{album}/chat", text="people")["route"] == "dig"
        status = Path(f"/proc/{pid}/status").read_text()
    return {"Server with all models, peak (MB)": sizes.peak_mb(status)}


def main():
    parser = sizes.options(__doc__, parts := (warm, busy, cold, memory))
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    sizes.print_table(arguments, {part.__name__: partial(part, arguments) for part in parts})


if __name__ == "__main__":
    main()
