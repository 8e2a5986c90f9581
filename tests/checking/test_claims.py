from __future__ import annotations

import pickle
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Annotated, Literal

import numpy as np
import pytest

import finite_robust as fr


def seen_by(function, log, **options):
    fr.check(function, **{"engine": "exhaustive", **options})
    return log


def test_postponed_annotations_see_the_locals_of_their_definer():
    def make():
        ks = (k for k in [1, 3])

        @fr.claim
        def small(k: Annotated[int, ks]):
            return k < 3

        return small

    small = make()
    assert [fr.check(small).counterexample for _ in range(2)] == [{"k": 3}] * 2


def test_an_unknown_name_in_an_annotation_is_named():
    def lost(U: nowhere.Perturbation):  # noqa: F821
        return True

    with pytest.raises(fr.InvalidInputError, match="nowhere"):
        fr.check(lost)
    assert fr.check(lost, over={"U": [1]})


def test_bools_literals_sets_and_defaults():
    log = []

    def f(a: bool, b: Literal["x", "y"], kept=7, *, c: Annotated[str, {"q", "p"}]):
        log.append((a, b, kept, c))
        return True

    assert seen_by(f, log) == [(a, b, 7, c) for a in (False, True) for b in "xy" for c in "pq"]


def test_a_partial_keeps_its_bound_arguments():
    def f(R: fr.Region, most: int):
        return len(R) <= most

    assert fr.check(partial(f, most=2)).points == 3


@pytest.mark.parametrize(
    "annotation", [list[fr.Region], tuple[fr.Region, ...], Sequence[fr.Region]]
)
def test_sequences_have_one_to_length_items(annotation):
    log = []

    def f(Rs):
        log.append(tuple(map(frozenset, Rs)))
        if isinstance(Rs, list):
            Rs.clear()
        return True

    f.__annotations__["Rs"] = annotation
    seen_by(fr.claim(f, length=2), log, points=1)
    none, one = frozenset(), frozenset([0])
    assert log == [(none,), (one,), (none, none), (none, one), (one, none), (one, one)]


@pytest.mark.parametrize(("labels", "expected"), [(2, {-1, 1}), (3, {0, 1, 2})])
@pytest.mark.parametrize("engine", ["exhaustive", "random"])
def test_quantified_classifiers_use_the_standard_labels(labels, expected, engine):
    log = set()

    @fr.claim(labels=labels)
    def f(h: fr.Classifier):
        log.update(map(h, h.space))
        return True

    assert seen_by(f, log, points=2, engine=engine) == expected


@pytest.mark.parametrize("result", [None, (False, "why"), 1, Fraction(0), fr.line(1).nothing()])
@pytest.mark.parametrize("engine", ["exhaustive", "random"])
def test_a_result_that_is_no_truth_value_is_refused(result, engine):
    def f(R: fr.Region):
        return result

    with pytest.raises(fr.InvalidInputError, match="returns a bool"):
        fr.check(f, engine=engine)


def test_a_numpy_bool_is_a_truth_value():
    @fr.claim
    def f(R: fr.Region):
        return ~R.to_array().any()

    assert f(**fr.check(f).counterexample) is False


@pytest.mark.parametrize("condition", [None, "reflexive", (x for x in []), fr.line(1).everything])
def test_assume_refuses_what_is_true_or_false_by_accident(condition):
    with pytest.raises(fr.InvalidInputError, match="assume needs a condition"):
        fr.assume(condition, "name")


def test_an_unmet_premise_raises_when_called_by_hand():
    with pytest.raises(fr.UnmetPremiseError, match="premise 'some point'") as caught:
        fr.assume(fr.line(2).nothing(), "some point")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_at_most_is_exact():
    assert fr.at_most(Fraction(1, 10), 0.1)
    assert fr.at_most(0.1, Fraction(1, 10))
    assert not fr.at_most(2**63 + 1, np.uint64(2**63))
    with pytest.raises(fr.InvalidInputError, match="left side"):
        fr.at_most(fr.line(2).nothing(), 1)


def plain(U: fr.Perturbation, k):
    return True


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "what k ranges over"),
        ({"over": {"k": []}}, "no values"),
        ({"over": {"k": "abc"}}, "not the string"),
        ({"over": {"k": 3}}, "collection"),
        ({"over": {"k": [1], "V": [1]}}, "no argument 'V'"),
        ({"over": {"k": [1], "U": fr.identity(fr.line(2))}}, "collection"),
        ({"over": {"k": [1], "U": [fr.identity(fr.line(3))]}, "points": 2}, "leave points= out"),
        ({"over": [1]}, "maps names"),
        ({"over": {"k": [1]}, "points": 0}, "points"),
        ({"over": {"k": [1]}, "points": 2.5}, "points"),
        ({"over": {"k": [1]}, "seconds": -1}, "seconds"),
        ({"over": {"k": [1]}, "engine": "magic"}, "exhaustive"),
        ({"over": {"k": [1]}, "rng": "seed"}, "rng"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(fr.InvalidInputError, match=message):
        fr.check(plain, **options)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: fr.claim(plain, labels=1), "labels"),
        (lambda: fr.claim(plain, length=0), "length"),
        (lambda: fr.claim(3), "is a function"),
        (lambda: fr.claim(lambda *hs: True), "name each argument"),
        (lambda: fr.check(fr.identity(fr.line(1))), "is a function"),
    ],
)
def test_bad_claims_are_named(make, message):
    with pytest.raises(fr.InvalidInputError, match=message):
        make()
