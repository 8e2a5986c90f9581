"""Distributions, labeled distributions and samples."""

import math
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import finite_robust as fr
from tests import model
from tests.instances import answers, masses, refused, seeded, subset

X = fr.line(3)
c = fr.Classifier(X, "+--")


def labeled(build):
    return lambda numbers: build(X, {(x, 1): p for x, p in enumerate(numbers)}).marginal()


NORMALIZED = [
    lambda numbers: fr.Distribution(X, numbers),
    lambda numbers: fr.Distribution(X, dict(enumerate(numbers))),
    lambda numbers: fr.Distribution(X, iter(numbers)),
    lambda numbers: fr.Distribution(X, pd.Series(numbers)[::-1]),
    labeled(fr.LabeledDistribution),
]
SCALED = [
    lambda numbers: fr.Distribution.from_weights(X, numbers),
    lambda numbers: fr.Distribution.from_weights(X, np.array(numbers)),
    labeled(fr.LabeledDistribution.from_weights),
]


@pytest.mark.parametrize("build", NORMALIZED + SCALED)
def test_masses_are_read_exactly(build):
    for numbers, exact in [
        ([1 / 3] * 3, ["1/3"] * 3),
        (["1/10", Decimal("0.2"), Fraction(7, 10)], ["1/10", "1/5", "7/10"]),
        ([0.1, 0.2, 0.7], ["1/10", "1/5", "7/10"]),
        (np.array([0.1, 0.2, 0.7], np.float32), ["1/10", "1/5", "7/10"]),
        ([0.569282277, 0.430717723, 0], ["0.569282277", "0.430717723", "0"]),
    ]:
        assert list(map(build(numbers), X)) == list(map(Fraction, exact))


@pytest.mark.parametrize("build", NORMALIZED)
def test_masses_are_never_silently_normalized(build):
    with refused("sum to 9/10.*from_weights"):
        build([0.3] * 3)


@pytest.mark.parametrize("build", NORMALIZED + SCALED)
def test_malformed_numbers(build):
    for numbers, message in [
        ([-1, 1, 1], "at least 0, not -1"),
        ([Fraction(-(10**5000)), 1, 1], "at least 0, not ≈-1"),
        ([math.nan, 0, 1], "finite number.*nan"),
        ([math.inf, 0, 1], "finite number.*inf"),
        (["half", 0, 1], "finite number.*half"),
        ([0, 0, 0], "sum to 0|all 0"),
    ]:
        with refused(message):
            build(numbers)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: fr.uniform(X, []), "at least one point"),
        (lambda: fr.Distribution(X, [1, 0]), "3 points"),
        (lambda: fr.Distribution(X, pd.Series([0.5, 0.5], index=[0, 0])), "0 twice"),
        (lambda: fr.Distribution.from_weights(X, [-(10**5000), 1, 1]), "not ≈-1"),
        (lambda: fr.uniform(X).labeled(fr.Classifier(X, "+⊥-")), "abstains at 1"),
        (lambda: fr.uniform(X).labeled("+--"), "must be a Classifier"),
        (lambda: fr.uniform(fr.line(4)).labeled(c), "different spaces"),
        (lambda: fr.LabeledDistribution(X, {0: 1}), "pair"),
        (lambda: fr.LabeledDistribution(X, [1, 0, 0]), "mapping from examples"),
        (lambda: fr.LabeledDistribution(X, {(0, "⊥"): 1}), "⊥ is not one"),
        (lambda: fr.Sample(X, [(0, fr.ABSTAIN)]), "⊥ is not one"),
        (lambda: fr.Sample(X, (0, 1)), "pair"),
        (lambda: fr.Sample(X, [(0, 1, 1)]), "pair"),
        (lambda: fr.Sample(X, Counter([(0, 1)] * 2)), "elements"),
        (lambda: fr.Sample(X, fr.uniform(X).labeled(c)), "would drop the masses"),
        (lambda: fr.Sample(X, []).marginal(), "empty"),
    ],
)
def test_malformed_data(build, message):
    with refused(message):
        build()


@pytest.mark.parametrize(
    "build",
    [
        fr.Region,
        fr.Classifier,
        fr.uniform,
        fr.Distribution,
        fr.Distribution.from_weights,
        lambda space, _: fr.LabeledDistribution(space, {(0, 1): 1}),
        fr.Sample,
    ],
)
def test_a_list_is_not_a_space(build):
    with refused("must be a Space"):
        build([0, 1, 2], [1, 0, 0])


@pytest.mark.parametrize(
    "data", [fr.uniform(X, [0]), fr.uniform(X, [0]).labeled(c), fr.Sample(X, [(0, 1)])], ids=repr
)
def test_conditioning_needs_some_mass(data):
    assert data.given([0, 1]) == data
    with refused(r"\{1, 2\}, which has mass 0"):
        data.given([1, 2])


@pytest.mark.parametrize("largest", [1, 9, 2**70])
@pytest.mark.parametrize("size", [1, 20, 200, 4097])
def test_labeled_data_matches_the_model(size, largest):
    rng, X = seeded(size, largest), fr.line(size)
    P = masses(rng, answers(rng, X, range(3)), range(3), largest)
    data, R = fr.LabeledDistribution(X, P), subset(rng, X, 0.5) | {min(P)[0]}
    assert list(data.items()) == sorted(P.items())
    assert data.mass(R) == data.marginal().mass(R) == model.mass(P, R)
    assert dict(data.given(R).items()) == model.given(P, R)
    assert data.probability({2: R}) == sum(p for (x, y), p in P.items() if x in R and y == 2)
    assert (len(data), data.support) == (len(P), {x for x, _ in P})


def test_data_is_equal_by_value():
    P = fr.uniform(X).labeled(c).given([1, 2])
    twin = fr.LabeledDistribution.from_weights(X, {(2, "-"): 7, (1, -1): 7, (0, "unused"): 0})
    assert (twin, hash(twin), twin.labels) == (P, hash(P), (-1,))
    assert P != P.marginal() == fr.uniform(X, [1, 2])
    assert P != fr.Sample(X, list(P)) != fr.Sample(X, 2 * list(P))
    assert fr.LabeledDistribution.from_weights(X, {(2, -1): 2, (1, -1): 1}) != P


def test_a_sample_is_a_multiset_in_one_order():
    examples = [(2, 1), (0, 1), (0, -1), (2, 1)]
    array = np.array(examples)
    forms = [examples[::-1], iter(examples), array, list(array), pd.DataFrame(array)]
    [S] = {fr.Sample(X, form) for form in forms}
    assert repr(list(S)) == repr(sorted(examples))
    assert (len(S), S.count((2, "+")), S.count((1, 1)), S.mass([2])) == (4, 2, 0, Fraction(1, 2))
    assert list(S.given([2])) == [(2, 1)] * 2
