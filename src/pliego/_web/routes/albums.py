"""Albums and the photos in them."""

from dataclasses import replace
from functools import lru_cache

from fastapi import APIRouter

from pliego._album import books, view
from pliego._library import albums
from pliego._library.album_index import album_index
from pliego._library.photos import each_album_photo
from pliego._library.store import Library
from pliego._web import schemas
from pliego._web.routes import Numbers, TheAlbum, TheLibrary

router = APIRouter(prefix="/albums", tags=["albums"])


@router.get("")
def list_albums(library: TheLibrary) -> list[schemas.AlbumOverview]:
    """Newest first. Once an album's book is begun, `cover_id` is the photo on its cover."""
    listed = []
    for overview in albums.overviews(library):
        album = albums.Album(overview.id, overview.name)
        if revision := books.revision(library, album):
            cover = _book_cover(library, album, revision, overview)
            overview = replace(overview, cover_id=cover)
        listed.append(schemas.AlbumOverview.model_validate(overview))
    return listed


@lru_cache(maxsize=1024)
def _book_cover(library: Library, album: albums.Album, *_state: object) -> int | None:
    """Choosing a cover reads the album's photos, so it is done once for each state of it."""
    return view.cover_id(library, album)


@router.post("", status_code=201)
def create_album(library: TheLibrary, body: schemas.NewAlbum) -> schemas.Album:
    """An empty album, or one made of photos such as a search's `ids`."""
    with library.transaction():
        album = albums.create_album(library, body.name)
        albums.add_to_album(library, album.id, body.photos)
    return schemas.Album.model_validate(album)


@router.get("/{album_id}")
def get_album(album: TheAlbum) -> schemas.Album:
    return schemas.Album.model_validate(album)


@router.patch("/{album_id}")
def rename_album(library: TheLibrary, album: TheAlbum, body: schemas.AlbumName) -> schemas.Album:
    return schemas.Album.model_validate(albums.rename_album(library, album.id, body.name))


@router.delete("/{album_id}", status_code=204)
def delete_album(library: TheLibrary, album: TheAlbum) -> None:
    """Its book and its conversation go with it. Its photos stay in the library."""
    albums.delete_album(library, album.id)


@router.get("/{album_id}/photos")
def list_album_photos(
    library: TheLibrary, album: TheAlbum, number: Numbers = None
) -> list[schemas.Photo]:
    """By number: all of them, or those of the given numbers that the album has."""
    return schemas.photo_list(each_album_photo(library, album.id, number))


@router.get("/{album_id}/index")
def index_album(library: TheLibrary, album: TheAlbum) -> schemas.AlbumIndex:
    """Enough to lay out a grid of the whole album."""
    return schemas.AlbumIndex.model_validate(album_index(library, album.id))


@router.patch("/{album_id}/photos")
def change_album_photos(
    library: TheLibrary, album: TheAlbum, body: schemas.Membership
) -> schemas.MembershipChange:
    """Add and remove photos, by id. The library keeps them all."""
    with library.transaction():
        added = albums.add_to_album(library, album.id, body.add)
        removed = albums.remove_from_album(library, album.id, body.remove)
    return schemas.MembershipChange(added=added, removed=removed)
