"""Rob for U⁻¹(U). Both sides hold U and its inverse before the clock starts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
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
            (f"grid-1000/{metric}-r{r}", partial(on_grid, 1000, metric, r), 50) for r in radii
        ]
    # With a side of 1000 the rival would need 2·10⁹ edges.
    settings.append(("grid-200/hamming-r1", partial(on_grid, 200, "hamming", 1), 20))
    settings += [(name, load, 2) for name, load in on_graphs(graphs)]
    for metric, radii in _GRID_RADII.items():
        for radius, kind in product(radii, LABELINGS):
            race = partial(_against_opencv, metric, radius, kind)
            yield Row(f"region/opencv-1000/{metric}-r{radius}/{kind}", race, 2)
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


def _against_opencv(metric: str, radius: int, kind: str, rng: np.random.Generator) -> Race:
    """A point is robust where the least and the greatest label within two moves agree."""
    import cv2

    side, calls = 1000, 5
    moves = np.moveaxis(np.indices((2 * radius + 1,) * 2) - radius, 0, -1)
    order = {"l1": 1, "l2": 2, "linf": np.inf}[metric]
    ball = (np.linalg.norm(moves, order, axis=-1) <= radius).astype(np.uint8)
    V = fr.ball(fr.grid(side, side), radius, metric).overlap()
    if kind == "random":
        images = [rng.integers(2, size=(side, side), dtype=np.uint8) for _ in range(calls)]
    else:
        scores = [
            np.tensordot(rng.normal(size=2), np.indices((side, side)), 1) for _ in range(calls)
        ]
        images = [(score > np.quantile(score, 0.9)).astype(np.uint8) for score in scores]
    classifiers = [fr.Classifier(V.space, image) for image in images]
    return Race(
        lambda: [fr.robust_region(h, V) for h in classifiers],
        lambda: [
            cv2.erode(L, ball, iterations=2) == cv2.dilate(L, ball, iterations=2) for L in images
        ],
        lambda ours, theirs: np.array_equal(
            [R.to_array() for R in ours], np.reshape(theirs, (calls, -1))
        ),
        units=(calls, calls),
    )
