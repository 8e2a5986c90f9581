"""While a claim runs, a label that it does not have is an error."""

import pytest

import finite_robust as fr
from finite_robust.core.labels import CLAIM_LABELS

X = fr.line(2)
h = fr.Classifier(X, "++")
P = fr.uniform(X).labeled(h)


@pytest.fixture(autouse=True)
def signs():
    token = CLAIM_LABELS.set((-1, 1))
    yield
    CLAIM_LABELS.reset(token)


@pytest.mark.parametrize(
    "ask",
    [
        h.region,
        lambda y: h(0) == y,
        lambda y: y != h(0),
        lambda y: P(0, y),
        lambda y: (0, y) in P,
        lambda y: P.probability({y: [0]}),
        lambda y: [label == y for _, label in P],
    ],
)
def test_only_its_labels_may_be_asked_for(ask):
    assert ask("+") == ask(1) != ask(-1) == ask("-")
    fr.Classifier(X, lambda x: -h(x))
    with pytest.raises(fr.InvalidInputError, match="0 is not a label of this claim"):
        ask(0)


def test_labels_of_its_own_lift_the_check():
    own = fr.Classifier(X, "02")
    assert (h.region(2), own(1) == 2, h(0) == 2) == (set(), True, False)


def test_a_claim_may_build_objects_with_the_labels_zero_and_one():
    def classifier(h: fr.Classifier):
        g = fr.Classifier(h.space, lambda x: (h(x) + 1) // 2)
        return g.region(0) == h.region(-1) and all((g(x) == 0) == (h(x) == -1) for x in h.space)

    def sample(S: fr.Sample):
        T = fr.Sample(S.space, [(x, max(y, 0)) for x, y in S])
        return all(T.count((x, 0)) == S.count((x, -1)) for x in S.space)

    assert fr.check(classifier)
    assert fr.check(sample)


def test_a_constant_classifier_does_not_excuse_a_wrong_label_elsewhere():
    def typo(h: fr.Classifier):
        plus = fr.Classifier(h.space, lambda x: 1)
        return h.region(0) <= plus.region(-1)

    with pytest.raises(fr.InvalidInputError, match="0 is not a label"):
        fr.check(typo)
