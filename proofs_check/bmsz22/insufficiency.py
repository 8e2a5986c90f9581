"""Theorem 6, reconstructed: barely robust learning for U itself does not give robust learning."""

from fractions import Fraction
from functools import cache
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds

Copies = Annotated[int, range(1, 5)]
Examples = Annotated[int, range(5)]
_HALF = Fraction(1, 2)


def _least_risk(k: int, m: int) -> Fraction:
    gadget = fr.constructions.barely_is_not_enough(k)
    return fr.bayes_robust_risk(gadget.U, gadget.distributions, m)


@fr.claim
def unseen_copies_cost_half(k: Copies, m: Examples, larger_risk: int = 1) -> fr.AtMost:
    """The best learner's expected robust risk, over a uniform target."""
    return fr.at_most(larger_risk * fr.bounds.gadget_risk(k=k, m=m), _least_risk(k, m))


def _dimension(k: int) -> int:
    gadget = fr.constructions.barely_is_not_enough(k)
    return fr.robust_shattering_dimension(gadget.concepts, gadget.U)


@fr.claim
def it_is_tight_at_dimension_k(k: Copies, m: Examples, more_examples: int = 1) -> bool:
    """The robust shattering dimension is $k$, and the bound is attained."""
    bound = fr.bounds.gadget_risk(k=k, m=more_examples * m)
    return _dimension(k) == k and _least_risk(k, m) == bound


@cache
def _guesses(k: int, m: int, *, overlap: bool) -> list[fr.Law[tuple[Fraction, Fraction]]]:
    """For each D_s, the law of the guessing learner's natural error and robust mass."""
    gadget = fr.constructions.barely_is_not_enough(k)
    U = gadget.U.overlap() if overlap else gadget.U

    def law(P: fr.Data) -> fr.Law[tuple[Fraction, Fraction]]:
        answers = fr.law(lambda rng: gadget.guessing_learner(P.sample(m, rng=rng), rng))
        return answers.map(lambda h: (fr.risk(h, P), P.mass(fr.robust_region(h, U))))

    return list(map(law, gadget.distributions))


def _barely_robust(k: int, m: int, beta: Fraction, *, overlap: bool) -> bool:
    confidence = fr.constructions.guessing_confidence(k=k, m=m, beta=beta)
    return all(
        law.mean(lambda result: result[0]) == 0
        and law.probability(lambda result: result[1] >= beta) == confidence
        for law in _guesses(k, m, overlap=overlap)
    )


Few = Annotated[int, range(1, 4)]
Beta = Annotated[Fraction, [Fraction(1, 3), Fraction(2, 5), _HALF]]


@fr.claim
def guessing_is_barely_robust(k: Few, m: Annotated[int, [1, 2, 3, 6]], beta: Beta) -> bool:
    """Guessing has no error, and the confidence that the library computes."""
    return _barely_robust(k, m, beta, overlap=False)


@fr.claim
def guessing_is_robust_for_v(k: Few, m: Few, beta: Beta) -> bool:
    return _barely_robust(k, m, beta, overlap=True)


Many = Annotated[int, [11, 101, 1001]]
Gap = Annotated[Fraction, [Fraction(1, 4), Fraction(1, 10), Fraction(1, 20)]]


def _within_chebyshev(k: int, m: int, beta: Fraction, gap: Fraction) -> fr.AtMost:
    failure = 1 - fr.constructions.guessing_confidence(k=k, m=m, beta=beta)
    return fr.at_most(failure, 1 / (4 * k * gap**2))


@fr.claim
def confidence_tends_to_one(k: Many, m: Examples, gap: Gap) -> fr.AtMost:
    """On the uniform distributions, by Chebyshev's inequality."""
    return _within_chebyshev(k, m, _HALF - gap, gap)


@fr.claim
def it_does_at_one_half_too(k: Many, m: Examples, gap: Gap) -> fr.AtMost:
    return _within_chebyshev(k, m, _HALF, gap)


Several = Annotated[int, [2, 3]]
Enough = Annotated[int, [3, 4]]
_BETA = Fraction(1, 4)


def _worst_failure(k: int, m: int, **definition: Fraction) -> fr.AtMost:
    """The unseen mass that it guesses wrong has mean at most ½, and variance at most 1/(2em)."""
    gadget = fr.constructions.barely_is_not_enough(k)
    options: dict[str, Any] = {**definition, "m": m, "seconds": None}
    worst = fr.worst_case_failure(gadget.guessing_learner, gadget.U, gadget.concepts, **options)
    return fr.at_most(worst.upper, fr.bounds.exp(-1) / (2 * m * (_HALF - _BETA) ** 2))


@fr.claim
def on_every_distribution(k: Several, m: Enough) -> fr.AtMost:
    """Definition 1 for $U$ in full: the worst of all realizable distributions and concepts.

    With no natural error, a robust mass of β is a robust risk of 1 − β.
    """
    return _worst_failure(k, m, epsilon=1 - _BETA)


@fr.claim
def definition_1_for_v(k: Several, m: Enough) -> fr.AtMost:
    return _worst_failure(k, m, beta=_BETA, epsilon=Fraction(0))


STATEMENTS = (
    holds(
        "bmsz22/theorem-6",
        "Barely robust learning for U itself does not give robust learning.",
        Part(unseen_copies_cost_half, fails_with={"larger_risk": 2}),
        Part(it_is_tight_at_dimension_k, fails_with={"more_examples": 2}),
        Part(guessing_is_barely_robust, broken=guessing_is_robust_for_v),
        Part(confidence_tends_to_one, broken=it_does_at_one_half_too, probability=True),
        Part(on_every_distribution, broken=definition_1_for_v, probability=True),
        formally="Take $k$ copies of a three-point gadget. Over a uniform target, the least "
        "expected robust risk from $m$ examples is $(1−1/k)^m/2$. Yet guessing has no natural "
        "error, and is robust for $U$, not $V$, on a mass $β < 1/2$ of any realizable "
        "distribution, except with probability $1/(2e·m(1/2−β)^2)$ whatever $k$ is. The printed "
        "$β = 1/2$ is neither reconstructed nor refuted.",
        only="$β < 1/2$, where it prints $β = 1/2$",
        reconstructed=True,
    ),
)
