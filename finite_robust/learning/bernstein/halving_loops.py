"""Halving simplices depth first, for the largest searches. Importing this module imports numba.

Only an upper bound comes back. What does not soon fall to the bar is left to `CellBatch`, which
keeps track of the vertices.
"""

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.kernels.compiled import compiled

Rows = tuple[Array, Array, Array]
"""The `table` of a `Basis`, and its two `neighbors`."""
_DEEPEST = 100


@compiled
def _edge(values: Array, rows: Rows) -> tuple[int, int]:
    """The edge along which the highest coefficient stands out most, or (0, 0) at a corner."""
    table, fewer, more = rows
    peak, best, first, second = values.argmax(), 0.0, 0, 0
    for i in range(table.shape[1]):
        for j in range(i):
            if table[peak, i] and table[peak, j]:
                sides = values[more[fewer[peak, i], j]] + values[more[fewer[peak, j], i]]
                bend = (2.0 * values[peak] - sides + 1) * table[peak, i] * table[peak, j]
                if bend > best:
                    best, first, second = bend, i, j
    return first, second


@compiled
def _halve(first: Array, second: Array, i: int, j: int, rows: Rows) -> None:
    """`Basis.split` at the midpoint. One half replaces `first`, and the other fills `second`."""
    table, fewer, more = rows
    for row in range(len(first)):
        second[row] = first[row]
    for start in more[:, i]:
        if table[start, j] == 0:
            finished = start
            for length in range(table[start, i], 0, -1):
                row = start
                for _ in range(length):
                    following = more[fewer[row, i], j]
                    second[row], row = (second[row] + second[following] + 1) >> 1, following
                finished = more[fewer[finished, i], j]
                first[finished] = second[start]


@compiled
def _descend(stack: Array, bar: int, most: int, rows: Rows) -> tuple[int, int]:
    """The highest coefficient left of `stack[0]`, or −1 if it gives up, and the halvings made."""
    depth = highest = halvings = 0
    while depth >= 0:
        top = stack[depth].max()
        if top <= bar:
            depth, highest = depth - 1, max(highest, top)
        else:
            i, j = _edge(stack[depth], rows)
            if i == j or depth + 1 == len(stack) or halvings == most:
                return -1, halvings
            _halve(stack[depth], stack[depth + 1], i, j, rows)
            depth, halvings = depth + 1, halvings + 1
    return highest, halvings


@compiled
def settle(columns: Array, bar: int, most: int, rows: Rows) -> tuple[int, int]:
    """How many of the first columns fall to the bar, and the highest coefficient that they leave.

    It gives up on a column that takes `most` halvings, and starts none after that many in all.
    """
    stack = np.empty((_DEEPEST, len(columns)), np.int64)
    done = highest = spent = 0
    while done < columns.shape[1] and spent <= most:
        for row in range(len(columns)):
            stack[0, row] = columns[row, done]
        top, halvings = _descend(stack, bar, most, rows)
        if top < 0:
            break
        done, highest, spent = done + 1, max(highest, top), spent + halvings
    return done, highest
