"""An instance and a learner that make the most of what Theorem 1 allows.

The space is a row of pairs. The first point of a pair is an example, and U may move it to the
second. A classifier that splits a pair can be right at the example, and is not robust there.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

import finite_robust as fr

Learner = Callable[..., fr.Classifier]


def label(x: int) -> int:
    return -1 if x // 2 % 2 else +1


def pairs(weights: Sequence[Fraction | int]) -> tuple[fr.Perturbation, fr.LabeledDistribution]:
    X = fr.line(2 * len(weights))
    U = fr.Perturbation(lambda x: {x, x | 1}, space=X)
    D = fr.Distribution.from_weights(X, {2 * i: weight for i, weight in enumerate(weights)})
    return U, D.labeled(fr.Classifier(X, label))


def layers(beta: Fraction, error: Fraction, T: int) -> list[Fraction]:
    """Weights on which `stingy` covers exactly β and errs on exactly `error`, for T rounds."""
    shares = (error, beta - error)
    return [share * (1 - beta) ** t for t in range(T) for share in shares] + [(1 - beta) ** T]


def stingy(beta: Fraction, error: Fraction, failure: Fraction = Fraction(0)) -> Learner:
    """A (β, error, failure)-barely robust learner on `pairs`, which does no more than it must.

    It is robust on the first examples of its data until they weigh β, and wrong on as many of
    those as it may be. When it fails, it is robustly wrong everywhere.
    """

    def learner(data: fr.Data, rng: fr.Chance) -> fr.Classifier:
        if failure and rng.coin(failure):
            return fr.Classifier(data.space, lambda x: -label(x))
        answers = [label(x) * (-1) ** x for x in data.space]
        robust = wrong = Fraction(0)
        for x, y in sorted(set(data)):
            mass = data.mass([x])
            if robust >= beta:
                answers[x : x + 2] = y, -y
            elif wrong + mass <= error:
                answers[x : x + 2], wrong = (-y, -y), wrong + mass
            else:
                answers[x : x + 2] = y, y
            robust += mass
        return fr.Classifier(data.space, answers)

    return learner
