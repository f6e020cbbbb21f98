"""What the brain has learnt, kept beside the models: it suits every library."""

import hashlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from pliego._disk import whole_file
from pliego._language import LANGUAGES, words

Arrays = dict[str, Any]

_BRAIN = Path(__file__).parent
_VISION = _BRAIN.parents[1] / "_vision"
_RECIPE = "examples words speech features lessons network training ngrams neighbours learning"
_LISTS = ("words", "endings", "numbers", "moods", "sizes")


def cache_file() -> Path:
    """Other examples or word lists, or other code that learns from them, make another name."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    sources = [_BRAIN / f"{name}.py" for name in _RECIPE.split()]
    sources += [_VISION / "sentences.py", _VISION / "bert.py", *_BRAIN.glob("examples/*.txt")]
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(sources))))
    digest.update(
        repr([words(code)["chat"][name] for code in LANGUAGES for name in _LISTS]).encode()
    )
    return Path(HF_ASSETS_CACHE, "pliego", "chat", f"{digest.hexdigest()[:32]}.npz")


def cached(path: Path, compute: Callable[[], Arrays]) -> Arrays:
    """One process computes, and others wait. A damaged or unwritable cache only costs the time."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(FileLock(path.with_name("lock")))
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as stored:
            return dict(stored)
        arrays = compute()
        with suppress(OSError):
            for outdated in path.parent.glob("*.npz"):
                outdated.unlink()
            with whole_file(path) as stream:
                np.savez(stream, **arrays)
        return arrays
