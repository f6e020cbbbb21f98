"""How well Improve sees people whom nobody has tagged.

    pliego import FOLDER --album Bench --no-describe
    python -m benchmarks.subjects CAPTIONS.json

The file maps each photo's name to several English captions. A photo counts as showing people if
most of them name a person, and as showing none if none does.
"""

import json
import re
import sys
from pathlib import Path

from pliego._album.source import read_source
from pliego._library.albums import album_by_name
from pliego._library.store import Library
from pliego._settings import default_home

PERSON = re.compile(
    r"\b(m[ae]n|wom[ae]n|people|person|boys?|girls?|child(ren)?|kids?|guy|lady|baby|players?"
    r"|family|skier|surfer|skateboarder|snowboarder|crowd)\b",
    re.IGNORECASE,
)


def main():
    captions = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    library = Library(default_home())
    peopled, empty = [], []
    for photo in read_source(library, album_by_name(library, "Bench")).photos.values():
        named = [bool(PERSON.search(text)) for text in captions[photo.file.name]]
        if sum(named) > len(named) / 2:
            peopled.append(photo.subject.peopled)
        elif not any(named):
            empty.append(photo.subject.peopled)
    print(f"People seen in {sum(peopled)} of {len(peopled)} photos with people")
    print(f"People seen in {sum(empty)} of {len(empty)} photos without")


if __name__ == "__main__":
    main()
