"""Theorem 6, reconstructed: barely robust learning for U itself does not give robust learning."""

from fractions import Fraction
from functools import cache
from typing import Annotated

import finite_robust as fr
from proofs_check.statement import Part, holds

Copies = Annotated[int, range(1, 5)]
Examples = Annotated[int, range(5)]
_HALF = Fraction(1, 2)


def _least_risk(k: int, m: int) -> Fraction:
    gadget = fr.constructions.barely_is_not_enough(k)
    return fr.bayes_robust_risk(gadget.U, gadget.distributions, m)


@fr.claim
def unseen_copies_cost_half(k: Copies, m: Examples) -> fr.AtMost:
    return fr.at_most((1 - Fraction(1, k)) ** m / 2, _least_risk(k, m))


@fr.claim
def examples_do_not_help(k: Copies, m: Examples) -> fr.AtMost:
    return fr.at_most(_HALF, _least_risk(k, m))


def _dimension(k: int) -> int:
    gadget = fr.constructions.barely_is_not_enough(k)
    return fr.robust_shattering_dimension(gadget.concepts, gadget.U)


@fr.claim
def it_is_tight_at_dimension_k(k: Copies, m: Examples) -> bool:
    return _dimension(k) == k and 2 * _least_risk(k, m) == (1 - Fraction(1, k)) ** m


@fr.claim
def no_example_repeats(k: Copies, m: Examples) -> bool:
    return 2 * _least_risk(k, m) == max(0, 1 - Fraction(m, k))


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
def guessing_is_barely_robust(k: Few, m: Few, beta: Beta) -> bool:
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
    return _within_chebyshev(k, m, _HALF - gap, gap)


@fr.claim
def it_does_at_one_half_too(k: Many, m: Examples, gap: Gap) -> fr.AtMost:
    return _within_chebyshev(k, m, _HALF, gap)


STATEMENTS = (
    holds(
        "bmsz22/theorem-6",
        "Reconstructed, on k copies of a three-point gadget with robust shattering dimension k. "
        "Over a uniform target, the least expected robust risk from m examples is ½(1−1/k)^m. Yet "
        "guessing has no natural error, and is robust for U, not V, on a mass β < 1/2 except with "
        "probability at most 1/(4k(½−β)²). The printed β = 1/2 is neither reconstructed nor "
        "refuted.",
        Part(unseen_copies_cost_half, broken=examples_do_not_help),
        Part(it_is_tight_at_dimension_k, broken=no_example_repeats),
        Part(guessing_is_barely_robust, broken=guessing_is_robust_for_v),
        Part(confidence_tends_to_one, broken=it_does_at_one_half_too, probability=True),
    ),
)
