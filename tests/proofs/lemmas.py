"""Claims with proofs of each kind. Each is proved once for all the tests."""

from fractions import Fraction
from functools import cache
from typing import Literal

import finite_robust as fr


@cache
def proof_of(claim):
    verdict = fr.check(claim)
    assert verdict.outcome == "proved", verdict.no_proof_because
    return verdict.proof


def boundary(U: fr.Perturbation, h: fr.Classifier, P: fr.LabeledDistribution):
    fr.assume(U.is_reflexive(), "reflexive")
    fr.assume(U.is_symmetric(), "symmetric")
    near = {x for x in U.space if any(h(z) != h(x) for z in U(x))}
    return fr.robust_risk(h, U, P) == fr.risk(h, P) + sum(P(x, h(x)) for x in near)


def smaller(U: fr.Perturbation, h: fr.Classifier):
    fr.assume(U.is_reflexive(), "reflexive")
    return fr.robust_region(h, U.overlap()) <= fr.robust_region(h, U)


def union_bound(A: fr.Region, B: fr.Region, D: fr.Distribution, eps: Fraction):
    fr.assume(D.mass(A) <= eps and D.mass(B) <= eps, "small")
    return fr.at_most(D.mass(A | B), 2 * eps)


def eq_10(U: fr.Perturbation, hs: list[fr.Classifier], D: fr.Distribution, beta: Fraction):
    fr.assume(0 < beta <= 1)
    uncovered = U.space.everything()
    for t, h in enumerate(hs):
        fr.invariant(D.mass(uncovered) <= (1 - beta) ** t)
        robust = uncovered & fr.robust_region(h, U.overlap())
        fr.assume(D.mass(robust) >= beta * D.mass(uncovered), "each round is β-robust")
        uncovered -= robust
    return fr.at_most(D.mass(uncovered), (1 - beta) ** len(hs))


def erm_is_close(H: fr.HypothesisClass, P: fr.LabeledDistribution, S: fr.Sample, eps: Fraction):
    fr.assume(len(H) > 0, "not empty")
    fr.assume(all(abs(fr.risk(h, P) - fr.risk(h, S)) <= eps for h in H), "representative")
    return fr.at_most(fr.risk(fr.erm(H)(S), P), min(fr.risk(h, P) for h in H) + 2 * eps)


def conditioning(A: fr.Region, B: fr.Region, D: fr.Distribution, k: Literal[1, 2]):
    fr.assume(D.mass(B) >= Fraction(1, k))
    return fr.at_most(D.given(B).mass(A), k * D.mass(A))


def awkward_names(sum: fr.Region, fun: fr.Region, λ: fr.Distribution, X: Fraction, 猫: Fraction):
    fr.assume(λ.mass(sum) <= X, "<b>50% & $5 -/ \\end{proof}")
    witness = sum & fun
    return λ.mass(witness) + 猫 <= X + 猫


ALL = [boundary, smaller, union_bound, eq_10, erm_is_close, conditioning, awkward_names]
