"""A learner for any labels that is never better than it must be, and is wrong off its data."""

from fractions import Fraction

import finite_robust as fr


def spiteful(labels, error=Fraction(1, 3), U=None):
    """It gives up its lightest examples for as long as the loss stays within `error`."""

    def learner(data):
        answers, spare = dict.fromkeys(data.space, labels[0]), error
        for (x, y), mass in sorted(data.items(), key=lambda item: item[1]):
            spare -= mass
            if spare < 0:
                answers |= dict.fromkeys([x] if U is None else U(x), y)
            elif U is None:
                answers[x] = next(other for other in labels if other != y)
        return fr.Classifier(data.space, answers)

    return learner
