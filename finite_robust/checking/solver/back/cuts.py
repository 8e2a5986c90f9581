"""Guessing inequalities by linear programs. Floats only propose, and z3 then decides exactly."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Any, TypeAlias

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp

from finite_robust.checking.solver.back.polynomials import Polynomial, Row, plus

Vector: TypeAlias = Sequence[Fraction]
Cut: TypeAlias = list[int]

_SMALL = 3
_MOST_NODES = 2000


def dot(cut: Cut, vector: Vector) -> Fraction:
    return sum((c * v for c, v in zip(cut, vector, strict=True) if c), Fraction(0))


def _both_signs(vectors: Sequence[Vector], size: int) -> Any:
    """Each coefficient is a difference of two that are at least 0, whose sum is kept small."""
    rows = np.array([[float(each) for each in vector] for vector in vectors]).reshape(-1, size)
    rows /= np.maximum(abs(rows).max(axis=1, keepdims=True, initial=0), 1e-300)
    return np.hstack([rows, -rows])


def _whole(both: Any) -> Cut:
    half = len(both) // 2
    cut = both[:half] - both[half:]
    largest = abs(cut).max()
    if largest < 1e-9:
        return [0] * half
    unit = abs(cut[abs(cut) > 1e-7 * largest]).min()
    fractions = [Fraction(float(each / unit)).limit_denominator(50) for each in cut]
    common = lcm(*(each.denominator for each in fractions))
    return [int(each * common) for each in fractions]


def separating(point: Vector, vectors: Sequence[Vector], *, is_round: bool) -> Cut | None:
    """Small whole c with c · point < 0 ≤ c · v for all the vectors.

    If the cone `is_round`, ever finer cuts may each fail, so the coefficients are bounded.
    """

    def separates(cut: Cut) -> bool:
        return dot(cut, point) < 0 and all(dot(cut, vector) >= 0 for vector in vectors)

    size = len(point)
    outside, inside = _both_signs([point], size), -_both_signs(vectors, size)
    costs, limits = np.ones(2 * size), [-1.0] + [0.0] * len(vectors)
    solved = linprog(costs, A_ub=np.vstack([outside, inside]), b_ub=limits)
    if solved.x is None:
        return None
    cut = _whole(solved.x)
    if separates(cut) and (not is_round or max(map(abs, cut)) <= _SMALL):
        return cut
    for gap in 1e-2, 1e-5:
        rows = LinearConstraint(np.vstack([outside / gap, 1e3 * inside]), ub=limits)
        options: Any = {"node_limit": _MOST_NODES}
        whole, small_ones = costs.astype(int), Bounds(0, _SMALL)
        found = milp(costs, integrality=whole, bounds=small_ones, constraints=rows, options=options)
        if found.x is not None:
            rounded = np.rint(found.x).astype(int)
            small: Cut = (rounded[:size] - rounded[size:]).tolist()
            if separates(small):
                return small
    return None


def contradicting(
    rows: Sequence[Row], cones: Sequence[tuple[Sequence[Polynomial], Sequence[Vector]]]
) -> list[Cut] | None:
    """A cut for each cone that, with the rows, adds up to 0 > 0 (Motzkin's transposition theorem).

    A cone is given by its columns and the vectors in it. This rules out a whole linear branch.
    """
    columns = [(row.polynomial, 1e-2, row.sign == ">") for row in rows]
    columns += [(plus({}, row.polynomial, -1), 1e-2, False) for row in rows if row.sign == "="]
    columns.append(({(): Fraction(1)}, 0, True))
    starts = []
    for polynomials, _ in cones:
        starts.append(len(columns))
        columns += [(plus({}, each, sign), 1, False) for sign in (1, -1) for each in polynomials]
    monomials = {m: i for i, m in enumerate({m: None for p, _, _ in columns for m in p})}
    sums = np.zeros((len(monomials), len(columns)))
    for place, (polynomial, _, _) in enumerate(columns):
        for monomial, coefficient in polynomial.items():
            sums[monomials[monomial], place] = coefficient
    bounds = [-np.array([[float(is_strict) for _, _, is_strict in columns]])]
    for start, (polynomials, vectors) in zip(starts, cones, strict=True):
        bounds.append(np.zeros((len(vectors), len(columns))))
        bounds[-1][:, start : start + 2 * len(polynomials)] = -_both_signs(
            vectors, len(polynomials)
        )
    upper = np.vstack(bounds)
    limits = [-1.0] + [0.0] * (len(upper) - 1)
    solved = linprog([cost for _, cost, _ in columns], upper, limits, sums, np.zeros(len(sums)))
    if solved.x is None:
        return None
    spans = zip(starts, cones, strict=True)
    return [_whole(solved.x[start : start + 2 * len(cone[0])]) for start, cone in spans]
