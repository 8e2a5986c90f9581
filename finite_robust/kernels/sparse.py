"""A listed relation: 4 bytes an edge and 4 a point, and as much again for a different inverse.

It is a CSR matrix with its rows sorted by degree. Real graphs have short rows of mixed lengths, and
a loop over them in their own order spends half of its time on finding where each one ends.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache
from types import ModuleType

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.relation import Matrix, Relation, all_ones
from finite_robust.size_limits import within

_SLICE = 2**23
"""Edges per call of a loop, so that Python sees Ctrl-C in time."""


@cache
def loops() -> ModuleType:
    """The numba loops, imported on first use."""
    from finite_robust.kernels import compiled

    return compiled


def _by_degree(starts: Array) -> tuple[Array, Array]:
    """The order of the rows, and its runs of equal degree."""
    degrees = starts[1:] - starts[:-1]
    places, order = np.zeros(int(degrees.max()) + 1, np.uint64), np.empty_like(degrees)
    runs = np.empty((len(places), 4), np.uint64)
    return order, runs[: loops().sort_by_degree(degrees, places, order, runs)].copy()


def _slices(runs: Array) -> list[Array]:
    """The runs in groups of about `_SLICE` edges. A long run is cut into several."""
    pieces = []
    for degree, low, high, start in runs.tolist():
        step = _SLICE // (degree + 1) + 1
        for place in range(low, high, step):
            pieces.append((degree, place, min(place + step, high), start + (place - low) * degree))
    table = np.array(pieces, np.uint64)
    return np.split(table, np.flatnonzero(np.diff(table[:, 3] // _SLICE)) + 1)


class Sparse(Relation):
    __slots__ = ("_inverse", "_order", "_runs", "_slices", "_spans", "_targets")

    def __init__(self, starts: Array, targets: Array, *, symmetric: bool = False) -> None:
        """Copy the index arrays of a canonical CSR matrix."""
        self.size = len(starts) - 1
        edges = within("edges", len(targets), "this perturbation has")
        narrow = max(edges, self.size) < 2**31
        signed, unsigned = (np.int32, np.uint32) if narrow else (np.int64, np.uint64)
        starts = np.ascontiguousarray(starts, signed).view(unsigned)
        targets = np.ascontiguousarray(targets, signed).view(unsigned)
        self._order, self._runs = _by_degree(starts)
        self._targets = np.empty_like(targets)
        loops().gather_rows(starts, targets, self._order, self._targets)
        self._slices = _slices(self._runs) if edges > _SLICE else [self._runs]
        self._inverse = self if symmetric else None

    def _starts(self) -> Array:
        """Where each of the sorted rows starts in the targets, and where the last one ends."""
        degrees, low, high, _ = self._runs.view(np.int64).T
        starts = np.zeros(self.size + 1, self._order.dtype)
        np.cumsum(np.repeat(degrees.astype(starts.dtype), high - low), out=starts[1:])
        return starts

    def boxes(self, sets: Sequence[Bits]) -> list[Bits]:
        return boxes_through([self], sets)

    def meet(self, lanes: Array) -> Array:
        """`fold` with `np.bitwise_and`. Entries past the last point come out 0."""
        out = np.zeros(len(lanes), lanes.dtype)
        for runs in self._slices:
            loops().meet_rows(runs, self._order, self._targets, lanes, out)
        return out

    def image(self, sources: Bits) -> Bits:
        mask, out = bits.to_mask(sources, self.size), np.zeros(self.size, np.bool_)
        for runs in self._slices:
            loops().mark_rows(runs, self._order, self._targets, mask, out)
        return bits.from_mask(out)

    def row(self, index: int) -> Bits:
        place = int((self._order == index).argmax())
        degree, low, _, start = self._runs[(self._runs[:, 2] > place).argmax()].tolist()
        start += (place - low) * degree
        return bits.from_indices(self._targets[start : start + degree], self.size)

    def short_row(self, index: int, most: int) -> Sequence[int] | None:
        if not hasattr(self, "_spans"):  # 8 bytes a point, so only on demand
            starts = self._starts()
            spans = np.empty((self.size, 2), starts.dtype)
            spans[self._order, 0], spans[self._order, 1] = starts[:-1], starts[1:]
            self._spans = spans
        start, end = self._spans[index].tolist()
        return None if end - start > most else self._targets[start:end].tolist()

    def fold(self, values: Array, operation: np.ufunc) -> Array:
        if operation is np.bitwise_and:
            return self.meet(values) if values.ndim == 1 else self._meet_words(values)
        out, starts = np.full_like(values, all_ones(values)), self._starts()[:-1]
        filled = slice(0 if self._runs[0, 0] else int(self._runs[0, 2]), None)
        out[self._order[filled]] = operation.reduceat(
            values[self._targets], starts[filled].astype(np.intp)
        )
        return out

    def _meet_words(self, words: Array) -> Array:
        from finite_robust.kernels.class_loops import meet_word_rows

        words, out = np.ascontiguousarray(words), np.empty(words.shape, np.uint64)
        for runs in self._slices:
            meet_word_rows(runs, self._order, self._targets, words, out)
        return out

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

        places, starts = np.empty_like(self._order), self._starts()
        places[self._order] = np.arange(self.size, dtype=places.dtype)
        targets = np.empty_like(self._targets)
        loops().gather_rows(starts, self._targets, places, targets)
        np.cumsum(np.diff(starts)[places], out=starts[1:])
        signed = f"i{targets.itemsize}"
        arrays = np.ones(len(targets), np.bool_), targets.view(signed), starts.view(signed)
        return csr_array(arrays, shape=(self.size, self.size))

    def recipe(self) -> Hashable:
        return self

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Sparse)
            and np.array_equal(self._runs, other._runs)
            and np.array_equal(self._order, other._order)
            and np.array_equal(self._targets, other._targets)
        )

    def __hash__(self) -> int:
        return hash(len(self._targets))


def boxes_through(steps: Sequence[Sparse], sets: Sequence[Bits]) -> list[Bits]:
    """The box under each of `steps` in turn. Eight sets share a pass, as the bits of one byte."""
    size, compiled = steps[0].size, loops()
    words = bits.stack(sets, size)
    first, last = steps[0], steps[-1]
    if 0 < len(sets) <= 8 and len(steps) <= 2 and len(first._slices) == len(last._slices) == 1:
        # On a small graph, each call into numba costs as much as a pass.
        arrays = first._runs, first._order, first._targets
        if len(steps) == 2:
            compiled.box_in_place(words, (arrays, (last._runs, last._order, last._targets)))
        else:
            compiled.box_in_place(words, (arrays,))
        return bits.unstack(words, size)
    found = []
    for start in range(0, len(sets), 8):
        group = words[start : start + 8]
        lanes = compiled.to_lanes(group)
        for step in steps:
            lanes = step.meet(lanes)
        found += bits.unstack(compiled.from_lanes(lanes, len(group)), size)
    return found
