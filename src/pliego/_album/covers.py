"""The front cover, the back and the spine."""

from pliego._album.cropping import faces_are_safe, most_crop, ppi, window
from pliego._album.geometry import Geometry
from pliego._album.model import Crop
from pliego._album.selection import appeal, flaws
from pliego._album.sheets import Role, Sheet, Text, shape
from pliego._album.sizes import BLEED, LOWEST_PPI, MM_PER_POINT, SAFE, SIZES, Rect
from pliego._album.source import BookPhoto, Source
from pliego._album.themes import Type
from pliego._album.timeline import in_order
from pliego._album.titles import book_title, dates
from pliego._album.typesetting import set_text

_TITLE_SCALE = 1.55
_TITLE_BAND = 0.28  # of the height
_MOST_CROP = 0.25
_MOST_CROP_TO_BLEED = 0.35  # a phone's photo on a landscape cover, or a camera's on a portrait one
_THINNEST_LETTERED_SPINE = 6.0
_DAYS_NAMED_UP_TO = 20


class Covers:
    """The same for every shop. `export` carries a photo that bleeds on around a board."""

    def __init__(self, geometry: Geometry, source: Source) -> None:
        self._geometry = geometry
        self._theme = geometry.theme
        self._sample = source.sample or source.photos
        chosen = geometry.book.cover
        self.title = book_title(source.name) if chosen.title is None else chosen.title
        self.subtitle = self._when() if chosen.subtitle is None else chosen.subtitle
        self._margin = max(SAFE + 3, self._theme.margin * geometry.scale)
        self._texts = self._heading()
        self.photo = chosen.photo or self._best_photo()

    def front(self) -> Sheet:
        theme, trim = self._theme, self._geometry.trim
        words = self._texts[-1].rect.bottom if self._texts else 0.0
        top, bottom = 0.0, trim.height
        frames, shapes = [], []
        if self.photo:
            rect = self._photo_rect(self._geometry.photos[self.photo])
            frames = [
                self._geometry.frame(self.photo, rect, self._crop(self.photo)).but(caption="")
            ]
            if theme.mat and rect.x > 0:
                shapes = [shape(rect.grown(theme.mat * 1.3), "#fffdf8")]
            top, bottom = (0.0, rect.y) if self._title_first else (rect.bottom, trim.height)
        down = min(max(top + (bottom - top - words) * 0.47, SAFE), trim.height - SAFE - words)
        texts = tuple(text.moved(0, down) for text in self._texts)
        return Sheet(
            paper=theme.cover_paper, shapes=tuple(shapes), frames=tuple(frames), texts=texts
        )

    def back(self) -> Sheet:
        style, trim = self._theme.subtitle, self._geometry.trim
        texts = []
        if self.title:
            text = self._text(self.title, "title", style, 1.0, centred=True)
            texts = [text.moved(0, trim.height - 2 * self._margin - text.height)]
        return Sheet(paper=self._theme.cover_paper, texts=tuple(texts))

    def spine(self, thickness: float) -> Text | None:
        """Lying on its side: as wide as the book is high, and centred on a height of 0."""
        if not self.title or thickness < _THINNEST_LETTERED_SPINE:
            return None
        style = self._theme.title
        text = set_text(
            " ".join(self.title.split()),
            "title",
            style,
            x=2 * SAFE,
            width=self._geometry.size.height - 4 * SAFE,
            max_lines=1,
            anchor="middle",
            colour=self._theme.cover_ink,
            scale=min(0.45 * thickness, 7.0) / MM_PER_POINT / style.points,
        )
        return text.moved(0, -text.height / 2)

    @property
    def _title_first(self) -> bool:
        return self._theme.cover in ("window", "banner")

    @property
    def _bleeds(self) -> bool:
        return self._theme.cover in ("poster", "banner")

    def _crop(self, photo: int) -> Crop | None:
        """The cover's own, or else the centre of the one that the photo has on its page."""
        book = self._geometry.book
        inside = book.crops.get(photo)
        return book.cover.crop or (inside.but(zoom=1.0) if inside else None)

    def _when(self) -> str:
        book, photos = self._geometry.book, self._geometry.photos
        days = [m.day for m in in_order(photos[n] for n in book.placed or self._sample) if m.day]
        if not days:
            return ""
        short = (max(days) - min(days)).days <= _DAYS_NAMED_UP_TO
        return dates(min(days), max(days), book.language, days=short)

    def _text(
        self, text: str, role: Role, style: Type, scale: float, centred: bool = False
    ) -> Text:
        theme = self._theme
        accent = style is theme.subtitle
        return set_text(
            text,
            role,
            style,
            x=self._margin,
            width=self._geometry.size.width - 2 * self._margin,
            max_lines=2,
            anchor="middle" if centred or theme.cover != "banner" else "start",
            colour=theme.cover_accent if accent else theme.cover_ink,
            scale=scale * self._geometry.scale,
        )

    def _heading(self) -> list[Text]:
        theme, texts = self._theme, []
        if self.title:
            texts.append(self._text(self.title, "title", theme.title, _TITLE_SCALE))
        if self.subtitle:
            capitals = theme.subtitle.capitals and self._geometry.book.cover.subtitle is None
            words = self.subtitle.upper() if capitals else self.subtitle
            below = texts[0].height + 3 if texts else 0.0
            texts.append(self._text(words, "subtitle", theme.subtitle, 1.2).moved(0, below))
        return texts

    def _room(self) -> Rect:
        trim = self._geometry.trim
        words = self._texts[-1].rect.bottom if self._texts else 0.0
        band = max(_TITLE_BAND * trim.height, words + 2 * SAFE)
        outer = trim.grown(BLEED if self._bleeds else -self._margin - 4)
        top, bottom = (band, outer.bottom) if self._title_first else (outer.y, trim.height - band)
        return Rect(outer.x, top, outer.width, bottom - top)

    def _photo_rect(self, photo: BookPhoto) -> Rect:
        """The whole room or its whole width if the photo bears it, or else inside the margins."""
        room, trim = self._room(), self._geometry.trim
        height = min(room.height, room.width * photo.height / photo.width)
        band = Rect(
            room.x, room.bottom - height if self._title_first else room.y, room.width, height
        )
        usual = _MOST_CROP_TO_BLEED if self._bleeds else _MOST_CROP
        for rect in (room, band) if height > 0.7 * room.height else (room,):
            shown = window(photo, rect.aspect)
            sharp = ppi(photo, rect, shown) >= LOWEST_PPI
            whole_enough = 1 - shown.area <= most_crop(photo, usual)
            if sharp and whole_enough and faces_are_safe(photo, rect, [trim]):
                return rect
        rect = room.within(trim.grown(-self._margin)).fitted(photo.width / photo.height)
        scale = min(1.0, max(ppi(photo, rect, Rect(0, 0, 1, 1)) / LOWEST_PPI, 0.3))
        rect = rect.centred(rect.width * scale, rect.height * scale)
        if self._theme.cover == "banner":  # flush with the title, and standing on the margin
            return rect._replace(x=self._margin, y=trim.height - self._margin - rect.height)
        return rect

    def _best_photo(self) -> int | None:
        """The same in every theme and for every shop, so that the screen shows what is printed."""
        book, photos = self._geometry.book, self._sample
        flawed, size = flaws(list(photos.values())), SIZES[book.size]
        room = Rect(0, 0, size.width, (1 - _TITLE_BAND) * size.height)

        def merit(number: int) -> tuple[bool, float]:
            photo = photos[number]
            second_frame = photo.burst is not None and not photo.best_of_burst
            whole = room.fitted(photo.width / photo.height)
            sharp = min(1.0, ppi(photo, whole, Rect(0, 0, 1, 1)) / LOWEST_PPI)
            filled = whole.area * sharp**2 / room.area
            return number not in flawed, appeal(photo) + 0.4 * filled - second_frame

        allowed = (number for number in photos if book.marks.get(number) != "never")
        return max(allowed, key=merit, default=None)
