"""Each kind of random choice, in its two forms: one seeded draw, and all of its branches."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain, combinations, repeat
from typing import Any, TypeAlias

import numpy as np

from finite_robust.chance.exact_draws import BLOCK, Source, Urn, below
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import magnitude
from finite_robust.size_limits import within

_COUNTLESS = 2**256 + 1
"""Counting branches stops here, since the count itself may take long."""
_DIGITS_PER_BRANCH = 600
"""Up to here, a branch's weight takes no more memory than the rest of it."""
Shape: TypeAlias = tuple[Any, ...]
"""A kind of fork and its arguments. A run that repeats a choice compares these, and builds none."""


class Fork(ABC):
    """A random value. The branches have positive whole weights."""

    cost = 0
    """How many branches were walked to find these."""

    @abstractmethod
    def count(self) -> int:
        """The number of branches, found without listing them."""

    @abstractmethod
    def branches(self) -> tuple[Iterator[tuple[Any, int]], int]:
        """Each value with its weight, and the sum of the weights."""

    @abstractmethod
    def draw(self, source: Source) -> Any:
        """One value, with the probability that it has."""

    def any_branch(self, source: Source) -> Any:
        """One value, with all branches equally likely."""
        return self.draw(source)


@dataclass
class Uniform(Fork):
    size: int

    def count(self) -> int:
        return self.size

    def branches(self) -> tuple[Iterator[tuple[int, int]], int]:
        return zip(range(self.size), repeat(1)), self.size

    def draw(self, source: Source) -> int:
        return below(self.size, source)


@dataclass
class Coin(Fork):
    """True with probability hit/total, in lowest terms."""

    hit: int
    total: int

    def count(self) -> int:
        return min(self.total, 2)

    def branches(self) -> tuple[Iterator[tuple[bool, int]], int]:
        hit, total = self.hit, self.total
        return iter([(False, total - hit), (True, hit)] if total > 1 else [(hit > 0, 1)]), total

    def draw(self, source: Source) -> bool:
        return below(self.total, source) >= self.total - self.hit

    def any_branch(self, source: Source) -> bool:
        return bool(below(2, source) if self.total > 1 else self.hit)


@dataclass
class Weighted(Fork):
    values: Sequence[Any]
    urn: Urn
    cost: int = 0

    def count(self) -> int:
        return len(self.urn)

    def branches(self) -> tuple[Iterator[tuple[Any, int]], int]:
        return zip(self.values, self.urn.weights, strict=True), self.urn.total

    def draw(self, source: Source) -> Any:
        return self.values[self.urn.one(source)]

    def any_branch(self, source: Source) -> Any:
        return self.values[below(len(self.urn), source)]


def weighted(weights: Sequence[int]) -> Weighted:
    """A place in `weights`. One of weight 0 is no branch."""
    places = [place for place, weight in enumerate(weights) if weight]
    return Weighted(places, Urn([weights[place] for place in places]))


def place_in(urn: Urn) -> Weighted:
    return Weighted(range(len(urn)), urn)


@dataclass
class SubsetFork(Fork):
    """`size` of the places in range(n), ascending."""

    n: int
    size: int

    def count(self) -> int:
        return _choose(self.n, self.size)

    def branches(self) -> tuple[Iterator[tuple[Any, int]], int]:
        places = range(self.n if self.size else 0)  # combinations would list a huge range
        return zip(combinations(places, self.size), repeat(1)), math.comb(self.n, self.size)

    def draw(self, source: Source) -> Sequence[int]:
        if self.n < 2**63:
            return np.sort(source.choice(self.n, self.size, replace=False, shuffle=False)).tolist()  # type: ignore[no-any-return]
        chosen: set[int] = set()
        while len(chosen) < self.size:
            chosen.add(below(self.n, source))
        return sorted(chosen)


@dataclass
class TallyFork(Fork):
    """The places that m draws meet, ascending, and how often."""

    urn: Urn
    m: int

    def count(self) -> int:
        return _choose(self.m + len(self.urn) - 1, self.m)

    def branches(self) -> tuple[Iterator[tuple[Any, int]], int]:
        total = _power(self.urn.total, self.m, self.count())
        return self._from(0, self.m, (), (), 1) if self.m else iter([(((), ()), 1)]), total

    def _from(
        self, first: int, m: int, places: tuple[int, ...], counts: tuple[int, ...], weight: int
    ) -> Iterator[tuple[Any, int]]:
        """The ways to go on from a tally, with m more draws among the places from `first`."""
        weights, last = self.urn.weights, len(self.urn) - 1
        for place in range(first, last):
            term, met = weight * weights[place] ** m, (*places, place)
            yield (met, (*counts, m)), term
            for times in range(m - 1, 0, -1):
                term = term * (times + 1) // ((m - times) * weights[place])
                yield from self._from(place + 1, m - times, met, (*counts, times), term)
        yield ((*places, last), (*counts, m)), weight * weights[last] ** m

    def draw(self, source: Source) -> tuple[Any, Any]:
        return self.urn.tally(within("entries", self.m, "this sample has"), source)

    def any_branch(self, source: Source) -> tuple[Any, Any]:
        stars = SubsetFork(self.m + len(self.urn) - 1, self.m).draw(source)
        counts = Counter(star - before for before, star in enumerate(stars))
        return tuple(counts), tuple(counts.values())


class Seen(TallyFork):
    """The same with each place counted once."""

    def _sizes(self) -> range:
        return range(min(self.m, 1), min(self.m, len(self.urn)) + 1)

    def count(self) -> int:
        return min(sum(_choose(len(self.urn), size) for size in self._sizes()[:256]), _COUNTLESS)

    def branches(self) -> tuple[Iterator[tuple[Any, int]], int]:
        total, weights = _power(self.urn.total, self.m, self.count()), self.urn.weights
        table: dict[tuple[int, ...], int] = {(): 0}
        holding: list[list[tuple[int, ...]]] = [[] for _ in weights]
        with Progress("Subsets", None, "steps") as progress:
            for subset in chain(*(combinations(range(len(weights)), n) for n in self._sizes())):
                table[subset] = sum(weights[place] for place in subset) ** self.m
                for place in subset:
                    holding[place].append(subset)
                progress.advance()
            # Möbius inversion: from "every draw lies in the subset" to "the draws are the subset".
            for place, subsets in enumerate(holding):
                for subset in subsets:
                    at = subset.index(place)
                    table[subset] -= table[subset[:at] + subset[at + 1 :]]
                progress.advance(len(subsets))
        return (((s, (1,) * len(s)), weight) for s, weight in table.items() if weight), total

    def draw(self, source: Source) -> tuple[Any, Any]:
        places, counts = super().draw(source)
        return places, counts.clip(max=1)

    def any_branch(self, source: Source) -> tuple[Any, Any]:
        sizes, n = self._sizes(), len(self.urn)
        size = sizes[Urn([math.comb(n, size) for size in sizes]).one(source)]
        return tuple(SubsetFork(n, size).draw(source)), (1,) * size


@dataclass
class Waiting(Fork):
    """Whether the successes come within the budget, and, in a seeded run, the trials made."""

    successes: int
    p: Fraction
    budget: Any  # a whole number, or math.inf
    each: bool

    def _outcomes(self) -> list[bool]:
        if self.successes and (not self.p or self.budget < (1 if self.each else self.successes)):
            return [False]
        certain = not self.successes or self.p == 1 or self.budget == math.inf
        return [True] if certain else [True, False]

    def count(self) -> int:
        return len(self._outcomes())

    def branches(self) -> tuple[Iterator[tuple[Any, int]], int]:
        if self.count() == 1:
            return iter([((self._outcomes()[0], None), 1)]), 1
        total = _power(self.p.denominator, self.budget * (self.successes if self.each else 1))
        short = _too_few(self.successes, self.p, self.budget, self.each, total)
        return iter([((True, None), total - short), ((False, None), short)]), total

    def draw(self, source: Source) -> tuple[bool, int]:
        if self.p in (0, 1) or not self.successes:
            return (True, self.successes) if self._outcomes()[0] else (False, self.budget)
        urn = Urn([self.p.denominator - self.p.numerator, self.p.numerator])
        missing, made, deadline = self.successes, 0, self.budget
        longest = deadline * (missing if self.each else 1)
        within("entries", min(math.ceil(missing / self.p), longest), "this wait draws about")
        with Progress("Waiting", None, "draws") as progress:
            while made < deadline:
                block = min(BLOCK, math.ceil(missing / self.p) + 16, longest)
                for time in (urn.places(block, source).nonzero()[0] + made + 1).tolist():
                    if time > deadline:
                        break
                    missing -= 1
                    if not missing:
                        return True, time
                    if self.each:
                        deadline = time + self.budget
                made += block
                progress.advance(block)
        return False, deadline

    def any_branch(self, source: Source) -> tuple[bool, None]:
        return self._outcomes()[below(self.count(), source)], None


@lru_cache(maxsize=256)  # many paths of a law toss the same coin
def _too_few(m: int, p: Fraction, n: int, each: bool, total: int) -> int:
    """The share of `total` on which n trials, or n for each success, give fewer than m."""
    hit, miss = p.numerator, p.denominator - p.numerator
    if each:
        return total - int((p.denominator**n - miss**n) ** m)
    # Σ_{k<m} C(n,k)·hit^k·miss^(n−k), with the large common power taken out.
    term, short = 1, 0
    with Progress("Summing", m, "terms") as progress:
        for k in range(m):
            short = short * miss + term
            term = term * (n - k) * hit // (k + 1)
            progress.advance()
    return short * int(miss ** (n - m + 1))


def _choose(n: int, k: int) -> int:
    k = min(k, n - k)
    return _COUNTLESS if k > 256 else min(math.comb(n, k), _COUNTLESS)


def _power(base: int, exponent: int, count: int = 2) -> int:
    """The denominator of `count` branches. Few may still be too long to work with."""
    digits = math.ceil(exponent * Fraction(math.log10(base)))
    within(
        "branches",
        # Reducing one fraction is quadratic in its digits, and Ctrl-C waits for it.
        max(2 * digits, count * digits // _DIGITS_PER_BRANCH),
        f"the exact probabilities of {magnitude(exponent)} draws have {magnitude(digits)} digits, "
        "and cost as much as",
        "Use fewer draws or simpler masses.",
    )
    return base**exponent  # type: ignore[no-any-return]
