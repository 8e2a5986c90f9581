"""Proofs: of one claim against a loop over sets, and of the lemmas in the tests by default."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy as np

import finite_robust as fr
from benchmarks.race import Race, Row
from tests.solver.lemmas import PROVE


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    yield Row("solver/4-points", _on_four_points, 20)
    for lemma in PROVE:
        yield Row(f"prove/{lemma.__name__}", partial(_proving, lemma), seconds=5)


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


def _proving(lemma: Callable[..., object], rng: np.random.Generator) -> Race:
    return Race(partial(fr.check, lemma), lambda: "proved", lambda ours, aim: ours.outcome == aim)
