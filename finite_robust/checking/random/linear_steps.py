"""Moves the masses and the real numbers of an instance, so that one comparison of the claim turns.

Runs a small step apart give the slope of each comparison in each of these numbers. A linear program
then turns one comparison and keeps the others. That is how the search meets a premise such as
`risk == 2/7`, a range of width 1/1000, or a bound that is nearly tight. Floats only propose here.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from math import isfinite, lcm
from random import Random
from typing import Any, NamedTuple

import numpy as np

from finite_robust.checking.drafts.draft import Draft
from finite_robust.checking.drafts.mass_parts import Masses
from finite_robust.checking.drafts.parts import DraftPart, Impossible, RealPart
from finite_robust.checking.random.comparison_log import Comparison
from finite_robust.checking.random.slack import NUMBERS
from finite_robust.core.data import Sample
from finite_robust.kernels.bits import Array

_STEP = 2**20
"""The small step is 1 over this."""
_FINEST = 10**4
"""The largest denominator of a number that is proposed."""
_MOST_UNKNOWNS, _MOST_COMPARISONS = 32, 300
_SIDES = {operator.lt: -1, operator.le: -1, operator.gt: 1, operator.ge: 1}
Logs = Callable[[Iterable[Draft]], Iterator[list[Comparison]]]


def is_continuous(part: DraftPart) -> bool:
    return isinstance(part, RealPart) or (isinstance(part, Masses) and part.kind is not Sample)


def varying(log: Sequence[Comparison]) -> list[Comparison]:
    """The last comparisons of numbers that need not be whole."""
    numeric = [c for c in log if type(c[2]) in NUMBERS and type(c[3]) in NUMBERS]
    return [c for c in numeric if (type(c[2]), type(c[3])) != (int, int)][-_MOST_COMPARISONS:]


def _difference(comparison: Comparison) -> float:
    with suppress(OverflowError, TypeError):
        if isfinite(difference := float(comparison[2] - comparison[3])):
            return difference
    raise Impossible("is out of range")


class _Coordinate(NamedTuple):
    """A real number, or one mass. `leaf` is its place among the draft's leaves."""

    leaf: int
    cell: tuple[int, int] | None


class LinearStep:
    """`logs` gives the comparisons of each draft, on the way that the first one takes."""

    def __init__(self, draft: Draft, logs: Logs, rng: Random) -> None:
        self._draft, self._rng = draft, rng
        self._leaves: list[Any] = draft.leaves()
        unknowns = self._unknowns()
        runs = map(varying, logs(chain([draft], map(self._stepped, unknowns))))
        self._log = next(runs, [])
        self._gaps = np.array([*map(_difference, self._log)])
        self._slopes: dict[_Coordinate, Array] = {}
        for unknown, log in zip(unknowns if self._log else (), runs, strict=False):
            # An unknown stays as it is, if its step leads the claim another way.
            if [new[0] for new in log] == [old[0] for old in self._log]:
                self._slopes[unknown] = np.round(([*map(_difference, log)] - self._gaps) * _STEP, 7)
        self.cost = 5 + len(unknowns) * (bool(self._log) + len(self._log) // 10)
        """About how many ordinary runs this is worth, with the linear program."""

    def _stepped(self, unknown: _Coordinate) -> Draft:
        leaf, part = unknown.leaf, self._leaves[unknown.leaf]
        if unknown.cell is None:
            return self._draft.with_leaves({leaf: RealPart(part.value + Fraction(1, _STEP))})
        matrix = part.matrix * (_STEP - 1)
        matrix[unknown.cell] += part.matrix.sum()
        return self._draft.with_leaves({leaf: part.having(matrix)})

    def _unknowns(self) -> list[_Coordinate]:
        used: list[_Coordinate] = []
        unused: list[_Coordinate] = []
        for leaf, part in enumerate(self._leaves):
            if isinstance(part, RealPart):
                used.append(_Coordinate(leaf, None))
            elif is_continuous(part):
                for cell, weight in np.ndenumerate(part.matrix):
                    (used if weight else unused).append(_Coordinate(leaf, (cell[0], cell[1])))
        self._rng.shuffle(used)
        self._rng.shuffle(unused)
        return (used if self._rng.random() < 0.2 else used + unused)[:_MOST_UNKNOWNS]

    def result(self) -> Draft:
        unknowns, rng = list(self._slopes), self._rng
        slopes = np.array([*self._slopes.values()]).reshape(len(unknowns), len(self._log)).T
        moving = np.flatnonzero(abs(slopes).sum(1)).tolist()
        if not moving:
            raise Impossible("has no comparison to turn")
        target = moving[-1] if rng.random() < 0.9 else rng.choice(moving)
        moves = self._solve(unknowns, slopes, [j for j in moving if j < target], target)
        by_leaf: dict[int, dict[Any, float]] = {}
        for (leaf, cell), move in zip(unknowns, moves, strict=True):
            by_leaf.setdefault(leaf, {})[cell] = move
        return self._draft.with_leaves({i: _moved(self._leaves[i], by_leaf[i]) for i in by_leaf})

    def _solve(
        self, unknowns: list[_Coordinate], slopes: Array, kept: list[int], target: int
    ) -> Array:
        """The last variable is the margin by which the target turns. It may fall short of 0."""
        from scipy.optimize import Bounds, milp

        rng = self._rng
        margin, reach = rng.choice([1 / 60, 1 / 600, 1 / 6000]), rng.choice([1, 1, 1, 0.2, 0.03])
        rows = [row for j in kept for row in self._keeping(j, slopes[j], margin)]
        rows += self._turning(target, slopes[target])
        for leaf in sorted({u.leaf for u in unknowns if u.cell is not None}):
            rows.append(([*(u.leaf == leaf for u in unknowns), 0], 0, 0))
        floors, reaches = zip(*(self._room(u, reach) for u in unknowns), strict=True)
        enough = rng.choice([0, margin, abs(self._gaps[target]), 1])
        enough = enough if self._log[target][1] in _SIDES else margin
        matrix, lows, highs = map(np.array, zip(*rows, strict=True))
        found = milp(
            [*(0 for _ in unknowns), -1],
            constraints=(matrix, lows, highs),
            bounds=Bounds([*floors, -np.inf], [*reaches, enough]),
        )
        if found.x is None:
            raise Impossible("has no room to move")
        return np.asarray(found.x[:-1])

    def _keeping(self, j: int, slopes: Array, margin: float) -> Iterator[tuple[Any, float, float]]:
        _, compare, left, right = self._log[j]
        gap, is_true = self._gaps[j], compare(left, right)
        if compare in _SIDES:
            side = _SIDES[compare] * (1 if is_true else -1)
            is_strict = compare(0, 0) != is_true
            yield [*slopes * side, 0], is_strict * margin - side * gap, np.inf
        elif left == right:
            yield [*slopes, 0], 0, 0

    def _turning(self, j: int, slopes: Array) -> Iterator[tuple[Any, float, float]]:
        _, compare, left, right = self._log[j]
        if compare in _SIDES:
            sides = [_SIDES[compare] * (-1 if compare(left, right) else 1)]
        else:  # away from equality, or toward it from both sides
            sides = [self._rng.choice([-1, 1])] if left == right else [-1, 1]
        return (([*slopes * side, -1], -side * self._gaps[j], np.inf) for side in sides)

    def _room(self, unknown: _Coordinate, reach: float) -> tuple[float, float]:
        """How far down and up it may move."""
        part = self._leaves[unknown.leaf]
        if unknown.cell is not None:
            return -min(reach, part.matrix[unknown.cell] / part.matrix.sum()), reach
        reach *= min(100, 1 + abs(float(part.value)))
        return -reach, reach


def _moved(part: Any, moves: dict[Any, float]) -> DraftPart:
    """The fractions that the floats stand for."""
    if isinstance(part, RealPart):
        return RealPart(Fraction(float(part.value) + moves[None]).limit_denominator(_FINEST))
    masses = (part.matrix / part.matrix.sum()).astype(float)
    for cell, move in moves.items():
        masses[cell] = max(0, masses[cell] + move)
    total = lcm(*(Fraction(m).limit_denominator(_FINEST).denominator for m in masses.flat if m))
    total = total if total <= _FINEST**2 else 6 * 2520
    moved: DraftPart = part.having(np.rint(masses * total).astype(np.int64).astype(object))
    return moved
