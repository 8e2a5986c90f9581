"""Classifiers, their labels, and votes."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import finite_robust as fr
from tests import model
from tests.instances import answers, answers_of, classifier, refused, seeded

X = fr.line(3)
h = fr.Classifier(X, "+--")


@pytest.mark.parametrize(
    "labels",
    [
        "+ − -",
        ["+", "-1", -1.0],
        [True, np.int8(-1), np.str_("-")],
        [Fraction(1), Decimal(-1), np.longdouble(-1)],
        {2: -1, 0: "+", 1: -1},
        np.array([1.0, -1, -1]),
        np.array(list("+--")),
        pd.Series([-1, -1, 1], index=[2, 1, 0]),
        pd.Series(list("+--"), dtype="category"),
        lambda x: -1 if x else 1,
    ],
)
def test_the_ways_to_write_one_classifier(labels):
    g = fr.Classifier(X, labels)
    assert (g, hash(g), repr(g.labels), str(g)) == (h, hash(h), "(-1, 1)", "+--")


def test_a_generator_and_an_array_in_the_shape_of_a_grid():
    assert fr.Classifier(X, (y for y in [1, -1, -1])) == h
    table = np.asfortranarray(np.arange(6).reshape(2, 3))
    assert str(fr.Classifier(fr.grid(2, 3), table)) == "012345"
    with refused(r"shape \(3, 2\), not \(2, 3\)"):
        fr.Classifier(fr.grid(3, 2), table)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("+-", "3 points.*has 2"),
        ([1] * 4, "3 points.*has 4"),
        (np.ones(2), r"not \(2,\)"),
        (np.ones((3, 2)), r"not \(3, 2\)"),
        ({0: 1, 2: 1}, "no value for 1"),
        (pd.Series([1, 1, 1], index=[0, 0, 1]), "0 twice"),
        ({1, 2, 3}, "order"),
        ("+,-", "',' in '.,-' is no label"),
        ([[1], [1], [1]], "cannot be a label"),
        (np.array([1, math.nan, 1]), "nan cannot be a label"),
        (pd.Series([1, None, 1], dtype="Int64"), "<NA> cannot be a label"),
        (np.ma.array([1, 1, 1], mask=[0, 1, 0]), "unmasked"),
        (X.everything(), "a value for each point"),
        (lambda x, y: 1, r"called as f\(point\)"),
    ],
)
def test_malformed_labels(labels, message):
    with refused(message):
        fr.Classifier(X, labels)


def test_an_error_inside_the_function_is_left_alone():
    with pytest.raises(TypeError, match="not subscriptable"):
        fr.Classifier(X, lambda x: x[0])


@pytest.mark.parametrize("count", [1, 4, 5, 9, 255, 256, 257])
@pytest.mark.parametrize("size", [300, 4097])
def test_any_number_of_labels(size, count):
    values = np.arange(size) % count
    g = fr.Classifier(fr.line(size), values)
    assert g == fr.Classifier(g.space, values.tolist())
    assert g.labels == tuple(range(count))
    assert g.to_array().tolist() == [g(x) for x in g.space] == values.tolist()
    assert not g.region(fr.ABSTAIN)


def test_abstention_is_not_a_label_and_an_unused_label_changes_nothing():
    g = fr.Classifier(X, ["cat", fr.ABSTAIN, None])
    assert (g.labels, g.region("⊥"), g.region("dog")) == (("cat", None), {1}, set())
    assert g.to_array().tolist() == ["cat", fr.ABSTAIN, None]
    twin = fr.Classifier.from_regions({**g.regions(), "dog": X.nothing()})
    assert (twin, hash(twin), twin.labels) == (g, hash(g), g.labels)


def test_from_regions():
    R = fr.Region(X, [0])
    assert fr.Classifier.from_regions(pd.Series({"+": R, "-": ~R})) == h
    assert str(fr.Classifier.from_regions({"+": R})) == "+⊥⊥"
    for regions, message in [
        ({1: R, -1: X.everything()}, "0 has the label -1 and another"),
        ({1: R, -1: fr.line(4).nothing()}, "different spaces"),
        ({1: [0]}, "must be a Region"),
        ({}, "at least one"),
        ([R], "mapping"),
    ]:
        with refused(message):
            fr.Classifier.from_regions(regions)


def test_scores_in_place_of_labels_are_refused_on_a_large_space():
    with pytest.raises(fr.TooLargeError, match="Scores need a threshold"):
        fr.Classifier(fr.line(10**5), np.linspace(0, 1, 10**5))


@pytest.mark.parametrize("labels", [(-1, 1), ("a", "b", "c")], ids=len)
@pytest.mark.parametrize(
    ("size", "voters"), [*((40, k) for k in (*range(1, 18), 63, 64, 65)), (4097, 4), (4097, 5)]
)
def test_a_majority_matches_the_model(size, voters, labels):
    rng, X = seeded(size, voters, labels), fr.line(size)
    hs = [answers(rng, X, labels * 4) for _ in range(voters)]
    assert answers_of(fr.majority(classifier(X, g) for g in hs)) == model.majority(hs)


@pytest.mark.parametrize("votes", [1, 255, 256, 65536])
def test_one_vote_decides_and_a_tie_abstains(votes):
    g = fr.Classifier(X, "++-")
    assert str(fr.majority([h, g] * votes)) == "+⊥-"
    assert fr.majority([h, g] * votes + [g]) == g


@pytest.mark.parametrize(("voters", "message"), [([], "at least one"), (h, r"write it in \[ ]")])
def test_a_vote_needs_voters(voters, message):
    with refused(message):
        fr.majority(voters)
