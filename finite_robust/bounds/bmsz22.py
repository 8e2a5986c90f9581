"""The explicit bounds of BMSZ22, "Boosting Barely Robust Learners"."""

import math
from fractions import Fraction

from finite_robust.bounds.counting import power, some_streak
from finite_robust.bounds.mhs20 import alpha_boost_rounds
from finite_robust.bounds.reals import Exact, ceil_log, exp
from finite_robust.exact import Mass, Number, rate, whole


def roboost_rounds(*, beta: Number, epsilon: Number) -> int:
    """T = ⌈ln(2/ε)/β⌉, the number of rounds in Theorem 1 of BMSZ22.

    >>> fr.bounds.roboost_rounds(beta="1/2", epsilon="1/10")
    6
    """
    return ceil_log(2 / rate(epsilon, "epsilon"), 1 / rate(beta, "beta", one=True))


def roboost_learner_error(*, beta: Number, epsilon: Number) -> Fraction:
    """βε/2, the natural error that Theorem 1 of BMSZ22 allows the learner.

    >>> print(fr.bounds.roboost_learner_error(beta="1/2", epsilon="1/10"))
    1/40
    """
    return rate(beta, "beta", one=True) * rate(epsilon, "epsilon") / 2


def roboost_learner_failure(*, beta: Number, epsilon: Number, delta: Number) -> Fraction:
    """δ/2T, the probability with which Theorem 1 of BMSZ22 allows the learner to fail.

    >>> print(fr.bounds.roboost_learner_failure(beta="1/2", epsilon="1/10", delta="1/100"))
    1/1200
    """
    return rate(delta, "delta") / (2 * roboost_rounds(beta=beta, epsilon=epsilon))


def roboost_sample_size(*, beta: Number, epsilon: Number, delta: Number, m: int = 0) -> int:
    """max(m, ⌈4 ln(2T/δ)⌉), the examples of a round in Theorem 1 of BMSZ22. m is the learner's own.

    >>> fr.bounds.roboost_sample_size(beta="1/2", epsilon="1/10", delta="1/100")
    29
    """
    failure = roboost_learner_failure(beta=beta, epsilon=epsilon, delta=delta)
    return max(whole(m, "m"), ceil_log(1 / failure, 4))


def roboost_budget(*, m: int, epsilon: Number) -> int:
    """⌈4m/ε⌉, the draws that a round may spend on its m examples (BMSZ22, proof of Theorem 1).

    >>> fr.bounds.roboost_budget(m=38, epsilon="1/10")
    1520
    """
    return math.ceil(4 * whole(m, "m") / rate(epsilon, "epsilon"))


def roboost_draws(*, beta: Number, epsilon: Number, delta: Number, m: int = 0) -> int:
    """T budgets for `roboost_sample_size` examples: the sample complexity in Theorem 1 of BMSZ22.

    >>> fr.bounds.roboost_draws(beta="1/2", epsilon="1/10", delta="1/100", m=38)
    9120
    """
    size = roboost_sample_size(beta=beta, epsilon=epsilon, delta=delta, m=m)
    return roboost_rounds(beta=beta, epsilon=epsilon) * roboost_budget(m=size, epsilon=epsilon)


def per_example_abort(*, uncovered: Number, m: int, epsilon: Number) -> Fraction:
    """1 − (1 − (1−p)^⌊4/ε⌋)^m: how often Algorithm 1 of BMSZ22, as printed, aborts a round.

    p is the uncovered mass. The value tends to 1 as m grows, which is why the budget is pooled.

    >>> round(float(fr.bounds.per_example_abort(uncovered="1/8", m=38, epsilon="1/10")), 4)
    0.1668
    """
    p = rate(uncovered, "the uncovered mass", zero=True, one=True)
    return some_streak(p, 4 // rate(epsilon, "epsilon"), whole(m, "m"))


def geometric_tail(m: int) -> Exact:
    """e^(−m/4), a bound on the probability that m successes at rate p need more than 2m/p draws.

    The proof of Theorem 1 of BMSZ22 uses it for rejection sampling.

    >>> fr.bounds.geometric_tail(10)
    exp(-5/2) ≈ 0.082085
    """
    return exp(Fraction(-whole(m, "m"), 4))


def uncovered_mass(*, beta: Number, rounds: int) -> Fraction:
    """(1−β)^T, the most mass that T rounds leave uncovered (BMSZ22, Eq. 10).

    >>> print(fr.bounds.uncovered_mass(beta="1/2", rounds=6))
    1/64
    """
    return power(1 - rate(beta, "beta", one=True), whole(rounds, "rounds"))


def cascade_risk(*, beta: Number, error: Number, rounds: int) -> Fraction:
    """ε′(1−q)/β + q with q = (1−β)^T, a bound on the cascade's robust risk (BMSZ22, Eq. 11).

    ε′ is `error`, the most natural error of a round.

    >>> print(fr.bounds.cascade_risk(beta="1/2", error="1/8", rounds=2))
    7/16
    """
    share = rate(error, "the error", zero=True, one=True) / rate(beta, "beta", one=True)
    return share + (1 - share) * uncovered_mass(beta=beta, rounds=rounds)


def two_layer_calls(*, beta: Number, m: int, tries: int) -> int:
    """r·T′·⌈ln(6)/β⌉, the learner calls of α-Boost over RoBoost on m examples, at r tries a round.

    It is our reconstruction of the count in Corollary 2 of BMSZ22. T′ is `alpha_boost_rounds(m)`,
    and `alpha_boost_failure` bounds how often the tries run out.

    >>> fr.bounds.two_layer_calls(beta="1/2", m=8, tries=5)
    1600
    """
    inner = roboost_rounds(beta=beta, epsilon=Fraction(1, 3))
    return whole(tries, "tries", least=1) * alpha_boost_rounds(m) * inner


def barely_robust_beta(*, epsilon: Number, labels: int = 2, tau: Number = 0) -> Fraction:
    """(1−ε)/|Y| − τ, or 0 if that is less: the β that Theorem 4 of BMSZ22 gets from robust risk ε.

    τ is the price of choosing the label from `label_vote_size` draws, and 0 on exact data.

    >>> print(fr.bounds.barely_robust_beta(epsilon="1/10", tau="1/4"))
    1/5
    """
    best = (1 - rate(epsilon, "epsilon", zero=True, one=True)) / whole(labels, "labels", least=1)
    return max(best - rate(tau, "tau", zero=True), Mass(0))


def label_vote_size(*, tau: Number, delta: Number) -> int:
    """⌈ln(1/δ)/(2τ²)⌉, the fresh draws that choose between two labels in Theorem 4 of BMSZ22.

    This is our reconstruction, by Hoeffding's inequality.

    >>> fr.bounds.label_vote_size(tau="1/4", delta="1/100")
    37
    """
    return ceil_log(1 / rate(delta, "delta"), 1 / (2 * rate(tau, "tau") ** 2))


def gadget_risk(*, k: int, m: int) -> Fraction:
    """½(1−1/k)^m, the least expected robust risk from m examples on k copies of the gadget.

    The gadget is our reconstruction of the one behind Theorem 6 of BMSZ22.

    >>> print(fr.bounds.gadget_risk(k=3, m=4))
    8/81
    """
    return power(1 - Fraction(1, whole(k, "k", least=1)), whole(m, "m")) / 2


def weak_robust_risk(*, beta: Number, error: Number) -> Fraction:
    """1 − β + ε, a bound on the robust risk of an h with error ε that is robust to U on mass β.

    Below 1/2 it makes a weak learner for the robust loss (BMSZ22, Section 1.2).

    >>> print(fr.bounds.weak_robust_risk(beta="3/4", error="1/12"))
    1/3
    """
    robust = rate(beta, "beta", zero=True, one=True)
    return 1 - robust + rate(error, "the error", zero=True, one=True)
