"""Which sidecar in a folder belongs to which photo, judged by their names."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from pliego._language import LANGUAGES, words

_TAKEOUT_SUFFIX = ".supplemental-metadata"
# Takeout cuts a name at 46 characters before ".json". A shorter one was not cut.
_CLIPPED_BYTES = 44
_FAMILY_CHARS = _CLIPPED_BYTES // 4  # no character is longer
_FAMILY_END = re.compile(r"[.(-]")
_COUNTER = re.compile(r"(.*)(\(\d+\))", re.DOTALL)


def is_sidecar(name: str) -> bool:
    return name.lower().endswith((".xmp", ".json"))


def name_key(name: str) -> str:
    """Disks and archives differ in case, and in how they encode an accent."""
    return unicodedata.normalize("NFC", name).casefold()


def stem_key(name: str) -> str:
    return name_key(name.rpartition(".")[0] or name)


def family_key(name: str) -> str:
    """The same for a photo, its twin and their sidecars, however Takeout cut or numbered them."""
    return _FAMILY_END.split(name_key(name), maxsplit=1)[0][:_FAMILY_CHARS]


class Sidecars:
    """The sidecars among the names of one folder."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name_key(name): name for name in names if is_sidecar(name)}
        self._has_takeout = any(key.endswith(".json") for key in self._names)

    def of(self, photo: str) -> list[str]:
        """The photo's sidecars, the most specific first."""
        keys = [f"{name_key(photo)}.xmp", f"{stem_key(photo)}.xmp"]
        if self._has_takeout:
            keys += [next((key for key in _takeout_names(photo) if key in self._names), "")]
        return [self._names[key] for key in dict.fromkeys(keys) if key in self._names]


def _takeout_names(photo: str) -> Iterator[str]:
    """Every name that Takeout may have given the sidecar, the likeliest first."""
    stem = stem_key(photo)
    extension = name_key(photo)[len(stem) :]
    readings = [(stem, "")]
    if numbered := _COUNTER.fullmatch(stem):  # a(1).jpg goes with a.jpg(1).json
        readings.append((numbered[1], numbered[2]))
    for title, counter in list(readings):
        if original := _before_editing(title):
            readings.append((original, counter))
            if not counter and (numbered := _COUNTER.fullmatch(original)):
                readings.append((numbered[1], numbered[2]))
    for title, counter in readings:
        for base in (title + extension, title):
            full = base + _TAKEOUT_SUFFIX
            for length in range(len(full), 0, -1):
                if length < len(base) and not _may_be_clipped(full[:length]):
                    break
                yield f"{full[:length]}{counter}.json"


def _may_be_clipped(text: str) -> bool:
    return len(text.encode("utf-8", "replace")) >= _CLIPPED_BYTES


def _before_editing(stem: str) -> str | None:
    original, _, suffix = stem.rpartition("-")
    for known in _edited_suffixes():
        if suffix == known or (known.startswith(suffix) and _may_be_clipped(stem)):
            return original
    return None


@cache
def _edited_suffixes() -> list[str]:
    tables = (words(language)["library"] for language in LANGUAGES)
    return [name_key(suffix) for table in tables for suffix in table["edited_suffixes"]]
