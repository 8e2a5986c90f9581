"""Lemma 5: growing the region of one label turns robustness to U into robustness to V.

The claims on the repaired g_y take y = 0: h and c range over every way to name the labels.
"""

from fractions import Fraction
from typing import Any, Literal

import finite_robust as fr
from proofs_check.statement import Part, proved, refuted

Sign = Literal[-1, 1]


def assume_perturbations(U: fr.Perturbation, D: fr.Distribution) -> None:
    fr.assume(D.mass(U.box(U.space.nothing())) == 0, "U(x) is not empty on the support")


def robust_mass(g: fr.Classifier, U: fr.Perturbation, D: fr.Distribution | fr.Data) -> Fraction:
    """D(Rob_V(g))."""
    return D.mass(fr.robust_region(g, U.overlap()))


@fr.claim(labels=3)
def error_for_any_u(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution, y: int = 0
) -> fr.AtMost:
    P = D.labeled(c)
    return fr.at_most(fr.risk(fr.expand_label(h, U, y), P), fr.robust_risk(h, U, P))


@fr.claim(labels=3)
def lemma_5_error(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution, y: int = 0
) -> fr.AtMost:
    """The repaired $g_y$ errs only where $h$ can be attacked."""
    assume_perturbations(U, D)
    P = D.labeled(c)
    return fr.at_most(fr.risk(fr.expand_label(h, U, y), P), fr.robust_risk(h, U, P))


@fr.claim(labels=3)
def lemma_5_robustness(U: fr.Perturbation, h: fr.Classifier, x: fr.Point, y: int = 0) -> bool:
    """The repaired $g_y$ is robust to $V$ wherever $d = y$."""
    fr.assume(bool(U(x)) and all(h(z) == y for z in U(x)), "d(x) = y")
    g = fr.expand_label(h, U, y)
    return all(g(w) == g(x) for w in U.overlap()(x))


@fr.claim(labels=3)
def robust_with_no_expansion(U: fr.Perturbation, h: fr.Classifier, x: fr.Point, y: int = 0) -> bool:
    fr.assume(bool(U(x)) and all(h(z) == y for z in U(x)), "d(x) = y")
    return all(h(w) == h(x) for w in U.overlap()(x))


def _printed(h: fr.Classifier, U: fr.Perturbation, y: int) -> fr.Classifier:
    """g_y as printed: y on V(x) for each x of Rob_U(h) with h(x) = y, and −y elsewhere."""
    grown = U.overlap().image(fr.robust_region(h, U) & h.region(y))
    return fr.Classifier.from_regions({y: grown, -y: ~grown})


def _errors(U: fr.Perturbation, h: fr.Classifier, P: fr.Data, y: int) -> tuple[Fraction, Fraction]:
    """err(g_y), and the least ε that the lemma allows."""
    return fr.risk(_printed(h, U, y), P), fr.robust_risk(h, U, P)


@fr.claim
def reflexive_error(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution, y: Sign
) -> fr.AtMost:
    """The error of the printed $g_y$."""
    fr.assume(U.is_reflexive(), "reflexive")
    return fr.at_most(*_errors(U, h, D.labeled(c), y))


@fr.claim
def half_that_error(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution, y: Sign
) -> fr.AtMost:
    fr.assume(U.is_reflexive(), "reflexive")
    error, epsilon = _errors(U, h, D.labeled(c), y)
    return fr.at_most(error, epsilon / 2)


@fr.claim
def reflexive_region(U: fr.Perturbation, h: fr.Classifier, y: Sign) -> bool:
    """The printed $g_y$ is robust to $V$ where $h$ is robust and says $y$."""
    fr.assume(U.is_reflexive(), "reflexive")
    return fr.robust_region(h, U) & h.region(y) <= fr.robust_region(_printed(h, U, y), U.overlap())


@fr.claim
def all_of_the_label(U: fr.Perturbation, h: fr.Classifier, y: Sign) -> bool:
    fr.assume(U.is_reflexive(), "reflexive")
    return h.region(y) <= fr.robust_region(_printed(h, U, y), U.overlap())


@fr.claim
def right_implies_robust_for_any_u(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution
) -> fr.AtMost:
    return fr.at_most(1 - fr.robust_risk(h, U, D.labeled(c)), D.mass(fr.robust_region(h, U)))


@fr.claim
def right_implies_robust(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution
) -> fr.AtMost:
    """$h$ is robust on a mass of at least $1 − ε$."""
    fr.assume(U.is_reflexive(), "reflexive")
    return fr.at_most(1 - fr.robust_risk(h, U, D.labeled(c)), D.mass(fr.robust_region(h, U)))


def _share(U: fr.Perturbation, h: fr.Classifier, D: fr.Distribution, y: int) -> Fraction:
    """D(h = y | Rob_U(h))."""
    fr.assume(U.is_reflexive(), "reflexive")
    robust = fr.robust_region(h, U)
    fr.assume(D.mass(robust) > 0, "h is robust on some mass")
    return D.given(robust).mass(h.region(y))


@fr.claim
def reflexive_robustness(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution, y: Sign
) -> fr.AtMost:
    """The two together, on a path where they are tight."""
    promised = _share(U, h, D, y) * (1 - fr.robust_risk(h, U, D.labeled(c)))
    return fr.at_most(promised, robust_mass(_printed(h, U, y), U, D))


@fr.claim
def the_whole_share(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution, y: Sign
) -> fr.AtMost:
    return fr.at_most(_share(U, h, D, y), robust_mass(_printed(h, U, y), U, D))


def _path() -> dict[str, Any]:
    """The robust mass of g_y is 1/4, as promised."""
    c = fr.Classifier(fr.line(4), "--++")
    return {"U": [fr.ball(c.space, 1)], "h": [c], "c": [c], "D": [fr.uniform(c.space)]}


def _tight_case() -> dict[str, Any]:
    """err(g_y) = ε = 1/5."""
    X = fr.line(2)
    h, c = fr.Classifier(X, "--"), fr.Classifier(X, "-+")
    return {"U": [fr.identity(X)], "h": [h], "c": [c], "D": [fr.Distribution(X, ["4/5", "1/5"])]}


@fr.claim
def printed_error(
    U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution, y: Sign
) -> fr.AtMost:
    """The printed $g_y$, where some $x$ is not in $U(x)$."""
    epsilon = Fraction(1, 5)
    assume_perturbations(U, D)
    fr.assume(fr.robust_risk(c, U, D.labeled(c)) == 0, "realizable")
    error, robust_risk = _errors(U, h, D.labeled(c), y)
    fr.assume(robust_risk <= epsilon, "h has robust risk at most ε")
    return fr.at_most(error, 2 * epsilon)


STATEMENTS = (
    proved(
        "bmsz22/lemma-5",
        "Expanding one label turns robustness to U into robustness to V.",
        Part(lemma_5_robustness, broken=robust_with_no_expansion),
        Part(lemma_5_error, broken=error_for_any_u),
        formally="Let $d(x)$ be the label that $h$ gives to all of a non-empty $U(x)$. The "
        "repaired $g_y$ is robust to $V$ wherever $d = y$. If $U(x)$ is not empty on the support, "
        "then $err(g_y) ≤ R_U(h)$.",
    ),
    proved(
        "bmsz22/lemma-5/reflexive",
        "For a reflexive U, Lemma 5 holds as printed, with half the error.",
        Part(reflexive_region, broken=all_of_the_label),
        Part(right_implies_robust, broken=right_implies_robust_for_any_u),
        Part(reflexive_robustness, broken=the_whole_share, over=_path, illustrates=True),
        Part(reflexive_error, broken=half_that_error),
        Part(reflexive_error, broken=half_that_error, over=_tight_case, illustrates=True),
        formally="If $x ∈ U(x)$ for all $x$, and $R_U(h) ≤ ε$, then the printed $g_y$ is robust to "
        "$V$ on a mass of $(1−ε)·D(h = y | Rob_U(h))$. Its error is at most $ε$, which is half of "
        "the printed bound, and tight.",
    ),
    refuted(
        "bmsz22/lemma-5/printed",
        "Lemma 5 needs x ∈ U(x), which the paper does not assume.",
        Part(printed_error, points=2),
        formally="It says for any $U$ that if $R_U(h) ≤ ε$, then $g_y$ has error at most $2ε$.",
        stands="the lemma wherever $x ∈ U(x)$, as in the paper's metric balls, and for any $U$ "
        "with a repaired $g_y$.",
    ),
)
