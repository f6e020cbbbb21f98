"""A model's configuration and weights, read from its folder piece by piece.

The safetensors library can give NumPy bfloat16 only through a package that takes a second to
import. The format is a length, a JSON index of that length, and the raw arrays.
"""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from pliego._arrays import Floats
from pliego._errors import ModelError
from pliego._vision.memory import give_back

_TYPES: dict[str, np.dtype[Any]] = {
    "F32": np.dtype("<f4"),
    "F16": np.dtype("<f2"),
    "BF16": np.dtype("<u2"),
}


class Weights:
    def __init__(self, folder: Path, family: Sequence[str]) -> None:
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        if (found := self.config.get("model_type")) not in family:
            raise ValueError(f"it is a {found} model, and a {family[0]} model is needed")
        self.file = folder / "model.safetensors"
        size = self.file.stat().st_size
        with self.file.open("rb") as stream:
            self._start = 8 + int.from_bytes(stream.read(8), "little")
            self._index = json.loads(stream.read(self._start - 8)) if self._start < size else {}
        ends = [entry["data_offsets"][1] for entry in self._index.values() if "shape" in entry]
        if self._start + max(ends, default=size) != size:
            raise ValueError(f"{self.file.name} is damaged or incomplete")

    def __getitem__(self, name: str) -> Floats:
        shape = self._index[name]["shape"]
        with self.file.open("rb") as stream:
            return self._read(stream, name, 0, math.prod(shape)).reshape(shape)

    def rows(self, name: str, indexes: Sequence[int]) -> Floats:
        """Most of a model is its vocabulary, of which a request needs a few rows."""
        _, width = self._index[name]["shape"]
        with self.file.open("rb") as stream:
            found = {i: self._read(stream, name, i * width, width) for i in set(indexes)}
        return np.stack([found[index] for index in indexes])

    def _read(self, stream: BinaryIO, name: str, first: int, count: int) -> Floats:
        entry = self._index[name]
        if (kind := _TYPES.get(entry["dtype"])) is None:
            raise ValueError(
                f"its weights are of the type {entry['dtype']}, which is not supported"
            )
        stream.seek(self._start + entry["data_offsets"][0] + first * kind.itemsize)
        values = np.frombuffer(stream.read(count * kind.itemsize), kind)
        if entry["dtype"] == "BF16":  # the upper half of a float32
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32)


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Around whatever reads a model's files."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # a damaged file surfaces as an error of whichever parser reads it
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ModelError(f"Could not load the model in {folder}: {cause}") from error
    finally:
        give_back()
