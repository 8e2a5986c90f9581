"""Section 1.2: robustness to U itself is enough where it holds on more than half of the mass."""

from fractions import Fraction
from typing import Annotated

import finite_robust as fr
from proofs_check.bmsz22.worst_cases import pairs, stingy
from proofs_check.statement import Part, proved


@fr.claim(labels=3)
def weak_robust(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution
) -> fr.AtMost:
    """An attack needs a point where $h$ is wrong or not robust."""
    P = D.labeled(c)
    return fr.at_most(fr.robust_risk(h, U, P), 1 - D.mass(fr.robust_region(h, U)) + fr.risk(h, P))


@fr.claim(labels=3)
def the_larger_term_alone(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution
) -> fr.AtMost:
    P = D.labeled(c)
    bound = max(1 - D.mass(fr.robust_region(h, U)), fr.risk(h, P))
    return fr.at_most(fr.robust_risk(h, U, P), bound)


_BETA = Fraction(3, 4)
Error = Annotated[Fraction, [Fraction(0), Fraction(1, 12)]]


@fr.claim
def the_bound_is_attained(error: Error, smaller_error: int = 1) -> bool:
    """The library's bound is the robust risk of a learner that does no more than it must."""
    U, P = pairs([error, _BETA - error, 1 - _BETA])
    h = stingy(_BETA, error)(P, fr.chance_from(0))
    bound = fr.bounds.weak_robust_risk(beta=_BETA, error=error / smaller_error)
    return fr.robust_risk(h, U, P) == bound


@fr.claim
def alpha_boost_finishes(error: Error, robust: bool = True) -> bool:
    """α-Boost takes such a learner, with $β − ε ≥ 2/3$, to a vote with no robust loss."""
    U, P = pairs([1] * 12)
    run = fr.alpha_boost(stingy(_BETA, error), P, U=U if robust else None)
    return fr.robust_risk(run.predictor, U, P) == 0


@fr.claim
def boosting_the_natural_loss(error: Error) -> bool:
    return bool(alpha_boost_finishes(error, robust=False))


STATEMENTS = (
    proved(
        "bmsz22/weak-robust",
        "Robust risk is at most the error plus the mass that is not robust.",
        Part(weak_robust, broken=the_larger_term_alone),
        Part(the_bound_is_attained, fails_with={"smaller_error": 2}, illustrates=True),
        Part(alpha_boost_finishes, broken=boosting_the_natural_loss, illustrates=True),
        formally="$R_U(h) ≤ 1 − D(Rob_U(h)) + err(h)$. So if $β − ε > 1/2$ for $U$ itself, the "
        "learner is a weak learner for the robust loss.",
        only="this bound is proved; boosting it is run on listed cases",
    ),
)
