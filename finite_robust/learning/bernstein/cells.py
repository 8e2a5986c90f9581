"""A simplex with the Bernstein coefficients of a piecewise polynomial on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from operator import add, or_

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.learning.bernstein.basis import bytes_of
from finite_robust.learning.bernstein.batches import CellBatch
from finite_robust.learning.bernstein.piecewise import Piecewise
from finite_robust.learning.bernstein.simplices import Simplex, Split


@dataclass(slots=True, eq=False)
class Cell:
    """`upper` bounds the function at the points of the simplex that lie on the stated sides.

    Nowhere on the simplex do its pieces add up to more than the function.
    """

    function: Piecewise
    simplex: Simplex
    pieces: list[int]
    """Those that hold a part of the interior, and perhaps not all of it."""
    values: Array
    """A column for the sum of the pieces that hold all the interior, and one for each of those."""
    unit: int
    """What stands for 1."""
    error: int
    """Rounding has added at most this to the sum of any row."""
    folds: list[Split]
    """The splits still to make whose first part is, by symmetry, not needed."""
    above: int = 0
    """The last plane, as a mask, that the points of this case are above."""
    below: int = 0
    """The planes that they are not above."""
    upper: Fraction = field(init=False)

    def __post_init__(self) -> None:
        values, unsettled = self.values, []
        for column, piece in enumerate(self.pieces, 1):
            if piece & self.simplex.cleared:
                values[:, 0] += values[:, column]
            elif piece & self.simplex.crossing:
                unsettled.append(column)
        if len(unsettled) < len(self.pieces):
            self.values = values = values.take([0, *unsettled], axis=1)
            self.pieces = [self.pieces[column - 1] for column in unsettled]
        totals = reduce(add, values.T)  # several times faster than `sum` on short rows
        self.upper = Fraction(int(totals.max()), self.unit)

    @classmethod
    def whole(cls, function: Piecewise, exact: bool) -> Cell:
        """All distributions. Its folds lead to those that descend within each block."""
        values, unit = function.coefficients(exact)
        simplex = Simplex.standard(function.basis.size, function.planes)
        folds = [
            (i, j, mixed, 1)
            for block in function.blocks
            for mixed, (i, j) in enumerate(pairwise(block), 1)
        ]
        error = 0 if exact else len(function.pieces)
        values = np.insert(values, 0, 0, axis=1)
        return cls(function, simplex, function.pieces, values, unit, error, folds)

    def memory(self) -> int:
        return bytes_of(self.values, self.unit)

    def best_corner(self) -> tuple[Fraction, int]:
        """A vertex, and at most the function's limit there from inside: (the value, its index)."""
        rows = self.values.take(self.function.basis.corners, axis=0).tolist()
        limits = [
            sure + sum([x for x, piece in zip(rest, self.pieces, strict=True) if piece & v.over])
            for (sure, *rest), v in zip(rows, self.simplex.vertices, strict=True)
        ]
        best = max(limits)
        return Fraction(best - self.error, self.unit), limits.index(best)

    def approach(self, corner: int) -> Iterator[list[int]]:
        return self.simplex.approach(corner)

    def parts(self, bar: Fraction, exact: bool) -> Sequence[Cell | CellBatch]:
        """Smaller cells that have the same supremum together.

        Cutting comes before halving, or pieces that exclude each other might be added up forever.
        """
        if self.folds:
            return self._split(self.folds[0])[1:]
        if not self.pieces:
            path = np.zeros((1, 0), np.int32)
            batch = CellBatch(self.function, self.simplex, self.values, self.unit, self.error, path)
            return batch.parts(bar, exact)
        # Finish with one plane first: a cut along another can move a vertex off it.
        if self.above & self.simplex.crossing:
            return self._cut()
        planes = reduce(or_, self.pieces) & self.simplex.crossing
        plane = self.simplex.lowest(planes)
        return [self._below(plane), *self._above(plane, planes)._cut()]

    def _below(self, plane: int) -> Cell:
        """The case that the point is not above the plane.

        This needs no cut. Leaving the plane out changes nothing there, and elsewhere only lowers
        the function.
        """
        pieces = [piece & ~(1 << plane) for piece in self.pieces]
        return replace(
            self, pieces=pieces, values=self.values.copy(), below=self.below | 1 << plane
        )

    def _above(self, plane: int, planes: int) -> Cell:
        """The case that it is. The pieces that then hold it for certain share one column."""
        implied = self.simplex.implied(plane, planes)
        sure = [column for column, piece in enumerate(self.pieces, 1) if piece & implied]
        rest = [column for column, piece in enumerate(self.pieces, 1) if not piece & implied]
        values = self.values.take([0, *rest, sure[0]], axis=1)
        for column in sure[1:]:
            values[:, -1] += self.values[:, column]
        pieces = [*(self.pieces[column - 1] for column in rest), 1 << plane]
        return replace(self, pieces=pieces, values=values, above=1 << plane)

    def _cut(self) -> list[Cell]:
        return self._split(self.simplex.cut(self.above.bit_length() - 1))

    def _split(self, split: Split) -> list[Cell]:
        basis = self.function.basis
        values, unit, error = basis.prepared(self.values, self.unit, self.error, sum(split[2:]))
        error += (error - self.error) * len(self.pieces)  # each column is rounded
        folds, above, below = self.folds[1:], self.above, self.below
        halves = zip(self.simplex.split(*split), basis.split(values, *split), strict=True)
        return [
            Cell(self.function, simplex, self.pieces, part, unit, error, folds, above, below)
            for simplex, part in halves
            if not (above & ~simplex.touched or below & simplex.cleared)
        ]
