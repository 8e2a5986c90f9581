"""Section 6: for a linear predictor and an ℓ₂ ball, the robust loss is the margin loss.

The left side is a search of the ball, by the library. A grid loses nothing against ℝᵈ here: if w
and x are whole, the point of the hyperplane nearest to x is x − ⟨w,x⟩w/‖w‖², which lies on the grid
of step 1/‖w‖². So the real ball holds an error exactly if its part of that grid does.
"""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Annotated

import numpy as np

import finite_robust as fr
from proofs_check.statement import Part, holds

Whole = tuple[int, ...]

_WEIGHTS = [
    *product(range(-2, 3)),
    *product(range(-2, 3), repeat=2),
    *[(3, 4), (-1, 3), (0, 0, 1), (1, 0, -1), (1, -1, 1)],
]
Weights = Annotated[Whole, _WEIGHTS]
# Squares, so that an irrational γ can touch the hyperplane too.
SquaredRadius = Annotated[Fraction, [Fraction(k) for k in ("0", "1/5", "1/2", "1", "2", "4")]]

_REACH = 2
"""No coordinate of an example is larger, and no radius."""


def _dot(a: Whole, b: Whole) -> int:
    return sum(p * q for p, q in zip(a, b, strict=True))


def _examples(w: Whole) -> list[tuple[Whole, int]]:
    return list(product(product(range(-_REACH, _REACH + 1), repeat=len(w)), (-1, +1)))


@lru_cache(maxsize=1)
def _sign_on_grid(w: Whole, steps: int) -> fr.Classifier:
    """sign⟨w,·⟩ on a grid with `steps` cells to the unit, centered on the origin. 0 is ⊥."""
    center = 2 * _REACH * steps
    shape = (2 * center + 1,) * len(w)
    X, scores = fr.grid(*shape), w @ (np.indices(shape).reshape(len(w), -1) - center)
    return fr.Classifier.from_regions({-1: fr.Region(X, scores < 0), +1: fr.Region(X, scores > 0)})


def _attacked(w: Whole, gamma_squared: Fraction) -> list[bool]:
    steps = max(_dot(w, w), 1)
    h = _sign_on_grid(w, steps)
    U = fr.ball(h.space, math.sqrt(math.floor(gamma_squared * steps**2)), "l2")
    errors = {y: U.diamond(~h.region(y)) for y in (-1, +1)}
    return [tuple(steps * (a + 2 * _REACH) for a in x) in errors[y] for x, y in _examples(w)]


def _margin_losses(w: Whole, squared_bound: Fraction, *, strict: bool = False) -> list[bool]:
    """Whether y⟨w,x⟩ is at most the bound, by comparing signed squares."""
    scores = (y * _dot(w, x) for x, y in _examples(w))
    squares = (score * abs(score) for score in scores)
    return [square < squared_bound if strict else square <= squared_bound for square in squares]


@fr.claim
def robust_loss_is_margin_loss(w: Weights, gamma_squared: SquaredRadius) -> bool:
    """A search of the ball agrees with the margin, in up to three dimensions."""
    return _attacked(w, gamma_squared) == _margin_losses(w, gamma_squared * _dot(w, w))


@fr.claim
def a_margin_of_gamma_is_safe(w: Weights, gamma_squared: SquaredRadius) -> bool:
    fr.assume(any(w) and gamma_squared > 0, "w and γ are not zero")
    losses = _margin_losses(w, gamma_squared * _dot(w, w), strict=True)
    return _attacked(w, gamma_squared) == losses


STATEMENTS = (
    holds(
        "bmsz22/margin-loss",
        "For linear predictors and ℓ₂ balls, robust loss is margin loss.",
        Part(robust_loss_is_margin_loss, broken=a_margin_of_gamma_is_safe),
        formally="For a closed ball of radius $γ$, the robust loss at $(x, y)$ is "
        "$1[y⟨w,x⟩ ≤ γ‖w‖_2]$, with a zero score counted as an error.",
    ),
)
