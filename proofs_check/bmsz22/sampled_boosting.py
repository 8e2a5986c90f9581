"""Theorem 1 by exact laws: it holds with the pooled budget, and fails with the printed one."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product
from math import ceil, floor
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds, refuted

Learner = Callable[..., fr.Classifier]
Successes = Annotated[int, [1, 2, 3, 5, 10, 20, 38]]
Rate = Annotated[Fraction, [Fraction(n, 100) for n in (90, 75, 50, 35, 10, 2)]]


def _too_slow(m: int, p: Fraction) -> Fraction:
    return fr.law(lambda rng: rng.trials(m, p, budget=floor(2 * m / p))[0])[False]


@fr.claim
def geometric_tail(m: Successes, p: Rate) -> fr.AtMost:
    return fr.at_most(_too_slow(m, p), fr.bounds.geometric_tail(m))


@fr.claim
def twice_the_exponent(m: Successes, p: Rate) -> fr.AtMost:
    return fr.at_most(_too_slow(m, p), fr.bounds.geometric_tail(2 * m))


def _failure(
    learner: Learner, U: fr.Perturbation, P: fr.Data, epsilon: Fraction, **options: Any
) -> Fraction:
    """The probability that RoBoost ends with a robust risk above ε."""
    boost = partial(fr.roboost, learner, U, P, epsilon=epsilon, **options)
    return fr.law(lambda rng: fr.robust_risk(boost(rng=rng).predictor, U, P) > epsilon)[True]


def _star(weights: tuple[int, ...], labels: int) -> tuple[fr.Perturbation, fr.Classifier, fr.Data]:
    """Only the last point, of no mass, moves, and it reaches all. A round covers one label."""
    X = fr.line(len(weights) + 1)
    U = fr.Perturbation(lambda x: [x] if x < len(weights) else X, space=X)
    c = fr.Classifier(X, lambda x: x % labels)
    return U, c, fr.Distribution.from_weights(X, [*weights, 0]).labeled(c)


def _misses(h: fr.Classifier, U: fr.Perturbation, P: fr.Data, error: Fraction) -> bool:
    return P.mass(fr.robust_region(h, U.overlap())) < _BETA or fr.risk(h, P) > error


_BETA, _EPSILON, _DELTA = Fraction(1, 4), Fraction(1, 4), Fraction(1, 2)
_T = fr.bounds.roboost_rounds(beta=_BETA, epsilon=_EPSILON)
_M = fr.bounds.roboost_sample_size(beta=_BETA, epsilon=_EPSILON, delta=_DELTA)
Weights = Annotated[tuple[int, ...], [(73, 27), (6, 5), (5, 4, 4), (999, 1)]]
"""One point for each label. 27/100 is just above ε, and 1/1000 exhausts the budget."""


def _plurality(c: fr.Classifier) -> Learner:
    """The learner that is right on the support, and robust on its sample's commonest label."""
    center = len(c.space) - 1
    at = {y: fr.Classifier(c.space, [*map(c, range(center)), y]) for y in c.labels}
    return lambda S: at[max(S.labels, key=lambda y: S.mass(c.region(y)))]


def _sampled_failure(weights: tuple[int, ...], allowed: Fraction) -> fr.AtMost:
    """For a learner that misses β or βε/2 exactly as often as `allowed`, on its worst Dₜ."""
    U, c, P = _star(weights, len(weights))
    honest, useless = _plurality(c), fr.Classifier(U.space, lambda x: len(weights))

    def unlucky(D_t: fr.Data) -> Fraction:
        answers = fr.law(lambda rng: honest(D_t.sample(_M, rng=rng)))
        return answers.probability(lambda h: _misses(h, U, D_t, _BETA * _EPSILON / 2))

    parts = (part for k in range(len(weights)) for part in combinations(P.support, k + 1))
    worst = max(unlucky(P.given(part)) for part in parts)
    fr.assume(worst <= allowed, "barely robust on every conditional of D")
    spite = (allowed - worst) / (1 - worst)

    def learner(S: fr.Sample, rng: fr.Chance) -> fr.Classifier:
        return useless if rng.coin(spite) else honest(S)

    return fr.at_most(_failure(learner, U, P, _EPSILON, beta=_BETA, delta=_DELTA), _DELTA)


@fr.claim
def on_samples(weights: Weights) -> fr.AtMost:
    return _sampled_failure(weights, _DELTA / (2 * _T))


@fr.claim
def no_union_bound(weights: Weights) -> fr.AtMost:
    return _sampled_failure(weights, _DELTA)


Spread = Annotated[
    tuple[tuple[int, ...], int],
    [((12, 11, 4, 4, 1), 2), ((9, 9, 6, 4, 3, 1), 2), ((15, 9, 7, 1), 3)],
]
"""Weights with light points, which a learner may get wrong, and the number of labels."""


def _exact_failure(weights: tuple[int, ...], labels: int, error: Fraction) -> fr.AtMost:
    """For a learner that sees Dₜ, so that it can also err as much as it is allowed to."""
    U, c, P = _star(weights, labels)
    everyone = [fr.Classifier(U.space, ys) for ys in product(range(labels), repeat=len(U.space))]

    def harm(h: fr.Classifier, D_t: fr.Data) -> tuple[Fraction, Fraction]:
        """The mass that is covered with a wrong label, and then the mass that is not covered."""
        robust = fr.robust_region(h, U.overlap())
        return D_t.mass(robust & fr.disagreement(h, c)), D_t.mass(~robust)

    @cache
    def worst(D_t: fr.Data, keeps_its_promise: bool) -> fr.Classifier:
        among = (h for h in everyone if not (keeps_its_promise and _misses(h, U, D_t, error)))
        return max(among, key=lambda h: harm(h, D_t))

    def learner(D_t: fr.Data, rng: fr.Chance) -> fr.Classifier:
        return worst(D_t, not rng.coin(_DELTA / (2 * _T)))

    return fr.at_most(_failure(learner, U, P, _EPSILON, beta=_BETA), _DELTA)


@fr.claim
def with_the_most_error(spread: Spread) -> fr.AtMost:
    return _exact_failure(*spread, error=_BETA * _EPSILON / 2)


@fr.claim
def with_an_error_of_epsilon(spread: Spread) -> fr.AtMost:
    return _exact_failure(*spread, error=_EPSILON)


def _is_cheap(weights: tuple[int, ...], seed: int, **options: Any) -> bool:
    U, c, P = _star(weights, len(weights))
    run = fr.roboost(_plurality(c), U, P, rng=seed, **options)
    return run.learner_calls <= _T and run.draws <= _T * ceil(4 * _M / _EPSILON)


@fr.claim
def calls_and_draws(weights: Weights, seed: Annotated[int, range(5)]) -> bool:
    return _is_cheap(weights, seed, beta=_BETA, epsilon=_EPSILON, delta=_DELTA)


@fr.claim
def with_no_budget(weights: Weights, seed: Annotated[int, range(5)]) -> bool:
    return _is_cheap(weights, seed, rounds=_T, m=_M)


def _abort_rule(m: int, budget: str) -> fr.AtMost:
    """A learner that is barely robust on every realizable distribution, with δ = 1/100."""
    beta, epsilon, delta = Fraction(1, 2), Fraction(1, 10), Fraction(1, 100)
    U = fr.Perturbation({0: [0], 1: [1], 2: [1, 2]})
    c, ones = fr.Classifier(U.space, "110"), fr.Classifier(U.space, "111")
    P = fr.Distribution(U.space, ["7/8", "1/8", 0]).labeled(c)

    def learner(S: fr.Sample) -> fr.Classifier:
        return c if S.mass([0]) >= Fraction(3, 4) else ones

    worst = fr.worst_case_failure(learner, U, [c], m=m, beta=beta, epsilon=beta * epsilon / 2)
    T = fr.bounds.roboost_rounds(beta=beta, epsilon=epsilon)
    fr.assume(worst.upper <= delta / (2 * T), "the learner is (β, βε/2, δ/2T)-barely robust")
    options = {"beta": beta, "m": m, "delta": delta, "budget": budget}
    return fr.at_most(_failure(learner, U, P, epsilon, **options), delta)


@fr.claim
def one_budget_a_round(m: Annotated[int, [38, 100]]) -> fr.AtMost:
    return _abort_rule(m, "pooled")


@fr.claim
def a_budget_per_example(m: Annotated[int, [38, 100]]) -> fr.AtMost:
    return _abort_rule(m, "per-example")


STATEMENTS = (
    holds(
        "bmsz22/geometric-tail",
        "m successes at rate p need more than 2m/p draws with probability at most e^(−m/4).",
        Part(geometric_tail, broken=twice_the_exponent, probability=True),
    ),
    holds(
        "bmsz22/theorem-1",
        "On a realizable D with any number of labels, take a (β, βε/2, δ/2T)-barely robust "
        "learner and m ≥ 4 ln(2T/δ). RoBoost with T = ⌈ln(2/ε)/β⌉ and one budget of ⌈4m/ε⌉ draws "
        "a round fails with probability at most δ, within T calls and T·⌈4m/ε⌉ draws.",
        Part(on_samples, broken=no_union_bound, probability=True),
        Part(with_the_most_error, broken=with_an_error_of_epsilon, probability=True),
        Part(one_budget_a_round, broken=a_budget_per_example, probability=True),
        Part(calls_and_draws, broken=with_no_budget),
    ),
    refuted(
        "bmsz22/theorem-1/printed",
        "Theorem 1 for the printed Algorithm 1, which aborts once a single example has cost more "
        "than 4/ε draws. With δ = 0.01 it fails with probability 0.1641 at m = 38, and more often "
        "as m grows.",
        Part(a_budget_per_example, probability=True),
        stands="the theorem, with the one budget of ⌈4m/ε⌉ draws a round that its proof analyzes: "
        "see bmsz22/theorem-1.",
    ),
)
