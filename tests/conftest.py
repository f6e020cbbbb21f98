import os
from pathlib import Path

import pytest

from pliego._library.store import Library

SHARED = Path(__file__).resolve().parents[2] / "shared"

# Resolved before any test moves HOME: the model cache is the one thing that tests share.
_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
os.environ.setdefault("HF_HOME", str(_CACHE / "huggingface"))


@pytest.fixture(scope="session", autouse=True)
def _private_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PLIEGO_")]:
            patch.delenv(name)
        patch.setenv("HOME", str(home))
        patch.setenv("PLIEGO_HOME", str(home / "library"))
        yield


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the evaluation data in ../shared")
    return SHARED
