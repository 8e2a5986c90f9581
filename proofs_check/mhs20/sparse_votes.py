"""Lemma 3.4: a few voters, drawn at random, keep every share of a vote."""

from collections import Counter
from fractions import Fraction
from math import ceil
from operator import add
from typing import Annotated

import finite_robust as fr
from proofs_check.statement import Part, holds

Rates = tuple[Fraction, Fraction]
"""ε and δ."""
Copies = Annotated[tuple[int, ...], [(1, 1), (7, 3), (1, 1, 1), (5, 3, 2)]]
"""How many of h₁..h_T are each distinct voter."""
Loose = Annotated[Rates, [(Fraction(1, 3), Fraction(1, 10)), (Fraction(1, 4), Fraction(1, 2))]]


def drift(voters: list[fr.Classifier], N: int, epsilon: Fraction) -> Fraction:
    """The probability that N draws move the share of some label at some point by ε or more."""
    distinct = Counter(voters)
    sides = {frozenset(h for h in distinct if h(x) == 1) for x in voters[0].space}
    copies = list(distinct.values())
    columns = [[i for i, h in enumerate(distinct) if h in side] for side in sides]
    shares = [Fraction(sum(copies[i] for i in column), len(voters)) for column in columns]

    def drifts(drawn: tuple[int, ...]) -> bool:
        counts = (sum(map(drawn.count, column)) for column in columns)
        return any(abs(Fraction(n, N) - p) >= epsilon for n, p in zip(counts, shares, strict=True))

    return fr.law(lambda rng: rng.multiset(range(len(copies)), N, copies)).probability(drifts)


def _every_column(copies: tuple[int, ...]) -> list[fr.Classifier]:
    """Voters that split in every way somewhere: the coordinates of a cube."""
    coordinates = fr.all_classifiers(fr.line(len(copies))).dual()
    return [h for h, n in zip(coordinates, copies, strict=True) for _ in range(n)]


@fr.claim
def by_counting_columns(copies: Copies, rates: Loose) -> fr.AtMost:
    epsilon, delta = rates
    N = fr.bounds.sparsification_size(patterns=2 ** len(copies), epsilon=epsilon, delta=delta)
    return fr.at_most(drift(_every_column(copies), N, epsilon), delta)


@fr.claim
def with_a_quarter_of_the_draws(copies: Copies, rates: Loose) -> fr.AtMost:
    epsilon, delta = rates
    N = fr.bounds.sparsification_size(patterns=2 ** len(copies), epsilon=epsilon, delta=delta)
    return fr.at_most(drift(_every_column(copies), N // 4, epsilon), delta)


def drift_of_thresholds(T: int, N: int, epsilon: Fraction) -> Fraction:
    """`drift` for T thresholds, where N is too large to list the draws.

    Each column is the first t voters. `ways[n]` counts the sequences of n draws from those that
    keep the first t columns within ε, and Pascal's rule interleaves them with draws of the next.
    """
    ways = [1] + [0] * N
    for t in range(1, T + 1):
        row, ways = ways, []
        for n in range(N + 1):
            ways.append(row[0] if abs(n * T - t * N) < epsilon * N * T else 0)
            row = [*map(add, row, row[1:])]
    return 1 - Fraction(ways[N], T**N)


Voters = Annotated[int, [2, 9, 40]]
_EPSILON, _DELTA = Fraction(1, 2), Fraction(1, 100)


@fr.claim
def by_the_dual_dimension(T: Voters) -> fr.AtMost:
    d = fr.dual_vc_dimension(fr.thresholds(fr.line(T - 1)))
    N = fr.bounds.sparsification_size_by_dimension(dual_vc=d, epsilon=_EPSILON, delta=_DELTA)
    return fr.at_most(drift_of_thresholds(T, N, _EPSILON), _DELTA)


@fr.claim
def with_two_over_epsilon_squared(T: Voters) -> fr.AtMost:
    return fr.at_most(drift_of_thresholds(T, ceil(2 / _EPSILON**2), _EPSILON), _DELTA)


STATEMENTS = (
    holds(
        "mhs20/lemma-3.4",
        "With two labels, N ≥ ln(2P/δ)/(2ε²) draws keep every share of a vote within ε with "
        "probability 1−δ, where P counts the distinct columns of h₁..h_T. So does any N ≥ 2/ε² "
        "with 4·Φ_{vc*}(2N)·e^(−Nε²/8) ≤ δ, whatever T is.",
        Part(by_counting_columns, broken=with_a_quarter_of_the_draws, probability=True),
        Part(by_the_dual_dimension, broken=with_two_over_epsilon_squared, probability=True),
    ),
)
