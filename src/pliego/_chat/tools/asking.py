"""Tools that answer questions about the book, and export it."""

import re
from typing import Literal

from pydantic_ai import RunContext, ToolReturn

from pliego._album import books
from pliego._album.titles import book_title
from pliego._chat.tools.desk import Desk, Selection, answer
from pliego._chat.tools.reports import labels
from pliego._chat.turns import Download, Outcome
from pliego._library.photos import album_photos

_MOST_DETAILS = 5

Topic = Literal["overview", "themes", "people", "print"]


def about_album(ctx: RunContext[Desk], topic: Topic = "overview") -> ToolReturn:
    """Counts of pages and photos, the themes on offer, who is tagged, or problems for print."""
    desk = ctx.deps
    book = books.load(desk.library, desk.album).book
    themes = labels(desk, "themes")
    if topic == "themes":
        offered = desk.listed(list(themes.values()))
        line = desk.say("about.themes", theme=themes[book.theme], themes=offered)
    elif topic == "people":
        names = {name for p in album_photos(desk.library, desk.album.id) for name in p.people}
        key = "about.people" if names else "about.nobody"
        line = desk.say(key, people=desk.listed(sorted(names)))
    elif topic == "print":
        from pliego._album.preflight import preflight

        found = preflight(desk.library, desk.album, language=desk.language)
        listed = " ".join(problem.text for problem in found[:_MOST_DETAILS])
        key = "about.problems" if found else "about.ready"
        line = desk.say(key, count=len(found), problems=listed)
    else:
        photos, placed = len(desk.all_numbers()), len(book.placed)
        line = desk.say(
            "about.overview",
            title=book_title(desk.album.name) if book.cover.title is None else book.cover.title,
            pages=len(book.pages),
            photos=photos,
            placed=placed,
            unplaced=photos - placed,
            theme=themes[book.theme],
            size=labels(desk, "sizes")[book.size],
        )
    return answer(Outcome(say=line))


def locate_photos(ctx: RunContext[Desk], photos: Selection) -> ToolReturn:
    """The page that each photo is on, or why it was left out."""
    desk = ctx.deps
    numbers = desk.numbers(photos)
    placed = books.load(desk.library, desk.album).book.placed
    all_placed = placed.keys() >= set(numbers)
    reasons = {} if all_placed else books.why_left_out(desk.library, desk.album, desk.language)
    lines = [
        desk.say("about.placed", photo=number, page=placed[number])
        if number in placed
        else desk.say("about.left_out", photo=number, why=reasons[number].text)
        for number in numbers[:_MOST_DETAILS]
    ]
    more = " …" if len(numbers) > _MOST_DETAILS else ""
    return answer(Outcome(say=" ".join(lines) + more, photos=numbers))


def export_book(
    ctx: RunContext[Desk], profile: Literal["book", "share", "lulu", "blurb", "prodigi"] = "book"
) -> ToolReturn:
    """Make the PDF: in print quality, light for sharing, or for a print shop."""
    from pliego._album.export import export
    from pliego._album.preflight import preflight

    desk = ctx.deps
    problems = preflight(desk.library, desk.album, profile=profile, language=desk.language)
    if errors := [problem.text for problem in problems if problem.severity == "error"]:
        listed = " ".join(errors[:_MOST_DETAILS])
        line = desk.say("about.problems", count=len(errors), problems=listed)
        return answer(Outcome(say=line, status="refused"))
    if desk.export_folder is None:
        return answer(Outcome(say=desk.say("done.download"), export=Download(profile=profile)))
    desk.export_folder.mkdir(parents=True, exist_ok=True)
    name = "-".join(re.findall(r"\w+", f"{desk.album.name[:40]} {desk.album.id} {profile}"))
    target = desk.export_folder / f"{name}.pdf"
    made = export(desk.library, desk.album, target, profile=profile, progress=desk.progress)
    files = tuple(str(file) for file in made.files)
    line = desk.say("done.export", files=desk.listed(files))
    return answer(Outcome(say=line, export=Download(profile=profile, files=files)))
