"""From the network's guesses to the ways in which each request of a message may be read."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from pliego._chat.brain.cutting import cuttings
from pliego._chat.brain.examples import NEXT, SEVERAL
from pliego._chat.brain.intents import Guess, Intents
from pliego._chat.brain.parts import (
    OF_PAIRS,
    ends_a_list,
    is_overfull,
    only_names,
    repeats,
    stand_alone,
    sums_up,
)
from pliego._chat.brain.requests import IDLE, LEANING, Question, Readings, Request
from pliego._chat.brain.roles import ILL_FORMED, assignments
from pliego._chat.brain.sureness import SURE
from pliego._chat.brain.suspicions import MOST_WORDS
from pliego._chat.brain.words import Word

_MOST_REQUESTS = 5
_WORTH_READING = 0.01
_WORTH_A_CUT, _MOSTLY, _CLEAN = 0.1, 0.6, 0.95
_FOR_A_CLEAN_CUT = 4.0  # parts that each make sense are evidence that the network did not have
_WITHOUT_A_CLEAN_CUT = 0.4
_FOR_HOLDING = 0.5
_PLAINLY = 0.85
_WRITING = ("caption", "page_title", "book_title", "subtitle")


class Reader:
    def __init__(self, message: str, intents: Intents, people: Collection[str]) -> None:
        self._message, self._intents, self._people = message, intents, people
        self._guessed: dict[tuple[Word, ...], list[Guess]] = {}

    def parts(self, words: Sequence[Word]) -> list[Readings]:
        """What these words of the message ask for, in order."""
        found = self._parts(words, _WORTH_A_CUT)
        doubt = any(min(best.chance, best.sureness) < SURE for best, *_ in found)
        if doubt and (quoted := self._dictated(words)):
            best, *_ = readings = self.readings(quoted)
            if best.intent in _WRITING and best.chance >= _PLAINLY:
                return [readings]
        if len(found) > _MOST_REQUESTS:
            raise Question("unclear")
        return found

    def chance(self, words: Sequence[Word], intents: Collection[str]) -> float:
        """That these words alone have one of these intents."""
        return sum(guess.chance for guess in self._guesses(words) if guess.intent in intents)

    def readings(self, words: Sequence[Word]) -> Readings:
        """Of these words as one request."""
        found = []
        for index, guess in enumerate(self._guesses(words)):
            if index and guess.chance < _WORTH_READING:
                break
            chances = dict(guess.roles)
            if guess.intent in LEANING:  # only the last edit tells a name from a text
                chances["text"] = chances["text"] + chances.pop("person")
            for roles, chance, sure in assignments(words, chances, guess.intent in OF_PAIRS):
                request = Request(self._message, words, roles, guess.intent, chance, sure)
                found.append(request.weighted(guess.chance))
        return sorted(found, key=lambda request: -request.chance)

    def _parts(self, words: Sequence[Word], cut_at: float) -> list[Readings]:
        guesses, whole = self._guesses(words), self.readings(words)
        several = next((guess for guess in guesses if guess.intent == SEVERAL), None)
        # The network may miss a second request, so the whole message is also tried at any "and".
        joined = cut_at == _WORTH_A_CUT and any(word.of("and") for word in words[1:])
        if not several or (several.chance < cut_at and not joined) or len(words) > MOST_WORDS:
            return [whole]
        cut = [self._cut(*each) for each in cuttings(words, several.roles[NEXT])]
        parts, merit = max(cut, key=lambda each: each[1], default=([], 0))
        single = next((request for request in whole if request.intent != SEVERAL), None)
        if single and parts and sums_up(single, parts):
            more = 1 + several.chance / single.chance
            return [[r.weighted(more) if r is single else r for r in whole if r.intent != SEVERAL]]
        if merit > _CLEAN and stand_alone(parts):
            several = replace(several, chance=max(several.chance, merit))
        elif several.chance < cut_at:
            return [whole]
        # "That was wrong, undo it" is one request, and so is "find the dog and give it a page".
        intents = {best.intent for best, *_ in parts}
        overfull = single is not None and is_overfull(single)
        alike = len(intents) == 1 and not overfull
        if several.chance < guesses[0].chance and (alike or intents & {"search", "show"}):
            merit = 0
        for_it = several.chance * merit**2 * _FOR_A_CLEAN_CUT
        against = next(guess.chance for guess in guesses if guess.intent != SEVERAL)
        against *= ILL_FORMED if overfull else 1
        if for_it <= against:
            less = max(merit, _WITHOUT_A_CLEAN_CUT)
            return [[r.weighted(less if r.intent == SEVERAL else 1) for r in whole]]
        held = sum(guess.chance for guess in guesses if guess.intent == "hold")
        most = min(1 - held, for_it / (for_it + against * (1 - several.chance)))
        return [[_within_a_message(request, most) for request in part] for part in parts]

    def _cut(self, pieces: list[Sequence[Word]], chance: float) -> tuple[list[Readings], float]:
        """The requests among the pieces, and how clearly the worst piece is one, or is none."""
        if any(map(only_names, pieces)):
            return [], 0
        parts: list[Readings] = []
        merits = []
        for part in (part for piece in pieces for part in self._parts(piece, _MOSTLY)):
            guesses = self._guesses(part[0].words)
            idle = sum(guess.chance for guess in guesses if guess.intent in IDLE)
            asked = [guess.chance for guess in guesses if guess.intent not in (*IDLE, SEVERAL)]
            if idle > _MOSTLY and not part[0].has("digits"):
                merits.append(idle)
                continue
            # "Make it dark and leave the size alone" is better read as one request.
            merits.append(sum(asked[:2]) * (_FOR_HOLDING if part[0].intent == "hold" else 1))
            if parts and ends_a_list(part[0], parts[-1][0]):
                return [], 0
            if not (parts and repeats(part[0], parts[-1][0])):
                parts.append(part)
        return (parts, chance * min(merits)) if len(parts) > 1 else ([], 0)

    def _guesses(self, words: Sequence[Word]) -> list[Guess]:
        if (key := tuple(words)) not in self._guessed:
            guesses = self._intents.guesses(words, self._people)
            self._guessed[key] = _with_themes_pooled(_with_searches_pooled(guesses))
        return self._guessed[key]

    def _dictated(self, words: Sequence[Word]) -> list[Word] | None:
        """With all that follows the colon as a quotation, which may then hold anything."""
        colons = [index for index, word in enumerate(words) if word.text == ":"]
        if len(colons) != 1 or not (colon := colons[0]):
            return None
        if not (text := self._message[words[colon].end :].strip()):
            return None
        if self._guesses(words[:colon])[0].intent not in _WRITING:
            return None
        rest = Word('""', f'"{text}"', words[colon].end, len(self._message), frozenset({"quoted"}))
        return [*words[: colon + 1], rest]


def _within_a_message(part: Request, most: float) -> Request:
    """Alone, "first remove 7" sounds like a plan. The whole message has said whether it is one."""
    said = [word for word in part.words if not word.of("sign")]
    # "Forward" or "back" alone may be an exclamation.
    lone = part.intent in ("undo", "redo") and len(said) == 1 and not said[0].kinds
    slight = part.intent == "hold" and part.chance < 1 - _MOSTLY
    return replace(
        part.weighted(_FOR_HOLDING if slight else 1),
        sureness=min(part.sureness, 0 if lone else most**2),
    )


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
    if not themes or themes[0].chance > chance / 2 or chance <= guesses[0].chance:
        return guesses
    others = [guess for guess in guesses if guess not in themes]
    return [replace(themes[0], intent="theme", chance=chance), *others]
