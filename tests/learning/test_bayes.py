"""The Bayes robust risk, against a loop over every ordered sample and every classifier."""

import pickle
from fractions import Fraction
from itertools import product
from math import prod

import pytest

import finite_robust as fr
from tests import instances, model
from tests.instances import refused, seeded


def least_risk(rows, truths, m, candidates):
    risks = [[model.robust_risk(h, rows, P) for P in truths] for h in candidates]
    examples = list({example: None for P in truths for example in P})
    total = Fraction(0)
    for S in product(examples, repeat=m):
        chances = [prod(P.get(example, 0) for example in S) for P in truths]
        total += min(sum(p * r for p, r in zip(chances, row, strict=True)) for row in risks)
    return total / len(truths)


def problem(seed):
    """Noisy truths with uneven supports, on any relation. One of them may be listed twice."""
    rng = seeded("bayes", seed)
    X, labels = fr.line(rng.randint(1, 4)), rng.choice([(-1, 1), (-1, 1), ("a", "b", "c")])
    rows = {x: instances.subset(rng, X, 0.4) for x in X}
    truths = [
        instances.masses(rng, instances.answers(rng, X, labels), labels, largest=4)
        for _ in range(rng.randint(1, 4))
    ]
    truths += truths[: rng.randint(0, 1)]
    everyone = [dict(zip(X, ys, strict=True)) for ys in product(labels, repeat=len(X))]
    some = [instances.answers(rng, X, labels) for _ in range(3)]
    return X, rows, truths, everyone, some


@pytest.mark.parametrize("proper", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_the_risk_is_the_least_and_the_learner_attains_it(seed, proper):
    X, rows, truths, everyone, some = problem(seed)
    U, listed = fr.Perturbation(rows, space=X), [fr.LabeledDistribution(X, P) for P in truths]
    among = [instances.classifier(X, h) for h in some] if proper else None
    learner = fr.bayes_learner(U, listed, among=among)
    for m in range(4 if proper or len(everyone) <= 4 else 3):
        least = least_risk(rows, truths, m, some if proper else everyone)
        assert fr.bayes_robust_risk(U, listed, m, among=among) == least

    def risk(rng):
        P = rng.choice(listed)
        h = learner(P.sample(m, rng=rng))
        assert among is None or h in among
        return fr.robust_risk(h, U, P)

    assert fr.law(risk).mean() == least


@pytest.mark.parametrize("seed", range(15))
def test_a_weight_is_so_many_repeats(seed):
    X, rows, truths, _, _ = problem(seed)
    U, rng = fr.Perturbation(rows, space=X), seeded("weights", seed)
    weights = {fr.LabeledDistribution(X, P): rng.randint(n == 0, 3) for n, P in enumerate(truths)}
    weights[next(iter(weights))] += 1
    repeated = [P for P, weight in weights.items() for _ in range(weight)]
    prior = {P: weight / len(repeated) for P, weight in weights.items()}
    least = fr.bayes_robust_risk(U, repeated, 2)
    assert fr.bayes_robust_risk(U, weights, 2) == fr.bayes_robust_risk(U, prior, 2) == least
    learner = fr.bayes_learner(U, prior)
    risks = fr.law(
        lambda rng: fr.robust_risk(learner((P := rng.choice(prior)).sample(2, rng)), U, P)
    )
    assert risks.mean() == least


def test_eight_copies_of_the_gadget_and_eight_examples():
    gadget = fr.constructions.barely_is_not_enough(k=8)
    assert fr.bayes_robust_risk(gadget.U, gadget.distributions, 8) == Fraction(7**8, 2 * 8**8)


X = fr.line(2)
U = fr.identity(X)
TRUTHS = [fr.uniform(X).labeled(fr.Classifier(X, c)) for c in ("-+", "+-")]


def test_generators_are_read_once():
    among = (fr.Classifier(X, c) for c in ("-+", "++"))
    assert fr.bayes_robust_risk(U, iter(TRUTHS), 1, among=among) == Fraction(1, 4)


def test_the_learner_pickles_and_takes_a_distribution_as_the_truth():
    learner = fr.bayes_learner(U, TRUTHS)
    learner(fr.Sample(X, [(0, "+")]))
    copy = pickle.loads(pickle.dumps(learner))
    assert (copy, repr(copy)) == (learner, "<Bayes learner for 2 distributions>")
    assert str(copy(fr.uniform(X).labeled(fr.Classifier(X, "++")))) == "++"


def test_a_sample_that_no_truth_gives():
    with pytest.raises(fr.NotRealizableError, match="none of the distributions"):
        fr.bayes_learner(U, TRUTHS)(fr.Sample(X, [(0, "+"), (1, "+")]))


@pytest.mark.parametrize(
    ("truths", "m", "among", "message"),
    [
        (TRUTHS[0], 1, None, r"write \[P\] for one"),
        (dict.fromkeys(TRUTHS, 0.45), 1, None, "sum to 9/10"),
        (dict(zip(TRUTHS, [2, -1], strict=True)), 1, None, "at least 0"),
        (dict.fromkeys(TRUTHS, 0), 1, None, "all 0"),
        ([], 1, None, "no distributions"),
        ([fr.uniform(X)], 1, None, "labeled data"),
        ([fr.Sample(fr.line(3), [(0, "+")])], 1, None, "different spaces"),
        ([fr.Sample(X, [])], 1, None, "empty"),
        ([TRUTHS[0], fr.Sample(X, [(0, 0)])], 1, None, "negative label"),
        (TRUTHS, -1, None, "sample size"),
        (TRUTHS, 1.5, None, "sample size"),
        (TRUTHS, 1, [], "at least one classifier"),
        (TRUTHS, 1, [fr.Classifier(X, "01")], "negative label"),
    ],
)
def test_refusals(truths, m, among, message):
    with refused(message):
        fr.bayes_robust_risk(U, truths, m, among=among)


def test_too_many_posteriors():
    gadget = fr.constructions.barely_is_not_enough(k=4)
    with fr.limits(branches=100), pytest.raises(fr.TooLargeError, match="smaller m"):
        fr.bayes_robust_risk(gadget.U, gadget.distributions, 4)
