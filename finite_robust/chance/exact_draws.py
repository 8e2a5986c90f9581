"""Seeded draws that are exact: they use whole numbers alone, of any size."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from finite_robust.formatting.progress import Progress

Array: TypeAlias = NDArray[Any]
Source: TypeAlias = "np.random.Generator"  # in quotes, so that numpy.random loads on first need

BLOCK = 1 << 20
"""The most draws to hold at once."""
_BITS = 62
"""How much of a draw is made in a machine word."""
_SPLIT_FROM = 4096
"""From this many draws per weight, it is faster to split their number than to make each."""


def below(bound: int, source: Source) -> int:
    """A uniform number in range(bound)."""
    if bound <= 1 << _BITS:
        return int(source.integers(bound))
    digits = bound.bit_length()
    while (number := int.from_bytes(source.bytes(-(-digits // 8))) >> -digits % 8) >= bound:
        pass
    return number


def _heads(tosses: int, source: Source) -> int:
    words, rest = divmod(tosses, 64)
    heads = below(1 << rest, source).bit_count()
    for start in range(0, words, BLOCK):
        block = source.integers(2**64, size=min(BLOCK, words - start), dtype=np.uint64)
        heads += int(np.bitwise_count(block).sum())
    return heads


def _binomial(trials: int, part: int, total: int, source: Source) -> int:
    """How many uniform reals lie below part/total. Each binary digit settles half of the rest."""
    successes = 0
    while trials and part:
        digit, part = divmod(2 * part, total)
        settled = _heads(trials, source)
        successes += digit * settled
        trials -= settled
    return successes


class Urn:
    """Places 0..k−1 with positive whole weights. Weights in proportion give the same draws."""

    def __init__(self, weights: Sequence[int] | Array) -> None:
        if isinstance(weights, np.ndarray):
            if weights.dtype != object and int(weights.max()) * len(weights) < 1 << _BITS:
                self._ends: Any = np.cumsum(weights // np.gcd.reduce(weights), dtype=np.int64)
                return
            weights = weights.tolist()
        common = math.gcd(*weights)
        self.weights = list(weights) if common == 1 else [weight // common for weight in weights]
        self._ends = list(accumulate(self.weights))

    def __len__(self) -> int:
        return len(self._ends)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Urn) and self.weights == other.weights

    def __hash__(self) -> int:
        return hash(self.total)

    @property
    def total(self) -> int:
        return int(self._ends[-1])

    @cached_property
    def weights(self) -> list[int]:
        return np.diff(np.array(self._ends, object), prepend=0).tolist()  # type: ignore[no-any-return]

    @cached_property
    def _word_ends(self) -> Array:
        """Where each place ends: exactly if that fits a word, else its leading digits."""
        if self.total <= 1 << _BITS:
            return np.asarray(self._ends, np.int64)
        return np.array([(end << _BITS) // self.total for end in self._ends], np.int64)

    def one(self, source: Source) -> int:
        return bisect_right(self._ends, below(self.total, source))

    def places(self, count: int, source: Source, *, ascending: bool = False) -> Array:
        """Independent draws. Sorting them first makes the search of a long table fast."""
        ends = self._word_ends
        words = source.integers(int(ends[-1]), size=count)
        if ascending:
            words.sort()
        places = ends.searchsorted(words, "right")
        if self.total > 1 << _BITS:
            # A word that equals the leading digits of an end does not decide, so draw the rest.
            for i in np.flatnonzero(ends[places - 1] == words).tolist():
                position = int(words[i]) * self.total + below(self.total, source) >> _BITS
                places[i] = bisect_right(self._ends, position)
        return places

    def tally(self, count: int, source: Source) -> tuple[Array, Array]:
        """The places that `count` draws meet, ascending, and how often."""
        if count < min(len(self), BLOCK):
            return np.unique(self.places(count, source, ascending=True), return_counts=True)
        counts = np.zeros(len(self), np.int64)
        with Progress("Sampling", count, "draws") as progress:
            if count >= _SPLIT_FROM * len(self):
                for place, share in self._split(count, 0, len(self), source):
                    counts[place] = share
                    progress.advance(share)
            else:
                for start in range(0, count, BLOCK):
                    block = self.places(min(BLOCK, count - start), source, ascending=True)
                    counts += np.bincount(block, minlength=len(self))
                    progress.advance(len(block))
        met = np.flatnonzero(counts)
        return met, counts[met]

    def _split(self, count: int, low: int, high: int, source: Source) -> Iterator[tuple[int, int]]:
        if high - low == 1:
            yield low, count
            return
        middle = (low + high) // 2
        start, cut, end = (int(self._ends[i - 1]) if i else 0 for i in (low, middle, high))
        left = _binomial(count, cut - start, end - start, source)
        yield from self._split(left, low, middle, source)
        yield from self._split(count - left, middle, high, source)
