"""The ways to count robust accuracy, and each of them in ℝᵈ."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import finite_robust as fr
from proofs_check.experiments.adversary import Cascade, decide
from proofs_check.experiments.datasets import Examples
from proofs_check.experiments.linear import Linear


class Scores(NamedTuple):
    """Shares of one test set."""

    one_svm: Fraction
    """The first stage alone is right on the whole ball."""
    some_stage: Fraction
    """Some stage alone is. Choosing that stage takes the label, so no classifier need attain it."""
    cascade: Fraction
    """The cascade is right on the whole ball, where ⊥ is an error."""
    forced: Fraction
    """The same, if the last stage answers wherever it is asked."""
    best: Fraction
    """The most that any classifier attains on this test set."""


def best_possible(test: Examples, gamma: Fraction) -> Fraction:
    S = fr.Sample(fr.point_cloud(test.rows), enumerate(test.labels.tolist()))
    U = fr.ambient_conflicts(S, gamma, "l2")
    return 1 - fr.robust_risk(fr.robust_bayes_classifier(U, S), U, S)


def score_stages(
    stages: Sequence[Linear], gamma: Fraction, test: Examples, best: Fraction
) -> tuple[Scores, Counter[str]]:
    """The scores, and how often the solver gave each outcome. An undecided point is not safe."""
    right = [[h.answer(x, gamma) == y for h in stages] for x, y in test.exact]
    cascades = (Cascade(tuple(stages), gamma, forced) for forced in (False, True))
    plain, forced = (Counter[str](decide(c, x, y).outcome for x, y in test.exact) for c in cascades)
    counts = sum(row[0] for row in right), sum(map(any, right)), plain["safe"], forced["safe"]
    return Scores._make([*(Fraction(count, len(test)) for count in counts), best]), plain + forced
