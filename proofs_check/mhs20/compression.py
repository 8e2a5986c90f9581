"""Lemma A.1: a short compression with no robust loss on its sample has a small robust risk."""

from fractions import Fraction
from functools import cache
from math import floor
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.statement import Part, holds

Confidence = Annotated[Fraction, [Fraction(1, 2), Fraction(1, 20)]]
_LINE = (1, 2, 4, 10)
"""Its 13 shifts are the lines of a projective plane: any two share one point."""


def _just_above(bound: Any, steps: int) -> Fraction:
    return Fraction(floor(bound * steps) + 1, steps)


@cache
def _drawn(D: fr.Distribution, m: int) -> fr.Law[frozenset[Any]]:
    return fr.law(lambda rng: frozenset(D.sample(m, rng, distinct=True)))


def _misled_on_the_plane(m: int, errors: int) -> Fraction:
    """How often one of m examples rebuilds a predictor that has no robust loss on them all.

    Each of 13 equally likely examples rebuilds one that can be attacked on `errors` points of a
    line of its own.
    """
    X = fr.line(26)
    U = fr.Perturbation(lambda x: [x, x % 13 + 13], space=X)
    P = fr.uniform(X, range(13)).labeled(fr.Classifier(X, lambda _: +1))
    lines = [[(kept + step) % 13 + 13 for step in _LINE[:errors]] for kept in range(13)]
    rebuilt = [fr.Classifier(X, [-1 if z in line else +1 for z in X]) for line in lines]
    attacked = [frozenset(x for x, _ in fr.attacks(h, U, P)) for h in rebuilt]

    def misleads(drawn: frozenset[int]) -> bool:
        return any(drawn.isdisjoint(attacked[kept]) for kept in drawn)

    return _drawn(P.marginal(), m).probability(misleads)


@fr.claim
def nearly_disjoint_errors(m: Annotated[int, [12]], smaller_risk: int = 1) -> fr.AtMost:
    """Size 1 on 13 examples, whose predictors err on sets that share one example at most."""
    delta = Fraction(1, 2)
    risk = _just_above(fr.bounds.compression_risk(k=1, m=m, delta=delta) / smaller_risk, 13)
    fr.assume(13 * risk <= len(_LINE), "a line has room for that risk")
    return fr.at_most(_misled_on_the_plane(m, int(13 * risk)), delta)


@cache
def _distinct(names: int, m: int) -> fr.Law[int]:
    def draw(rng: fr.Chance, seen: int, _: int) -> tuple[int, None]:
        return seen + rng.coin(1 - Fraction(seen, names)), None

    return fr.law(lambda rng: rng.iterate(draw, 0, m)[0])


def misled_by_independent_errors(k: int, m: int, risk: Fraction, names: int) -> Fraction:
    """The same for examples too many to list: a uniform name, and a coin for each k names.

    The predictor that k examples rebuild can be attacked where the coin of their names is heads,
    which has probability `risk`. So each of the predictors is caught independently.
    """
    caught = 1 - (1 - risk) ** m
    return 1 - _distinct(names, m).mean(lambda seen: caught ** (seen**k))


@fr.claim
def independent_errors(
    size: Annotated[tuple[int, int], [(0, 40), (0, 200), (1, 12), (1, 40), (1, 80), (2, 12)]],
    delta: Confidence,
    smaller_risk: int = 1,
) -> fr.AtMost:
    """Sizes 0 to 2 on 1,000 names, where each predictor errs independently of the others."""
    k, m = size
    risk = _just_above(fr.bounds.compression_risk(k=k, m=m, delta=delta) / smaller_risk, 1000)
    return fr.at_most(misled_by_independent_errors(k, m, risk, names=1000), delta)


@fr.claim
def the_union_bound(
    k: Annotated[int, [0, 1, 5]],
    m: Annotated[int, [50, 10**4]],
    delta: Confidence,
    smaller_risk: int = 1,
) -> bool:
    """The library's bounds are the $ε$ at which $m^k e^{−ε(m−k)}$ is the chance allowed."""
    bounds = fr.bounds
    fixed = bounds.compression_risk(k=k, m=m, delta=delta) / smaller_risk
    chosen = bounds.robustify_risk(k=k, m=m, delta=delta)
    share = delta / (k + 1) - delta / (k + 2)  # over all sizes, these add up to δ
    return bool(
        k * bounds.ln(m) - fixed * (m - k) == bounds.ln(delta)
        and k * bounds.ln(m) - chosen * (m - k) == bounds.ln(share)
        and bounds.compression_risk(k=m, m=m, delta=delta) == 1
    )


_HALVED = {"smaller_risk": 2}
STATEMENTS = (
    holds(
        "mhs20/lemma-A.1",
        "A short compression with no robust loss has a small robust risk.",
        Part(independent_errors, fails_with=_HALVED, probability=True),
        Part(nearly_disjoint_errors, fails_with=_HALVED, probability=True),
        Part(the_union_bound, fails_with=_HALVED),
        formally="Fix $k < m$ and the reconstruction in advance. With probability $1−δ$, every "
        "compression of size $k$ with no robust loss on $m$ examples has "
        "$R_U ≤ (k ln m + ln(1/δ))/(m−k)$. For $m ≤ k$ the bound is 1.",
    ),
)
