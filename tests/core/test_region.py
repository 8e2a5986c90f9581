"""The ways to write a set of points, wherever one is accepted."""

import numpy as np
import pandas as pd
import pytest

import finite_robust as fr
from tests.instances import refused

READERS = {
    "Region": fr.Region,
    "or": lambda X, R: X.nothing() | R,
    "box": lambda X, R: fr.identity(X).box(R),
    "diamond": lambda X, R: fr.identity(X).diamond(R),
    "image": lambda X, R: fr.identity(X).image(R),
    "uniform": lambda X, R: fr.uniform(X, R).support,
    "given": lambda X, R: fr.uniform(X).given(R).support,
    "targets": lambda X, R: fr.Perturbation({next(iter(X)): R}, space=X, missing="empty").image(X),
}
readers = pytest.mark.parametrize("read", READERS.values(), ids=READERS)


@readers
def test_collections_and_masks(read):
    backwards = pd.Series([False, False, True, True], index=[3, 2, 1, 0])
    forms = [
        [1, 0, 1],
        (0, 1),
        {0, 1},
        range(2),
        (x for x in [0, 1]),
        np.array([0, 1]),
        pd.Index([0, 1]),
        pd.Series([0, 1], index=[2, 3]),
        fr.Region(fr.line(4), [0, 1]),
        {0: "only keys count", 1: "here"},
    ]
    assert [read(fr.line(4), form) for form in forms] == [{0, 1}] * len(forms)
    masks = [
        [False, False, True, True],
        iter([False, False, True, True]),
        np.arange(4) > 1,
        (np.arange(4) > 1).astype(object),
        {0: False, 1: False, 2: True, 3: True},
        ~backwards,
        (~backwards).astype("boolean"),
        (~backwards).astype(object),
    ]
    assert [read(fr.line(4), mask) for mask in masks] == [{2, 3}] * len(masks)


@readers
def test_arrays_on_a_grid(read):
    X = fr.grid(2, 3)
    assert read(X, np.array([[0, 2], [1, 1]])) == {(0, 2), (1, 1)}
    assert read(X, np.arange(6).reshape(2, 3) == 2) == {(0, 2)}


@readers
def test_booleans_are_points_where_the_space_has_them(read):
    assert read(fr.Space([True, False]), [False, False]) == {False}


@readers
@pytest.mark.parametrize(
    ("X", "points", "message"),
    [
        (fr.Space(["a", "b", "ab"]), "ab", r"write \['ab'\]"),
        (fr.line(3), 1, r"write it in \[ ]"),
        (fr.grid(2, 2), (0, 1), r"write \[\(0, 1\)\]"),
        (fr.grid(2, 2), [[0, 1]], "write it as a tuple"),
        (fr.line(3), [True, False], "one value for each of the 3 points"),
        (fr.line(3), np.array([True, False]), "one value for each of the 3 points"),
        (fr.line(2), {True, False}, "order"),
        (fr.line(3), np.array([1, 0, 1]), "array == 1"),
        (fr.line(3), pd.Series([True, None, False], dtype="boolean"), "<NA> is not a point"),
    ],
)
def test_ambiguous_sets_of_points(read, X, points, message):
    with refused(message):
        read(X, points)


@pytest.mark.parametrize("name", [name for name in READERS if name != "targets"])
def test_a_region_of_another_space_is_refused(name):
    with refused("different spaces"):
        READERS[name](fr.Space(["a", "b"]), fr.Region(fr.Space(["b", "a"]), ["a"]))


def test_regions_of_different_spaces_differ():
    A, B = fr.Region(fr.Space(["a", "b"]), ["a"]), fr.Region(fr.Space(["b", "a"]), ["a"])
    assert A != B
    assert {frozenset("a"): "found"}[A] == {frozenset("a"): "found"}[B] == "found"
    assert A != ~B
