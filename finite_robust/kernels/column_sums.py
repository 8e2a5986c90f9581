"""Weighted sums of the columns of a bit matrix, exact for weights of any size.

Rows of one weight are counted together, 64 columns a word. Only the counts meet the weights.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from finite_robust.kernels.bit_matrix import BitMatrix, Packed, row_ints
from finite_robust.kernels.bits import Array
from finite_robust.kernels.weights import Levels, Weights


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
        weights, counts = np.array(self.weights, kind), self.counts[:, columns]
        # For integers, `@` has no vector loop.
        return weights @ counts if kind is object else np.einsum("i,ij", weights, counts)  # type: ignore[no-any-return]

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
        close = np.arange(self.counts.shape[1]) if among is None else np.flatnonzero(among)
        if self.total < 2**63:
            values = sign * self.exact()[close]
        else:
            low, high, _ = self._leading()
            low, high = (low[close], high[close]) if sign > 0 else (-high[close], -low[close])
            close = close[low <= high.min()]
            values = sign * self.exact(close)
        place = values.argmin()
        return int(values[place]), int(close[place])


def weighed(parts: Sequence[tuple[Array, Levels]], total: int) -> Sums:
    """The sums over some weights, each with a row of counts for every layer."""
    weights = [weight for _, levels in parts for weight in levels.weights]
    counts = np.concatenate([counts for counts, _ in parts])
    return Sums(weights, counts, total, sum(len(levels.indices) for _, levels in parts))


def column_counts(matrix: Packed, levels: Levels, *, compiled: bool) -> Array:
    """For each layer and each column, how many of the layer's rows have the column."""
    weights, rows, starts = levels
    if not compiled:
        return np.add.reduceat(matrix.take(rows).mask(), starts[:-1], dtype=np.uint32)
    from finite_robust.kernels.class_loops import count_columns

    counts = np.zeros((len(weights), matrix.width), np.uint32)
    count_columns(matrix.words, rows, starts, counts)
    return counts


def row_counts(matrix: BitMatrix, levels: Levels) -> Array:
    """For each layer and each row, how many of the layer's indices are entries of the row."""
    from scipy.sparse import csc_array, csr_array

    ones, shape = np.ones(len(levels.indices), np.uint32), (matrix.width, len(levels.weights))
    layers = csc_array((ones, levels.indices, levels.starts), shape)
    return csr_array(matrix.csr() @ layers).toarray().T


def lanes(matrix: Packed) -> list[int]:
    """Each row as an int with 64 bits to a column, so that one addition serves all columns."""
    return row_ints(Packed(matrix.mask().astype(np.uint64), 64 * matrix.width))


def lane_sums(parts: Iterable[tuple[list[int], Weights]], width: int) -> tuple[int, ...]:
    """The sums for tiny matrices, where numpy's calls cost the most. Sums must fit 64 bits."""
    total = 0
    for rows, weights in parts:
        for index, weight in weights.items():
            total += weight * rows[index]
    return struct.unpack(f"<{width}Q", total.to_bytes(8 * width, "little"))
