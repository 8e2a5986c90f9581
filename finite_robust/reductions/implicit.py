"""α-Boost's weights on an inflated set that is known only through a sampling oracle."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import Any

from finite_robust.boosting.ledgers import Ledger, powers
from finite_robust.boosting.realizability import conflict
from finite_robust.chance.choices import Chance, chance_from
from finite_robust.core.arguments import require_arguments
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample, require_comparable
from finite_robust.errors import BrokenPromiseError, InvalidInputError
from finite_robust.exact import ratio
from finite_robust.kernels.bits import Bits
from finite_robust.reductions.oracle_sampling import SamplingOracle, Steps
from finite_robust.text import brief, plural

_PROBES = 64
"""Draws to look for a shared point in. By the time a round fails, such points are heavy."""
_OPERATIONS = {
    "total": ("x", "weight"),
    "sample": ("x", "weight", "count", "rng"),
    "contains": ("x", "z"),
}


def read_oracle(given: Any) -> SamplingOracle:
    """An object with the oracle's operations."""
    if missing := [name for name in ("space", *_OPERATIONS) if not hasattr(given, name)]:
        raise InvalidInputError(
            f"U must be a Perturbation or a SamplingOracle, and {brief(given)} has no "
            f"{', '.join(missing)}. Arguments go in the order learner, U, data"
        )
    for name, words in _OPERATIONS.items():
        require_arguments(getattr(given, name), f"the oracle's {name}", *words)
    return given  # type: ignore[no-any-return]


@dataclass(frozen=True, kw_only=True)
class Implicit(Ledger):
    """The examples are the (x, z, y) with (x, y) in `data` and z in U(x).

    So a z counts once for each example that reaches it. Sums over single rows give the exact error
    on that multiset, and cannot give it on the set.
    """

    oracle: SamplingOracle

    def size(self) -> int:
        return sum(self._totals(self._indicators([self.data.space._full] * len(self.data.labels))))

    def weights(self, multiplier: Fraction) -> LabeledDistribution:
        totals = self._totals(self._steps(multiplier))
        if not any(totals):
            raise BrokenPromiseError("the oracle's totals are all 0, for weights that are positive")
        masses = dict(zip(self._examples(), totals, strict=True))
        return LabeledDistribution.from_weights(self.data.space, masses)

    def error(self, h: Classifier, current: Data, multiplier: Fraction) -> Fraction:
        require_comparable(h, self.data)
        wrong = {
            y: Steps(tuple((part, w) for R, w in steps.levels if (part := R - h.region(y))))
            for y, steps in self._steps(multiplier).items()
        }
        return ratio(sum(self._totals(wrong)), current._total)

    def perturb(self, L: Sample, multiplier: Fraction, rng: Chance) -> Sample:
        """The second stage of a draw: a perturbation of each example, by its weight."""
        steps, examples = self._steps(multiplier), []
        for (x, y), count in L._counts():
            given = self.oracle.sample(x, steps[y], count, rng)
            points = list(given) if isinstance(given, Iterable) else []
            sound = len(points) == count and all(z in L.space for z in points)
            if not sound or not all(self.oracle.contains(x, z) for z in set(points)):
                raise BrokenPromiseError(
                    f"the oracle's sample must give {plural(count, 'point')} of U({brief(x)}), "
                    f"and gave {brief(points or given)}"
                )
            examples += [(z, y) for z in points]
        return Sample(L.space, examples)

    def require_realizable(self, multiplier: Fraction) -> None:
        rng, examples = chance_from(0), self._examples()
        for source, count in self.weights(multiplier).sample(_PROBES, rng)._counts():
            drawn = self.perturb(Sample(self.data.space, [source] * count), multiplier, rng)
            for (z, label), _ in drawn._counts():
                for x, y in examples:
                    if y != label and self.oracle.contains(x, z):
                        raise conflict(z, *sorted([source, (x, y)], key=examples.index))

    def _right(self, h: Classifier) -> list[Bits]:
        return [h.region(y)._bits for y in self.data.labels]

    def _covered_by(self, sets: Sequence[Bits]) -> bool:
        outside = self._indicators([some ^ self.data.space._full for some in sets])
        return not any(self._total(x, outside[y]) for x, y in self._examples())

    def _examples(self) -> list[tuple[Any, Any]]:
        return [example for example, _ in self.data._counts()]

    def _indicators(self, sets: Sequence[Bits]) -> dict[Any, Steps]:
        regions = map(self.data.space._region, sets)
        return {y: Steps(((R, 1),)) for y, R in zip(self.data.labels, regions, strict=True)}

    def _steps(self, multiplier: Fraction) -> dict[Any, Steps]:
        """exp(E^y) for each label y, all on one scale."""
        space = self.data.space
        levels = [_by_count(digits, space._full) for digits in self._counts()]
        table = powers(multiplier, max(map(max, levels)))
        return {
            y: Steps(tuple((space._region(some), table[k]) for k, some in by_count.items()))
            for y, by_count in zip(self.data.labels, levels, strict=True)
        }

    def _totals(self, weights: dict[Any, Steps]) -> list[int]:
        return [self._total(x, weights[y]) for x, y in self._examples()]

    def _total(self, x: Any, weight: Steps) -> int:
        total = self.oracle.total(x, weight)
        if not isinstance(total, Rational) or total.denominator != 1 or total < 0:
            raise BrokenPromiseError(
                f"the oracle's total over U({brief(x)}) must be the exact sum of the weights, a "
                f"Python int of at least 0, and was {brief(total)}"
            )
        return int(total.numerator)


def _by_count(digits: Sequence[Bits], full: Bits) -> dict[int, Bits]:
    """The points with each count that some point has."""
    levels = {0: full}
    for place, digit in enumerate(digits):
        ones = {k + (1 << place): some & digit for k, some in levels.items()}
        zeros = {k: some ^ (some & digit) for k, some in levels.items()}
        levels = {k: some for k, some in (zeros | ones).items() if some}
    return levels
