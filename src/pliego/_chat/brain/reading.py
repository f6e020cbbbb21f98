"""From the networks' guesses to the requests of a message."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from pliego._chat.brain.examples import NEXT, SEVERAL
from pliego._chat.brain.intents import Guess, Intents
from pliego._chat.brain.requests import Question, Request
from pliego._chat.brain.roles import assigned
from pliego._chat.brain.sureness import SURE, looks_wrong, sureness
from pliego._chat.brain.words import Word

_MOST_REQUESTS = 5
_WORTH_AN_OFFER = 0.25
_WORTH_A_CUT, _MOSTLY = 0.2, 0.6
_NEAR_A_CUT = 0.05
_IDLE = ("vague", "thanks")
_NO_REQUEST = ("and", "the", "sign", "photo", "number", "digits")
_WRITING = ("caption", "page_title", "book_title", "subtitle")


class Reader:
    def __init__(self, message: str, intents: Intents, people: Collection[str]) -> None:
        self._message, self._intents, self._people = message, intents, people

    def requests(self, words: Sequence[Word]) -> list[Request]:
        """What these words of the message ask for, in order."""
        found = self._read(words)
        if min(request.sureness for request in found) < SURE and (quoted := self._dictated(words)):
            (request, *more) = self._read(quoted)
            if request.intent in _WRITING and request.sureness >= SURE and not more:
                return [request]
        if len(found) > _MOST_REQUESTS:
            raise Question("unclear")
        return found

    def _read(self, words: Sequence[Word], cut_at: float = _WORTH_A_CUT) -> list[Request]:
        guesses = self._intents.guesses(words, self._people)
        guesses = _with_themes_pooled(_with_searches_pooled(guesses))
        several = next((guess for guess in guesses if guess.intent == SEVERAL), None)
        if several and several.chance >= cut_at and (parts := self._parts(words, several, guesses)):
            return parts
        best = _chosen([guess for guess in guesses if guess is not several], words)
        if several and several.chance > _MOSTLY and best.intent != "search":
            return [Request(self._message, words, [""] * len(words), "vague", 0)]
        roles, certainty = assigned(words, best.roles)
        sure = min(sureness(best, guesses, words), certainty)
        request = Request(self._message, words, roles, best.intent, sure)
        return [replace(request, sureness=0) if looks_wrong(request) else request]

    def _parts(self, words: Sequence[Word], several: Guess, guesses: list[Guess]) -> list[Request]:
        """The requests of a message that may hold several, if each part is sure to be one."""
        pieces = _pieces(words, several)
        if any(all(word.of(*_NO_REQUEST) for word in piece) for piece in pieces):
            return []  # "… and the 13" belongs to what came before
        parts = [part for piece in pieces for part in self._read(piece, _MOSTLY)]
        if any(part.sureness < SURE or part.intent in _IDLE for part in parts):
            return []
        # "That was wrong, undo it" is one request, and so is "find the dog and give it a page".
        intents = {part.intent for part in parts}
        if several is not guesses[0] and (len(intents) == 1 or intents & {"search", "show"}):
            return []
        most = 1 - sum(guess.chance for guess in guesses if guess.intent == "hold")
        return [replace(part, sureness=min(part.sureness, most)) for part in parts]

    def _dictated(self, words: Sequence[Word]) -> list[Word] | None:
        """With all that follows a colon as a quotation, which may then hold anything."""
        colon = next((index for index, word in enumerate(words) if word.text == ":"), None)
        if not colon or not (text := self._message[words[colon].end :].strip()):
            return None
        rest = Word('""', f'"{text}"', words[colon].end, len(self._message), frozenset({"quoted"}))
        return [*words[: colon + 1], rest]


def _chosen(guesses: Sequence[Guess], words: Sequence[Word]) -> Guess:
    """The likeliest, unless a near rival does no harm and may help: a search, or an offer."""
    best, second, *_ = guesses
    named = any(word.of("digits", "page", "pages", "book") for word in words)
    if second.intent == "search" and not named and second.chance > best.chance / 2:
        return second
    passive = ("hold", "unsupported", "help", *_IDLE)
    idle = best.intent in ("hold", *_IDLE) and second.intent not in passive
    return second if idle and second.chance >= _WORTH_AN_OFFER else best


def _with_searches_pooled(guesses: list[Guess]) -> list[Guess]:
    """To `narrow` is to search. Only its roles differ: they mark what is looked for."""
    alike = [guess for guess in guesses if guess.intent in ("search", "narrow")]
    chance = sum(guess.chance for guess in alike)
    pooled = [replace(guess, intent="search", chance=chance) for guess in alike[:1]]
    others = [guess for guess in guesses if guess.intent not in ("search", "narrow")]
    return sorted([*others, *pooled], key=lambda guess: -guess.chance)


def _with_themes_pooled(guesses: list[Guess]) -> list[Guess]:
    """Doubt between two themes is no doubt that a theme is wanted. The chat then asks which."""
    themes = [guess for guess in guesses if guess.intent.partition("_")[0] == "theme"]
    chance = sum(guess.chance for guess in themes)
    if not themes or themes[0].chance >= SURE or chance <= guesses[0].chance:
        return guesses
    best = themes[0] if themes[0].chance > chance / 2 else replace(themes[0], intent="theme")
    return [best, *(guess for guess in guesses if guess not in themes), *themes[1:]]


def _pieces(words: Sequence[Word], guess: Guess) -> list[Sequence[Word]]:
    """Cut where a further request starts. Neighbours such as a comma and "then" share one cut."""
    chances = guess.roles[NEXT]
    stretches = groupby(range(1, len(words)), lambda index: chances[index] > _NEAR_A_CUT)
    runs = [list(run) for likely, run in stretches if likely]
    strong = [run for run in runs if chances[run].sum() > 0.5]
    chosen = strong or sorted(runs, key=lambda run: chances[run].sum())[-1:]
    cuts = [run[int(chances[run].argmax())] for run in chosen]
    return [words[first:stop] for first, stop in pairwise([0, *cuts, len(words)]) if cuts]
