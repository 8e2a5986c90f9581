"""Theorem 1 by exact laws: it holds with the pooled budget, and fails with the printed one."""

from fractions import Fraction
from functools import partial
from itertools import combinations
from math import floor
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.bmsz22.worst_cases import Learner, layers, pairs, stingy
from proofs_check.rounding import is_least
from proofs_check.statement import Part, holds, refuted

Successes = Annotated[int, [1, 2, 3, 5, 10, 20, 38, 200]]
Rate = Annotated[Fraction, [Fraction(n, 100) for n in (90, 75, 50, 35, 10, 2)]]
Beta = Annotated[Fraction, [Fraction(1, 2), Fraction(1, 4), Fraction(1, 8)]]
Epsilon = Annotated[Fraction, [Fraction(1, 3), Fraction(1, 10)]]
Delta = Annotated[Fraction, [Fraction(1, 100), Fraction(1, 10_000)]]


@fr.claim
def geometric_tail(m: Successes, p: Rate, larger_exponent: int = 1) -> fr.AtMost:
    """The exact tail, against the bound."""
    too_slow = fr.law(lambda rng: rng.trials(m, p, budget=floor(2 * m / p))[0])[False]
    return fr.at_most(too_slow, fr.bounds.geometric_tail(larger_exponent * m))


def failure_of_roboost(
    learner: Learner, U: fr.Perturbation, P: fr.Data, epsilon: Fraction, **options: Any
) -> Fraction:
    """The probability that RoBoost ends with a robust risk above ε."""
    boost = partial(fr.roboost, learner, U, P, epsilon=epsilon, **options)
    return fr.law(lambda rng: fr.robust_risk(boost(rng=rng).predictor, U, P) > epsilon)[True]


@fr.claim
def against_the_worst_learner(
    beta: Beta, epsilon: Epsilon, delta: Fraction = Fraction(1, 10), more_failures: int = 1
) -> fr.AtMost:
    """A learner that covers just $β$, errs on $βε/2$, and fails with probability $δ/2T$."""
    T = fr.bounds.roboost_rounds(beta=beta, epsilon=epsilon)
    error = fr.bounds.roboost_learner_error(beta=beta, epsilon=epsilon)
    failure = fr.bounds.roboost_learner_failure(beta=beta, epsilon=epsilon, delta=delta)
    U, P = pairs(layers(beta, error, T))
    learner = stingy(beta, error, more_failures * failure)
    return fr.at_most(failure_of_roboost(learner, U, P, epsilon, beta=beta), delta)


@fr.claim
def near_the_budget(delta: Delta, smaller_budget: int = 1, fewer_examples: int = 1) -> fr.AtMost:
    """On samples, where one round leaves the least mass that it is a failure to give up."""
    beta, epsilon = Fraction(9, 10), Fraction(1, 10)
    error = fr.bounds.roboost_learner_error(beta=beta, epsilon=epsilon)
    left = epsilon - error + Fraction(1, 1000)
    U, P = pairs([error, 1 - error - left, left])
    learner = fr.scripted([fr.Classifier(U.space, h) for h in ("----+-", "++--++")])
    options: dict[str, Any] = {"delta": delta}
    if smaller_budget * fewer_examples > 1:
        m = fr.bounds.roboost_sample_size(beta=beta, epsilon=epsilon, delta=delta) // fewer_examples
        options = {
            "m": m,
            "budget": fr.bounds.roboost_budget(m=m, epsilon=epsilon) // smaller_budget,
        }
    return fr.at_most(failure_of_roboost(learner, U, P, epsilon, beta=beta, **options), delta)


Weights = Annotated[tuple[int, ...], [(73, 27), (6, 5), (5, 4, 4), (1, 1, 1, 1), (999, 1)]]
"""One point for each label. 27/100 is just above ε, and 1/1000 exhausts the budget."""


@fr.claim
def learning_from_samples(weights: Weights, more_failures: int = 1) -> fr.AtMost:
    """With up to four labels, and a learner that is robust on its sample's commonest one."""
    beta, epsilon, delta = Fraction(1, 4), Fraction(1, 4), Fraction(1, 2)
    rates = {"beta": beta, "epsilon": epsilon, "delta": delta}
    m, labels = fr.bounds.roboost_sample_size(m=0, **rates), range(len(weights))
    # Only the last point moves. It reaches all the others, so a round covers one label.
    U = fr.Perturbation({x: [x] for x in labels} | {len(labels): [*labels, len(labels)]})
    P = fr.LabeledDistribution.from_weights(U.space, {(x, x): weights[x] for x in labels})
    useless = fr.Classifier(U.space, lambda x: len(labels))

    def honest(S: fr.Sample) -> fr.Classifier:
        return fr.Classifier(U.space, [*labels, max(labels, key=lambda y: S.mass([y]))])

    def unlucky(D_t: fr.Data) -> Fraction:
        answers = fr.law(lambda rng: honest(D_t.sample(m, rng=rng)))
        return answers.probability(lambda h: D_t.mass(fr.robust_region(h, U.overlap())) < beta)

    worst = max(unlucky(P.given(part)) for k in labels for part in combinations(labels, k + 1))
    spite = (more_failures * fr.bounds.roboost_learner_failure(**rates) - worst) / (1 - worst)

    def learner(S: fr.Sample, rng: fr.Chance) -> fr.Classifier:
        return useless if rng.coin(spite) else honest(S)

    return fr.at_most(failure_of_roboost(learner, U, P, epsilon, beta=beta, delta=delta), delta)


@fr.claim
def the_constants(beta: Beta, epsilon: Epsilon, delta: Delta, fewer_rounds: int = 1) -> bool:
    """Each constant of the library is the one that the proof needs."""
    bounds, rates = fr.bounds, {"beta": beta, "epsilon": epsilon, "delta": delta}
    T = bounds.roboost_rounds(beta=beta, epsilon=epsilon) // fewer_rounds
    m, failure = bounds.roboost_sample_size(m=0, **rates), bounds.roboost_learner_failure(**rates)
    budget = bounds.roboost_budget(m=m, epsilon=epsilon)
    return (
        is_least(T, lambda t: bounds.exp(-beta * t) <= epsilon / 2)
        and bounds.roboost_learner_error(beta=beta, epsilon=epsilon) / beta == epsilon / 2
        and T * failure == delta / 2
        and is_least(m, lambda n: bounds.geometric_tail(n) <= failure)
        and bounds.geometric_tail(m) == bounds.exp(Fraction(-m, 4))
        and is_least(budget, lambda draws: draws * epsilon / 2 >= 2 * m)
        and bounds.roboost_draws(m=0, **rates) == T * budget
        and bounds.roboost_draws(m=3 * m, **rates) == T * 3 * budget
    )


@fr.claim
def calls_and_draws(
    covered: Annotated[Fraction, [Fraction(1, 4), Fraction(9, 10)]],
    own: Annotated[int, [1, 40]],
    seed: Annotated[int, range(3)],
    smaller_budget: int = 1,
) -> bool:
    """Each round gets $m$ uncovered examples, and a run ends early only with its budget spent."""
    rates = {"beta": Fraction(1, 4), "epsilon": Fraction(1, 10), "delta": Fraction(1, 10)}
    T = fr.bounds.roboost_rounds(beta=rates["beta"], epsilon=rates["epsilon"])
    m = max(own, fr.bounds.roboost_sample_size(m=0, **rates))
    budget = fr.bounds.roboost_budget(m=m, epsilon=rates["epsilon"]) // smaller_budget
    (U, P), seen = pairs([covered * (1 - covered) ** t for t in range(2 * T)]), []

    def learner(S: fr.Sample) -> fr.Classifier:
        seen.append(S)
        return fr.Classifier(U.space, lambda x: 1 if x < 2 * len(seen) else (-1) ** x)

    options: dict[str, Any] = {**rates, "m": own, "rng": seed}
    run = fr.roboost(learner, U, P, **options)
    wasted = run.draws - sum(r.draws for r in run.rounds)
    return (
        run.learner_calls == len(seen) <= T
        and all(len(S) == m and min(S.support) >= 2 * t for t, S in enumerate(seen))
        and all(m <= r.draws <= budget for r in run.rounds)
        and wasted == (budget if len(seen) < T else 0)
    )


_U = fr.Perturbation({0: [0], 1: [1], 2: [1, 2]})
_C, _ONES = fr.Classifier(_U.space, "110"), fr.Classifier(_U.space, "111")
_P = fr.Distribution(_U.space, ["7/8", "1/8", 0]).labeled(_C)
Size = Annotated[int, [38, 100]]


def _three_points() -> dict[str, Any]:
    return {"U": [_U], "P": [_P]}


def _abort_rule(U: fr.Perturbation, P: fr.Data, m: int, budget: str) -> fr.AtMost:
    """A learner that is barely robust on every realizable distribution, with δ = 1/100."""
    beta, epsilon, delta = Fraction(1, 2), Fraction(1, 10), Fraction(1, 100)

    def learner(S: fr.Sample) -> fr.Classifier:
        return _C if S.mass([0]) >= Fraction(3, 4) else _ONES

    worst = fr.worst_case_failure(learner, U, [_C], m=m, beta=beta, epsilon=beta * epsilon / 2)
    T = fr.bounds.roboost_rounds(beta=beta, epsilon=epsilon)
    fr.assume(worst.upper <= delta / (2 * T), "the learner is (β, βε/2, δ/2T)-barely robust")
    options = {"beta": beta, "m": m, "delta": delta, "budget": budget}
    return fr.at_most(failure_of_roboost(learner, U, P, epsilon, **options), delta)


@fr.claim
def one_budget_a_round(U: fr.Perturbation, P: fr.LabeledDistribution, m: Size) -> fr.AtMost:
    """The instance that breaks the printed rule, with the pooled budget."""
    return _abort_rule(U, P, m, "pooled")


@fr.claim
def a_budget_per_example(U: fr.Perturbation, P: fr.LabeledDistribution, m: Size) -> fr.AtMost:
    """The chance of a robust risk above $ε$, with a learner that keeps its promise everywhere.

    It is right, unless under 3/4 of its sample is the point 0. Then it says 1 everywhere.
    """
    return _abort_rule(U, P, m, "per-example")


@fr.claim
def how_often_it_aborts(m: Size, more_examples: int = 1) -> bool:
    """The printed rule aborts with probability $1 − (1 − (1−p)^{⌊4/ε⌋})^m$."""
    options: dict[str, Any] = {"rounds": 2, "epsilon": "1/10", "m": m, "budget": "per-example"}
    boost = partial(fr.roboost, fr.scripted([_C]), _U, _P, **options)
    aborts = fr.law(lambda rng: boost(rng=rng).stop_reason)["budget"]
    return aborts == fr.bounds.per_example_abort(
        uncovered="1/8", m=more_examples * m, epsilon="1/10"
    )


STATEMENTS = (
    holds(
        "bmsz22/geometric-tail",
        "Rejection sampling rarely takes twice its expected draws.",
        Part(geometric_tail, fails_with={"larger_exponent": 2}, probability=True),
        formally="$m$ successes at rate $p$ need more than $2m/p$ draws with probability at most "
        "$e^{−m/4}$.",
    ),
    holds(
        "bmsz22/theorem-1",
        "RoBoost makes a barely robust learner robust, with pooled draws.",
        Part(against_the_worst_learner, fails_with={"more_failures": 4}, probability=True),
        Part(
            near_the_budget,
            fails_with={"smaller_budget": 2, "fewer_examples": 4},
            probability=True,
        ),
        Part(learning_from_samples, fails_with={"more_failures": 8}, probability=True),
        Part(one_budget_a_round, broken=a_budget_per_example, over=_three_points, probability=True),
        Part(how_often_it_aborts, fails_with={"more_examples": 2}),
        Part(the_constants, fails_with={"fewer_rounds": 2}),
        Part(calls_and_draws, fails_with={"smaller_budget": 2}),
        formally="On a realizable $D$ with any number of labels, take a $(β, βε/2, δ/2T)$-barely "
        "robust learner and $m ≥ 4 ln(2T/δ)$. RoBoost with $T = ⌈ln(2/ε)/β⌉$ and one budget of "
        "$⌈4m/ε⌉$ draws a round ends with a robust risk above $ε$ with probability at most $δ$, "
        "within $T$ calls and $T·⌈4m/ε⌉$ draws.",
    ),
    refuted(
        "bmsz22/theorem-1/printed",
        "RoBoost's printed abort rule stops too early for Theorem 1.",
        Part(a_budget_per_example, over=_three_points, probability=True),
        formally="Algorithm 1 aborts once a single example has cost more than $4/ε$ draws. On "
        "three points with $δ = 0.01$ it then fails with probability $0.1641$ at $m = 38$, and "
        "more often as $m$ grows.",
        stands="the theorem, with the one budget of $⌈4m/ε⌉$ draws a round that its proof uses.",
        weight="substantive",
    ),
)
