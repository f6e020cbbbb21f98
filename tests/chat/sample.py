"""A small album with a known book, and a search that needs no vision model."""

from tests.album.made_up import make_album, shot

from pliego._album import books, edits
from pliego._chat.brain.requests import Request
from pliego._chat.brain.speech import heard
from pliego._chat.conversation import Chat
from pliego._language import fold
from pliego._library.photos import photos_by_id
from pliego._search.findings import Findings
from pliego._studio import Studio

PAGES = [(1, 2, 3), (4, 5, 6), (7, 8), (9, 10, 11), (12, 13), (14, 15, 16)]
OMRI = (2, 7, 18, 22)
SUBJECTS = {
    "waterfall cascada waterval wasserfall cascade": (17, 18, 19, 24),
    "dog perro hond hund chien": (5, 10, 20),
    "church iglesia kerk kirche eglise": (21,),
}


class KeywordAgent:
    """Stands in for the vision models: it sees in a photo what its keywords say."""

    def __init__(self, library):
        self._library = library
        self.errands = []

    def prepare(self, errand):
        pass

    def run(self, errand, seconds):
        self.errands.append(errand)
        subject = fold(errand.query.subject or "")
        found = [
            photo.id
            for photo in photos_by_id(self._library, errand.scope)
            if not subject or any(keyword in subject for keyword in photo.keywords)
        ]
        return Findings(dict.fromkeys(found[: errand.query.count], "seen"), rounds=1)


class Sample:
    """Thirty photos, of which the first sixteen lie on `PAGES`. The last page is locked."""

    def __init__(self, home, photos=30):
        self.studio = Studio(home)
        self.library = self.studio.library
        self.agent = self.studio.searcher.agent = KeywordAgent(self.library)
        self.album = make_album(self.library, [_shot(n) for n in range(1, photos + 1)])
        self.chat = self.studio.chat
        self.apply(
            *(edits.AddPage() for _ in PAGES),
            *(edits.Place(photos=photos, page=n) for n, photos in enumerate(PAGES, 1)),
            edits.SetText(page=4, field="title", text="Day two"),
            edits.Lock(pages=(6,)),
        )
        self.apply(edits.SetCaption(photo=8, text="Harbour"))

    @property
    def book(self):
        return books.load(self.library, self.album).book

    def apply(self, *changes):
        return books.apply(self.library, self.album, changes)

    def send(self, text, **options):
        return self.chat.send(self.album, text, **options)

    def chat_with(self, model):
        return Chat(self.library, self.studio.searcher, self.studio.settings, model=model)


def numbers(turn):
    return [match.photo.number for match in turn.matches]


def _shot(number):
    keywords = next((words.split() for words, shown in SUBJECTS.items() if number in shown), [])
    return shot(
        10 * number,
        keywords=str(keywords).replace("'", '"'),
        people=["Omri"] if number in OMRI else [],
    )


def read(text, intent, roles, language="en", chance=1):
    """A request as if the network had given it this intent, and these words these roles."""
    words = heard(text, language)
    return Request(text, words, [roles.get(word.typed, "") for word in words], intent, chance, 1)
