"""RoBoost on unlabeled data, and the granular cascade. Both are reconstructions."""

from fractions import Fraction
from itertools import accumulate
from operator import and_

import finite_robust as fr
from proofs_check.bmsz22.events import attacked
from proofs_check.statement import Part, holds

Hypotheses = list[fr.Classifier]


def _transfer(
    g: fr.Classifier, U: fr.Perturbation, c: fr.Classifier, h: fr.Classifier, D: fr.Distribution
) -> tuple[Fraction, Fraction, Fraction]:
    """R_U(g; c), R_U(g; h) and err(h)."""
    P = D.labeled(c)
    return fr.robust_risk(g, U, P), fr.robust_risk(g, U, D.labeled(h)), fr.risk(h, P)


@fr.claim
def any_cascade(
    U: fr.Perturbation, c: fr.Classifier, labeler: fr.Classifier, hs: Hypotheses, D: fr.Distribution
) -> fr.AtMost:
    true, seen, error = _transfer(fr.cascade(hs, U), U, c, labeler, D)
    return fr.at_most(true, seen + error)


@fr.claim
def the_labeler_is_free(
    U: fr.Perturbation, c: fr.Classifier, labeler: fr.Classifier, hs: Hypotheses, D: fr.Distribution
) -> fr.AtMost:
    true, seen, _ = _transfer(fr.cascade(hs, U), U, c, labeler, D)
    return fr.at_most(true, seen)


def _uroboost(
    U: fr.Perturbation, c: fr.Classifier, script: Hypotheses, D: fr.Distribution
) -> tuple[Fraction, Fraction, Fraction]:
    run = fr.uroboost(fr.scripted(script), U, D.labeled(c), D, rounds=2)
    return _transfer(run.predictor, U, c, run.labeler, D)


@fr.claim
def the_run(U: fr.Perturbation, c: fr.Classifier, hs: Hypotheses, D: fr.Distribution) -> fr.AtMost:
    true, seen, error = _uroboost(U, c, hs, D)
    return fr.at_most(true, seen + error)


@fr.claim
def the_run_is_as_good_as_its_labeler(
    U: fr.Perturbation, c: fr.Classifier, hs: Hypotheses, D: fr.Distribution
) -> fr.AtMost:
    true, _, error = _uroboost(U, c, hs, D)
    return fr.at_most(true, error)


def _defends(Us: list[fr.Perturbation], c: fr.Classifier, hs: Hypotheses, all_right: bool) -> bool:
    """Stage t is built from U₁ ∩ … ∩ Uₜ, which gives every decreasing chain."""
    nested = list(accumulate(Us[: len(hs)], and_))
    hs = hs[: len(nested)]
    cascade = fr.granular_cascade(hs, nested)
    wrong = broken = c.space.nothing()
    for h, U_t in zip(hs, nested, strict=True):
        wrong = fr.disagreement(h, c) | wrong if all_right else fr.disagreement(h, c)
        broken |= (fr.robust_region(h, U_t.overlap()) - wrong) & attacked(cascade, U_t, c)
    return not broken


@fr.claim
def granular(Us: list[fr.Perturbation], c: fr.Classifier, hs: Hypotheses) -> bool:
    return _defends(Us, c, hs, all_right=True)


@fr.claim
def earlier_stages_may_err(Us: list[fr.Perturbation], c: fr.Classifier, hs: Hypotheses) -> bool:
    return _defends(Us, c, hs, all_right=False)


STATEMENTS = (
    holds(
        "bmsz22/unlabeled",
        "Reconstructed. β-URoBoost trains ĥ on labeled data and boosts on points labeled by ĥ, "
        "and R_U(CAS; c) ≤ R_U(CAS; ĥ) + err(ĥ). The labels of ĥ need not be realizable.",
        Part(any_cascade, broken=the_labeler_is_free),
        Part(the_run, broken=the_run_is_as_good_as_its_labeler),
    ),
    holds(
        "bmsz22/granular",
        "Reconstructed. Stage t is G_hₜ built from Uₜ, with U₁ ⊇ U₂ ⊇ …. If hₜ is robust to Vₜ at "
        "x, and h₁..hₜ are right at x, the cascade is right on all of Uₜ(x).",
        Part(granular, broken=earlier_stages_may_err),
    ),
)
