"""What the benchmarks by library size share: grown libraries, processes and the table.

Memory is read from /proc, so these run on Linux.
"""

import argparse
import io
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from benchmarks import large
from PIL import Image

from pliego._library.store import DATABASE_NAME, Library

Figures = dict[str, float]

# The peak that the system reports for a child process starts from its parent's.
_WITH_PEAK = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
from pliego._cli import main
main()"""


def peak_mb(status: str) -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[-1]) * 1024 / 1e6


def run(home: Path, *arguments: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of one command."""
    started = time.perf_counter()
    ended = subprocess.run(
        [sys.executable, "-c", _WITH_PEAK, *arguments],
        env=os.environ | {"PLIEGO_HOME": str(home)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        check=True,
    )
    return time.perf_counter() - started, peak_mb(ended.stderr)


@contextmanager
def serving(home: Path) -> Iterator[tuple[str, int]]:
    command = [sys.executable, "-m", "pliego", "serve", "--port", "0"]
    environment = os.environ | {"PLIEGO_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.findall(r"http://\S+", process.stdout.readline())[0], process.pid
        finally:
            process.terminate()


@contextmanager
def copy_of(home: Path, cache: bool = False) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=home.parent) as folder:
        with closing(sqlite3.connect(Path(folder, DATABASE_NAME))) as copy:
            Library(home).db.backup(copy)
        if cache:  # what is added to it there does no harm
            Path(folder, "cache").symlink_to(home.absolute() / "cache")
        yield Path(folder)


def jpeg(seed: int) -> bytes:
    """A small picture unlike any other, taken in one of the library's ten years."""
    pixels = np.random.default_rng(seed).integers(0, 256, (24, 32, 3), np.uint8)
    exif, stream = Image.Exif(), io.BytesIO()
    exif.get_ifd(0x8769)[0x9003] = f"{2016 + seed % 10}:06:{1 + seed % 28:02} 12:00:00"
    Image.fromarray(pixels).resize((640, 480)).save(stream, "JPEG", exif=exif)
    return stream.getvalue()


def new_photos(folder: Path, count: int) -> Path:
    """Other ones each time, so that nothing about them is in the cache."""
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.jpg").write_bytes(jpeg(time.time_ns()))
    return folder


def _grown(source: Path, work: Path, size: int) -> Path:
    if not (home := work / f"lib-{size}").exists():
        shutil.rmtree(growing := work / "growing", ignore_errors=True)
        large.grow(source, growing, size)
        growing.rename(home)
    return home


def options(description: str | None, parts: tuple[Callable, ...]) -> argparse.ArgumentParser:
    names = [part.__name__ for part in parts]
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--library", type=Path, required=True, help="an analysed library")
    parser.add_argument("--work", type=Path, required=True, help="holds the grown libraries")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    return parser


def print_table(arguments: argparse.Namespace, parts: dict[str, Callable[[Path], Figures]]) -> None:
    homes = [_grown(arguments.library, arguments.work, size) for size in arguments.sizes]
    print("| Photos | " + " | ".join(f"{size:,}" for size in arguments.sizes) + " |")
    print("|---" + "|--:" * len(homes) + "|")
    for name in arguments.only:
        columns = [parts[name](home) for home in homes]
        for label in columns[0]:
            cells = (f"{float(f'{column[label]:.3g}'):,g}" for column in columns)
            print(f"| {label} | {' | '.join(cells)} |", flush=True)
