"""What α-Boost remembers: how many rounds got each example right. The weights follow from that."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from operator import mul, sub
from typing import Self

import numpy as np

from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample, require_comparable
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.vote import majority
from finite_robust.kernels import bits, weights
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.weights import Weights
from finite_robust.robustness.risks import risk, robust_risk


@dataclass(frozen=True, kw_only=True)
class Ledger(ABC):
    """Hit counts in binary: a few bits a point, and no point is ever named."""

    data: Data
    digits: tuple[tuple[Bits, ...], ...] = ()
    """For each label, the points whose count has the digit 1, 2, 4, ... Empty at the start."""

    @abstractmethod
    def size(self) -> int:
        """The m of Lemma 3.3: no example starts with less than 1/m of the weight."""

    @abstractmethod
    def weights(self, multiplier: Fraction) -> LabeledDistribution:
        """The weight of each example of `data`."""

    @abstractmethod
    def error(self, h: Classifier, current: Data, multiplier: Fraction) -> Fraction:
        """The loss of h under the `current` weights."""

    @abstractmethod
    def _right(self, h: Classifier) -> list[Bits]:
        """For each label, the points at which h scores a hit."""

    @abstractmethod
    def _covered_by(self, sets: Sequence[Bits]) -> bool:
        """Whether each example lies in the set of its label."""

    def after(self, h: Classifier) -> Self:
        """The counts with one more voter."""
        require_comparable(h, self.data)
        return replace(self, digits=tuple(map(_plus, self._counts(), self._right(h))))

    def all_have(self, hits: int) -> bool:
        """Whether every example has at least so many hits."""
        full = self.data.space.full_bits
        return self._covered_by([_at_least(hits, digits, full) for digits in self._counts()])

    def fits(self, h: Classifier) -> bool:
        """Whether h has no loss."""
        return self._covered_by(self._right(h))

    def is_won(self, voters: Iterable[Classifier], count: int) -> bool:
        """Whether the vote of the `count` voters so far has no loss."""
        return self.all_have(count // 2 + 1)

    def _counts(self) -> tuple[tuple[Bits, ...], ...]:
        return self.digits or ((),) * len(self._starts)

    @cached_property
    def _starts(self) -> dict[Hashable, Weights]:
        """The data's own weights, for each label in order."""
        return {y: self.data.weights[y] for y in self.data.labels}


def _plus(digits: tuple[Bits, ...], carry: Bits) -> tuple[Bits, ...]:
    result = []
    for digit in digits:
        result.append(digit ^ carry)
        carry = carry & digit
    return (*result, carry) if carry else tuple(result)


def _at_least(number: int, digits: Sequence[Bits], full: Bits) -> Bits:
    enough = full ^ full if number >> len(digits) else full
    for place, digit in enumerate(digits if enough else ()):
        enough = enough & digit if number >> place & 1 else enough | digit
    return enough


def powers(multiplier: Fraction, counts: Sequence[int]) -> list[int]:
    """Whole numbers in proportion to multiplier^k, for each k of the ascending counts."""
    p, q = multiplier.as_integer_ratio()
    gaps, first = map(sub, counts[1:], counts), q ** (counts[-1] - counts[0])
    return list(accumulate(gaps, lambda weight, gap: weight // q**gap * p**gap, initial=first))


@dataclass(frozen=True, kw_only=True)
class Listed(Ledger):
    """The examples are those of `data`. With U, a hit is to be right on all of U(x)."""

    U: Perturbation | None = None

    def size(self) -> int:
        if isinstance(self.data, Sample):
            return len(self.data)
        lightest = min(int(start.values().min()) for start in self._starts.values())
        return -(-self.data.total // lightest)

    def weights(self, multiplier: Fraction) -> LabeledDistribution:
        space, starts = self.data.space, self._starts
        pairs = zip(self._counts(), starts.items(), strict=True)
        hits = {y: _read(digits, start.support, space.size) for digits, (y, start) in pairs}
        tally = np.bincount(np.concatenate(list(hits.values())))
        met, rank = tally.nonzero()[0], np.cumsum(tally > 0) - 1
        table, plain = powers(multiplier, met.tolist()), self.data.total == int(tally.sum())
        parts = {y: _scaled(starts[y], rank.take(hits[y]), table, plain) for y in starts}
        total = sum(map(mul, tally[met].tolist(), table)) if plain else None
        return LabeledDistribution.from_parts(space, parts, total)

    def error(self, h: Classifier, current: Data, multiplier: Fraction) -> Fraction:
        return risk(h, current) if self.U is None else robust_risk(h, self.U, current)

    def is_won(self, voters: Iterable[Classifier], count: int) -> bool:
        # A vote can be robust at x though most of its voters are not.
        return super().is_won(voters, count) if self.U is None else self.fits(majority(voters))

    def _right(self, h: Classifier) -> list[Bits]:
        right = [h.region(y) for y in self._starts]
        right = right if self.U is None else self.U.boxes(right)
        starts = self._starts.values()
        return [R.bits & start.support for R, start in zip(right, starts, strict=True)]

    def _covered_by(self, sets: Sequence[Bits]) -> bool:
        supports = (start.support for start in self._starts.values())
        return all(mine & some == mine for mine, some in zip(supports, sets, strict=True))


def _read(digits: Sequence[Bits], support: Bits, size: int) -> Array:
    """The count of each point of the support. It unpacks only the words that hold such points."""
    words = bits.stack([support, *digits], size)
    masks = np.unpackbits(words.compress(words[0], axis=1).view(np.uint8), 1, bitorder="little")
    counts = np.zeros(masks.shape[1], np.min_scalar_type((1 << len(digits)) - 1))
    for mask in masks[:0:-1]:
        counts += counts
        counts += mask
    return counts.compress(masks[0].view(np.bool_))


def _scaled(start: Weights, codes: Array, table: list[int], plain: bool) -> Weights:
    """The weights `start`, each times its entry of the table. `plain` ones are all 1."""
    indices = bits.to_indices(start.support, start.size)
    if plain:
        return weights.from_codes(start.size, indices, codes, table)
    return weights.from_arrays(start.size, indices, np.array(table, object)[codes] * start.values())
