"""The graphs against transformers, whose float32 results are the reference."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from PIL import Image
from scipy.cluster.hierarchy import cut_tree, linkage
from skimage import data

from pliego._errors import ModelError
from pliego._progress import silent
from pliego._settings import Settings
from pliego._vision import runtime
from pliego._vision.condensing import condensed
from pliego._vision.embedder import Embedder, pixels
from pliego._vision.hub import download
from pliego._vision.viewer import Viewer
from pliego._vision.weights import Weights

CAT, COFFEE = Image.fromarray(data.chelsea()), Image.fromarray(data.coffee())
QUESTIONS = [f"Does this photo show {x}? Answer yes or no." for x in ("a cat", "a cup of coffee")]
PROMPTS = (("Provide a short caption for this photo.", ""), ("Where?", "The setting is"))


def cosines(one, other):
    one, other = (torch.as_tensor(each).float() for each in (one, other))
    return torch.cosine_similarity(one, other, dim=-1)


def tensor(picture, side, resample):
    return torch.from_numpy(pixels(picture, side, resample)).permute(2, 0, 1)[None]


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"


@torch.inference_mode()
def test_vectors_are_those_of_transformers(analysed, own_cache):
    folder = download(Settings().embedding_model)
    reference = transformers.AutoModel.from_pretrained(folder)
    square = tensor(CAT, 224, Image.Resampling.BILINEAR)
    picture = reference.vision_model(pixel_values=square).pooler_output
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token="<pad>"
    )
    texts = ["un gato", "l'été à  größe 12", "海辺の犬 🐕", "a very " * 60 + "long one"]
    padded = {"padding": "max_length", "truncation": True, "max_length": 64}
    ids = tokenizer(texts, **padded, return_tensors="pt").input_ids
    phrase = reference.text_model(input_ids=ids).pooler_output
    shipped, exact = analysed.analyst.models.embedder(silent), Embedder(folder, exact=True)
    assert cosines(exact.picture(CAT), picture) > 0.99999
    assert cosines(exact.phrases(texts), phrase).min() > 0.99999
    assert cosines(shipped.picture(CAT), picture) > 0.99
    assert cosines(shipped.phrases(["Un gato"]), phrase[0]) > 0.999


@torch.inference_mode()
def test_tokens_looks_and_answers_are_those_of_transformers(analysed, own_cache):
    from benchmarks.peers import PlainViewer

    folder = download(Settings().vision_model)
    reference, exact = PlainViewer(folder), Viewer(folder, exact=True)
    shipped = analysed.analyst.models.viewer(silent)
    tokens = reference.see(CAT)
    assert cosines(exact.see(CAT), tokens).min() > 0.9999
    assert cosines(shipped.see(CAT), tokens).mean() > 0.995
    # Each question alone there, and all in one tree here.
    looks = [reference.look([tokens], question)[0] for question in QUESTIONS]
    assert exact.look(tokens, QUESTIONS) == pytest.approx(looks, abs=0.01)
    assert shipped.look(tokens, QUESTIONS) == pytest.approx(looks, abs=1.5)
    assert shipped.look(tokens, QUESTIONS, closely=True) == pytest.approx(looks, abs=1.5)
    assert exact.answer(tokens, PROMPTS, 12) == reference.answer(tokens, PROMPTS, 12)


def test_packed_questions_are_answered_as_if_asked_alone(sample):
    viewer = sample.analyst.models.viewer(silent)
    for name, wanted in (("cat", [True, False]), ("coffee", [False, True])):
        tokens = sample.analyst.tokens.get(sample.photo(name).content_hash)
        together = viewer.look(tokens, QUESTIONS)
        assert together == pytest.approx([viewer.look(tokens, [q])[0] for q in QUESTIONS], abs=0.75)
        assert (together > 0).tolist() == wanted


@pytest.mark.parametrize("count", [1, 40, 64])
def test_tokens_are_condensed_as_scipy_clusters_them(count):
    tokens = np.random.default_rng(0).normal(size=(64, 8)).astype(np.float32)
    units = tokens / np.linalg.norm(tokens, axis=1, keepdims=True)
    labels = cut_tree(linkage(units, "ward"), count).ravel()
    means, places, sizes = condensed(tokens, count)
    assert sorted(labels[places]) == list(range(count))
    for mean, place, size in zip(means, places, sizes, strict=True):
        members = tokens[labels == labels[place]]
        assert (size, mean) == (len(members), pytest.approx(members.mean(axis=0), abs=1e-6))


def test_a_blank_photo_can_be_condensed():
    means, _, sizes = condensed(np.zeros((64, 8), np.float32), 40)
    assert (means.shape, sizes.sum(), means.any()) == ((40, 8), 64, False)


def test_an_endless_question_is_cut_short(sample):
    tokens = sample.analyst.tokens.get(sample.photo("cat").content_hash)
    assert np.isfinite(sample.analyst.models.viewer(silent).look(tokens, ["🐈‍⬛" * 2000])).all()


@pytest.fixture
def tiny(tmp_path):
    """A SigLIP of another shape, with random weights."""
    half = {"hidden_size": 64, "intermediate_size": 80, "num_hidden_layers": 3}
    half["num_attention_heads"] = 2
    config = transformers.SiglipConfig(
        text_config=half, vision_config=half | {"image_size": 75, "patch_size": 8}
    )
    torch.manual_seed(0)
    model = transformers.SiglipModel(config).eval()
    model.save_pretrained(tmp_path / "tiny")
    return tmp_path / "tiny", model


@torch.inference_mode()
def test_a_model_of_another_shape_runs(tiny, own_cache):
    folder, model = tiny
    square = tensor(COFFEE, 75, Image.Resampling.BILINEAR)
    reference = model.vision_model(pixel_values=square).pooler_output
    assert cosines(Embedder(folder).picture(COFFEE), reference) > 0.99


def test_a_graph_is_built_once_and_again_when_damaged_or_outdated(tiny, own_cache):
    def builds():
        steps = []
        Embedder(tiny[0]).load_pictures(steps.append)
        return bool(steps)

    assert builds() and not builds()
    (graph,) = own_cache.rglob("*.onnx")
    graph.write_bytes(graph.read_bytes()[:1000])
    assert builds() and not builds()
    os.utime(tiny[0] / "model.safetensors", ns=(1, 1))
    assert builds()
    assert not graph.exists() and len(list(own_cache.rglob("*.onnx"))) == 1


def test_a_cache_that_cannot_be_written_is_done_without(tiny, own_cache):
    own_cache.write_text("a file where the folder should be")
    assert np.linalg.norm(Embedder(tiny[0]).picture(CAT)) == pytest.approx(1)


def test_a_gpu_that_fails_leaves_the_work_to_the_processor(tiny, own_cache, monkeypatch, caplog):
    session = runtime._session

    def failing(graph, provider, **options):
        if provider != runtime._CPU:
            raise RuntimeError("out of memory")
        return session(graph, provider, **options)

    monkeypatch.setattr(runtime, "_works", lambda provider: True)
    monkeypatch.setattr(runtime, "_session", failing)
    vector = Embedder(tiny[0], gpu=True).picture(CAT)
    assert vector.tolist() == Embedder(tiny[0]).picture(CAT).tolist()
    assert "out of memory" in caplog.text


def test_unfit_models_are_named(tiny, own_cache):
    folder = tiny[0]
    with pytest.raises(ModelError, match="it is a siglip model, and a idefics3"):
        Viewer(folder)
    config = Weights(folder, ["siglip"]).config
    config["vision_config"]["num_hidden_layers"] = 4
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match=r"Could not load the model.*layers\.3"):
        Embedder(folder).picture(CAT)
    os.truncate(folder / "model.safetensors", 50_000)
    with pytest.raises(ModelError, match="damaged or incomplete"):
        Embedder(folder)


def test_telemetry_is_off_before_the_runtime_is_imported():
    """The import is stopped at the door, so that a failure here sends nothing either."""
    script = (
        "import os, sys\n"
        "def watch(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'onnxruntime':\n"
        "        os._exit(10 + int(os.environ['ORT_DISABLE_TELEMETRY']))\n"
        "sys.addaudithook(watch)\n"
        "import pliego._vision.viewer"
    )
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 11
