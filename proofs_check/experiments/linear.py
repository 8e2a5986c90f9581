"""Linear predictors whose answers are exact. Each float stands for the binary fraction it is."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


class Vector:
    """Floats, with an inner product that does not round.

    >>> Vector([1e20, 0.5, -1e20]) @ Vector([1, 1, 1])
    Fraction(1, 2)
    """

    def __init__(self, floats: ArrayLike) -> None:
        self.floats: Array = np.array(floats, np.float64)
        if not np.isfinite(self.floats).all():
            raise ValueError(f"coordinates must be finite, not {self.floats}")
        mantissas, exponents = np.frexp(self.floats)
        least = int(exponents.min(initial=0))
        whole = np.ldexp(mantissas, 53).astype(np.int64)
        self._numerators = whole.astype(object) << (exponents - least).astype(object)
        self._shift = 53 - least

    def __matmul__(self, other: Vector) -> Fraction:
        return Fraction(self._numerators @ other._numerators, 1 << (self._shift + other._shift))

    @cached_property
    def squared_norm(self) -> Fraction:
        return self @ self

    @cached_property
    def norm_between(self) -> tuple[Fraction, Fraction]:
        """Fractions just below and above the norm, which is irrational as a rule."""
        top, bottom = self.squared_norm.numerator << 128, self.squared_norm.denominator
        root = math.isqrt(top * bottom)
        return Fraction(root, bottom << 64), Fraction(root + bool(top), bottom << 64)


@dataclass(frozen=True)
class Linear:
    """h(z) = sign(⟨w, z⟩ + b). A zero score is ⊥, and so an error for both labels."""

    w: Vector
    b: float

    def score(self, z: Vector) -> Fraction:
        return self.w @ z + Fraction(self.b)

    def answer(self, z: Vector, radius: Fraction) -> int:
        """G_h(z): the label that h gives to the whole closed ball around z, or 0 for ⊥.

        >>> h = Linear(Vector([3, 4]), -5)
        >>> [h.answer(Vector([0, 0]), Fraction(radius)) for radius in ("0.99", "1")]
        [-1, 0]
        """
        score = self.score(z)
        if score * score <= radius * radius * self.w.squared_norm:
            return 0
        return 1 if score > 0 else -1

    def rounded_scores(self, rows: Array) -> Array:
        """In floats: for training and drawing, and for no verdict."""
        scores: Array = rows @ self.w.floats + self.b
        return scores
