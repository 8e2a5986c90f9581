"""Lemma 3.4: a few voters, drawn at random, keep every share of a vote."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from operator import add
from typing import Annotated

import finite_robust as fr
from proofs_check.rounding import is_least
from proofs_check.statement import Part, holds

Rates = tuple[Fraction, Fraction]
"""ε and δ."""
Copies = Annotated[tuple[int, ...], [(1, 1), (7, 3), (1, 1, 1), (5, 3, 2), (4, 3, 2, 1)]]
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
def by_counting_columns(copies: Copies, rates: Loose, fewer_draws: int = 1) -> fr.AtMost:
    """Voters that split in every possible way."""
    epsilon, delta = rates
    N = fr.bounds.sparsification_size(patterns=2 ** len(copies), epsilon=epsilon, delta=delta)
    return fr.at_most(drift(_every_column(copies), N // fewer_draws, epsilon), delta)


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
def by_the_dual_dimension(T: Voters, fewer_draws: int = 1) -> fr.AtMost:
    """Up to 40 thresholds, with the draws that their dual dimension asks for."""
    d = fr.dual_vc_dimension(fr.thresholds(fr.line(T - 1)))
    N = fr.bounds.sparsification_size_by_dimension(dual_vc=d, epsilon=_EPSILON, delta=_DELTA)
    return fr.at_most(drift_of_thresholds(T, N // fewer_draws, _EPSILON), _DELTA)


_SLACK = Fraction(1, 18)
"""What a share of 5/9 can lose, and still be a majority."""
Confidence = Annotated[Fraction, [Fraction(1, 3), Fraction(1, 100)]]


@fr.claim
def at_the_papers_epsilon(delta: Confidence, fewer_draws: int = 1) -> fr.AtMost:
    """A share of $5/9$, at the $ε = 1/18$ that Algorithm 1 uses."""
    N = fr.bounds.sparsification_size(patterns=1, epsilon=_SLACK, delta=delta) // fewer_draws
    right, wrong = (fr.Classifier(fr.line(1), sign) for sign in "+-")
    return fr.at_most(drift([right] * 5 + [wrong] * 4, N, _SLACK), delta)


@fr.claim
def the_sizes(d: Annotated[int, [1, 3]], delta: Confidence, fewer_draws: int = 1) -> bool:
    """Each size of the library is the least that its inequality allows."""
    bounds, patterns = fr.bounds, 10**d
    N = bounds.sparsification_size(patterns=patterns, epsilon=_SLACK, delta=delta) // fewer_draws
    M = bounds.sparsification_size_by_dimension(dual_vc=d, epsilon=_SLACK, delta=delta)
    return is_least(N, lambda n: bounds.ln(2 * patterns / delta) <= 2 * n * _SLACK**2) and is_least(
        M, lambda n: bounds.ln(4 * bounds.sauer(vc=d, points=2 * n) / delta) <= n * _SLACK**2 / 8
    )


Kind = Annotated[str, ["even", "uneven"]]


@cache
def _large_vote(kind: str) -> tuple[list[fr.Classifier], fr.Perturbation, fr.Sample]:
    """2,700 voters, of whom exactly 5/9 are robustly right on each of nine examples.

    All are right at the examples themselves. In "even", nine kinds of voter each miss four. In
    "uneven", three kinds each miss three, and 450 voters that are all different miss every one.
    """
    X = fr.line(27)
    U = fr.Perturbation(lambda x: [x, x + 9] if x < 9 else [x], space=X)

    def voter(misses: Iterable[int], name: int = 0) -> fr.Classifier:
        wrong = {9 + x % 9 for x in misses} | {18 + bit for bit in range(9) if name >> bit & 1}
        return fr.Classifier(X, lambda z: -1 if z in wrong else +1)

    votes = [voter(range(x, x + 4)) for x in range(9)] * 300
    if kind == "uneven":
        votes = [voter(range(9), name) for name in range(450)]
        votes += [voter(range(x, x + 3)) for x in (0, 3, 6)] * 750
    return votes, U, fr.Sample(X, [(x, +1) for x in range(9)])


@fr.claim
def through_sparsify(kind: Kind, seed: Annotated[int, range(3)]) -> fr.AtMost:
    """The library keeps no robust loss, and no more than twice the voters that the lemma allows.

    It doubles its size, and tries each several times. A try of that size fails at most 1/10 of the
    time by the lemma, and under 1/200 here, so no seed is expected to fail.
    """
    votes, U, S = _large_vote(kind)
    few = fr.sparsify(votes, S, U=U, rng=seed)
    N = fr.bounds.sparsification_size(patterns=len(S), epsilon=_SLACK, delta="1/10")
    kept = len(few) if fr.robust_risk(fr.majority(few), U, S) == 0 else len(votes)
    return fr.at_most(kept, 2 * N)


@fr.claim
def on_the_natural_loss(kind: Kind) -> bool:
    votes, U, S = _large_vote(kind)
    return fr.robust_risk(fr.majority(fr.sparsify(votes, S, rng=0)), U, S) == 0


STATEMENTS = (
    holds(
        "mhs20/lemma-3.4",
        "A few voters, drawn at random, vote as the whole vote does.",
        Part(at_the_papers_epsilon, fails_with={"fewer_draws": 2}, probability=True),
        Part(by_counting_columns, fails_with={"fewer_draws": 4}, probability=True),
        Part(by_the_dual_dimension, fails_with={"fewer_draws": 32}, probability=True),
        Part(the_sizes, fails_with={"fewer_draws": 2}),
        Part(through_sparsify, broken=on_the_natural_loss),
        formally="With two labels, $N ≥ ln(2P/δ)/(2ε^2)$ draws keep every share of a vote within "
        "$ε$ with probability $1−δ$, where $P$ counts the distinct columns of $h_1, …, h_T$. So "
        "does any $N ≥ 2/ε^2$ with $4·Φ_{vc*}(2N)·e^{−Nε^2/8} ≤ δ$, whatever $T$ is.",
    ),
)
