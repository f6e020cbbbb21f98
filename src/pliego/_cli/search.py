"""`pliego search`."""

import gc
from typing import TYPE_CHECKING, Annotated

import typer

from pliego._cli.console import JsonOption, input_lines, open_studio, print_json, print_text
from pliego._errors import PliegoError

if TYPE_CHECKING:
    from pliego._search.result import Match, SearchResult

commands = typer.Typer()


@commands.command()
def search(
    request: Annotated[
        str, typer.Argument(help="What to find, or - to read one request per input line.")
    ],
    album: Annotated[
        str | None, typer.Option(metavar="NAME", help="Search this album, not the whole library.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many of the matches to list.")] = 500,
    as_json: JsonOption = False,
) -> None:
    """Find photos by asking in your own words."""
    # Starting makes many objects and no garbage. Looking for some took a sixth of a filter's time.
    gc.set_threshold(50_000)
    from pliego._library.albums import album_by_name
    from pliego._search.result import SearchResult
    from pliego._search.understanding.warming import warm_up

    studio = open_studio()
    scope = None if album is None else album_by_name(studio.library, album)
    if request != "-":
        _show(studio.searcher.search(request, scope, limit=limit), as_json)
        return
    warm_up(studio.library, scope)
    gc.freeze()  # or a request now and then waits while the lexicons are looked through
    for line in input_lines():
        try:
            _show(studio.searcher.search(line, scope, limit=limit), as_json)
        except PliegoError as error:
            # Every line gets its answer, so that a caller's requests and replies stay in step.
            if as_json:
                refusal = SearchResult("filter", str(error), "en", (), ())
                print_json(refusal.to_json() | {"error": str(error)})
            else:
                print_text(f"Error: {error}", error=True)


def _show(result: "SearchResult", as_json: bool) -> None:
    if as_json:
        print_json(result.to_json())
        return
    print_text(result.summary)
    for match in result.matches:
        print_text(_line(match))
    for match in result.closest:
        print_text(f"{_line(match)}  (closest, not a match)")


def _line(match: "Match") -> str:
    photo = match.photo
    return f"{photo.number or '':>5}  {photo.file}  {match.why}"
