"""A relation on a few points, one Python int per row. It needs neither scipy nor numba."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any, cast

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bit_matrix import Packed
from finite_robust.kernels.bits import Array
from finite_robust.kernels.relation import Matrix, Relation, all_ones

ROW_POINTS = 128
"""Every relation on at most this many points is a `Rows`, and no other is."""
_SINGLETONS = [1 << index for index in range(ROW_POINTS)]


class Rows(Relation):
    __slots__ = ("_octets", "rows")  # the first is unused, and pickles of version 0.1 name it

    def __init__(self, rows: Iterable[Any]) -> None:
        self.rows: tuple[int, ...] = tuple(rows)
        self.size = len(self.rows)

    def boxes(self, sets: Iterable[Any]) -> list[Any]:
        found = []
        for inside in sets:
            box, point = 0, 1
            for row in self.rows:
                if row | inside == inside:
                    box += point
                point += point
            found.append(box)
        return found

    def image(self, sources: Any) -> int:
        reached, rows = 0, self.rows
        while sources:
            source = sources.bit_length() - 1
            reached |= rows[source]
            sources -= _SINGLETONS[source]
        return reached

    def row(self, index: int) -> int:
        return self.rows[index]

    def fold(self, values: Array, operation: np.ufunc) -> Array:
        table = np.broadcast_to(values.T[..., None, :], (*values.shape[1:], self.size, self.size))
        found = operation.reduce(table, axis=-1, where=self._dense(), initial=all_ones(values))
        return np.ascontiguousarray(found.T)

    def inverse(self) -> Rows:
        columns = [0] * self.size
        for point, row in zip(_SINGLETONS, self.rows, strict=False):
            while row:
                target = row.bit_length() - 1
                columns[target] += point
                row -= _SINGLETONS[target]
        return Rows(columns)

    def matrix(self) -> Matrix:
        from scipy.sparse import csr_array

        return csr_array(self._dense())

    def recipe(self) -> Hashable:
        return self.rows

    fingerprint = recipe

    def is_reflexive(self) -> bool:
        return all(map(int.__and__, _SINGLETONS, self.rows))

    def within(self, other: Relation) -> bool:
        return tuple(map(int.__and__, self.rows, cast(Rows, other).rows)) == self.rows

    def _dense(self) -> Array:
        return Packed(bits.stack(self.rows, self.size), self.size).mask()
