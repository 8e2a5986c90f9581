"""Classifiers that abstain where they could be fooled, and cascades of them."""

from collections.abc import Iterable

from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.perturbation import Perturbation, require_acts_on
from finite_robust.core.vote import first_answer, read_classifiers


def selective(h: Classifier, U: Perturbation) -> Classifier:
    """G_h: the label that h gives to all of U⁻¹(z), and ⊥ if there is none (BMSZ22, Eq. 4).

    Where U⁻¹(z) is empty the printed definition fits every label; G_h abstains there.

    >>> U = fr.ball(fr.line(6), 1)
    >>> print(fr.selective(fr.Classifier(U.space, "---+++"), U))
    --⊥⊥++
    """
    space = require_acts_on(h, U)
    agreed = zip(h.by_label, U.inverse().boxes([*h.by_label.values()]), strict=True)
    reached = U.image(space.everything())
    return from_disjoint(space, {y: box & reached for y, box in agreed})


def cascade(classifiers: Iterable[Classifier], U: Perturbation) -> Classifier:
    """CAS(h₁, …, h_T): the answer of the first G_hₜ that does not abstain (BMSZ22, Algorithm 1).

    It is ⊥ where they all abstain.

    >>> U = fr.ball(fr.line(6), 1)
    >>> print(fr.cascade([fr.Classifier(U.space, "---+++"), fr.Classifier(U.space, "----++")], U))
    ---⊥++
    """
    stages = read_classifiers(classifiers, "a cascade", ordered=True)
    return first_answer([selective(h, U) for h in stages])
