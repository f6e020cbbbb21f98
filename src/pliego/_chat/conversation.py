"""An album's conversation: a message in, a turn out."""

import re
import threading
import time
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, TextPart
from pydantic_ai.models import Model

from pliego._album import books
from pliego._album.history import Future
from pliego._chat import agent
from pliego._chat.brain import Brain, Intents, Waiting, language_of
from pliego._chat.echoes import Echoes
from pliego._chat.tools import WRITES
from pliego._chat.tools.desk import Desk, clipped
from pliego._chat.transcript import Transcript
from pliego._chat.turns import Exchange, Turn
from pliego._errors import PliegoError, StoppedError
from pliego._language import LANGUAGES, say
from pliego._library.albums import Album, album_by_id
from pliego._library.photos import Photo, photos_by_id
from pliego._library.store import Library
from pliego._llm import running
from pliego._progress import Progress, silent
from pliego._search.economy import Economy
from pliego._search.searcher import Searcher
from pliego._settings import Settings

MAX_MESSAGE_CHARS = 2000
_MODEL_SECONDS = 120.0  # a small local model on two cores needs most of this to read the tools
_MOST_REPLY_CHARS = 4000  # a longer reply would push the whole transcript out of its window
# Small models write out a tool's call or result in place of calling it, and so claim an edit.
_PLAY_ACTING = re.compile(r"</?(tool|function)[_ ]?(call|response|result|use)s?\b", re.IGNORECASE)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\ufeff]")


class Chat:
    def __init__(
        self,
        library: Library,
        searcher: Searcher,
        settings: Settings,
        progress: Progress = silent,
        *,
        model: Model | None = None,
    ) -> None:
        """`model` picks the tool calls. Without one, or when it fails, the built-in brain does."""
        self._library = library
        self._searcher = searcher
        self._progress = progress
        self.model = model
        self._timeout_s = _MODEL_SECONDS + settings.dig_seconds
        self._intents = Intents(progress)
        self._echoes = Echoes(library, (tool.__name__ for tool in WRITES))
        self._locks: dict[int, threading.Lock] = defaultdict(threading.Lock)
        self._stops: dict[int, threading.Event] = {}

    def send(
        self,
        album: Album,
        text: str,
        *,
        language: str | None = None,
        on_preview: Callable[[Sequence[Photo]], None] | None = None,
        export_folder: Path | None = None,
    ) -> Turn:
        """Answer one message.

        `language` decides when the message could be in several. An export is written to
        `export_folder`; without one, the turn only says that the caller should offer it.
        """
        started = time.perf_counter()
        transcript = Transcript(self._library, album_by_id(self._library, album.id))
        message = unicodedata.normalize("NFC", _UNPRINTABLE.sub(" ", text)).strip()
        with self._locks[album.id]:
            spoken = [exchange.language for _, exchange in transcript.turns(newest=1)]
            hint = next(code for code in (*spoken, language, "en") if code in LANGUAGES)
            try:
                detected = self._searcher.understand(message, album, hint).language
            except PliegoError:  # it has no words, or too many
                return _turned_away(message, hint, transcript)
            desk = Desk(
                self._library,
                self._searcher,
                self._echoes,
                album,
                message,
                language_of(message, hint, detected),
                self._progress,
                on_preview,
                export_folder,
            )
            self._stops[album.id] = desk.stop
            try:
                reply, waiting, messages = self._answer(desk, transcript.messages())
            except StoppedError:
                reply, waiting, messages = _so_far(desk, [say(desk.language, "models.stopped")])
            exchange = _exchange(desk, reply, waiting, time.perf_counter() - started)
            return self._turns(album, [transcript.append(exchange, messages)])[0]

    def prepare(self) -> None:
        """Spare the first edit the minutes that the built-in brain takes to learn, once."""
        if self.model is None:
            with suppress(PliegoError):  # that edit tries again, and says why if it fails
                self._intents.prepare()

    def stop(self, album: Album) -> None:
        """End the answer under way, if there is one. Edits that it has made stay, and are told."""
        if stop := self._stops.get(album.id):
            stop.set()

    def history(self, album: Album) -> list[Turn]:
        """Every turn, oldest first, with its photos as they are now."""
        return self._turns(album, Transcript(self._library, album).turns())

    def _answer(
        self, desk: Desk, history: list[ModelMessage]
    ) -> tuple[str, Waiting | None, list[ModelMessage]]:
        """The reply, the request that it asks about, and the messages to keep."""
        notice = []
        if (model := self.model) is not None:
            try:
                result = agent.run(desk, model, history, self._timeout_s)
                if len(result.output) > _MOST_REPLY_CHARS:
                    raise ValueError("The reply is too long.")
                if _PLAY_ACTING.search(result.output):
                    raise ValueError("The reply imitates a tool.")
            except StoppedError:
                raise
            except Exception as error:  # each provider's client has errors of its own
                notice = [desk.say("model_failed", cause=running.cause(error, desk.language))]
            else:
                # What a model says of a lost write cannot be trusted, so it is not passed on.
                if all(outcome.status != "lost" for _, outcome in desk.calls):
                    return result.output, None, result.new_messages()
            if any(outcome.changed or outcome.status == "lost" for _, outcome in desk.calls):
                return _so_far(desk, notice)  # starting over would make those edits twice
            desk.calls.clear()
        future = books.future(desk.library, desk.album)
        brain = Brain(desk, self._intents, agent.MOST_CALLS)
        messages = agent.run(desk, brain.model, history).new_messages()
        lines = [*notice, brain.reply]
        offers = brain.waiting and brain.waiting.is_offer
        if brain.gave_up and _take_back(desk, future) and not offers:
            lines.append(desk.say("taken_back"))
        return " ".join(lines), brain.waiting, messages

    def _turns(self, album: Album, exchanges: Sequence[tuple[int, Exchange]]) -> list[Turn]:
        ids = {photo_id for _, exchange in exchanges for photo_id in exchange.photo_ids}
        photos = {photo.id: photo for photo in photos_by_id(self._library, list(ids), album.id)}
        return [Turn.of(turn_id, exchange, photos) for turn_id, exchange in exchanges]


def _turned_away(message: str, hint: str, transcript: Transcript) -> Turn:
    start = message[:MAX_MESSAGE_CHARS]
    language = language_of(start, hint, hint)
    key = "chat.too_long" if len(message) > MAX_MESSAGE_CHARS else "chat.empty"
    reply = say(language, key, length=len(message), limit=MAX_MESSAGE_CHARS)
    size = transcript.tokens()
    return Turn(None, Exchange(message=start, reply=reply, language=language, context_tokens=size))


def _so_far(desk: Desk, notice: list[str]) -> tuple[str, None, list[ModelMessage]]:
    """The answer of a run that was cut short: what its calls did."""
    reply = " ".join([*notice, *(outcome.say for _, outcome in desk.calls)])
    said = ModelResponse(parts=[TextPart(clipped(reply))])
    return reply, None, [ModelRequest.user_text_prompt(desk.message), said]


def _take_back(desk: Desk, future: Future) -> bool:
    """Undo the first half of a request whose second half was impossible."""
    steps = any(outcome.changed and outcome.attempt for _, outcome in desk.calls) - desk.undone
    if not steps:
        return False
    books.withdraw(desk.library, desk.album, steps, future)
    forget = {"changed": False, "photos": (), "pages": (), "attempt": None}
    desk.calls[:] = [(name, outcome.model_copy(update=forget)) for name, outcome in desk.calls]
    return True


def _exchange(desk: Desk, reply: str, waiting: Waiting | None, seconds: float) -> Exchange:
    outcomes = [outcome for _, outcome in desk.calls]
    latest = outcomes[::-1]
    attempts = [outcome.attempt for outcome in outcomes if outcome.attempt]
    return Exchange(
        message=desk.message,
        reply=reply,
        language=desk.language,
        tools=tuple(name for name, _ in desk.calls),
        shown=next((outcome.shown for outcome in latest if outcome.shown), None),
        changed=any(outcome.changed for outcome in outcomes),
        photos=next((outcome.photos for outcome in latest if outcome.photos), ()),
        pages=tuple(sorted({page for outcome in outcomes for page in outcome.pages})),
        attempt=attempts[0] if len(attempts) == 1 else None,
        export=next((outcome.export for outcome in latest if outcome.export), None),
        open_request=waiting.request if waiting else None,
        asked=waiting.asked if waiting else None,
        economy=sum((outcome.economy for outcome in outcomes), Economy()),
        seconds=seconds,
    )
