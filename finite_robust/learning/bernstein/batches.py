"""Many simplices on which one polynomial holds, halved together in arrays."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import floor

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.learning.bernstein.basis import UNIT, bytes_of, split_steps
from finite_robust.learning.bernstein.piecewise import Piecewise
from finite_robust.learning.bernstein.simplices import Simplex

_ENTRIES = 2**18
"""The most coefficients of a batch, so that it fits the processor's cache."""
_FEW_EXACT = 2**10
_DEEP = 10
"""A full batch that is so many halvings deep is worth loading numba for."""
_STEPS_AT_ONCE = 2**26


@dataclass(slots=True, eq=False)
class CellBatch:
    """Parts of a `Cell` that no plane crosses. It has the same fields, with a column per part."""

    function: Piecewise
    simplex: Simplex
    values: Array
    unit: int
    error: int
    paths: Array
    """For each part, how it comes from the simplex: i·size + j halves the edge ij and drops vᵢ."""
    tops: Array = field(init=False)
    upper: Fraction = field(init=False)

    def __post_init__(self) -> None:
        self.tops = self.values.max(axis=0)
        self.upper = Fraction(int(self.tops.max()), self.unit)

    def memory(self) -> int:
        return bytes_of(self.values, self.unit) + self.paths.nbytes

    def best_corner(self) -> tuple[Fraction, int]:
        corners = self.values[self.function.basis.corners]
        return Fraction(int(corners.max()) - self.error, self.unit), int(corners.argmax())

    def approach(self, corner: int) -> Iterator[list[int]]:
        vertex, part = divmod(corner, len(self.paths))
        simplex = self.simplex
        for step in self.paths[part].tolist():
            i, j = divmod(step, self.function.basis.size)
            simplex = simplex.split(i, j, 1, 1)[0]
        return simplex.approach(vertex)

    def parts(self, bar: Fraction, exact: bool) -> list[CellBatch]:
        """The halves of the parts above the bar, and the highest of the others as it is.

        No corner may be above the bar. Unless `exact`, many exact coefficients are rounded up.
        """
        is_high = self.tops > floor(bar * self.unit)
        is_large = 2 * self.values.size > _ENTRIES and self.paths.shape[1] >= _DEEP
        if is_large and len(self.paths) > 1 and self.values.dtype != object:
            return self._depth_first(bar)
        low = np.flatnonzero(~is_high)
        kept = [self._some(low[[self.tops[low].argmax()]])] if len(low) else []
        if not is_high.any():
            return kept
        halves = self._halved(np.flatnonzero(is_high))
        if not exact and halves.values.dtype == object and halves.values.size > _FEW_EXACT:
            values = (-(-halves.values * UNIT // halves.unit)).astype(np.int64)
            halves = replace(halves, values=values, unit=UNIT, error=1)
        count = min(-(-halves.values.size // _ENTRIES), len(halves.paths))
        if count == 1:
            return [*kept, halves]
        return [*kept, *map(halves._some, np.array_split(halves.tops.argsort(), count))]

    def _depth_first(self, bar: Fraction) -> list[CellBatch]:
        """A bound on the parts that soon fall to the bar, the halves of the next, and the rest."""
        from finite_robust.learning.bernstein.halving_loops import settle

        basis, values = self.function.basis, np.ascontiguousarray(self.values)
        most = _STEPS_AT_ONCE // split_steps(len(values), basis.size, basis.degree)
        rows = basis.table, *basis.neighbors
        done, top = settle(values, floor(bar * self.unit), most, rows)
        # As an error of 1 leaves nothing of the value, it raises only the upper bound.
        bound = replace(
            self._some(np.arange(1)), values=np.full((len(values), 1), top), error=self.unit
        )
        left = np.arange(done, len(self.paths))
        halves = self._some(left[:1]).parts(bar, False) if len(left) else []
        return [bound, *halves, *([self._some(left[1:])] if len(left) > 1 else [])]

    def _some(self, parts: Array) -> CellBatch:
        return replace(self, values=self.values.take(parts, axis=1), paths=self.paths[parts])

    def _halved(self, parts: Array) -> CellBatch:
        basis, edges = self.function.basis, self._edges(parts)
        values, unit, error = basis.prepared(self.values, self.unit, self.error, 2)
        columns, parents, steps = list[Array](), [], []
        for edge in np.unique(edges).tolist():
            some, (i, j) = parts[edges == edge], divmod(edge, basis.size)
            columns += basis.split(values.take(some, axis=1), i, j, 1, 1)
            parents += [some, some]
            steps.append(np.repeat(np.array([edge, j * basis.size + i], np.int32), len(some)))
        paths = np.column_stack([self.paths[np.concatenate(parents)], np.concatenate(steps)])
        return CellBatch(self.function, self.simplex, np.hstack(columns), unit, error, paths)

    def _edges(self, parts: Array) -> Array:
        """For each part, the edge along which its highest coefficient stands out most.

        So no edge is halved along which the polynomial is constant.
        """
        basis = self.function.basis
        peaks = (self.values == self.tops).argmax(axis=0)[parts]
        i, j = np.triu_indices(basis.size, 1)
        rows, columns = peaks[:, None], parts[:, None]
        bends = 2 * self.tops[columns]
        for source, target in ((i, j), (j, i)):
            bends = bends - self.values[basis.moved(rows, source, target), columns]
        counts = basis.table[peaks].astype(object if bends.dtype == object else float)
        chosen = ((bends + 1) * counts[:, i] * counts[:, j]).argmax(axis=1)
        return np.asarray((i * basis.size + j)[chosen])
