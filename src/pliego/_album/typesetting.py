"""Breaking text into lines, once, so that a browser and the PDF cannot disagree."""

import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby

from pliego._album.fonts import advance, face_for, is_invisible
from pliego._album.sheets import Line, Role, Text
from pliego._album.sizes import MM_PER_POINT
from pliego._album.themes import Anchor, Type

SHRINKING = (1.0, 0.9, 0.8, 0.7, 0.6)
SMALLEST_POINTS = 7.0
ACROSS = {"start": 0.0, "middle": 0.5, "end": 1.0}  # where an anchor lies, in shares of the width
_NEVER_STARTS_A_LINE = frozenset("、。，．！？：；）」』】ー")
_RIGHT_TO_LEFT = "\u2067{}\u2069"  # an isolate, which both renderers obey


def set_text(
    text: str,
    role: Role,
    style: Type,
    *,
    x: float,
    width: float,
    max_lines: int,
    anchor: Anchor,
    colour: str,
    scale: float = 1.0,
) -> Text:
    """Text with its top at 0. It shrinks to fit, and past that is cut and marked `overflows`."""
    for share in SHRINKING:
        size = max(style.points * scale * share, SMALLEST_POINTS) * MM_PER_POINT
        lines, splits_a_word = _break(text, style, width / size)
        if len(lines) <= max_lines and not splits_a_word:
            break
    overflows = len(lines) > max_lines
    if overflows:
        lines = (*lines[: max_lines - 1], lines[max_lines - 1][:-2] + "…")
    step = size * style.leading
    at = x + width * ACROSS[anchor]
    pattern = _RIGHT_TO_LEFT if _reads_right_to_left(text) else "{}"
    used = {face.family for c in text if (face := face_for(c, style.family, style.italic))}
    spare = sorted(used - {style.family}, key=lambda family: (family != "Noto Sans", family))
    return Text(
        x=x,
        y=0,
        width=width,
        height=step * len(lines),
        role=role,
        text=text,
        fonts=(style.family, *spare),
        weight=style.weight,
        italic=style.italic,
        size=size,
        tracking=style.tracking * size,
        colour=colour,
        anchor=anchor,
        lines=tuple(
            # Capitals are about 0.7 of the size high, and this centres them in the line.
            Line(text=pattern.format(line), x=at, y=step * (row + 0.5) + 0.33 * size)
            for row, line in enumerate(lines)
        ),
        overflows=overflows,
    )


def unprintable(text: Text) -> str:
    """The characters that none of the fonts has."""
    lacking = (
        c for c in text.text if not is_invisible(c) and not face_for(c, text.fonts[0], text.italic)
    )
    return "".join(dict.fromkeys(lacking))


def line_width(text: str, style: Type) -> float:
    """As a share of the font size."""
    visible = [c for c in text if not is_invisible(c)]
    width = style.tracking * len(visible)
    for face, run in groupby(visible, lambda c: face_for(c, style.family, style.italic)):
        characters = "".join(run)
        width += advance(characters, face, style.weight) if face else len(characters)
    return width


@lru_cache(maxsize=4096)
def _break(text: str, style: Type, width: float) -> tuple[tuple[str, ...], bool]:
    def fits(line: str) -> bool:
        return line_width(line.rstrip(), style) <= width

    lines: list[str] = []
    splits_a_word = False
    for paragraph in text.split("\n"):
        line = ""
        for word in _pieces(paragraph, _may_break):
            whole = fits(word)
            splits_a_word |= not whole
            for piece in [word] if whole else _pieces(word, _between_letters):
                if line and not fits(line + piece):
                    lines.append(line.rstrip())
                    line = ""
                line += piece
        lines.append(line.rstrip())
    return tuple(lines), splits_a_word


def _pieces(text: str, breaks: Callable[[str, str], bool]) -> Iterator[str]:
    start = 0
    for index in range(1, len(text)):
        if breaks(text[index - 1], text[index]):
            yield text[start:index]
            start = index
    yield text[start:]


def _between_letters(before: str, after: str) -> bool:
    attached = unicodedata.category(after) in ("Mn", "Mc", "Me", "Sk") or is_invisible(after)
    return not attached and before != "\u200d" and after != " "


def _may_break(before: str, after: str) -> bool:
    if after in _NEVER_STARTS_A_LINE or not _between_letters(before, after):
        return False
    return before in " \u200b" or (before == "-" and after.isalpha()) or _is_ideograph(after)


def _is_ideograph(character: str) -> bool:
    return "\u3040" <= character <= "\u9fff"  # Chinese and Japanese have no spaces to break at


def _reads_right_to_left(text: str) -> bool:
    strong = (kind for c in text if (kind := unicodedata.bidirectional(c)) in ("L", "R", "AL"))
    return next(strong, "L") != "L"
