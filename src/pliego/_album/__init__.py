"""The book: its pages, their layout, themes and the PDF.

Photos are named by their number in the album and pages by their number from 1. Page 1 is a
right-hand page, so the spreads are (cover inside, 1), (2, 3), (4, 5) and so on.

Reading and changing (`pliego._album.books`)
    load(library, album) -> Saved(book, revision, undo, redo)
        `undo` and `redo` are the `op` of the step that each would reverse or repeat, or None.
    apply(library, album, edits, *, revision=None) -> Change
        All edits or none, as one undo step. A `revision` that is not the stored one raises
        ConflictError. An edit that changes nothing adds no step.
    improve(library, album, *, pages=None, revision=None) -> Change
        Both take `group=`: consecutive changes of one group are one undo step.
        `apply(..., undone=n)` takes the n steps just undone into its own, for a correction.
    dry_run(library, album, edits) -> Book, and revision(library, album) -> int
    undo(library, album, *, revision=None) -> Change, and redo(...) likewise
    Change(saved, pages, changed): `pages` are the numbers of the pages that are new or differ.
    why_left_out(library, album, language, numbers=None) -> {photo number: LeftOut(reason, text)}
        One entry for each photo, or each of `numbers`, that is on no page.
    Impossible edits raise `errors.EditError`, a PliegoError with `.code` and `.text(language)`.

The book (`pliego._album.model`), frozen
    Book(theme, size, language, cover, pages, captions, crops, marks); `book.pages[n - 1]` is page
    n, `book.page_of(photo)` a page number or None, `book.to_json()` what `pliego show` prints.
    Page(photos, title, subtitle, caption, locked, across, continued). A photo is on one page at
    most. One that runs `across` a spread is listed on the left page; the right is `continued`.

Edits (`pliego._album.edits`) are pydantic models; `Edit` is their union, told apart by `op`
    place        Place(photos, page=None, index=None)  Also moves and reorders. With no page the
                 engine picks one by time, and leaves photos that are already placed alone.
    remove       Remove(photos)  Back to the tray.
    swap         Swap(first, second)  One of them may be in the tray, which replaces the other.
    crop         SetCrop(photo, x=None, y=None, zoom=1.0)  The centre, in shares of the photo.
                 With no centre, back to the automatic crop.
    enlarge      Enlarge(photo, to="bigger" | "page" | "spread")
    layout       NextLayout(page, step=1)  Another layout; -1 goes back.
    add_page     AddPage(after=None, photos=(), title="")  None is the end, 0 the front. Many photos
                 fill several pages.
    remove_page  RemovePage(pages)
    move_page    MovePage(page, to)
    swap_pages   SwapPages(first, second)
    lock         Lock(pages, locked=True)  A locked page refuses edits, and Improve leaves it.
    text         SetText(page, field="title" | "subtitle" | "caption", text)  "" removes it.
    caption      SetCaption(photo, text)  Printed under that photo, wherever it goes.
    cover        SetCover(title=None, subtitle=None, photo=None)  None leaves that part as it is.
    cover_crop   CropCover(photo, x=None, y=None, zoom=1.0)  That photo, with a crop of its own.
    theme        SetTheme(theme);  size  SetSize(size);  language  SetLanguage(language)
    mark         Mark(photos, mark="must" | "never" | None)  "never" also takes them off their page.
    tag          Tag(photos, person, tagged=True)  Tags people as a step that can be undone.
    improve      Improve(pages=None)

Choices
    themes.THEMES: classic, dark, modern, travel, playful, gallery; sizes.SIZES; printers.PROFILES.
    catalogue.catalogue(language) -> {themes: [{name, label, description, paper, ink, accent,
        font}], sizes: [{name, label, width, height}], profiles: [{name, label, sizes, note}],
        fonts: [{family, style, file}]}
    fonts.font_file(file) -> Path, or NotFoundError. Declare each of `fonts` as an @font-face with
        `font-weight: 100 900`; browsers fetch only those that are used.

The screen (`pliego._album.view`): view(library, album, saved=None) -> JSON, in millimetres from
the top left corner of the trimmed page. Draw `shapes`, then `frames`, then `texts`, and clip.
    {revision, undo, redo, theme, size, language, width, height, safe, marks: {number: mark},
     cover: sheet + {title, subtitle, photo}, back: sheet,
     pages: [sheet + {number, side: "left" | "right", photos, title, subtitle, caption, locked,
                      across, continued}]}
    sheet  {paper: "#rrggbb", shapes: [{x, y, width, height, fill}], frames, texts}
    frame  {photo (number), id, x, y, width, height, crop: {x, y, width, height}, zoom, ppi,
            caption}  `crop` is the part of the photo, in shares, that fills the frame exactly.
            A frame may reach past the page's edge, for bleed or across a spread.
    text   {role: "title" | "subtitle" | "caption" | "photo_caption" | "page_number", photo,
            text, x, y, width, height, fonts: [family], weight, italic, size, tracking, colour,
            anchor: "start" | "middle" | "end", lines: [{text, x, y}], overflows}
            Lines are already broken and `y` is their baseline, as in an SVG <text>.

Print (`pliego._album.export`, `pliego._album.preflight`)
    export(library, album, target: Path, *, profile="book", spine_mm=None, language="en",
           progress=silent)
        -> Export(files, pages, problems) with `.to_json()`. Profiles: `book` (one print-quality
        file, covers included), `share` (light), and the shops `lulu`, `blurb` and `prodigi`. Where
        a shop wants the cover apart, `files` has a second one beside `target`.
    preflight(library, album, *, profile="book", language="en") -> [Problem(kind, severity:
        "error" | "warning", page, photo, text)] with `.to_json()`. An error stops `export`.
"""
