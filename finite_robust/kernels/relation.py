"""What every representation of a relation on the indices 0..n−1 can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix: TypeAlias = "csr_array[np.bool_]"
"""Canonical CSR: sorted rows, no duplicates and no stored False. It must not be written to."""


class Relation(ABC):
    """An immutable relation. The row of x is the set U(x)."""

    __slots__ = ("size",)
    size: int

    @abstractmethod
    def boxes(self, sets: Sequence[Bits]) -> list[Bits]:
        """For each set, the x whose row lies inside it."""

    @abstractmethod
    def image(self, sources: Bits) -> Bits:
        """The union of the rows of `sources`."""

    @abstractmethod
    def fold(self, values: Array, operation: np.ufunc) -> Array:
        """For each x, `np.minimum` or `np.bitwise_and` of the unsigned values on its row.

        An empty row gives all ones. `values` has one value per index, or a row of 64-bit words.
        """

    @abstractmethod
    def inverse(self) -> Relation:
        """The relation with every edge reversed."""

    @abstractmethod
    def matrix(self) -> Matrix:
        """Every edge, or `TooLargeError`."""

    @abstractmethod
    def recipe(self) -> Hashable:
        """A cheap description. Relations with equal recipes are equal."""

    def row(self, index: int) -> Bits:
        return self.image(bits.from_indices([index], self.size))

    def short_row(self, index: int, most: int) -> Sequence[int] | None:
        """The row's indices in ascending order, or None if it has more than `most`.

        On a large space it costs what it lists, where `row` costs a bit for each point.
        """
        row = self.row(index)
        return None if row.bit_count() > most else list(bits.indices(row, self.size))

    def is_reflexive(self) -> bool:
        return bool(self.matrix().diagonal().all())

    def fingerprint(self) -> Hashable:
        """A few rows, so that it does not depend on the representation."""
        return self._probes()

    def _probes(self) -> tuple[Bits, ...]:
        return tuple(self.row(index) for index in (0, self.size // 2, self.size - 1))

    def surely_covers(self, other: Relation) -> bool:
        """True only if every edge of `other` is ours. It goes by how the two were made."""
        return self.recipe() == other.recipe()

    def within(self, other: Relation) -> bool:
        if other.surely_covers(self):
            return True
        rows = zip(self._probes(), other._probes(), strict=True)
        if any(mine & theirs != mine for mine, theirs in rows):
            return False
        return not (self.matrix() > other.matrix()).nnz

    def equals(self, other: Relation) -> bool:
        if self.surely_covers(other) and other.surely_covers(self):
            return True
        if self.fingerprint() != other.fingerprint():
            return False
        mine, theirs = self.matrix(), other.matrix()
        return np.array_equal(mine.indptr, theirs.indptr) and np.array_equal(
            mine.indices, theirs.indices
        )


def all_ones(values: Array) -> np.generic:
    """The neutral element of `Relation.fold`."""
    return ~values.dtype.type(0)  # type: ignore[no-any-return]
