"""What Pliego's models are timed against: Immich's import, and plain float32 transformers."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
import transformers
from PIL import Image

from pliego._vision import encoders
from pliego._vision.embedder import pixels
from pliego._vision.graph import Graph
from pliego._vision.runtime import onnxruntime  # with its telemetry off
from pliego._vision.weights import Weights

IMAGE = "<fake_token_around_image><global-img>{}<fake_token_around_image>"


class ImmichWay:
    """A preview by libvips, then the model in float32 on ONNX Runtime, one image per call.

    As in Immich, the preview's shorter side is 1440 pixels, and previews are made while earlier
    ones are embedded. Its checksum, exiftool, small thumbnail, HTTP and database are left out.
    """

    def __init__(self, folder, threads):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        graph = encoders.picture(Graph(Weights(folder, ["siglip"]), eight_bit=False))
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def vectors(self, files, scratch, overlapped=True):
        import pyvips

        pyvips.cache_set_max(0)

        def preview(file):
            header = pyvips.Image.new_from_file(str(file))
            longer = 1440 * max(header.width, header.height) // min(header.width, header.height)
            reduced = pyvips.Image.thumbnail(str(file), longer, size="down")
            reduced.jpegsave(str(scratch / file.name), Q=80, subsample_mode="off")
            return scratch / file.name

        if not overlapped:
            return np.stack([self.vector(Image.open(preview(file))) for file in files])
        with ThreadPoolExecutor(3) as previews, ThreadPoolExecutor(2) as model:
            made = previews.map(preview, files)
            return np.stack(list(model.map(lambda file: self.vector(Image.open(file)), made)))

    def vector(self, picture):
        square = pixels(picture.convert("RGB"), 224, Image.Resampling.BILINEAR)
        vector = self._session.run(None, {"pixels": square})[0].ravel()
        return vector / np.linalg.norm(vector)


class PlainViewer:
    """SmolVLM as its library runs it, but with one tile, and the tokens of a photo kept."""

    def __init__(self, folder):
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._model = transformers.AutoModelForImageTextToText.from_pretrained(
            folder, dtype=torch.float32
        ).eval()
        self._tokenizer = transformers.PreTrainedTokenizerFast(
            tokenizer_file=str(folder / "tokenizer.json"),
            pad_token="<|im_end|>",
            padding_side="left",
        )

    @torch.inference_mode()
    def see(self, picture):
        model = self._model.model
        tile = torch.from_numpy(pixels(picture, 512, Image.Resampling.LANCZOS))
        seen = model.vision_model(pixel_values=tile.permute(2, 0, 1)[None]).last_hidden_state
        return model.connector(seen)[0].half().numpy()

    @torch.inference_mode()
    def look(self, photos, question):
        """One question about a batch of photos."""
        inputs = self._inputs(photos, [(question, "")] * len(photos))
        logits = self._model(**inputs, logits_to_keep=1, use_cache=False).logits[:, -1]
        yes, no = self._ids(" Yes No")
        return (logits[:, yes] - logits[:, no]).tolist()

    @torch.inference_mode()
    def answer(self, tokens, prompts, max_tokens):
        """All prompts in one batch, each stopped where Pliego stops it."""
        inputs = self._inputs([tokens] * len(prompts), prompts)
        stops = [self._ids("<end_of_utterance>.\n" + "," * bool(start)) for _, start in prompts]

        def ended(ids, scores, **_):
            return torch.tensor([int(row[-1]) in s for row, s in zip(ids, stops, strict=True)])

        written = self._model.generate(
            **inputs,
            max_new_tokens=max_tokens,
            do_sample=False,
            stopping_criteria=transformers.StoppingCriteriaList([ended]),
        )
        return [
            (start + self._tokenizer.decode([i for i in ids if i not in stop], True)).strip()
            for (_, start), ids, stop in zip(prompts, written.tolist(), stops, strict=True)
        ]

    def _inputs(self, photos, prompts):
        image = IMAGE.format("<image>" * len(photos[0]))
        texts = [
            f"<|im_start|>User:{image}{question}<end_of_utterance>\nAssistant: {start}".rstrip()
            for question, start in prompts
        ]
        batch = self._tokenizer(texts, padding=True, return_tensors="pt", add_special_tokens=False)
        embedded = self._model.get_input_embeddings()(batch.input_ids)
        places = batch.input_ids == self._model.config.image_token_id
        embedded[places] = torch.from_numpy(np.concatenate(photos)).float()
        return {"inputs_embeds": embedded, "attention_mask": batch.attention_mask}

    def _ids(self, text):
        return self._tokenizer.encode(text, add_special_tokens=False)
