"""Whatever a file holds, our parsers give a sound value or a `PliegoError`."""

import io
import json
import random
from contextlib import suppress
from datetime import datetime
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.library.making import ROME, archive, dng, photo, scene, xmp

from pliego._errors import PliegoError
from pliego._library.albums import create_album
from pliego._library.importer import import_upload
from pliego._library.intake.keeping import safe_parts
from pliego._library.intake.sidecars import Sidecars, _takeout_names, family_key, stem_key
from pliego._library.metadata.dates import date_in_name, parse_date
from pliego._library.metadata.exif import exif_facts
from pliego._library.metadata.takeout import takeout_facts
from pliego._library.metadata.xmp import xmp_facts
from pliego._library.names import clean_name

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
moments = st.datetimes(datetime(1990, 1, 1), datetime(2025, 1, 1)).map(
    lambda moment: moment.replace(microsecond=0)
)
numeric_text = st.text("0123456789:-+., TZNSEWe_/", max_size=30) | st.sampled_from(
    ["nan", "inf", "1e999", "9" * 400, "٢٠٢٠:٠١:٠١"]
)
scalars = st.none() | st.integers() | st.floats() | st.text(max_size=9) | numeric_text
values = scalars | st.lists(scalars, max_size=3) | st.dictionaries(st.just("name"), scalars)


def assert_sound(facts):
    if facts.position:
        assert abs(facts.position[0]) <= 90 and abs(facts.position[1]) <= 180
    assert facts.rating in (None, -1, 0, 1, 2, 3, 4, 5)
    assert all(clean_name(name, "person") == name for name in facts.people)
    assert all(0 <= f.x < f.x + f.width <= 1.001 and f.height > 0 for f in facts.faces)
    assert facts.caption is None or facts.caption.encode()


@seeded
@given(moments)
def test_a_written_date_is_read_back(moment):
    assert parse_date(f"{moment:%Y:%m:%d %H:%M:%S}") == parse_date(moment.isoformat()) == moment
    assert date_in_name(f"IMG_{moment:%Y%m%d_%H%M%S}.jpg") == moment
    assert date_in_name(f"Screenshot {moment:%Y-%m-%d at %I.%M.%S %p}.png") == moment


@seeded
@given(st.integers(0, 10**13), st.sampled_from(["{}.jpg", "DSC_{}.JPG", "scan {}.png"]))
def test_a_stray_number_is_no_date(number, pattern):
    assert date_in_name(pattern.format(number)) is None


@seeded
@given(st.lists(numeric_text | st.text(max_size=9), min_size=7, max_size=7))
def test_xmp_with_any_values(texts):
    date, lat, lon, rating, name, x, size = map(escape, texts)
    body = f"""<exif:DateTimeOriginal>{date}</exif:DateTimeOriginal>
    <xmp:Rating>{rating}</xmp:Rating>
    <exif:GPSLatitude>{lat}</exif:GPSLatitude><exif:GPSLongitude>{lon}</exif:GPSLongitude>
    <rs:Regions><rs:RegionList><rdf:Bag><rdf:li><rs:Area area:y="0.5" area:h="0.1">
    <area:x>{x}</area:x><area:w>{size}</area:w></rs:Area></rdf:li></rdf:Bag></rs:RegionList>
    </rs:Regions>"""
    assert_sound(xmp_facts(xmp(body, people=[name], caption=name).encode()))


@seeded
@given(st.lists(values, min_size=5, max_size=5))
def test_takeout_with_any_values(some):
    record = {
        "photoTakenTime": {"timestamp": some[0]},
        "geoData": {"latitude": some[1], "longitude": some[2]},
        "geoDataExif": some[2],
        "people": [some[3], {"name": some[4]}],
        "description": some[4],
    }
    assert_sound(takeout_facts(json.dumps(record).encode()))


@seeded
@given(st.lists(scalars | st.binary(max_size=9) | st.tuples(scalars, scalars), min_size=4))
def test_exif_with_any_values(some):
    tags = dict(zip((36867, 270, 18246, 40094), some, strict=False))
    assert_sound(exif_facts(tags, dict(zip((1, 2, 3, 4), some, strict=False))))


@seeded
@given(st.binary(max_size=60), st.sampled_from([xmp_facts, takeout_facts]))
def test_sidecars_of_any_bytes(data, parse):
    with suppress(PliegoError):
        assert_sound(parse(data))


@seeded
@given(st.text("./\\:a é\0\n(1)-", max_size=30) | st.text(max_size=300))
def test_any_name_stays_inside_its_folder(name):
    for part in safe_parts(name):
        assert part not in ("", ".", "..") and not set(part) & set("/\\:\0")
        assert len(part.encode()) < 255
        assert f"{part}.json" in Sidecars([f"{part}.json"]).of(part)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "raw", "zip"])
def test_a_corrupted_file_is_imported_or_skipped(library, tmp_path, kind):
    path, tags = tmp_path / "sound", xmp(people=["Ana"]).encode()
    if kind == "raw":
        dng(path)
    else:
        options = {"format": kind if kind != "zip" else "JPEG", "xmp": tags}
        picture = scene(1, (40, 30))
        if kind == "TIFF":
            picture.save(path, kind)
        else:
            photo(path, picture, "2020-01-01T10:00:00", "+01:00", ROME, **options)
    if kind == "zip":
        archive(path, {"a.jpg": path.read_bytes()})
    rng, album = random.Random(kind), create_album(library, "Trip")

    for number in range(25):
        data = bytearray(path.read_bytes())
        for _ in range(4):
            data[rng.randrange(-90, 300)] = rng.randrange(256)
        report = import_upload(library, f"{number}.jpg", io.BytesIO(data), album)
        assert report.added + report.already_there + len(report.skipped) == 1


@given(
    st.text("aÉß𝄞 -.()1", min_size=1, max_size=60),
    st.sampled_from(["", "(1)", "-edited", "(2)-bewerkt", "-edi"]),
)
def test_an_upload_looks_at_every_name_that_its_sidecar_can_have(title, ending):
    photo = f"{title}{ending}.JPG"
    names = [*_takeout_names(photo), f"{photo}.xmp", f"{stem_key(photo)}.xmp"]
    assert {family_key(name) for name in names} == {family_key(photo)}
