"""Speed and quality of Improve and export.

    python -m benchmarks.books [FOLDER_OF_PHOTOS]

The first Improve is cold, and each export is a fresh `pliego` process. Exits with 1 if a
target is missed.
"""

import os
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.originals import save_enlarged
from PIL import Image
from skimage import data
from tests.album.made_up import holiday, make_album

from pliego._album import books
from pliego._album.edits import Improve, SetSize
from pliego._album.geometry import Geometry, content_box
from pliego._album.sizes import LOWEST_PPI, MM_PER_INCH
from pliego._library.albums import create_album
from pliego._library.importer import import_paths
from pliego._library.store import Library

missed = []


def report(name, value, target, met):
    print(f"{name:<44}{value:<50}{target:<16}{'met' if met else 'MISSED'}", flush=True)
    if not met:
        missed.append(name)


def run(library, *arguments):
    """Wall seconds, CPU seconds and peak megabytes of one command."""
    # A child's peak starts from its parent's, so a small process does the starting and measuring.
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, sys.executable, "-m", "pliego", *arguments]
    start = time.perf_counter()
    output = subprocess.check_output(command, env=os.environ | {"PLIEGO_HOME": str(library.home)})
    cpu, peak = map(float, output.split())
    return time.perf_counter() - start, cpu, peak / (1e6 if sys.platform == "darwin" else 1e3)


def improve_speed(library, count, limit_s, pages=None):
    shots = [shot | {"lat": 41.9, "lon": 12.5} for shot in holiday(count)]
    name = f"{count} made-up photos" + (f", {pages} pages" if pages else "")
    album = make_album(library, shots, name)
    start, start_cpu = time.perf_counter(), time.process_time()
    book = books.improve(library, album, pages=pages).saved.book
    wall, cpu = time.perf_counter() - start, time.process_time() - start_cpu
    value = f"{wall:.2f} s ({cpu:.2f} CPU), {len(book.placed)} on {len(book.pages)} pages"
    report(f"Improve, {name}", value, f"{limit_s} s", wall <= limit_s)
    options = ["--pages", str(pages)] if pages else []
    wall, cpu, _ = run(library, "improve", "--album", name, *options)
    print(f"{'':<44}as a command, with start-up: {wall:.2f} s ({cpu:.2f} CPU)")
    return album


def justified_rows(photos, box, gap, height):
    """Photo area on each page, for rows that are broken optimally around `height` and stacked."""
    aspects = [photo.width / photo.height for photo in photos]

    def row_height(start, end):
        natural = (box.width - gap * (end - start - 1)) / sum(aspects[start:end])
        worth = min(photo.height for photo in photos[start:end]) * MM_PER_INCH / LOWEST_PPI
        return natural, min(natural, worth, box.height)

    best = [(0.0, 0)]
    for end in range(1, len(photos) + 1):
        starts = range(max(0, end - 6), end)
        best.append(min((best[s][0] + (row_height(s, end)[0] - height) ** 2, s) for s in starts))
    cuts = [len(photos)]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    pages, used = [], box.height
    for start, end in pairwise(reversed(cuts)):
        tall = row_height(start, end)[1]
        if used + gap + tall > box.height:
            pages.append(0.0)
            used = -gap
        used += gap + tall
        pages[-1] += sum(aspects[start:end]) * tall**2
    return pages


def quality(library, album, size):
    books.apply(library, album, [SetSize(size=size), Improve()])
    saved, source = books.read(library, album)
    geometry = Geometry(saved.book, source.photos)
    sheets, page = geometry.sheets(), geometry.trim
    crop = mean({f.photo: 1 - f.crop.rect.area for s in sheets for f in s.frames}.values())
    report(f"Crop loss, {album.name}, {size}", f"{crop:.1%}", "under 8%", crop < 0.08)

    ours = mean(sum(f.rect.within(page).area for f in s.frames) for s in sheets) / page.area
    photos = [source.photos[number] for number in saved.book.placed]
    box = content_box(geometry.theme, geometry.size, left=True)
    tried = [justified_rows(photos, box, geometry.theme.gap, tall) for tall in range(40, 200, 2)]
    same_length = min(tried, key=lambda pages: (abs(len(pages) - len(sheets)), -mean(pages)))
    fullest = max(tried, key=mean)
    value = f"{ours:.1%} on {len(sheets)} pages; rows "
    value += f"{mean(same_length) / page.area:.1%} on {len(same_length)}"
    report(
        f"Coverage, {album.name}, {size}", value, "above rows", ours > mean(same_length) / page.area
    )
    print(f"{'':<44}rows at their fullest: {mean(fullest) / page.area:.1%} on {len(fullest)}")


def export_speed(library):
    scenes = [data.astronaut(), data.coffee(), data.chelsea(), data.rocket()]
    shots, files = holiday(200, seed=1), {}
    for index, shot in enumerate(shots):
        size = shot["width"], shot["height"]
        if size not in files:
            files[size] = library.home / f"original-{index}.jpg"
            save_enlarged(Image.fromarray(scenes[index % 4]), size, files[size], index)
        shot["file"] = str(files[size])  # shared on disk, but decoded anew for every frame
    album = make_album(library, shots, "Originals")
    book = books.improve(library, album, pages=60).saved.book
    for profile in ("book", "share"):
        target = library.home / f"{profile}.pdf"
        options = ["--album", album.name, "-o", str(target), "--profile", profile]
        wall, cpu, peak = run(library, "export", *options)
        name = f"Export {profile}, {len(book.pages)} pages, {len(book.placed)} photos"
        value = f"{wall:.1f} s ({cpu:.1f} CPU), {peak:.0f} MB"
        value += f", file {target.stat().st_size / 1e6:.0f} MB"
        report(name, value, "30 s, 1 GB", wall <= 30 and peak <= 1000)


def main():
    with TemporaryDirectory() as home:
        library = Library(Path(home))
        albums = [improve_speed(library, 219, 1)]
        improve_speed(library, 2000, 10)
        improve_speed(library, 2000, 10, pages=600)
        for folder in map(Path, sys.argv[1:]):
            albums.append(create_album(library, folder.name))
            import_paths(library, [folder], albums[-1])
        for album in albums:
            for size in ("square", "landscape", "portrait"):
                quality(library, album, size)
        export_speed(library)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
