"""Install Pliego into .venv beside this file, and run it. Needs only Python 3.11 or newer.

python3 run.py             open the web app
python3 run.py test        run the tests; further arguments go to pytest
python3 run.py ARGUMENTS   run `pliego ARGUMENTS`
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main(arguments: list[str]) -> int:
    if tuple(sys.version_info) < (3, 11):
        sys.exit(f"Pliego needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install(".[dev]")
        install_browser_tools()
        return hand_over([str(PYTHON), "-m", "pytest", *arguments[1:]], ROOT)
    install(".")
    return hand_over([str(PYTHON), "-m", "pliego", *(arguments or ["serve", "--open"])], Path.cwd())


def install(target: str) -> None:
    """Install `target`, unless that was done in this folder from the same requirements."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(recipe + os.fsencode(ROOT) + target.encode()).hexdigest()
    stamp = VENV / ("installed-dev" if "dev" in target else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing Pliego. The first time, this takes a few minutes.", file=sys.stderr)
    if not list(PYTHON.parent.glob("pip*")):
        venv.create(VENV, with_pip=True)
    step([str(PYTHON), "-m", "pip", "install", "-c", "constraints.txt", "-e", target])
    if has_nvidia_card():
        install_cuda_runtime()
    stamp.write_text(digest)


def has_nvidia_card() -> bool:
    tool = shutil.which("nvidia-smi")
    return bool(tool and b"GPU 0" in subprocess.run([tool, "-L"], capture_output=True).stdout)


def install_cuda_runtime() -> None:
    """ONNX Runtime's build for CUDA takes the place of the plain one, whose files it shares."""
    print("Found an NVIDIA card. Installing CUDA's libraries: about 2 GB.", file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip"]
    step([*pip, "uninstall", "--yes", "onnxruntime", "onnxruntime-gpu"])
    if subprocess.call([*pip, "install", "onnxruntime-gpu[cuda,cudnn]"], stdout=sys.stderr):
        print("That failed, so the models will run on the processor.", file=sys.stderr)
        step([*pip, "install", "-c", "constraints.txt", "onnxruntime"])


def install_browser_tools() -> None:
    if not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        step([str(PYTHON), "-m", "playwright", "install", "chromium"])
    if (npm := shutil.which("npm")) and not (ROOT / "node_modules").is_dir():
        step([npm, "install", "--no-audit", "--no-fund"])


def step(command: list[str]) -> None:
    # Standard output stays clean for commands that print JSON.
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(f"This step failed, for the reason above: {' '.join(command)}")


def hand_over(command: list[str], folder: Path) -> int:
    os.chdir(folder)
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
