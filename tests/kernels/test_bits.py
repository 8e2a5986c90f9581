"""Regions and weights against sets and fractions, on ints and on words."""

import operator
from fractions import Fraction

import numpy as np
import pytest

import finite_robust as fr
from tests.instances import SIZES, seeded, subset

OPERATORS = ["and_", "or_", "xor", "sub", "le", "lt", "ge", "gt", "eq", "ne"]


@pytest.mark.parametrize("size", [*SIZES, 4160])
def test_regions_behave_as_frozensets(size):
    rng, X = seeded(size), fr.line(size)
    sets = [frozenset(subset(rng, X, share)) for share in (0, 0.4, 1)] + [frozenset({size - 1})]
    regions = {a: fr.Region(X, a) for a in sets}
    for a, A in regions.items():
        assert (list(A), len(A), bool(A), hash(A)) == (sorted(a), len(a), bool(a), hash(a))
        assert list(~A) == [x for x in X if x not in a]
        assert A.to_array().tolist() == [x in A for x in X] == [x in a for x in X]
        assert fr.Region(X, A.to_array()) == A
        for b, B in regions.items():
            assert A.isdisjoint(B) == a.isdisjoint(b)
            for name in OPERATORS:
                apply = getattr(operator, name)
                assert apply(A, B) == apply(a, b), name


@pytest.mark.parametrize("name", OPERATORS)
def test_a_plain_set_may_stand_on_either_side(name):
    apply, X = getattr(operator, name), fr.line(4)
    for a, b in [({0, 1}, {1, 2}), ({1}, {1, 2}), ({1, 2}, {1}), ({3}, {3})]:
        assert apply(fr.Region(X, a), b) == apply(a, fr.Region(X, b)) == apply(a, b)


@pytest.mark.parametrize("largest", [1, 9, 2**40, 2**63 - 1, 2**64 - 1, 2**200])
@pytest.mark.parametrize("size", [3, 48, 49, 65, 4096, 4097])
def test_masses_are_exact_for_weights_of_any_size(size, largest):
    rng, X = seeded(size, largest), fr.line(size)
    gaps = rng.choice([0, 0.3])
    weights = [largest] + [rng.randint(1, largest) * (rng.random() >= gaps) for _ in range(1, size)]
    R, S = subset(rng, X, 0.6) | {0}, subset(rng, X, 0.5)
    D = fr.Distribution.from_weights(X, weights)

    def weight(points):
        return sum(weights[x] for x in points)

    assert D.mass(R) == Fraction(weight(R), weight(X))
    assert type(D.mass(R).numerator) is type(D.mass(R).denominator) is int
    assert D.given(R).mass(S) == Fraction(weight(R & S), weight(R))
    assert D(size - 1) == Fraction(weights[-1], weight(X))
    assert list(D.given(R)) == [x for x in sorted(R) if weights[x]]
    twins = [fr.Distribution.from_weights(X, {x: 3 * weights[x] for x in R})]
    if largest < 2**64:
        twins.append(fr.Distribution.from_weights(X, np.array(weights, np.uint64)).given(R))
    assert [(twin, hash(twin)) for twin in twins] == [(D.given(R), hash(D.given(R)))] * len(twins)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int32, np.int64, np.uint64])
@pytest.mark.parametrize("form", [np.asarray, list, lambda array: dict(enumerate(array))])
def test_numpy_weights_do_not_overflow(dtype, form):
    top = int(np.iinfo(dtype).max)
    D = fr.Distribution.from_weights(fr.line(3), form(np.array([top, top, 1], dtype)))
    assert D.mass([0, 1]) == Fraction(2 * top, 2 * top + 1)
    assert D(0) * D(1) == Fraction(top, 2 * top + 1) ** 2


def test_a_few_points_of_a_large_space():
    points = [0, 7, 8, 63, 64, 65, 99_999]
    assert list(fr.Region(fr.line(100_000), [*points, 7])) == points
