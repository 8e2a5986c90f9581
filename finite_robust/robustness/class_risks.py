"""The risks of every member of a class at once, 64 members to a machine word."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, overload

import numpy as np

from finite_robust.core.answer_table import AnswerTable
from finite_robust.core.arguments import expect, read_sequence
from finite_robust.core.data import Data
from finite_robust.core.hypothesis_class import HypothesisClass, from_table
from finite_robust.core.labels import read_label, require_one_convention
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.reading.members import check_size
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import ratio
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.tables import Block as ViewBlock, Table
from finite_robust.formatting.text import listing
from finite_robust.formatting.views import Viewable
from finite_robust.kernels import bit_matrix, column_sums
from finite_robust.kernels.bit_matrix import Packed, SparseRows
from finite_robust.kernels.bits import Array
from finite_robust.kernels.column_sums import Sums, column_counts, row_counts, weighed
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.shifts import Shifts
from finite_robust.kernels.weights import Levels

_BLOCK_WORDS = 2**21
_CACHED_WORDS = 2**18
_WIDEST = 16
"""The most words per point in a block: a row of them is two cache lines."""
_KEPT_ENTRIES = 2**30
_TINY = 2**12
"""Up to this many entries, Python's ints are faster than numpy."""


class Block:
    """Some members, as matrices of points × members. `None` for U means no adversary."""

    def __init__(self, table: AnswerTable, rows: slice, relation: Relation | None) -> None:
        self.rows, self._relation = rows, relation
        self._columns = table.take(rows).packed().transpose()
        self._safe: dict[Hashable, Packed] = {}

    def safe(self, y: Hashable) -> Packed:
        """Where each member says y on all of U(x): the box of its region of y.

        An empty U(x) also sets the bits past the last member, so read no further.
        """
        if y not in self._safe:
            says = self._columns.matrix(y).packed()
            if self._relation is not None:
                says = Packed(self._relation.fold(says.words, np.bitwise_and), says.width)
            self._safe[y] = says
        return self._safe[y]

    @cached_property
    def robust(self) -> Packed:
        """`robust_region` of each member."""
        columns = self._columns
        parts = (columns.matrix(y).packed().words & self.safe(y).words for y in columns.named())
        nowhere = bit_matrix.zeros(columns.height, columns.width).words
        return Packed(reduce(np.bitwise_or, parts, nowhere), columns.width)


class Scorer:
    """A class and an adversary, ready to be weighed against any data."""

    def __init__(self, H: HypothesisClass, U: Perturbation | None, *, keep: bool = False) -> None:
        """With `keep`, the blocks of a class of moderate size serve the later calls too."""
        self._H, self._relation = H, None if U is None else U.relation
        self._entries = len(H) * H.space.size
        self._kept: dict[int, Block] | None = (
            {} if keep and self._entries <= _KEPT_ENTRIES else None
        )
        self._lanes: dict[Hashable, list[int]] = {}

    def blocks(self) -> Iterator[Block]:
        table = self._H.table
        step = 64 * min(_WIDEST, _BLOCK_WORDS // table.width or 1)
        if isinstance(self._relation, Shifts):  # each shift reads the block, so keep it in cache
            step = min(step, 64 * max(4, _CACHED_WORDS // table.width))
        with Progress("a pass over the class", table.height, "members") as bar:
            for low in range(0, table.height, step):
                kept = {} if self._kept is None else self._kept
                if low not in kept:
                    kept[low] = Block(table, slice(low, low + step), self._relation)
                yield kept[low]
                bar.advance(step)

    @cached_property
    def _whole(self) -> Block:
        return Block(self._H.table, slice(None), self._relation)

    def require_comparable(self, data: Data) -> None:
        """Refuse data on another space, or with {0, 1} against {−1, +1}."""
        table = self._H.table
        self._H.space.require_same(expect(data, Data, "the data").space)
        named = {table.rest, *table.stored, *data.weights}
        if 0 in named and -1 in named:
            require_one_convention(table.counts(), data.by_label)

    def safest(self, data: Data) -> int | None:
        """The first member of least robust risk, or None unless class and weights are tiny."""
        if self._entries > _TINY or data.total >> 64:
            return None
        for y in data.weights.keys() - self._lanes.keys():
            self._lanes[y] = column_sums.lanes(self._whole.safe(y))
        parts = [(self._lanes[y], part) for y, part in data.weights.items()]
        safe = column_sums.lane_sums(parts, len(self._H))
        return safe.index(max(safe))

    def weigh(self, data: Data, event: Callable[[Block, Hashable], Packed]) -> Iterator[Sums]:
        """Block by block, the weight of the examples (x, y) with x in each member's event of y."""
        levels, large = self._levels(data), self._entries > bit_matrix.SMALL
        for block in self.blocks():
            counts = (column_counts(event(block, y), v, compiled=large) for y, v in levels.items())
            yield weighed([*zip(counts, levels.values(), strict=True)], data.total)

    def safe(self, data: Data) -> Iterator[Sums]:
        """`weigh` for `Block.safe`. With no adversary, a sparse class costs only its entries."""
        table = self._H.table
        if self._relation is not None or {*map(type, table.stored.values())} != {SparseRows}:
            yield from self.weigh(data, Block.safe)
            return
        levels = self._levels(data)
        for rows in bit_matrix.blocks(table.height, sum(len(v.weights) for v in levels.values())):
            some = table.take(rows)
            yield weighed([(_agreements(some, y, v), v) for y, v in levels.items()], data.total)

    def _levels(self, data: Data) -> dict[Hashable, Levels]:
        self.require_comparable(data)
        data.share(0)  # refuses an empty sample
        return {y: part.levels() for y, part in data.weights.items() if part.support}


def _agreements(table: AnswerTable, y: Hashable, levels: Levels) -> Array:
    """For each layer and each member, on how many of the layer's points the member says y."""
    if y != table.rest:
        return row_counts(table.matrix(y), levels)
    others = sum(row_counts(matrix, levels) for matrix in table.stored.values())
    return np.asarray(np.diff(levels.starts)[:, None] - others, np.uint32)


def require_acts_on_class(H: HypothesisClass, U: Perturbation) -> None:
    expect(H, HypothesisClass, "H").space.require_same(expect(U, Perturbation, "U").space)


class Risks(Viewable, Sequence[Fraction]):
    """An immutable list of exact risks. It equals a list or tuple of the same numbers."""

    def __init__(self, errors: Array, total: int) -> None:
        self._errors, self._total = errors, total

    @overload
    def __getitem__(self, index: int) -> Fraction: ...
    @overload
    def __getitem__(self, index: slice) -> Risks: ...
    def __getitem__(self, index: int | slice) -> Fraction | Risks:
        if isinstance(index, slice):
            return Risks(self._errors[index], self._total)
        return ratio(int(self._errors[operator.index(index)]), self._total)

    def __len__(self) -> int:
        return len(self._errors)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Risks | list | tuple):
            return NotImplemented
        return list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def _view(self) -> list[ViewBlock]:
        return [Table(["member", "risk"], enumerate(self), len(self))]

    def __repr__(self) -> str:
        return f"[{listing(map(str, self), len(self))}]"


def robust_risks(H: HypothesisClass, U: Perturbation, data: Data) -> Risks:
    """`robust_risk` of each member, in the order of the class (BMSZ22, Eq. 1).

    Costs one pass over U per label for each block of up to 1,024 members. Examples of one weight
    are counted together, so long weights with few values are cheap. With `identity` for U, it gives
    the natural risks.

    >>> X = fr.line(4)
    >>> fr.robust_risks(fr.thresholds(X), fr.ball(X, 1), fr.Sample(X, [(0, "-"), (3, "+")]))
    [1/2, 1/2, 0, 1/2, 1/2]
    """
    require_acts_on_class(H, U)
    errors = [data.total - safe.exact() for safe in Scorer(H, U).safe(data)]
    return Risks(np.concatenate(errors or [np.arange(0)]), data.total)


def robust_loss_class(
    H: HypothesisClass, U: Perturbation, *, labels: Iterable[Any] | None = None
) -> HypothesisClass:
    """For each h, the function on pairs (x, y) that is 1 if h(z) ≠ y for some z in U(x), else 0.

    Its VC dimension governs the uniform convergence of robust risks (Montasser, Hanneke and
    Srebro 2019). y ranges over `labels`: by default those of H, and both of ±1 or of {0, 1} if H
    uses only one.

    >>> X = fr.line(2)
    >>> L = fr.robust_loss_class(fr.thresholds(X), fr.ball(X, 1))
    >>> print(list(L.space), L)
    [(0, -1), (0, 1), (1, -1), (1, 1)] {1010, 1111, 0101}
    """
    require_acts_on_class(H, U)
    names = _labels_of_pairs(H, labels)
    size = H.space.size * len(names)
    check_size(len(H), size)
    losses = bit_matrix.zeros(len(H), size)
    for block in Scorer(H, U).blocks():
        safe: Array = np.stack([block.safe(y).words for y in names], axis=1).reshape(size, -1)
        height = len(losses.words[block.rows])
        losses.words[block.rows] = Packed(~safe, height).transpose().words
    pairs = Space([(x, y) for x in H.space for y in names])
    return from_table(pairs, AnswerTable(len(H), size, {1: losses}, 0).distinct())


def _labels_of_pairs(H: HypothesisClass, labels: Iterable[Any] | None) -> list[Hashable]:
    if labels is None:
        used = set(H.labels)
        return next(([*two] for two in ((-1, 1), (0, 1)) if used <= set(two)), [*H.labels])
    names = dict.fromkeys(map(read_label, read_sequence(labels, "the labels")), True)
    if not names:
        raise InvalidInputError("the loss class needs at least one label")
    require_one_convention(H.table.counts(), names)
    return [*names]
