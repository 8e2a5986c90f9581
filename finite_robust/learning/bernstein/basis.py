"""Polynomials on a simplex in Bernstein form, with whole coefficients.

The basis polynomial of the counts α is the probability of drawing them, m!/α! · p^α. These sum to
1, so a polynomial never exceeds its largest coefficient. An array has a row for each α, and a
column for each polynomial.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, combinations_with_replacement, pairwise
from operator import mul, sub
from typing import Any

import numpy as np

from finite_robust.kernels.bits import Array

UNIT = 1 << 38
"""What stands for 1 in an array of machine integers."""
_NARROW = 1 << 24
"""Weights up to here, times a coefficient of at most `UNIT`, fit in 63 bits."""
_KEPT_ROWS = 1 << 23


def split_steps(rows: int, size: int, degree: int) -> int:
    """About how many operations it takes to split a column and look through the parts."""
    return rows * (degree // size + 4)


def bytes_of(values: Array, unit: int) -> int:
    """About how much memory these coefficients keep."""
    return 1500 + values.size * (40 + unit.bit_length() // 8 if values.dtype == object else 8)


class Basis:
    """The counts of `degree` draws from `size` indices, in lexicographic order."""

    def __init__(self, size: int, degree: int) -> None:
        self.size, self.degree = size, degree
        bars = combinations_with_replacement(range(degree + 1), size - 1)
        self.counts: list[tuple[int, ...]] = [
            tuple(map(sub, (*cuts, degree), (0, *cuts))) for cuts in bars
        ]
        self.table = np.array(self.counts)
        self.corners: Array = self.table.argmax(axis=0)
        """For each vertex, the row whose coefficient is the value there."""
        self._orders: dict[tuple[int, int], tuple[Array, Array]] = {}

    def moved(self, row: Any, source: Any, target: Any) -> Any:
        """The row with one draw moved from one index to another, if it has one there."""
        fewer, more = self.neighbors
        return more[fewer[row, source], target]

    @cached_property
    def neighbors(self) -> tuple[Array, Array]:
        """From the rows to those of one draw fewer at each index, and back. Both keep the order."""
        more = np.column_stack([np.flatnonzero(column) for column in self.table.T])
        fewer = np.zeros_like(self.table)
        fewer[more, np.arange(self.size)] = np.arange(len(more))[:, None]
        return fewer, more

    def swapped(self, i: int, j: int) -> Array:
        """For each row, the one with αᵢ and αⱼ exchanged."""
        return np.asarray(self._order(j, i)[0][self._order(i, j)[1]])

    def ways(self, weights: Sequence[int]) -> Array:
        """m!/α! · weights^α for each row, in Python integers."""
        terms = [(1, self.degree)]
        for weight in weights[:-1]:
            shorter, terms = terms, []
            for term, left in shorter:
                for taken in range(left + 1):
                    terms.append((term, left - taken))
                    term = term * (weight * (left - taken)) // (taken + 1)
        powers = [1, *accumulate([weights[-1]] * self.degree, mul)]
        return np.array([term * powers[left] for term, left in terms], object)

    def prepared(self, values: Array, unit: int, error: int, parts: int) -> tuple[Array, int, int]:
        """The coefficients for a split with a + b = `parts`, and the unit and error after it."""
        if values.dtype != object:
            return values, unit, error + self.degree
        return values * parts**self.degree, unit * parts**self.degree, error

    def split(self, values: Array, i: int, j: int, a: int, b: int) -> tuple[Array, Array]:
        """The coefficients after w = (a·vᵢ + b·vⱼ) / (a + b) replaces vᵢ, and after it replaces vⱼ.

        This is de Casteljau's algorithm on every line of rows parallel to the edge. It rounds up,
        so a coefficient is never too small, and gains less than `degree`. It is exact on multiples
        of (a + b)^degree.
        """
        (_, from_i), (by_j, from_j) = self._order(j, i), self._order(i, j)
        starts, before, ends = self._lines
        work = values.take(by_j, axis=0).astype(
            values.dtype if a + b <= _NARROW else object, copy=False
        )
        finished = []
        for level, (start, stop) in enumerate(pairwise(starts)):
            if level:
                tail, step = work[start:], work.take(before[start:], axis=0)
                np.subtract(tail, step, out=step)
                step *= a
                step //= a + b
                tail -= step
            finished.append(work.take(ends[: stop - start], axis=0))
        without_i, without_j = np.concatenate(finished).take(from_i, 0), work.take(from_j, 0)
        return without_i.astype(values.dtype, copy=False), without_j.astype(
            values.dtype, copy=False
        )

    def _order(self, i: int, j: int) -> tuple[Array, Array]:
        """The rows by αⱼ, and then by line, the longest first; and each row's place in that order.

        A line fixes all but αᵢ and αⱼ.
        """
        if (i, j) not in self._orders:
            if len(self._orders) * len(self.counts) > _KEPT_ROWS:
                self._orders.clear()
            order = (self.table[:, j] * self.degree - self.table[:, i]).argsort(kind="stable")
            self._orders[i, j] = order, order.argsort()
        return self._orders[i, j]

    @cached_property
    def _lines(self) -> tuple[list[int], Array, Array]:
        """In any `_order`: where each αⱼ starts, each row's predecessor, and each line's end."""
        first, second = self.table[self._order(0, 1)[0], :2].T
        sizes = np.bincount(second)
        before = np.arange(len(second)) - sizes[second - 1]
        starts = np.concatenate([[0], sizes.cumsum()])
        return starts.tolist(), before, starts[first[: sizes[0]]] + np.arange(sizes[0])
