"""Whole-number weights of any size on the indices 0..n−1."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits

_FEW = 48
"""Up to here a Python loop beats numpy."""


class Weights:
    """Weight 1 on each index of `support`. The subclasses give other weights.

    A restriction shares the table of weights and narrows only the support, so conditioning costs
    one intersection.
    """

    __slots__ = ("size", "support")

    def __init__(self, size: int, support: Bits) -> None:
        self.size = size
        self.support = support

    def of(self, inside: Bits) -> int:
        """The total weight of a set."""
        return (inside & self.support).bit_count()  # type: ignore[no-any-return]

    def at(self, index: int) -> int:
        return int(bits.has(self.support, index))

    def restrict(self, inside: Bits) -> Weights:
        return Weights(self.size, self.support & inside)

    def items(self) -> Iterable[tuple[int, int]]:
        """Each index of the support with its weight, in ascending order."""
        return ((index, 1) for index in bits.indices(self.support, self.size))


class _Few(Weights):
    __slots__ = ("_pairs",)

    def __init__(self, size: int, support: int, pairs: Sequence[tuple[int, int]]) -> None:
        self.size, self.support, self._pairs = size, support, pairs

    def of(self, inside: int) -> int:
        inside &= self.support
        total = 0
        for point, weight in self._pairs:
            if point & inside:
                total += weight
        return total

    def at(self, index: int) -> int:
        return self.of(1 << index)

    def restrict(self, inside: int) -> Weights:
        return _Few(self.size, self.support & inside, self._pairs)

    def items(self) -> Iterable[tuple[int, int]]:
        return ((p.bit_length() - 1, weight) for p, weight in self._pairs if p & self.support)


class _Many(Weights):
    __slots__ = ("_indices", "_values")

    def __init__(self, size: int, support: Bits, indices: Array, values: Array) -> None:
        self.size, self.support, self._indices, self._values = size, support, indices, values

    def _chosen(self, inside: Bits) -> Array:
        mask = bits.to_mask(inside, self.size)
        return mask if len(self._indices) == self.size else mask[self._indices]

    def of(self, inside: Bits) -> int:
        chosen = self._chosen(inside & self.support)
        if self._values.dtype == object:
            return int(self._values[chosen].sum())
        return int(np.einsum("i,i", self._values, chosen))  # no branch per point, unlike a mask

    def at(self, index: int) -> int:
        if not bits.has(self.support, index):
            return 0
        return int(self._values[self._indices.searchsorted(index)])

    def restrict(self, inside: Bits) -> Weights:
        return _Many(self.size, self.support & inside, self._indices, self._values)

    def items(self) -> Iterable[tuple[int, int]]:
        chosen = self._chosen(self.support)
        return zip(self._indices[chosen].tolist(), self._values[chosen].tolist(), strict=True)


def from_pairs(size: int, pairs: Iterable[tuple[int, int]]) -> Weights:
    """From (index, weight) with weights ≥ 0, in any order. Repeated indices add up."""
    totals: dict[int, int] = {}
    for index, weight in pairs:
        if weight:
            totals[index] = totals.get(index, 0) + weight
    indices = sorted(totals)
    if len(indices) <= _FEW and size <= bits.INT_POINTS:
        table = [(1 << index, totals[index]) for index in indices]
        return _Few(size, bits.from_indices(indices, size), table)
    values = np.array([totals[index] for index in indices], object)
    return from_arrays(size, np.array(indices, np.intp), values)


def from_arrays(size: int, indices: Array, values: Array) -> Weights:
    """From ascending indices and their positive weights. It takes both arrays over."""
    support = bits.from_indices(indices, size)
    largest = int(values.max(initial=1))
    if largest == 1:
        return Weights(size, support)
    fits = largest * len(values) < 2**63
    return _Many(size, support, indices, values.astype(np.int64 if fits else object, copy=False))
