"""The seeded generators: valid objects, all of them within reach, and tidy counterexamples."""

from itertools import product

import pytest

import finite_robust as fr
from finite_robust.checking.random import generators
from finite_robust.checking.random.generators import SeededChoices


@pytest.mark.parametrize("size", [1, 5, 16, 17, 4100])
def test_objects_equal_those_that_the_constructors_build(size):
    X, source, labels = fr.line(size), SeededChoices(size), (0, 1, 2)
    for _ in range(30 if size < 100 else 1):
        U = generators.perturbation(source, X, reflexive=True, symmetric=True)
        assert fr.Perturbation(lambda x, U=U: list(U(x)), space=X) == U
        assert U.is_reflexive()
        assert U.is_symmetric()
        c, D = generators.realizable(source, U, labels)
        h = generators.classifier(source, X, labels, near=c)
        for g in (c, h):
            assert g == fr.Classifier(X, [g(x) for x in X])
            assert not g.region(fr.ABSTAIN)
        assert fr.robust_risk(c, U, D.labeled(c)) == 0
        P = generators.labeled_distribution(source, X, labels)
        assert fr.LabeledDistribution(X, dict(P.items())) == P


def test_every_small_instance_is_drawn():
    seen = set()

    def f(U: fr.Perturbation, h: fr.Classifier):
        return seen.add((U, h)) is None

    fr.check(f, engine="random", points=2, examples=20_000)
    assert len(seen) == 2 * 2 + 16 * 4


def test_a_near_classifier_changes_few_labels():
    X, source = fr.line(400), SeededChoices(0)
    c = fr.Classifier(X, lambda x: x % 3)
    assert 0 < len(fr.disagreement(generators.classifier(source, X, (0, 1, 2), near=c), c)) < 100


def test_the_symmetric_closure_adds_only_reversed_edges():
    for size, seed in product([3, 16], range(40)):
        X = fr.line(size)
        U = generators.perturbation(SeededChoices(seed), X)
        assert generators.perturbation(SeededChoices(seed), X, symmetric=True) == U | U.inverse()


@pytest.mark.parametrize("seed", range(3))
def test_a_counterexample_is_shrunk(seed):
    def f(U: fr.Perturbation, R: fr.Region, D: fr.Distribution):
        return len(R) < 3 or len(D) < 2

    U, R, D = fr.check(f, engine="random", rng=seed).counterexample.values()
    assert (len(U.space), U.to_matrix().nnz, len(R), len(D)) == (3, 0, 3, 2)
