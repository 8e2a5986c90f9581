"""Every representation of a relation against the model, reached through the public interface."""

import itertools
import pickle

import numpy as np
import pytest
import scipy.sparse as sp

import finite_robust as fr
from tests import model
from tests.instances import KINDS, SIZES, perturbation, rows_of, seeded, subset


def assert_operators_match(rng, U, rows):
    for share in (0, 0.05, 0.5, 0.95, 1):
        R = subset(rng, rows, share)
        assert set(U.box(R)) == model.box(rows, R)
        assert set(U.diamond(R)) == model.diamond(rows, R)
        assert set(U.image(R)) == model.image(rows, R)
    for x in (0, rng.randrange(len(rows)), len(rows) - 1):
        assert list(U(x)) == sorted(rows[x])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [*SIZES, 8, 9])
def test_a_relation_and_its_inverse_match_the_model(size, kind):
    rng = seeded(size, kind)
    U, rows = perturbation(rng, size, kind)
    inverse = model.inverse(rows)
    assert_operators_match(rng, U, rows)
    assert_operators_match(rng, U.inverse(), inverse)
    assert rows_of(U) == rows
    assert U.is_reflexive() == all(x in rows[x] for x in rows)
    assert U.is_symmetric() == (rows == inverse)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [5, 64, 128, 129, 4097])
def test_the_overlap_matches_the_model(size, kind):
    rng = seeded(size, kind)
    U, rows = perturbation(rng, size, kind)
    V, overlap = U.overlap(), model.overlap(rows)
    assert_operators_match(rng, V, overlap)
    assert rows_of(V) == overlap
    assert V.is_symmetric()
    assert V.is_reflexive() == all(rows.values())


def test_every_relation_on_three_points():
    subsets = [set(c) for k in range(4) for c in itertools.combinations(range(3), k)]
    for chosen in itertools.product(subsets, repeat=3):
        rows = dict(enumerate(chosen))
        U = fr.Perturbation(rows)
        assert [U.box(R) for R in subsets] == [model.box(rows, R) for R in subsets]
        shared = {x: {z for z in rows if rows[x] & rows[z]} for x in rows}  # Eq. 2 of BMSZ22
        assert {x: U.overlap()(x) for x in rows} == model.overlap(rows) == shared


@pytest.mark.parametrize("count", [0, 1, 2, 8, 9, 17, 63, 64, 65])
@pytest.mark.parametrize("kind", ["listed", "chain", "mixture"])
def test_many_boxes_at_once(kind, count):
    rng = seeded(kind, count)
    U, rows = perturbation(rng, 200, kind)
    regions = [subset(rng, rows, 0.9) for _ in range(count)]
    assert U.boxes(iter(regions)) == [model.box(rows, R) for R in regions]


@pytest.mark.parametrize("size", [6, 130])
@pytest.mark.parametrize(("left", "right"), list(itertools.product(KINDS[:5], repeat=2)))
def test_combining_and_comparing_representations(size, left, right):
    rng = seeded(size, left, right)
    (A, a), (B, b) = perturbation(rng, size, left), perturbation(rng, size, right)
    assert rows_of(A @ B) == model.compose(a, b)
    assert rows_of(A | B) == model.union(a, b)
    assert rows_of(A & B) == model.intersection(a, b)
    inside = all(a[x] <= b[x] for x in a)
    assert (A <= B, B >= A, A < B, A == B) == (inside, inside, inside and a != b, a == b)
    assert A & B <= A <= A | B


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [5, 128, 129, 4097])
def test_equality_and_hash_ignore_the_representation(size, kind):
    U, rows = perturbation(seeded(size, kind), size, kind)
    listed = fr.Perturbation(rows)
    for twin in (listed, U @ fr.identity(U.space), U | U, pickle.loads(pickle.dumps(U))):
        assert twin == U
        assert hash(twin) == hash(U)
    assert fr.Perturbation({**rows, 1: rows[1] ^ {3}}) != U


def test_balls_with_different_recipes_can_be_equal():
    X = fr.grid(12, 12)
    twins = [
        (fr.ball(X, 1, "l1"), fr.ball(X, 1, "l2")),
        (fr.ball(X, 1, "linf"), fr.ball(X, 1.5, "l2")),
        (fr.ball(X, 1, "l1").overlap(), fr.ball(X, 2, "l1")),
        (fr.ball(X, 0.5, "hamming"), fr.identity(X)),
        (fr.ball(X, 2, "hamming"), fr.ball(X, 99, "linf")),
    ]
    assert [(A == B, hash(A) == hash(B)) for A, B in twins] == [(True, True)] * len(twins)
    assert fr.ball(X, 2, "l2").overlap() < fr.ball(X, 4, "l2") | fr.ball(X, 3, "linf")


def test_equal_relations_stay_apart_from_those_that_reuse_their_memory():
    for step in range(1, 20):
        U = fr.Perturbation(lambda x, step=step: [(x + step) % 200], space=range(200))
        assert (U @ U)(0) == {2 * step}
        assert U.overlap() == fr.identity(U.space) != U @ U


@pytest.mark.parametrize("hub", [False, True])
@pytest.mark.parametrize("size", [192, 700, 4100])
@pytest.mark.parametrize("kind", ["listed", "symmetric"])
def test_sets_with_few_points_inside_or_outside(kind, size, hub):
    """Their boxes come from the edges into those points, unless a hub makes these too many."""
    rng = seeded(kind, size, hub)
    _, rows = perturbation(rng, size, kind)
    rows = {x: row | {0} if hub and row else row for x, row in rows.items()}
    U = fr.Perturbation(rows, space=fr.line(size))
    few = [set(), {0}, {size - 1}, *(rows[x] for x in rng.sample(range(size), 4))]
    few += [set(range(size - size // 32, size)), subset(rng, rows, 0.02)]
    V, inverse = U.overlap(), model.inverse(rows)
    for R in few:
        sets = [R, set(rows) - R]
        assert U.boxes(sets) == [*map(U.box, sets)] == [model.box(rows, S) for S in sets]
        assert V.boxes(sets) == [model.box(rows, model.box(inverse, S)) for S in sets]


@pytest.mark.parametrize("degree", [255, 256, 257, 65536])
def test_a_count_of_neighbors_does_not_wrap_around(degree):
    size = degree + 1
    edges = np.ones(degree, np.uint8), (np.zeros(degree, int), np.arange(1, size))
    U = fr.Perturbation.from_matrix(sp.coo_array(edges, shape=(size, size)))
    leaves = ~fr.Region(U.space, [0])
    assert U(0) == leaves == U.box([])
    assert U.diamond(leaves) == U.diamond([degree]) == {0}
    assert rows_of(U.overlap())[0] == {0}  # by `degree` different paths
    h = fr.Classifier(U.space, np.arange(size) == degree)
    assert dict(fr.attacks(h, U, fr.Sample(U.space, [(0, 0)]))) == {(0, 0): degree}


@pytest.mark.parametrize("size", [3, 129, 4097])
def test_a_relation_with_no_edges(size):
    U = fr.Perturbation({}, space=fr.line(size), missing="empty")
    everything = U.space.everything()
    assert U.box([]) == U.overlap().box([]) == everything
    assert U.image(everything) == U.diamond(everything) == set()
    assert not fr.attacks(fr.Classifier(U.space, "+" * size), U, fr.Sample(U.space, [(0, "-")]))
    assert U.overlap() == U == U & fr.identity(U.space)


def test_the_overlap_is_built_only_when_its_edges_are_asked_for():
    U = fr.Perturbation(lambda x: [0], space=fr.line(1000))
    with fr.limits(edges=5000):
        V = U.overlap()
        assert V.diamond([7]) == V(3) == U.space.everything()
        assert V.is_reflexive()
        with pytest.raises(fr.TooLargeError, match="edges.*limit is 5,000"):
            V.to_matrix()
    assert V.to_matrix().nnz == 1000**2
