"""The first layers of a BERT as a graph."""

import numpy as np

from pliego._vision.graph import Graph

_SHARE_OF_LAYERS = 0.5  # the chat understood no better with more of them


def states(g: Graph) -> bytes:
    """From the `embedded` tokens of equally long sentences to the `states` of those tokens."""
    config = g.weights.config
    width, epsilon = config["hidden_size"], config["layer_norm_eps"]
    embedded = g.input("embedded", np.float32, [None, None, width])
    shape = g.op("Shape", embedded)
    x = g.norm(g.op("Reshape", embedded, [-1, width]), "embeddings.LayerNorm", epsilon)

    def added(x: str, update: str, name: str) -> str:
        total = g.op("Add", x, *g.linear(update, g.layer(f"{name}.dense")))
        return g.norm(total, f"{name}.LayerNorm", epsilon)

    for number in range(round(config["num_hidden_layers"] * _SHARE_OF_LAYERS)):
        at = f"encoder.layer.{number}"
        parts = [g.layer(f"{at}.attention.self.{part}") for part in ("query", "key", "value")]
        mixed = g.op(
            "com.microsoft.MultiHeadAttention",
            *(g.op("Reshape", each, shape) for each in g.linear(x, *parts)),
            num_heads=config["num_attention_heads"],
        )
        x = added(x, g.op("Reshape", mixed, [-1, width]), f"{at}.attention.output")
        (inner,) = g.linear(x, g.layer(f"{at}.intermediate.dense"))
        x = added(x, g.op("Gelu", inner, approximate="tanh"), f"{at}.output")
    return g.finish(states=g.op("Reshape", x, shape))
