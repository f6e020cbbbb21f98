"""The vision-language model (SmolVLM): it sees a photo once, and answers about it later.

Seeing is the slow half. Its result, 64 visual tokens, is kept, so that a description or a second
look runs only the small language half.
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tokenizers import Tokenizer

from pliego._arrays import Flags, Floats, Integers
from pliego._errors import ModelError
from pliego._progress import Progress
from pliego._vision.branches import Branches, branch
from pliego._vision.condensing import condensed
from pliego._vision.embedder import pixels
from pliego._vision.runtime import Network
from pliego._vision.weights import Weights, loading

Tokens = NDArray[np.float16]
Prompts = tuple[tuple[str, str], ...]
"""Questions, each with the first words of its answer."""
_Memory = dict[str, Floats]
"""The keys and values of the tokens read so far."""

_BEFORE = "<|im_start|>User:<fake_token_around_image><global-img>"
_AFTER = "<fake_token_around_image>"
_END = "<end_of_utterance>"
_QUESTION_TOKENS = 128
_WORDS = "model.text_model.embed_tokens.weight"
# The share of its visual tokens that a look condenses a photo to, by the model's depth and width.
# Other models have not been measured, and take no short cut.
_LOOKED_AT = {(30, 576): 44 / 64}


class Viewer:
    """Every method works on one photo, in the caller's thread."""

    def __init__(self, folder: Path, *, gpu: bool = False, exact: bool = False) -> None:
        with loading(folder):
            self._weights = weights = Weights(folder, ("idefics3", "smolvlm"))
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._tokenizer.encode_special_tokens = True  # "<image>" in a request is just text
            config = weights.config["text_config"]
            shape = config["num_hidden_layers"], config["hidden_size"]
            (self._image_id,) = self._ids("<image>")
            yes, no = weights.rows("lm_head.weight", self._ids(" Yes No"))
        self._yes_over_no = yes - no
        self._looked_at = None if exact else _LOOKED_AT.get(shape)
        self._sight, self._language, self._vocabulary = (
            Network(weights, builder, gpu=gpu, exact=exact)
            for builder in ("encoders.sight", "decoder.language", "decoder.vocabulary")
        )
        self._prompt = lru_cache(8)(self._tree)

    def load_looking(self, progress: Progress) -> None:
        self._language.load(progress)

    def load_describing(self, progress: Progress) -> None:
        for network in (self._sight, self._language, self._vocabulary):
            network.load(progress)

    def see(self, picture: Image.Image) -> Tokens:
        tile = pixels(picture, self._sight.shape("pixels")[0], Image.Resampling.LANCZOS)
        return self._sight({"pixels": tile})[0].astype(np.float16)

    def look(self, photo: Tokens, questions: Sequence[str], closely: bool = False) -> Floats:
        """The logit of yes minus that of no, by question.

        Unless it looks `closely`, the photo is condensed, and small things may be lost.
        """
        tree, words = self._prompt(len(photo), tuple((question, "") for question in questions))
        count = len(photo) if closely else round(len(photo) * (self._looked_at or 1))
        tokens, places, sizes = condensed(photo.astype(np.float32), count)
        sees = self._after_opening(tree)
        earlier, rows = sees.shape[1] - len(sees), np.r_[places, len(photo) : len(sees)]
        mask = _mask(sees[np.ix_(rows, np.r_[:earlier, earlier + rows])])
        mask[:, earlier : earlier + count] += np.log(sizes)  # a group counts as all its members
        hidden, _ = self._run(
            np.concatenate([tokens, words]),
            _positions(sees[rows]),
            mask,
            self._opening,
            tree.ends - len(photo) + count,
            resting=count if self._looked_at else 0,
        )
        return np.asarray(hidden @ self._yes_over_no, np.float32)

    def answer(self, photo: Tokens, prompts: Prompts, max_tokens: int) -> list[str]:
        """One sentence for each prompt.

        An answer whose first words are given ends at its first comma, where guessing begins.
        """
        tree, words = self._prompt(len(photo), prompts)
        embedded = np.concatenate([photo, words], dtype=np.float32)
        sees, memory, ends = self._after_opening(tree), self._opening, tree.ends
        stops = [self._ids(f"{_END}.\n{',' if start else ''}") for _, start in prompts]
        written: list[list[int]] = [[] for _ in prompts]
        going = list(range(len(prompts)))  # a prompt that is answered costs nothing more
        for _ in range(max_tokens):
            hidden, memory = self._read(embedded, sees, memory, ends)
            chosen = self._vocabulary({"hidden": hidden})[0].argmax(axis=1).tolist()
            rows = [row for row, prompt in enumerate(going) if chosen[row] not in stops[prompt]]
            going, chosen = [going[row] for row in rows], [chosen[row] for row in rows]
            if not going:
                break
            for prompt, token in zip(going, chosen, strict=True):
                written[prompt].append(token)
            embedded = self._weights.rows(_WORDS, chosen)
            sees = np.hstack([sees[ends[rows]], np.eye(len(rows), dtype=bool)])
            ends = np.arange(len(rows))
        return [
            (start + self._tokenizer.decode(ids)).strip()
            for (_, start), ids in zip(prompts, written, strict=True)
        ]

    def _tree(self, visual_tokens: int, prompts: Prompts) -> tuple[Branches, Floats]:
        """The photo's place and the prompts, and their words' vectors."""
        image = [self._image_id] * visual_tokens + self._ids(_AFTER)
        tree = branch(
            [
                image
                + self._plain(question)[:_QUESTION_TOKENS]
                + self._ids(f"{_END}\nAssistant: {start}".rstrip())
                for question, start in prompts
            ]
        )
        return tree, self._weights.rows(_WORDS, tree.ids[visual_tokens:].tolist())

    @cached_property
    def _opening(self) -> _Memory:
        """The words before the photo, which are always the same."""
        ids, config = self._ids(_BEFORE), self._weights.config["text_config"]
        groups, _, size = self._language.shape("keys0")
        layers = range(config["num_hidden_layers"])
        empty = np.zeros((groups, 0, size), np.float32)
        nothing = {f"{kind}{layer}": empty for layer in layers for kind in ("keys", "values")}
        tree = branch([ids])
        return self._read(self._weights.rows(_WORDS, ids), tree.sees, nothing, tree.ends)[1]

    def _after_opening(self, tree: Branches) -> Flags:
        return np.pad(tree.sees, ((0, 0), (self._opening["keys0"].shape[1], 0)), constant_values=1)

    def _read(
        self, embedded: Floats, sees: Flags, memory: _Memory, ends: Integers
    ) -> tuple[Floats, _Memory]:
        """The states at `ends`. `sees` is by new token, and by remembered and new token."""
        return self._run(embedded, _positions(sees), _mask(sees), memory, ends)

    def _run(
        self,
        embedded: Floats,
        positions: Integers,
        mask: Floats,
        memory: _Memory,
        ends: Integers,
        resting: int = 0,
    ) -> tuple[Floats, _Memory]:
        inputs: dict[str, NDArray[Any]] = {
            "embedded": embedded[None],
            "positions": positions[None],
            "mask": mask,
            "resting": np.array([resting], np.int64),
            "ends": ends - resting,
        }
        hidden, *kept = self._language(inputs | memory)
        return hidden[0], dict(zip(memory, kept, strict=True))

    def _ids(self, template: str) -> list[int]:
        """Of our own text, in which a name in angle brackets is a special token."""
        ids = []
        for number, part in enumerate(re.split(r"(<[^>]+>)", template)):
            ids += [self._special(part)] if number % 2 else self._plain(part)
        return ids

    def _special(self, name: str) -> int:
        if (found := self._tokenizer.token_to_id(name)) is None:
            raise ModelError(f"The model in {self._weights.file.parent} lacks the token {name}.")
        return int(found)

    def _plain(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def _positions(sees: Flags) -> Integers:
    return np.asarray(sees.sum(axis=1) - 1, np.int64)


def _mask(sees: Flags) -> Floats:
    return np.where(sees, np.float32(0), np.float32(-1e9))
