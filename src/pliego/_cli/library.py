"""Commands that bring photos in, list them and tag them."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pliego._cli.console import (
    AlbumOption,
    JsonOption,
    open_studio,
    print_json,
    print_json_list,
    print_text,
    progress_bars,
)

if TYPE_CHECKING:
    from pliego._library.intake.report import ImportReport
    from pliego._library.photos import Photo

commands = typer.Typer()

Numbers = Annotated[list[int], typer.Argument(metavar="NUMBER...", help="The photos' numbers.")]


@commands.command("import")
def import_photos(
    context: typer.Context,
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Photos, folders or zip files.")
    ],
    album: AlbumOption,
    describe: Annotated[
        bool, typer.Option(help="With --no-describe, stop once the photos are searchable.")
    ] = True,
    analyse: Annotated[
        bool, typer.Option(help="With --no-analyse, load no model: only filters find the photos.")
    ] = True,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Analyse on this Dask scheduler's workers."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Add photos to an album, which is created if needed. Originals are never changed."""
    from pliego._library.albums import create_album
    from pliego._library.importer import existing_paths, import_paths

    found = existing_paths(paths)
    studio = open_studio()
    workers = None
    if cluster is not None and analyse:
        from pliego._vision.cluster import Cluster

        workers = Cluster(cluster, studio.settings)
        context.call_on_close(workers.close)
    target = create_album(studio.library, album, exist_ok=True)
    with progress_bars() as progress:
        report = import_paths(studio.library, found, target, progress)
    failures = []
    try:
        if analyse:
            with progress_bars() as progress:
                failures = studio.analyst.run(progress, target.id, describe, workers)
    finally:  # the photos are in, even if a model cannot be fetched
        unanalysed = [{"file": str(one.file), "reason": one.reason} for one in failures]
        if as_json:
            print_json({"album": target.name, **report.to_json(), "not_analysed": unanalysed})
        for line in _account(report, target.name):
            print_text(line, error=as_json)
        for one in failures:
            print_text(f"Not analysed: {one.file}: {one.reason}", error=as_json)
    if analyse and describe:
        studio.chat.prepare()


@commands.command()
def photos(album: AlbumOption, as_json: JsonOption = False) -> None:
    """List an album's photos."""
    from pliego._library.albums import album_by_name
    from pliego._library.photos import each_album_photo

    library = open_studio().library
    found = each_album_photo(library, album_by_name(library, album).id)
    if as_json:
        print_json_list(photo.to_json() for photo in found)
    else:
        print_text("\n".join(map(_line, found)) or "The album has no photos.")


@commands.command()
def tag(
    numbers: Numbers,
    album: AlbumOption,
    person: Annotated[str, typer.Option(metavar="NAME", help="Who is in the photos.")],
    remove: Annotated[bool, typer.Option("--remove", help="Take the tag off instead.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Tag a person in photos."""
    from pliego._library.albums import album_by_name
    from pliego._library.people import tag_person, untag_person
    from pliego._library.photos import photos_by_number

    library = open_studio().library
    numbers = list(dict.fromkeys(numbers))
    found = photos_by_number(library, album_by_name(library, album).id, numbers)
    ids = [photo.id for photo in found]
    if remove:
        message = f"Took {person} off {counted(untag_person(library, person, ids), 'photo')}."
    else:
        person = tag_person(library, person, ids)
        message = f"Tagged {person} in {counted(len(ids), 'photo')}."
    if as_json:
        print_json({"person": person, "numbers": numbers})
    else:
        print_text(message)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _account(report: "ImportReport", album: str) -> list[str]:
    updated = f" ({report.updated} updated)" if report.updated else ""
    routine = Counter(entry.reason for entry in report.skipped if entry.routine)
    examples = {entry.reason: Path(entry.file).name for entry in reversed(report.skipped)}
    return [
        f"“{album}”: {report.added} added, {report.already_there} already there{updated}, "
        f"{len(report.skipped)} skipped.",
        *(
            f"Skipped {examples[reason]}{f' and {count - 1} more' if count > 1 else ''}: {reason}."
            for reason, count in routine.most_common()
        ),
        *(f"Skipped {one.file}: {one.reason}." for one in report.skipped if not one.routine),
        *(f"Warning: {one.file}: {one.reason}." for one in report.warnings),
    ]


def _line(photo: "Photo") -> str:
    taken = (photo.taken or "").replace("T", " ")[:16]
    facts = (photo.file.name, photo.place, ", ".join(photo.people), photo.caption)
    return f"{photo.number:>5}  {taken:<16}  " + " · ".join(" ".join(f.split()) for f in facts if f)
