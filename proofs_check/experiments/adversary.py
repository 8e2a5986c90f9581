"""The exact ℓ₂ adversary against a cascade of linear predictors.

With mₜ(z) the margin of stage t toward the true label, the cascade errs at z exactly if some stage
has mₜ < −γ while all before it have m ≤ γ, or if no stage is right. That is a union of polyhedra,
one a stage, and an attack exists exactly if one of them is within γ of x. Floats solve for each
nearest point. Exact arithmetic then checks the attack, or the proof that there is none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import nnls

from proofs_check.experiments.linear import Array, Linear, Vector

_INWARD = 1e-9
"""Attacks are sought this far inside a polyhedron, so that rounding leaves them in it."""


@dataclass(frozen=True)
class Cascade:
    """CAS(h₁, …, h_T) in ℝᵈ, for the closed ℓ₂ ball of radius `gamma`."""

    stages: tuple[Linear, ...]
    gamma: Fraction
    forced: bool = False
    """Whether the last stage answers h_T(z), and not G_h_T(z)."""

    @cached_property
    def radii(self) -> list[Fraction]:
        """The margin up to which each stage abstains."""
        return [self.gamma] * (len(self.stages) - 1) + [Fraction(0) if self.forced else self.gamma]

    @cached_property
    def gram(self) -> list[list[Fraction]]:
        return [[g.w @ h.w for h in self.stages] for g in self.stages]

    def __call__(self, z: Vector) -> int:
        """The first answer, or 0 for ⊥."""
        answers = (h.answer(z, radius) for h, radius in zip(self.stages, self.radii, strict=True))
        return next(filter(None, answers), 0)


class Decision(NamedTuple):
    outcome: Literal["attacked", "safe", "undecided"]
    attack: Vector | None = None


class _Nearest(NamedTuple):
    distance: float
    move: Array
    multipliers: Array
    """The dual solution: a weight for the score of each stage."""


def decide(cascade: Cascade, x: Vector, y: int) -> Decision:
    """Whether some z within γ of x gets an answer other than y. ⊥ is such an answer.

    "attacked" and "safe" are proved. Where rounding defeats both proofs, as when the ball only
    touches an error, the outcome is "undecided".

    >>> cascade = Cascade((Linear(Vector([1, 0]), 0), Linear(Vector([0, 1]), 0)), Fraction(1))
    >>> decide(cascade, Vector([1.8, 1.8]), +1).outcome
    'safe'
    >>> decide(cascade, Vector([1.7, 1.7]), +1).attack.floats.round(6).tolist()
    [1.0, 1.0]
    """
    decision = Decision("safe")
    scores = [y * h.score(x) for h in cascade.stages]
    for limits in _polyhedra(cascade):
        nearest = _nearest(cascade, x, y, limits, _INWARD)
        if nearest.distance <= cascade.gamma:
            z = Vector(x.floats + nearest.move)
            if is_attack(cascade, x, y, z):
                return Decision("attacked", z)
        if not _rules_out(cascade, scores, limits, nearest.multipliers):
            decision = Decision("undecided")
    return decision


def is_attack(cascade: Cascade, x: Vector, y: int, z: Vector) -> bool:
    """By the definition, in exact arithmetic. It knows nothing of polyhedra."""
    return x.squared_norm - 2 * (x @ z) + z.squared_norm <= cascade.gamma**2 and cascade(z) != y


def distance_to_error(cascade: Cascade, x: Vector, y: int, inward: float) -> float:
    """In floats, the length of the least attack if every face is moved `inward`."""
    return min(_nearest(cascade, x, y, limits, inward).distance for limits in _polyhedra(cascade))


def _polyhedra(cascade: Cascade) -> Iterator[list[Fraction]]:
    """For each polyhedron, the largest margin that each of the first stages has in it."""
    radii = cascade.radii
    for t in range(len(radii) - 1):
        yield [*radii[:t], -radii[t]]
    yield radii


def _nearest(
    cascade: Cascade, x: Vector, y: int, limits: Sequence[Fraction], inward: float
) -> _Nearest:
    """Lawson and Hanson's reduction of a least-distance problem to nonnegative least squares."""
    stages = cascade.stages[: len(limits)]
    normals = y * np.array([h.w.floats for h in stages])
    norms = np.linalg.norm(normals, axis=1)
    scores = y * np.array([h.rounded_scores(x.floats) for h in stages])
    excess = scores - (np.array(limits, np.float64) - inward) * norms
    scale = np.where(norms > 0, norms, 1)  # a constant stage has w = 0
    matrix = np.vstack([-normals.T, excess]) / scale
    target = np.zeros(len(matrix))
    target[-1] = 1
    solution = nnls(matrix, target, maxiter=100 * len(limits))[0]
    residual = matrix @ solution - target
    # The last entry is −1/(1 + distance²), and 0 if the polyhedron is empty.
    if residual[-1] > -1e-12:
        return _Nearest(np.inf, np.zeros_like(x.floats), solution / scale)
    move = -residual[:-1] / residual[-1]
    return _Nearest(float(np.linalg.norm(move)), move, solution / scale)


def _rules_out(
    cascade: Cascade, scores: Sequence[Fraction], limits: Sequence[Fraction], multipliers: Array
) -> bool:
    """Whether the multipliers λ ≥ 0 prove that the ball misses the polyhedron.

    On the polyhedron Σ λₜ·scoreₜ is at most Σ λₜ·limitₜ‖wₜ‖. On the ball it is at least its value
    at x less γ‖Σ λₜwₜ‖, by Cauchy–Schwarz. Each norm is rounded so as to enlarge the polyhedron.
    """
    weights = {t: Fraction(weight) for t, weight in enumerate(multipliers) if weight > 0}
    gap = sum(
        weight * (scores[t] - max(limits[t] * norm for norm in cascade.stages[t].w.norm_between))
        for t, weight in weights.items()
    )
    square = sum(weights[s] * weights[t] * cascade.gram[s][t] for s in weights for t in weights)
    return gap > 0 and gap * gap > cascade.gamma**2 * square
