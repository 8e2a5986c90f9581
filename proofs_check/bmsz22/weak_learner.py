"""Section 1.2: robustness to U itself is enough where it holds on more than half of the mass."""

import finite_robust as fr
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


STATEMENTS = (
    proved(
        "bmsz22/weak-robust",
        "Robust risk is at most the error plus the mass that is not robust.",
        Part(weak_robust, broken=the_larger_term_alone),
        formally="$R_U(h) ≤ 1 − D(Rob_U(h)) + err(h)$. So if $β − ε > 1/2$ for $U$ itself, the "
        "learner is a weak learner for the robust loss.",
        only="the bound that makes a weak learner",
    ),
)
