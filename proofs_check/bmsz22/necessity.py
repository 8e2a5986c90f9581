"""Theorem 4 and Corollary I, reconstructed: a robust learner gives a barely robust one, and back.

The probabilities are exact laws on the hub: U(x) = {x} but for one point, which reaches all. That
point is in V(x) for every x, so a classifier is robust to V on one label at most.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.bmsz22.expansion import assume_perturbations, robust_mass
from proofs_check.statement import Part, holds

Learner = Callable[..., fr.Classifier]
_TAU = Fraction(1, 4)


def _hub(*weights: int) -> tuple[fr.Perturbation, fr.Classifier, fr.Data]:
    """U, c and D_c. The labels alternate, and the hub is last and has no mass."""
    X = fr.line(len(weights) + 1)
    U = fr.Perturbation(lambda x: [x] if x < len(weights) else X, space=X)
    c = fr.Classifier(X, lambda x: (-1) ** (x + 1))
    return U, c, fr.Distribution.from_weights(X, [*weights, 0]).labeled(c)


def _spiteful(U: fr.Perturbation, c: fr.Classifier, epsilon: Fraction, delta: Fraction) -> Learner:
    """An (ε, δ)-robust learner for c that is as bad as that allows.

    With probability δ it is wrong everywhere. Otherwise it takes, of the classifiers with robust
    risk at most ε, the one with the most error and then the least mass robust to V. A sample does
    not show the true risk, so from one it errs only at the hub.
    """
    X = U.space
    everyone = [fr.Classifier(X, labels) for labels in product((-1, +1), repeat=len(X))]
    opposite, safe = fr.Classifier(X, lambda x: -c(x)), fr.uniform(X, list(X)[:-1]).labeled(c)
    faultless = [h for h in everyone if fr.robust_risk(h, U, safe) == 0]

    @cache
    def worst(data: fr.Data) -> fr.Classifier:
        allowed = faultless
        if not isinstance(data, fr.Sample):
            allowed = [h for h in everyone if fr.robust_risk(h, U, data) <= epsilon]
        return max(allowed, key=lambda h: (fr.risk(h, data), -robust_mass(h, U, data)))

    return lambda data, rng: opposite if rng.coin(delta) else worst(data)


def _best_label(g: fr.Classifier, U: fr.Perturbation, h: fr.Classifier, P: fr.Data) -> fr.AtMost:
    beta = fr.bounds.barely_robust_beta(epsilon=fr.robust_risk(h, U, P), labels=len(h.labels))
    return fr.at_most(beta, robust_mass(g, U, P))


@fr.claim
def the_best_label(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution) -> fr.AtMost:
    assume_perturbations(U, P.marginal())
    return _best_label(fr.barely_robust_learner(fr.scripted([h]), U)(P), U, h, P)


@fr.claim
def no_label_expanded(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution) -> fr.AtMost:
    assume_perturbations(U, P.marginal())
    return _best_label(h, U, h, P)


def _three_labels() -> dict[str, Any]:
    """Every h with three labels on a hub, where β = 1/3 is tight."""
    U, _, _ = _hub(1, 1, 1)
    X = U.space
    P = fr.uniform(X, range(3)).labeled(fr.Classifier(X, "0120"))
    return {"U": [U], "h": [fr.Classifier(X, ys) for ys in product(range(3), repeat=4)], "P": [P]}


@fr.claim
def as_if_two_labels(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution) -> fr.AtMost:
    g = fr.barely_robust_learner(fr.scripted([h]), U)(P)
    return fr.at_most((1 - fr.robust_risk(h, U, P)) / 2, robust_mass(g, U, P))


def _conversion_fails(
    weights: tuple[int, ...],
    m: int | None,
    epsilon: Fraction,
    delta: Fraction,
    votes: int,
    beta: Fraction,
) -> Fraction:
    """How often the converted learner of an (ε, δ)-robust one misses β, or the error ε."""
    U, c, P = _hub(*weights)
    learner = fr.barely_robust_learner(_spiteful(U, c, epsilon, delta), U, votes=votes)
    law = fr.law(lambda rng: learner(P if m is None else P.sample(m + votes, rng=rng), rng=rng))
    return law.probability(lambda g: robust_mass(g, U, P) < beta or fr.risk(g, P) > epsilon)


Setting = tuple[tuple[int, ...], int | None]
"""The weights on the hub, and the learner's own sample size. With None it sees the distribution."""
_SETTINGS: list[Setting] = [((19, 81), 1), ((81, 19), 1), ((19, 78, 3), None), ((19, 71, 10), None)]
"""One label's mass falls just short of β, so that a vote for it is a failure."""
Settings = Annotated[Setting, _SETTINGS]
Confidence = Annotated[Fraction, [Fraction(1, 4), Fraction(1, 10)]]


def _theorem_4(setting: Setting, delta: Fraction, votes: int) -> fr.AtMost:
    epsilon = Fraction(1, 10)
    beta = fr.bounds.barely_robust_beta(epsilon=epsilon, tau=_TAU)
    return fr.at_most(_conversion_fails(*setting, epsilon, delta, votes, beta), 2 * delta)


@fr.claim
def a_vote_of_fresh_draws(setting: Settings, delta: Confidence) -> fr.AtMost:
    return _theorem_4(setting, delta, fr.bounds.label_vote_size(tau=_TAU, delta=delta))


@fr.claim
def a_vote_of_one_draw(setting: Settings, delta: Confidence) -> fr.AtMost:
    return _theorem_4(setting, delta, 1)


_BETA, _EPSILON, _DELTA = Fraction(1, 5), Fraction(1, 3), Fraction(1, 2)


def _corollary_constants() -> tuple[Fraction, int]:
    """δ/4T, and the votes that fail at most that often."""
    share = fr.bounds.roboost_learner_failure(beta=_BETA, epsilon=_EPSILON, delta=_DELTA) / 2
    return share, fr.bounds.label_vote_size(tau=_TAU, delta=share)


@fr.claim
def it_is_barely_robust(setting: Settings) -> fr.AtMost:
    share, votes = _corollary_constants()
    return fr.at_most(_conversion_fails(*setting, _EPSILON / 10, share, votes, _BETA), 2 * share)


@fr.claim
def with_a_tenth_of_the_votes(setting: Settings) -> fr.AtMost:
    share, votes = _corollary_constants()
    failure = _conversion_fails(*setting, _EPSILON / 10, share, votes // 10, _BETA)
    return fr.at_most(failure, 2 * share)


def _roboost_fails(weights: tuple[int, ...], m: int | None, *, converted: bool) -> Fraction:
    (U, c, P), (share, votes) = _hub(*weights), _corollary_constants()
    learner = _spiteful(U, c, _EPSILON / 10, share)
    if converted:
        learner = fr.barely_robust_learner(learner, U, votes=votes)
    sizes: dict[str, Any] = {} if m is None else {"m": m + votes, "delta": _DELTA}
    boost = partial(fr.roboost, learner, U, P, beta=_BETA, epsilon=_EPSILON, **sizes)
    risks = fr.law(lambda rng: fr.robust_risk(boost(rng=rng).predictor, U, P))
    return risks.probability(lambda risk: risk > _EPSILON)


Boosted = Annotated[Setting, [((19, 30, 1), None), ((2, 3), 1)]]


@fr.claim
def roboost_makes_it_robust(setting: Boosted) -> fr.AtMost:
    return fr.at_most(_roboost_fails(*setting, converted=True), _DELTA)


@fr.claim
def roboost_needs_no_conversion(setting: Boosted) -> fr.AtMost:
    return fr.at_most(_roboost_fails(*setting, converted=False), _DELTA)


STATEMENTS = (
    holds(
        "bmsz22/theorem-4",
        "Reconstructed, with U(x) not empty on the support. If R_U(h) ≤ ε, expanding the best "
        "label gives β = (1−ε)/|Y|. With two labels, a vote of ⌈ln(1/δ)/(2τ²)⌉ fresh draws makes "
        "an (ε, δ)-robust learner ((1−ε)/2 − τ, ε, 2δ)-barely robust. The printed τ = 0 is "
        "neither reconstructed nor refuted.",
        Part(the_best_label, broken=no_label_expanded),
        Part(the_best_label, broken=as_if_two_labels, over=_three_labels),
        Part(a_vote_of_fresh_draws, broken=a_vote_of_one_draw, probability=True),
    ),
    holds(
        "bmsz22/corollary-I",
        "Reconstructed, with two labels, U(x) not empty on the support and T = ⌈5 ln(2/ε)⌉. "
        "Theorem 4 at τ = 1/4 makes an (ε/10, δ/4T)-robust learner (1/5, ε/10, δ/2T)-barely "
        "robust, and RoBoost makes that (ε, δ)-robust.",
        Part(it_is_barely_robust, broken=with_a_tenth_of_the_votes, probability=True),
        Part(roboost_makes_it_robust, broken=roboost_needs_no_conversion, probability=True),
    ),
)
