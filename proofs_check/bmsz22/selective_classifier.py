"""Lemma 3 and Eq. 7 to 9: the selective classifier G_h answers only where that is safe."""

import finite_robust as fr
from proofs_check.bmsz22.events import misled
from proofs_check.statement import Part, holds


def _is_lemma_3(U: fr.Perturbation, h: fr.Classifier, robust: fr.Region) -> bool:
    G = fr.selective(h, U)
    return all(
        part & robust == part & U.box(G.region(y))
        and part <= U.box(G.region(y) | G.region(fr.ABSTAIN))
        for y, part in h.regions().items()
    )


@fr.claim(labels=3)
def lemma_3(U: fr.Perturbation, h: fr.Classifier) -> bool:
    return _is_lemma_3(U, h, fr.robust_region(h, U.overlap()))


@fr.claim(labels=3)
def lemma_3_for_u_itself(U: fr.Perturbation, h: fr.Classifier) -> bool:
    return _is_lemma_3(U, h, fr.robust_region(h, U))


@fr.claim(labels=3)
def rejection_test(U: fr.Perturbation, h: fr.Classifier) -> bool:
    abstains = fr.selective(h, U).region(fr.ABSTAIN)
    return U.diamond(abstains) == ~fr.robust_region(h, U.overlap())


@fr.claim(labels=3)
def rejection_at_x_alone(U: fr.Perturbation, h: fr.Classifier) -> bool:
    return fr.selective(h, U).region(fr.ABSTAIN) == ~fr.robust_region(h, U.overlap())


@fr.claim(labels=3)
def eq_7_for_any_u(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution
) -> bool:
    R = fr.robust_region(h, U.overlap())
    return D.mass(R & misled(fr.selective(h, U), U, c)) == D.mass(R & fr.disagreement(h, c))


@fr.claim(labels=3)
def eq_7(U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution) -> bool:
    fr.assume(D.mass(U.box(U.space.nothing())) == 0, "U(x) is not empty on the support")
    return bool(eq_7_for_any_u(U, h, c, D))


@fr.claim(labels=3)
def eq_9(U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution) -> fr.AtMost:
    return fr.at_most(D.mass(misled(fr.selective(h, U), U, c)), fr.risk(h, D.labeled(c)))


@fr.claim(labels=3)
def eq_9_without_abstaining(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution
) -> fr.AtMost:
    return fr.at_most(D.mass(misled(h, U, c)), fr.risk(h, D.labeled(c)))


STATEMENTS = (
    holds(
        "bmsz22/lemma-3",
        "x is in Rob_V(h) exactly if G_h = h(x) on all of U(x); and G_h is h(x) or ⊥ on U(x).",
        Part(lemma_3, broken=lemma_3_for_u_itself),
    ),
    holds(
        "bmsz22/rejection-test",
        "G_h abstains somewhere on U(x) exactly if x is not in Rob_V(h).",
        Part(rejection_test, broken=rejection_at_x_alone),
    ),
    holds(
        "bmsz22/eq-7",
        "Where U(x) is not empty: inside Rob_V(h), G_h gives a wrong label on U(x) with the same "
        "mass as h is wrong at x.",
        Part(eq_7, broken=eq_7_for_any_u),
    ),
    holds(
        "bmsz22/eq-9",
        "The mass of the x where G_h gives a wrong label on U(x) is at most err(h). "
        "Conditioning D gives Eq. 8 and 9.",
        Part(eq_9, broken=eq_9_without_abstaining),
    ),
)
