"""Metric balls on grids, cubes and point clouds against the model."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.kernels import neighbors, shifts
from tests import model
from tests.instances import rows_of, seeded

METRICS = ["l1", "l2", "linf", "hamming"]
SMALL = [(1,), (9,), (1, 5), (7, 9), (8, 8), (5, 13), (2,) * 7, (3, 43), (3, 1, 4, 2), (5, 6, 5)]
LARGE = [(64, 64), (17, 241), (4097,), (2,) * 13, (5, 13, 64), (2, 2100)]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("shape", SMALL, ids=str)
def test_every_edge_of_a_ball_on_a_small_grid(shape, metric):
    X = fr.grid(*shape)
    radius = seeded(shape, metric).choice([0, 1, 1.5, 2, 2.5, 3, 5, 50])
    U, rows = fr.ball(X, radius, metric), model.ball({x: x for x in X}, radius, metric)
    assert {x: set(U(x)) for x in X} == rows == rows_of(U)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("shape", LARGE, ids=str)
def test_balls_on_a_large_grid(shape, metric):
    X, rng = fr.grid(*shape), seeded(shape, metric)
    places = {x: x for x in X}
    points, ones = list(places), fr.Classifier.from_regions({1: X.everything()})
    for radius in (rng.choice([1, 1.5, 2]), rng.choice([3, 5, 7.5, 64, 130])):
        U = fr.ball(X, radius, metric)
        R = {rng.choice([points[0], points[-1]]), rng.choice(points)}
        rows = {x: model.ball_around(x, places, radius, metric) for x in R}
        near = model.image(rows, R)
        assert set(U.image(R)) == set(U.diamond(R)) == set(~U.box(~fr.Region(X, R))) == near
        h = fr.Classifier.from_regions({1: ~fr.Region(X, R)})
        first = {(z, 1): min(x for x in R if z in rows[x]) for z in near}
        assert dict(fr.attacks(h, U, fr.uniform(X).labeled(ones))) == first


@pytest.mark.parametrize(("n", "radius"), [(3, 1), (7, 2), (8, 3), (12, 2), (13, 3), (16, 1)])
def test_on_a_cube_a_ball_holds_the_words_with_few_flips(n, radius):
    U, ones = fr.ball(fr.cube(n), radius), (1,) * n
    assert fr.ball(fr.cube(n), radius, "hamming") == U
    assert all(x.count(0) <= radius for x in U(ones))
    assert len(U(ones)) == sum(math.comb(n, k) for k in range(radius + 1))
    assert len(U.overlap()(ones)) == sum(math.comb(n, k) for k in range(2 * radius + 1))


def test_a_long_shift_program_runs_in_slices(monkeypatch):
    monkeypatch.setattr(shifts, "_SLICE", 1)
    X = fr.grid(70, 71)
    expected = model.ball_around((3, 66), {x: x for x in X}, 9, "l2")
    assert set(fr.ball(X, 9, "l2").image([(3, 66)])) == expected


@pytest.mark.parametrize("k", [2, 3, 5, 6, 8, 12, 13])
def test_a_square_root_as_the_radius_keeps_the_boundary(k):
    points = list(itertools.product(range(4), repeat=3))
    inside = [p for p in points if sum(c * c for c in p) <= k]
    assert list(fr.ball(fr.grid(4, 4, 4), math.sqrt(k), "l2")((0, 0, 0))) == inside
    assert [points[i] for i in fr.ball(fr.point_cloud(points), math.sqrt(k), "l2")(0)] == inside


def lattice(rng, size, dimensions):
    """Whole coordinates, most of them 0, so that many pairs lie exactly on a boundary."""
    values = [0] * (2 * dimensions - 1) + [-2, -1, 1, 2, 3, 4]
    return {i: tuple(rng.choice(values) for _ in range(dimensions)) for i in range(size)}


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("size", "dimensions"), [(1, 1), (30, 2), (30, 20), (129, 3), (129, 13)])
def test_a_cloud_decides_its_boundary_exactly_in_any_number_type(size, dimensions, metric):
    places = lattice(seeded(size, dimensions), size, dimensions)
    radius = {"l1": 5, "l2": 3, "linf": 2, "hamming": min(dimensions - 1, 4)}[metric]
    rows, whole = model.ball(places, radius, metric), np.array(list(places.values()))
    variants = [
        (whole, 1),
        (whole.astype(np.int8) * 30, 30),
        (whole / 10, Fraction(1, 10)),
        ((whole / 10).astype(np.float32), Fraction(1, 10)),
        ((whole + 10**7) / 10, Fraction(1, 10)),
        (whole + 2**62, 1),
        (whole.astype(object) * Fraction(1, 7), Fraction(1, 7)),
        (whole.astype(object) * 10**200, 10**200),
    ]
    for coordinates, unit in variants:
        scaled = radius if metric == "hamming" else radius * unit
        assert rows_of(fr.ball(fr.point_cloud(coordinates), scaled, metric)) == rows, unit


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("dimensions", [2, 13])
def test_a_cloud_is_searched_in_blocks(monkeypatch, dimensions, metric):
    places = lattice(seeded(dimensions), 130, dimensions)
    X = fr.point_cloud(list(places.values()))
    monkeypatch.setattr(neighbors, "_BLOCK", 1000)
    assert rows_of(fr.ball(X, 1, metric)) == model.ball(places, 1, metric)


@pytest.mark.parametrize("metric", METRICS[:3])
def test_a_float_never_decides_the_boundary(metric):
    hair = Fraction(1, 10**30)
    X = fr.point_cloud([0, 1 - hair, 1, 1 + hair])
    assert fr.ball(X, 1, metric)(0) == {0, 1, 2}
    assert fr.ball(X, 1 - hair, metric)(0) == {0, 1}
    assert fr.ball(X, 0, metric) == fr.identity(X)


@pytest.mark.parametrize("metric", METRICS)
def test_a_cloud_of_one_repeated_place(metric):
    assert fr.ball(fr.point_cloud(np.zeros((130, 2))), 0, metric).to_matrix().nnz == 130**2


def test_too_many_edges_are_refused():
    with pytest.raises(fr.TooLargeError, match="edges"):
        fr.ball(fr.line(10**5), 10**4).to_matrix()
    with fr.limits(edges=1000), pytest.raises(fr.TooLargeError, match="edges"):
        fr.ball(fr.point_cloud(np.arange(3000)), 50, "l1")
    with pytest.raises(fr.TooLargeError, match="edges"):
        fr.ball(fr.line(10**5), 1, lambda x, z: abs(x - z))
