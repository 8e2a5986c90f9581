"""A simplex with the Bernstein coefficients of a piecewise polynomial on it."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.learning.worst_case.piecewise import Piecewise
from finite_robust.learning.worst_case.simplices import Simplex, Split


@dataclass(slots=True, eq=False)
class Cell:
    """`upper` bounds the function on the simplex, boundary included."""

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
    plane: int = 0
    """The plane, as a mask, along which the last split was."""
    peak: int = field(init=False)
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
        totals = np.einsum("ij->i", values)  # several times faster than `sum` on short rows
        self.peak = int(totals.argmax())
        self.upper = Fraction(int(totals[self.peak]), self.unit)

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
        """About how many bytes it keeps."""
        entry = 40 + self.unit.bit_length() // 8 if self.values.dtype == object else 8
        return 1500 + entry * self.values.size

    def best_corner(self) -> tuple[Fraction, int]:
        """A vertex, and at most the function's limit there from inside: (the value, its index)."""
        rows = self.values.take(self.function.basis.corners, axis=0).tolist()
        limits = [
            sure + sum([x for x, piece in zip(rest, self.pieces, strict=True) if piece & v.over])
            for (sure, *rest), v in zip(rows, self.simplex.vertices, strict=True)
        ]
        best = max(limits)
        return Fraction(best - self.error, self.unit), limits.index(best)

    def parts(self) -> list[Cell]:
        """Smaller cells that have the same supremum together.

        Cutting comes before halving, or pieces that exclude each other might be added up forever.
        """
        if self.folds:
            return self._split(self.folds[0], 0)[1:]
        if not self.pieces:
            return self._split(self._halving(), 0)
        plane = self.plane & self.simplex.crossing
        # Finish with one plane first: a cut along another can move a vertex off it.
        if not any(piece & plane for piece in self.pieces):
            plane = self.pieces[self.values[self.peak, 1:].argmax()] & self.simplex.crossing
        place = plane.bit_length() - 1
        return self._split(self.simplex.cut(place), 1 << place)

    def _split(self, split: Split, plane: int) -> list[Cell]:
        basis, values, unit, error = self.function.basis, self.values, self.unit, self.error
        if values.dtype == object:
            factor = (split[2] + split[3]) ** basis.degree
            values, unit = values * factor, unit * factor
        else:
            error += basis.degree * values.shape[1]
        return [
            Cell(self.function, simplex, self.pieces, part, unit, error, self.folds[1:], plane)
            for simplex, part in zip(
                self.simplex.split(*split), basis.split(values, *split), strict=True
            )
        ]

    def _halving(self) -> Split:
        """The middle of the edge along which the peak stands out most. The peak is no corner.

        So no edge is halved along which the function is constant.
        """
        basis, peak, values = self.function.basis, self.peak, self.values[:, 0]
        counts = basis.counts[peak]

        def bend(edge: tuple[int, int]) -> int:
            i, j = edge
            beside = values[basis.moved(peak, i, j)] + values[basis.moved(peak, j, i)]
            return counts[i] * counts[j] * int(2 * values[peak] - beside)

        i, j = max(combinations([n for n, count in enumerate(counts) if count], 2), key=bend)
        return i, j, 1, 1
