"""Whole-number weights of any size on the indices 0..n−1."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import chain, compress, count
from operator import mul, or_
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import FEW, Array, Bits, loops

_PLANE_BITS = 128
"""The most memory to spend on the weights' binary digits, in bits per point of the support."""
_Planes: TypeAlias = Array | list[Bits] | None
"""The set of each binary digit. An array of them is for numba."""


class Levels(NamedTuple):
    """Weights as a sum of layers: `weights[g]` on each of `indices[starts[g]:starts[g + 1]]`.

    No layer is empty, and layers may overlap.
    """

    weights: list[int]
    indices: Array
    starts: Array


class Weights:
    """Weight 1 on each index of `support`. The subclasses give other weights.

    A restriction shares the table of weights and narrows only the support, so conditioning costs
    one intersection.
    """

    __slots__ = ("size", "support")
    support: Any

    def __init__(self, size: int, support: Bits) -> None:
        self.size = size
        self.support = support

    def of(self, inside: Any) -> int:
        """The total weight of a set."""
        if type(inside) is int:
            return (inside & self.support).bit_count()  # type: ignore[no-any-return]
        return loops().count_shared(inside.array, self.support.array)  # type: ignore[no-any-return]

    def at(self, index: int) -> int:
        return int(bits.has(self.support, index))

    def restrict(self, inside: Bits) -> Weights:
        return Weights(self.size, self.support & inside)

    def plus(self, others: Sequence[Weights]) -> Weights:
        return added(self.size, [self, *others])

    def has_shares_of(self, other: Weights, total: int, other_total: int) -> bool:
        """Whether the two, which have one support, are equal once divided by their totals."""
        pairs = zip(self.items(), other.items(), strict=True)
        return all(mine * other_total == theirs * total for (_, mine), (_, theirs) in pairs)

    def items(self) -> Iterable[tuple[int, int]]:
        """Each index of the support with its weight, in ascending order."""
        return ((index, 1) for index in bits.indices(self.support, self.size))

    def values(self) -> Array:
        """The weights alone, as int64 or objects. The result must not be written to."""
        return np.broadcast_to(np.int64(1), self.support.bit_count())

    def levels(self) -> Levels:
        """The same in few layers. The support must not be empty."""
        indices = bits.to_indices(self.support, self.size)
        return Levels([1], indices, np.array([0, len(indices)]))


class _Few(Weights):
    __slots__ = ("_pairs",)
    support: int

    def __init__(self, size: int, support: Any, pairs: Sequence[tuple[int, int]]) -> None:
        self.size, self.support, self._pairs = size, support, pairs

    def of(self, inside: Any) -> int:
        inside &= self.support
        total = 0
        for point, weight in self._pairs:
            if point & inside:
                total += weight
        return total

    def at(self, index: int) -> int:
        return self.of(1 << index)

    def restrict(self, inside: Any) -> Weights:
        return _Few(self.size, self.support & inside, self._pairs)

    def items(self) -> Iterable[tuple[int, int]]:
        return ((p.bit_length() - 1, weight) for p, weight in self._pairs if p & self.support)

    def values(self) -> Array:
        listed = [weight for _, weight in self.items()]
        return np.array(listed, np.int64 if sum(listed) < 2**63 else object)

    def levels(self) -> Levels:
        indices, weights = zip(*self.items(), strict=True)
        return Levels(list(weights), np.array(indices), np.arange(len(indices) + 1))


class _Many(Weights):
    __slots__ = ("_indices", "_planes", "_values")

    def __init__(self, size: int, support: Bits, indices: Array, values: Array, planes: _Planes):
        self.size, self.support, self._indices, self._values = size, support, indices, values
        if isinstance(planes, np.ndarray) and (size <= bits.INT_POINTS or values.dtype == object):
            planes = bits.unstack(planes, size)  # numba needs long sets, and sums that fit 64 bits
        self._planes = planes

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """In a pickle of version 0.1 the planes are always an array."""
        for name, value in state[1].items():
            setattr(self, name, value)
        _Many.__init__(self, self.size, self.support, self._indices, self._values, self._planes)

    def _chosen(self, inside: Bits) -> Array:
        return bits.holds(inside, self._indices, self.size)

    def of(self, inside: Any) -> int:
        if type(self._planes) is np.ndarray:
            return loops().weigh(self._planes, self.support.array, inside.array)  # type: ignore[no-any-return]
        inside = inside & self.support
        if isinstance(self._planes, list):
            return sum([(plane & inside).bit_count() << k for k, plane in enumerate(self._planes)])
        if self._values.dtype == object:
            return int(self._values[self._chosen(inside)].sum())
        return int(self._values @ self._chosen(inside))  # no branch per point, unlike a mask

    def at(self, index: int) -> int:
        if not bits.has(self.support, index):
            return 0
        return int(self._values[self._indices.searchsorted(index)])

    def restrict(self, inside: Bits) -> Weights:
        return _Many(self.size, self.support & inside, self._indices, self._values, self._planes)

    def items(self) -> Iterable[tuple[int, int]]:
        places = np.flatnonzero(self._chosen(self.support))
        for start in range(0, len(places), bits.BLOCK):
            block = places[start : start + bits.BLOCK]
            yield from zip(self._indices[block].tolist(), self._values[block].tolist(), strict=True)

    def values(self) -> Array:
        return self._values.compress(self._chosen(self.support))

    def levels(self) -> Levels:
        chosen = self._chosen(self.support)
        indices, values = self._indices[chosen].astype(np.intp), self._values[chosen]
        digits = int(values.max()).bit_length()
        if values.dtype != object:
            table, codes = np.unique(values, return_inverse=True)
            if _are_few(len(table), digits, len(values)):
                return _grouped(indices, codes, table.tolist())
        planes = enumerate(bits.unstack(_planes(self.size, indices, values, digits), self.size))
        layers = {1 << k: bits.to_indices(plane, self.size) for k, plane in planes if plane}
        starts = np.cumsum([0, *map(len, layers.values())])
        return Levels(list(layers), np.concatenate(list(layers.values())), starts)


class _Coded(_Many):
    """Long weights with few distinct values, as boosting makes them."""

    __slots__ = ("_codes", "_table")

    def __init__(
        self,
        size: int,
        support: Bits,
        indices: Array,
        values: Array,
        codes: Array,
        table: list[int],
    ) -> None:
        super().__init__(size, support, indices, values, None)
        self._codes, self._table = codes, table

    def of(self, inside: Bits) -> int:
        counts = np.bincount(self._codes.compress(self._chosen(inside & self.support)))
        return sum(map(mul, counts.tolist(), self._table))

    def restrict(self, inside: Bits) -> Weights:
        support = self.support & inside
        return _Coded(self.size, support, self._indices, self._values, self._codes, self._table)

    def levels(self) -> Levels:
        places = np.flatnonzero(self._chosen(self.support))
        return _grouped(self._indices[places], self._codes[places], self._table)


def _are_few(distinct: int, digits: int, indices: int) -> bool:
    """Whether a layer for each distinct weight is cheaper than one for each binary digit."""
    return distinct <= 2 * digits + indices // 256


def _grouped(indices: Array, codes: Array, table: list[int]) -> Levels:
    sizes = np.bincount(codes)
    order = codes.astype(np.min_scalar_type(len(table))).argsort(kind="stable")  # a radix sort
    starts = np.append(0, sizes[sizes > 0].cumsum())
    return Levels(list(compress(table, sizes.tolist())), indices[order].astype(np.intp), starts)


def _planes(size: int, indices: Array, values: Array, digits: int) -> Array:
    """Row k is the set of indices whose weight has the binary digit k, as words."""
    planes, octets = [], np.zeros(size, np.uint8)
    for low in range(0, digits, 8):
        octets[indices] = values >> low & 255
        planes += [bits.pack(octets & (1 << k)) for k in range(min(8, digits - low))]
    return np.array(planes)


def from_pairs(size: int, pairs: Iterable[tuple[int, int]]) -> Weights:
    """From (index, weight), in any order. Repeated indices add up, to at least 0."""
    totals: dict[int, int] = {}
    for index, weight in pairs:
        totals[index] = totals.get(index, 0) + weight
    indices = sorted(filter(totals.__getitem__, totals))
    if len(indices) <= FEW and size <= bits.INT_POINTS:
        table = [(1 << index, totals[index]) for index in indices]
        return _Few(size, bits.from_indices(indices, size), table)
    values = np.array([totals[index] for index in indices], object)
    return from_arrays(size, np.array(indices, np.intp), values)


def from_list(values: list[int]) -> Weights:
    """From a weight ≥ 0 for each index."""
    if len(values) <= FEW:
        return from_pairs(len(values), enumerate(values))
    array = np.array(values, np.int64 if max(values) < 2**63 else object)
    indices = np.flatnonzero(array)
    return from_arrays(len(values), indices, array[indices])


def from_repeats(size: int, indices: Array, values: Array) -> Weights:
    """`from_pairs` for two arrays. The type of `values` must hold their sum."""
    if len(indices) <= FEW:
        return from_pairs(size, zip(indices.tolist(), values.tolist(), strict=True))
    distinct, places = np.unique(indices, return_inverse=True)
    sums = np.zeros(len(distinct), values.dtype)
    np.add.at(sums, places, values)
    positive = np.flatnonzero(sums)
    return from_arrays(size, distinct[positive], sums[positive])


def added(size: int, parts: Sequence[Weights]) -> Weights:
    """The sum, index by index."""
    support = reduce(or_, [part.support for part in parts])
    points = support.bit_count()
    if points <= FEW:
        return from_pairs(size, chain.from_iterable(part.items() for part in parts))
    total = sum(part.of(support) for part in parts)
    if total == points:
        return Weights(size, support)
    kind = np.int64 if total < 2**63 else object
    indices = np.concatenate([bits.to_indices(part.support, size) for part in parts])
    return from_repeats(size, indices, np.concatenate([p.values().astype(kind) for p in parts]))


def from_arrays(size: int, indices: Array, values: Array) -> Weights:
    """From ascending indices and their positive weights. It takes both arrays over."""
    support = bits.from_indices(indices, size)
    largest = int(values.max(initial=1))
    if largest == 1:
        return Weights(size, support)
    values = values.astype(np.int64 if largest * len(values) < 2**63 else object, copy=False)
    digits = largest.bit_length()
    if values.dtype == object:
        places: defaultdict[int, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(places.__getitem__, values.tolist()), np.intp, len(values))
        if _are_few(len(places), digits, len(values)):
            return from_codes(size, indices, codes, list(places))
    # Counting bits weighs 64 points a step, but takes a step for each digit, on the whole space.
    dense = digits * size <= _PLANE_BITS * len(values)
    planes = _planes(size, indices, values, digits) if dense else None
    return _Many(size, support, indices, values, planes)


def from_codes(size: int, indices: Array, codes: Array, table: list[int]) -> Weights:
    """The positive weight `table[codes[i]]` on each of the ascending `indices[i]`."""
    values = np.array(table, object)[codes]
    return _Coded(size, bits.from_indices(indices, size), indices, values, codes, table)
