"""The events that the proof of Theorem 1 speaks of, as regions."""

from collections.abc import Sequence

import finite_robust as fr


def attacked(g: fr.Classifier, U: fr.Perturbation, c: fr.Classifier) -> fr.Region:
    """{x : g(z) ≠ c(x) for some z in U(x)}. An abstention counts."""
    return _reaches(U.space.everything(), g, U, c)


def misled(
    g: fr.Classifier, U: fr.Perturbation, c: fr.Classifier, at: fr.Region | None = None
) -> fr.Region:
    """{x : g(z) is neither c(x) nor ⊥ for some z in U(x)}. With `at`, z must lie there."""
    answers = ~g.region(fr.ABSTAIN)
    return _reaches(answers if at is None else answers & at, g, U, c)


def _reaches(at: fr.Region, g: fr.Classifier, U: fr.Perturbation, c: fr.Classifier) -> fr.Region:
    event = U.space.nothing()
    for y, labeled_y in c.regions().items():
        event |= labeled_y & U.diamond(at - g.region(y))
    return event


def uncovered(hs: Sequence[fr.Classifier], U: fr.Perturbation) -> list[fr.Region]:
    """R̄₁:ₜ for t = 0..T: the points where none of the first t hypotheses is robust to V."""
    regions = [U.space.everything()]
    for h in hs:
        regions.append(regions[-1] - fr.robust_region(h, U.overlap()))
    return regions


def rounds(
    hs: Sequence[fr.Classifier], U: fr.Perturbation, D: fr.Distribution
) -> list[tuple[fr.Classifier, fr.Distribution]]:
    """Each hₜ with Dₜ = D(· | R̄₁:ₜ₋₁) (Eq. 6), for as long as that region has mass."""
    before = zip(hs, uncovered(hs[:-1], U), strict=True)
    return [(h, D.given(region)) for h, region in before if D.mass(region) > 0]
