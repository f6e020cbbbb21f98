"""Getting model files. This is the only network access that the built-in models need."""

import io
import os
from pathlib import Path
from typing import Any

from pliego._errors import ModelError
from pliego._progress import Progress, Step, silent


def download(repo: str, progress: Progress = silent, tokenizer: str = "tokenizer.json") -> Path:
    """The folder that holds a model. A model that is already here needs no network."""
    if (folder := Path(repo).expanduser()).is_dir():
        return folder
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import try_to_load_from_cache

    files = "config.json", tokenizer, "model.safetensors"
    try:
        cached = [try_to_load_from_cache(repo, name) for name in files]
        paths = [
            path if isinstance(path, str) else _fetch(repo, name, progress)
            for name, path in zip(files, cached, strict=True)
        ]
    except Exception as error:  # the hub's client raises its own, httpx's and the system's errors
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"Could not download the model {repo}: {cause} Check the name, the connection and "
            "the free disk space, then try again. Nothing in the library is lost."
        ) from error
    return Path(paths[-1]).parent


def _fetch(repo: str, name: str, progress: Progress) -> str:
    from huggingface_hub import hf_hub_download
    from tqdm.auto import tqdm

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *args: Any, **options: Any) -> None:
            if self.total:
                progress(Step("download", int(self.n), int(self.total), f"{repo}/{name}"))

    return hf_hub_download(repo, name, token=False, tqdm_class=Reporter)
