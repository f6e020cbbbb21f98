"""Install Pliego as its users do, outside the checkout, and run the main job.

python tools/check_install.py [wheel] [git] [toolecho]

`git` installs the last commit, and the others the files as they are.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from PIL import Image
from pypdf import PdfReader
from skimage import data

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("src/pliego", "toolecho/src/toolecho")
MACHINE_LEARNING = {"numpy", "onnx", "onnxruntime", "tokenizers", "torch", "transformers"}


class Clean:
    """An environment that holds only `requirement` and what that asks for."""

    def __init__(self, folder, requirement):
        self.folder = folder
        venv.create(folder / "venv", with_pip=True)
        pins = ROOT / "constraints.txt"
        self.run("pip", "install", "--quiet", "--no-compile", "-c", pins, requirement)
        self.packages = {each["name"].lower() for each in self.json("pip", "list", "--format=json")}

    def run(self, program, *arguments, given=""):
        scripts = self.folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PLIEGO_"))}
        return subprocess.check_output(
            [scripts / program, *arguments],
            input=given,
            text=True,
            cwd=self.folder,
            env=kept | {"PLIEGO_HOME": str(self.folder / "library")},
        )

    def json(self, *command):
        return json.loads(self.run(*command))


def main_job(clean):
    assert not clean.packages & {"torch", "transformers", "distributed"}, clean.packages
    (photos := clean.folder / "photos").mkdir()
    for name in ("chelsea", "coffee", "rocket"):
        Image.fromarray(getattr(data, name)()).save(photos / f"{name}.jpg")
    album = "--album", "Sample"
    assert clean.json("pliego", "import", photos, *album, "--json")["not_analysed"] == []
    found = clean.json("pliego", "search", "un gato", *album, "--json")
    assert found["route"] == "dig", found["summary"]
    assert [Path(photo["file"]).stem for photo in found["photos"]] == ["chelsea"]
    turn = json.loads(clean.run("pliego", "chat", *album, "--json", given="all photos\n"))
    assert len(turn["photos"]) == 3
    clean.run("pliego", "improve", *album)
    clean.run("pliego", "export", *album, "-o", "book.pdf")
    assert any(page.images for page in PdfReader(clean.folder / "book.pdf").pages)
    server = "from pliego._web.app import create_app; create_app(analyse=False).openapi()"
    clean.run("python", "-c", server)
    suppresses(clean)


def suppresses(clean):
    command = "toolecho", "suppress", "--state", "seen.json"
    assert "The disk is full" in clean.run(*command, given="The disk is full")
    assert "The disk is full" not in clean.run(*command, given="The disk is full")


def wheel(folder):
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT]
    subprocess.run(build, check=True)
    (built,) = folder.glob("pliego-*.whl")
    sources = {
        path.relative_to((ROOT / package).parent).as_posix()
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    missing = sources - set(zipfile.ZipFile(built).namelist())
    assert sources and not missing, f"The wheel lacks {sorted(missing)}"
    main_job(Clean(folder, built))


def git(folder):
    main_job(Clean(folder, f"git+{ROOT.as_uri()}"))


def toolecho(folder):
    clean = Clean(folder, ROOT / "toolecho")
    assert "toolecho" in clean.packages and not clean.packages & {"pliego", *MACHINE_LEARNING}
    suppresses(clean)


if __name__ == "__main__":
    checks = {check.__name__: check for check in (wheel, git, toolecho)}
    if unknown := set(sys.argv[1:]) - set(checks):
        sys.exit(f"There is no check named {unknown.pop()}. Choose from {', '.join(checks)}.")
    for name in sys.argv[1:] or checks:
        with tempfile.TemporaryDirectory() as scratch:
            checks[name](Path(scratch))
        print(f"{name}: installs and runs", flush=True)
