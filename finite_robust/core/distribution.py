"""A distribution on the points of a space."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from itertools import chain, repeat
from typing import Any, ClassVar

from finite_robust.chance.choices import Chance, Rng
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.measure import Measure
from finite_robust.core.reading.masses import read_weights
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number
from finite_robust.formatting.text import brief, readable
from finite_robust.kernels.weights import Weights
from finite_robust.size_limits import within


class Distribution(Measure):
    """Exact masses that sum to 1: one per point, or a mapping whose absent points get 0.

    It iterates over its support, and `D(x)` is the mass of a point.

    >>> D = fr.Distribution(fr.line(3), [0.5, "1/3", 1 / 6])
    >>> print(D.mass([1, 2]), D(1), D.given([1, 2]))
    1/2 1/3 {1: 2/3, 2: 1/3}
    """

    __slots__ = ()
    _described = "a Distribution, such as fr.uniform(U.space)"
    _instead: ClassVar = {
        "set set_mass add update remove pop []= del": "D.with_mass(x, mass) or D.move(x, z, mass)"
    }

    def __init__(self, space: Space, masses: Any) -> None:
        expect(space, Space, "the first argument")
        self._fill(space, {None: read_weights(space, masses, normalized=True)})

    @classmethod
    def from_weights(cls, space: Space, weights: Any) -> Distribution:
        """The distribution in proportion to weights of any size, which are at least 0."""
        expect(space, Space, "the first argument")
        return cls.from_parts(space, {None: read_weights(space, weights, normalized=False)})

    def labeled(self, c: Classifier) -> LabeledDistribution:
        """D_c: draw x from this distribution, and label it c(x)."""
        self._space.require_same(expect(c, Classifier, "c")._space)
        weights = self.weights[None]
        if weights.support & c.region(ABSTAIN).bits:
            point = brief(next(iter(self.support & c.region(ABSTAIN))))
            raise InvalidInputError(f"c abstains at {point}, which has mass and needs a label")
        parts = {label: weights.restrict(part.bits) for label, part in c.by_label.items()}
        return LabeledDistribution.from_parts(self._space, parts, self.total)

    def move(self, x: Hashable, z: Hashable, mass: Number | None = None) -> Distribution:
        """The same with this much of x's mass, or all of it, moved to z.

        >>> D = fr.uniform(fr.line(3))
        >>> print(D.move(0, 2, "1/6"), D.move(0, 2), D.with_mass(0, "1/2"))
        {0: 1/6, 1: 1/3, 2: 1/2} {1: 1/3, 2: 2/3} {0: 1/2, 1: 1/4, 2: 1/4}
        """
        return self._moved((self._space.index_of(x), None), (self._space.index_of(z), None), mass)

    def with_mass(self, x: Hashable, mass: Number) -> Distribution:
        """The same with this mass at x. The other points share the rest in their proportions."""
        return self._with_mass((self._space.index_of(x), None), mass)

    def sample(self, m: int, rng: Rng = None, *, distinct: bool = False) -> tuple[Any, ...]:
        """m independent points, in the order of the space. With `distinct`, each is kept once.

        >>> fr.uniform(fr.line(8), [2, 5]).sample(50, rng=0, distinct=True)
        (2, 5)
        """
        drawn = self._parts_of(self._draw(m, rng, distinct)).values()
        within("points", sum(part.of(part.support) for part in drawn), "this sample has")
        runs = (repeat(self._space.point_at(i), n) for part in drawn for i, n in part.items())
        return tuple(chain.from_iterable(runs))

    def draw_one(self, chance: Chance) -> Any:
        return self._space.point_at(self._sampler().one(chance)[0])

    def __call__(self, point: Hashable) -> Fraction:
        return self.share(self.weights[None].at(self._space.index_of(point)))

    def __contains__(self, point: object) -> bool:
        return point in self.support

    def counts(self) -> Iterator[tuple[Any, int]]:
        return (
            (self._space.point_at(index), weight) for index, weight in self.weights[None].items()
        )

    def cell_at(self, point: Hashable) -> str:
        return readable(self(point))


Data._unlabeled = Distribution


def uniform(space: Space, points: Iterable[Hashable] | None = None) -> Distribution:
    """Equal masses on the given points, or on the whole space.

    >>> print(fr.uniform(fr.line(8), [0, 7]))
    {0: 1/2, 7: 1/2}
    """
    expect(space, Space, "the first argument")
    support = space.full_bits if points is None else space.bits_of(points)
    if not support:
        raise InvalidInputError("a uniform distribution needs at least one point")
    return Distribution.from_parts(space, {None: Weights(space._size, support)})
