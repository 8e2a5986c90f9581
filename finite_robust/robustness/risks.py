"""Natural and robust risks, and the attacks behind them. ⊥ is an error in each."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction

from finite_robust.chance.details import once_per_branch
from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, require_comparable
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation, require_acts_on
from finite_robust.core.region import Region
from finite_robust.core.vote import disagreement
from finite_robust.robustness.attacks import Attacks, first_escapes


@once_per_branch
def risk(h: Classifier, data: Data) -> Fraction:
    """err(h): the mass of the examples (x, y) with h(x) ≠ y.

    >>> X = fr.line(4)
    >>> print(fr.risk(fr.Classifier(X, "-+++"), fr.uniform(X).labeled(fr.Classifier(X, "--++"))))
    1/4
    """
    require_comparable(h, data)
    return data.probability({y: ~h.preimage(y) for y in data.weights})


@once_per_branch
def robust_risk(h: Classifier, U: Perturbation, data: Data) -> Fraction:
    """R_U(h): the mass of the examples (x, y) with h(z) ≠ y for some z in U(x) (BMSZ22, Eq. 1).

    An example with an empty U(x) is no error. Costs at most one pass over U per label.

    >>> X = fr.line(4)
    >>> c = fr.Classifier(X, "--++")
    >>> print(fr.robust_risk(c, fr.ball(X, 1), fr.uniform(X).labeled(c)))
    1/2
    """
    attacked = _attacked(h, U, data)
    return data.probability(attacked)


def _attacked(h: Classifier, U: Perturbation, data: Data) -> dict[Hashable, Region]:
    """For each label y of the data, the points from which h can be made to say something else."""
    require_acts_on(h, U)
    require_comparable(h, data)
    safe = U.boxes([h.preimage(y) for y in data.weights])
    return {y: ~box for y, box in zip(data.weights, safe, strict=True)}


def exact_in_ball_risk(h: Classifier, c: Classifier, U: Perturbation, D: Measure) -> Fraction:
    """The mass of the points x with h(z) ≠ c(z) for some z in U(x).

    Unlike the robust risk, it asks for the true label of z and not that of x.

    >>> X = fr.line(4)
    >>> c = fr.Classifier(X, "--++")
    >>> print(fr.exact_in_ball_risk(c, c, fr.ball(X, 1), fr.uniform(X)))
    0
    """
    wrong = disagreement(h, c) | h.region(ABSTAIN)
    require_acts_on(h, U)
    return expect(D, Measure, "D").mass(U.diamond(wrong))


def attacks(h: Classifier, U: Perturbation, data: Data) -> Attacks:
    """For each example (x, y) that counts in the robust risk, the first z in U(x) with h(z) ≠ y.

    >>> X = fr.line(4)
    >>> c = fr.Classifier(X, "--++")
    >>> fr.attacks(c, fr.ball(X, 1), fr.uniform(X).labeled(c))
    {(1, -1): 2, (2, 1): 1}
    """
    attacked, labels = _attacked(h, U, data), data.labels
    victims = [attacked[y].bits & data.weights[y].support for y in labels]
    found = first_escapes(U.relation, victims, [h.preimage(y).bits for y in labels])
    return Attacks(U.space, labels, *found)
