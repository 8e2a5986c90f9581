"""Immutable boolean matrices, bit-packed or as sparse rows. Arrays must not be written to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import TypeAlias

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.relation import Matrix
from finite_robust.size_limits import within

SMALL = 2**18
"""A matrix of up to this many entries is always packed, and needs neither scipy nor numba."""
BLOCK = 2**24
"""The entries that are worked on at a time, where all at once would take too much memory."""
_INDEX_BITS = 32


class Packed:
    """Entry (i, j) is the bit j % 64 of `words[i, j // 64]`. Bits past the width are 0."""

    __slots__ = ("height", "width", "words")

    def __init__(self, words: Array, width: int) -> None:
        self.words, self.height, self.width = words, len(words), width

    def packed(self) -> Packed:
        return self

    def csr(self) -> Matrix:
        from scipy.sparse import csr_array, vstack

        parts = [csr_array(self.take(rows).mask()) for rows in blocks(self.height, self.width)]
        return vstack(parts, format="csr") if parts else csr_array(self.mask())

    def mask(self) -> Array:
        octets = self.words.view(np.uint8)
        return np.unpackbits(octets, axis=1, count=self.width, bitorder="little").view(np.bool_)

    def count(self) -> int:
        return int(np.bitwise_count(self.words).sum())

    def row(self, index: int) -> Bits:
        return bits.from_words(self.words[index].copy(), self.width)

    def column(self, index: int) -> Array:
        return np.asarray(self.words.view(np.uint8)[:, index >> 3] >> (index & 7) & 1, np.bool_)

    def column_counts(self) -> Array:
        if self.height * self.width <= SMALL:
            return np.asarray(self.mask().sum(axis=0))
        from finite_robust.kernels.class_loops import count_columns

        counts = np.zeros((1, self.width), np.uint32)
        count_columns(self.words, np.arange(self.height), np.array([0, self.height]), counts)
        return counts.ravel().astype(np.int64)

    def take(self, rows: Array | Sequence[int] | slice) -> Packed:
        return Packed(np.ascontiguousarray(self.words[rows]), self.width)

    def transpose(self) -> Packed:
        if self.height * self.width <= SMALL:
            return Packed(bits.pack(self.mask().T), self.height)
        from finite_robust.kernels.class_loops import transpose

        words = np.empty((self.width, bits.word_count(self.height)), np.uint64)
        transpose(self.words, words)
        return Packed(words, self.height)

    def keys(self) -> Iterable[bytes]:
        """A value for each row, which is equal for equal rows."""
        return self.words.view(f"V{8 * self.words.shape[1]}").ravel().tolist()  # type: ignore[no-any-return]

    def matches(self, row: Bits) -> Array:
        """Which rows equal this one."""
        return np.asarray((self.words == bits.to_words(row, self.width)).all(axis=1))


class SparseRows:
    """The same for a canonical CSR matrix."""

    __slots__ = ("_matrix", "height", "width")

    def __init__(self, matrix: Matrix) -> None:
        self._matrix = matrix
        self.height, self.width = map(int, matrix.shape)

    def packed(self) -> Packed:
        words = zeros(self.height, self.width).words
        starts, columns = self._matrix.indptr, self._matrix.indices
        places = np.repeat(np.arange(self.height) * words.shape[1], np.diff(starts))
        ones = np.uint64(1) << (columns & 63).astype(np.uint64)
        np.add.at(words.ravel(), places + (columns >> 6), ones)
        return Packed(words, self.width)

    def csr(self) -> Matrix:
        return self._matrix

    def count(self) -> int:
        return int(self._matrix.nnz)

    def row(self, index: int) -> Bits:
        low, high = self._matrix.indptr[index : index + 2]
        return bits.from_indices(self._matrix.indices[low:high], self.width)

    def column(self, index: int) -> Array:
        return np.asarray(self._matrix[:, [index]].toarray()[:, 0])

    def column_counts(self) -> Array:
        return np.bincount(self._matrix.indices, minlength=self.width)

    def take(self, rows: Array | Sequence[int] | slice) -> BitMatrix:
        return from_csr(self._matrix[np.arange(self.height)[rows]])

    def transpose(self) -> SparseRows:
        return SparseRows(self._matrix.T.tocsr())

    def keys(self) -> Iterable[bytes]:
        columns = self._matrix.indices
        octets, step = columns.tobytes(), columns.itemsize
        return (octets[a * step : b * step] for a, b in pairwise(self._matrix.indptr.tolist()))

    def matches(self, row: Bits) -> Array:
        shared = self._matrix @ bits.to_mask(row, self.width).astype(np.int64)
        return np.asarray((shared == row.bit_count()) & (shared == np.diff(self._matrix.indptr)))


BitMatrix: TypeAlias = Packed | SparseRows
Listed = SparseRows  # its name in the pickles of versions 0.1 and 0.2.0


def check_entries(height: int, width: int) -> None:
    within("entries", height * width, "as a table of members × points, this class has")


def blocks(height: int, width: int) -> list[slice]:
    """The rows in groups of about `BLOCK` entries, and of a multiple of 64 rows if any fits."""
    step = BLOCK // width // 64 * 64 or BLOCK // width or 1
    return [slice(low, min(low + step, height)) for low in range(0, height, step)]


def zeros(height: int, width: int) -> Packed:
    check_entries(height, width)
    return Packed(np.zeros((height, bits.word_count(width)), np.uint64), width)


def _suits_listing(height: int, width: int, count: int) -> bool:
    return height * width > max(SMALL, _INDEX_BITS * (count + height))


def blank(height: int, width: int) -> BitMatrix:
    """No entry is set."""
    if not _suits_listing(height, width, 0):
        return zeros(height, width)
    from scipy.sparse import csr_array

    return SparseRows(csr_array((height, width), dtype=np.bool_))


def from_csr(matrix: Matrix) -> BitMatrix:
    """Take over a canonical CSR matrix, in the form that needs less memory."""
    listed = SparseRows(matrix)
    return listed if _suits_listing(listed.height, listed.width, matrix.nnz) else listed.packed()


def from_mask(mask: Array) -> Packed:
    return Packed(bits.pack(mask), mask.shape[1])


def stack(parts: Sequence[BitMatrix]) -> BitMatrix:
    """The rows of each part in turn."""
    height, width = sum(part.height for part in parts), parts[0].width
    listed = any(isinstance(part, SparseRows) for part in parts)
    if listed and _suits_listing(height, width, sum(part.count() for part in parts)):
        from scipy.sparse import vstack

        return SparseRows(vstack([part.csr() for part in parts], format="csr"))
    check_entries(height, width)
    return Packed(np.concatenate([part.packed().words for part in parts]), width)


def outside(parts: Iterable[BitMatrix], height: int, width: int) -> Packed:
    """The entries that none of these disjoint matrices has."""
    taken = [part.packed().words for part in parts] or [zeros(height, width).words]
    words = ~reduce(or_, taken)
    words[:, -1] &= ~np.uint64(0) >> np.uint64(-width % 64)
    return Packed(words, width)


def equal(left: BitMatrix, right: BitMatrix) -> bool:
    """For two matrices of one shape."""
    if isinstance(left, Packed) and isinstance(right, Packed):
        return np.array_equal(left.words, right.words)
    return left.count() == right.count() and not (left.csr() > right.csr()).nnz


def row_ints(matrix: BitMatrix) -> list[int]:
    return [int.from_bytes(row, "little") for row in matrix.packed().keys()]  # noqa: SIM118


def first_rows(parts: Sequence[BitMatrix]) -> list[int]:
    """Where each distinct row first occurs, with the matrices read side by side."""
    keys = parts[0].keys() if len(parts) == 1 else zip(*(p.keys() for p in parts), strict=True)
    places: dict[object, int] = {}
    for index, key in enumerate(keys):
        places.setdefault(key, index)
    return list(places.values())
