"""Arrays that take seconds to compute, kept beside the models: they suit every library."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from zipfile import BadZipFile

import numpy as np

from pliego._disk import whole_file

Arrays = dict[str, Any]


def cached(inputs: bytes, compute: Callable[[], Arrays]) -> Arrays:
    """The arrays for these inputs. A damaged or unwritable cache only costs the time."""
    from huggingface_hub import cached_assets_path

    try:
        folder = cached_assets_path("pliego", "chat")
    except OSError:
        return compute()
    path = folder / f"{hashlib.sha256(inputs).hexdigest()[:32]}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as stored:
        return dict(stored)
    arrays = compute()
    with suppress(OSError), whole_file(path) as stream:
        np.savez(stream, **arrays)
    return arrays
