"""The one page geometry: from a book and its photos to sheets."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from pliego._album import cropping
from pliego._album.layouts import EDGE, FILL, PHOTO, arrange, rows
from pliego._album.model import Book, Crop, Page
from pliego._album.sheets import Box, Frame, Role, Shape, Sheet, Text, shape
from pliego._album.sizes import BLEED, MM_PER_POINT, SAFE, SIZES, Rect, Size
from pliego._album.source import BookPhoto, Photos, caption_counts
from pliego._album.themes import THEMES, Anchor, Theme, Type
from pliego._album.typesetting import ACROSS, SHRINKING, SMALLEST_POINTS, set_text

_BINDING = 2.0  # what the fold swallows of the inner margin
_FOOT = SAFE + 6.5  # leaves the page number inside the safe area
_TEXT_GAP = 6.0
_CAPTION_GAP = 1.6
_BESIDE_GAP = 9.0
_NARROWEST_HEADING = 42.0
_READING_SIZES = (1.6, 1.4, 1.2, 1.0)  # times a caption's, for words with a page to themselves
_MEASURE = 26.0  # ems, which hold about 60 letters
_LONGEST_OWN_CAPTION = 90  # characters. Longer ones are catalogue entries, and are not printed.


def page_scale(size: Size) -> float:
    """Margins and type grow more slowly than the page."""
    return float((math.sqrt(size.width * size.height) / 210) ** 0.7)


def content_box(theme: Theme, size: Size, *, left: bool) -> Rect:
    margin = max(SAFE, theme.margin * page_scale(size))
    width, height = size.width - 2 * margin - _BINDING, size.height - margin
    return Rect(margin + (0 if left else _BINDING), margin, width, height - max(margin + 4, _FOOT))


def edge_frame(photo: BookPhoto, size: Size, *, left: bool) -> Rect:
    """From edge to edge one way. An upright photo also takes the outer edge, away from the fold."""
    sheet = Rect(0, 0, *size).grown(BLEED)
    frame = sheet.fitted(photo.width / photo.height)
    if min(frame.width / sheet.width, frame.height / sheet.height) > 0.88:
        return sheet  # a thinner strip of paper would look like a bad trim
    if frame.width < sheet.width:
        return frame._replace(x=sheet.x if left else sheet.right - frame.width)
    return frame


def spread_frame(photo: BookPhoto, size: Size) -> Rect:
    """Across both pages, measured from the left one."""
    spread = Rect(0, 0, 2 * size.width, size.height).grown(BLEED)
    frame = spread.fitted(photo.width / photo.height)
    return spread if frame.area > 0.8 * spread.area else frame


def _span(frames: Sequence[Frame], box: Rect, mat: float) -> Rect:
    """The box, narrowed to the photos."""
    left = max(box.x, min(frame.x for frame in frames) - mat)
    right = min(box.right, max(frame.rect.right for frame in frames) + mat)
    return box._replace(x=left, width=right - left) if right - left > box.width / 3 else box


def _fit(wide: Sequence[Text], narrow: Sequence[Text]) -> bool:
    """Whether texts lose nothing by being set in a narrower box."""
    return all(
        (first.size, first.height) == (second.size, second.height) and not second.overflows
        for first, second in zip(wide, narrow, strict=True)
    )


class Geometry:
    """Lays out the pages of one book. A print shop's `size` may stand in for the book's own."""

    def __init__(self, book: Book, photos: Photos, size: Size | None = None) -> None:
        self.book = book
        self.photos = photos
        self.size = size or SIZES[book.size]
        self.theme = THEMES[book.theme]
        self.scale = page_scale(self.size)
        self.trim = Rect(0, 0, *self.size)

    def sheets(self) -> list[Sheet]:
        return [self.sheet(number) for number in range(1, len(self.book.pages) + 1)]

    def sheet(self, number: int) -> Sheet:
        page = self.book.pages[number - 1]
        if page.continued:
            left = self.sheet(number - 1)
            frames = tuple(frame.moved(-self.size.width) for frame in left.frames)
            return Sheet(paper=left.paper, frames=frames)
        return self.lay_out(page, number)

    def lay_out(self, page: Page, number: int) -> Sheet:
        """The sheet that `page` would be, were it the book's page `number`."""
        left = number % 2 == 0
        box = content_box(self.theme, self.size, left=left)
        if opening := self._beside_its_photo(page, number, box):
            return opening
        heading, shapes = self._heading(page, box)
        top = max((part.rect.bottom + _TEXT_GAP for part in heading), default=box.y)
        caption = self._page_caption(page, box) if page.photos else self._prose(page, box, top)
        below = caption.height + _TEXT_GAP if caption else 0.0
        room = Rect(box.x, top, box.width, box.bottom - top - below)
        frames: list[Frame] = []
        texts = heading
        if page.photos:
            frames, labels = self._frames(page, room, left)
            span = _span(frames, box, self.theme.mat)
            heading, shapes = self._heading(
                page, span if _fit(heading, self._heading(page, span)[0]) else box
            )
            # The heading stays with its photos when they do not fill the page.
            down = max(0.0, frames[0].y - self.theme.mat - room.y)
            texts = [*(text.moved(0, down) for text in heading), *labels]
            shapes = [part.moved(0, down) for part in shapes]
            if caption and (narrow := self._page_caption(page, span)) and _fit([caption], [narrow]):
                caption = narrow
            if self.trim.within(frames[0].rect).area >= frames[0].rect.area - 1e-6:
                shapes += self._mats(frames, number)
        if caption:
            end = max((part.rect.bottom for part in (*frames, *texts)), default=box.y - _TEXT_GAP)
            texts = [*texts, caption.moved(0, end + _TEXT_GAP)]
        if texts and not frames:
            spare = box.bottom - max(text.rect.bottom for text in texts)
            down = 0.42 * spare  # a little above the middle, where the eye puts it
            texts, shapes = [t.moved(0, down) for t in texts], [s.moved(0, down) for s in shapes]
        folio = self._page_number(number, box)
        clear = all(not frame.rect.within(folio.rect.grown(2)).area for frame in frames)
        if clear and (frames or texts) and not page.across:
            texts = [*texts, folio]
        return Sheet(
            paper=self.paper(number), shapes=tuple(shapes), frames=tuple(frames), texts=tuple(texts)
        )

    def paper(self, number: int) -> str:
        if not self.theme.tints:
            return self.theme.paper
        # Facing pages share a colour, so the count runs to the end of the spread.
        chapters = sum(bool(page.title) for page in self.book.pages[1 : number | 1])
        return self.theme.tints[chapters % len(self.theme.tints)]

    def caption(self, number: int) -> str:
        """What was typed for a photo, or else its file's caption if that is short and its own."""
        if number in self.book.captions:
            return self.book.captions[number]
        own = " ".join((self.photos[number].caption or "").split())
        shared = own and self._caption_counts[self.photos[number].caption] > 2
        return "" if shared or len(own) > _LONGEST_OWN_CAPTION else own

    def frame(self, number: int, rect: Rect, crop: Crop | None = None) -> Frame:
        """`crop` stands in for the photo's own."""
        photo = self.photos[number]
        chosen = crop or self.book.crops.get(number)
        shown = cropping.window(photo, rect.aspect, chosen)
        return Frame(
            **rect._asdict(),
            photo=number,
            id=photo.id,
            crop=Box(**shown._asdict()),
            zoom=chosen.zoom if chosen else 1.0,
            ppi=round(cropping.ppi(photo, rect, shown)),
            caption=self.caption(number),
        )

    @cached_property
    def _caption_counts(self) -> Counter[str | None]:
        return caption_counts(self.photos)

    def _text(
        self,
        text: str,
        role: Role,
        style: Type,
        box: Rect,
        lines: int,
        anchor: Anchor | None = None,
    ) -> Text:
        return set_text(
            text,
            role,
            style,
            x=box.x,
            width=box.width,
            max_lines=lines,
            anchor=anchor or self.theme.anchor,
            colour=self.theme.accent if role in ("subtitle", "page_number") else self.theme.ink,
            scale=self.scale,
        )

    def _heading(self, page: Page, box: Rect) -> tuple[list[Text], list[Shape]]:
        theme, y = self.theme, box.y
        texts, shapes = [], []
        if page.title:
            texts.append(self._text(page.title, "title", theme.title, box, 2).moved(0, y))
            y = texts[-1].rect.bottom + 2.2
        if page.title and page.subtitle and theme.rule:
            length, weight = theme.rule
            line = Rect(box.x + ACROSS[theme.anchor] * (box.width - length), y, length, weight)
            shapes.append(shape(line, theme.accent))
            y = line.bottom + 2.6
        if page.subtitle:
            capitals = theme.subtitle.capitals and "subtitle" not in page.typed
            words = page.subtitle.upper() if capitals else page.subtitle
            texts.append(self._text(words, "subtitle", theme.subtitle, box, 2).moved(0, y))
        return texts, shapes

    def _beside_its_photo(self, page: Page, number: int, box: Rect) -> Sheet | None:
        """An upright photo keeps its full height if the heading fits in the paper that is left."""
        if page.layout not in (EDGE, FILL) or page.across or len(page.photos) != 1:
            return None
        left, photo = number % 2 == 0, page.photos[0]
        if not (page.title or page.subtitle) or page.caption or self.caption(photo):
            return None
        rect = edge_frame(self.photos[photo], self.size, left=left)
        inner = SAFE + _BINDING
        start = rect.right + _BESIDE_GAP if left else inner
        end = self.size.width - inner if left else rect.x - _BESIDE_GAP
        if end - start < _NARROWEST_HEADING:
            return None
        margin = min(max(0.0, box.y - SAFE), (end - start - _NARROWEST_HEADING) / 2)
        strip = Rect(start + margin, box.y, end - start - 2 * margin, box.height)
        texts, shapes = self._heading(page, strip)
        roomy = self._heading(page, box)[0]
        if any(t.overflows or t.size < 0.75 * r.size for t, r in zip(texts, roomy, strict=True)):
            return None
        down = 0.42 * (box.bottom - texts[-1].rect.bottom)
        return Sheet(
            paper=self.paper(number),
            shapes=tuple(part.moved(0, down) for part in shapes),
            frames=(self.frame(photo, rect),),
            texts=tuple(text.moved(0, down) for text in texts),
        )

    def _lines_in(self, height: float, style: Type | None = None) -> int:
        style = style or self.theme.caption
        return max(1, int(height / (style.points * MM_PER_POINT * self.scale * style.leading)))

    def _words(self, words: str, style: Type, box: Rect) -> Text:
        """Typed lines get no fewer in smaller type, so before any is cut, more are let in."""
        least = min(style.points, SMALLEST_POINTS / self.scale)
        for share in SHRINKING:
            smaller = replace(style, points=max(style.points * share, least))
            text = self._text(words, "caption", smaller, box, self._lines_in(box.height, smaller))
            if not text.overflows:
                break
        return text

    def _page_caption(self, page: Page, box: Rect) -> Text | None:
        if not page.caption:
            return None
        return self._words(page.caption, self.theme.caption, box._replace(height=0.22 * box.height))

    def _prose(self, page: Page, box: Rect, top: float) -> Text | None:
        """Words without photos, set to be read. Long ones step down in size until they fit."""
        if not page.caption:
            return None
        small = self.theme.caption
        for times in _READING_SIZES:
            points, leading = small.points * times, small.leading + 0.25 * (times - 1)
            style = replace(small, points=points, leading=leading, italic=False)
            em = points * MM_PER_POINT * self.scale
            width = min(box.width, _MEASURE * em) if times > 1 else box.width
            x = box.x + ACROSS[self.theme.anchor] * (box.width - width)
            text = self._words(page.caption, style, Rect(x, 0, width, box.bottom - top - _TEXT_GAP))
            if not text.overflows and math.isclose(text.size, em):
                break
        return text

    def _frames(self, page: Page, room: Rect, left: bool) -> tuple[list[Frame], list[Text]]:
        """Captions need a strip under each row, whose height is known only once they are set."""
        strip = 0.0
        while True:
            rects = self._rects(page, room._replace(height=room.height - strip), strip, left)
            frames = [self.frame(*pair) for pair in zip(page.photos, rects, strict=True)]
            labels = [self._label(frame, room, page) for frame in frames if frame.caption]
            needed = max((label.height + _CAPTION_GAP for label in labels), default=0.0)
            if needed <= strip:
                return frames, labels
            strip = needed

    def _label(self, frame: Frame, room: Rect, page: Page) -> Text:
        left, right = max(frame.x, room.x), min(frame.rect.right, room.right)
        box = Rect(left, 0, right - left, 0) if len(page.photos) > 1 or right - left > 80 else room
        lines = min(3, self._lines_in(room.height / 3 / rows(page.layout)))
        label = self._text(frame.caption, "photo_caption", self.theme.caption, box, lines)
        down = frame.rect.bottom + self.theme.mat + _CAPTION_GAP
        return label.moved(0, down).but(photo=frame.photo)

    def _rects(self, page: Page, room: Rect, strip: float, left: bool) -> list[Rect]:
        photos = [self.photos[number] for number in page.photos]
        bare = not page.has_text and not strip
        if page.across and left:
            frame = spread_frame(photos[0], self.size)
            if not bare and (frame.y < room.y or frame.bottom > room.bottom):
                band = Rect(-BLEED, room.y, 2 * (self.size.width + BLEED), room.height)
                frame = band.fitted(photos[0].width / photos[0].height)
            return [frame]
        if page.layout == FILL and bare:
            return [self.trim.grown(BLEED)]
        if page.layout in (EDGE, FILL):
            frame = edge_frame(photos[0], self.size, left=left)
            if bare or (frame.y >= room.y and frame.bottom <= room.bottom):
                return [frame]
            if frame.height <= room.height:
                return [room.centred(frame.width, frame.height)._replace(x=frame.x)]
        tree = PHOTO if len(photos) == 1 else page.layout
        gap = self.theme.gap * self.scale
        box = room.grown(-self.theme.mat)
        return arrange(tree, photos, box, (gap, gap + strip), may_crop=not page.uncropped)

    def _mats(self, frames: list[Frame], number: int) -> list[Shape]:
        colours = self.theme.mat_colours
        return [
            shape(frame.rect.grown(self.theme.mat), colours[(number + index) % len(colours)])
            for index, frame in enumerate(frames if colours else ())
        ]

    def _page_number(self, number: int, box: Rect) -> Text:
        style = Type(self.theme.subtitle.family, 8.5)
        outer: Anchor = "end" if number % 2 else "start"
        anchor: Anchor = "middle" if self.theme.anchor == "middle" else outer
        x = {"start": box.x, "middle": box.x + box.width / 2 - 6, "end": box.right - 12}[anchor]
        text = self._text(str(number), "page_number", style, Rect(x, 0, 12, 0), 1, anchor)
        return text.moved(0, self.size.height - SAFE - text.lines[0].y)
