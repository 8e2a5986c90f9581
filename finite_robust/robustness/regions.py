"""Where a classifier is robust."""

from operator import and_

from finite_robust.core.classifier import Classifier
from finite_robust.core.perturbation import Perturbation, require_acts_on
from finite_robust.core.region import Region, union


def robust_region(h: Classifier, U: Perturbation) -> Region:
    """Rob_U(h): the points whose every perturbation gets their own label (BMSZ22, Eq. 3).

    A labeled point with an empty U(x) is robust. A point where h abstains is not. Costs at most
    one pass over U per label.

    >>> U = fr.ball(fr.line(4), 1)
    >>> fr.robust_region(fr.Classifier(U.space, "--++"), U)
    {0, 3}
    """
    space = require_acts_on(h, U)
    parts = [*h.by_label.values()]
    return union(map(and_, parts, U.boxes(parts)), space)
