"""Moves a real number, or some mass, to just where one of the claim's comparisons turns.

Two runs a small step apart show how fast each comparison's sides approach each other. That is how
the search meets a premise such as `risk == 2/7`, or a range of width 1/1000.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import gcd, isfinite
from random import Random

from finite_robust.checking.drafts.draft import Draft
from finite_robust.checking.drafts.masses import Masses
from finite_robust.checking.drafts.part import Impossible, Part, Real
from finite_robust.checking.random.gauge import Comparison
from finite_robust.checking.random.readings import NUMBERS
from finite_robust.core.data import Sample

STEP = Fraction(1, 2**20)
_FINEST = 10**4
"""The largest denominator of a number, and the largest total of a distribution's weights."""
_READ = 200

Direction = Callable[[Fraction], Draft]


def is_continuous(part: Part) -> bool:
    return isinstance(part, Real) or (isinstance(part, Masses) and part.kind is not Sample)


def direction(draft: Draft, rng: Random) -> Direction:
    """The draft as a function of t, for one of its numbers or distributions. At 0 it is itself."""
    leaves = [leaf for leaf in draft.leaves() if is_continuous(leaf[0])]
    [(part, put)] = rng.choices(leaves, [3 if isinstance(p, Real) else 1 for p, _ in leaves])
    if not isinstance(part, Masses):
        return lambda t: put(Real(part.value + t if t == STEP else _number(part.value + t)))
    (source, target), total = part.cells(rng), part.matrix.sum()
    from_all = source == target or rng.random() < 0.3

    def moved(t: Fraction) -> Draft:
        matrix = part.matrix * (t.denominator - t.numerator * from_all)
        matrix[source] -= 0 if from_all else t.numerator * total
        matrix[target] += t.numerator * total
        if matrix.min() < 0:
            raise Impossible("would have a negative mass")
        matrix //= gcd(*matrix.flat)
        if t != STEP and matrix.sum() > _FINEST:
            matrix = matrix * 2520 // matrix.sum()
        return put(part.having(matrix))

    return moved


def _number(value: Fraction) -> Fraction:
    if abs(value) > 1000:
        raise Impossible("would be too large")
    return value.limit_denominator(_FINEST)


def crossings(before: Sequence[Comparison], after: Sequence[Comparison]) -> list[Fraction]:
    """From the runs at 0 and at `STEP`: each t at which a comparison would turn, in their order."""
    found = []
    for (number, *old), (same, *new) in [*zip(before, after, strict=False)][-_READ:]:
        if number != same:
            break
        if all(type(side) in NUMBERS for side in (*old, *new)) and old != new:
            gap, next_gap = _difference(*old), _difference(*new)
            if gap != next_gap:
                found.append((STEP * gap / (gap - next_gap)).limit_denominator(_FINEST**2))
    return found


def _difference(left: float, right: float) -> Fraction:
    if isinstance(left, int | Fraction) and isinstance(right, int | Fraction):
        return Fraction(left - right)
    try:
        rough = float(left) - float(right)
    except OverflowError:
        rough = 0
    return Fraction(rough if isfinite(rough) else 0)


def aim(found: Sequence[Fraction], rng: Random, at_the_last: bool) -> Fraction:
    """A crossing, or a t on either side of it that stops short of the next one."""
    crossing = found[-1] if at_the_last else rng.choice(found)
    if rng.random() < 0.5:
        return crossing
    side = rng.choice([-1, 1, 1]) * (-1 if crossing < 0 else 1)
    room = min((gap for t in found if (gap := side * (t - crossing)) > 0), default=Fraction(1, 8))
    offset = room / rng.choice([2, 2, 8, 64])
    return (crossing + side * offset).limit_denominator(int(2 / offset) + 1)
