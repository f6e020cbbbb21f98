"""Search accuracy in five languages, beside two baselines. The method is in docs/search.md.

python -m benchmarks.search DATA --library FOLDER

DATA holds the photos and queries.jsonl. The first run analyses the photos into FOLDER.
"""

import argparse
import json
import pickle
import random
import statistics
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from benchmarks.search_scores import Case, baselines, report
from benchmarks.search_weights import STAGES, cross_validated, fit

from pliego._cli.console import progress_bars
from pliego._language import LANGUAGES
from pliego._library.albums import create_album
from pliego._library.importer import import_paths
from pliego._library.photos import album_photos
from pliego._progress import silent
from pliego._search.agent import Errand
from pliego._studio import Studio

SMALL_ALBUM = 100


class Bench:
    def __init__(self, data, home, memory):
        self.studio = studio = Studio(home)
        self.album = create_album(studio.library, data.name, exist_ok=True)
        photos = data / "photos"
        with progress_bars() as progress:
            import_paths(
                studio.library, [photos if photos.is_dir() else data], self.album, progress
            )
            studio.analyst.run(progress, self.album.id)
        self.ids = {p.file.name: p.id for p in album_photos(studio.library, self.album.id)}
        self.agent, self.memory, self.dig = studio.searcher.agent, memory, None
        if memory and memory.exists():
            self.agent.looks.answers, self.agent.meanings.known = pickle.loads(memory.read_bytes())
        self.takeovers = []
        open_dig = self.agent.open

        def keep(errand):
            self.dig = open_dig(errand)
            return self.dig

        self.agent.open = keep

    def case(self, request, language):
        relevant, unsure, near = (
            {self.ids[Path(name).name] for name in request.get(key, [])}
            for key in ("relevant", "unsure", "near_misses")
        )
        text = request["text"][language]
        return Case(request["id"], request["kind"], language, text, relevant, unsure, near)

    def search(self, case):
        """Through the same call as the command line and the pages."""
        self.dig = None
        if not self.memory:
            self.agent.looks.answers.clear()
        result = self.studio.searcher.search(case.text, self.album)
        if result.economy.model:
            self.takeovers.append(result.economy.model_failed)
        if result.route != "dig":
            print(f"{case.text!r} took the route {result.route}", file=sys.stderr)
        return self._done(case, result.ids, result.seconds)

    def search_among(self, case, ids, **changes):
        """As if the album held only `ids`, or as if the request had been understood otherwise."""
        self.dig = None
        query = replace(self.studio.searcher.understand(case.text, self.album), **changes)
        errand = Errand(query, sorted(ids), np.array(sorted(ids)), None)
        findings = self.agent.run(errand, self.studio.settings.dig_seconds)
        relevant = case.relevant & set(ids)
        case = replace(case, relevant=relevant, kind=case.kind if relevant else "absent")
        return self._done(case, findings.matches, 0)

    def _done(self, case, found, seconds):
        print(".", end="", file=sys.stderr, flush=True)
        if self.memory:
            kept = self.agent.looks.answers, self.agent.meanings.known
            self.memory.write_bytes(pickle.dumps(kept))
        return replace(case, found=set(found), dig=self.dig, seconds=seconds)

    def baseline_scores(self, cases):
        """The request as typed against every photo, as a plain vector search scores them."""
        vectors = self.studio.analyst.vectors
        ids = vectors.embedded(list(self.ids.values()))
        embedder = self.studio.analyst.models.embedder(silent)
        typed = embedder.phrases([case.text for case in cases])
        return ids, vectors.cosines(ids, typed).T


def varied(bench, cases):
    """The English requests in other situations, whose answers follow from the same key."""
    everything = sorted(bench.ids.values())
    english = [case for case in cases if case.language == "en"]
    small, emptied, idle = [], [], []
    for case in english:
        chance = random.Random(case.request)
        some = chance.sample(sorted(case.relevant), min(2, len(case.relevant)))
        small.append(bench.search_among(case, {*some, *chance.sample(everything, SMALL_ALBUM)}))
        if case.relevant:
            emptied.append(bench.search_among(case, set(everything) - case.relevant - case.unsure))
        if case.kind in ("scene", "multi"):
            scenes = [c for c in english if c.kind == "scene"]
            apart = [c for c in scenes if case.relevant.isdisjoint(c.relevant | c.unsure)]
            other = bench.studio.searcher.understand(chance.choice(apart).text, bench.album)
            idle.append(bench.search_among(case, everything, exclusions=(other.subject,)))
    return {
        f"English, albums of {SMALL_ALBUM}": small,
        "English, matches taken out": emptied,
        "English, excluding what is not there": idle,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--library", type=Path, required=True)
    parser.add_argument("--requests", type=Path, help="instead of DATA/queries.jsonl")
    parser.add_argument("--languages", nargs="+", default=LANGUAGES)
    parser.add_argument("--memory", type=Path, help="keep the models' answers in this file")
    parser.add_argument("--quick", action="store_true", help="only Pliego as it is shipped")
    parser.add_argument("--fit", action="store_true", help="print weights for the judge")
    parser.add_argument("--misses", action="store_true", help="list the worst requests")
    options = parser.parse_args()

    bench = Bench(options.data, options.library, options.memory)
    lines = (options.requests or options.data / "queries.jsonl").read_text("utf-8").splitlines()
    cases = [
        bench.search(bench.case(request, language))
        for request in map(json.loads, lines)
        for language in options.languages
        if language in request["text"]
    ]
    rows, extra = {"Pliego as shipped": cases}, []
    if not options.quick:
        situations = varied(bench, cases)
        extra = [case for group in situations.values() for case in group]
        rows = baselines(cases, *bench.baseline_scores(cases))
        rows |= {name: cross_validated(cases, extra, stage) for name, stage in STAGES.items()}
        rows |= {"Pliego as shipped": cases} | situations
        rows["Without the lexicon"] = [
            bench.search_among(case, bench.ids.values(), foreign=True)
            for case in cases
            if case.language != "en"
        ]
    print("\n" + report(rows, options.languages))
    looks = [case.dig.findings(1).looked for case in cases if case.dig]
    print(f"\nSecond looks per dig: median {statistics.median(looks):.0f}, most {max(looks)}")
    if failed := bench.takeovers:
        print(f"The search model failed in {sum(failed)} of {len(failed)} digs")
    if not options.memory:
        seconds = [case.seconds for case in cases]
        print(f"Seconds per dig: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")
    if options.fit:
        print(*fit(cases + extra, STAGES["+ second look"]), sep="\n")
    if options.misses:
        for case in sorted(cases, key=Case.score)[: len(cases) // 5]:
            right, found = len(case.found & case.relevant), len(case.found - case.unsure)
            print(f"{case.score():.2f} {right} of {len(case.relevant)} in {found}: {case.text}")


if __name__ == "__main__":
    main()
