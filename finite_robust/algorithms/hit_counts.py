"""How many rounds got each example right. Exact weights follow from that, and never underflow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from operator import mul, sub
from typing import Any, TypeAlias

import numpy as np

from finite_robust.chance.choices import Chance
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data, LabeledDistribution
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.kernels import bits, weights
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.weights import Weights

Digits: TypeAlias = tuple[Bits, ...]
"""Counts in binary: the points whose count has the digit 1, 2, 4, ..."""
Levels: TypeAlias = tuple[tuple[Region, int], ...]
"""Disjoint regions, each with its weight."""
Part: TypeAlias = Region | list[int]
"""A region, or its indices where that is cheaper."""


@dataclass(frozen=True)
class HitCounts:
    """A count for each label and point. It takes a few bits a point, and names no point."""

    space: Space
    digits: tuple[tuple[Hashable, Digits], ...] = ()

    def _of(self, y: Hashable) -> Digits:
        return dict(self.digits).get(y, ())

    def plus(self, hits: Mapping[Hashable, Region]) -> HitCounts:
        """One more for each (x, y) with x in `hits[y]`."""
        more = {y: _plus(self._of(y), region.bits) for y, region in hits.items()}
        return HitCounts(self.space, tuple((dict(self.digits) | more).items()))

    def at_least(self, count: int, y: Hashable) -> Region:
        """The points with so many hits for this label."""
        digits = self._of(y)
        if count >> len(digits):
            return self.space.nothing()
        enough = self.space.full_bits
        for place, digit in enumerate(digits):
            enough = enough & digit if count >> place & 1 else enough | digit
        return self.space.region_of(enough)

    def levels(self, regions: Mapping[Any, Region], multiplier: Fraction) -> dict[Any, Levels]:
        """Each label's region, split by count, with multiplier^count in whole numbers."""
        split = {y: _by_count(self._of(y), region.bits) for y, region in regions.items()}
        met = sorted(set[int]().union(*split.values()))
        table = dict(zip(met, _powers(multiplier, met), strict=True))
        return {
            y: tuple((self.space.region_of(some), table[k]) for k, some in by_count.items())
            for y, by_count in split.items()
        }

    def _read(self, y: Hashable, inside: Bits) -> Array:
        """The count of each point of a set. It unpacks only the words that hold such points."""
        digits = self._of(y)
        words = bits.stack([inside, *digits], self.space.size)
        masks = np.unpackbits(words.compress(words[0], axis=1).view(np.uint8), 1, bitorder="little")
        counts = np.zeros(masks.shape[1], np.min_scalar_type((1 << len(digits)) - 1))
        for mask in masks[:0:-1]:
            counts += counts
            counts += mask
        return counts.compress(masks[0].view(np.bool_))

    def majority(self) -> Classifier:
        """At each point, the label that has more than half of all the hits there."""
        counts = {y: self._read(y, self.space.full_bits) for y, _ in self.digits}
        half = sum(count.astype(np.int64) for count in counts.values()) // 2
        won = {y: self.space.region_of(bits.from_mask(count > half)) for y, count in counts.items()}
        return from_disjoint(self.space, won)

    def scale(self, data: Data, multiplier: Fraction) -> LabeledDistribution:
        """The data, with the weight of each example multiplied once for each of its hits."""
        starts = {y: data.weights[y] for y in data.labels}
        hits = {y: self._read(y, start.support) for y, start in starts.items()}
        tally = np.bincount(np.concatenate(list(hits.values())))
        met, rank = tally.nonzero()[0], np.cumsum(tally > 0) - 1
        table, plain = _powers(multiplier, met.tolist()), data.total == int(tally.sum())
        parts = {y: _scaled(starts[y], rank.take(hits[y]), table, plain) for y in starts}
        total = sum(map(mul, tally[met].tolist(), table)) if plain else None
        return LabeledDistribution.from_parts(self.space, parts, total)


def _plus(digits: Digits, carry: Bits) -> Digits:
    result = []
    for digit in digits:
        result.append(digit ^ carry)
        carry = carry & digit
    return (*result, carry) if carry else tuple(result)


def _by_count(digits: Digits, inside: Bits) -> dict[int, Bits]:
    levels = {0: inside}
    for place, digit in enumerate(digits):
        ones = {k + (1 << place): some & digit for k, some in levels.items()}
        zeros = {k: some ^ (some & digit) for k, some in levels.items()}
        levels = {k: some for k, some in (zeros | ones).items() if some}
    return levels


def _powers(multiplier: Fraction, counts: Sequence[int]) -> list[int]:
    """Whole numbers in proportion to multiplier^k, for each k of the ascending counts."""
    p, q = multiplier.as_integer_ratio()
    gaps, first = map(sub, counts[1:], counts), q ** (counts[-1] - counts[0])
    return list(accumulate(gaps, lambda weight, gap: weight // q**gap * p**gap, initial=first))


def _scaled(start: Weights, codes: Array, table: list[int], plain: bool) -> Weights:
    """The weights `start`, each times its entry of the table. `plain` ones are all 1."""
    indices = bits.to_indices(start.support, start.size)
    if plain:
        return weights.from_codes(start.size, indices, codes, table)
    return weights.from_arrays(start.size, indices, np.array(table, object)[codes] * start.values())


def draw(levels: Sequence[tuple[Part, Any]], count: int, rng: Chance) -> Iterator[tuple[int, int]]:
    """Independent draws, as (level, index): first a level by its mass, then one of its points."""
    sizes = [len(part) for part, _ in levels]
    masses = [size * weight for size, (_, weight) in zip(sizes, levels, strict=True)]
    for k, times in Counter(rng.multiset(range(len(levels)), count, masses)).items():
        ranks = [rng.choice(range(sizes[k])) for _ in range(times)]
        yield from ((k, index) for index in _ranked(levels[k][0], ranks))


def _ranked(part: Part, ranks: Sequence[int]) -> list[int]:
    """The indices at these places in the part. Of a region it unpacks one word for each."""
    if isinstance(part, list):
        return [part[rank] for rank in ranks]
    words = bits.to_words(part.bits, part.space.size)
    ends = np.bitwise_count(words).cumsum(dtype=np.int64)
    places = zip(ends.searchsorted(ranks, "right").tolist(), ranks, strict=True)
    return [64 * k + [*bits.indices(words.item(k), 64)][rank - ends.item(k)] for k, rank in places]
