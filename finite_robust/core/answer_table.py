"""How a class is stored: a table of answers, members × points, as boolean matrices."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from finite_robust.core.labels import ABSTAIN, in_order
from finite_robust.kernels import bit_matrix
from finite_robust.kernels.bit_matrix import BitMatrix
from finite_robust.kernels.bits import Array


@dataclass(frozen=True, eq=False, slots=True)
class AnswerTable:
    """`stored[y]` marks the entries with the answer y, and every other entry is `rest`.

    So two labels cost one matrix. Any answer, ⊥ included, may be stored or be the rest, and may
    be on no entry. A sparse table is one whose stored matrices are `SparseRows`.
    """

    height: int
    width: int
    stored: dict[Hashable, BitMatrix]
    rest: Hashable

    def matrix(self, answer: Hashable) -> BitMatrix:
        """The entries with this answer. That of `rest` is built, and is always packed."""
        if answer in self.stored:
            return self.stored[answer]
        if answer == self.rest:
            return bit_matrix.outside(self.stored.values(), self.height, self.width)
        return bit_matrix.blank(self.height, self.width)

    def named(self) -> tuple[Hashable, ...]:
        """The labels that it has a place for, sorted."""
        return in_order([y for y in (self.rest, *self.stored) if y is not ABSTAIN])

    def counts(self) -> dict[Hashable, int]:
        """The number of entries with each answer."""
        counts = {answer: matrix.count() for answer, matrix in self.stored.items()}
        return counts | {self.rest: self.height * self.width - sum(counts.values())}

    def _each(self, height: int, width: int, f: Callable[[BitMatrix], BitMatrix]) -> AnswerTable:
        return AnswerTable(height, width, {y: f(M) for y, M in self.stored.items()}, self.rest)

    def take(self, rows: Array | Sequence[int] | slice) -> AnswerTable:
        height = len(range(self.height)[rows] if isinstance(rows, slice) else rows)
        return self._each(height, self.width, lambda matrix: matrix.take(rows))

    def transpose(self) -> AnswerTable:
        return self._each(self.width, self.height, lambda matrix: matrix.transpose())

    def packed(self) -> AnswerTable:
        return self._each(self.height, self.width, lambda matrix: matrix.packed())

    def distinct(self) -> AnswerTable:
        """Each row in its first place only."""
        if self.height < 2:
            return self
        rows = bit_matrix.first_rows(list(self.stored.values())) if self.stored else [0]
        return self if len(rows) == self.height else self.take(rows)

    def equals(self, other: AnswerTable) -> bool:
        if (self.height, self.width) != (other.height, other.width):
            return False
        if self.rest != other.rest:  # row blocks, as the matrix of a rest is dense
            pieces = bit_matrix.blocks(self.height, self.width)
            return all(self.take(rows)._agrees(other.take(rows)) for rows in pieces)
        return self._agrees(other)

    def _agrees(self, other: AnswerTable) -> bool:
        answers = {*self.stored, *other.stored, other.rest} - {self.rest}
        return all(bit_matrix.equal(self.matrix(y), other.matrix(y)) for y in answers)


def joined(tables: Sequence[AnswerTable]) -> AnswerTable:
    """The rows of one or more tables in turn."""
    rest = max(tables, key=lambda table: table.height).rest
    answers = dict.fromkeys(y for table in tables for y in (table.rest, *table.stored) if y != rest)
    stored = {y: bit_matrix.stack([table.matrix(y) for table in tables]) for y in answers}
    return AnswerTable(sum(table.height for table in tables), tables[0].width, stored, rest)
