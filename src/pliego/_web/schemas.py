"""What the API takes and returns. The book's own types come from `pliego._album`."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from pliego._album.edits import Edit
from pliego._album.view import View
from pliego._library import photos as records
from pliego._progress import Stage
from pliego._search.result import Route
from pliego._settings import Role
from pliego._web.limits import MAX_EDITS, MAX_ID, MAX_PHOTOS_LISTED

Id = Annotated[int, Field(ge=1, le=MAX_ID)]
Revision = Annotated[
    int | None, Field(description="The revision that the change was made on. A stale one gets 409.")
]


class _Request(BaseModel):
    # The length limit also makes pydantic refuse text that is not valid Unicode.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=100_000)


class _Response(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Photo(_Response):
    id: int
    number: int | None = Field(description="What people call it in this album.")
    file: str
    width: int
    height: int
    taken: str | None = Field(description="Local ISO time.")
    utc_offset: str | None
    lat: float | None
    lon: float | None
    place: str | None
    people: list[str]
    keywords: list[str]
    rating: int | None
    caption: str | None = Field(description="The owner's.")
    description: str | None = Field(description="The model's.")
    quality: float | None
    burst: int | None
    best_of_burst: bool | None
    pages: list[int] = Field(description="Empty while it is not placed.")


def photo_list(photos: Iterable[records.Photo]) -> list[Photo]:
    return [Photo.model_validate(photo.to_json()) for photo in photos]


class Photos(_Response):
    total: int
    photos: list[Photo]


class Match(Photo):
    why: str
    similar: list[int] = Field(description="Ids of matching frames of the same burst.")


class Step(_Response):
    stage: Stage
    done: int
    total: int
    detail: str


class AlbumStatus(_Response):
    photos: int
    revision: int


class Status(_Response):
    photos: int
    embedded: int
    described: int
    failed: int
    step: Step | None = Field(description="What the background is doing.")
    error: str | None = Field(description="Why it stopped.")
    local: bool = Field(description="Whether the client is on the computer that runs Pliego.")
    album: AlbumStatus | None


class FileProblem(_Response):
    file: str
    reason: str


class Skipped(FileProblem):
    routine: bool = Field(description="Left out on purpose, as videos are.")


class ImportReport(_Response):
    added: int
    already_there: int
    updated: int
    skipped: list[Skipped]
    warnings: list[FileProblem] = Field(description="Tags that could not be read.")


class ImportRequest(_Request):
    paths: list[str] = Field(min_length=1, description="Folders, photos or zip files.")


class Album(_Response):
    id: int
    name: str


class AlbumOverview(Album):
    photos: int
    first_taken: str | None
    last_taken: str | None
    cover_id: int | None


class Day(_Response):
    day: str | None
    photos: int = Field(description="How many photos in a row are from it.")


class AlbumIndex(_Response):
    """In the order of the local clock, with undated photos last."""

    ids: list[int]
    numbers: list[int]
    days: list[Day]
    people: dict[str, list[int]] = Field(description="The numbers of each person's photos.")


class AlbumName(_Request):
    name: str


class NewAlbum(AlbumName):
    photos: list[Id] = Field([], description="Ids of photos that are in the library.")


class Membership(_Request):
    add: list[Id] = []
    remove: list[Id] = []


class MembershipChange(_Response):
    added: int
    removed: int


class SearchRequest(_Request):
    request: str
    album: Id | None = Field(None, description="The whole library if absent.")
    like: Id | None = Field(None, description="The id of a photo that results should resemble.")
    limit: int = Field(500, ge=1, le=MAX_PHOTOS_LISTED)


class Economy(_Response):
    read: int = Field(description="Candidates that were weighed.")
    looked: int = Field(description="Candidates that had the second look.")
    dropped: int
    tokens_discarded: int
    model: str | None = Field(description="The language model that was asked to drive the dig.")
    model_failed: bool


class TurnEconomy(Economy):
    tokens_kept: int = Field(description="What the turn added to the transcript.")


class SearchResult(_Response):
    route: Route
    summary: str
    total: int
    ids: list[int] = Field(description="Every match, also beyond `limit`.")
    photos: list[Match]
    closest: list[Match] = Field(description="Near misses, when nothing matches.")
    rounds: int
    seconds: float
    economy: Economy


class Message(_Request):
    text: str


class ExportOffer(_Response):
    profile: str


class Turn(_Response):
    id: int | None
    message: str
    reply: str
    language: str
    tools: list[str]
    photos: list[Match]
    closest: list[Match]
    total: int
    presentation: Literal["rows", "strip"] | None
    route: Route | None
    rounds: int
    changed: bool = Field(description="Whether the book changed.")
    pages: list[int] = Field(description="The pages concerned.")
    export: ExportOffer | None = Field(description="Set when the user asked for the PDF.")
    economy: TurnEconomy
    context_tokens: int
    seconds: float


class HistoryRequest(_Request):
    revision: Revision = None


class EditRequest(HistoryRequest):
    edits: list[Edit] = Field(min_length=1, max_length=MAX_EDITS)


class Change(_Response):
    book: View
    pages: list[int] = Field(description="The pages that are new or differ.")
    changed: bool


class LeftOut(_Response):
    photo: int
    reason: str
    text: str


class ExportRequest(_Request):
    profile: str = Field("book", pattern=r"^[a-z]{1,30}$")
    spine_mm: float | None = Field(None, description="The shop's figure, in place of the estimate.")


class ExportedFile(_Response):
    name: str
    url: str
    bytes: int


class Export(_Response):
    files: list[ExportedFile]
    pages: int


class ModelChoice(_Request):
    provider: str
    model: str = ""
    url: str = ""
    key: str | None = Field(None, description="If absent, the same server's saved key stays.")


class RoleModel(_Response):
    role: Role
    provider: str
    model: str
    url: str
    has_key: bool
    from_environment: bool = Field(description="Variables set it, so it cannot be saved over.")


class Models(_Response):
    roles: list[RoleModel]
    providers: dict[str, str | None]


class EchoWeek(_Response):
    until: str = Field(description="The last of its seven UTC days.")
    tool_results: int
    echoes: int
    by_kind: dict[str, int]
    tokens_wasted: int


class Echoes(_Response):
    weeks: list[EchoWeek]
