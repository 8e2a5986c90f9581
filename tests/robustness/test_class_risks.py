import pickle
from fractions import Fraction

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.kernels import bit_matrix, shifts
from finite_robust.robustness import class_risks
from tests import model
from tests.instances import KINDS, answers, classifier, masses, perturbation, refused, seeded


@pytest.fixture(params=["numpy", "numba"])
def engine(request, monkeypatch):
    if request.param == "numba":
        monkeypatch.setattr(bit_matrix, "SMALL", 0)
        monkeypatch.setattr(shifts, "_FEW_WORDS", 0)
        monkeypatch.setattr(class_risks, "_WIDEST", 2)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("size", "number"), [(1, 3), (12, 140), (129, 65)])
def test_risks_and_losses_match_the_definition(engine, kind, size, number):
    rng = seeded(kind, size)
    U, rows = perturbation(rng, size, kind)
    labels, abstains = rng.choice([[-1, 1], [0, 1, "cat"]]), rng.random() < 0.5
    drawn = [answers(rng, U.space, labels, abstains) for _ in range(number)]
    members = {classifier(U.space, h): h for h in drawn}
    H = fr.HypothesisClass(U.space, list(members))
    P = masses(rng, drawn[0], [*labels, "dog"], largest=rng.choice([1, 9, 2**200]))
    risks = fr.robust_risks(H, U, fr.LabeledDistribution(U.space, P))
    assert risks == [model.robust_risk(h, rows, P) for h in members.values()]
    pairs = fr.Space([(x, y) for x in U.space for y in labels])
    losses = [[any(h[z] != y for z in rows[x]) for x, y in pairs] for h in members.values()]
    assert fr.robust_loss_class(H, U, labels=labels) == fr.HypothesisClass(pairs, losses)


@pytest.mark.parametrize("metric", ["l1", "l2", "linf", "hamming"])
@pytest.mark.parametrize("X", [fr.grid(9, 5, 4), fr.grid(2, 70), fr.cube(8)])
def test_balls_on_grids(engine, X, metric):
    rng, U = np.random.default_rng(0), fr.ball(X, 2 if len(X) != 256 else 1, metric)
    H = fr.HypothesisClass(X, rng.random((70, len(X))) < rng.choice([0.01, 0.97], (70, 1)))
    P = fr.uniform(X).labeled(fr.Classifier(X, rng.random(len(X)) < 0.5))
    assert fr.robust_risks(H, U, P) == [fr.robust_risk(h, U, P) for h in H]


@pytest.mark.parametrize("top", [1, 2**20, 2**62, 2**300])
@pytest.mark.parametrize("distinct", [3, 10**9])
def test_weights_of_any_size_and_variety(engine, top, distinct):
    rng, X = seeded(top, distinct), fr.line(1500)
    weights = [top + rng.randrange(distinct) * (top // 7) % top for _ in X]
    c, H = fr.Classifier(X, lambda x: 1 if x % 5 else -1), fr.thresholds(X)[::100]
    P = fr.Distribution.from_weights(X, weights).labeled(c).given(range(3, 1500))
    wrong = [sum(weights[x] for x in range(3, 1500) if h(x) != c(x)) for h in H]
    expected = [Fraction(weight, sum(weights[3:])) for weight in wrong]
    assert fr.robust_risks(H, fr.identity(X), P) == expected == [fr.risk(h, P) for h in H]


def test_counts_do_not_wrap():
    X = fr.line(2**16 + 1)
    H = fr.HypothesisClass(X, np.arange(len(X)) < np.array([0, 255, 256, 2**16, 2**17])[:, None])
    risks = fr.robust_risks(H, fr.identity(X), fr.uniform(X).labeled(H[0]))
    assert [risk * len(X) for risk in risks] == [0, 255, 256, 2**16, 2**16 + 1]


def test_a_sparse_class_of_several_blocks():
    U = fr.ball(fr.line(2100), 2)
    H, S = fr.neighborhoods(U), fr.Sample(U.space, [(5, "+"), (2000, "+"), (1030, "-")])
    assert fr.robust_risks(H, U, S) == [fr.robust_risk(h, U, S) for h in H]


def test_the_edges():
    X = fr.line(3)
    H, U, S = fr.thresholds(X), fr.identity(X), fr.Sample(X, [(0, "-")])
    risks = fr.robust_risks(H, U, S)
    assert {risks, pickle.loads(pickle.dumps(risks))} == {(1, 0, 0, 0)}
    assert fr.robust_risks(H[:0], U, S) == risks[:0] == []
    assert list(fr.robust_loss_class(H[:1], U).space)[:2] == [(0, -1), (0, 1)]
    assert len(fr.robust_loss_class(H[:0], U)) == 0
    for arguments, match in [
        ((U, H, S), "HypothesisClass"),
        ((H, S, U), "Perturbation"),
        ((H, U, fr.uniform(X)), "labeled data"),
        ((H, U, fr.Sample(X, [])), "empty"),
        ((H, U, fr.Sample(X, [(0, 0)])), "negative label"),
        ((H, fr.identity(fr.line(4)), S), "different spaces"),
    ]:
        with refused(match):
            fr.robust_risks(*arguments)


def test_risks_take_the_indices_that_a_list_takes():
    X = fr.line(4)
    risks = fr.robust_risks(fr.thresholds(X), fr.identity(X), fr.Sample(X, [(0, "-")]))
    assert [risks[False], risks[True], risks[np.int64(0)], risks[-1]] == [1, 0, 1, 0]
    for index in (1.0, (1,), [1]):
        with pytest.raises(TypeError):
            risks[index]
