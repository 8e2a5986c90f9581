"""α-Boost's weights on an inflated set that is known only through a sampling oracle."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from finite_robust.algorithms.hit_counts import Ledger, powers
from finite_robust.algorithms.oracle_partition import Row, Share
from finite_robust.algorithms.sampling_oracle import Levels, SamplingOracle
from finite_robust.chance.choices import Chance
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample, require_comparable
from finite_robust.errors import BrokenPromiseError
from finite_robust.exact import ratio
from finite_robust.formatting.progress import Progress
from finite_robust.kernels.bits import Bits


@dataclass(frozen=True, kw_only=True)
class Implicit(Ledger):
    """The examples are S_U. Each belongs to the first example of `data` that reaches it.

    So a draw in two stages follows Dₜ, as if it were accepted for one of its k sources, and its
    first stage is the projection. No draw is rejected, and sums over the shares give exact errors.
    """

    oracle: SamplingOracle
    shares: Mapping[tuple[Any, Any], Share] = field(compare=False)

    def size(self) -> int:
        return sum(share.size for share in self.shares.values())

    def weights(self, multiplier: Fraction) -> LabeledDistribution:
        totals = self._totals(self._levels(multiplier))
        if not any(totals):
            raise BrokenPromiseError("the oracle's totals are all 0, for weights that are positive")
        masses = dict(zip(self.shares, totals, strict=True))
        return LabeledDistribution.from_weights(self.data.space, masses)

    def error(self, h: Classifier, current: Data, multiplier: Fraction) -> Fraction:
        require_comparable(h, self.data)
        wrong = {
            y: tuple((part, w) for R, w in levels if (part := R - h.region(y)))
            for y, levels in self._levels(multiplier).items()
        }
        return ratio(sum(self._totals(wrong)), current.total)

    def perturb(self, L: Sample, multiplier: Fraction, rng: Chance) -> Sample:
        """The second stage of a draw: a perturbation of each example, by its weight."""
        levels, examples = self._levels(multiplier), []
        with Progress("Sampling oracle", len(L), "draws") as progress:
            for (x, y), count in L.counts():
                examples += [(z, y) for z in self.shares[x, y].row.sample(levels[y], count, rng)]
                progress.advance(count)
        return Sample(L.space, examples)

    def _right(self, h: Classifier) -> list[Bits]:
        return [h.region(y).bits for y in self.data.labels]

    def _covered_by(self, sets: Sequence[Bits]) -> bool:
        regions = map(self.data.space.region_of, sets)
        outside = {y: ((~R, 1),) for y, R in zip(self.data.labels, regions, strict=True)}
        # On all of each U(x), so that "no loss" does not rest on how the oracle splits them.
        return not any(Row(self.oracle, x).total(outside[y]) for (x, y), _ in self.data.counts())

    def _levels(self, multiplier: Fraction) -> dict[Any, Levels]:
        """exp(E^y) for each label y, all on one scale."""
        space = self.data.space
        levels = [_by_count(digits, space.full_bits) for digits in self._counts()]
        met = sorted(set[int]().union(*levels))
        table = dict(zip(met, powers(multiplier, met), strict=True))
        return {
            y: tuple((space.region_of(some), table[k]) for k, some in by_count.items())
            for y, by_count in zip(self.data.labels, levels, strict=True)
        }

    def _totals(self, levels: dict[Any, Levels]) -> list[int]:
        totals = []
        with Progress("Sampling oracle", len(self.shares), "totals") as progress:
            for (_, y), share in self.shares.items():
                totals.append(share.row.total(levels[y]))
                progress.advance()
        return totals


def _by_count(digits: Sequence[Bits], full: Bits) -> dict[int, Bits]:
    """The points with each count that some point has."""
    levels = {0: full}
    for place, digit in enumerate(digits):
        ones = {k + (1 << place): some & digit for k, some in levels.items()}
        zeros = {k: some ^ (some & digit) for k, some in levels.items()}
        levels = {k: some for k, some in (zeros | ones).items() if some}
    return levels
