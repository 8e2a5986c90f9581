"""Every object of a kind on a space, simplest first. No relabeling is skipped."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product
from math import comb, gcd, perm
from typing import Any

from finite_robust.checking.kinds import PartialClassifier, Point
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.hypothesis_class import HypothesisClass, from_table
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.perturbation import Perturbation, from_relation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.core.textbook_classes import all_classifiers
from finite_robust.exact import Mass
from finite_robust.kernels.combined import from_lists

DENOMINATOR = 4
SAMPLE_SIZE = 3
_MAX_EXPONENT = 4096

Labels = Sequence[int]


@dataclass(frozen=True)
class KindListing:
    """How to list one type of object."""

    count: Callable[[int, int], int]
    """From the numbers of points and labels."""
    values: Callable[[Space, Labels], Iterator[Any]]
    only: str = ""
    """What the listing is restricted to, if the type has infinitely many values."""
    whole_up_to: int = -1
    """The number of points up to which that restriction leaves out nothing."""


def power(base: int, exponent: int) -> int:
    """base^exponent, or a lower bound where writing it down would itself take long."""
    return base**exponent if exponent <= _MAX_EXPONENT else base**_MAX_EXPONENT + 1  # type: ignore[no-any-return]


def _perturbations(space: Space, labels: Labels) -> Iterator[Perturbation]:
    size = len(space)
    for count in range(size * size + 1):
        for edges in combinations(product(range(size), repeat=2), count):
            rows: list[list[int]] = [[] for _ in range(size)]
            for x, z in edges:
                rows[x].append(z)
            yield from_relation(space, from_lists(rows))


def _regions(space: Space, labels: Labels) -> Iterator[Region]:
    for count in range(len(space) + 1):
        for points in combinations(space, count):
            yield Region(space, points)


def _classifiers(space: Space, labels: Sequence[Any]) -> Iterator[Classifier]:
    return (Classifier(space, values) for values in product(labels, repeat=len(space)))


def _partial_classifiers(space: Space, labels: Labels) -> Iterator[Classifier]:
    return _classifiers(space, [*labels, ABSTAIN])


def _classes(space: Space, labels: Labels) -> Iterator[HypothesisClass]:
    """Every set of classifiers, with its members in lexicographic order."""
    yield HypothesisClass(space)
    # These come before the list of all classifiers, which a large space has no room for.
    yield from (HypothesisClass(space, [h]) for h in _classifiers(space, labels))
    table = all_classifiers(space, len(labels)).table
    for count in range(2, table.height + 1):
        for rows in combinations(range(table.height), count):
            yield from_table(space, table.take(list(rows)))


def _ordered_classes(space: Space, labels: Labels) -> Iterator[HypothesisClass]:
    for H in _classes(space, labels):
        for rows in permutations(range(len(H))):
            yield from_table(space, H.table.take(list(rows))) if rows else H


def _ordered_class_count(size: int, labels: int) -> int:
    rows = min(power(labels, size), 64)  # beyond that, a lower bound says enough
    return sum(perm(rows, count) for count in range(rows + 1))


def _proportions(keys: Sequence[Any]) -> Iterator[dict[Any, int]]:
    """Whole weights with a total of up to `DENOMINATOR`, each proportion once."""
    for total in range(1, DENOMINATOR + 1):
        for chosen in combinations_with_replacement(keys, total):
            weights = {key: chosen.count(key) for key in chosen}
            if gcd(*weights.values()) == 1:
                yield weights


def _proportion_count(keys: int) -> int:
    in_lowest_terms: dict[int, int] = {}
    for total in range(1, DENOMINATOR + 1):
        repeats = sum(count for part, count in in_lowest_terms.items() if total % part == 0)
        in_lowest_terms[total] = comb(keys + total - 1, total) - repeats
    return sum(in_lowest_terms.values())


def _distributions(space: Space, labels: Labels) -> Iterator[Distribution]:
    return (Distribution.from_weights(space, weights) for weights in _proportions(list(space)))


def _labeled_distributions(space: Space, labels: Labels) -> Iterator[LabeledDistribution]:
    for weights in _proportions(list(product(space, labels))):
        yield LabeledDistribution.from_weights(space, weights)


def _samples(space: Space, labels: Labels) -> Iterator[Sample]:
    for size in range(1, SAMPLE_SIZE + 1):
        for examples in combinations_with_replacement(product(space, labels), size):
            yield Sample(space, examples)


_REALS = tuple(map(Mass, ["0", "1", "1/2", "1/3", "2/3", "1/4", "2", "-1"]))
_GRID = f"denominators up to {DENOMINATOR}"

ORDERED_CLASSES = KindListing(_ordered_class_count, _ordered_classes)
KINDS: dict[type, KindListing] = {
    Space: KindListing(lambda n, k: 1, lambda space, labels: iter([space])),
    Perturbation: KindListing(lambda n, k: power(2, n * n), _perturbations),
    Classifier: KindListing(lambda n, k: power(k, n), _classifiers),
    PartialClassifier: KindListing(lambda n, k: power(k + 1, n), _partial_classifiers),
    HypothesisClass: KindListing(lambda n, k: power(2, power(k, n)), _classes),
    Region: KindListing(lambda n, k: power(2, n), _regions),
    Distribution: KindListing(
        lambda n, k: _proportion_count(n), _distributions, _GRID, whole_up_to=1
    ),
    LabeledDistribution: KindListing(
        lambda n, k: _proportion_count(n * k), _labeled_distributions, _GRID
    ),
    Sample: KindListing(
        lambda n, k: comb(n * k + SAMPLE_SIZE, SAMPLE_SIZE) - 1,
        _samples,
        f"samples of up to {SAMPLE_SIZE} examples",
    ),
    Point: KindListing(lambda n, k: n, lambda space, labels: iter(space)),
    Fraction: KindListing(
        lambda n, k: len(_REALS),
        lambda space, labels: iter(_REALS),
        f"{len(_REALS)} values of each real number",
    ),
}
"""The types that a claim can quantify over, in the order in which the random engine draws them."""
