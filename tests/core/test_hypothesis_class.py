import pickle
import subprocess
import sys
from itertools import combinations, combinations_with_replacement, count, product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import finite_robust as fr
from finite_robust.kernels import bit_matrix
from tests import model
from tests.instances import answers, answers_of, classifier, refused, seeded

X3 = fr.line(3)


def rows_of(H):
    return [tuple(h.to_array().tolist()) for h in H]


def once(rows):
    return list(dict.fromkeys(map(tuple, rows)))


def some_members(rng, X, number, labels, abstains):
    members = [classifier(X, answers(rng, X, labels, abstains)) for _ in range(number)]
    return members + rng.choices(members, k=number // 2)


@pytest.mark.parametrize(
    ("size", "number"), [(1, 4), (5, 0), (5, 70), (64, 9), (65, 64), (4097, 5)]
)
@pytest.mark.parametrize("labels", [[1], [-1, 1], [0, 1, "cat"]])
@pytest.mark.parametrize("abstains", [False, True])
def test_operations_match_those_on_lists(size, number, labels, abstains):
    rng, X = seeded(size, number, labels, abstains), fr.line(size)
    members = some_members(rng, X, number, labels, abstains)
    others = some_members(rng, X, 3, labels[::-1][:2], not abstains)
    H, G = fr.HypothesisClass(X, iter(members)), fr.HypothesisClass(X, others)
    distinct, rows = list(dict.fromkeys(members)), rows_of(H)
    assert list(H) == distinct
    assert set(H.labels) == {y for h in members for y in h.labels}
    assert [H.index(h) for h in distinct] == list(range(len(H)))
    assert [h in H for h in others] == [h in distinct for h in others]
    assert list(H[::-2]) == distinct[::-2]
    assert list(H | G) == list(dict.fromkeys(members + others))
    assert list(G | H) == list(dict.fromkeys(others + members))
    for same in (H | G)[: len(H)], pickle.loads(pickle.dumps(H)), H.map(lambda h: h):
        assert same == H
        assert H.__eq__(same)
        assert hash(same) == hash(H)
    assert (H[::-1] == H) == (len(H) < 2)
    points = sorted(rng.sample(range(size), min(size, 3)))
    assert list(H.restrict(points[::-1]).space) == points
    assert rows_of(H.restrict(points)) == once([row[x] for x in points] for row in rows)
    if H:
        assert rows_of(H.dual()) == once(zip(*rows, strict=True))


@pytest.mark.parametrize("k", [1, 2, 3, 4])
@pytest.mark.parametrize(("size", "labels"), [(4, [-1, 1]), (70, [0, 1, 2])])
@pytest.mark.parametrize("block", [2**10, 2**24])
def test_majorities_are_the_votes_with_repeats(k, size, labels, block, monkeypatch):
    monkeypatch.setattr(bit_matrix, "BLOCK", block)
    rng, X = seeded(k, size), fr.line(size)
    H = fr.HypothesisClass(X, some_members(rng, X, 5, labels, abstains=k > 2))
    ballots = combinations_with_replacement(map(answers_of, H), k)
    votes = [classifier(X, model.majority(list(voters))) for voters in ballots]
    assert list(H.majorities(k)) == list(dict.fromkeys(votes))


@pytest.mark.parametrize("shape", [(3, 4), (700, 1100), (5000, 63)])
@pytest.mark.parametrize("values", [[1], [-1, 1, 2]])
def test_sparse_and_dense_matrices_give_one_class(shape, values):
    rng, X = np.random.default_rng(0), fr.line(shape[1])
    matrix = (rng.random(shape) < 2 / shape[1]) * rng.choice(values, shape)
    H, G = fr.HypothesisClass(X, sparse.coo_matrix(matrix)), fr.HypothesisClass(X, matrix)
    rows = once(matrix.tolist())
    assert rows_of(H) == rows_of(G) == rows
    assert H == G == H | G == G | H
    assert hash(H) == hash(G)
    assert H[1:] != G[:-1]
    assert H.index(G[-1]) == len(rows) - 1
    assert rows_of(H.dual()) == rows_of(G.dual()) == once(zip(*rows, strict=True))
    assert rows_of(H.restrict(range(1, shape[1]))) == once(row[1:] for row in rows)


def test_every_way_to_write_the_rows():
    H = fr.HypothesisClass(X3, ["011", "100"])
    untidy = sparse.csr_array(([1, 1, 0, 2, -1], [2, 1, 0, 0, 0], [0, 3, 5]), (2, 3))
    frame = pd.DataFrame({2: [1, 0], 0: [0, 1], 1: [1, 0]})
    mask = np.array([[0, 1, 1], [1, 0, 0]], bool)
    for rows in untidy, frame, mask, mask * 1.0, mask.tolist(), [bool, {0: 1, 1: 0, 2: 0}], H:
        assert fr.HypothesisClass(X3, rows) == H
    built = fr.HypothesisClass(X3, mask)
    mask[:] = False
    assert built == H
    assert untidy.indices.tolist() == [2, 1, 0, 0, 0]
    assert fr.HypothesisClass(X3, np.zeros((0, 3))) == fr.HypothesisClass(X3) == H[[]]
    assert H[[1, 1, 0]] == H[::-1]
    assert H[np.array([False, True])] == H[1:]


def test_a_sparse_class_stays_sparse():
    n = 20_000
    U = fr.Perturbation.from_matrix(sparse.eye_array(n) + sparse.eye_array(n, k=1))
    with fr.limits(entries=10**6):
        H = fr.neighborhoods(U)
        assert (len(H), len(H.dual()), len(H.restrict(range(0, n, 2)))) == (n, n, n // 2 + 1)
        assert H[-1].region("+") == {n - 1}
        assert H.index(H[77]) == 77
        assert H.labels == (-1, 1)
        assert {H} == {H[: n // 2] | H[n // 3 :]}
    assert len(pickle.dumps(H)) < 30 * n


def test_printing():
    H = fr.HypothesisClass(X3, ["+⊥-", ["a", "bb", 1]])
    assert eval(repr(H), {"HypothesisClass": fr.HypothesisClass, "line": fr.line}) == H
    assert repr(fr.intervals(fr.line(40))) == "<HypothesisClass of 821 members on 40 points>"
    assert str(fr.all_classifiers(fr.line(6))).endswith("... 58 more}")


@pytest.mark.parametrize(
    ("build", "match"),
    [
        (lambda: fr.HypothesisClass(["++-"], X3), "must be a Space"),
        (lambda: fr.HypothesisClass(X3, "++-"), "for one member"),
        (lambda: fr.HypothesisClass(X3, [1, 1, 0]), "for one member"),
        (lambda: fr.HypothesisClass(X3, fr.thresholds(X3)[0]), "for one member"),
        (lambda: fr.HypothesisClass(X3, {"++-", "+++"}), "order"),
        (lambda: fr.HypothesisClass(X3, ["++"]), "3 points"),
        (lambda: fr.HypothesisClass(X3, np.zeros((3, 2))), r"shape \(3, 2\)"),
        (lambda: fr.HypothesisClass(X3, np.full((1, 3), np.nan)), "nan"),
        (lambda: fr.HypothesisClass(X3, ["++-", "110"]), "negative label"),
        (lambda: fr.HypothesisClass(X3, ["110"]) | fr.thresholds(X3), "negative label"),
        (lambda: fr.thresholds(X3) | fr.thresholds(fr.line(4)), "different spaces"),
        (lambda: fr.thresholds(X3)[4], "4 members"),
        (lambda: fr.thresholds(X3)["a"], "4 members"),
        (lambda: fr.thresholds(X3).restrict([3]), "not a point"),
        (lambda: fr.thresholds(X3).restrict([]), "at least one point"),
        (lambda: fr.thresholds(X3).majorities(0), "at least 1"),
        (lambda: fr.HypothesisClass(X3).dual(), "empty class"),
        (lambda: fr.thresholds(fr.grid(2, 2)), "2 axes"),
        (lambda: fr.intervals(7), "must be a Space"),
        (lambda: fr.monotone_disjunctions(X3), "fr.cube"),
        (lambda: fr.neighborhoods(X3), "Perturbation"),
    ],
)
def test_refusals(build, match):
    with refused(match):
        build()


@pytest.mark.parametrize(
    "build",
    [
        lambda: fr.all_classifiers(fr.line(100)),
        lambda: fr.all_classifiers(fr.cube(64)),
        lambda: fr.intervals(fr.line(10**5)),
        lambda: fr.thresholds(fr.line(10**6)),
        lambda: fr.rectangles(fr.grid(100, 100)),
        lambda: fr.monotone_conjunctions(fr.cube(40)),
        lambda: fr.intervals(fr.line(30)).majorities(9),
        lambda: fr.thresholds(X3).majorities(10**12),
        lambda: fr.thresholds(X3)[:2].majorities(10**6),
        lambda: fr.HypothesisClass(fr.line(10**6), ("+" for _ in count())),
        lambda: fr.HypothesisClass(fr.line(64), fr.cube(64)),
        lambda: fr.HypothesisClass(fr.line(10**4), sparse.diags_array(np.arange(10.0**4))),
        lambda: fr.rectangles(fr.cube(25)),
        lambda: fr.neighborhoods(fr.ball(fr.line(2**23), 1)),
    ],
)
def test_too_large(build):
    with pytest.raises(fr.TooLargeError, match="limit"):
        build()


def positives(H):
    assert len(set(H)) == len(H)
    assert all(h.region("-") == ~h.region("+") for h in H)
    return {frozenset(h.region("+")) for h in H}


@pytest.mark.parametrize("X", [fr.line(1), fr.Space(["c", "a", "b"]), fr.line(65)])
def test_thresholds_and_intervals(X):
    points, cuts = list(X), range(len(X) + 1)
    assert positives(fr.thresholds(X)) == {frozenset(points[a:]) for a in cuts}
    assert positives(fr.intervals(X)) == {frozenset(points[a:b]) for a in cuts for b in cuts}


PLACES = [(3, 1), (0, 2), (3, 0), (1, 1), (2, 4)]


@pytest.mark.parametrize("X", [fr.grid(3, 4), fr.cube(3), fr.Space(PLACES), fr.point_cloud(PLACES)])
def test_rectangles(X):
    places = dict(zip(X, PLACES if 0 in X else X, strict=True))
    boxes = product([range(a, b) for a, b in combinations(range(6), 2)], repeat=len(places[min(X)]))
    inside = {
        frozenset(x for x in X if all(map(range.__contains__, box, places[x]))) for box in boxes
    }
    assert positives(fr.rectangles(X)) == inside | {frozenset()}


def test_a_cloud_on_one_axis_goes_by_its_coordinates():
    assert str(fr.thresholds(fr.point_cloud([5, 1, 5, 2]))) == "{++++, +-++, +-+-, ----}"


@pytest.mark.parametrize("X", [fr.cube(4), fr.Space([(1, 0, 0, 1), (0, 1, 1, 1), (0, 0, 0, 0)])])
def test_monotone_formulas(X):
    choices = [chosen for k in range(5) for chosen in combinations(range(4), k)]
    for family, rule in (fr.monotone_disjunctions, any), (fr.monotone_conjunctions, all):
        sets = {frozenset(x for x in X if rule(x[i] for i in chosen)) for chosen in choices}
        assert positives(family(X)) == sets


def test_all_classifiers():
    assert rows_of(fr.all_classifiers(fr.line(4))) == list(product([-1, 1], repeat=4))
    assert rows_of(fr.all_classifiers(X3, 3)) == list(product(range(3), repeat=3))


@pytest.mark.parametrize("size", [9, 128, 129, 900])
def test_neighborhoods(size):
    rng, X = seeded(size), fr.line(size)
    U = fr.Perturbation({x: rng.sample(range(size), rng.randint(0, 2)) for x in X}, space=X)
    assert [h.region("+") for h in fr.neighborhoods(U)] == list(dict.fromkeys(map(U, X)))


def test_a_lecture_needs_neither_numba_nor_scipy():
    lecture = """
import sys, finite_robust as fr
X = fr.line(8)
H, U, S = fr.intervals(X), fr.ball(X, 1), fr.Sample(X, [(0, "-"), (7, "+")])
H.dual(), H.restrict([1, 2]), H.majorities(3), fr.neighborhoods(U), fr.robust_loss_class(H, U)
fr.robust_risks(H, U, S), fr.worst_barely_robust_learner(H, U, beta=0.5, epsilon=0)(S)
assert not {"numba", "scipy"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", lecture], check=False).returncode == 0


def test_count_says_whether_something_is_a_member():
    T = fr.thresholds(X3)
    assert [T.count(h) for h in (T[2], fr.Classifier(X3, "+-+"), np.ones(3), 7)] == [1, 0, 1, 0]


def test_a_quantified_space_has_an_order_and_no_axes():
    def boxes(X: fr.Space):
        return fr.vc_dimension(fr.rectangles(X)) <= 2

    def runs(X: fr.Space):
        return fr.vc_dimension(fr.intervals(X)) <= 2

    with pytest.raises(fr.InvalidInputError, match="no distances or axes: list the spaces"):
        fr.check(boxes)
    assert fr.check(boxes, over={"X": [fr.grid(3, 3)]}).outcome == "refuted"
    assert fr.check(runs)
