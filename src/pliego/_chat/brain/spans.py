"""Stretches of a request that are the user's own: a caption, or a description of photos.

Each becomes a single word, so that nothing in it is taken for a command or a negation.
"""

import itertools
import re
from collections.abc import Sequence

from pliego._chat.brain.mentions import Mention, Mentions
from pliego._chat.brain.words import NOTHING, OPENERS, TEXTS, VERBS, Word

_LINKS = ("the", "a", "to", "of", "from", "this", "polite")
_PREPOSITIONS = ("to", "from", "with", "after", "before", "of", "instead")
_PLACES = ("pages", "edge", "step", "there", "new_page", "count", "position", "cover", "book")
_ONLY_PHOTOS = (
    *("the", "a", "all", "of", "it", "those", "one"),
    *("photo", "photos", "small", "cardinal", "digits"),
)


def free_text(message: str, words: list[Word], verb: Word) -> list[Word]:
    """Mark the text of "call the book Summer in Rome", which has no quotes to show it."""
    colon = next((index for index, word in enumerate(words) if word.of("colon")), len(words))
    if (
        colon < len(words)
        and message[words[colon].end :].strip()
        and any(word.of(*TEXTS, "write", "reads") for word in words[:colon])
    ):
        if [w.of("quoted") for w in words[colon + 1 :] if not w.of(*OPENERS)] != [True]:
            return [*words[:colon], _text(words[colon].end, len(message))]
        return words
    if verb is not NOTHING and not verb.of("write", "change", "put", "add", "swap"):
        return words
    mentions = [m for m in Mentions(words).found if m.kind not in ("edge", "count")]
    first = next((i for i, word in enumerate(words) if not word.of(*OPENERS)), 0)
    unknown_verb = (
        verb is NOTHING
        and not words[first].kinds
        and any(w.of("the") for w in words[first + 1 : first + 2])
    )
    first += words[first] is verb or unknown_verb
    first, found = _past_the_frame(words, mentions, first)
    named = bool(found)
    if verb in words[first : first + 2] and (words[first] is verb or words[first].of("comma")):
        first = words.index(verb) + 1  # "Under photo 4, write …"
        while first < len(words) and words[first].of(*TEXTS, "the"):
            first += 1
    introduced = []
    first += named and any(word.text == "," for word in words[first : first + 1])
    while first < len(words) and words[first].of("says") and not _is_capital(message, words[first]):
        introduced.append(words[first])
        first += 1
    stop = _before_the_frame(message, words, mentions, first, found)
    text = words[first:stop]
    naming = verb.of("write") or any(word.of("rename") for word in [*introduced, *words[stop:]])
    if not text or not ("noun" in found or (naming and found)) or text[0].of("vague"):
        return words
    # Brackets and emoji are no words, but they are part of the text.
    start = words[first - 1].end
    start += len(message[start:]) - len(message[start:].lstrip())
    end = text[-1].end + len(re.split(r"[\w,.;?]", message[text[-1].end :])[0].rstrip())
    if any(word.of("quoted") for word in text):
        plain = not text[0].of("quoted") and not message[start].islower()
    elif verb is NOTHING:
        # "The title should be rome" and "the title is Rome", but not "the title is dull".
        ordered = any(word.of("ought", "rename") for word in introduced)
        ordered = ordered or (
            any(w.of("ought") for w in words[:first]) and _is_capital(message, text[0])
        )
        plain = ordered or (bool(introduced) and _is_capital(message, text[0]))
        plain = plain or (naming and _is_capital(message, text[0]))
    else:
        unknown = not all(word.kinds - {"familiar"} for word in text)
        sayable = bool(introduced) or (verb.of("write") and named)
        plain = _is_capital(message, text[0]) or (sayable and unknown)
    return [*words[:first], _text(start, end), *words[stop:]] if plain else words


def _past_the_frame(
    words: Sequence[Word], mentions: Sequence[Mention], index: int
) -> tuple[int, set[str]]:
    """Step over "the caption of photo 3". Returns where that ends, and the roles it filled."""
    found: set[str] = set()
    starts = {mention.first: mention for mention in mentions}
    ahead = index
    while ahead < len(words):
        mention = starts.get(ahead)
        if mention and "target" not in found:
            found.add("target")
            index = ahead = mention.stop
        elif words[ahead].of(*TEXTS) and "noun" not in found:
            found.add("noun")
            index = ahead = ahead + 1
        elif (
            words[ahead].of(*_LINKS)
            or (words[ahead].of("ought") and found == {"target"})
            or (words[ahead].of("small") and ahead == index and not found)
        ):
            ahead += 1
        else:
            break
    return index, found


def _before_the_frame(
    message: str, words: Sequence[Word], mentions: Sequence[Mention], first: int, found: set[str]
) -> int:
    """Where the text stops, before "as the caption of photo 3, please". Adds to `found`."""
    stop = len(words)
    while stop > first and _is_aside(message, words[stop - 1]):
        stop -= 1
    ends = {mention.stop: mention for mention in mentions}
    while stop > first:
        if stop in ends and "target" not in found:
            role, start = "target", ends[stop].first
        elif words[stop - 1].of(*TEXTS) and "noun" not in found:
            role, start = "noun", stop - 1
        else:
            break
        linked = start
        while linked > first and words[linked - 1].of(*_LINKS):
            linked -= 1
        if not any(word.of("to", "of") for word in words[linked:start]):
            break
        found.add(role)
        stop = linked
    return stop


def _is_aside(message: str, word: Word) -> bool:
    closing = word.of("polite", "closing") and not _is_capital(message, word)
    return closing or word.text in (",", ".", "?")


def _is_capital(message: str, word: Word) -> bool:
    return not message[word.start].islower()


def _text(start: int, end: int) -> Word:
    return Word('""', start, end, frozenset({"quoted", "unmarked"}))


def described(words: list[Word], verb: Word) -> list[Word]:
    """Mark "the waterfall photos" in "put the waterfall photos on a new page"."""
    if verb is NOTHING:
        opening = next((word for word in words if not word.of(*OPENERS)), NOTHING)
        own_page = any(mention.kind in ("new_page", "cover") for mention in Mentions(words).found)
        asked = (
            any(w.of("wish", "ought") for w in words) or own_page or opening.kinds <= {"familiar"}
        )
        if not (asked or any(word.of("away") for word in words)) or any(
            word.of("find") or (word is opening and word.of("ask")) for word in words
        ):
            return words
    elif not verb.of("put", "add", "remove", "change", "enlarge", "ban", "write", "swap"):
        return words
    places = [mention for mention in Mentions(words).found if mention.kind in _PLACES]
    taken = {index for mention in places for index in range(mention.first, mention.stop)}
    taken |= {index for index, word in enumerate(words) if word is verb or word.of("quoted")}
    bounds = sorted({-1, *taken, len(words)})
    for before, stop in itertools.pairwise(bounds):
        first = before + 1
        while first < stop and words[first].of(*OPENERS, *_PREPOSITIONS, "small", "away"):
            first += 1
        first += _lead_in(words[first:stop])
        while first < stop and _is_trailing(words[stop - 1]):
            stop -= 1
        span = words[first:stop]
        if span and _describes(
            span, verb, places, follows_verb=before >= 0 and words[before] is verb
        ):
            kinds = {"described"} | _traits(span)
            whole = Word("", span[0].start, span[-1].end, frozenset(kinds))
            return [*words[:first], whole, *words[stop:]]
    return words


def _lead_in(span: Sequence[Word]) -> int:
    """How many words stand before the description: "(dedicated to) the dog photos"."""
    noun = next((index for index, word in enumerate(span) if word.of("photo", "photos")), 0)
    if not noun or span[0].of(*_ONLY_PHOTOS, "best", "person"):
        return 0
    return next((index for index in range(noun) if span[index].of("the", "all")), 0)


def _is_trailing(word: Word) -> bool:
    if word.of("photo", "photos") or (word.of("it", "those") and not word.of("the")):
        return False
    return word.of(
        *OPENERS, *_PREPOSITIONS, "the", "a", "small", "ought", "away", "bigger", "full", "spread"
    )


def _describes(
    span: Sequence[Word], verb: Word, places: Sequence[Mention], follows_verb: bool
) -> bool:
    pointers = [m for m in Mentions(span).found if m.kind in ("it", "those")]
    noun = any(word.of("photo", "photos", "one") for word in span)
    if any(word.of(*TEXTS, "theme", "layout", "size", "page", "pages", "pdf") for word in span):
        return False
    if all(word.of(*_ONLY_PHOTOS) for word in span):
        return noun and not pointers and not (len(span) == 1 and span[0].of("cardinal"))
    if any(word.of("described", *VERBS) for word in span[:1]) or span[0].of("not"):
        return False
    if span[0].of("it") and not span[0].of("the", "this", "those"):
        return False  # "(put) it on that other page"
    # "las de la playa", "die mit Omri", "celles avec Omri"
    elided = span[0].of("those") and len(span) > 1 and span[1].of("of", "with", "relative")
    narrowed = elided or any(mention.kind == "those" for mention in pointers)
    if verb is NOTHING:  # "(I'd like) the dog photos on a new page"
        aimed = any(
            p.firm or p.kind == "new_page" or (p.roles == {"to"} and p.kind == "cover")
            for p in places
        )
        return noun and span[0].of("the", "all") and aimed
    if verb.of("change", "write", "swap") and not verb.of("put"):
        noun = any(word.of("photo", "photos") for word in span)
        return noun and bool(places or span[0].of("the")) and not pointers
    if not places:
        # Alone, "place with pictures on the wall" and "pon fotos de playa" are searches.
        definite = span[0].of("the", "all", "those", "digits", "cardinal") and not span[0].of("a")
        counted = any(word.of("best") for word in span)
        return (
            definite
            and (noun or narrowed or counted)
            and verb.of("add", "remove", "enlarge", "ban")
        )
    definite = span[0].of("the", "all", "person", "digits") and follows_verb
    return noun or narrowed or (definite and not pointers and verb.of("put", "add"))


def _traits(span: Sequence[Word]) -> set[str]:
    """What still matters about a description once it is one word."""
    traits = set()
    if all(word.of(*_ONLY_PHOTOS) for word in span):
        traits.add("bare")
        traits |= {"all"}.intersection(kind for word in span for kind in word.kinds)
        if not span[0].of("the", "all"):
            # "Three photos" could be any three; "photos" are all those of a page, if one is named.
            traits.add("any" if span[0].of("photos") else "vague")
    ranked = any(word.of("ordinal", "last") for word in span[:2])  # "the first sunset"
    one = any(word.of("photo") for word in span) or (
        ranked and not any(word.of("cardinal", "digits") for word in span)
    )
    if one and not any(word.of("photos") for word in span):
        traits.add("single")
    if any(word.of("those", "one") and not word.of("the") for word in span) or (
        span[0].of("those") and not any(word.of("photo", "photos") for word in span)
    ):
        traits.add("pointing")
    # "the photos that are not sharp" describes; "zet de strandfoto's niet op pagina 2" forbids.
    for index, word in enumerate(span):
        inside = any(w.of("relative") for w in span[1:index]) and index < len(span) - 1
        if word.of("not") and not word.of("without") and not inside:
            traits.add("not")
        traits |= word.kinds & {"if"}
    return traits
