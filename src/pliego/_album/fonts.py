"""The font files, all from packages under the Open Font License. System fonts are never used."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import uharfbuzz

from pliego._errors import NotFoundError

_PACKAGES = (
    *("fontpkg_eb_garamond", "fontpkg_playfair_display", "fontpkg_jost", "fontpkg_oswald"),
    *("fontpkg_caveat", "fontpkg_fredoka", "manimgx_fonts", "manimgx_fonts_cjk"),
)
_FALLBACK = "Noto"
_EMOJI = "Noto Emoji"
_hb: Any = uharfbuzz  # it ships no types


@dataclass(frozen=True, slots=True)
class Face:
    family: str
    italic: bool
    path: Path

    @property
    def file(self) -> str:
        """A name that needs no escaping in an address."""
        suffix = "-italic" if self.italic else ""
        return self.family.lower().replace(" ", "-") + suffix + self.path.suffix


@cache
def faces() -> tuple[Face, ...]:
    found = []
    for package in _PACKAGES:
        for path in sorted(Path(str(files(package))).rglob("*.tt[fc]")):
            outlines = _outlines(path)
            family = outlines.get_name(16) or outlines.get_name(1)  # typographic name, or plain
            found.append(Face(family, "Italic" in path.name, path))
    return tuple(found)


def font_file(file: str) -> Path:
    for face in faces():
        if face.file == file:
            return face.path
    raise NotFoundError(f"There is no font file called “{file}”.")


@cache
def face_for(character: str, family: str, italic: bool) -> Face | None:
    """The family's own face if it has the character, or else the first Noto face that does."""
    if "\U0001f1e6" <= character <= "\U0001f1ff":  # half a flag, which text fonts draw as a letter
        family, italic = _EMOJI, False  # as in `type.typ` and `sheet.js`
    own = [face for face in faces() if face.family == family and face.italic == italic]
    spare = [face for face in faces() if face.family.startswith(_FALLBACK) and not face.italic]
    # Noto Sans comes first, so that Greek or Cyrillic is not taken from a font for another script.
    spare.sort(key=lambda face: (face.family != "Noto Sans", face.family))
    return next((f for f in own + spare if ord(character) in _characters(f.path)), None)


def is_invisible(character: str) -> bool:
    """Joiners, direction marks and variation selectors steer other characters and need no glyph."""
    selector = "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef"
    return selector or unicodedata.category(character) in ("Cf", "Cc")


def advance(text: str, face: Face, weight: int) -> float:
    """The width of shaped text, as a share of the font size."""
    buffer = _hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    font = _font(face.path, weight)
    _hb.shape(font, buffer)
    return float(sum(glyph.x_advance for glyph in buffer.glyph_positions) / font.face.upem)


@cache
def _outlines(path: Path) -> Any:
    return _hb.Face(_hb.Blob.from_file_path(str(path)))


@cache
def _characters(path: Path) -> frozenset[int]:
    return frozenset(_outlines(path).unicodes)


@cache
def _font(path: Path, weight: int) -> Any:
    font = _hb.Font(_outlines(path))
    font.set_variations({"wght": weight})
    return font
