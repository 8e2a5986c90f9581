"""An error above β/2 cannot be boosted: a learner that only guesses has it."""

from fractions import Fraction
from functools import cache
from typing import Annotated

import finite_robust as fr
from proofs_check.classic.minimax import they_cost_as_with_one_more_copy, unseen_copies_cost_half
from proofs_check.statement import Part, holds

_E = Fraction(272, 100)
"""A little more than e, which only tightens the bound."""
Beta = Annotated[Fraction, [Fraction(1, 4), Fraction(1, 2), Fraction(3, 5)]]
Slack = Annotated[Fraction, [Fraction(1, 10), Fraction(1, 20)]]
Many = Annotated[int, [200, 600]]


@cache
def _worst_failure(k: int, m: int, beta: Fraction, tau: Fraction) -> Fraction:
    """The gadget and the learner treat all signs alike, so one concept stands for all."""
    gadget, learner = (
        fr.constructions.barely_is_not_enough(k),
        fr.constructions.constant_guesser(beta + tau),
    )
    return fr.worst_case_failure(
        learner, gadget.U, [gadget.concepts[1]], m=m, beta=beta, epsilon=beta / 2 + tau
    ).upper


@fr.claim
def barely_robust_on_every_distribution(
    k: Annotated[int, [2, 3]], m: Annotated[int, [5, 8]], less_failure: int = 1
) -> fr.AtMost:
    """Definition 1 holds on every realizable distribution, at $β = 1/20$ and $τ = 7/20$."""
    beta, tau = Fraction(1, 20), Fraction(7, 20)
    return fr.at_most(_worst_failure(k, m, beta, tau), 5 / (4 * _E * m * tau**2) / less_failure)


def _within_chebyshev(k: int, beta: Fraction, tau: Fraction, error: Fraction) -> fr.AtMost:
    """From one example of a D_s, the squares of the unseen masses sum to (k − 1)/k²."""
    failure = fr.constructions.constant_guesser_failure(
        k=k, m=1, guess=beta + tau, beta=beta, epsilon=error
    )
    return fr.at_most(failure, 5 * Fraction(k - 1, k**2) / (4 * tau**2))


@fr.claim
def barely_robust_on_many_copies(k: Many, beta: Beta, tau: Slack) -> fr.AtMost:
    """On hundreds of copies its exact law obeys the step by Chebyshev's inequality."""
    return _within_chebyshev(k, beta, tau, beta / 2 + tau)


@fr.claim
def an_error_of_half_beta_will_do(k: Many, beta: Beta, tau: Slack) -> fr.AtMost:
    return _within_chebyshev(k, beta, tau, beta / 2)


STATEMENTS = (
    holds(
        "beyond/error-scales-with-beta",
        "A barely robust learner with error above β/2 cannot be boosted.",
        Part(
            barely_robust_on_every_distribution, fails_with={"less_failure": 32}, probability=True
        ),
        Part(barely_robust_on_many_copies, broken=an_error_of_half_beta_will_do, probability=True),
        Part(unseen_copies_cost_half, broken=they_cost_as_with_one_more_copy),
        formally="On the gadget of Theorem 6, label a seen copy constantly and rightly. On an "
        "unseen copy guess a constant with probability $β + τ$, and otherwise label $x^±$ by $±$. "
        "For every $k$ this is $(β, β/2 + τ, 5/(4·e·m·τ^2))$-barely robust for $V$, while every "
        "learner has an expected robust risk of at least $½(1 − 1/k)^m$. So for $β < 2/3$ an error "
        "of 1/3 is not enough.",
    ),
)
