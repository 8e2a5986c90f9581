"""The sampling oracle of MHS20, Section 3: weighted sums and draws over U(x), in place of U."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np

from finite_robust.chance.choices import Chance, Rng, chance_from
from finite_robust.core.arguments import at_each, expect
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import fraction
from finite_robust.formatting.text import brief
from finite_robust.kernels import bits

Weight: TypeAlias = Callable[[Any], Any]
"""z ↦ exp(E(z)), for the paper's energy E."""
Levels: TypeAlias = tuple[tuple[Region, int], ...]
"""Disjoint regions, each with its weight."""


@runtime_checkable
class SamplingOracle(Protocol):
    """What `robustify` takes in place of U. Any object with these four members will do.

    `weight(z)` is exp(E(z)) for the paper's energy E. The library passes whole numbers, of any
    size and possibly 0. To spare a call for each point, its weights also say what they are: 0 on
    U(x′) for each x′ in the region `.without`, and elsewhere as in `.levels`, a list of disjoint
    regions with their weight.
    `total` is not normalized, unlike the printed operation (b), with which the two labels' sums
    cannot be compared.

    >>> isinstance(fr.sampling_oracle(fr.ball(fr.line(3), 1)), fr.SamplingOracle)
    True
    """

    @property
    def space(self) -> Space:
        """The space of the points and their perturbations."""

    def total(self, x: Any, weight: Weight) -> Any:
        """The exact sum of weight(z) over U(x)."""

    def sample(self, x: Any, weight: Weight, count: int, rng: Chance) -> Iterable[Any]:
        """`count` independent points of U(x), each in proportion to its weight."""

    def contains(self, x: Any, z: Any) -> bool:
        """Whether z is in U(x)."""


@dataclass(frozen=True)
class Steps:
    """A weight that is constant on each level. It is 0 outside them, and on U(`without`)."""

    levels: Levels
    without: Region
    _contains: Callable[[Any, Any], bool]

    def __call__(self, z: Hashable) -> int:
        weight = next((weight for region, weight in self.levels if z in region), 0)
        return 0 if weight and any(self._contains(x, z) for x in self._nearest_first) else weight

    @cached_property
    def _nearest_first(self) -> list[Any]:
        return list(self.without)[::-1] if self.without else []


@dataclass(frozen=True, repr=False)
class _FromRelation:
    U: Perturbation

    @property
    def space(self) -> Space:
        return self.U.space

    def total(self, x: Any, weight: Weight) -> Any:
        return sum(len(part) * each for part, each in self._levels(x, weight))

    def sample(self, x: Any, weight: Weight, count: int, rng: Rng = None) -> tuple[Any, ...]:
        levels, chance = self._levels(x, weight), chance_from(rng)
        if not levels:
            raise InvalidInputError(f"U({brief(x)}) has no point of positive weight to draw")
        masses = [len(part) * each for part, each in levels]
        points: list[Any] = []
        for k, times in Counter(chance.multiset(range(len(levels)), count, masses)).items():
            part = levels[k][0]
            ranks = range(len(part))
            points += _ranked(part, [chance.choice(ranks) for _ in range(times)])
        return tuple(sorted(points, key=self.space.index_of))

    def contains(self, x: Any, z: Any) -> bool:
        return z in self.U(x)

    def _levels(self, x: Any, weight: Weight) -> list[tuple[Region, Any]]:
        """U(x), split by weight. Only a user's own function is asked about each point."""
        row = self.U(x)
        if isinstance(weight, Steps):
            row = row - self.U.image(weight.without) if weight.without else row
            return [(part, each) for region, each in weight.levels if (part := row & region)]
        if not callable(weight):
            raise InvalidInputError(f"the weight is a function of the point, not {brief(weight)}")
        groups: dict[Any, list[Any]] = {}
        for z, given in zip(row, at_each(weight, row, "the weight"), strict=True):
            if (each := fraction(given, f"the weight of {brief(z)}")) < 0:
                raise InvalidInputError(f"{brief(z)} has the negative weight {each}")
            groups.setdefault(each, []).append(z)
        return [(Region(self.space, points), each) for each, points in groups.items() if each]

    def __repr__(self) -> str:
        return f"sampling_oracle({brief(self.U)})"


def _ranked(region: Region, ranks: Sequence[int]) -> list[Any]:
    """The points at these places in the region's order. It unpacks one word for each."""
    space = region.space
    words = bits.to_words(region.bits, space.size)
    ends = np.bitwise_count(words).cumsum(dtype=np.int64)
    places = zip(ends.searchsorted(ranks, "right").tolist(), ranks, strict=True)
    return [
        space.point_at(64 * k + [*bits.indices(words.item(k), 64)][rank - ends.item(k)])
        for k, rank in places
    ]


def sampling_oracle(U: Perturbation) -> SamplingOracle:
    """The sampling oracle of a perturbation (MHS20, Section 3).

    With the weights that `robustify` passes, an operation costs a bit count over the space for
    each distinct weight, and names no point but those that it draws.

    >>> oracle = fr.sampling_oracle(fr.ball(fr.line(9), 1))
    >>> print(oracle.total(4, lambda z: z), oracle.contains(4, 6))
    12 False
    >>> print(fr.law(lambda rng: oracle.sample(4, lambda z: z, 1, rng))[(5,)])
    5/12
    """
    return _FromRelation(expect(U, Perturbation, "U"))
