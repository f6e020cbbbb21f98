"""The API's routes. Each hands its request to one engine and holds no logic of its own."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request

from pliego._library import albums as library_albums
from pliego._library.store import Library
from pliego._studio import Studio
from pliego._web.limits import MAX_ID, MAX_NUMBERS_ASKED
from pliego._web.problems import language_of
from pliego._web.schemas import Id


async def _studio(request: Request) -> Studio:
    studio: Studio = request.app.state.activity.studio
    return studio


async def _library(request: Request) -> Library:
    return (await _studio(request)).library


PathId = Annotated[int, Path(ge=1, le=MAX_ID)]
QueryId = Annotated[int | None, Query(ge=1, le=MAX_ID)]
Numbers = Annotated[list[Id] | None, Query(max_length=MAX_NUMBERS_ASKED)]
TheStudio = Annotated[Studio, Depends(_studio)]
TheLibrary = Annotated[Library, Depends(_library)]
Language = Annotated[str, Depends(language_of)]


def _album(library: TheLibrary, album_id: PathId) -> library_albums.Album:
    return library_albums.album_by_id(library, album_id)


TheAlbum = Annotated[library_albums.Album, Depends(_album)]
