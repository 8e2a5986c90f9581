"""α-Boost's weights on an inflated set that is known only through a sampling oracle."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np

from finite_robust.algorithms.hit_counts import HitCounts, Levels
from finite_robust.algorithms.realizability import conflict
from finite_robust.algorithms.sampling_oracle import OracleOf, SamplingOracle, StepWeight
from finite_robust.algorithms.weightings import Weighting
from finite_robust.chance.choices import Chance
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample, require_comparable
from finite_robust.core.region import Region
from finite_robust.errors import BrokenPromiseError
from finite_robust.exact import ratio
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief, plural
from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array

_FEW = 64
"""So few examples are split by totals alone, which takes no memory for each point."""


@dataclass(frozen=True, kw_only=True)
class OracleWeights(Weighting):
    """The examples are S_U. Each belongs to the first example of `data` that reaches it.

    So a draw in two stages follows Dₜ, as if it were accepted for one of its k sources, and its
    first stage is the projection. No draw is rejected, and sums over the shares give exact errors.
    """

    oracle: SamplingOracle = field(compare=False)
    rows: dict[Any, OracleRow] = field(compare=False)
    """The share of each example, if that is not empty."""
    sizes: dict[Any, int] = field(hash=False)

    @classmethod
    def through(cls, oracle: SamplingOracle, data: Data) -> OracleWeights:
        """D₁. It refuses data that is not robustly realizable."""
        rows, sizes = {}, {}
        for example, (row, size) in _partition(oracle, data):
            if size:
                rows[example], sizes[example] = row, size
        return cls(data, HitCounts(data.space), oracle=oracle, rows=rows, sizes=sizes)

    def size(self) -> int:
        return sum(self.sizes.values())

    @cached_property
    def distribution(self) -> LabeledDistribution:
        """The first stage of a draw: each example, by the weight of its share."""
        totals = self._totals(self._levels) if self.hits.digits else self.sizes
        if not any(totals.values()):
            raise BrokenPromiseError("the oracle's totals are all 0, for weights that are positive")
        return LabeledDistribution.from_weights(self.data.space, totals)

    def sample(self, m: int, rng: Chance) -> Sample:
        examples = []
        with Progress("Sampling oracle", m, "draws") as progress:
            for (x, y), count in self.distribution.sample(m, rng).counts():
                row = self.rows[x, y]
                examples += [(z, y) for z in row.sample(self._levels[y], count, rng)]
                progress.advance(count)
        return Sample(self.data.space, examples)

    def loss(self, h: Classifier) -> Fraction:
        require_comparable(h, self.data)
        wrong = {
            y: tuple((part, w) for R, w in levels if (part := R - h.region(y)))
            for y, levels in self._levels.items()
        }
        return ratio(sum(self._totals(wrong).values()), self.distribution.total)

    def right(self, h: Classifier) -> dict[Hashable, Region]:
        return {y: h.region(y) for y in self.data.labels}

    def lies_in(self, regions: Mapping[Hashable, Region]) -> bool:
        outside = {y: ((~region, 1),) for y, region in regions.items()}
        # On all of each U(x), so that "no loss" does not rest on how the oracle splits them.
        examples = self.data.counts()
        return not any(OracleRow(self.oracle, x).total(outside[y]) for (x, y), _ in examples)

    def _totals(self, levels: Mapping[Any, Levels]) -> dict[Any, int]:
        """The weight of each share, from that of the points for each label."""
        with Progress("Sampling oracle", len(self.rows), "totals") as progress:
            return {e: row.total(levels[e[1]]) for e, row in progress.over(self.rows.items())}

    @cached_property
    def _levels(self) -> dict[Any, Levels]:
        """exp(E^y) for each label y."""
        everywhere = dict.fromkeys(self.data.labels, self.data.space.everything())
        return self.hits.levels(everywhere, self.multiplier)


class OracleRow(NamedTuple):
    """U(x), less the U(x′) of some other points. The oracle's answers on it are checked."""

    oracle: SamplingOracle
    x: Any
    others: Sequence[int] | Array = ()
    """The indices of those points."""

    def total(self, levels: Levels) -> int:
        total = self.oracle.total(self.x, self._weight(levels))
        if type(total) is int and total >= 0:
            return total
        if not isinstance(total, Rational) or total.denominator != 1 or total < 0:
            raise BrokenPromiseError(
                f"the oracle's total over U({brief(self.x)}) must be the exact sum of the weights, "
                f"a Python int of at least 0, and was {brief(total)}"
            )
        return int(total.numerator)

    def size(self) -> int:
        return self.total(((self.oracle.space.everything(), 1),))

    def sample(self, levels: Levels, count: int, rng: Chance) -> list[Any]:
        oracle, weight = self.oracle, self._weight(levels)
        given = oracle.sample(self.x, weight, count, rng)
        points = list(given) if isinstance(given, Iterable) else []
        sound = len(points) == count and all(z in oracle.space for z in points)
        if not sound or not all(oracle.contains(self.x, z) and weight(z) for z in set(points)):
            raise BrokenPromiseError(
                f"the oracle's sample must give {plural(count, 'point')} of U({brief(self.x)}) "
                f"whose weight is not 0, and gave {brief(points or given)}"
            )
        return points

    def less(self, others: Sequence[int] | Array) -> OracleRow:
        """U(x) less the sets of these points instead."""
        return OracleRow(self.oracle, self.x, others)

    def listed(self) -> Sequence[int] | Array | None:
        """The indices of U(x), if the oracle shows them: to sum a weight, most ask it at each."""
        oracle, space = self.oracle, self.oracle.space
        if isinstance(oracle, OracleOf):
            return oracle.indices(self.x)
        asked: set[Any] = set()
        weight = self._weight(((space.everything(), 1),))
        weight.note = asked.add
        if oracle.total(self.x, weight) != len(asked):
            return None
        inside = all(oracle.contains(self.x, z) for z in asked)
        return space.indices_of(list(asked)) if inside else None

    def _weight(self, levels: Levels) -> StepWeight:
        return StepWeight(levels, self.others, self.oracle)


def _partition(oracle: SamplingOracle, data: Data) -> Iterator[tuple[Any, tuple[OracleRow, int]]]:
    """Each example with its share, the points that it is the first to reach, and their number."""
    places = {y: bits.to_indices(R.bits, data.space.size) for y, R in data.regions().items()}
    examples = [(x, y) for y, some in places.items() for x in data.space.points_at(some)]
    everyone = np.concatenate([np.zeros(0, np.intp), *places.values()])
    if examples:
        _require_exclusion(OracleRow(oracle, examples[0][0], everyone[:1]))
    listed = _by_listing(oracle, examples, everyone) if len(examples) > _FEW else []
    rest = _by_totals(oracle, examples, everyone, start=len(listed))
    return zip(examples, chain(listed, rest), strict=True)


def _by_listing(
    oracle: SamplingOracle, examples: list[Any], everyone: Array
) -> list[tuple[OracleRow, int]]:
    """The shares, for as long as the oracle shows its sets. Each costs what it lists."""
    latest = np.zeros(oracle.space.size, np.min_scalar_type(len(examples)))  # from 1; 0 is none
    found = []
    with Progress("Shared perturbations", len(examples), "examples") as progress:
        for number, (x, y) in enumerate(progress.over(examples), 1):
            if (listed := OracleRow(oracle, x).listed()) is None:
                break
            points = np.asarray(listed, np.intp)
            before, latest[points] = latest[points], number
            earlier = sorted(set(before[before > 0].tolist()))
            if earlier and (rival := examples[earlier[0] - 1])[1] != y:
                z = oracle.space.point_at(points[before == earlier[0]].item(0))
                raise conflict(z, rival, (x, y))
            others = [everyone.item(k - 1) for k in earlier]
            found.append(
                (OracleRow(oracle, x, others), len(before) - int(np.count_nonzero(before)))
            )
    return found


def _by_totals(
    oracle: SamplingOracle, examples: list[Any], everyone: Array, start: int
) -> Iterator[tuple[OracleRow, int]]:
    """The shares from `start` on. One costs two totals, or about log₂|S| if it meets another."""
    firsts = {y: i for i, (_, y) in reversed(list(enumerate(examples)))}
    with Progress("Shared perturbations", len(examples) - start, "examples") as progress:
        for i in progress.over(range(start, len(examples))):
            x, y = examples[i]
            row, first = OracleRow(oracle, x), firsts[y]
            if (own := row.less(everyone[:i]).size()) != (size := row.size()):
                _require_apart(row, y, everyone[:first], size, examples)
                row = next(r for r in _nearest(row, everyone[first:i]) if r.size() <= own)
            yield row, own


def _require_exclusion(nothing: OracleRow) -> None:
    if total := nothing.size():
        raise BrokenPromiseError(
            "a weight is 0 on U(x′) for each x′ in weight.without, whatever weight.levels says. So "
            f"with {brief(nothing.x)} there, the oracle's total over U({brief(nothing.x)}) must be "
            f"0, and was {total}"
        )


def _nearest(row: OracleRow, earlier: Array) -> Iterator[OracleRow]:
    """The row less the last 1, 2, 4, ... earlier sets: most often a few cover all that they do."""
    for digits in range(len(earlier).bit_length() + 1):
        yield row.less(earlier[-(1 << digits) :])
    raise BrokenPromiseError(
        f"the oracle's totals over U({brief(row.x)}) are not the sums of the weights"
    )


def _require_apart(row: OracleRow, y: Any, rivals: Array, size: int, examples: list[Any]) -> None:
    """Refuse a U(x) that meets that of an example of another label. Bisection names both."""
    if row.less(rivals).size() >= size:
        return
    k = bisect_left(range(len(rivals)), True, key=lambda n: row.less(rivals[: n + 1]).size() < size)
    space, apart = row.oracle.space, row.less(rivals[: k + 1])

    def meets(last: int) -> bool:
        start = space.region_of(bits.from_mask(np.arange(space.size) <= last))
        return apart.total(((start, 1),)) < row.total(((start, 1),))

    z = space.point_at(bisect_left(range(space.size - 1), True, key=meets))
    rival = examples[k]
    if not (row.oracle.contains(row.x, z) and row.oracle.contains(rival[0], z)):
        raise BrokenPromiseError(
            f"by the oracle's totals U({brief(rival[0])}) and U({brief(row.x)}) share {brief(z)}, "
            "and by its contains they do not"
        )
    raise conflict(z, rival, (row.x, y))
