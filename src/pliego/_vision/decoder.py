"""SmolVLM's language half, a Llama, as a graph that reads a tree of prompts about one photo."""

import numpy as np

from pliego._vision.graph import Graph

_POSITIONS = 4096
# Depth and width of a model, and how many of its layers a yes or no needs the photo in. In the
# default model, taking the photo away after these moves an answer by 4% of the answers' spread.
_LOOKING_LAYERS = {(30, 576): 24}


def language(g: Graph) -> bytes:
    """From `embedded` tokens to the `hidden` states at the `ends` of the prompts.

    `mask` is added to the attention of each new token to the earlier ones, whose keys and values
    are given by layer, and to the new ones. Only the tokens in `late` pass through the last layers,
    under `late_mask`. `ends` counts among these.
    """
    config = g.weights.config["text_config"]
    depth, width, epsilon = (
        config[key] for key in ("num_hidden_layers", "hidden_size", "rms_norm_eps")
    )
    heads, groups = config["num_attention_heads"], config["num_key_value_heads"]
    size = width // heads
    rope = config.get("rope_parameters", config)["rope_theta"]
    angles = np.outer(np.arange(_POSITIONS), rope ** (-np.arange(0, size, 2) / size))
    turns = g.constant(np.cos(angles)), g.constant(np.sin(angles))

    def by_head(x: str, count: int) -> str:
        return g.op("Transpose", g.op("Reshape", x, [-1, count, size]), perm=[1, 0, 2])

    x = g.input("embedded", np.float32, [1, None, width])
    positions = g.input("positions", np.int64, [1, None])
    mask, late_mask = (g.input(name, np.float32, [None, None]) for name in ("mask", "late_mask"))
    late, ends = (g.input(name, np.int64, [None]) for name in ("late", "ends"))
    looking = _LOOKING_LAYERS.get((depth, width), depth - 1)
    kept = {}
    for number in range(depth):
        at = f"model.text_model.layers.{number}"
        parts = [g.layer(f"{at}.self_attn.{part}_proj", bias=False) for part in "qkv"]
        parts[0] = parts[0]._replace(weight=parts[0].weight / np.float32(size**0.5))
        *turned, value = g.after_norm(x, f"{at}.input_layernorm", epsilon, *parts, centred=False)
        query, key = (g.op("com.microsoft.RotaryEmbedding", y, positions, *turns) for y in turned)
        for name, new in (("keys", key), ("values", value)):
            earlier = g.input(f"{name}{number}", np.float32, [groups, None, size])
            kept[f"all_{name}{number}"] = g.op("Concat", earlier, by_head(new, groups), axis=1)
        # A token that goes no further has given its key and value, and needs no more work.
        if going := {looking - 1: late, depth - 1: ends}.get(number):
            x, query, positions = (g.op("Gather", y, going, axis=1) for y in (x, query, positions))
            mask = g.op("Gather", mask, going, axis=0)
        keys = g.op("Transpose", kept[f"all_keys{number}"], perm=[0, 2, 1])
        scores = g.op("MatMul", g.op("Reshape", by_head(query, heads), [groups, -1, size]), keys)
        unfolded = g.op("Reshape", scores, g.op("Concat", [heads], g.op("Shape", mask), axis=0))
        shares = g.op(
            "Reshape", g.op("Softmax", g.op("Add", unfolded, mask)), g.op("Shape", scores)
        )
        mixed = g.op(
            "Reshape", g.op("MatMul", shares, kept[f"all_values{number}"]), [heads, -1, size]
        )
        mixed = g.op("Reshape", g.op("Transpose", mixed, perm=[1, 0, 2]), [1, -1, width])
        x = g.op("Add", x, *g.linear(mixed, g.layer(f"{at}.self_attn.o_proj", bias=False)))
        x = g.op("Add", x, _gated(g, x, at, epsilon))
        if number == looking - 1:
            mask = late_mask
    gain = g.weights["model.text_model.norm.weight"]
    return g.finish(hidden=g.op("SimplifiedLayerNormalization", x, gain, epsilon=epsilon), **kept)


def vocabulary(g: Graph) -> bytes:
    """From `hidden` states to the `logits` of the next token."""
    hidden = g.input("hidden", np.float32, [None, g.weights.config["text_config"]["hidden_size"]])
    return g.finish(logits=g.linear(hidden, g.layer("lm_head", bias=False))[0])


def _gated(g: Graph, x: str, at: str, epsilon: float) -> str:
    gate, up, down = (g.layer(f"{at}.mlp.{n}_proj", bias=False) for n in ("gate", "up", "down"))
    opened, inner = g.after_norm(
        x, f"{at}.post_attention_layernorm", epsilon, gate, up, centred=False
    )
    gated = g.op("Mul", g.op("Mul", opened, g.op("Sigmoid", opened)), inner)
    return g.linear(gated, down)[0]
