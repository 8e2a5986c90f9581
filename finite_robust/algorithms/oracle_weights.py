"""α-Boost's weights on an inflated set that is known only through a sampling oracle."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from finite_robust.algorithms.hit_counts import HitCounts
from finite_robust.algorithms.levels import Levels
from finite_robust.algorithms.oracle_partition import OracleRow, Shares
from finite_robust.algorithms.sampling_oracle import SamplingOracle
from finite_robust.algorithms.weightings import Weighting
from finite_robust.chance.choices import Chance
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample, require_comparable
from finite_robust.core.region import Region
from finite_robust.errors import BrokenPromiseError
from finite_robust.exact import ratio
from finite_robust.formatting.progress import Progress


@dataclass(frozen=True)
class ThroughOracle(Weighting):
    """The examples are S_U. Each belongs to the first example of `data` that reaches it.

    So a draw in two stages follows Dₜ, as if it were accepted for one of its k sources, and its
    first stage is the projection. No draw is rejected, and sums over the shares give exact errors.
    """

    shares: Shares

    @classmethod
    def start(cls, oracle: SamplingOracle, data: Data) -> ThroughOracle:
        return cls(data, HitCounts(data.space), Shares(oracle, data))

    def size(self) -> int:
        return sum(self.shares.sizes.values())

    @cached_property
    def distribution(self) -> LabeledDistribution:
        """The first stage of a draw: each example, by the weight of its share."""
        totals = self.shares.totals(self._levels) if self.hits.digits else self.shares.sizes
        if not any(totals.values()):
            raise BrokenPromiseError("the oracle's totals are all 0, for weights that are positive")
        return LabeledDistribution.from_weights(self.data.space, totals)

    def sample(self, m: int, rng: Chance) -> Sample:
        examples = []
        with Progress("Sampling oracle", m, "draws") as progress:
            for (x, y), count in self.distribution.sample(m, rng).counts():
                row = self.shares.rows[x, y]
                examples += [(z, y) for z in row.sample(self._levels[y], count, rng)]
                progress.advance(count)
        return Sample(self.data.space, examples)

    def loss(self, h: Classifier) -> Fraction:
        require_comparable(h, self.data)
        wrong = {
            y: tuple((part, w) for R, w in levels if (part := R - h.region(y)))
            for y, levels in self._levels.items()
        }
        return ratio(sum(self.shares.totals(wrong).values()), self.distribution.total)

    def right(self, h: Classifier) -> dict[Hashable, Region]:
        return {y: h.region(y) for y in self.data.labels}

    def lies_in(self, regions: Mapping[Hashable, Region]) -> bool:
        outside = {y: ((~region, 1),) for y, region in regions.items()}
        # On all of each U(x), so that "no loss" does not rest on how the oracle splits them.
        oracle = self.shares.oracle
        return not any(OracleRow(oracle, x).total(outside[y]) for (x, y), _ in self.data.counts())

    @cached_property
    def _levels(self) -> dict[Any, Levels]:
        """exp(E^y) for each label y."""
        everywhere = dict.fromkeys(self.data.labels, self.data.space.everything())
        return self.hits.levels(everywhere, self.multiplier)
