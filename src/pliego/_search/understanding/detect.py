"""Which language a request is in."""

from typing import NamedTuple

from pliego._language import LANGUAGES, lexicon
from pliego._search.understanding import foreign
from pliego._search.understanding.grammar import Grammar, grammar_of
from pliego._search.understanding.tokens import Token

# A word that the grammar knows tells more than one in the lexicon, where loans abound.
_GRAMMAR_WORD = 2.0
_LEXICON_WORD = 1.5
_VERB = 1.25  # verbs have so many forms that one often matches by chance
_OWN_LETTER = 1.0
_PHOTOS_OF = 1.0  # "fotos de" has two Dutch words, but is Spanish
# With such a lead on grammar alone, the other languages' lexicons need not be loaded.
_CLEAR_LEAD = 4.0


class Detected(NamedTuple):
    language: str
    foreign: bool


def detect(words: list[Token], request: str, hint: str | None) -> Detected:
    """`words` leaves out the library's names, which belong to no language."""
    hint = hint if hint in LANGUAGES else None
    words = [word for word in words if any(map(str.isalpha, word.key))]
    grammars = sorted(map(grammar_of, LANGUAGES), key=lambda grammar: grammar.language != hint)
    scores = {grammar: _grammar_score(grammar, words, request) for grammar in grammars}
    lead = max(scores.values())
    rivals = [grammar for grammar in grammars if scores[grammar] > lead - _CLEAR_LEAD]
    if len(rivals) > 1:
        for grammar in sorted(rivals, key=scores.__getitem__, reverse=True):
            others = [word for word in words if word.key not in grammar.vocabulary]
            if scores[grammar] + _LEXICON_WORD * len(others) < max(scores.values()):
                continue  # it cannot win, so its lexicon need not be loaded
            classes = [lexicon.word_class(word.text, grammar.language) for word in others]
            scores[grammar] += sum(_VERB if c == "verb" else _LEXICON_WORD for c in classes if c)
    best = max(rivals, key=scores.__getitem__)
    if foreign.is_foreign(words, best):
        return Detected(hint or LANGUAGES[0], foreign=True)
    return Detected(best.language, foreign=False)


def _grammar_score(grammar: Grammar, words: list[Token], request: str) -> float:
    score = _OWN_LETTER * any(sign in request.lower() for sign in grammar.data["signs"])
    score += _PHOTOS_OF * grammar.within("photos_of", words)
    for word in words:
        if word.key in grammar.vocabulary:
            score += _GRAMMAR_WORD if word.key in grammar.structure else _LEXICON_WORD
    return score
