"""Relations made from edges or from other relations, each in the representation that suits it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from itertools import chain, islice, pairwise
from operator import and_, or_
from typing import Any, cast

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.relation import Matrix, Relation
from finite_robust.kernels.rows import ROW_POINTS, Rows
from finite_robust.kernels.shifts import Shifts, grid_ball
from finite_robust.kernels.sparse import Sparse, boxes_through
from finite_robust.size_limits import ceiling, within

_UNLISTED = "Boxes, robust regions and risks work without listing the edges."
_BLOCK = 2**23
"""Multiplications between two looks at the limit."""
_DENSE_BLOCK = 2**20
"""Entries of a dense matrix that are searched at once."""


class Chain(Relation):
    """Follow an edge of each step in turn. The product is built only if its edges are asked for."""

    __slots__ = ("_listed", "steps")

    def __init__(self, steps: Sequence[Relation]) -> None:
        self.steps = tuple(steps)
        self.size = steps[0].size
        self._listed = None
        if len(steps) == 2 and type(steps[0]) is Sparse and type(steps[1]) is Sparse:
            self._listed = steps[1].both_ways() + steps[0].both_ways()  # one call into numba

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        Chain.__init__(self, state[1]["steps"])  # up to version 0.2.0, `_listed` was a flag

    def boxes(self, sets: Sequence[Bits]) -> list[Bits]:
        if self._listed:
            return boxes_through(self._listed, sets, self.size)
        for step in reversed(self.steps):
            sets = step.boxes(sets)
        return list(sets)

    def image(self, sources: Bits) -> Bits:
        for step in self.steps:
            sources = step.image(sources)
        return sources

    def fold(self, values: Array, operation: np.ufunc) -> Array:
        for step in reversed(self.steps):
            values = step.fold(values, operation)
        return values

    def short_row(self, index: int, most: int) -> Sequence[int] | None:
        row: Sequence[int] | None = [index]
        for step in self.steps:
            if row:
                row = _merged((step.short_row(i, most) for i in row), most)
        return super().short_row(index, most) if row is None else row

    def inverse(self) -> Chain:
        return Chain([step.inverse() for step in reversed(self.steps)])

    def matrix(self) -> Matrix:
        _refuse_by_sample(self)
        return reduce(_product, (step.matrix() for step in self.steps))

    def surely_covers(self, other: Relation) -> bool:
        return super().surely_covers(other) or any(
            step.surely_covers(other)
            and all(rest.is_reflexive() for rest in self.steps[:i] + self.steps[i + 1 :])
            for i, step in enumerate(self.steps)
        )

    def recipe(self) -> Hashable:
        return "chain", tuple(step.recipe() for step in self.steps)

    def is_reflexive(self) -> bool:
        if len(self.steps) == 2 and self.steps[0].inverse().recipe() == self.steps[1].recipe():
            return not self.steps[0].boxes([bits.empty(self.size)])[0]  # any edge leads back
        return all(step.is_reflexive() for step in self.steps) or super().is_reflexive()


def _merged(rows: Iterable[Sequence[int] | None], most: int) -> Sequence[int] | None:
    found: set[int] = set()
    for row in rows:
        found.update(row or ())
        if row is None or len(found) > most:
            return None
    return sorted(found)


def _refuse_by_sample(relation: Relation) -> None:
    """Raise at once if some rows show, beyond doubt, that listing them all would raise."""
    size, limit = relation.size, ceiling("edges")
    if size * size <= limit:
        return
    rows, lengths = np.random.default_rng(0).integers(size, size=1024).tolist(), list[int]()
    for count in (20, 64, 256, 1024):
        lengths += [relation.row(x).bit_count() for x in rows[len(lengths) : count]]
        if np.mean(lengths) * size <= limit:
            return
        # Allow for chance, and for a share of empty rows that so few draws could have missed.
        least = (np.mean(lengths) - 5 * np.std(lengths) / count**0.5) * (1 - 16 / count)
        within("edges", int(least * size), "this perturbation has an estimated", _UNLISTED)


def _product(first: Matrix, second: Matrix) -> Matrix:
    from scipy.sparse import vstack

    degrees = np.diff(second.indptr)
    # Each row of the product holds the longest row that it reaches, which catches hubs.
    starts = first.indptr[:-1][np.diff(first.indptr) > 0]
    longest = np.maximum.reduceat(degrees[first.indices], starts)
    within("edges", int(longest.sum()), "this perturbation has at least", _UNLISTED)
    blocks, edges = [], 0
    for low, high in _cuts(np.append(0, np.cumsum(first @ degrees.astype(np.int64)))):
        blocks.append(first[low:high] @ second)
        edges = within("edges", edges + blocks[-1].nnz, "this perturbation has at least", _UNLISTED)
    for block in blocks:  # only now, so that a refusal does not wait for it
        block.sort_indices()
    return cast(Matrix, vstack(blocks, format="csr"))


def _cuts(costs: Array) -> list[tuple[int, int]]:
    """Ranges of rows that cost about `_BLOCK`, given the running total of the costs from 0."""
    inner = np.searchsorted(costs, np.arange(_BLOCK, int(costs[-1]), _BLOCK)).tolist()
    return list(pairwise(sorted({0, *inner, len(costs) - 1})))


class Union(Relation):
    """Follow an edge of any part."""

    __slots__ = ("parts",)

    def __init__(self, parts: Sequence[Relation]) -> None:
        self.parts = tuple(parts)
        self.size = parts[0].size

    def boxes(self, sets: Sequence[Bits]) -> list[Bits]:
        by_part = [part.boxes(sets) for part in self.parts]
        return [reduce(and_, boxes) for boxes in zip(*by_part, strict=True)]

    def image(self, sources: Bits) -> Bits:
        return reduce(or_, (part.image(sources) for part in self.parts))

    def fold(self, values: Array, operation: np.ufunc) -> Array:
        return reduce(operation, (part.fold(values, operation) for part in self.parts))

    def short_row(self, index: int, most: int) -> Sequence[int] | None:
        return _merged((part.short_row(index, most) for part in self.parts), most)

    def inverse(self) -> Union:
        return Union([part.inverse() for part in self.parts])

    def matrix(self) -> Matrix:
        return reduce(lambda left, right: left + right, (part.matrix() for part in self.parts))

    def recipe(self) -> Hashable:
        return "union", frozenset(part.recipe() for part in self.parts)

    def surely_covers(self, other: Relation) -> bool:
        return super().surely_covers(other) or any(p.surely_covers(other) for p in self.parts)

    def is_reflexive(self) -> bool:
        return any(part.is_reflexive() for part in self.parts) or super().is_reflexive()


def then(first: Relation, second: Relation) -> Relation:
    """An edge of `first`, and then one of `second`."""
    if isinstance(first, Rows):
        return Rows(map(second.image, first.rows))
    if isinstance(first, Shifts) and isinstance(second, Shifts):
        ball = first.ball.then(second.ball)
        if ball is not None:
            return grid_ball(ball)
    return Chain([s for r in (first, second) for s in (r.steps if isinstance(r, Chain) else [r])])


def either(left: Relation, right: Relation) -> Relation:
    if isinstance(left, Rows):
        return Rows(map(or_, left.rows, cast(Rows, right).rows))
    if isinstance(left, Sparse) and isinstance(right, Sparse):
        return from_matrix(left.matrix() + right.matrix())
    parts = [p for r in (left, right) for p in (r.parts if isinstance(r, Union) else [r])]
    listed = [part for part in parts if isinstance(part, Sparse)]
    if len(listed) > 1:  # or each edge that is added would cost a pass of its own
        parts = [*(p for p in parts if not isinstance(p, Sparse)), reduce(either, listed)]  # type: ignore[arg-type]
    return Union(parts)


def both(left: Relation, right: Relation) -> Relation:
    if isinstance(left, Rows):
        return Rows(map(and_, left.rows, cast(Rows, right).rows))
    if left.surely_covers(right):
        return right
    if right.surely_covers(left):
        return left
    return from_matrix(left.matrix().multiply(right.matrix()))


def minus(left: Relation, right: Relation) -> Relation:
    if isinstance(left, Rows):
        return Rows(a & ~b for a, b in zip(left.rows, cast(Rows, right).rows, strict=True))
    return from_matrix(left.matrix() > right.matrix())


def star(size: int, source: int, targets: Bits) -> Relation:
    """The relation with one row that is not empty."""
    ends = bits.to_indices(targets, size)
    return from_canonical(np.where(np.arange(size + 1) > source, len(ends), 0), ends)


def from_matrix(matrix: Matrix, *, symmetric: bool = False) -> Relation:
    """Take over a matrix with no stored False. Its rows may be unsorted or repeat an index."""
    matrix.sum_duplicates()
    return from_canonical(matrix.indptr, matrix.indices, symmetric=symmetric)


def from_canonical(starts: Array, targets: Array, *, symmetric: bool = False) -> Relation:
    """From the index arrays of a CSR matrix whose rows are sorted and repeat nothing."""
    if len(starts) - 1 <= ROW_POINTS:
        return from_lists([targets[low:high].tolist() for low, high in pairwise(starts.tolist())])
    return Sparse(starts, targets, symmetric=symmetric)


def from_dense(mask: Array) -> Relation:
    size = len(mask)
    if size <= ROW_POINTS:
        return Rows(bits.unstack(bits.pack(mask), size))
    within("edges", int(np.count_nonzero(mask)), "this perturbation has")
    degrees, targets = [np.zeros(1, np.intp)], []
    for low in range(0, size, step := _DENSE_BLOCK // size + 1):
        block = mask[low : low + step]
        entries = np.flatnonzero(block)
        degrees.append(np.diff(entries.searchsorted(np.arange(len(block) + 1) * size)))
        targets.append(entries.astype(np.int32) % np.int32(size))
    return Sparse(np.concatenate(degrees).cumsum(), np.concatenate(targets))


def from_lists(rows: Sequence[Sequence[int]]) -> Relation:
    """The relation whose x-th row lists these indices, in any order and perhaps repeatedly."""
    if len(rows) <= ROW_POINTS:
        return Rows(bits.from_indices(row, len(rows)) for row in rows)
    return from_lengths(list(map(len, rows)), chain.from_iterable(rows))


def from_lengths(
    lengths: list[int], indices: Iterable[int], *, symmetric: bool = False
) -> Relation:
    """The same from the length of each row, and the rows one after the other."""
    if len(lengths) <= ROW_POINTS:
        stream = iter(indices)
        return from_lists([list(islice(stream, length)) for length in lengths])
    from scipy.sparse import csr_array

    size, edges = len(lengths), within("edges", sum(lengths), "this perturbation has")
    kind = np.int32 if max(size, edges) < 2**31 else np.int64
    starts, targets = np.cumsum([0, *lengths], dtype=kind), np.fromiter(indices, kind, edges)
    matrix: Any = csr_array((np.ones(edges, np.bool_), targets, starts), shape=(size, size))
    return from_matrix(matrix, symmetric=symmetric)
