"""`pliego improve`, `show`, `export`, `preflight`, `undo` and `redo`."""

import signal
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pliego._cli.console import AlbumOption, JsonOption, print_json, print_text, progress_bars
from pliego._settings import default_home

if TYPE_CHECKING:
    from pliego._album.model import Book
    from pliego._album.preflight import Problem
    from pliego._library.albums import Album
    from pliego._library.store import Library

commands = typer.Typer()

ProfileOption = Annotated[
    str, typer.Option(metavar="NAME", help="book, share, lulu, blurb or prodigi.")
]
_WARNINGS_OF_A_KIND = 5


@commands.command()
def improve(
    album: AlbumOption,
    pages: Annotated[int | None, typer.Option(metavar="N", help="How many pages to fill.")] = None,
    theme: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="classic, dark, modern, travel, playful or gallery."),
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="NAME", help="square, landscape, portrait and others.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="For titles and dates: en, es, nl, de or fr.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Choose the photos and lay out the whole book. Locked pages stay as they are."""
    from pliego._album import books, edits

    library, found = _open(album)
    steps: list[edits.Edit] = [
        *([] if theme is None else [edits.SetTheme(theme=theme)]),
        *([] if size is None else [edits.SetSize(size=size)]),
        *([] if language is None else [edits.SetLanguage(language=language)]),
        edits.Improve(pages=pages),
    ]
    book = books.apply(library, found, steps).saved.book
    left_out = books.why_left_out(library, found)
    if pages is not None and len(book.pages) != pages:
        cause = "too few photos" if len(book.pages) < pages else "too many photos that must stay"
        print_text(f"The book has {len(book.pages)} pages, not {pages}: {cause}.", error=True)
    if as_json:
        reasons = [{"photo": n, "reason": o.reason, "text": o.text} for n, o in left_out.items()]
        print_json(book.to_json() | {"left_out": reasons})
        return
    print_text(_summary(book))
    for reason, count in Counter(out.reason for out in left_out.values()).most_common():
        print_text(f"Left out, {reason.replace('_', ' ')}: {count}")


@commands.command()
def show(album: AlbumOption, as_json: JsonOption = False) -> None:
    """List the book's pages and the photos on each."""
    from pliego._album import books

    book = books.load(*_open(album)).book
    if as_json:
        print_json(book.to_json())
        return
    print_text(_summary(book))
    for number, page in enumerate(book.pages, 1):
        photos = "(continued)" if page.continued else " ".join(map(str, page.photos)) or "(blank)"
        notes = [page.title, page.subtitle, page.caption, "locked" * page.locked]
        print_text(f"{number:>4}  {photos:<28}{' · '.join(filter(None, notes))}".rstrip())


@commands.command()
def export(
    album: AlbumOption,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.pdf", help="The PDF.")],
    profile: ProfileOption = "book",
    spine_mm: Annotated[
        float | None, typer.Option(metavar="MM", help="The spine width that the shop gives you.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the book as a PDF."""
    from pliego._album.export import export

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up, as after Ctrl+C
    with progress_bars() as progress:
        made = export(
            *_open(album),
            output.expanduser(),
            profile=profile,
            spine_mm=spine_mm,
            progress=progress,
        )
    if as_json:
        print_json(made.to_json())
        return
    _warn(made.problems)
    print_text(f"Wrote {' and '.join(map(str, made.files))}: {made.pages} pages and the covers.")


@commands.command()
def preflight(
    album: AlbumOption, profile: ProfileOption = "book", as_json: JsonOption = False
) -> None:
    """Check the book for print. Exits with 1 if something would stop an export."""
    from pliego._album.preflight import preflight

    problems = preflight(*_open(album), profile=profile)
    if as_json:
        print_json([problem.to_json() for problem in problems])
    else:
        lines = [f"{problem.severity.capitalize()}: {problem.text}" for problem in problems]
        print_text("\n".join(lines) or "Ready to print.")
    if any(problem.severity == "error" for problem in problems):
        raise typer.Exit(1)


@commands.command()
def undo(album: AlbumOption, as_json: JsonOption = False) -> None:
    """Take back the last change to the book, wherever it was made."""
    from pliego._album import books

    _print_book(books.undo(*_open(album)).saved.book, as_json)


@commands.command()
def redo(album: AlbumOption, as_json: JsonOption = False) -> None:
    """Make the last undone change again."""
    from pliego._album import books

    _print_book(books.redo(*_open(album)).saved.book, as_json)


def _open(name: str) -> tuple["Library", "Album"]:
    from pliego._library.albums import album_by_name
    from pliego._library.store import Library

    library = Library(default_home())
    return library, album_by_name(library, name)


def _print_book(book: "Book", as_json: bool) -> None:
    if as_json:
        print_json(book.to_json())
    else:
        print_text(_summary(book))


def _summary(book: "Book") -> str:
    return f"Pages: {len(book.pages)}. Photos: {len(book.placed)}. {book.theme}, {book.size}."


def _warn(problems: Sequence["Problem"]) -> None:
    seen: Counter[str] = Counter()
    for problem in problems:
        seen[problem.kind] += 1
        if seen[problem.kind] <= _WARNINGS_OF_A_KIND:
            print_text(f"Warning: {problem.text}", error=True)
    if more := sum(max(0, count - _WARNINGS_OF_A_KIND) for count in seen.values()):
        print_text(f"And {more} more like these. `pliego preflight` lists them all.", error=True)
