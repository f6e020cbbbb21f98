"""Where one clause of a message ends and the next begins, and which word is a clause's verb."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from pliego._chat.brain.mentions import PAGES, Mentions
from pliego._chat.brain.words import NOTHING, OPENERS, TEXTS, VERBS, Word, vocabulary

# Words of these kinds say nothing by themselves: "on page 3", "as a caption".
_FRAME = (
    *OPENERS,
    *TEXTS,
    *("the", "a", "all", "to", "from", "of", "after", "before", "beside", "with", "instead"),
    *("number", "digits", "quoted", "person", "theme", "photo", "photos", "one", "colon"),
)
_DETAILS = ("mood_name", "size_name", "full", "spread", "left", "right", "up", "down", "best")
_PREDICATES = ("away", "bigger", "full", "spread", "layout")


def pieces(words: list[Word], language: str) -> list[list[Word]]:
    """Requests, and the remarks around them: "5 is blurry | remove it | and put 4 on page 2"."""
    verb_last = vocabulary(language).verb_last
    listed = _mentioned(words, skip=1)
    for index in range(1, len(words)):
        head, tail = words[:index], words[index:]
        link, writes = tail[0], any(word.of(*TEXTS, "write", "reads") for word in head)
        if link.of("colon") and writes:
            break
        dictating = writes and not _is_closed(head)
        if index in listed or not _may_part(head, tail, dictating):
            continue
        if _starts_a_request(head, tail, verb_last) or _stands_apart(head, tail, dictating):
            # A question mark belongs to the clause that it ends.
            closed = [*head, link] if link.text == "?" else head
            rest = tail[link.text == "?" or link.of("colon") :]
            return [closed, *pieces(rest, language)]
    return [words]


def verb_of(words: Sequence[Word], verb_last: bool) -> Word:
    """The verb, if it stands where a request has it."""
    for before, word in pairwise([NOTHING, *words]):
        if word.of(*TEXTS) and before.of("the"):
            break  # "La légende est fausse" opens with a noun
        if word.of(*VERBS) and not word.of("wish"):
            return word
        if not word.of(*OPENERS, "not", "it", "those"):
            break
    if (fronted := _verb_after_its_object(words)) is not NOTHING:
        return fronted
    content = [w for w in words if w.of(*VERBS) or not w.of(*OPENERS, "small")]
    if not (verb_last and content and content[-1].of(*VERBS)):
        return NOTHING
    if any(word.of("copula") for word in words):
        return NOTHING  # "Pagina 3 is leeg"
    # "Leute, die Möbel verschieben" ends with a verb too, so more is needed than the position.
    requested = words[0].of("wish") and not any(
        word.of("find", "relative") and not word.of("the", "those") for word in words
    )
    firm = any(mention.firm for mention in Mentions(words).found)
    return content[-1] if requested or firm or all(w.kinds for w in words) else NOTHING


def _may_part(head: list[Word], tail: list[Word], dictating: bool) -> bool:
    link = tail[0]
    if not link.of("comma", "colon", "then", "and", "because") or link.of("after_comma"):
        return False
    if any(all(word.of(*OPENERS) for word in side) for side in (head, tail)):
        return False
    if link.of("because") and all(word.of("small", "comma") for word in tail[1:]):
        return False
    before, after = ([mention.kind for mention in Mentions(side).found] for side in (head, tail))
    if before == after == ["photos"] and any(word.of("stead") for word in tail):
        return False  # "Take 7 out and put 25 in its place"
    if dictating and link.of("and") and not (after or any(word.of("theme") for word in tail)):
        return False
    # In "es wäre schade, Seite 2 zu löschen", the second half hangs on the first.
    sentence = [*takewhile(lambda word: not word.of("comma"), tail[1:])]
    hangs = any(word.of("infinitive") and verb.of(*VERBS) for word, verb in pairwise(sentence))
    hangs = hangs or any(word.of("infinitive") and word.of(*VERBS) for word in sentence)
    return not (link.text == "," and hangs and not sentence[0].of(*VERBS))


def _verb_after_its_object(words: Sequence[Word]) -> Word:
    """ "Under photo 4, write …", "la tercera ponla …"."""
    index = next((i for i, w in enumerate(words) if w.of(*VERBS) and not w.of(*TEXTS)), 0)
    front, rest = words[:index], words[index + 1 :]
    if not (rest and Mentions(front).found and _is_fragment(front)):
        return NOTHING
    opening = next((word for word in front if not word.of(*OPENERS)), NOTHING)
    return words[index] if opening.of("to", "after", "before") or rest[0].of("joined") else NOTHING


def _starts_a_request(head: list[Word], tail: list[Word], verb_last: bool) -> bool:
    link, named = tail[0], Mentions(head).found
    if head[0].of("to", "after", "before") and _is_fragment(head):
        return False  # "Under photo 4, write …"
    verb = verb_of(tail, verb_last and head[-1].of(*VERBS))
    if verb is NOTHING:
        return link.of("and", "then", "comma") and _both_say_something(head, tail)
    leads = verb_of(head, verb_last) is not NOTHING or any(word.of("find") for word in head)
    paused = link.of("comma", "colon")
    if not (leads or paused or any(m.firm or m.kind in ("photos", "book") for m in named)):
        return False
    about_book = Mentions(tail).found or any(w.of(*TEXTS, "theme", "layout") for w in tail)
    plain = all(word.kinds for word in tail)
    return bool(about_book or (plain and (leads or named or paused)))


def _both_say_something(head: list[Word], tail: list[Word]) -> bool:
    """Requests without a verb: "13 out | and 25 on page 1", "remove 3 | and 5 bigger"."""
    before, after = ([m.kind for m in Mentions(side).found] for side in (head, tail))
    if "photos" not in after or not before:
        return False
    predicated = any(word.of(*_PREDICATES) for word in head)
    if any(word.of(*_PREDICATES) for word in tail):
        return predicated or any(word.of(*VERBS) for word in head) or "pages" in before
    predicated = predicated or (head[-1].of("remove") and tail[0].of("comma"))
    return predicated and before == ["photos"] and after[-1] in PAGES and len(after) == 2


def _stands_apart(head: list[Word], tail: list[Word], dictating: bool) -> bool:
    """A pause with a statement on both sides of it, or a reason."""
    link = tail[0]
    if not link.of("comma", "colon", "because") or _is_fragment(head):
        return False
    if any(word.of("because") and not word.of("after_comma") for word in tail[:2]):
        return True
    first = next((word for word in tail if not word.of("comma", "colon")), NOTHING)
    # A caption without quotes may hold commas of its own.
    if dictating or first.of("doubt") or (first.of("linking") and link.text == ","):
        return False
    themed = [any(word.of("theme") for word in side) for side in (head, tail)]
    if themed == [False, True] and verb_of(head, False) is NOTHING:
        return True
    return not _is_fragment(tail, *_DETAILS)


def _is_closed(head: Sequence[Word]) -> bool:
    """It speaks of a text, but is not in the middle of dictating one."""
    if any(word.of("quoted", "remove", "not", "away") for word in head):
        return True
    dictates = any(word.of("rename", "ought") for word in head)
    return verb_of(head, False) is NOTHING and not dictates


def _is_fragment(words: Sequence[Word], *also: str) -> bool:
    named = _mentioned(words)
    return all(index in named or word.of(*_FRAME, *also) for index, word in enumerate(words))


def _mentioned(words: Sequence[Word], skip: int = 0) -> set[int]:
    return {
        i for mention in Mentions(words).found for i in range(mention.first + skip, mention.stop)
    }
