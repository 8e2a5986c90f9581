"""A listed relation: 4 bytes an edge and 4 a point, and as much again for a different inverse.

It is a CSR matrix with its rows sorted by degree. Real graphs have short rows of mixed lengths, and
a loop over them in their own order spends half of its time on finding where each one ends.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits, loops
from finite_robust.kernels.relation import Matrix, Relation, all_ones
from finite_robust.size_limits import within


class Sparse(Relation):
    """The row x is at `places[x]` in the order of degree, and `targets` lists the rows in it.

    A run is a degree, the first place that has it, the place after the last, and its first edge.
    """

    __slots__ = ("_arrays", "_inverse")

    def __init__(self, starts: Array, targets: Array, *, symmetric: bool = False) -> None:
        """Copy the index arrays of a canonical CSR matrix."""
        self.size = len(starts) - 1
        edges = within("edges", len(targets), "this perturbation has")
        narrow = max(edges, self.size) < 2**31
        signed, unsigned = (np.int32, np.uint32) if narrow else (np.int64, np.uint64)
        starts = np.ascontiguousarray(starts, signed).view(unsigned)
        targets = np.ascontiguousarray(targets, signed).view(unsigned)
        self._arrays: tuple[Array, Array, Array] = loops().sort_by_degree(starts, targets)
        self._inverse = self if symmetric else None

    def _starts(self) -> Array:
        """Where each of the sorted rows starts in the targets, and where the last one ends."""
        runs, places, _ = self._arrays
        degrees, low, high, _ = runs.view(np.int64).T
        starts = np.zeros(self.size + 1, places.dtype)
        np.cumsum(np.repeat(degrees.astype(starts.dtype), high - low), out=starts[1:])
        return starts

    def boxes(self, sets: Sequence[Bits]) -> list[Bits]:
        return boxes_through(self.both_ways(), sets, self.size)

    def both_ways(self) -> tuple[Any, ...]:
        """The rows and the columns. Columns that nothing has asked for yet have no runs."""
        rows = self._arrays
        return rows, self._inverse._arrays if self._inverse else (rows[0][:0], *rows[1:])

    def image(self, sources: Bits) -> Bits:
        everything = bits.full(self.size)
        return self.inverse().boxes([sources ^ everything])[0] ^ everything

    def _row(self, index: int) -> Array:
        runs, places, targets = self._arrays
        start, end = loops().span(runs, places.item(index))
        return targets[start:end]

    def row(self, index: int) -> Bits:
        return bits.from_indices(self._row(index), self.size)

    def short_row(self, index: int, most: int) -> Sequence[int] | None:
        return None if len(row := self._row(index)) > most else row.tolist()

    def fold(self, values: Array, operation: np.ufunc) -> Array:
        runs, places, targets = self._arrays
        if operation is np.bitwise_and and values.ndim == 2:
            from finite_robust.kernels.class_loops import meet_word_rows

            out = np.empty(values.shape, np.uint64)
            meet_word_rows(runs, places, targets, np.ascontiguousarray(values), out)
            return out
        out, empty = np.full_like(values, all_ones(values)), 0 if runs[0, 0] else int(runs[0, 2])
        out[empty:] = operation.reduceat(values[targets], self._starts()[empty:-1].astype(np.intp))
        return out[places]

    def inverse(self) -> Sparse:
        if self._inverse is None:
            rows = self.matrix()
            columns = rows.tocsc()
            symmetric = np.array_equal(rows.indptr, columns.indptr) and np.array_equal(
                rows.indices, columns.indices
            )
            inverse = self if symmetric else Sparse(columns.indptr, columns.indices)
            self._inverse, inverse._inverse = inverse, self
        return self._inverse

    def matrix(self) -> Matrix:
        from scipy.sparse import csr_array

        (_, places, targets), starts = self._arrays, self._starts()
        targets = loops().gather_rows(starts, targets, places)
        np.cumsum(np.diff(starts)[places], out=starts[1:])
        signed = f"i{targets.itemsize}"
        arrays = np.ones(len(targets), np.bool_), targets.view(signed), starts.view(signed)
        return csr_array(arrays, shape=(self.size, self.size))

    def recipe(self) -> Hashable:
        return self

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Sparse) and all(map(np.array_equal, self._arrays, other._arrays))
        )

    def __hash__(self) -> int:
        return hash(len(self._arrays[2]))

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        slots = state[1]
        if "_order" in slots:  # up to version 0.2.0, a pickle has the row at each place
            places = np.argsort(slots["_order"]).astype(slots["_order"].dtype)
            slots["_arrays"] = slots["_runs"], places, slots["_targets"]
        self.size, self._arrays, self._inverse = slots["size"], slots["_arrays"], slots["_inverse"]


def boxes_through(steps: tuple[Any, ...], sets: Sequence[Bits], size: int) -> list[Bits]:
    """The boxes under each of the steps, given `both_ways`. Eight sets share a pass."""
    if not 0 < len(sets) <= 8:
        groups = (sets[start : start + 8] for start in range(0, len(sets), 8))
        return [box for group in groups for box in boxes_through(steps, group, size)]
    words = bits.stack(sets, size)
    loops().box_in_place(words, steps)
    return bits.unstack(words, size)
