"""Theorem 4 and Corollary I on exact distributions, where no vote is needed to choose a label."""

from itertools import product
from typing import Any

import finite_robust as fr
from proofs_check.bmsz22.expansion import (
    Sign,
    assume_perturbations,
    lemma_5_robustness,
    robust_mass,
    robust_with_no_expansion,
)
from proofs_check.bmsz22.necessity import hub
from proofs_check.statement import Part, proved


def _some_label(
    U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution, labels: tuple[int, ...]
) -> fr.AtMost:
    assume_perturbations(U, P.marginal())
    best = max(P.mass(U.box(h.region(y)) & U.diamond(h.region(y))) for y in labels)
    return fr.at_most((1 - fr.robust_risk(h, U, P)) / len(labels), best)


@fr.claim
def one_of_two_labels(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution) -> fr.AtMost:
    """For one of two labels, $d = y$ on a mass of $(1−ε)/2$."""
    return _some_label(U, h, P, (-1, +1))


@fr.claim
def either_label(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution) -> fr.AtMost:
    return _some_label(U, h, P, (+1, +1))


@fr.claim(labels=3)
def one_of_three_labels(
    U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution
) -> fr.AtMost:
    """For one of three, on $(1−ε)/3$."""
    return _some_label(U, h, P, (0, 1, 2))


@fr.claim(labels=3)
def one_of_the_first_two(
    U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution
) -> fr.AtMost:
    return _some_label(U, h, P, (0, 1, 1))


@fr.claim
def the_library_finds_it(
    U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution, larger_beta: int = 1
) -> fr.AtMost:
    """The library's converted learner reaches the library's $β$."""
    g = fr.barely_robust_learner(fr.scripted([h]), U)(P)
    beta = fr.bounds.barely_robust_beta(epsilon=fr.robust_risk(h, U, P), labels=3)
    return fr.at_most(larger_beta * beta, robust_mass(g, U, P))


def _three_labels() -> dict[str, Any]:
    """Every h with three labels on a hub. With equal weights, β = 1/3 is tight."""
    U, _, _ = hub(1, 1, 1)
    X, c = U.space, fr.Classifier(U.space, "0120")
    weights = ([1, 1, 1, 0], [1, 2, 7, 0], [7, 2, 1, 0])
    return {
        "U": [U],
        "h": [fr.Classifier(X, ys) for ys in product(range(3), repeat=4)],
        "P": [fr.Distribution.from_weights(X, each).labeled(c) for each in weights],
    }


def _defends(
    U: fr.Perturbation, h: fr.Classifier, x: fr.Point, y: int, order: tuple[int, ...]
) -> bool:
    fr.assume(all(h(z) == y for z in U(x)), "h is robustly right on (x, y)")
    cascade = fr.cascade([fr.expand_label(h, U, label) for label in order], U)
    return all(cascade(z) == y for z in U(x))


@fr.claim
def there_and_back(U: fr.Perturbation, h: fr.Classifier, x: fr.Point, y: Sign) -> bool:
    """The cascade of both expansions of $h$ defends each example that $h$ defends."""
    return _defends(U, h, x, y, (-1, +1))


@fr.claim
def one_expansion(U: fr.Perturbation, h: fr.Classifier, x: fr.Point, y: Sign) -> bool:
    return _defends(U, h, x, y, (+1,))


STATEMENTS = (
    proved(
        "bmsz22/theorem-4/best-label",
        "Expanding the best label of a robust h gives a barely robust one.",
        Part(one_of_two_labels, broken=either_label),
        Part(one_of_three_labels, broken=one_of_the_first_two),
        Part(one_of_three_labels, over=_three_labels, illustrates=True),
        Part(lemma_5_robustness, broken=robust_with_no_expansion),
        Part(
            the_library_finds_it,
            over=_three_labels,
            fails_with={"larger_beta": 2},
            illustrates=True,
        ),
        formally="Let $U(x)$ be non-empty on the support, and $R_U(h) ≤ ε$. For some label $y$, "
        "$g_y$ is robust to $V$ on a mass of $(1−ε)/|Y|$.",
        only="that the label exists; theorem-4 finds it from a sample",
        reconstructed=True,
    ),
    proved(
        "bmsz22/corollary-I/two-rounds",
        "Two barely robust stages give back all of a predictor's robustness.",
        Part(there_and_back, broken=one_expansion),
        formally="With two labels, $R_U(CAS(g_−, g_+)) ≤ R_U(h)$. That is why RoBoost needs so few "
        "of its rounds in Corollary I.",
        only="a step of our own, for a single predictor",
        reconstructed=True,
    ),
)
