"""What α-Boost remembers: how many rounds got each example right. The weights follow from that."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, repeat
from typing import Self

import numpy as np

from finite_robust.boosting.realizability import require_realizable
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
    def require_realizable(self, multiplier: Fraction) -> None:
        """Raise if the data, and not the learner, is to blame for a failed round."""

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
        full = self.data.space._full
        return self._covered_by([_at_least(hits, digits, full) for digits in self._counts()])

    def fits(self, h: Classifier) -> bool:
        """Whether h has no loss."""
        return self._covered_by(self._right(h))

    def is_won(self, voters: Iterable[Classifier], count: int) -> bool:
        """Whether the vote of the `count` voters so far has no loss."""
        return self.all_have(count // 2 + 1)

    def _counts(self) -> tuple[tuple[Bits, ...], ...]:
        return self.digits or ((),) * len(self.data.labels)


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


def powers(multiplier: Fraction, most: int) -> list[int]:
    """Whole numbers in proportion to multiplier^k, for k = 0..most."""
    p, q = multiplier.as_integer_ratio()
    return list(accumulate(repeat(p, most), lambda weight, p: weight // q * p, initial=q**most))


@dataclass(frozen=True, kw_only=True)
class Listed(Ledger):
    """The examples are those of `data`. With U, a hit is to be right on all of U(x)."""

    U: Perturbation | None = None

    def size(self) -> int:
        if isinstance(self.data, Sample):
            return len(self.data)
        return -(-self.data._total // min(weight for _, weight in self.data._counts()))

    def weights(self, multiplier: Fraction) -> LabeledDistribution:
        data, size, labels = self.data, self.data.space._size, self.data.labels
        places = [bits.to_indices(data._parts[y].support, size) for y in labels]
        hits = [_read(digits, at, size) for digits, at in zip(self._counts(), places, strict=True)]
        fewest = min(int(some.min()) for some in hits)
        table = powers(multiplier, max(int(some.max()) for some in hits) - fewest)
        parts: dict[Hashable, Weights] = {
            y: _scaled(data._parts[y], at, some - fewest, table)
            for y, at, some in zip(labels, places, hits, strict=True)
        }
        return LabeledDistribution._of(data.space, parts)

    def error(self, h: Classifier, current: Data, multiplier: Fraction) -> Fraction:
        return risk(h, current) if self.U is None else robust_risk(h, self.U, current)

    def require_realizable(self, multiplier: Fraction) -> None:
        require_realizable(self.data, self.U)

    def is_won(self, voters: Iterable[Classifier], count: int) -> bool:
        # A vote can be robust at x though most of its voters are not.
        return super().is_won(voters, count) if self.U is None else self.fits(majority(voters))

    def _right(self, h: Classifier) -> list[Bits]:
        labels = self.data.labels
        right = [h.region(y) for y in labels]
        right = right if self.U is None else self.U.boxes(right)
        return [R._bits & self.data._parts[y].support for y, R in zip(labels, right, strict=True)]

    def _covered_by(self, sets: Sequence[Bits]) -> bool:
        supports = (self.data._parts[y].support for y in self.data.labels)
        return all(mine & some == mine for mine, some in zip(supports, sets, strict=True))


def _read(digits: Sequence[Bits], indices: Array, size: int) -> Array:
    counts = np.zeros(len(indices), np.min_scalar_type((1 << len(digits)) - 1))
    for digit in reversed(digits):
        counts += counts
        counts += bits.holds(digit, indices, size).view(np.uint8)  # spares a cast
    return counts.astype(np.intp)


def _scaled(start: Weights, indices: Array, codes: Array, table: list[int]) -> Weights:
    """The weights `start`, each times its entry of the table."""
    if start.of(start.support) == len(indices):
        return weights.from_codes(start.size, indices, codes, table)
    pairs = zip(start.items(), codes.tolist(), strict=True)
    return weights.from_pairs(start.size, ((i, weight * table[k]) for (i, weight), k in pairs))
