"""Eq. 10 and 11: the uncovered mass shrinks each round, which bounds the cascade's robust risk."""

from fractions import Fraction
from typing import Annotated, Any

import finite_robust as fr
from proofs_check.bmsz22.events import attacked, misled, rounds, uncovered
from proofs_check.statement import Part, holds, refuted

Hypotheses = list[fr.Classifier]
# With these constants fixed, every premise and bound is linear in the masses.
Beta = Annotated[Fraction, [Fraction(1, 4), Fraction(1, 2)]]
Error = Annotated[Fraction, [Fraction(1, 8)]]


def _assume_robust(U: fr.Perturbation, hs: Hypotheses, D: fr.Distribution, beta: Fraction) -> None:
    for h, D_t in rounds(hs, U, D):
        fr.assume(D_t.mass(fr.robust_region(h, U.overlap())) >= beta, "each round is β-robust")


def _assume_accurate(
    U: fr.Perturbation, c: fr.Classifier, hs: Hypotheses, D: fr.Distribution, error: Fraction
) -> None:
    for h, D_t in rounds(hs, U, D):
        fr.assume(fr.risk(h, D_t.labeled(c)) <= error, "each round has error at most ε′")


@fr.claim
def eq_10(U: fr.Perturbation, hs: Hypotheses, D: fr.Distribution, beta: Beta) -> fr.AtMost:
    _assume_robust(U, hs, D, beta)
    return fr.at_most(D.mass(uncovered(hs, U)[-1]), (1 - beta) ** len(hs))


@fr.claim
def eq_10_a_round_ahead(
    U: fr.Perturbation, hs: Hypotheses, D: fr.Distribution, beta: Beta
) -> fr.AtMost:
    bound = eq_10.function(U, hs, D, beta)
    return fr.at_most(bound.lhs, bound.rhs * (1 - beta))


@fr.claim
def cascade_errors(U: fr.Perturbation, c: fr.Classifier, hs: Hypotheses) -> bool:
    *before, blamed = uncovered(hs, U)
    for h, region in zip(hs, before, strict=True):
        blamed |= region & fr.disagreement(h, c)
    return attacked(fr.cascade(hs, U), U, c) <= blamed


@fr.claim
def only_robust_stages_err(U: fr.Perturbation, c: fr.Classifier, hs: Hypotheses) -> bool:
    *before, blamed = uncovered(hs, U)
    for h, region in zip(hs, before, strict=True):
        blamed |= region & fr.robust_region(h, U.overlap()) & fr.disagreement(h, c)
    return attacked(fr.cascade(hs, U), U, c) <= blamed


@fr.claim
def eq_11(
    U: fr.Perturbation,
    c: fr.Classifier,
    hs: Hypotheses,
    D: fr.Distribution,
    beta: Beta,
    error: Error,
) -> fr.AtMost:
    _assume_robust(U, hs, D, beta)
    _assume_accurate(U, c, hs, D, error)
    q = (1 - beta) ** len(hs)
    return fr.at_most(
        fr.robust_risk(fr.cascade(hs, U), U, D.labeled(c)), error * (1 - q) / beta + q
    )


@fr.claim
def eq_11_less_a_hundredth(
    U: fr.Perturbation,
    c: fr.Classifier,
    hs: Hypotheses,
    D: fr.Distribution,
    beta: Beta,
    error: Error,
) -> fr.AtMost:
    bound = eq_11.function(U, c, hs, D, beta, error)
    return fr.at_most(bound.lhs, bound.rhs - Fraction(1, 100))


def _tight_case() -> dict[str, Any]:
    """Eq. 11 reads 7/16 ≤ 7/16 here, at β = 1/2, ε′ = 1/8 and T = 2."""
    U = fr.Perturbation(dict(enumerate([[0], [1, 2], [2], [3], [4], [3, 4, 5]])))
    c, *hs = (fr.Classifier(U.space, labels) for labels in ["000000", "010001", "000011"])
    D = fr.Distribution.from_weights(U.space, [8, 2, 1, 4, 1, 0])
    return {"U": [U], "c": [c], "hs": [hs], "D": [D], "beta": [Fraction(1, 2)]}


def _tight_coverage() -> dict[str, Any]:
    """On the same instance, Eq. 10 reads 1/4 ≤ 1/4."""
    return {name: values for name, values in _tight_case().items() if name != "c"}


def _as_in_the_proof(
    U: fr.Perturbation, c: fr.Classifier, hs: Hypotheses, support: fr.Region
) -> fr.Distribution:
    """The uniform distribution on `support`, if all that the proof assumes is so, and x ∈ U(x)."""
    fr.assume(U.is_reflexive(), "reflexive")
    fr.assume(bool(support) and support <= fr.robust_region(c, U), "realizable")
    D = fr.uniform(U.space, support)
    for h, D_t in rounds(hs, U, D):
        fr.assume(D_t.mass(fr.robust_region(h, U.overlap())) > 0, "some β > 0 meets Eq. 5")
    return D


@fr.claim(length=2)
def some_stage_is_wrong(
    hs: Hypotheses, c: fr.Classifier, support: fr.Region, U: fr.Perturbation
) -> bool:
    _as_in_the_proof(U, c, hs, support)
    blamed, silent = U.space.nothing(), U.space.everything()
    for h in hs:
        G = fr.selective(h, U)
        blamed |= misled(G, U, c, at=silent)
        silent &= G.region(fr.ABSTAIN)
    return support & attacked(fr.cascade(hs, U), U, c) <= blamed


@fr.claim(length=2)
def step_i(hs: Hypotheses, c: fr.Classifier, support: fr.Region, U: fr.Perturbation) -> fr.AtMost:
    D = _as_in_the_proof(U, c, hs, support)
    wrong = attacked(fr.cascade(hs, U), U, c)
    *before, last = uncovered(hs, U)
    lhs = rhs = D.mass(last)
    silent = U.space.everything()
    for h, region in zip(hs, before, strict=True):
        G, R = fr.selective(h, U), fr.robust_region(h, U.overlap())
        A = U.diamond(silent - G.region(fr.ABSTAIN)) - R
        lhs += D.mass(region & (R | A) & wrong)
        rhs += D.mass(region & (R | A) & misled(G, U, c))
        silent &= G.region(fr.ABSTAIN)
    return fr.at_most(lhs, rhs)


STATEMENTS = (
    holds(
        "bmsz22/eq-10",
        "If each hₜ is robust to V on a share β of what is still uncovered, then T rounds leave "
        "at most (1−β)^T uncovered.",
        Part(eq_10, broken=eq_10_a_round_ahead),
        Part(eq_10, broken=eq_10_a_round_ahead, over=_tight_coverage, illustrates=True),
    ),
    holds(
        "bmsz22/cascade-errors",
        "The cascade can be attacked only at an x that no round covers, or that some hₜ gets wrong "
        "while it is still uncovered.",
        Part(cascade_errors, broken=only_robust_stages_err),
    ),
    refuted(
        "bmsz22/cascade-errors/printed",
        "wherever the cascade can be attacked, some stage is the first to answer and answers "
        "wrongly (the implication before Eq. 11).",
        Part(some_stage_is_wrong, points=3),
        stands="the rest of the proof. The implication leaves out that every stage may abstain, "
        "and the next display adds that region: see bmsz22/cascade-errors.",
    ),
    holds(
        "bmsz22/eq-11",
        "If also each hₜ has error at most ε′ on what is still uncovered, the cascade's robust "
        "risk is at most ε′(1−q)/β + q, where q = (1−β)^T.",
        Part(eq_11, broken=eq_11_less_a_hundredth),
        Part(eq_11, broken=eq_11_less_a_hundredth, over=_tight_case, illustrates=True),
    ),
    refuted(
        "bmsz22/eq-11-step-i/printed",
        "step (i) of Eq. 11, which replaces the event that the cascade is wrong on U(x) by the "
        "event that stage t gives a wrong label there.",
        Part(step_i, points=3),
        stands="the final bound (bmsz22/eq-11). The cascade may be wrong by abstaining, or at "
        "another stage; charging each x once, as bmsz22/cascade-errors does, avoids the step.",
    ),
)
