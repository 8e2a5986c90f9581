"""Branch and bound for the supremum of piecewise polynomials on simplices."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from time import monotonic

from finite_robust.formatting.progress import Progress
from finite_robust.learning.bernstein.basis import split_steps
from finite_robust.learning.bernstein.batches import CellBatch
from finite_robust.learning.bernstein.cells import Cell
from finite_robust.learning.bernstein.piecewise import Piecewise
from finite_robust.size_limits import ceiling

_FEW_STEPS = 4000
"""Up to here exact coefficients cost little more than rounded ones."""
_MEMORY = 2**28
"""Once the waiting cells take this many bytes, the search goes depth first."""
_STACK_PER_BRANCH = 600
"""The bytes that going depth first may take, for each branch of the limit."""


class SupremumSearch:
    """At all times, `floor` ≤ the supremum over all the functions ≤ `upper`.

    The aim is to bring the two within `tolerance`, or both to one side of `threshold`. A supremum
    equal to the threshold counts as below it.
    """

    def __init__(
        self, functions: Sequence[Piecewise], tolerance: Fraction, threshold: Fraction | None = None
    ) -> None:
        self._functions, self._tolerance, self._threshold = functions, tolerance, threshold
        self._slack = tolerance / 10  # left for the step from a limit to a point near it
        self.floor, self.upper = Fraction(0), Fraction(1)
        self.is_full = False
        """Whether it stopped for lack of memory."""
        self._best: tuple[Cell | CellBatch, int] | None = None
        self._bar = self._highest_useless()

    def run(self, deadline: float) -> None:
        """Work until the aim is met, `monotonic()` passes the deadline, or it `is_full`."""
        with Progress("Bounding", None, "cells") as progress:
            self._pass(False, deadline, progress)
            # The second pass is for what rounding cannot resolve, such as a tie.
            if not (self._is_done() or self.is_full or monotonic() >= deadline):
                self._pass(True, deadline, progress)

    def _is_done(self) -> bool:
        close = self.upper - self.floor <= self._tolerance - self._slack
        return close or self._is_one_sided(self.floor)

    def _is_one_sided(self, lower: Fraction) -> bool:
        return self._threshold is not None and not lower <= self._threshold < self.upper

    def witness(self) -> tuple[Fraction, Piecewise, list[int]]:
        """An exact value, with its function and point, that meets the aim if `floor` does."""
        cell, index = self._best or (Cell.whole(self._functions[0], exact=False), 0)
        points = cell.approach(index)
        enough = self.floor - min(self._slack, self.floor / 100)
        while True:
            value = cell.function(weights := next(points))
            if value >= enough or self._is_one_sided(value):
                return value, cell.function, weights

    def _highest_useless(self) -> Fraction:
        return max(self.floor + self._tolerance - self._slack, self._threshold or Fraction(0))

    def _settles(self, cell: Cell | CellBatch) -> Fraction:
        """Up to here the cell is low enough, or as close to the floor as its rounding allows."""
        return max(self._bar, self.floor + Fraction(2 * cell.error, cell.unit))

    def _raise_floor(self, cell: Cell | CellBatch) -> None:
        if cell.upper > self.floor:
            value, index = cell.best_corner()
            if value > self.floor:
                self.floor, self._best = value, (cell, index)
                self._bar = self._highest_useless()

    def _pass(self, exact: bool, deadline: float, progress: Progress) -> None:
        waiting, settled = _CellHeap(), Fraction(0)
        room = _STACK_PER_BRANCH * ceiling("branches")
        for function in self._functions:
            root = Cell.whole(function, exact or _is_small(function))
            self._raise_floor(root)
            waiting.push(root)
        while waiting.cells:
            stack = [waiting.pop()]
            self.upper = min(self.upper, max(settled, stack[0].upper))
            while stack:
                self.is_full = sum(cell.memory() for cell in stack) > room
                if self._is_done() or self.is_full or monotonic() >= deadline:
                    return
                progress.advance()
                cell = stack.pop()
                bar = self._settles(cell)
                for part in [cell] if cell.upper <= bar else cell.parts(bar, exact):
                    self._raise_floor(part)
                    if part.upper <= self._settles(part):
                        settled = max(settled, part.upper)
                    else:
                        (waiting.push if waiting.memory < _MEMORY else stack.append)(part)
        self.upper = min(self.upper, settled)


class _CellHeap:
    """Cells, the highest first, and among equals the newest."""

    def __init__(self) -> None:
        self.cells: list[tuple[float, Fraction, int, Cell | CellBatch]] = []
        self.memory = 0
        self._clock = count()

    def push(self, cell: Cell | CellBatch) -> None:
        # The float only saves time: it rounds monotonically, and the fraction breaks its ties.
        heappush(self.cells, (-float(cell.upper), -cell.upper, -next(self._clock), cell))
        self.memory += cell.memory()

    def pop(self) -> Cell | CellBatch:
        cell = heappop(self.cells)[-1]
        self.memory -= cell.memory()
        return cell


def _is_small(function: Piecewise) -> bool:
    basis = function.basis
    steps = split_steps(len(basis.counts), basis.size, basis.degree)
    return steps * len(function.pieces) <= _FEW_STEPS


def between(lower: Fraction, upper: Fraction) -> str:
    """The bounds in words. Long ones are rounded outward, so the words stay true."""
    if lower == upper and lower.denominator < 10**6:
        return f"exactly {lower}"
    low, high = (
        Context(prec=6, rounding=way).divide(*bound.as_integer_ratio()).normalize()
        for bound, way in ((lower, ROUND_FLOOR), (upper, ROUND_CEILING))
    )
    return f"between {low} and {high}"
