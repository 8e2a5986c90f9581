"""Lemma A.1: a short compression with no robust loss on its sample has a small robust risk."""

from fractions import Fraction
from itertools import product
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds

Setting = Annotated[tuple[int, int], [(0, 9), (1, 12), (1, 40), (2, 16), (2, 60)]]
"""k and m. Each bound on the risk is below 1."""
Confidence = Annotated[Fraction, [Fraction(1, 4), Fraction(1, 20)]]
_EXAMPLES = 7


def _misleads(k: int, m: int, epsilon: Any) -> Fraction:
    """How often some k of m examples rebuild a predictor with no robust loss, and a risk above ε.

    The reconstruction is right at every natural point. It fails on the perturbations of just over
    ε of the examples, which it does not know but guesses: the next ones after those it is given.
    """
    X = fr.line(2 * _EXAMPLES)
    U = fr.Perturbation(lambda x: [x, x % _EXAMPLES + _EXAMPLES], space=X)
    c = fr.Classifier(X, lambda x: (-1) ** (x % _EXAMPLES))
    P = fr.uniform(X, range(_EXAMPLES)).labeled(c)
    fr.assume(epsilon < Fraction(_EXAMPLES - k, _EXAMPLES), "the bound on the risk can be passed")
    errors = next(n for n in range(_EXAMPLES + 1) if Fraction(n, _EXAMPLES) > epsilon)

    def rebuild(kept: tuple[int, ...]) -> fr.Classifier:
        around = ((sum(kept) + step) % _EXAMPLES for step in range(_EXAMPLES))
        wrong = [x + _EXAMPLES for x in around if x not in kept][:errors]
        return fr.Classifier(X, lambda z: -c(z) if z in wrong else c(z))

    rebuilt = {kept: rebuild(kept) for kept in product(range(_EXAMPLES), repeat=k)}
    risky = {kept for kept, h in rebuilt.items() if fr.robust_risk(h, U, P) > epsilon}

    def misleading(S: fr.Sample) -> bool:
        candidates = risky.intersection(product(S.support, repeat=k))
        return any(fr.robust_risk(rebuilt[kept], U, S) == 0 for kept in candidates)

    return fr.law(lambda rng: P.sample(m, rng, distinct=True)).probability(misleading)


@fr.claim
def compression_generalizes(setting: Setting, delta: Confidence) -> fr.AtMost:
    k, m = setting
    return fr.at_most(_misleads(k, m, fr.bounds.compression_risk(k=k, m=m, delta=delta)), delta)


@fr.claim
def without_k_ln_m(setting: Setting, delta: Confidence) -> fr.AtMost:
    k, m = setting
    return fr.at_most(_misleads(k, m, fr.bounds.ln(1 / delta) / (m - k)), delta)


STATEMENTS = (
    holds(
        "mhs20/lemma-A.1",
        "Fix k < m and the reconstruction in advance. With probability 1−δ, every compression of "
        "size k with no robust loss on m examples has R_U ≤ (k ln m + ln(1/δ))/(m−k). It is "
        "checked where that is below 1; for m ≤ k the bound is 1.",
        Part(compression_generalizes, broken=without_k_ln_m, probability=True),
    ),
)
