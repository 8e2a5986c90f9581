"""Theorem 4 and Corollary I, reconstructed: a robust learner gives a barely robust one, and back.

The probabilities are exact laws on the hub: U(x) = {x} but for one point, which reaches all. That
point is in V(x) for every x, so a classifier is robust to V on one label at most.
"""

from fractions import Fraction
from functools import cache
from itertools import product
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.bmsz22.expansion import robust_mass
from proofs_check.bmsz22.sampled_boosting import failure_of_roboost
from proofs_check.bmsz22.worst_cases import Learner
from proofs_check.rounding import is_least
from proofs_check.statement import Part, holds

_TAU = Fraction(1, 4)


def hub(*weights: int) -> tuple[fr.Perturbation, fr.Classifier, fr.Data]:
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


def _conversion_fails(
    weights: tuple[int, ...],
    m: int | None,
    epsilon: Fraction,
    delta: Fraction,
    votes: int,
    beta: Fraction,
) -> Fraction:
    """How often the converted learner of an (ε, δ)-robust one misses β, or the error ε."""
    U, c, P = hub(*weights)
    learner = fr.barely_robust_learner(_spiteful(U, c, epsilon, delta), U, votes=votes)
    law = fr.law(lambda rng: learner(P if m is None else P.sample(m + votes, rng=rng), rng=rng))
    return law.probability(lambda g: robust_mass(g, U, P) < beta or fr.risk(g, P) > epsilon)


Setting = tuple[tuple[int, ...], int | None]
"""The weights on the hub, and the learner's own sample size. With None it sees the distribution."""
_SETTINGS: list[Setting] = [((19, 81), 1), ((81, 19), 1), ((19, 78, 3), None), ((19, 71, 10), None)]
"""One label's mass falls just short of β, so that a vote for it is a failure."""
Settings = Annotated[Setting, _SETTINGS]
Confidence = Annotated[Fraction, [Fraction(1, 4), Fraction(1, 10), Fraction(1, 100)]]


@fr.claim
def a_vote_of_fresh_draws(setting: Settings, delta: Confidence, fewer_votes: int = 1) -> fr.AtMost:
    """A robust learner that is as bad as it may be, and a label chosen by a vote."""
    epsilon, votes = Fraction(1, 10), fr.bounds.label_vote_size(tau=_TAU, delta=delta)
    beta = fr.bounds.barely_robust_beta(epsilon=epsilon, tau=_TAU)
    failure = _conversion_fails(*setting, epsilon, delta, votes // fewer_votes or 1, beta)
    return fr.at_most(failure, 2 * delta)


@fr.claim
def the_votes_are_fresh(
    tau: Annotated[Fraction, [_TAU, Fraction(1, 10)]], delta: Confidence, fewer_votes: int = 1
) -> bool:
    """The votes are as many as Hoeffding's inequality asks, and the learner does not see them."""
    votes = fr.bounds.label_vote_size(tau=tau, delta=delta) // fewer_votes
    (U, c, P), sizes = hub(1, 1), []

    def learner(S: fr.Sample) -> fr.Classifier:
        sizes.append(len(S))
        return c

    fr.barely_robust_learner(learner, U, votes=votes)(P.sample(votes + 5, rng=0), rng=0)
    return (
        is_least(votes, lambda n: fr.bounds.exp(-2 * n * tau**2) <= delta)
        and fr.bounds.barely_robust_beta(epsilon=delta, tau=tau) + tau == (1 - delta) / 2
        and sizes == [5]
    )


_BETA, _EPSILON, _DELTA = Fraction(1, 5), Fraction(1, 3), Fraction(1, 2)


def _corollary_constants() -> tuple[Fraction, int]:
    """δ/4T, and the votes that fail at most that often."""
    share = fr.bounds.roboost_learner_failure(beta=_BETA, epsilon=_EPSILON, delta=_DELTA) / 2
    return share, fr.bounds.label_vote_size(tau=_TAU, delta=share)


@fr.claim
def it_is_barely_robust(setting: Settings, fewer_votes: int = 1) -> fr.AtMost:
    """The converted learner keeps the promise that RoBoost needs."""
    share, votes = _corollary_constants()
    failure = _conversion_fails(*setting, _EPSILON / 10, share, votes // fewer_votes, _BETA)
    return fr.at_most(failure, 2 * share)


Boosted = Annotated[Setting, [((19, 30, 1), None), ((2, 3), 1)]]


@fr.claim
def roboost_makes_it_robust(setting: Boosted, fewer_rounds: int = 1) -> fr.AtMost:
    """RoBoost over the converted learner. With two labels it needs only two of its nine rounds."""
    (weights, m), (share, votes) = setting, _corollary_constants()
    U, c, P = hub(*weights)
    learner = fr.barely_robust_learner(_spiteful(U, c, _EPSILON / 10, share), U, votes=votes)
    options: dict[str, Any] = {} if m is None else {"m": m + votes, "delta": _DELTA}
    if fewer_rounds > 1:
        options["rounds"] = fr.bounds.roboost_rounds(beta=_BETA, epsilon=_EPSILON) // fewer_rounds
    return fr.at_most(failure_of_roboost(learner, U, P, _EPSILON, beta=_BETA, **options), _DELTA)


@fr.claim
def with_many_labels(labels: Annotated[int, [3, 9]], more_failures: int = 1) -> fr.AtMost:
    """The same chain on exact distributions, where it takes a round for each label."""
    U, epsilon, delta = hub(*[1] * labels)[0], Fraction(1, 10), Fraction(1, 10)
    c, useless = (
        fr.Classifier(U.space, [*range(labels), 0]),
        fr.Classifier(U.space, lambda x: labels),
    )
    P, beta = fr.uniform(U.space, range(labels)).labeled(c), Fraction(1, labels)
    failure = fr.bounds.roboost_learner_failure(beta=beta, epsilon=epsilon, delta=delta)
    learner = fr.barely_robust_learner(
        lambda _, rng: useless if rng.coin(more_failures * failure) else c, U
    )
    return fr.at_most(failure_of_roboost(learner, U, P, epsilon, beta=beta), delta)


STATEMENTS = (
    holds(
        "bmsz22/theorem-4",
        "A robust learner gives a barely robust one, by expanding a label.",
        Part(a_vote_of_fresh_draws, fails_with={"fewer_votes": 4}, probability=True),
        Part(the_votes_are_fresh, fails_with={"fewer_votes": 2}),
        formally="Take two labels, and $U(x)$ not empty on the support. Choosing the label by a "
        "vote of $⌈ln(1/δ)/(2τ^2)⌉$ fresh draws makes an $(ε, δ)$-robust learner "
        "$((1−ε)/2 − τ, ε, 2δ)$-barely robust. The printed $τ = 0$ is neither reconstructed nor "
        "refuted.",
        only="$β = (1−ε)/2 − τ$ for $τ > 0$, where it prints $τ = 0$",
        reconstructed=True,
    ),
    holds(
        "bmsz22/corollary-I",
        "Robust learning and barely robust learning are equivalent.",
        Part(it_is_barely_robust, fails_with={"fewer_votes": 4}, probability=True),
        Part(roboost_makes_it_robust, fails_with={"fewer_rounds": 8}, probability=True),
        Part(with_many_labels, fails_with={"more_failures": 8}, probability=True),
        formally="Take two labels and $T = ⌈5 ln(2/ε)⌉$. Theorem 4 at $τ = 1/4$ makes an "
        "$(ε/10, δ/4T)$-robust learner $(1/5, ε/10, δ/2T)$-barely robust, and RoBoost makes that "
        "$(ε, δ)$-robust.",
        only="where $U(x)$ is not empty on the support",
        reconstructed=True,
    ),
)
