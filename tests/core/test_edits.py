"""Each edit gives the object that its constructor makes of the edited contents."""

import pickle
import random
from collections import Counter
from fractions import Fraction

import pytest

import finite_robust as fr

X = fr.line(3)


def rows(U):
    return {x: set(U(x)) for x in U.space}


@pytest.mark.parametrize("size", [1, 5, 129, 4100])
def test_edges(size):
    rng, U = random.Random(size), fr.ball(fr.line(size), 1)
    expected = rows(U)
    for step in range(12):
        x = rng.randrange(size)
        z = rng.choice([x, rng.randrange(size)])
        if step < 3 or step % 3 == 0:
            U, expected[x] = U.with_edge(x, z), expected[x] | {z}
        elif step % 3 == 1:
            U, expected[x] = U.without_edge(x, z), expected[x] - {z}
        else:
            U, expected[x] = U.with_targets(x, [z]), {z}
        assert expected == U
    V = fr.identity(U.space)
    assert {x: targets - {x} for x, targets in expected.items()} == (U - V)
    assert {x: targets ^ {x} for x, targets in expected.items()} == (U ^ V)


@pytest.mark.parametrize(
    ("labels", "flipped"),
    [("--+", "+-+"), ("001", "101"), ("+++", "-++"), ("000", "100"), ("abb", "bbb")],
)
def test_a_flip_takes_the_other_label_and_a_second_undoes_it(labels, flipped):
    h = fr.Classifier(X, labels)
    assert (h.flip(0), h.flip(0).flip(0)) == (fr.Classifier(X, flipped), h)
    P = fr.uniform(X).labeled(h)
    assert (P.flip(0), P.flip(0).flip(0)) == (fr.uniform(X).labeled(h.flip(0)), P)


@pytest.mark.parametrize("labels", ["012", "⊥+-", "aaa"])
def test_a_flip_with_no_one_opposite_is_refused(labels):
    with pytest.raises(fr.InvalidInputError, match="with_label"):
        fr.Classifier(X, labels).flip(0)


@pytest.mark.parametrize("size", [2, 60, 4100])
def test_masses(size):
    rng, space = random.Random(size), fr.line(size)
    D = fr.Distribution.from_weights(space, [rng.randrange(1, 5) for _ in space])
    masses, part = dict(D.items()), D(0) / 7
    assert D.move(0, 1, part) == masses | {0: D(0) - part, 1: D(1) + part}
    assert D.move(0, 1) == masses | {0: 0, 1: D(1) + D(0)}
    assert D.move(1, 1) == D
    for mass in (0, Fraction(2, 7), 1):
        scaled = {x: p * (1 - mass) / (1 - D(0)) for x, p in masses.items()}
        assert D.with_mass(0, mass) == scaled | {0: mass}
    with pytest.raises(fr.InvalidInputError, match="cannot move 1 from 0"):
        D.move(0, 1, 1)


def test_labeled_data():
    P = fr.LabeledDistribution(X, {(0, "+"): 0.1, (0, "-"): 0.2, (1, "+"): 0.7})
    assert [P(0, "+"), P((0, -1)), P(2, 1), P(0, "cat")] == [0.1, 0.2, 0, 0]
    assert P.with_label(0, "+") == {(0, 1): 0.3, (1, 1): 0.7}
    assert P.flip(0) == {(0, 1): 0.2, (0, -1): 0.1, (1, 1): 0.7}
    assert P.move((1, 1), (2, "-"), 0.7)(2, -1) == 0.7
    assert P.with_mass((1, 1), 0.4) == {(0, 1): 0.2, (0, -1): 0.4, (1, 1): 0.4}
    for wrong in (lambda: P(0), lambda: 0 in P, lambda: P(3, 1), lambda: P(0, 0)):
        with pytest.raises(fr.InvalidInputError):
            wrong()


def test_samples():
    S = fr.Sample(X, [(0, 1), (0, 1), (2, -1)])
    assert Counter(S + S.with_example(1, "-")) == {(0, 1): 4, (2, -1): 2, (1, -1): 1}
    assert S.without_example(2, -1).without_example(0, 1).without_example(0, 1) == []
    assert S(0, 1) == 2 / 3
    with pytest.raises(fr.InvalidInputError, match="no example"):
        S.without_example(0, -1)


def test_classes():
    H, G = fr.intervals(X), fr.HypothesisClass(X, ["-+⊥", "+++", "---"])
    for left, right in [(H, G), (G, H), (H, H), (H, H[:0]), (H[:0], G)]:
        assert list(left - right) == [h for h in left if h not in list(right)]
        assert list(left & right) == [h for h in left if h in list(right)]
    assert H.with_member("+-+").without_member([1, -1, 1]) == H == H.with_member(H[2])
    assert ("+-+" in H, [1, 1, -1] in H, H[3] in H) == (False, True, True)


def test_regions_have_the_methods_of_a_frozenset():
    names = [name for name in dir(frozenset) if name[0] != "_" and name != "copy"]
    regions = fr.all_regions(X)
    assert len(set(regions)) == len(regions) == 8
    for A in regions:
        assert (A.copy(), A.union(), A.with_point(1)) == (A, A, A | {1})
        for B in regions:
            for name in names:
                expected = getattr(frozenset(A), name)(frozenset(B))
                assert all(getattr(A, name)(given) == expected for given in (B, set(B), iter(B)))
    with pytest.raises(fr.TooLargeError):
        fr.all_regions(fr.line(100))


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("U.add_edge(0, 1)", "with_edge"),
        ("U.remove_edge(0, 1)", "without_edge"),
        ("U[0] = {1}", "with_targets"),
        ("U(0).add(1)", "with_point"),
        ("h[1] = 1", "with_label"),
        ("del h[1]", "ABSTAIN"),
        ("D[0] = 0.5", "with_mass"),
        ("D.labeled(h)[0, 1] = 0.5", "with_mass"),
        ("S.append((0, 1))", "with_example"),
        ("H.append(h)", "with_member"),
        ("H[0] = h", "with_member"),
        ("X.add(3)", "with_point"),
    ],
)
def test_a_mutation_names_the_edit(statement, advice):
    objects = {"X": X, "U": fr.identity(X), "h": fr.Classifier(X, "--+"), "D": fr.uniform(X)}
    with pytest.raises(fr.InvalidInputError, match=advice):
        exec(statement, objects | {"S": fr.Sample(X, []), "H": fr.thresholds(X)})


def test_inner_names_are_hidden_and_cannot_be_assigned():
    h = fr.Classifier(X, "--+")
    inner = {"bits": X.nothing(), "by_label": h, "relation": fr.identity(X)}
    inner |= {"table": fr.thresholds(X), "total": fr.uniform(X), "weights": fr.Sample(X, [])}
    for name, value in inner.items():
        assert {name, "add"}.isdisjoint(dir(value) + dir(type(value)))
        assert not hasattr(value, "add")
        assert pickle.loads(pickle.dumps(value)) == value
        with pytest.raises(AttributeError):
            setattr(value, name, getattr(value, name))
    with pytest.raises(TypeError):
        h.by_label[1] = X.nothing()
