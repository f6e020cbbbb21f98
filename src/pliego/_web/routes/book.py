"""An album's book: its geometry, edits, history and PDF."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Request
from fastapi import Path as PathParameter
from fastapi.responses import FileResponse

from pliego._album import books, catalogue, export, fonts, preflight, view
from pliego._errors import NotFoundError
from pliego._library.albums import Album
from pliego._library.intake.keeping import safe_parts
from pliego._library.store import Library
from pliego._web import schemas, streams
from pliego._web.routes import Language, Numbers, TheAlbum, TheLibrary

router = APIRouter(tags=["book"])

_ANY_REVISION = schemas.HistoryRequest()
_PRINT_QUALITY = schemas.ExportRequest.model_validate({})


@router.get("/catalogue", response_model=catalogue.Catalogue)
def get_catalogue(language: Language) -> Any:
    """The themes, sizes, print profiles and fonts."""
    return catalogue.catalogue(language)


@router.get("/fonts/{file}", response_class=FileResponse)
def get_font(file: str) -> FileResponse:
    """One of the catalogue's font files."""
    return FileResponse(fonts.font_file(file), headers={"Cache-Control": "private, max-age=86400"})


@router.get("/albums/{album_id}/book", response_model=view.View)
def get_book(library: TheLibrary, album: TheAlbum) -> Any:
    """Every page, in the geometry that the PDF has too."""
    return view.view(library, album)


@router.post("/albums/{album_id}/book/edits")
def edit_book(library: TheLibrary, album: TheAlbum, body: schemas.EditRequest) -> schemas.Change:
    """Apply all of the edits or none, as one undo step."""
    return _change(library, album, books.apply(library, album, body.edits, revision=body.revision))


@router.post("/albums/{album_id}/book/undo")
def undo(
    library: TheLibrary, album: TheAlbum, body: schemas.HistoryRequest = _ANY_REVISION
) -> schemas.Change:
    return _change(library, album, books.undo(library, album, revision=body.revision))


@router.post("/albums/{album_id}/book/redo")
def redo(
    library: TheLibrary, album: TheAlbum, body: schemas.HistoryRequest = _ANY_REVISION
) -> schemas.Change:
    return _change(library, album, books.redo(library, album, revision=body.revision))


@router.get("/albums/{album_id}/book/left-out")
def why_left_out(
    library: TheLibrary, album: TheAlbum, language: Language, number: Numbers = None
) -> list[schemas.LeftOut]:
    """Why each photo that is on no page, or each of the given numbers, was not chosen."""
    reasons = books.why_left_out(library, album, language, number).items()
    return [
        schemas.LeftOut(photo=photo, reason=why.reason, text=why.text) for photo, why in reasons
    ]


@router.get("/albums/{album_id}/book/preflight")
def check_book(
    library: TheLibrary, album: TheAlbum, language: Language, profile: str = "book"
) -> list[preflight.Problem]:
    """What would print badly. An `error` stops the export."""
    return preflight.preflight(library, album, profile=profile, language=language)


@router.post(
    "/albums/{album_id}/exports", response_model=schemas.Export, responses=streams.STREAMED
)
async def export_book(
    request: Request,
    library: TheLibrary,
    album: TheAlbum,
    language: Language,
    body: schemas.ExportRequest = _PRINT_QUALITY,
) -> Any:
    """Write the PDF, replacing the last one of this profile. Streams `step` events."""

    def work(emit: streams.Emit) -> schemas.Export:
        target = _exports(library, album) / f"{body.profile}.pdf"
        target.parent.mkdir(parents=True, exist_ok=True)
        done = export.export(
            library,
            album,
            target,
            profile=body.profile,
            spine_mm=body.spine_mm,
            language=language,
            progress=streams.steps(emit),
        )
        files = [
            schemas.ExportedFile(
                name=_download_name(album, path),
                url=f"/api/albums/{album.id}/exports/{path.name}",
                bytes=path.stat().st_size,
            )
            for path in done.files
        ]
        return schemas.Export(files=files, pages=done.pages)

    return await streams.run(request, work)


@router.get(
    "/albums/{album_id}/exports/{file}",
    response_class=FileResponse,
    responses={200: {"content": {"application/pdf": {}}}},
)
def download(
    library: TheLibrary,
    album: TheAlbum,
    file: Annotated[str, PathParameter(pattern=r"^[a-z-]{1,40}\.pdf$")],
) -> FileResponse:
    """A file that an export named."""
    path = _exports(library, album) / file
    if not path.is_file():
        raise NotFoundError("That file has not been exported.")
    return FileResponse(path, filename=_download_name(album, path))


def _change(library: Library, album: Album, change: books.Change) -> schemas.Change:
    book = view.View.model_validate(view.view(library, album, change.saved))
    return schemas.Change(book=book, pages=list(change.pages), changed=change.changed)


def _exports(library: Library, album: Album) -> Path:
    return library.cache / "exports" / str(album.id)


def _download_name(album: Album, path: Path) -> str:
    name = " ".join(safe_parts(album.name))
    return f"{name}.pdf" if path.stem == "book" else f"{name} ({path.stem}).pdf"
