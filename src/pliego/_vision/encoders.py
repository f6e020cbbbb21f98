"""The SigLIP transformer as a graph: for a photo's vector, a phrase's, and the visual tokens."""

from typing import Any

import numpy as np

from pliego._vision.graph import Graph, Layer
from pliego._vision.merging import Merger

# What a configuration means when it is silent.
_BASE = {
    "hidden_size": 768,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "layer_norm_eps": 1e-6,
    "hidden_act": "gelu_pytorch_tanh",
    "image_size": 224,
    "patch_size": 16,
}

Config = dict[str, Any]


def picture(g: Graph) -> bytes:
    """From `pixels` to their `vector`."""
    config, head = _config(g, "vision_config"), "vision_model.head"
    patches = (config["image_size"] // config["patch_size"]) ** 2
    heads, width = config["num_attention_heads"], config["hidden_size"]
    merger = Merger(g, patches, config["num_hidden_layers"], width) if g.eight_bit else None
    states = _patches(g, "vision_model", config, merger)
    # The head asks every photo the same question, so that its keys need not be computed.
    queries, keys, values = np.split(g.weights[f"{head}.attention.in_proj_weight"], 3)
    query_bias, _, value_bias = np.split(g.weights[f"{head}.attention.in_proj_bias"], 3)
    query = (queries @ g.weights[f"{head}.probe"].ravel() + query_bias).reshape(heads, 1, -1)
    asked = (query @ keys.reshape(heads, -1, width)) / np.float32((width // heads) ** 0.5)
    scores = g.op("MatMul", asked[:, 0], g.op("Transpose", states, perm=[0, 2, 1]))
    shares = g.op("Softmax", merger.weighted(scores) if merger else scores)
    pooled = g.op("Reshape", g.op("MatMul", shares, states), [heads, 1, width])
    by_head = g.op("MatMul", pooled, values.reshape(heads, -1, width).swapaxes(1, 2))
    x = g.op("Add", g.op("Reshape", by_head, [1, width]), value_bias)
    x = g.exact(x, g.layer(f"{head}.attention.out_proj"))
    normed = g.norm(x, f"{head}.layernorm", config["layer_norm_eps"])
    inner = _gelu(g, g.exact(normed, g.layer(f"{head}.mlp.fc1")))
    return g.finish(vector=g.op("Add", x, g.exact(inner, g.layer(f"{head}.mlp.fc2"))))


def phrase(g: Graph) -> bytes:
    """From the `embedded` tokens of a phrase to its `vector`."""
    config = _config(g, "text_config")
    positions = g.weights["text_model.embeddings.position_embedding.weight"]
    x = g.op("Add", g.input("embedded", np.float32, positions.shape), positions[None])
    last = _transformer(g, "text_model", x, config, last_only=True)
    last = g.norm(last, "text_model.final_layer_norm", config["layer_norm_eps"])
    return g.finish(vector=g.exact(last, g.layer("text_model.head")))


def sight(g: Graph) -> bytes:
    """From `pixels` to SmolVLM's visual `tokens`, each of which joins a square of patches."""
    config, joined = _config(g, "vision_config"), g.weights.config["scale_factor"]
    side = config["image_size"] // config["patch_size"] // joined
    squares = _squares(g, _patches(g, "model.vision_model", config), side, joined)
    projection = g.layer("model.connector.modality_projection.proj", bias=False)
    return g.finish(tokens=g.exact(squares, projection))


def _config(g: Graph, half: str) -> Config:
    config: Config = _BASE | g.weights.config[half]
    if config["hidden_act"] != _BASE["hidden_act"]:
        raise ValueError(f"its activation {config['hidden_act']} is not supported")
    return config


def _patches(g: Graph, name: str, config: Config, merger: Merger | None = None) -> str:
    side, patch = config["image_size"], config["patch_size"]
    pixels = g.input("pixels", np.float32, [side, side, 3])
    if side % patch:
        pixels = g.op("Slice", pixels, [0, 0], [side - side % patch] * 2)
    kernel = g.weights[f"{name}.embeddings.patch_embedding.weight"].transpose(2, 3, 1, 0)
    offsets = g.weights[f"{name}.embeddings.position_embedding.weight"][None]
    offsets = offsets + g.weights[f"{name}.embeddings.patch_embedding.bias"]
    embedding = Layer(kernel.reshape(-1, config["hidden_size"]), offsets)
    x = g.exact(_squares(g, pixels, side // patch, patch), embedding)
    x = _transformer(g, name, x, config, merger)
    return g.norm(x, f"{name}.post_layernorm", config["layer_norm_eps"])


def _squares(g: Graph, grid: str, count: int, side: int) -> str:
    """A grid cut into `count` by `count` squares, each as one row."""
    cut = g.op("Transpose", g.op("Reshape", grid, [count, side, count, -1]), perm=[0, 2, 1, 3])
    return g.op("Reshape", cut, [count * count, -1])


def _transformer(
    g: Graph,
    name: str,
    x: str,
    config: Config,
    merger: Merger | None = None,
    last_only: bool = False,
) -> str:
    epsilon, depth = config["layer_norm_eps"], config["num_hidden_layers"]
    for number in range(depth):
        at = f"{name}.encoder.layers.{number}"
        parts = [g.layer(f"{at}.self_attn.{part}_proj") for part in "qkv"]
        query, key, value = g.after_norm(x, f"{at}.layer_norm1", epsilon, *parts, centred=True)
        if last_only and number == depth - 1:
            x, query = (g.op("Gather", each, [-1], axis=1) for each in (x, query))
        mixed = _attention(g, query, key, value, config, merger.bias() if merger else "")
        x = g.op("Add", x, *g.linear(mixed, g.layer(f"{at}.self_attn.out_proj")))
        if merger and merger.merges(number):
            x = merger.merged(x, key, g.norm(x, f"{at}.layer_norm2", epsilon))
        widening = g.layer(f"{at}.mlp.fc1")
        (inner,) = g.after_norm(x, f"{at}.layer_norm2", epsilon, widening, centred=True)
        x = g.op("Add", x, *g.linear(_gelu(g, inner), g.layer(f"{at}.mlp.fc2")))
    return x


def _attention(g: Graph, query: str, key: str, value: str, config: Config, bias: str) -> str:
    heads, width = config["num_attention_heads"], config["hidden_size"]
    if g.eight_bit:  # quicker on a processor, but unknown to Core ML
        inputs = query, key, value, "", "", bias
        return g.op("com.microsoft.MultiHeadAttention", *inputs, num_heads=heads)

    def by_head(x: str, order: list[int]) -> str:
        return g.op("Transpose", g.op("Reshape", x, [1, -1, heads, width // heads]), perm=order)

    scores = g.op("MatMul", by_head(query, [0, 2, 1, 3]), by_head(key, [0, 2, 3, 1]))
    shares = g.op("Softmax", g.op("Mul", scores, (width // heads) ** -0.5))
    mixed = g.op("MatMul", shares, by_head(value, [0, 2, 1, 3]))
    return g.op("Reshape", g.op("Transpose", mixed, perm=[0, 2, 1, 3]), [1, -1, width])


def _gelu(g: Graph, x: str) -> str:
    return g.op("Gelu", x, approximate="tanh")
