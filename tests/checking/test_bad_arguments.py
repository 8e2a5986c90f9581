"""Mistakes in a call end in an error of ours that names the cause."""

from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Literal

import numpy as np
import pytest
from hypothesis import strategies as st

import finite_robust as fr
from finite_robust import strategies

X = fr.line(3)
U, h, H = fr.ball(X, 1), fr.Classifier(X, "--+"), fr.thresholds(X)
P = fr.uniform(X).labeled(h)
ELSEWHERE = fr.Classifier(fr.line(4), "--++")
ENTRIES = [fr.check, fr.find, fr.maximize, fr.check_premises]


def annotated(annotation):
    def f(a):
        fr.assume(True)
        return True

    f.__annotations__ = {"a": annotation}
    return f


async def waiting(R: fr.Region):
    return True


def yielding(R: fr.Region):
    yield True


@pytest.mark.parametrize("entry", ENTRIES)
def test_what_is_no_claim_is_refused(entry):
    for claim in None, True, U, h, int, max, waiting, yielding:
        with pytest.raises(fr.InvalidInputError, match="a claim"):
            entry(claim)


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_bad_option_is_refused(entry):
    for option in "over", "points", "seconds", "engine", "examples", "rng", "executor":
        for value in U, -1, "x", np.array([1, 2]), ThreadPoolExecutor:
            with pytest.raises(fr.InvalidInputError, match=option):
                entry(annotated(fr.Region), **{option: value})


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        ("1 +", "syntax"),
        (int, "values from a list"),
        (Literal[()], "no values"),
        (tuple[fr.Region, fr.Classifier], "tuple of one of these"),
        (Annotated[int, range(10**30)], "too many values"),
        (Annotated[int, st.nothing()], "gave no value"),
        (Annotated[int, st.integers(3, 1)], "malformed"),
    ],
)
def test_a_bad_annotation_is_refused(annotation, message):
    with pytest.raises(fr.InvalidInputError, match=message):
        fr.check(annotated(annotation))


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        (fr.HypothesisClass, H),
        (fr.LabeledDistribution, P),
        (fr.Sample, P),
        (fr.Region, X.everything()),
        (fr.Space, X),
        (list[fr.Classifier], [h, h]),
        (list[fr.Classifier], H),
    ],
)
def test_one_value_is_not_taken_for_a_list_of_its_parts(annotation, value):
    with pytest.raises(fr.InvalidInputError, match="single one"):
        fr.check(annotated(annotation), over={"a": value})
    assert fr.check(annotated(annotation), over={"a": [value]}).tried == 1


def test_a_class_lists_classifiers():
    assert fr.check(annotated(fr.Classifier), over={"a": H}).tried == len(H)


def test_a_positional_only_argument_may_follow_one_that_keeps_its_default():
    def f(low=1, k=0, /):
        return low < k

    assert fr.check(f, over={"k": [2, 1]}).counterexample == {"k": 1}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: strategies.regions(U), "must be a Space"),
        (lambda: strategies.regions(strategies.spaces()), "flatmap"),
        (lambda: strategies.regions(fr.cube(64)), "limit"),
        (lambda: strategies.perturbations(X, reflexive="no"), "True or False"),
        (lambda: strategies.classifiers(X, h), "number of labels"),
        (lambda: strategies.classifiers(X, near=ELSEWHERE), "different spaces"),
        (lambda: strategies.hypothesis_classes(X, holding=ELSEWHERE), "different spaces"),
        (lambda: strategies.hypothesis_classes(X, max_size=10**30), "limit"),
        (lambda: strategies.samples(X, of=h), "labeled data"),
        (lambda: strategies.samples(fr.line(4), of=P), "different spaces"),
        (lambda: strategies.samples(X, max_size=10**30), "limit"),
        (lambda: strategies.realizable(X), "U must be"),
    ],
)
def test_a_strategy_is_refused_where_it_is_written(make, message):
    with pytest.raises(fr.FiniteRobustError, match=message):
        make()
