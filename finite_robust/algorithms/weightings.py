"""α-Boost's distribution Dₜ on the examples, and its update."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

from finite_robust.algorithms.hit_counts import HitCounts, draw
from finite_robust.chance.choices import Chance
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample, require_comparable
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.vote import majority
from finite_robust.exact import ratio
from finite_robust.robustness.risks import risk, robust_risk

_POINTS_PER_DRAW = 64
"""A draw by levels costs as much as laying out this many weights."""


@dataclass(frozen=True)
class Weighting:
    """Dₜ: each example's first weight, times the multiplier for each round that got it right."""

    data: Data = field(hash=False)
    hits: HitCounts
    U: Perturbation | None = field(default=None, hash=False)
    """If there is one, to get an example right is to be right on all of U(x)."""
    multiplier: Fraction = Fraction(1)

    @classmethod
    def start(cls, data: Data, U: Perturbation | None = None) -> Self:
        return cls(data, HitCounts(data.space), U)

    def size(self) -> int:
        """The m of Lemma 3.3: no example starts with less than 1/m of the weight."""
        if isinstance(self.data, Sample):
            return len(self.data)
        lightest = min(int(self.data.weights[y].values().min()) for y in self.data.labels)
        return -(-self.data.total // lightest)

    @cached_property
    def distribution(self) -> LabeledDistribution:
        return self.hits.scale(self.data, self.multiplier)

    def sample(self, m: int, rng: Chance) -> Sample:
        """m draws from Dₜ."""
        return self.distribution.sample(m, rng)

    def loss(self, h: Classifier) -> Fraction:
        """The mass of the examples that h gets wrong."""
        D = self.distribution
        return risk(h, D) if self.U is None else robust_risk(h, self.U, D)

    def right(self, h: Classifier) -> dict[Hashable, Region]:
        """For each label, the points at which h scores a hit."""
        examples = self.data.regions()
        right = [h.region(y) for y in examples]
        right = right if self.U is None else self.U.boxes(right)
        return {y: examples[y] & region for y, region in zip(examples, right, strict=True)}

    def after(self, h: Classifier) -> Self:
        """Dₜ₊₁, by Step 20: the examples that h gets right lose weight."""
        return replace(self, hits=self.hits.plus(self.right(h)))

    def lies_in(self, regions: Mapping[Hashable, Region]) -> bool:
        """Whether each example lies in the region of its label."""
        return all(points <= regions[y] for y, points in self.data.regions().items())

    def fits(self, h: Classifier) -> bool:
        """Whether h has no loss."""
        return self.lies_in(self.right(h))

    def all_have(self, count: int) -> bool:
        """Whether every example has at least so many hits."""
        return self.lies_in({y: self.hits.at_least(count, y) for y in self.data.labels})

    def is_won(self, voters: Sequence[Classifier]) -> bool:
        """Whether the vote of the rounds so far has no loss."""
        if self.U is None:
            return self.all_have(len(voters) // 2 + 1)
        return self.fits(majority(voters))  # it can be robust at x though most voters are not


@dataclass(frozen=True)
class LevelWeights(Weighting):
    """A large set of examples, each once. Losses and a few draws need no weight for each."""

    def loss(self, h: Classifier) -> Fraction:
        require_comparable(h, self.data)
        wrong = sum(weight * len(R - h.region(y)) for y, R, weight in self._levels)
        return ratio(wrong, sum(weight * len(R) for _, R, weight in self._levels))

    def sample(self, m: int, rng: Chance) -> Sample:
        if m * _POINTS_PER_DRAW > len(self.data):
            return super().sample(m, rng)
        space, drawn = self.data.space, draw([level[1:] for level in self._levels], m, rng)
        return Sample(space, [(space.point_at(i), self._levels[k][0]) for k, i in drawn])

    @cached_property
    def _levels(self) -> list[tuple[Hashable, Region, int]]:
        by_label = self.hits.levels(self.data.regions(), self.multiplier)
        return [(y, R, weight) for y, levels in by_label.items() for R, weight in levels]
