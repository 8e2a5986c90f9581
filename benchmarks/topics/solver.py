"""Claims inside the algebra: against a loop over sets, and against Hypothesis on false ones."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, find, settings, strategies as st
from hypothesis.errors import NoSuchExample

import finite_robust as fr
from benchmarks.race import Race, Row
from finite_robust.checking.random.by_hypothesis import temporary_home

_RIVALS_EXAMPLES = 2000


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    yield Row("solver/4-points", _on_four_points, 20)
    for points in (2, 4, 6, 8, 10):
        yield Row(f"solver/counterexample/{points}", partial(_counterexample, points))


def _rejection_test(U: fr.Perturbation, h: fr.Classifier) -> bool:
    return U.diamond(fr.selective(h, U).region(fr.ABSTAIN)) == ~fr.robust_region(h, U.overlap())


def _rejection_test_by_itertools(n: int) -> bool:
    X = range(n)
    subsets = [frozenset(s) for k in range(n + 1) for s in combinations(X, k)]
    for U in product(subsets, repeat=n):
        sources = [frozenset(x for x in X if z in U[x]) for z in X]
        V = [frozenset(other for other in X if U[x] & U[other]) for x in X]
        for plus in subsets:
            silent = {z for z in X if sources[z] & plus and sources[z] - plus}
            for x in X:
                if U[x].isdisjoint(silent) != (V[x] <= plus if x in plus else not V[x] & plus):
                    return False
    return True


def _on_four_points(rng: np.random.Generator) -> Race:
    return Race(
        partial(fr.check, _rejection_test, points=4),
        partial(_rejection_test_by_itertools, 4),
        lambda verdict, holds: bool(verdict) and holds,
    )


def _steps_suffice(steps: int) -> Callable[..., bool]:
    """False from steps + 2 points on: a path needs more."""

    def steps_suffice(U: fr.Perturbation, R: fr.Region) -> bool:
        fr.assume(U.is_reflexive() and U.is_symmetric(), "a graph")
        for _ in range(steps):
            R = U.image(R)
        return U.image(R) == R

    return steps_suffice


def _by_hypothesis(steps: int) -> int | None:
    """The size of the counterexample that it finds among graphs on up to 12 nodes, if any."""

    def graphs(n: int) -> st.SearchStrategy[object]:
        node = st.integers(0, n - 1)
        return st.tuples(st.just(n), st.lists(st.tuples(node, node)), st.sets(node))

    def fails(instance: tuple[int, list[tuple[int, int]], set[int]]) -> bool:
        _, edges, reached = instance
        for _ in range(steps + 1):
            before = reached
            reached = before | {z for edge in edges if before.intersection(edge) for z in edge}
        return reached != before

    options = settings(
        max_examples=_RIVALS_EXAMPLES,
        database=None,
        derandomize=True,
        suppress_health_check=list(HealthCheck),
    )
    with temporary_home():
        try:
            return find(st.integers(1, 12).flatmap(graphs), fails, settings=options)[0]
        except NoSuchExample:
            return None


def _counterexample(points: int, rng: np.random.Generator) -> Race:
    return Race(
        partial(fr.check, _steps_suffice(points - 2)),
        partial(_by_hypothesis, points - 2),
        lambda verdict, size: verdict.smallest and verdict.points == points <= (size or points),
    )
