"""A piecewise polynomial on the simplex: the probability of drawing counts that turn out bad."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from operator import itemgetter, mul
from typing import TypeAlias

import numpy as np

from finite_robust.exact import ratio
from finite_robust.kernels.bits import Array
from finite_robust.learning.bernstein.basis import UNIT, Basis
from finite_robust.proportions import over_common_denominator

Plane: TypeAlias = tuple[int, ...]
"""A linear form. A point is above the plane where the form is strictly positive."""
Piece: TypeAlias = frozenset[Plane]
"""The points that are above at least one of the planes."""
Chances: TypeAlias = Mapping[Piece, Mapping[int, Fraction]]


def positive(heights: Iterable[int]) -> int:
    """The places of the positive heights, as a bit mask."""
    return sum([1 << place for place, height in enumerate(heights) if height > 0])


def members(mask: int) -> list[int]:
    return [n for n in range(mask.bit_length()) if mask >> n & 1]


def heavier_than(marks: Iterable[bool], bound: Fraction) -> Plane:
    """The plane above which the marked indices have a mass of more than `bound`."""
    return tuple(bound.denominator * member - bound.numerator for member in marks)


class Piecewise:
    """F(p) = the sum, over the pieces that hold p, of Σ_α chances[piece][α] · Pr_p[α].

    Each α is a row of the basis, and its chances sum to at most 1. A set of planes is a bit mask.
    The pieces are open sets and no term is negative, so F(p) is at most every limit of F at p.
    """

    def __init__(self, basis: Basis, chances: Chances) -> None:
        self.basis = basis
        self.planes = sorted(set(chain.from_iterable(chances)))
        places = {plane: place for place, plane in enumerate(self.planes)}
        self.pieces = [sum(1 << places[plane] for plane in piece) for piece in chances]
        self._column_of = {piece: column for column, piece in enumerate(chances)}
        columns = chances.values()
        self._rows = np.fromiter(chain.from_iterable(columns), np.intp)
        self._columns = np.repeat(np.arange(len(columns)), np.fromiter(map(len, columns), np.intp))
        tops, self._unit = over_common_denominator(q for c in columns for q in c.values())
        self._tops = np.array(tops, object)

    def __call__(self, weights: Sequence[int]) -> Fraction:
        """The exact value at the point in proportion to the weights."""
        over = positive(sum(map(mul, plane, weights)) for plane in self.planes)
        counted = np.array([piece & over != 0 for piece in self.pieces], bool)[self._columns]
        terms = self.basis.ways(weights)[self._rows[counted]] * self._tops[counted]
        return ratio(sum(terms), self._unit * sum(weights) ** self.basis.degree)

    def coefficients(self, exact: bool) -> tuple[Array, int]:
        """A column for each piece, and what stands for 1. Unless exact, they are rounded up."""
        unit = self._unit if exact else UNIT
        values = np.zeros((len(self.basis.counts), len(self.pieces)), object if exact else np.int64)
        values[self._rows, self._columns] = -(-self._tops * unit // self._unit)
        return values, unit

    @cached_property
    def blocks(self) -> list[list[int]]:
        """The indices, in groups such that F ignores the order of the masses within each."""
        blocks: list[list[int]] = []
        for index in range(self.basis.size):
            block = next((block for block in blocks if self._symmetric(block[0], index)), None)
            if block is None:
                blocks.append(block := [])
            block.append(index)
        return blocks

    def _symmetric(self, i: int, j: int) -> bool:
        """Whether exchanging two indices, in the planes and in the counts, keeps every chance."""
        swap = itemgetter(*({i: j, j: i}.get(n, n) for n in range(self.basis.size)))
        images = []
        for piece in self._column_of:
            if (image := self._column_of.get(frozenset(map(swap, piece)))) is None:
                return False
            images.append(image)
        height = len(self.basis.counts)
        old = self._columns * height + self._rows
        new = np.array(images, np.intp)[self._columns] * height
        new += self.basis.swapped(i, j)[self._rows]
        before, after = old.argsort(), new.argsort()
        same_places = np.array_equal(old[before], new[after])
        return same_places and np.array_equal(self._tops[before], self._tops[after])
