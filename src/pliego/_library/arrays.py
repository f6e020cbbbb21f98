"""Arrays that a model made, kept as files in the library's cache. All can be made again."""

import hashlib
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pliego._disk import whole_file
from pliego._library.store import Library


class ArrayCache:
    """One model's arrays of one kind, by a hexadecimal key such as a photo's content hash."""

    def __init__(self, library: Library, kind: str, model: str) -> None:
        self._folder = library.cache / kind / hashlib.sha256(model.encode()).hexdigest()[:12]

    @property
    def used(self) -> bool:
        return self._folder.is_dir()

    def __contains__(self, key: str) -> bool:
        return self._path(key).exists()

    def keys(self) -> set[str]:
        names = (name for _, _, names in os.walk(self._folder) for name in names)
        return {name.removesuffix(".npy") for name in names}

    def get(self, key: str) -> NDArray[Any] | None:
        try:
            array: NDArray[Any] = np.load(self._path(key), allow_pickle=False)
        except (OSError, ValueError, EOFError):
            return None
        return array

    def put(self, key: str, array: NDArray[Any]) -> None:
        with whole_file(self._path(key)) as file:
            np.save(file, array)

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / f"{key}.npy"
