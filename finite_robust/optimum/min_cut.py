"""The heaviest set of nodes that no arc leaves, for whole weights of any size and sign.

That is a minimum cut (Picard's reduction): positive weight flows along the arcs to negative weight.
scipy's maximum flow stops at 32 bits and cannot be interrupted, so the loops are our own.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from finite_robust.formatting.progress import Progress
from finite_robust.kernels.bits import Array
from finite_robust.optimum import pseudoflow
from finite_robust.optimum.pseudoflow import NONE, SPARE, WORD_BITS, Forest

_LOOPS: Any = pseudoflow.sort_arcs, pseudoflow.start, pseudoflow.advance, pseudoflow.mark_strong
_MOST_WORDS = 2**26
"""Compiled loops give each number the length of the longest. Past this, Python's ints take over."""
_BATCH = 2**22
"""After this many steps Python gets to see Ctrl-C."""
_PATIENCE = 16
"""The steps for each node and arc before the labels are first measured anew. Few cuts take more."""


@cache
def _compiled_loops() -> list[Callable[..., Any]]:
    from numba.extending import register_jitable

    from finite_robust.kernels.compiled import compiled

    for helper in pseudoflow.HELPERS:
        # They allocate nothing, and counting references to the arrays would triple the time.
        register_jitable(_nrt=False, forceinline=True)(helper)
    return [*map(compiled, _LOOPS)]


def heaviest_closure(weights: Array, tails: Array, heads: Array, *, interpreted: bool) -> Array:
    """The mask of the smallest such set of the most weight. `interpreted` does without numba.

    `weights` holds Python ints, or int64 whose absolute values have a sum that fits.
    """
    nodes = len(weights)
    words = 1 + int(abs(weights).sum()).bit_length() // WORD_BITS
    interpreted = interpreted or nodes * words > _MOST_WORDS
    sort_arcs, start, advance, mark_strong = _LOOPS if interpreted else _compiled_loops()

    def held(array: Array) -> Any:
        return array.tolist() if interpreted else array

    def filled(value: int, size: int = nodes) -> Any:
        return held(np.full(size, value, np.uint32))

    mass = np.concatenate([weights, np.zeros(SPARE, np.int64)])
    forest = Forest(
        words=1 if interpreted else words,
        mass=mass.tolist() if interpreted else _in_words(mass, words),
        starts=held(np.cumsum(np.bincount(tails, minlength=nodes + 1), dtype=np.uint32)),
        heads=filled(0, len(heads)),
        **{name: filled(NONE) for name in ("parent", "child", "after", "before", "next_child")},
        **{name: filled(0) for name in ("upward", "next_arc", "label")},
        **{name: filled(NONE, nodes + 3) for name in ("first_root", "last_root")},
        population=filled(0, nodes + 3),
    )
    sort_arcs(held(tails), held(heads), forest)
    level = start(forest, held((weights >= 0).astype(np.uint32)))
    work, patience = 0, math.ceil(_PATIENCE * (nodes + len(heads)))
    with Progress("minimum cut", None, "batches") as progress:
        while (level := advance(forest, level, min(_BATCH, patience - work))) != NONE:
            progress.advance()
            if (work := work + _BATCH) >= patience:
                level = start(forest, held(_distances(forest, tails, heads)))
                work, patience = 0, math.ceil(1.5 * patience)  # or it may not end: labels can fall
    mark_strong(forest, inside := filled(0), filled(0))
    return np.array(inside, np.bool_)


def _distances(forest: Forest, tails: Array, heads: Array) -> Array:
    """For each node, the fewest trees to enter on the way to a deficit, or NONE.

    With these labels the farthest excess moves first, and gathers the others on its way. With poor
    ones, each may cross a long chain alone.
    """
    from scipy.sparse import csgraph, csr_array

    def graph(rows: Array, columns: Array, size: int) -> Any:
        return csr_array((np.ones(len(rows)), (rows, columns)), (size, size))

    parent = np.asarray(forest.parent)
    nodes, hung = len(parent), np.flatnonzero(parent != NONE)
    count, tree = csgraph.connected_components(graph(hung, parent[hung], nodes), directed=False)
    negative = np.asarray(forest.mass[forest.words - 1 :: forest.words])[:nodes] < 0
    deficits = tree[negative & (parent == NONE)]
    backward = graph(tree[heads], tree[tails], count)
    distances = csgraph.dijkstra(backward, indices=deficits, unweighted=True, min_only=True)
    return np.minimum(distances, NONE).astype(np.uint32)[tree]


def _in_words(numbers: Array, words: int) -> Array:
    table = np.empty((len(numbers), words), np.int64)
    for i in range(words - 1):
        table[:, i], numbers = numbers & (1 << WORD_BITS) - 1, numbers >> WORD_BITS
    table[:, -1] = numbers
    return table.ravel()
