"""The built-in brain: a pydantic-ai model that picks tool calls without a language model.

`intents` says what a message asks for and which words fill which role, as `learning` taught it.
It pools the `opinions` of a `network`, of `ngrams` and of `neighbours`.
`reading` makes the possible readings of that, `trials` tries them on the book, and `sureness` picks
one. `landmarks` numbers the pages and photos that go by a name, and `remarks` reads a doubted
request again. `referents` turns the words into photos and pages, and `planning` makes the calls
that `commands`, `placing`, `writing` and `repeating` give.
"""

from typing import NamedTuple

from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from pliego._chat.brain.intents import Intents
from pliego._chat.brain.planning import Planner
from pliego._chat.brain.requests import Question
from pliego._chat.brain.tongues import language_of
from pliego._chat.tools.desk import Desk, clipped
from pliego._errors import PliegoError

__all__ = ["Brain", "Intents", "Waiting", "language_of"]

_TURNS_REMEMBERED = 30
_UNANSWERABLE = ("unclear", "negated", "two", "narrow_or_remove")


class Waiting(NamedTuple):
    request: str
    asked: str

    @property
    def is_offer(self) -> bool:
        return self.asked == "offer"


class Brain:
    """Answers one message."""

    def __init__(self, desk: Desk, intents: Intents, most_calls: int) -> None:
        self.model = FunctionModel(self._respond, model_name="pliego")
        self.reply = ""
        self.gave_up = False
        """Part of the message could not be carried out."""
        self.waiting: Waiting | None = None
        """Set if the reply is a question that a few words can answer."""
        self._desk = desk
        self._most_calls = most_calls
        self._made = 0
        earlier = [exchange for _, exchange in desk.transcript.turns(newest=_TURNS_REMEMBERED)]
        planner = Planner(desk, intents, earlier)
        self._request, self._steps = planner.message, planner.steps()

    def _respond(self, messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
        desk = self._desk
        outcomes = [outcome for _, outcome in desk.calls]
        try:
            if len(outcomes) < self._made or self._made >= self._most_calls:
                raise Question("unclear")  # the tool's schema turned the arguments down
            if outcomes and outcomes[-1].status != "ok":
                return self._finish(None, gave_up=True)
            call = self._steps.send(outcomes[-1]) if outcomes else next(self._steps)
        except StopIteration as end:
            return self._finish(end.value, gave_up=False)
        except Question as question:
            if question.key not in _UNANSWERABLE:
                self.waiting = Waiting(self._request, question.key)
            return self._finish(desk.say(f"ask.{question.key}", **question.values), gave_up=True)
        except PliegoError as error:
            return self._finish(desk.cause(error), gave_up=True)
        self._made += 1
        return ModelResponse(parts=[call.part()])

    def _finish(self, line: str | None, gave_up: bool) -> ModelResponse:
        # Edits are taken back when the brain gives up, so they are not reported then.
        told = [o.say for _, o in self._desk.calls if not (gave_up and o.changed)]
        self.reply = " ".join(dict.fromkeys([*told, line] if line else told))
        self.gave_up = gave_up
        return ModelResponse(parts=[TextPart(clipped(self.reply))])
