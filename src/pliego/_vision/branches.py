"""Several prompts about one photo as one sequence, so that their common start is read once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pliego._arrays import Flags, Integers


@dataclass(frozen=True, slots=True)
class Branches:
    ids: Integers
    """The nodes of the prompts' prefix tree, parents first."""
    sees: Flags
    """`sees[i, j]`: node j is node i or an ancestor of it."""
    ends: Integers
    """The last node of each prompt."""


def branch(prompts: Sequence[Sequence[int]]) -> Branches:
    nodes: dict[tuple[int, int], int] = {}
    ends = []
    for prompt in prompts:
        node = -1
        for token in prompt:
            node = nodes.setdefault((node, token), len(nodes))
        ends.append(node)
    sees = np.eye(len(nodes), dtype=bool)
    for (parent, _), node in nodes.items():
        if parent >= 0:
            sees[node] |= sees[parent]
    return Branches(
        np.array([token for _, token in nodes], np.int64), sees, np.array(ends, np.int64)
    )
