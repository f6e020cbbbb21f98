"""Which language a message is in, by the words of the examples."""

import math
from itertools import takewhile

from pliego._chat.brain.spelling import mended
from pliego._chat.brain.usage import LETTERS, uses_of
from pliego._chat.brain.words import split, tokens
from pliego._language import LANGUAGES

_UNSEEN = 0.15  # how often a word is taken to occur in examples that lack it
_MOST_EVIDENCE = 5.0  # of one word, as a logarithm. A caption's words may be in any language.
_DETECTED = 1.5
_FEW = 3  # words


def language_of(message: str, spoken: str, detected: str) -> str:
    """The language whose examples use the message's words most.

    `detected` is the search's guess, which knows far more words but none of the book's. `spoken` is
    the conversation's language, and holds for an answer such as "ok" or "page 3".
    """
    if all(word.kinds and word.typed.isascii() for word in split(message, spoken)):
        return spoken
    # What follows a colon is a caption.
    framing = takewhile(lambda word: word.text != ":", tokens(message))
    said = [part for word in framing for part in LETTERS.findall(word.text)]
    scores = {code: (code == spoken) + _DETECTED * (code == detected) for code in LANGUAGES}
    for word in said:
        uses = {code: uses_of(word, code) for code in LANGUAGES}
        if len(said) <= _FEW and not any(uses.values()):  # a slip may be all that there is to go by
            uses = {c: uses_of(mended(split(word, c), c)[0].text, c) for c in LANGUAGES}
        for code in LANGUAGES:
            share = (uses[code] + _UNSEEN) / (max(uses.values()) + _UNSEEN)
            scores[code] += max(math.log(share), -_MOST_EVIDENCE)
    return max(LANGUAGES, key=scores.__getitem__)
