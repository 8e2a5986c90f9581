"""Lemma 3 and Eq. 7 to 9: the selective classifier G_h answers only where that is safe."""

import finite_robust as fr
from proofs_check.bmsz22.events import misled
from proofs_check.statement import Part, proved


def _is_lemma_3(U: fr.Perturbation, h: fr.Classifier, robust: fr.Region) -> bool:
    G = fr.selective(h, U)
    return all(
        part & robust == part & U.box(G.region(y))
        and part <= U.box(G.region(y) | G.region(fr.ABSTAIN))
        for y, part in h.regions().items()
    )


@fr.claim(labels=3)
def lemma_3(U: fr.Perturbation, h: fr.Classifier) -> bool:
    """Both halves of the lemma."""
    return _is_lemma_3(U, h, fr.robust_region(h, U.overlap()))


@fr.claim(labels=3)
def lemma_3_for_u_itself(U: fr.Perturbation, h: fr.Classifier) -> bool:
    return _is_lemma_3(U, h, fr.robust_region(h, U))


@fr.claim(labels=3)
def rejection_test(U: fr.Perturbation, h: fr.Classifier) -> bool:
    """Looking for an abstention tests robustness to $V$."""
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
    """The two masses are equal."""
    fr.assume(D.mass(U.box(U.space.nothing())) == 0, "U(x) is not empty on the support")
    return bool(eq_7_for_any_u(U, h, c, D))


@fr.claim(labels=3)
def eq_8(U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution) -> fr.AtMost:
    """The two masses, outside the robust region."""
    outside = ~fr.robust_region(h, U.overlap())
    return fr.at_most(
        D.mass(outside & misled(fr.selective(h, U), U, c)), D.mass(outside & fr.disagreement(h, c))
    )


@fr.claim(labels=3)
def eq_8_as_an_equality(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution
) -> bool:
    fr.assume(U.is_reflexive(), "reflexive")
    bound = eq_8.function(U, h, c, D)
    return bool(bound.lhs == bound.rhs)


@fr.claim(labels=3)
def eq_9(U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution) -> fr.AtMost:
    """The mass where $G_h$ can be misled, against the error of $h$."""
    return fr.at_most(D.mass(misled(fr.selective(h, U), U, c)), fr.risk(h, D.labeled(c)))


@fr.claim(labels=3)
def eq_9_without_abstaining(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution
) -> fr.AtMost:
    return fr.at_most(D.mass(misled(h, U, c)), fr.risk(h, D.labeled(c)))


STATEMENTS = (
    proved(
        "bmsz22/lemma-3",
        "On U(x), the selective classifier says h(x) or abstains.",
        Part(lemma_3, broken=lemma_3_for_u_itself),
        formally="$G_h$ is $h(x)$ or $⊥$ on $U(x)$. It is $h(x)$ on all of $U(x)$ exactly if "
        "$x ∈ Rob_V(h)$.",
    ),
    proved(
        "bmsz22/rejection-test",
        "An attack can force an abstention just where h is not robust to V.",
        Part(rejection_test, broken=rejection_at_x_alone),
        formally="$G_h$ abstains somewhere on $U(x)$ exactly if $x ∉ Rob_V(h)$.",
    ),
    proved(
        "bmsz22/eq-7",
        "Where h is robust to V, the selective classifier errs just as h does.",
        Part(eq_7, broken=eq_7_for_any_u),
        formally="Let $U(x)$ be non-empty on the support. Inside $Rob_V(h)$, the $x$ where $G_h$ "
        "gives a wrong label on $U(x)$ have the same mass as those where $h(x) ≠ c(x)$.",
    ),
    proved(
        "bmsz22/eq-8",
        "Elsewhere the selective classifier errs no more than h does.",
        Part(eq_8, broken=eq_8_as_an_equality),
        formally="Outside $Rob_V(h)$, the $x$ where $G_h$ gives a wrong label on $U(x)$ have at "
        "most the mass of those where $h(x) ≠ c(x)$.",
    ),
    proved(
        "bmsz22/eq-9",
        "Attacks mislead the selective classifier on at most h's error.",
        Part(eq_9, broken=eq_9_without_abstaining),
        formally="The $x$ where $G_h$ gives a wrong label on $U(x)$ have mass at most $err(h)$. "
        "Eq. 9 is this for $D_t$.",
    ),
)
