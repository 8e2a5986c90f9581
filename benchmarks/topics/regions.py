"""Rob for U⁻¹(U). Both sides hold U and its inverse before the clock starts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

import finite_robust as fr
from benchmarks import rivals
from benchmarks.inputs import LABELINGS, Setting, on_cube, on_graphs, on_grid
from benchmarks.race import Race, Row

_GRID_RADII = {"l1": (1, 2, 4), "l2": (2, 3), "linf": (1, 2, 3)}


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    settings = [(f"cube-16/r{r}", partial(on_cube, 16, r), 20) for r in (1, 2, 3)]
    for metric, radii in _GRID_RADII.items():
        settings += [
            (f"grid-1000/{metric}-r{r}", partial(on_grid, 1000, metric, r), 20) for r in radii
        ]
    # With a side of 1000 the rival would need 2·10⁹ edges.
    settings.append(("grid-200/hamming-r1", partial(on_grid, 200, "hamming", 1), 20))
    settings += [(name, load, 2) for name, load in on_graphs(graphs)]
    for kind in LABELINGS:
        yield Row(f"region/8-points/{kind}", partial(_on_eight_points, kind), 2)
    for name, load, target in settings:
        for kind in LABELINGS:
            yield Row(f"region/{name}/{kind}", partial(_against_scipy, load, kind), target)


def _against_scipy(load: Callable[[], Setting], kind: str, rng: np.random.Generator) -> Race:
    setting = load()
    V = setting.perturbation().overlap()
    # Each call has its own labels, so that the branch predictor cannot learn the answer.
    calls = int(np.clip(2 * 10**7 // setting.edges.forward.nnz, 2, 20))
    labelings = [setting.labels(kind, rng) for _ in range(calls)]
    classifiers = [fr.Classifier(V.space, labels) for labels in labelings]
    return Race(
        lambda: [fr.robust_region(h, V) for h in classifiers],
        lambda: [rivals.overlap_region_scipy(setting.edges, labels) for labels in labelings],
        lambda ours, theirs: np.array_equal([R.to_array() for R in ours], theirs),
        units=(calls, calls),
    )


def _on_eight_points(kind: str, rng: np.random.Generator) -> Race:
    X, calls = fr.line(8), 200
    ours, theirs = [], []
    for _ in range(calls):
        if kind == "random":
            A, labels = (rng.random((8, 8)) < 0.15) | np.eye(8, dtype=np.bool_), rng.random(8) < 0.5
        else:
            A, labels = abs(np.arange(8)[:, None] - np.arange(8)) <= 1, np.arange(8) < rng.choice(9)
        ours.append((fr.Classifier(X, labels), fr.Perturbation.from_matrix(A).overlap()))
        V = dict(enumerate(map(_members, A @ A.T)))
        theirs.append((V, _members(labels), _members(~labels)))
    return Race(
        lambda: [fr.robust_region(h, V) for h, V in ours],
        lambda: [rivals.robust_region_sets(V, plus, minus) for V, plus, minus in theirs],
        units=(calls, calls),
    )


def _members(mask: np.ndarray) -> set[int]:
    return set(np.flatnonzero(mask).tolist())
