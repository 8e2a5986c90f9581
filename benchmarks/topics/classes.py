"""Risks of a whole class. Both sides hold U, the class and the data before the clock starts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

import finite_robust as fr
from benchmarks.inputs import Setting, on_cube, on_graphs, on_grid
from benchmarks.race import Race, Row

_MEMBERS = 1000


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    balls = [
        ("cube-16/r1", partial(on_cube, 16, 1)),
        ("grid-300/l1-r2", partial(on_grid, 300, "l1", 2)),
    ]
    for name, load in [*balls, *on_graphs(graphs)]:
        yield Row(f"class-risks/{name}", partial(_against_scipy, load), 15)
    for distinct in (3, 30, 300):
        yield Row(f"erm/{distinct}-weights", partial(_against_floats, distinct), 2)


def robust_errors_scipy(A: csr_array, columns: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Per column, how many x have a z in U(x) where the column differs from y[x]."""
    sizes = np.diff(A.indptr)
    positives = A @ columns
    return np.count_nonzero(positives != (sizes * y).astype(columns.dtype)[:, None], axis=0)


def _against_scipy(load: Callable[[], Setting], rng: np.random.Generator) -> Race:
    setting = load()
    U, A, y = setting.perturbation(), setting.edges.forward, setting.labels("random", rng)
    # Members lean every way, so that their risks differ.
    leanings = rng.integers(32, 224, (_MEMBERS, 1), np.uint8)
    members = rng.integers(0, 256, (_MEMBERS, len(y)), np.uint8) < leanings
    H, P = (
        fr.HypothesisClass(U.space, members),
        fr.uniform(U.space).labeled(fr.Classifier(U.space, y)),
    )
    # The rival has its table transposed already, in the narrowest type that cannot overflow.
    columns = np.ascontiguousarray(members.T).astype(np.min_scalar_type(np.diff(A.indptr).max()))
    return Race(
        lambda: fr.robust_risks(H, U, P),
        lambda: robust_errors_scipy(A, columns, y),
        lambda ours, theirs: [risk * len(y) for risk in ours] == theirs.tolist(),
    )


def _against_floats(distinct: int, rng: np.random.Generator) -> Race:
    """Rounds of boosting: ERM under weights of some 900 bits, against a product in floats."""
    X, calls = fr.line(10_000), 10
    members, y = rng.random((_MEMBERS, len(X))) < 0.5, rng.random(len(X)) < 0.5
    H, c = fr.HypothesisClass(X, members), fr.Classifier(X, y)
    levels = np.array([5**k * 8 ** (300 - k) for k in range(distinct)], object)
    rounds = [levels[rng.integers(distinct, size=len(X))] for _ in range(calls)]
    data = [fr.Distribution.from_weights(X, weights).labeled(c) for weights in rounds]
    floats = [(weights / levels[0]).astype(np.float64) for weights in rounds]
    learner, wrong = fr.erm(H), (members != y).astype(np.float64)
    return Race(
        lambda: [learner(P) for P in data],
        lambda: [(wrong @ weights).argmin() for weights in floats],
        lambda ours, theirs: ours == [H[i] for i in theirs],
        units=(calls, calls),
    )
