"""Dropping the indices that a piecewise polynomial cannot tell from an earlier one.

Its maximum would lie along a ridge, which takes very many cells to cover.
"""

from itertools import chain, combinations, compress

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.learning.bernstein.basis import Basis
from finite_robust.learning.bernstein.piecewise import Chances, Piecewise


def lumped(basis: Basis, chances: Chances) -> tuple[Piecewise, list[bool]]:
    """The function on a face where it takes all its values, and which indices span that face."""
    kept: list[bool] = []
    for j in range(basis.size):
        kept.append(not any(_alike(basis, chances, i, j) for i in compress(range(j), kept)))
    if all(kept):
        return Piecewise(basis, chances), kept
    on_face = (n for n, c in enumerate(basis.counts) if sum(compress(c, kept)) == basis.degree)
    rows = {old: new for new, old in enumerate(on_face)}
    restricted = {
        frozenset(tuple(compress(plane, kept)) for plane in piece): {
            rows[row]: chance for row, chance in column.items() if row in rows
        }
        for piece, column in chances.items()
    }
    return Piecewise(Basis(sum(kept), basis.degree), restricted), kept


def _alike(basis: Basis, chances: Chances, i: int, j: int) -> bool:
    """Whether the planes see only pᵢ + pⱼ, and the chances only αᵢ + αⱼ."""
    return all(plane[i] == plane[j] for plane in chain.from_iterable(chances)) and all(
        column.get(basis.moved(row, source, target)) == chance
        for column in chances.values()
        for row, chance in column.items()
        for source, target in ((i, j), (j, i))
        if basis.counts[row][source]
    )


def leveled(basis: Basis, coefficients: Array, slack: int) -> Array:
    """Coefficients that are larger by at most `slack`, and tell fewer indices apart if they can.

    The polynomial rises by at most as much.
    """
    groups, raised = np.eye(basis.size, dtype=int), coefficients
    for i, j in combinations(range(basis.size), 2):
        if groups[i, i] and groups[j, j]:
            merged = groups.copy()
            merged[j, i], merged[j, j] = 1, 0
            classes = np.unique(basis.table @ merged, axis=0, return_inverse=True)[1].ravel()
            highest = np.zeros_like(coefficients)
            np.maximum.at(highest, classes, coefficients)
            if (highest[classes] - coefficients).max() <= slack:
                groups, raised = merged, highest[classes]
    return raised
