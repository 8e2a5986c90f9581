"""Weighted sums of the columns of a bit matrix, exact for weights of any size.

Rows of one weight are counted together, 64 columns a word. Only the counts meet the weights.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from finite_robust.kernels.bit_matrix import Packed
from finite_robust.kernels.bits import Array
from finite_robust.kernels.weights import Levels


@dataclass(frozen=True, eq=False)
class Sums:
    """The numbers `weights @ counts`, none above `total`. Their leading bits spare most work."""

    weights: Sequence[int]
    counts: Array
    total: int
    terms: int
    """At least the sum of any column of counts."""

    def exact(self, columns: Array | slice = slice(None)) -> Array:
        kind = np.int64 if self.total < 2**63 else object
        return np.array(self.weights, kind) @ self.counts[:, columns]  # type: ignore[no-any-return]

    def _leading(self) -> tuple[Array, Array, int]:
        """Bounds on the sums, in units of 2^shift, and that shift."""
        shift = max(self.total.bit_length() - 61, 0)
        low = np.einsum("i,ij", np.array([w >> shift for w in self.weights]), self.counts)
        return low, low + (self.terms if shift else 0), shift

    def at_most(self, bound: int) -> Array:
        """Which sums are at most `bound`, itself at most the total."""
        low, high, shift = self._leading()
        found = high <= bound >> shift
        if shift and len(close := np.flatnonzero(~found & (low <= bound >> shift))):
            found[close] = self.exact(close) <= bound
        return found

    def extreme(self, sign: int, among: Array | None = None) -> tuple[int, int]:
        """The least of sign × sum, and its first column. `among` marks at least one column."""
        low, high, _ = self._leading()
        columns = np.arange(len(low)) if among is None else np.flatnonzero(among)
        low, high = (low[columns], high[columns]) if sign > 0 else (-high[columns], -low[columns])
        close = columns[low <= high.min()]
        values = sign * self.exact(close)
        place = values.argmin()
        return int(values[place]), int(close[place])


def column_sums(parts: Sequence[tuple[Packed, Levels]], total: int, *, compiled: bool) -> Sums:
    """For each column, the weight of the rows that have it, over some matrices of one width."""
    weights = [weight for _, levels in parts for weight in levels.weights]
    counts, done = np.zeros((len(weights), parts[0][0].width), np.uint32), 0
    for matrix, (some, rows, starts) in parts:
        out, done = counts[done : done + len(some)], done + len(some)
        if compiled:
            from finite_robust.kernels.class_loops import count_columns

            count_columns(matrix.words, rows, starts, out)
        else:
            np.add.reduceat(matrix.take(rows).mask(), starts[:-1], dtype=out.dtype, out=out)
    return Sums(weights, counts, total, sum(len(levels.indices) for _, levels in parts))
