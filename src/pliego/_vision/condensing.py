"""Fewer visual tokens for a second look: the most alike, such as a sky's, are joined into one."""

from typing import NamedTuple

import numpy as np

from pliego._arrays import Floats, Integers


class Condensed(NamedTuple):
    tokens: Floats
    """The mean of each group."""
    places: Integers
    """Where its middle member stood."""
    sizes: Integers


def condensed(tokens: Floats, count: int) -> Condensed:
    """At most `count` groups, by Ward's method: each step joins the two that lose the least."""
    units = tokens / (np.linalg.norm(tokens, axis=1, keepdims=True) + np.float32(1e-6))
    losses = 1 - np.einsum("ik,jk->ij", units, units)  # `@` would wake the threads of BLAS
    np.fill_diagonal(losses, np.inf)
    sizes = np.ones(len(tokens), np.float32)
    groups = {place: [place] for place in range(len(tokens))}
    while len(groups) > count:
        kept, gone = divmod(int(losses.argmin()), len(tokens))
        one, other = sizes + sizes[kept], sizes + sizes[gone]
        joined = one * losses[kept] + other * losses[gone] - sizes * losses[kept, gone]
        losses[kept] = losses[:, kept] = joined / (one + sizes[gone])
        losses[gone] = losses[:, gone] = np.inf
        sizes[kept] += sizes[gone]
        groups[kept] += groups.pop(gone)
    members = list(groups.values())
    return Condensed(
        np.stack([tokens[group].mean(axis=0) for group in members]),
        np.array([sorted(group)[len(group) // 2] for group in members], np.int64),
        np.array([len(group) for group in members], np.int64),
    )
