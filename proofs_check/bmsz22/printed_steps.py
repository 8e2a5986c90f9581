"""Two steps before Eq. 11 that fail as printed. The bound itself stands."""

import finite_robust as fr
from proofs_check.bmsz22.events import attacked, followed_by, misled, no_stage, silenced
from proofs_check.statement import Part, refuted

Hypotheses = list[fr.Classifier]


def _as_in_the_proof(
    U: fr.Perturbation, c: fr.Classifier, hs: Hypotheses, support: fr.Region
) -> fr.Distribution:
    """The uniform distribution on `support`, if all that the proof assumes is so, and x ∈ U(x)."""
    fr.assume(U.is_reflexive(), "reflexive")
    fr.assume(bool(support) and support <= fr.robust_region(c, U), "realizable")
    uncovered = support
    for h in hs:
        robust = fr.robust_region(h, U.overlap())
        fr.assume(not uncovered or bool(uncovered & robust), "some β > 0 meets Eq. 5")
        uncovered -= robust
    return fr.uniform(U.space, support)


@fr.claim(length=2)
def some_stage_is_wrong(
    hs: Hypotheses, c: fr.Classifier, support: fr.Region, U: fr.Perturbation
) -> bool:
    """An attack on the cascade makes the first stage that answers give a wrong label."""
    _as_in_the_proof(U, c, hs, support)
    cascade = fr.cascade(hs, U)
    return support & attacked(cascade, U, c) <= misled(cascade, U, c)


@fr.claim(length=2)
def step_i(hs: Hypotheses, c: fr.Classifier, support: fr.Region, U: fr.Perturbation) -> fr.AtMost:
    """The two sides of step (i), even where the cascade never abstains."""
    D = _as_in_the_proof(U, c, hs, support)
    fr.assume(not support & silenced(fr.cascade(hs, U), U), "the cascade always answers")
    wrong, terms = attacked(fr.cascade(hs, U), U, c), []
    uncovered, cascade = U.space.everything(), no_stage(U.space)
    for h in hs:
        G, R = fr.selective(h, U), fr.robust_region(h, U.overlap())
        A = U.diamond(cascade.region(fr.ABSTAIN) - G.region(fr.ABSTAIN)) - R
        terms.append((uncovered & (R | A), misled(G, U, c)))
        uncovered, cascade = uncovered - R, followed_by(cascade, G)
    return fr.at_most(
        sum(D.mass(region & wrong) for region, _ in terms) + D.mass(uncovered),
        sum(D.mass(region & stage_errs) for region, stage_errs in terms) + D.mass(uncovered),
    )


STATEMENTS = (
    refuted(
        "bmsz22/cascade-errors/printed",
        "The implication before Eq. 11 forgets that all stages may abstain.",
        Part(some_stage_is_wrong, points=3),
        formally="It says that wherever the cascade can be attacked, some stage is the first to "
        "answer, and answers wrongly.",
        stands="the rest of the proof. The next display adds the region where all may abstain.",
    ),
    refuted(
        "bmsz22/eq-11-step-i/printed",
        "Step (i) of Eq. 11 charges a stage with another stage's error.",
        Part(step_i, over=lambda: {"U": [fr.Perturbation({0: [0], 1: [0, 1], 2: [2]})]}),
        formally="It replaces the event that the cascade is wrong on $U(x)$ by the event that "
        "stage $t$ gives a wrong label there. But the cascade may be wrong at another stage: here "
        "the first stage errs at an $x$ that only the second covers, and both terms count it.",
        stands="the final bound. Charging each $x$ once, as bmsz22/cascade-errors does, avoids the "
        "step.",
    ),
)
