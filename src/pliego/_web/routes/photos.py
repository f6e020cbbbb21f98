"""The library's photos, by id. No route takes the path of a file to read."""

from enum import IntEnum
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import FileResponse, Response

from pliego._errors import NotFoundError
from pliego._library import people, photos, pictures, places
from pliego._web import schemas
from pliego._web.limits import MAX_ID, MAX_PHOTOS_LISTED
from pliego._web.routes import Language, PathId, QueryId, TheLibrary

router = APIRouter(tags=["photos"])


class Side(IntEnum):
    SMALL, MEDIUM, LARGE = pictures.THUMBNAIL_SIDES


def _photo(library: TheLibrary, photo_id: PathId) -> photos.Photo:
    for photo in photos.photos_by_id(library, [photo_id]):
        return photo
    raise NotFoundError(f"There is no photo with id {photo_id}.")


ThePhoto = Annotated[photos.Photo, Depends(_photo)]


@router.get("/photos")
def list_photos(
    library: TheLibrary,
    offset: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
    limit: Annotated[int, Query(ge=1, le=MAX_PHOTOS_LISTED)] = 200,
) -> schemas.Photos:
    """The whole library, newest first."""
    found = schemas.photo_list(photos.library_photos(library, offset, limit))
    return schemas.Photos(total=photos.count_photos(library), photos=found)


@router.get(
    "/photos/{photo_id}/picture",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}, 304: {"description": "Not modified"}},
)
def get_picture(
    request: Request, library: TheLibrary, photo: ThePhoto, side: Side = Side.SMALL
) -> Response:
    """An upright sRGB JPEG whose longer side is at most `side` pixels."""
    path = pictures.thumbnail(library, photo, side.value)
    headers = {"ETag": f'"{path.stem}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return FileResponse(path, media_type="image/jpeg", headers=headers)


@router.get("/photos/{photo_id}/burst")
def list_burst(library: TheLibrary, photo: ThePhoto, album: QueryId = None) -> list[schemas.Photo]:
    """Every frame of the photo's burst, the best first."""
    return schemas.photo_list(photos.burst_frames(library, photo.id, album))


@router.get("/photos/{photo_id}/place")
def name_place(library: TheLibrary, photo: ThePhoto, language: Language) -> list[str]:
    """Its town, region and country, as far as they are known, in the language asked."""
    parts = () if photo.place_id is None else places.place_parts(library, photo.place_id, language)
    return list(dict.fromkeys(filter(None, parts)))


@router.get("/people")
def list_people(library: TheLibrary) -> list[str]:
    """Everyone who is tagged in a photo."""
    return people.all_people(library)
