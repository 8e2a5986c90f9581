"""The heaviest set of nodes that no arc leaves, for whole weights of any size and sign.

That is a minimum cut (Picard's reduction): positive weight flows along the arcs to negative weight.
scipy's maximum flow stops at 32 bits and cannot be interrupted, so the loops are our own.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from finite_robust.formatting.progress import Progress
from finite_robust.kernels.bits import Array
from finite_robust.optimum import pseudoflow
from finite_robust.optimum.pseudoflow import NONE, SPARE, WORD_BITS, Forest

_LOOPS: Any = pseudoflow.plant, pseudoflow.advance, pseudoflow.mark_strong
_MOST_WORDS = 2**26
"""Compiled loops give each number the length of the longest. Past this, Python's ints take over."""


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
    plant, advance, mark_strong = _LOOPS if interpreted else _compiled_loops()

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
    plant(held(tails), held(heads), forest)
    with Progress("minimum cut", None, "batches") as progress:
        level = 1
        while (level := advance(forest, level)) != NONE:
            progress.advance()
    mark_strong(forest, inside := filled(0), filled(0))
    return np.array(inside, np.bool_)


def _in_words(numbers: Array, words: int) -> Array:
    table = np.empty((len(numbers), words), np.int64)
    for i in range(words - 1):
        table[:, i], numbers = numbers & (1 << WORD_BITS) - 1, numbers >> WORD_BITS
    table[:, -1] = numbers
    return table.ravel()
