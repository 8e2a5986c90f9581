"""Long inputs are read in bulk, and must mean what they would mean one item at a time."""

import math
import pickle
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import finite_robust as fr
from finite_robust.core import region
from finite_robust.exact import fraction
from finite_robust.kernels import combined
from finite_robust.proportions import read_numbers
from tests.instances import refused, seeded

SPACES = [fr.line(300), fr.grid(3, 10, 10), fr.Space(map(str, range(300))), fr.line(5000)]


@pytest.mark.parametrize("kind", [float, np.float64, np.float32, np.float16])
@pytest.mark.parametrize("scale", [1e-7, 1, 1000])
def test_many_floats_mean_what_each_means_alone(kind, scale):
    rng = np.random.default_rng(0)
    largest = {np.float16: 10, np.float32: 10**3}.get(kind, 10**6)
    bottoms = np.append(rng.integers(1, 2 * largest, 100), [largest - 1, largest, largest + 1])
    simple = np.ceil(rng.random(len(bottoms)) * scale * bottoms) / bottoms
    floats = np.concatenate([simple, rng.random(100) * scale, [0, 1]]).astype(kind)
    values = list(map(kind, [*floats, *np.nextafter(floats, 2 * floats)]))
    numerators = read_numbers(values, values, normalized=False)
    unit = numerators[values.index(1)]
    assert [Fraction(top, unit) for top in numerators] == [fraction(x, "x") for x in values]


@pytest.mark.parametrize("bad", [-0.25, math.nan, math.inf, -1])
def test_one_bad_weight_among_many_is_named(bad):
    with refused("99"):
        fr.Distribution.from_weights(fr.line(100), [type(bad)(1)] * 99 + [bad])


def test_weights_with_an_enormous_common_denominator_are_refused():
    weights = 1 / np.arange(1, 3001)
    D = fr.Distribution.from_weights(fr.line(3000), weights)
    assert D(0) == 3000 * D(2999)
    with fr.limits(entries=10**7), pytest.raises(fr.TooLargeError, match="Round them"):
        fr.Distribution.from_weights(fr.line(3000), weights)


@pytest.mark.parametrize("X", SPACES, ids=repr)
@pytest.mark.parametrize("most", [1, 9, 2**62, 10**40])
def test_many_examples_add_up(X, most):
    rng, stored = seeded(len(X), most), {"+": 1, 1: 1, "-": -1, "cat": "cat"}
    points = list(X)
    weights = {
        (rng.choice(points), rng.choice(list(stored))): rng.randint(0, most) for _ in range(600)
    }
    joint, alone = Counter(), Counter()
    for (x, y), weight in weights.items():
        joint[x, stored[y]] += Fraction(weight, sum(weights.values()))
        alone[x] += Fraction(weight, sum(weights.values()))
    P = fr.LabeledDistribution.from_weights(X, weights)
    assert dict(P.items()) == +joint
    assert dict(P.marginal().items()) == +alone
    assert set(P.sample(400, rng=0)) <= set(+joint)
    twice = [*weights, *weights]
    assert Counter(fr.Sample(X, twice)) == Counter((x, stored[y]) for x, y in twice)


@pytest.mark.parametrize("X", SPACES[:3], ids=repr)
@pytest.mark.parametrize("stray", [-1, 300, 2.5, (0, 0, 10), (0, -1, 0), (0, 0), (0, 0, 0.5), [0]])
def test_one_stray_point_among_many_is_refused(X, stray):
    with refused("not a point"):
        fr.Region(X, [*X, stray])
    with refused("not a point"):
        fr.Sample(X, [(x, 1) for x in [*X, stray]])
    with refused("not a point"):
        fr.Perturbation({x: [x, stray] for x in X}, space=X)


@pytest.mark.parametrize("X", SPACES[:3], ids=repr)
def test_long_lists_of_targets(X):
    rng, points = seeded(repr(X)), list(X)
    rows = {x: rng.choice([list, set, tuple])(rng.choices(points, k=rng.randrange(4))) for x in X}
    G, backward = nx.DiGraph(rows), dict(reversed(rows.items()))
    for U in (
        fr.Perturbation(rows),
        fr.Perturbation(backward, space=X),
        fr.Perturbation.from_graph(G, space=X),
    ):
        assert [U(x) for x in X] == [set(rows[x]) for x in X]
    U = fr.Perturbation.from_graph(G, reflexive=True)
    assert [U(x) for x in X] == [{x, *rows[x]} for x in X]


def test_long_rows_of_booleans_are_masks():
    X = fr.line(130)
    assert fr.Perturbation({x: [x == z for z in X] for x in X}) == fr.identity(X)


def test_a_dense_matrix_is_read_in_blocks(monkeypatch):
    monkeypatch.setattr(combined, "_DENSE_BLOCK", 1000)
    mask = np.random.default_rng(0).random((150, 150)) < 0.01
    assert (fr.Perturbation.from_matrix(mask.T).to_matrix().toarray() == mask.T).all()


def test_a_long_region_hashes_as_its_frozenset(monkeypatch):
    monkeypatch.setattr(region, "_HASHED_AT_ONCE", 10)
    assert hash(fr.cube(13).everything()) == hash(frozenset(fr.cube(13)))


@pytest.mark.parametrize("size", [6, 200])
def test_attacks_are_a_mapping(size):
    X = fr.line(size)
    h = fr.Classifier(X, lambda x: x // 2)
    found = fr.attacks(h, fr.ball(X, 1), fr.Sample(X, [(0, 0), (1, 0), (1, 2), (3, 1)]))
    expected = {(1, 0): 2, (1, 2): 0, (3, 1): 4}
    assert dict(found) == dict(found.items()) == pickle.loads(pickle.dumps(found)) == expected
    assert found[3, "+"] == 4
    assert not any(key in found for key in [(0, 0), (1, 1), (5, 2), (-1, 0), 1, [1, 0]])


@pytest.mark.parametrize("radius", [0.3, "3/10", 0.1 + 0.2, Fraction(3, 10) - Fraction(1, 10**30)])
def test_a_metric_that_returns_floats_is_decided_exactly(radius):
    distances = [0, 0.3, 0.1 + 0.2, np.nextafter(0.3, 0), 0.2, 0.4, 2**60, Fraction(3, 10)]
    U = fr.ball(fr.line(8), radius, lambda x, z: distances[z])
    assert U(0) == {z for z in range(8) if fraction(distances[z], "d") <= fraction(radius, "r")}


def test_what_would_fill_the_memory_is_refused():
    with pytest.raises(fr.TooLargeError, match="400,000,000 edges"):
        fr.Perturbation(lambda x: range(20_000), space=fr.line(20_000))
    with fr.limits(edges=5000), pytest.raises(fr.TooLargeError, match="networkx"):
        fr.ball(fr.line(200), 1).to_graph()
    with pytest.raises(fr.TooLargeError, match="smaller radius"):
        fr.ball(fr.grid(5000, 5000), 2000, "l2")


def test_collections_that_only_look_right_are_refused():
    X, G = fr.line(3), nx.path_graph(3)
    with refused("from_graph"):
        fr.Perturbation(G.edges)
    for labels in (G, {0: 1, 1: 1, 2: -1}.items(), fr.Sample(X, [(x, 1) for x in X])):
        with refused("a value for each point"):
            fr.Classifier(X, labels)
    with refused("mask or a list of points"):
        fr.Region(X, pd.Series([0, 1, 1]))
    with refused("sparse matrix"):
        fr.Region(X, sp.eye_array(3))
    with refused("distinct must be True or False"):
        fr.uniform(X).sample(2, rng=0, distinct="no")


@pytest.mark.parametrize("radius", [3, 900])
def test_a_sparse_and_a_dense_ball_in_a_large_cloud(radius):
    xs = np.random.default_rng(0).integers(3000, size=2100)
    found = fr.ball(fr.point_cloud(xs), radius, "l2").to_matrix().toarray()
    assert (found == (abs(xs[:, None] - xs) <= radius)).all()
