"""The summary of a dig, and the reason for each photo, in the user's language."""

from pliego._language import say
from pliego._search import filters
from pliego._search.findings import Basis, Findings
from pliego._search.query import Query

_QUOTED_CHARS = 80  # the summary goes into the chat's transcript, which must stay short


def summary(query: Query, findings: Findings, *, like: bool = False) -> str:
    language, count = query.language, len(findings.matches)
    what = [say(language, "dig.like")] if like else _visual(query, "dig.of")
    if query.filters:
        what.append(f"({filters.describe(query, language)})")
    key = "none" if not count else "found" if findings.chosen_from is None else "picked"
    line = say(language, f"dig.{key}", count=count, total=findings.chosen_from, what=" ".join(what))
    sentences = [line if what else line.replace(" .", ".")]
    notes = {
        "closest": len(findings.closest),
        "folded": sum(map(len, findings.similar.values())),
        "undescribed": len(findings.undescribed),
        "unembedded": findings.unembedded,
        "hurried": findings.hurried,
        "spared": findings.spared,
        "untranslated": findings.untranslated,
    }
    sentences += [say(language, f"dig.{key}", count=n) for key, n in notes.items() if n]
    return " ".join(sentences)


def why(query: Query, basis: Basis, frames: int) -> str:
    language = query.language
    what = ", ".join(_visual(query, "dig.why.shows"))
    reasons = [say(language, f"dig.why.{basis}", what=what, phrase=quoted(query.subject or ""))]
    if query.best and basis != "best":
        reasons.append(say(language, "dig.why.best"))
    if frames > 1:
        reasons.append(say(language, "dig.why.best_frame", count=frames))
    if query.filters:
        described = filters.describe(query, language)
        reasons.append(described[:1].upper() + described[1:])
    return ". ".join(reasons) + "."


def quoted(phrase: str) -> str:
    return phrase if len(phrase) <= _QUOTED_CHARS else phrase[: _QUOTED_CHARS - 1] + "…"


def _visual(query: Query, subject_key: str) -> list[str]:
    parts = [(subject_key, query.subject)] if query.subject else []
    parts += [("dig.without", exclusion) for exclusion in query.exclusions[:4]]
    return [say(query.language, key, phrase=quoted(phrase)) for key, phrase in parts]
