"""SmolVLM's language half, a Llama, as a graph that reads a tree of prompts about one photo."""

import numpy as np

from pliego._vision.graph import Graph

_POSITIONS = 4096
_RESTING_LAYERS = 0.3  # the last ones, as a share of all


def language(g: Graph) -> bytes:
    """From `embedded` tokens to the `hidden` states at the `ends` of the prompts.

    `mask` is added to the attention of each new token to the earlier ones, whose keys and values
    are given by layer, and to the new ones. The first few tokens may be `resting`: the last layers
    read them, but no longer change them. `ends` counts from after these.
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
    mask = g.input("mask", np.float32, [None, None])
    resting, ends = g.input("resting", np.int64, [1]), g.input("ends", np.int64, [None])
    moving_positions, still, kept = positions, "", {}
    for number in range(depth):
        at = f"model.text_model.layers.{number}"
        norm = f"{at}.input_layernorm", epsilon
        asking, *telling = (g.layer(f"{at}.self_attn.{part}_proj", bias=False) for part in "qkv")
        asking = asking._replace(weight=asking.weight / np.float32(size**0.5))
        if number == min(depth - round(_RESTING_LAYERS * depth), depth - 1):
            still = g.op("Slice", x, [0], resting, [1])
            x, moving_positions, mask = (
                g.op("Slice", y, resting, [_POSITIONS], [axis])
                for y, axis in ((x, 1), (positions, 1), (mask, 0))
            )
        if still:
            everything = g.op("Concat", still, x, axis=1)
            key, value = g.after_norm(everything, *norm, *telling, centred=False)
            if number == depth - 1:  # the others have given their keys and values, and are done
                x, moving_positions = (
                    g.op("Gather", y, ends, axis=1) for y in (x, moving_positions)
                )
                mask = g.op("Gather", mask, ends, axis=0)
            (query,) = g.after_norm(x, *norm, asking, centred=False)
        else:
            query, key, value = g.after_norm(x, *norm, asking, *telling, centred=False)
        query = g.op("com.microsoft.RotaryEmbedding", query, moving_positions, *turns)
        key = g.op("com.microsoft.RotaryEmbedding", key, positions, *turns)
        for name, new in (("keys", key), ("values", value)):
            earlier = g.input(f"{name}{number}", np.float32, [groups, None, size])
            kept[f"all_{name}{number}"] = g.op("Concat", earlier, by_head(new, groups), axis=1)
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
