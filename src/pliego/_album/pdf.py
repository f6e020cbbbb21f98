"""Writing sheets as a PDF.

Typst sets the type. Paper and photos are then laid under it with pypdf, because Typst would hold
every photo decoded in memory, where here each JPEG goes from disk straight into the file.
"""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import typst
from PIL import ImageCms, ImageColor
from pypdf import PageObject, PdfWriter
from pypdf.generic import (
    ArrayObject,
    ContentStream,
    DictionaryObject,
    NameObject,
    NumberObject,
    PdfObject,
    RectangleObject,
    StreamObject,
)

from pliego._album.fonts import faces
from pliego._album.sheets import Sheet, Text
from pliego._album.sizes import MM_PER_POINT, Rect

_TYPE = Path(__file__).with_name("type.typ")


@dataclass(frozen=True, slots=True)
class Leaf:
    """A page of the file. `media` is the paper with its bleed, measured as `sheet` is."""

    sheet: Sheet
    trim: Rect
    media: Rect
    spine: Text | None = None


@dataclass(frozen=True, slots=True)
class Picture:
    """An sRGB JPEG on disk, and where on its leaf it goes."""

    path: Path
    pixels: tuple[int, int]
    rect: Rect


def make_pdf(
    leaves: Sequence[Leaf],
    pictures: Sequence[Sequence[Picture]],
    *,
    title: str,
    language: str,
    has_covers: bool,
) -> PdfWriter:
    """Ready to be written, for as long as the pictures are on disk."""
    writer = PdfWriter(clone_from=io.BytesIO(_set_type(leaves, title, language)))
    srgb = _srgb(writer)
    for page, leaf, shown in zip(writer.pages, leaves, pictures, strict=True):
        _underlay(writer, page, leaf, shown, srgb)
        page.bleedbox = page.mediabox
        x, y, width, height = _points(leaf.trim, leaf)
        page.trimbox = RectangleObject((x, y, x + width, y + height))
    # Page 1 is a right-hand page, so a viewer pairs it with the cover or shows it alone.
    writer.page_layout = "/TwoPageLeft" if has_covers else "/TwoPageRight"
    return writer


def _set_type(leaves: Sequence[Leaf], title: str, language: str) -> bytes:
    book = {
        "title": title,
        "language": language,
        "leaves": [
            {
                "width": leaf.media.width,
                "height": leaf.media.height,
                "texts": [
                    text.moved(-leaf.media.x, -leaf.media.y).model_dump()
                    for text in leaf.sheet.texts
                ],
                "spine": leaf.spine and leaf.spine.moved(-leaf.media.y).model_dump(),
            }
            for leaf in leaves
        ],
    }
    folders = sorted({face.path.parent for face in faces()})
    fonts = typst.Fonts(
        include_system_fonts=False, include_embedded_fonts=False, font_paths=folders
    )
    compiler = typst.Compiler(
        _TYPE.read_bytes(), font_paths=fonts, sys_inputs={"book": json.dumps(book)}
    )
    made = compiler.compile(format="pdf", pdf_tags=False)
    assert isinstance(made, bytes)
    return made


def _underlay(
    writer: PdfWriter, page: PageObject, leaf: Leaf, pictures: Sequence[Picture], srgb: PdfObject
) -> None:
    steps = ["q /sRGB cs"]
    fills = [(leaf.media, leaf.sheet.paper), *((s.rect, s.fill) for s in leaf.sheet.shapes)]
    for rect, colour in fills:
        red, green, blue = (part / 255 for part in ImageColor.getrgb(colour)[:3])
        x, y, width, height = _points(rect, leaf)
        steps.append(f"{red:.4f} {green:.4f} {blue:.4f} scn")
        steps.append(f"{x:.3f} {y:.3f} {width:.3f} {height:.3f} re f")
    images = {}
    for index, picture in enumerate(pictures):
        x, y, width, height = _points(picture.rect, leaf)
        steps.append(f"q {width:.3f} 0 0 {height:.3f} {x:.3f} {y:.3f} cm /Photo{index} Do Q")
        images[f"Photo{index}"] = writer._add_object(_Jpeg(picture, srgb))
    resources: Any = page.get("/Resources", DictionaryObject()).get_object()
    own = DictionaryObject(resources)  # pages may share theirs
    for kind, added in (("/XObject", images), ("/ColorSpace", {"sRGB": srgb})):
        known = resources[kind] if kind in resources else {}  # noqa: SIM401 (`get` does not resolve)
        own[NameObject(kind)] = DictionaryObject({**known, **_dictionary(**added)})
    page[NameObject("/Resources")] = own
    type_set = page.get_contents()
    content = ContentStream(None, writer)
    above = type_set.get_data() if type_set is not None else b""
    content.set_data("\n".join([*steps, "Q\n"]).encode() + above)
    page.replace_contents(content)
    page.compress_content_streams()


def _points(rect: Rect, leaf: Leaf) -> tuple[float, float, float, float]:
    """PDF measures in points, upwards from the bottom left corner."""
    x, y = rect.x - leaf.media.x, leaf.media.bottom - rect.bottom
    return x / MM_PER_POINT, y / MM_PER_POINT, rect.width / MM_PER_POINT, rect.height / MM_PER_POINT


def _srgb(writer: PdfWriter) -> PdfObject:
    """The colour space of the paper and of every photo."""
    profile = StreamObject()
    profile.set_data(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    profile.update(_dictionary(N=NumberObject(3)))
    return writer._add_object(ArrayObject([NameObject("/ICCBased"), writer._add_object(profile)]))


def _dictionary(**entries: PdfObject) -> DictionaryObject:
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


class _Jpeg(StreamObject):
    """An image whose bytes are in memory only while they are being written."""

    def __init__(self, picture: Picture, space: PdfObject) -> None:
        super().__init__()
        self._path = picture.path
        self.update(
            _dictionary(
                Type=NameObject("/XObject"),
                Subtype=NameObject("/Image"),
                Filter=NameObject("/DCTDecode"),
                Width=NumberObject(picture.pixels[0]),
                Height=NumberObject(picture.pixels[1]),
                BitsPerComponent=NumberObject(8),
                ColorSpace=space,
            )
        )

    def write_to_stream(self, stream: IO[Any], *args: Any, **kwargs: Any) -> None:
        self.set_data(self._path.read_bytes())
        super().write_to_stream(stream, *args, **kwargs)
        self.set_data(b"")
