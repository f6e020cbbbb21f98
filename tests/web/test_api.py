"""The JSON API over real HTTP. Nothing here loads a model."""

import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from tests.library.processes import start
from tests.web.support import jpeg

from pliego._library.albums import album_by_id


def test_a_folder_import_streams_progress_and_names_the_unreadable_file(empty, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "good.jpg").write_bytes(jpeg(1))
    (tmp_path / "in" / "bad.jpg").write_bytes(b"not a picture")
    empty.call("POST", "/albums", name="Trip")

    *steps, (name, report) = empty.events("/albums/1/imports", paths=[str(tmp_path / "in")])

    assert steps[-1][0] == "step"
    assert steps[-1][1]["done"] == steps[-1][1]["total"] > 0
    assert (name, report["added"]) == ("result", 1)
    assert [Path(entry["file"]).name for entry in report["skipped"]] == ["bad.jpg"]
    assert empty.call("GET", "/albums/1/photos")[0]["file"] == str(tmp_path / "in" / "good.jpg")


def test_a_failure_has_one_shape_whether_streamed_or_not(server, tmp_path):
    paths = [str(tmp_path / "nowhere")]
    plain = server.api.post("/albums/1/imports", json={"paths": paths})

    assert plain.status_code == 404
    assert "nowhere" in plain.json()["detail"]
    assert server.events("/albums/1/imports", paths=paths) == [("error", plain.json())]


def test_an_upload_is_kept_inside_the_library_whatever_its_name(server):
    files = {"file": ("../../../outside.jpg", jpeg(99))}

    assert server.api.post("/albums/1/uploads", files=files).json()["added"] == 1
    kept = Path(server.call("GET", "/albums/1/photos")[-1]["file"]).resolve()
    assert kept.is_relative_to(server.studio.library.originals)


def test_pictures_come_in_the_size_asked_and_are_not_sent_twice(server):
    first = server.api.get("/photos/1/picture?side=800")
    again = {"If-None-Match": first.headers["ETag"]}

    assert Image.open(io.BytesIO(first.content)).size == (800, 600)
    assert server.api.get("/photos/1/picture?side=800", headers=again).status_code == 304
    assert server.api.get("/photos/2/picture?side=800", headers=again).status_code == 200
    assert server.api.get("/photos/1/picture?side=801").status_code == 422
    assert server.api.get("/photos/99/picture").status_code == 404


def test_every_match_of_a_search_can_become_an_album(server):
    result = server.call("POST", "/search", request="photos from 2023", limit=3)
    album = server.call("POST", "/albums", name="2023", photos=result["ids"])

    assert (result["route"], result["total"], len(result["photos"])) == ("filter", 8, 3)
    assert len(server.call("GET", f"/albums/{album['id']}/photos")) == 8


def test_an_album_with_an_unknown_photo_is_not_made(server):
    assert server.api.post("/albums", json={"name": "X", "photos": [1, 99]}).status_code == 404
    assert [album["name"] for album in server.call("GET", "/albums")] == ["Trip"]


def test_the_button_the_command_and_the_chat_give_the_same_pages(server):
    def take_back():
        pages = server.pages()
        server.call("POST", "/albums/1/book/undo", revision=server.book()["revision"])
        assert server.pages() == []
        return pages

    server.edit({"op": "improve"})
    button = take_back()
    library = server.studio.library
    command = start(library.home, "improve", "--album", album_by_id(library, 1).name)
    command.communicate()
    assert take_back() == button != []
    server.call("POST", "/albums/1/chat", text="rebuild my album")
    assert take_back() == button


def test_an_edit_on_a_stale_revision_is_refused(server):
    stale = server.book()["revision"]
    server.edit({"op": "add_page", "photos": [1]})
    body = {"revision": stale, "edits": [{"op": "remove", "photos": [1]}]}

    assert server.api.post("/albums/1/book/edits", json=body).status_code == 409
    assert server.pages() == [[1]]


def test_an_impossible_edit_is_explained_in_the_language_asked(server):
    def detail(language):
        body = {"edits": [{"op": "layout", "page": 7}]}
        headers = {"Accept-Language": language}
        return server.api.post("/albums/1/book/edits", json=body, headers=headers).json()["detail"]

    assert "página" in detail("pt-BR, es-MX;q=0.8, en;q=0.5")
    assert "page" in detail("ja")


def test_the_pdf_is_named_after_the_album_and_the_name_stays_text(server):
    server.call("PATCH", "/albums/1", name='Été/"2023"\r\nX-Bad: 1')
    server.edit({"op": "add_page", "photos": [1]})
    (file,) = server.call("POST", "/albums/1/exports", profile="share")["files"]
    response = server.api.get(server.url + file["url"])

    assert len(pypdfium2.PdfDocument(response.content)) >= 1
    assert "X-Bad" not in response.headers
    assert "%C3%89t%C3%A9" in response.headers["Content-Disposition"]


def test_an_export_that_cannot_be_written_names_the_cause(server):
    server.edit({"op": "add_page", "photos": [1]})
    (server.studio.library.cache / "exports").write_text("in the way")
    response = server.api.post("/albums/1/exports", json={})

    assert response.status_code == 503
    assert "exports" in response.json()["detail"]


def test_the_status_stream_reports_a_change_to_the_book(server):
    headers = {"Accept": "text/event-stream"}
    with server.api.stream("GET", "/status?album=1", headers=headers) as response:
        lines = response.iter_lines()
        statuses = (json.loads(line[5:]) for line in lines if line.startswith("data:"))
        assert next(statuses)["album"] == {"photos": 10, "revision": server.book()["revision"]}
        revision = server.edit({"op": "add_page"})["revision"]
        assert next(statuses)["album"]["revision"] == revision


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/search", r'{"request": "\ud800"}'),
        ("/search", '{"request": " "}'),
        ("/search", json.dumps({"request": "sea " * 501})),
        ("/albums/1/imports", r'{"paths": ["a\u0000b"]}'),
        ("/albums/1/book/edits", r'{"edits": [{"op": "theme", "theme": "\ud800"}]}'),
        ("/albums/1/book/edits", '{"edits": [{"op": "crop", "photo": 1, "zoom": NaN}]}'),
        ("/albums/1/book/edits", json.dumps({"edits": [{"op": "place", "photos": [10**30]}]})),
        ("/albums", "[" * 100_000),
        ("/albums/99999999999999999999999/book/undo", "{}"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_is_refused_with_a_sentence(server, path, body):
    response = server.api.post(path, content=body, headers={"Content-Type": "application/json"})

    assert 400 <= response.status_code < 500
    assert isinstance(response.json()["detail"], str)


def test_twenty_clients_during_an_import_lose_no_edit(server, tmp_path):
    (tmp_path / "more").mkdir()
    for seed in range(100, 130):
        (tmp_path / "more" / f"{seed}.jpg").write_bytes(jpeg(seed, size=(640, 480)))

    def client(number):
        server.call("POST", "/search", request="photos from 2024", album=1)
        while True:
            edits = [{"op": "add_page", "title": f"Client {number}"}]
            body = {"revision": server.book()["revision"], "edits": edits}
            status = server.api.post("/albums/1/book/edits", json=body).status_code
            if status != 409:
                return status

    with ThreadPoolExecutor(21) as pool:
        paths = [str(tmp_path / "more")]
        importing = pool.submit(server.call, "POST", "/albums/1/imports", paths=paths)
        statuses = list(pool.map(client, range(20)))

    assert statuses == [200] * 20
    assert importing.result()["added"] == 30
    titles = sorted(page["title"] for page in server.book()["pages"])
    assert titles == sorted(f"Client {number}" for number in range(20))


def test_the_manual_lists_exactly_the_routes_that_exist(empty):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"^\| `([A-Z]+) (/api/[^`?]*)", manual, re.MULTILINE))
    paths = empty.call("GET", "/openapi.json")["paths"]

    assert documented == {(method.upper(), path) for path in paths for method in paths[path]}


def test_the_list_of_albums_shows_the_cover_of_the_book(server):
    def listed():
        return server.call("GET", "/albums")[0]["cover_id"]

    assert server.edit({"op": "improve"})["cover"]["frames"][0]["id"] == listed()
    for photo in (4, 7):
        assert server.edit({"op": "cover", "photo": photo})["cover"]["frames"][0]["id"] == listed()
    gone = listed()
    server.call("PATCH", "/albums/1/photos", remove=[gone])
    assert listed() == server.book()["cover"]["frames"][0]["id"] != gone


def test_a_body_whose_fields_are_all_optional_can_be_left_out(server):
    pages = server.edit({"op": "improve"})["pages"]
    assert server.call("POST", "/albums/1/book/undo")["book"]["pages"] == []
    assert server.call("POST", "/albums/1/book/redo")["book"]["pages"] == pages
    assert server.call("POST", "/albums/1/exports")["files"][0]["name"] == "Trip.pdf"
