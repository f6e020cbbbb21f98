import io
import json
import subprocess
import sys
from itertools import product

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageColor
from pypdf import PdfReader
from tests.album.checks import assert_sound, frame_of
from tests.album.made_up import make_album, shot

from pliego._album import books
from pliego._album import edits as e
from pliego._album.export import export
from pliego._album.geometry import Geometry
from pliego._album.preflight import Proof, preflight
from pliego._album.printers import PROFILES
from pliego._album.sizes import MM_PER_POINT
from pliego._album.themes import THEMES
from pliego._album.view import view
from pliego._errors import PliegoError

COLOURS = ["#c03020", "#2060c0", "#20a040", "#e0b000", "#8030a0"]
SHAPES = [(1500, 1000), (1000, 1500), (1200, 1200), (3000, 1000), (1600, 1200)]
PIXELS_PER_MM = 3


@pytest.fixture
def album(library):
    shots = [shot(n, SHAPES[n], colour=COLOURS[n]) for n in range(5)]
    album = make_album(library, shots)
    pages = [e.AddPage(photos=[1, 2, 3], title="Día uno"), e.AddPage(photos=[4])]
    pages += [e.Enlarge(photo=4, to="spread"), e.AddPage(photos=[5]), e.AddPage(title="Fin")]
    books.apply(library, album, pages)
    return album


def rendered(path, index):
    """The trimmed page."""
    page = pypdfium2.PdfDocument(path)[index]
    (left, bottom, right, top), (width, height) = page.get_trimbox(), page.get_size()
    crop = left, bottom, width - right, height - top
    picture = page.render(scale=PIXELS_PER_MM * MM_PER_POINT, crop=crop).to_pil()
    return np.asarray(picture.convert("RGB"), dtype=int)


def extent(pixels, colour, tolerance=12):
    """Left, top, right and bottom, in mm, of what has that colour."""
    rows, columns = np.nonzero(np.abs(pixels - ImageColor.getrgb(colour)).max(axis=2) < tolerance)
    edges = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    return [edge / PIXELS_PER_MM for edge in edges]


def printed_letters(page):
    """Each with its left, bottom, right and top in mm. Readers only guess at spaces."""
    text = page.get_textpage()
    letters = ((text.get_text_range(n, 1), text.get_charbox(n)) for n in range(text.count_chars()))
    return [(c, [edge * MM_PER_POINT for edge in box]) for c, box in letters if c.strip()]


def millimetres(box):
    return pytest.approx([float(edge) * MM_PER_POINT for edge in box], abs=0.02)


def kinds(library, album, **options):
    return [(p.kind, p.page, p.photo) for p in preflight(library, album, **options)]


@pytest.mark.parametrize("theme", THEMES)
def test_the_pdf_shows_what_the_screen_is_told(library, album, tmp_path, theme):
    texts = [e.SetCaption(photo=5, text="Plum"), e.SetText(page=5, text="For Ana\n\nand\r\nBen")]
    books.apply(library, album, [e.SetTheme(theme=theme), *texts])
    export(library, album, pdf := tmp_path / "book.pdf", profile="share")
    screen, document = view(library, album), pypdfium2.PdfDocument(pdf)
    sheets = [screen["cover"], *screen["pages"], screen["back"]]
    assert len(document) == len(sheets)
    verse = next(text for text in sheets[5]["texts"] if text["role"] == "caption")
    assert [line["text"] for line in verse["lines"]] == ["For Ana", "", "and", "Ben"]
    for index, sheet in enumerate(sheets):
        pixels = rendered(pdf, index)
        for frame in sheet["frames"]:
            x, y = frame["x"], frame["y"]
            edges = np.clip([x, y, x + frame["width"], y + frame["height"]], 0, 210)
            assert extent(pixels, COLOURS[frame["photo"] - 1], 5) == pytest.approx(edges, abs=1.2)
        if not sheet["frames"]:
            assert extent(pixels, sheet["paper"]) == pytest.approx([0, 0, 210, 210], abs=0.7)
        letters = printed_letters(document[index])
        for text in sheet["texts"]:
            for line in (line for line in text["lines"] if line["text"]):
                expected = line["text"].replace(" ", "")
                own, letters = letters[: len(expected)], letters[len(expected) :]
                assert "".join(letter for letter, _ in own) == expected
                left, bottom, right = own[0][1][0], own[0][1][1], own[-1][1][2]
                at = {"start": left, "middle": (left + right) / 2, "end": right}[text["anchor"]]
                baseline = 210 - bottom
                assert (at, baseline) == pytest.approx(
                    (line["x"], line["y"]), abs=0.25 * text["size"]
                )
        assert not letters


@pytest.mark.parametrize(
    "typed",
    [
        "Ærø, Łódź, İzmir, Nguyễn, São Tomé",
        '#panic("x") *not bold* _a_ $x$ <b>&amp;</b> @ref // \\n `q` [a] -- "b" ~',
        "Москва Αθήνα",
        "東京の夜 서울 北京",
        "ภูเก็ต 🙂",
    ],
)
def test_captions_print_as_typed(library, album, tmp_path, typed):
    books.apply(library, album, [e.SetText(page=1, text=typed)])
    made = export(library, album, tmp_path / "book.pdf", profile="share")
    assert made.problems == ()
    text = pypdfium2.PdfDocument(made.files[0])[1].get_textpage().get_text_range()
    assert "".join(typed.split()) in "".join(text.split())


def test_right_to_left_text_starts_on_the_right(library, album, tmp_path):
    books.apply(library, album, [e.SetText(page=5, text="שלום עולם!")])
    export(library, album, tmp_path / "book.pdf", profile="share")
    letters = printed_letters(pypdfium2.PdfDocument(tmp_path / "book.pdf")[5])
    x = {letter: box[0] for letter, box in letters}
    assert x["ש"] > x["ע"] > x["!"]


def test_photos_come_from_the_originals_at_up_to_300_ppi_in_srgb(library, tmp_path):
    album = make_album(library, [shot(0, (4000, 3000), colour="white")])
    original = Image.open(library.home / "Holiday-1.jpg")
    original.paste("red", (2000, 0, 4000, 1500))
    original.save(library.home / "Holiday-1.jpg")
    books.apply(library, album, [e.Place(photos=[1]), e.SetCrop(photo=1, x=1, y=0, zoom=2)])
    for zoomed in (True, False):
        export(library, album, tmp_path / "book.pdf")
        page = PdfReader(tmp_path / "book.pdf").pages[1]
        image, frame = page["/Resources"]["/XObject"]["/Photo0"], frame_of(library, album, 1)
        ppi = image["/Width"] / frame.width * 25.4
        assert ppi == pytest.approx(min(frame.ppi, 300), abs=1) and (ppi < 290) == zoomed
        assert image["/ColorSpace"][0] == "/ICCBased"
        corner = Image.open(io.BytesIO(image.get_data())).getpixel((10, image["/Height"] - 10))
        assert (corner[1] < 50) == zoomed
        books.apply(library, album, [e.SetCrop(photo=1)])


@pytest.mark.parametrize(
    ("profile", "pages", "media", "trim"),
    [
        ("book", 6 + 2, (216.35, 216.35), (3.175, 3.175, 213.175, 213.175)),
        ("share", 5 + 2, (210, 210), (0, 0, 210, 210)),
        ("lulu", 24, (222.25, 222.25), (3.175, 3.175, 219.075, 219.075)),
        ("blurb", 20, (174.675, 174.65), (0, 3.175, 171.5, 171.475)),
        ("prodigi", 24 + 2, (210, 210), (0, 0, 210, 210)),
    ],
)
def test_profiles(library, album, tmp_path, profile, pages, media, trim):
    steps = []
    export(library, album, tmp_path / "book.pdf", profile=profile, progress=steps.append)
    printed = PdfReader(tmp_path / "book.pdf", strict=True).pages
    assert len(printed) == pages and steps[-1].done == steps[-1].total
    first = printed[0]
    assert [0, 0, *media] == millimetres(first.mediabox) and list(trim) == millimetres(
        first["/TrimBox"]
    )
    assert first["/BleedBox"] == first.mediabox
    for font in first["/Resources"]["/Font"].values():
        assert "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]


def test_every_shop_and_theme_gets_the_cover_photo_on_the_screen(library, album):
    shown = view(library, album)["cover"]["photo"]
    saved, source = books.read(library, album)
    for theme, profile in product(THEMES, PROFILES.values()):
        assert Proof(saved.book.but(theme=theme), source, profile).covers.photo == shown


def test_a_wrapped_cover_has_a_lettered_spine(library, album, tmp_path):
    books.apply(library, album, [e.SetTheme(theme="dark"), e.SetCover(title="Spine", photo=1)])
    made = export(library, album, tmp_path / "book.pdf", profile="lulu", spine_mm=12)
    assert made.files[1].name == "book-cover.pdf"
    width = 2 * 215.9 + 12 + 2 * 19.05
    assert [0, 0, width, 215.9 + 2 * 19.05] == millimetres(
        PdfReader(made.files[1]).pages[0].mediabox
    )
    pixels = rendered(made.files[1], 0)
    assert extent(pixels, COLOURS[0])[0] >= 215.9 + 12 - 0.5
    spine = pixels[:, round(215.9 * PIXELS_PER_MM) : round(227 * PIXELS_PER_MM)]
    left, top, right, bottom = extent(spine, THEMES["dark"].cover_ink, 110)
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((6, 108), abs=1.5)
    assert bottom - top > 2 * (right - left)


def test_the_preflight_names_what_will_print_badly(library):
    face = {"faces": [(0.4, 0.4, 0.2, 0.2)]}
    shots = [shot(0, (640, 480), colour="red"), shot(1, (4000, 3000), colour="blue", **face)]
    album = make_album(library, shots)
    books.apply(library, album, [e.AddPage(photos=[1]), e.AddPage(photos=[2]), e.AddPage()])
    assert kinds(library, album) == [("low_resolution", 1, 1), ("blank_page", 3, None)]
    changes = [
        e.SetText(page=1, field="title", text="On and on " * 40),
        e.SetCaption(photo=1, text="Runes ᚠᚢ"),
        e.SetCrop(photo=2, x=0.25, y=0.5, zoom=2),
        e.RemovePage(pages=[3]),
    ]
    books.apply(library, album, changes)
    assert kinds(library, album, profile="share") == [
        ("text_overflows", 1, None),
        ("missing_glyphs", 1, 1),
        ("face_cut", 2, 2),
    ]
    assert "U+16A0" in preflight(library, album, profile="share", language="fr")[1].text


@pytest.mark.parametrize("damage", ["missing", "unreadable"])
def test_a_lost_original_is_named_and_the_old_pdf_stays(library, album, tmp_path, damage):
    target = tmp_path / "out" / "book.pdf"
    export(library, album, target, profile="share")
    before, original = target.read_bytes(), library.home / "Holiday-2.jpg"
    if damage == "missing":
        original.unlink()
        assert kinds(library, album)[0] == ("missing_original", 1, 2)
    else:
        original.write_bytes(b"not a picture")
    with pytest.raises(PliegoError, match=r"Holiday-2\.jpg"):
        export(library, album, target)
    assert [file.read_bytes() for file in target.parent.iterdir()] == [before]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("Holiday-1.jpg", {}, "not a PDF"),
        (".", {}, "is a folder"),
        ("Holiday-1.jpg/book.pdf", {}, "Cannot write"),
        ("book.pdf", {"profile": "corner shop"}, "no print profile"),
        ("book.pdf", {"profile": "lulu", "spine_mm": float("nan")}, "spine must be"),
    ],
)
def test_export_refuses(library, album, name, options, message):
    with pytest.raises(PliegoError, match=message):
        export(library, album, library.home / name, **options)


def test_the_commands_give_the_same_pages_and_load_no_model(library, album, tmp_path, monkeypatch):
    monkeypatch.setenv("PLIEGO_HOME", str(library.home))

    def pliego(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "pliego", *arguments]
        done = subprocess.run(
            [*command, "--album", "holiday", "--json"], capture_output=True, text=True
        )
        assert done.returncode == 0 and " onnxruntime" not in done.stderr, done.stderr[-500:]
        return json.loads(done.stdout)

    expected = books.dry_run(library, album, [e.Improve(pages=6)]).to_json()
    assert pliego("improve", "--pages", "6")["pages"] == expected["pages"]
    assert pliego("show") == expected
    assert pliego("export", "-o", str(tmp_path / "book.pdf"))["pages"] == 6
    assert len(PdfReader(tmp_path / "book.pdf").pages) == 8
    assert len(pliego("undo")["pages"]) == 5


@pytest.mark.parametrize(("theme", "zoom"), [("dark", None), ("modern", None), ("dark", 2)])
def test_a_wrapped_cover_shows_inside_its_trim_what_the_screen_does(library, tmp_path, theme, zoom):
    album = make_album(library, [shot(0, (2100, 1200), colour=COLOURS[0])])
    original = Image.open(library.home / "Holiday-1.jpg")
    original.paste(COLOURS[1], (1500, 200, 1900, 500))
    original.save(library.home / "Holiday-1.jpg")
    changes = [e.SetTheme(theme=theme), e.SetSize(size="landscape"), e.Place(photos=[1])]
    changes += [e.CropCover(photo=1, x=1700 / 2100, y=350 / 1200, zoom=zoom)] if zoom else []
    books.apply(library, album, changes)
    plain = export(library, album, tmp_path / "plain.pdf", profile="share").files[0]
    cover = export(library, album, tmp_path / "book.pdf", profile="lulu", spine_mm=10).files[1]
    front = rendered(cover, 0)[:, (297 + 10) * PIXELS_PER_MM :]
    for colour in COLOURS[:2]:
        expected = extent(rendered(plain, 0), colour)
        assert extent(front, colour) == pytest.approx(expected, abs=1.2)
    shown = view(library, album)["cover"]["frames"][0]
    left, _, right, _ = extent(front, COLOURS[1])
    assert shown["zoom"] == (zoom or 1)
    assert right - left == pytest.approx(
        400 / 2100 * shown["width"] / shown["crop"]["width"], abs=1.2
    )
    sheet = pypdfium2.PdfDocument(cover)[0].render(scale=0.5).to_pil().convert("RGB")
    corner = sheet.getpixel((-3, 2 if theme == "dark" else -3))
    assert corner == pytest.approx(ImageColor.getrgb(COLOURS[0]), abs=8)


def test_a_flag_is_one_picture_even_where_the_font_has_its_letters(library, album, tmp_path):
    books.apply(library, album, [e.SetCover(title="Italia 🇮🇹 2024", subtitle="")])
    assert view(library, album)["cover"]["texts"][0]["fonts"] == ["EB Garamond", "Noto Emoji"]
    export(library, album, tmp_path / "book.pdf", profile="share")
    fonts = {}

    def note(text, _matrix, _text_matrix, font, _size):
        fonts.update(dict.fromkeys(text.strip(), font and font["/BaseFont"]))

    PdfReader(tmp_path / "book.pdf").pages[0].extract_text(visitor_text=note)
    assert "NotoEmoji" in fonts["🇮"] and "Garamond" in fonts["I"] and "Garamond" in fonts["2"]


@pytest.mark.parametrize("theme", THEMES)
def test_words_with_a_page_to_themselves_are_set_to_be_read(library, album, theme):
    sentence = "For Ana, who carried the map all the way and was never once lost. "
    changes = [e.SetTheme(theme=theme), e.SetSize(size="landscape")]
    changes += [e.SetText(page=number, text=sentence * 4) for number in (1, 4)]
    saved = books.apply(library, album, changes).saved
    source = books.read(library, album)[1]

    def words(book, number):
        sheet = Geometry(book, source.photos).sheet(number)
        return next(text for text in sheet.texts if text.role == "caption")

    prose = words(saved.book, 4)
    assert prose.size > 1.5 * words(saved.book, 1).size and not prose.italic
    assert 45 < max(len(line.text) for line in prose.lines) < 85
    longest = [e.SetSize(size="pocket"), e.SetText(page=4, text=sentence * 30)]
    book = books.dry_run(library, album, longest)
    assert_sound(book, source)
    assert not words(book, 4).overflows


@pytest.mark.parametrize(("page", "fitting"), [(1, 10), (5, 42)])
def test_typed_lines_shrink_to_fit_before_the_preflight_names_them(library, album, page, fitting):
    for count in (fitting, 2 * fitting):
        books.apply(library, album, [e.SetText(page=page, text="A line of verse\n" * count)])
        saved, source = books.read(library, album)
        assert_sound(saved.book, source)
        cut = [("text_overflows", page, None)] if count > fitting else []
        assert kinds(library, album, profile="share") == cut
