"""A distribution or a sample as a matrix of weights."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from math import gcd
from random import Random
from typing import Any, Self

import numpy as np

from finite_robust.checking.drafts.matrix_parts import Matrix
from finite_robust.checking.drafts.parts import Impossible, Rotation
from finite_robust.core.data import Sample
from finite_robust.core.measure import Measure
from finite_robust.core.space import Space
from finite_robust.kernels import weights
from finite_robust.kernels.bits import Array

_LARGEST_SAMPLE = 60


class Masses(Matrix):
    """A distribution or a sample: whole weights of any size, with a row for each label."""

    def __init__(
        self, matrix: Array, names: Sequence[Hashable], kind: type[Measure], value: Any = None
    ) -> None:
        super().__init__(matrix, names, value)
        self.kind = kind

    def having(self, matrix: Array) -> Self:
        if self.kind is Sample and matrix.sum() > max(_LARGEST_SAMPLE, self.matrix.sum()):
            raise Impossible("would have too many examples")
        return type(self)(matrix, self.names, self.kind)

    def _build(self, space: Space) -> Measure:
        rows = self.matrix.tolist()
        if not (divisor := gcd(*self.matrix.flat)):
            raise Impossible("has no mass elsewhere")
        if self.kind is not Sample and divisor > 1:
            rows = (self.matrix // divisor).tolist()
        parts = {y: weights.from_list(row) for y, row in zip(self.names, rows, strict=True)}
        return self.kind.from_parts(space, parts)

    def moved(self, source: int, target: int) -> Self:
        matrix = self.matrix.copy()
        matrix[:, target] += matrix[:, source]
        matrix[:, source] = 0
        return self.having(matrix)

    def cells(self, rng: Random, point: int | None = None) -> tuple[Any, Any]:
        """An entry that has mass; and one that has too, or is any."""
        heavy = [*zip(*self.matrix.nonzero(), strict=True)]
        if not heavy:
            raise Impossible("has no mass")
        anywhere = rng.randrange(len(self.matrix)), self._column(rng, point)
        other = rng.choice(heavy) if point is None and rng.random() < 0.5 else anywhere
        return rng.choice(heavy), other

    def edited(self, rng: Random, point: int | None = None) -> Self:
        matrix, (source, target) = self.matrix.copy(), self.cells(rng, point)
        move = rng.randrange(8)
        if move == 0:
            matrix[source] = 0
        elif move == 1:
            matrix[target] += max(1, matrix.max() // rng.choice([1, 2, 4]))
        elif move == 2:
            matrix[source] += rng.choice([-1, 1])
        elif move == 3:
            matrix[matrix > 0] = 1
        else:  # some mass moves, so the total stays
            if self.kind is not Sample and matrix.sum() < 200:
                matrix *= rng.choice([1, 1, 2, 3])
            amount = rng.choice([1, matrix[source], rng.randint(1, matrix[source])])
            matrix[source] -= amount
            matrix[target] += amount
        return self.having(matrix)

    def simpler(self) -> Iterator[Self]:
        """With fewer examples, and then with the masses rounded to a smaller total."""
        yield from super().simpler()
        total, support = self.matrix.sum(), np.count_nonzero(self.matrix)
        if total > support:
            yield self.having(np.minimum(self.matrix, 1))
        for smaller in (*range(2, 25), 30, 40, 50, 60, 100, 200, 500, 1000):
            rounded = (2 * smaller * self.matrix + total) // (2 * total)
            if smaller < total and rounded.sum() < total:
                yield self.having(rounded)
        for cell in zip(*(self.matrix > 1).nonzero(), strict=True) if total <= 100 else ():
            matrix = self.matrix.copy()
            matrix[cell] -= 1
            yield self.having(matrix)

    def symmetric(self, rotation: Rotation) -> Self:
        labels = np.arange(len(self.matrix))[:, None] - rotation.turns * rotation.shift
        matrix = self.matrix
        if not matrix[:, rotation.first].any():  # turn it until the first points have some mass
            matrix = matrix[:, rotation.turned[-rotation.turns[matrix.any(0).argmax()]]]
        return self.having(matrix[labels % len(matrix), rotation.first])
