"""A listed relation in compressed sparse rows: 4 bytes an edge, and 4 more for its inverse."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache
from itertools import pairwise
from types import ModuleType

import numpy as np

from finite_robust.ceilings import within
from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.relation import Matrix, Relation, all_ones

_SLICE = 2**23
"""Edges per call of a loop, so that Python sees Ctrl-C in time."""


@cache
def loops() -> ModuleType:
    """The numba loops, imported on first use."""
    from finite_robust.kernels import compiled

    return compiled


def cuts(costs: Array) -> list[tuple[int, int]]:
    """Ranges of rows of about equal cost, given the running total of the costs from 0."""
    inner = np.searchsorted(costs, np.arange(_SLICE, int(costs[-1]), _SLICE)).tolist()
    return list(pairwise(sorted({0, *inner, len(costs) - 1})))


class Sparse(Relation):
    __slots__ = ("_cuts", "_inverse", "_starts", "_targets")

    def __init__(self, starts: Array, targets: Array, *, symmetric: bool = False) -> None:
        """Take over the index arrays of a canonical CSR matrix."""
        self.size = len(starts) - 1
        edges = within("edges", len(targets), "this perturbation has")
        signed, unsigned = (np.int32, np.uint32) if edges < 2**31 else (np.int64, np.uint64)
        self._starts = starts.astype(signed, copy=False).view(unsigned)
        self._targets = targets.astype(signed, copy=False).view(unsigned)
        self._cuts = cuts(starts) if edges > _SLICE else [(0, self.size)]
        self._inverse = self if symmetric else None

    def boxes(self, sets: Sequence[Bits]) -> list[Bits]:
        return boxes_through([self], sets)

    def meet(self, lanes: Array) -> Array:
        """`fold` with `np.bitwise_and`. Entries past the last point come out 0."""
        out = np.zeros(len(lanes), lanes.dtype)
        for low, high in self._cuts:
            loops().meet_rows(self._starts, self._targets, lanes, out, low, high)
        return out

    def image(self, sources: Bits) -> Bits:
        mask = np.zeros(self.size, np.bool_)
        rows = bits.to_indices(sources, self.size)
        for cut in self._cuts:
            loops().mark_rows(
                self._starts, self._targets, rows[slice(*rows.searchsorted(cut))], mask
            )
        return bits.from_mask(mask)

    def row(self, index: int) -> Bits:
        targets = self._targets[self._starts[index] : self._starts[index + 1]]
        return bits.from_indices(targets, self.size)

    def fold(self, values: Array, operation: np.ufunc) -> Array:
        if operation is np.bitwise_and:
            return self.meet(values)
        out = np.full_like(values, all_ones(values))
        rows = np.flatnonzero(np.diff(self._starts))
        out[rows] = operation.reduceat(
            values.take(self._targets), self._starts[rows].astype(np.intp)
        )
        return out

    def inverse(self) -> Sparse:
        if self._inverse is None:
            columns = self.matrix().tocsc()
            inverse = Sparse(columns.indptr, columns.indices)
            if np.array_equal(inverse._starts, self._starts) and np.array_equal(
                inverse._targets, self._targets
            ):
                inverse = self
            self._inverse, inverse._inverse = inverse, self
        return self._inverse

    def matrix(self) -> Matrix:
        from scipy.sparse import csr_array

        signed = f"i{self._targets.itemsize}"
        arrays = self._targets.view(signed), self._starts.view(signed)
        return csr_array((np.ones(len(self._targets), np.bool_), *arrays), shape=(self.size,) * 2)

    def recipe(self) -> Hashable:
        return id(self)


def boxes_through(steps: Sequence[Sparse], sets: Sequence[Bits]) -> list[Bits]:
    """The box under each of `steps` in turn. Eight sets share a pass, as the bits of one byte."""
    size, compiled = steps[0].size, loops()
    words = bits.stack(sets, size)
    found = []
    for start in range(0, len(sets), 8):
        group = words[start : start + 8]
        lanes = compiled.to_lanes(group)
        for step in steps:
            lanes = step.meet(lanes)
        found += bits.unstack(compiled.from_lanes(lanes, len(group)), size)
    return found
