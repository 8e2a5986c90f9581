"""Bounds over all distributions. No library gives them.

The rival only evaluates one guess at the worst case, which our upper bound must cover.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np

import finite_robust as fr
from benchmarks.race import Race, Row

_M, _EPSILON = 10, Fraction(1, 4)


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    for size in (5, 7):
        yield Row(f"worst-case/erm-intervals-{size}", partial(_failure, size), seconds=60)
    for make, size, m in [
        (fr.all_classifiers, 5, 10),
        (fr.all_classifiers, 8, 2),
        (fr.thresholds, 5, 10),
        (fr.thresholds, 8, 2),
        (fr.intervals, 5, 10),
    ]:
        yield Row(
            f"minimax/{make.__name__}-{size}/m-{m}", partial(_minimax, make, size, m), seconds=10
        )


def _failure(size: int, rng: np.random.Generator) -> Race:
    X = fr.line(size)
    H, P = fr.intervals(X), fr.uniform(X).labeled(fr.Classifier(X, lambda x: 1 if x > 2 else -1))
    erm, U = fr.erm(H), fr.identity(X)
    return Race(
        lambda: fr.worst_case_failure(erm, U, H, m=_M, epsilon=_EPSILON, seconds=None),
        lambda: fr.law(lambda rng: fr.risk(erm(P.sample(_M, rng)), P) > _EPSILON)[True],
        lambda ours, guess: guess <= ours.upper,
    )


def _minimax(
    make: Callable[[fr.Space], fr.HypothesisClass], size: int, m: int, rng: np.random.Generator
) -> Race:
    X = fr.line(size)
    H, U = make(X), fr.identity(X)
    return Race(
        lambda: fr.minimax_robust_risk(H, U, m, seconds=None),
        lambda: fr.bayes_robust_risk(U, [fr.uniform(X).labeled(c) for c in H], m),
        lambda ours, guess: guess <= ours.upper,
    )
