"""Merging a photo's most alike patches as the layers go by, so that a sky is computed only once.

After "Token Merging" (Bolya and others, 2023). From a third of the way on, each layer merges some,
until three in seven are left. That saves a fifth of the work.
"""

import numpy as np

from pliego._vision.graph import Graph


class Merger:
    def __init__(self, g: Graph, patches: int, depth: int, width: int) -> None:
        self._g, self._count, self._first = g, patches, depth // 3
        self._per_layer = patches * 4 // 7 // (depth - self._first)
        self._unit_gain = g.constant(np.full(width, width**-0.5))
        self._sizes: str | None = None  # how many patches each token stands for, as a column

    def weighted(self, scores: str) -> str:
        """Attention scores in which a merged token counts as all its patches."""
        return self._g.op("Add", scores, self._log_sizes()) if self._sizes else scores

    def bias(self) -> str:
        """The same as a matrix to add, or nothing."""
        shape = [1, 1, self._count, self._count]
        return self._g.op("Expand", self._log_sizes(), shape) if self._sizes else ""

    def merges(self, layer: int) -> bool:
        return layer >= self._first

    def merged(self, x: str, *traits: str) -> str:
        """`x` with fewer tokens. Each even one finds its likest odd one, by the `traits`."""
        g, count = self._g, self._per_layer
        even, odd = np.arange(0, self._count, 2), np.arange(1, self._count, 2)
        sizes = self._sizes or g.constant(np.ones((self._count, 1)))
        units = g.op("Squeeze", g.op("Concat", *map(self._unit, traits), axis=-1), [0])

        def across(rows: str, kind: str) -> str:
            return g.op(
                kind, g.op("Gather", rows, even), g.op("Transpose", g.op("Gather", rows, odd))
            )

        # Ward's criterion: the distance, times the size of what would be moved.
        distances = g.op("Sub", float(len(traits)), across(units, "MatMul"))
        costs = g.op("Div", distances, across(g.op("Reciprocal", sizes), "Add"))
        order = g.sorted(g.op("ReduceMin", costs, [1], keepdims=0), len(even))[1]
        going, staying = (g.op("Gather", order, part) for part in np.split(even // 2, [count]))
        sources = g.op("Gather", even, going)
        targets = g.op("Gather", odd, g.op("Gather", g.op("ArgMin", costs, axis=1), going))
        self._count -= count
        kept = g.sorted(g.op("Concat", g.op("Gather", even, staying), odd, axis=0), self._count)[0]

        def summed(rows: str) -> str:
            added = g.op("ScatterND", rows, targets, g.op("Gather", rows, sources), reduction="add")
            return g.op("Gather", added, kept)

        self._sizes = summed(sizes)
        means = g.op("Div", summed(g.op("Mul", g.op("Squeeze", x, [0]), sizes)), self._sizes)
        return g.op("Unsqueeze", means, [0])

    def _unit(self, rows: str) -> str:
        """As LpNormalization, which is ten times as slow."""
        return self._g.op("SimplifiedLayerNormalization", rows, self._unit_gain, epsilon=1e-12)

    def _log_sizes(self) -> str:
        return self._g.op("Log", self._g.op("Transpose", str(self._sizes)))
