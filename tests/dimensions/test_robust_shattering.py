"""The robust shattering dimension, against brute force."""

from collections import Counter

import pytest

import finite_robust as fr
from finite_robust.dimensions.robust_shattering import _maximal
from finite_robust.dimensions.search.incumbent import Incumbent
from tests.dimensions import literal
from tests.instances import refused, seeded


@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize("labels", literal.LABELS)
def test_the_dimension_and_its_witness_are_those_of_brute_force(in_both_forms, labels, gaps):
    rng, seen = seeded("robust", labels, gaps), set()
    for _ in range(40):
        H, members = literal.random_class(rng, rng.randint(1, 5), rng.randint(1, 50), labels, gaps)
        points = list(H.space)
        rows = {
            x: rng.sample(points, min(len(points), rng.choice([0, 1, 2, 2, 3]))) for x in points
        }
        U, sets = fr.Perturbation(rows), {x: set(row) for x, row in rows.items()}
        triples = in_both_forms(fr.largest_robustly_shattered_set, H, U)
        assert literal.is_robustly_shattered(members, sets, triples, labels)
        expected = literal.robust_shattering(members, sets, labels)
        assert fr.robust_shattering_dimension(H, U) == len(triples) == expected
        seen.add(expected)
    assert seen >= {0, 1, 2}


def test_two_different_perturbations_may_be_needed():
    U = fr.Perturbation({"a": ["a", "x"], "b": ["b", "x"], "x": ["a", "b", "x"]})
    H = fr.HypothesisClass(U.space, ["+-+", "+--"])
    assert fr.largest_robustly_shattered_set(H, U) == (("x", "a", "b"),)


@pytest.mark.parametrize(("radius", "expected"), [(0, 2), (2, 2), (139, 1)])
def test_intervals_on_a_long_line(radius, expected):
    X = fr.line(140)
    H, U = fr.intervals(X)[::7] | fr.intervals(X)[:1] | fr.thresholds(X), fr.ball(X, radius)
    triples = fr.largest_robustly_shattered_set(H, U)
    assert len(triples) == expected
    rows = {z: set(U(z)) for z in X}
    assert literal.is_robustly_shattered([h.to_array() for h in H], rows, triples, (-1, 1))


def test_wrong_arguments_are_refused():
    H, U = fr.intervals(fr.line(3)), fr.ball(fr.line(3), 1)
    with refused("H must be a HypothesisClass"):
        fr.robust_shattering_dimension(U, H)
    with refused("different spaces"):
        fr.robust_shattering_dimension(H, fr.ball(fr.line(4), 1))


def test_only_sources_that_another_outdoes_are_passed_over():
    """Dropping one more would lower the dimension, on instances too rare for a random search."""
    rng = seeded("maximal")
    for _ in range(50):
        sets = [rng.getrandbits(4) for _ in range(rng.randint(1, 6))]
        members = [frozenset(i for i in range(4) if some >> i & 1) for some in sets]
        kept = _maximal(sets, range(len(sets)), Incumbent("", None, 0, list))
        maximal = {A for A in members if A and not any(A < B for B in members)}
        assert Counter(members[z] for z in kept) == Counter(maximal)


def test_a_class_of_one_label_shatters_nothing():
    H = fr.HypothesisClass(fr.line(2), ["+⊥", "⊥+", "++"])
    assert fr.robust_shattering_dimension(H, fr.identity(H.space)) == 0


def test_the_pairs_of_all_points_count_against_the_limit():
    """Each point has one pair, which takes four tables of at least 2¹¹ members."""
    H, U = fr.thresholds(fr.line(9)), fr.identity(fr.line(9))
    with fr.limits(entries=9 * 4 * 2**11):
        assert fr.robust_shattering_dimension(H, U) == 1
    with fr.limits(entries=9 * 4 * 2**11 - 1), pytest.raises(fr.TooLargeError, match="pairs"):
        fr.robust_shattering_dimension(H, U)
