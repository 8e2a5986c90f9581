import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csr_array

import finite_robust as fr
from finite_robust.kernels import bit_matrix
from finite_robust.robustness import class_risks
from tests import model
from tests.instances import KINDS, answers, classifier, masses, perturbation, refused, seeded

X = fr.line(4)
T, BALL = fr.thresholds(X), fr.ball(X, 1)
LEARNERS = [
    lambda H: fr.erm(H),
    lambda H: fr.robust_erm(H, BALL),
    lambda H: fr.worst_weak_learner(H, error="1/2"),
    lambda H: fr.worst_barely_robust_learner(H, BALL, beta="1/2", epsilon="1/2"),
]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [7, 130])
@pytest.mark.parametrize("largest", [1, 2**100])
def test_each_learner_picks_the_first_member_that_its_definition_allows(
    kind, size, largest, monkeypatch
):
    monkeypatch.setattr(class_risks, "_WIDEST", 1)
    rng = seeded(kind, size, largest)
    U, rows = perturbation(rng, size, kind)
    labels, V = rng.choice([[-1, 1], [0, 1, 2]]), model.overlap(rows)
    drawn = [answers(rng, U.space, labels, abstains=i % 3 == 2) for i in range(80)]
    members = {classifier(U.space, h): h for h in drawn}
    H, P = fr.HypothesisClass(U.space, list(members)), masses(rng, drawn[0], labels, largest)
    data = fr.LabeledDistribution(U.space, P)
    error = {h: model.risk(members[h], P) for h in H}
    robust = {h: model.mass(P, model.robust_region(members[h], V)) for h in H}
    assert fr.erm(H)(data) == min(H, key=error.get)
    assert fr.robust_erm(H, U)(data) == min(H, key=lambda h: model.robust_risk(members[h], rows, P))
    for edge in rng.sample(list(H), 4):  # a member that meets both bounds with equality
        allowed = [h for h in H if error[h] <= error[edge]]
        assert fr.worst_weak_learner(H, error[edge])(data) == max(allowed, key=error.get)
        learner = fr.worst_barely_robust_learner(H, U, beta=robust[edge], epsilon=error[edge])
        expected = min((h for h in allowed if robust[h] >= robust[edge]), key=robust.get)
        assert learner(data) == expected


@pytest.mark.parametrize("bits", [60, 62, 63, 64, 2000])
def test_the_last_bit_of_a_weight_decides(bits):
    pair, big = fr.line(2), 2**bits
    H = fr.HypothesisClass(pair, ["+-", "-+"])
    learner = fr.erm(H)
    for extra, best in (0, 0), (1, 1), (-1, 0):
        P = fr.LabeledDistribution.from_weights(pair, {(0, "+"): big, (1, "+"): big + extra})
        assert learner(P) == fr.worst_weak_learner(H, "1/2")(P) == H[best]
    bound = Fraction(big, 2 * big - 1)
    assert fr.worst_weak_learner(H, bound)(P) == H[1]
    assert fr.worst_weak_learner(H, bound - Fraction(1, big**2))(P) == H[0]


@pytest.mark.parametrize("largest", [1, 9, 2**100])
@pytest.mark.parametrize("block", [2**24, 2**9])
def test_a_sparse_class_is_weighed_by_its_entries(largest, block, monkeypatch):
    monkeypatch.setattr(bit_matrix, "BLOCK", block)
    rng, line = seeded("sparse", largest), fr.line(900)
    entries = np.random.default_rng(0).choice([0, 1, 2], (700, 900), p=[0.99, 0.005, 0.005])
    H = fr.HypothesisClass(line, csr_array(entries))
    assert {*map(type, H.table.stored.values())} == {bit_matrix.SparseRows}
    weights = {
        (x, rng.randrange(4)): rng.randint(1, largest) for x in rng.choices(range(900), k=400)
    }
    P, total = fr.LabeledDistribution.from_weights(line, weights), sum(weights.values())
    wrong = [sum(w for (x, y), w in weights.items() if row[x] != y) for row in entries.tolist()]
    assert fr.erm(H)(P) == H[wrong.index(min(wrong))]
    for error in rng.sample(wrong, 3):
        assert fr.worst_weak_learner(H, Fraction(error, total))(P) == H[wrong.index(error)]


def test_no_member_qualifies():
    S = fr.Sample(X, enumerate("+-+-"))
    with pytest.raises(fr.NotRealizableError, match="at most 1/3 .* the least is 1/2"):
        fr.worst_weak_learner(T)(S)
    with pytest.raises(fr.NotRealizableError, match="least error is 1/2"):
        fr.worst_barely_robust_learner(T, BALL, beta=0, epsilon=0)(S)
    with pytest.raises(fr.NotRealizableError, match="not robust enough"):
        fr.worst_barely_robust_learner(T, BALL, beta=0.1, epsilon=0)(
            fr.Sample(X, enumerate("--++"))
        )


def test_an_empty_sample():
    empty = fr.Sample(X, [])
    assert [make(T)(empty) for make in LEARNERS[:2]] == [T[0], T[0]]
    for make in LEARNERS[2:]:
        with refused("empty"):
            make(T)(empty)


@pytest.mark.parametrize("make", LEARNERS)
def test_learners_are_values_and_check_their_arguments(make):
    learner, S = make(T), fr.Sample(X, enumerate("-+++"))
    before, h = pickle.dumps(learner), learner(S)
    assert {learner} == {pickle.loads(before)} == {make(T)} != {make(T[1:])}
    assert pickle.loads(pickle.dumps(learner))(S) == h
    assert "HypothesisClass" in repr(learner)
    with refused("at least one member"):
        make(T[:0])
    with refused("HypothesisClass"):
        make(S)
    with refused("labeled data"):
        learner(fr.uniform(X))
    with refused("different spaces"):
        learner(fr.Sample(fr.line(5), []))
