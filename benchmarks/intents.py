"""How often the built-in brain does what a message asks.

    python -m benchmarks.intents [FILE...]

Every wording goes through the real chat, to a fresh copy of one book. It is right only if the whole
book ends up as the case says, at once. Exits with 1 below 95% right, or on a wrong edit.
The sets in `wordings/` are unseen. Once one has served to mend a fault, it moves to `seen/` there.
"""

import argparse
import re
import sqlite3
import sys
import tomllib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pydantic import TypeAdapter
from tests.chat.sample import Sample

from pliego._album import books, edits
from pliego._chat.brain.examples import sections, unmarked
from pliego._chat.brain.words import first_phrase, tokens
from pliego._chat.transcript import Transcript
from pliego._language import LANGUAGES
from pliego._library.photos import album_photos

WORDINGS = Path(__file__).parent / "wordings"
SEARCHES = {"filter_photos", "dig_photos"}
TARGET = 0.95


def wordings(path):
    """Each wording with its language and its case."""
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]:
        for language in LANGUAGES:
            for wording in re.split(r"[|\n]", case.get(language, "")):
                if wording.strip():
                    yield language, wording.strip(), case


class Bench:
    """The sample book, with a step to redo, after a search for waterfalls."""

    def __init__(self, home):
        self.sample = sample = Sample(home)
        sample.apply(edits.SetTheme(theme="gallery"))
        books.undo(sample.library, sample.album)
        sample.send("waterfall")
        self._start = sqlite3.connect(":memory:")
        sample.library.db.execute("PRAGMA synchronous = OFF")
        sample.library.db.backup(self._start)
        self._case = self._set = None

    def judge(self, wording, case):
        """`right`, `offered` (right after a yes), `missed` or `wrong edit`, and the turn."""
        sample = self.sample
        start, untouched, wanted = self._scene(case)
        start.backup(sample.library.db)
        sample.agent.errands.clear()
        turn = sample.send(wording)
        state = self._state()
        if state not in (wanted, untouched):
            return "wrong edit", turn
        if state != wanted and turn.exchange.asked == "offer":
            sample.send(first_phrase(turn.exchange.language, "yes"))
            return "offered" if self._state() == wanted else "missed", turn
        return "right" if state == wanted and self._answered(turn, case) else "missed", turn

    def _scene(self, case):
        """The library after the case's `earlier` messages, and the book then and as wanted."""
        if self._case is not case:
            sample, start = self.sample, sqlite3.connect(":memory:")
            self._start.backup(sample.library.db)
            for message in case.get("earlier", ()):
                sample.send(message)
            sample.library.db.backup(start)
            untouched = self._state()
            if "history" in case:
                getattr(books, case["history"])(sample.library, sample.album)
            elif "edits" in case:
                sample.apply(*TypeAdapter(list[edits.Edit]).validate_python(case["edits"]))
            self._case, self._set = case, (start, untouched, self._state())
        return self._set

    def _answered(self, turn, case):
        tools = set(turn.exchange.tools)
        match case.get("answer"):
            case None:
                return True
            case "words":  # a question or an explanation, and no search for the request's words
                return not tools & SEARCHES
            case "search" | "narrow" as answer:
                calls = [p for m in self._messages() for p in m.parts if p.part_kind == "tool-call"]
                narrowed = "within" in calls[-1].args_as_dict()
                return bool(tools) and tools <= SEARCHES and narrowed == (answer == "narrow")
            case "similar":
                return any(errand.like == case["like"] for errand in self.sample.agent.errands)
            case tool:
                return tools == {tool}

    def _messages(self):
        return Transcript(self.sample.library, self.sample.album).messages()

    def _state(self):
        photos = album_photos(self.sample.library, self.sample.album.id)
        return self.sample.book, [photo.people for photo in photos]


def outline(text):
    """Without what the brain does not learn by heart: numbers, quotations, signs and case."""
    return tuple("#" if w.of("digits") else w.text for w in tokens(text) if not w.of("sign"))


def measure(bench, path, taught):
    verdicts, by_language, novel = Counter(), {code: [] for code in LANGUAGES}, []
    for language, wording, case in wordings(path):
        verdict, turn = bench.judge(wording, case)
        verdicts[verdict] += 1
        by_language[language].append(verdict == "right")
        novel += [verdict == "right"] * (outline(wording) not in taught)
        if verdict != "right":
            print(f"  {verdict}: {wording}  ->  {list(turn.exchange.tools)} {turn.reply[-70:]}")
    share = verdicts["right"] / verdicts.total()
    languages = ", ".join(f"{code} {np.mean(hits):.0%}" for code, hits in by_language.items())
    print(
        f"{path.name}: {verdicts['right']} of {verdicts.total()} right ({share:.1%}; {languages}), "
        f"{verdicts['offered']} offered, {verdicts['wrong edit']} wrong edits. "
        f"Of those that match no example, {sum(novel)} of {len(novel)}."
    )
    return share >= TARGET and not verdicts["wrong edit"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(WORDINGS.glob("*.toml")))
    options = parser.parse_args()
    lines = (unmarked(text) for code in LANGUAGES for _, text in sections(code))
    taught = {outline(line) for text in lines for line in text.splitlines()}
    with TemporaryDirectory() as home:
        bench = Bench(Path(home))
        met = [measure(bench, path, taught) for path in options.files]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
