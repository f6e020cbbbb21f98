"""A detailed description of a photo, from short and pointed questions.

Asked for detail outright, a model this small rambles and misses the subject.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pliego._language import words

if TYPE_CHECKING:
    from pliego._vision.viewer import Tokens, Viewer

# A question, and the words that its answer is made to start with.
_PROMPTS = (
    ("Provide a short caption for this photo.", ""),
    ("What is happening?", ""),
    ("What kind of place is this?", "The setting is"),
    ("Describe the lighting in a few words.", "The scene is lit by"),
)
_MAX_TOKENS = 24


def describe(viewer: "Viewer", photo: "Tokens") -> str:
    """Subjects, action, setting and light, a sentence each."""
    return _paragraph(viewer.answer(photo, _PROMPTS, _MAX_TOKENS))


def _paragraph(answers: Sequence[str]) -> str:
    caption, action, *scene = answers
    # Asked what happens in an empty landscape, the model makes up someone for it to happen to.
    if _has_people(action) and not _has_people(caption):
        action = ""
    sentences = dict.fromkeys(answer.strip(" ,;:") for answer in (caption, action, *scene))
    return " ".join(f"{text[0].upper()}{text[1:]}." for text in sentences if text)


def _has_people(sentence: str) -> bool:
    people = words("en")["dig"]["kinds"]["people"]["named"].split()
    return any(word.removesuffix("s") in people for word in re.findall(r"\w+", sentence.lower()))
