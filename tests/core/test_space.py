"""Spaces: named points, lines, grids, cubes and clouds."""

import itertools
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import finite_robust as fr
from tests.instances import refused

TAKES_A_POINT = {
    "Region": lambda X, x: fr.Region(X, [x]),
    "uniform": lambda X, x: fr.uniform(X, [x]),
    "Distribution": lambda X, x: fr.Distribution(X, {x: 1}),
    "LabeledDistribution": lambda X, x: fr.LabeledDistribution(X, {(x, 1): 1}),
    "Sample": lambda X, x: fr.Sample(X, [(x, 1)]),
    "Classifier": lambda X, x: fr.Classifier(X, dict.fromkeys([*X, x], 1)),
    "source": lambda X, x: fr.Perturbation({x: []}, space=X, missing="self"),
    "target": lambda X, x: fr.Perturbation(lambda _: [x], space=X),
    "U(x)": lambda X, x: fr.identity(X)(x),
    "h(x)": lambda X, x: fr.Classifier(X, lambda _: 1)(x),
    "D(x)": lambda X, x: fr.uniform(X)(x),
    "mass": lambda X, x: fr.uniform(X).mass([x]),
    "box": lambda X, x: fr.identity(X).box([x]),
}


def test_any_hashable_points_keep_their_order():
    points = ["b", 3, (2, "a"), frozenset("xy"), None, 2.5, "é"]
    X = fr.Space(iter(points))
    assert list(X) == list(X.everything()) == list(fr.uniform(X)) == points
    assert fr.Space(points[::-1]) != X
    assert [] not in X


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([1, 1.0], "1 and 1.0 are equal"),
        ([True, 1], "True and 1 are equal"),
        (["a", "b", "a"], "'a' and 'a' are equal"),
        ([], "at least one point"),
        ("abc", r"list\('abc'\)"),
        ({1, 2}, "order"),
        (3, "must be a collection"),
        ([[0, 1]], "tuple for a list"),
        ([math.nan], "equals itself"),
        ([pd.NA], "equals itself"),
    ],
)
def test_malformed_points(points, message):
    with refused(message):
        fr.Space(points)
    with refused(message):
        fr.Perturbation({}, space=points, missing="self")


@pytest.mark.parametrize("name", TAKES_A_POINT)
def test_a_point_outside_the_space_is_never_wrapped_or_rounded(name):
    outside = {
        fr.line(4): [-1, 4, 2.5, "1", None, math.inf, Decimal("NaN"), 1j, np.int8(-1), 10**5000],
        fr.grid(3, 3): [(0, 4), (0, -1), (0,), (0, 0, 0), (0, 0.5), 0],
        fr.Space(["a", "b"]): [0, "ab"],
    }
    for X, points in outside.items():
        for x in points:
            assert x not in X
            with refused("is not a point of"):
                TAKES_A_POINT[name](X, x)


@pytest.mark.parametrize("kind", [float, Fraction, Decimal, complex, np.int64, np.float32])
def test_a_number_that_equals_a_point_is_that_point(kind):
    assert fr.Region(fr.line(4), [kind(2)]) == {2}
    assert (kind(1), 0) in fr.grid(2, 2)
    assert kind(2**61) in fr.line(2**62)


def test_numpy_and_pandas_points_become_python_values():
    array = np.array([[1, 2], [3, 4]])
    for rows in (array, [tuple(row) for row in array], pd.DataFrame(array, columns=["x", "y"])):
        assert repr(fr.Space(rows)) == "Space([(1, 2), (3, 4)])"
    assert repr(fr.Space([np.str_("a"), np.int8(1)])) == "Space(['a', 1])"


def test_spaces_are_equal_by_their_points_in_order():
    pairs = list(itertools.product(range(2), repeat=2))
    for group in ([fr.line(3), fr.Space(range(3))], [fr.cube(2), fr.grid(2, 2), fr.Space(pairs)]):
        assert len(set(group)) == 1
        assert fr.uniform(group[0]).mass(group[1].everything()) == 1
    assert len({fr.grid(2, 3), fr.grid(3, 2), fr.grid(6), fr.line(6)}) == 4


def test_clouds_are_equal_by_their_exact_coordinates():
    forms = [[0.1, 2], [["1/10"], [2]], np.array([0.1, 2], np.float32), pd.Series([0.1, 2])]
    assert len(set(map(fr.point_cloud, forms))) == 1
    assert fr.point_cloud([0, 1]) not in (fr.point_cloud([0, 2]), fr.line(2))


def test_long_integers_beside_floats_are_not_rounded():
    rows = [[2**60, 0.5], [2**60 + 1, 0.5]]
    for coordinates in (rows, pd.DataFrame(rows)):
        assert fr.ball(fr.point_cloud(coordinates), 0.5, "l1")(0) == {0}


@pytest.mark.parametrize(
    ("coordinates", "message"),
    [
        ([[0, math.nan]], "finite number"),
        (np.array([math.inf]), "finite number"),
        (pd.DataFrame({"x": [1, None]}, dtype="Int64"), "finite number"),
        (pd.DataFrame({"x": [1], "name": ["cat"]}), "finite number"),
        ([1j], "finite number"),
        ([10**400], "range of a float"),
        ([[0, 1], [2]], "same number of coordinates"),
        ([], "shape"),
        (np.zeros((2, 2, 2)), "shape"),
        ({0: [5, 5], 1: [6, 6]}, "not a mapping"),
        (np.ma.array([1, 2], mask=[0, 1]), "masked"),
    ],
)
def test_malformed_coordinates(coordinates, message):
    with refused(message):
        fr.point_cloud(coordinates)


@pytest.mark.parametrize("make", [fr.line, fr.cube, fr.grid])
@pytest.mark.parametrize("size", [0, -1, 2.5, True, np.True_, None, (2, 2), "many"])
def test_a_size_is_a_positive_whole_number(make, size):
    with refused("must be a"):
        make(size)


def test_huge_spaces_make_their_points_on_demand():
    assert (1,) * 64 in fr.cube(64)
    assert list(itertools.islice(fr.grid(10**12, 2), 3)) == [(0, 0), (0, 1), (1, 0)]
    assert fr.line(10**30) != fr.grid(10**30)
    assert repr(fr.line(10**5000)) == "line(≈1.00000000000e+5000)"


@pytest.mark.parametrize(
    "build",
    [
        len,
        fr.Space,
        fr.Region,
        fr.uniform,
        fr.identity,
        lambda X: fr.ball(X, 1),
        lambda X: fr.Classifier(X, sum),
        lambda X: fr.Distribution(X, {}),
        lambda X: fr.Sample(X, []),
        lambda X: fr.Perturbation(lambda x: [x], space=X),
        lambda X: fr.Region(fr.line(3), X),
        lambda X: fr.Space(range(X.size)),
    ],
)
def test_a_huge_space_is_refused_before_memory_is_spent(build):
    with pytest.raises(fr.TooLargeError, match=r"2\^64 points.*limit is 33,554,432.*fr.limits"):
        build(fr.cube(64))
