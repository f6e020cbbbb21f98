"""Where a message of several requests may be cut."""

import math
from collections.abc import Sequence
from itertools import compress, groupby, pairwise, product

from pliego._arrays import Floats
from pliego._chat.brain.words import Word

_NEAR_A_CUT = 0.03
_MOST_CUTS, _MOST_TRIED = 6, 4
_LEAST, _MOST = 0.2, 0.9  # the parts themselves tell better whether a cut is right


def cuttings(words: Sequence[Word], starts: Floats) -> list[tuple[list[Sequence[Word]], float]]:
    """The pieces of the likeliest ways, each with its merit: 1 for the first.

    `starts` has the chance that a further request starts at each word. Neighbours such as a comma
    and "then" share one cut.
    """
    stretches = groupby(range(1, len(words)), lambda index: starts[index] > _NEAR_A_CUT)
    runs = [list(run) for likely, run in stretches if likely]
    runs = sorted(sorted(runs, key=lambda run: -starts[run].sum())[:_MOST_CUTS])
    places = [run[int(starts[run].argmax())] for run in runs]
    chances = [min(max(float(starts[run].sum()), _LEAST), _MOST) for run in runs]
    ways = [
        (math.prod(p if cut else 1 - p for p, cut in zip(chances, chosen, strict=True)), chosen)
        for chosen in product((False, True), repeat=len(runs))
        if any(chosen)
    ]
    ways.sort(reverse=True)
    found = []
    for chance, chosen in ways[:_MOST_TRIED]:
        edges = pairwise([0, *compress(places, chosen), len(words)])
        found.append(([words[first:stop] for first, stop in edges], (chance / ways[0][0]) ** 0.25))
    return found
