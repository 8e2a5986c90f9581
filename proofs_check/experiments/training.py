"""The black-box learner, and RoBoost in ℝᵈ with margins for robust regions."""

from fractions import Fraction

import numpy as np

from proofs_check.experiments.datasets import Examples
from proofs_check.experiments.linear import Linear, Vector


def fit_svm(examples: Examples, C: float) -> Linear:
    """scikit-learn's LinearSVC. It refuses a single label, for which this returns the constant."""
    from sklearn.svm import LinearSVC

    if len(set(examples.labels)) == 1:
        return Linear(Vector(np.zeros_like(examples.rows[0])), float(examples.labels[0]))
    # The primal solver draws no random numbers, and converges where the dual one is slow to.
    svm = LinearSVC(C=C, dual=False).fit(examples.rows, examples.labels)
    return Linear(Vector(svm.coef_[0]), float(svm.intercept_[0]))


def boost(examples: Examples, gamma: Fraction, C: float, rounds: int) -> tuple[Linear, ...]:
    """Algorithm 1. A point is in Rob_V(h) if its margin, to either side, is more than 2γ."""
    stages: list[Linear] = []
    while len(examples) and len(stages) < rounds:
        h = fit_svm(examples, C)
        stages.append(h)
        band = 2 * float(gamma) * np.linalg.norm(h.w.floats)
        examples = examples[abs(h.rounded_scores(examples.rows)) <= band]
    return tuple(stages)
