"""A claim outside the algebra (it counts points), in time per instance, against `@given`.

The rival tests the same statement on plain sets and lists, on the largest of our sizes.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

import finite_robust as fr
from benchmarks import rivals
from benchmarks.race import Race, Row
from finite_robust.checking.random.by_hypothesis import temporary_home

_EXAMPLES = 300
_DRAWN = 5000


def rows(graphs: Sequence[Path]) -> Iterator[Row]:
    yield Row("claim/exhaustive", _exhaustive, 50)
    yield Row("claim/random", _random, 5)  # each instance is also scored, and most are edited


def _counts_points(U: fr.Perturbation, h: fr.Classifier) -> bool:
    return len(fr.robust_region(h, U)) >= len(U.box(U.space.nothing()))


def _counts_points_in_sets(U: list[set[int]], h: list[bool]) -> bool:
    robust = [x for x, near in enumerate(U) if all(h[z] == h[x] for z in near)]
    return len(robust) >= U.count(set())


def _by_hypothesis(points: int) -> int:
    with temporary_home():
        return rivals.holds_by_hypothesis(_counts_points_in_sets, points, _EXAMPLES)


def _race(points: int, instances: int, **options: object) -> Race:
    return Race(
        partial(fr.check, _counts_points, points=points, **options),
        partial(_by_hypothesis, points),
        lambda verdict, tried: bool(verdict) and (verdict.tried, tried) == (instances, _EXAMPLES),
        units=(instances, _EXAMPLES),
    )


def _exhaustive(rng: np.random.Generator) -> Race:
    return _race(3, sum(2 ** (n * n + n) for n in (1, 2, 3)), engine="exhaustive")


def _random(rng: np.random.Generator) -> Race:
    return _race(8, _DRAWN, engine="random", examples=_DRAWN)
