"""A model's configuration and weights, read from its folder piece by piece."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that some weights come in)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.float32]


class Weights:
    def __init__(self, folder: Path, family: Sequence[str]) -> None:
        self.file = folder / "model.safetensors"
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        if (found := self.config.get("model_type")) not in family:
            raise ValueError(f"it is a {found} model, and a {family[0]} model is needed")

    def __getitem__(self, name: str) -> Floats:
        with self._open() as file:
            return np.asarray(file.get_tensor(name), np.float32)

    def rows(self, name: str, indexes: Sequence[int]) -> Floats:
        """Half of a model is its vocabulary, of which a request needs a few rows."""
        with self._open() as file:
            table = file.get_slice(name)
            found = {index: table[index : index + 1][0] for index in set(indexes)}
        return np.array([found[index] for index in indexes], np.float32)

    def _open(self) -> Any:
        """Anew each time: the pages of a file that stays mapped count as the process's memory."""
        return safe_open(self.file, framework="numpy")
