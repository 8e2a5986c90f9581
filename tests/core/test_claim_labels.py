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
