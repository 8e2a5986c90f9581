"""Of the inequalities that a claim returned, those that came nearest to failing."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, NamedTuple

from finite_robust.bounds.reals import ExactReal
from finite_robust.checking.assertions import AtMost

_Ratio = tuple[Any, Any]
"""A numerator and a denominator that is not negative. Integers are far faster than fractions."""


class Extreme(NamedTuple):
    inequality: AtMost
    values: tuple[Any, ...]


class Records:
    def __init__(self) -> None:
        self.tightest: Extreme | None = None
        """The least rhs − lhs."""
        self.nearest: Extreme | None = None
        """The greatest lhs / rhs, where rhs is positive."""
        self.broken = 0
        """How often a record has been broken."""
        self._bound: _Ratio = (1, 0)
        self._gap: _Ratio = (1, 0)
        self._share: _Ratio = (-1, 0)

    @property
    def least_bound(self) -> Fraction | None:
        """The least rhs. An irrational one is rounded up, so it is still a bound."""
        top, bottom = self._bound
        if type(top) is ExactReal:
            return Fraction(math.ceil(top * 2**64), 2**64)
        return Fraction(top, bottom) if bottom else None

    def note(self, inequality: AtMost, values: tuple[Any, ...]) -> bool:
        """Whether it holds."""
        (left, under_left), (right, under_right) = _ratio(inequality.lhs), _ratio(inequality.rhs)
        share = left * under_right, right * under_left
        gap = share[1] - share[0], under_left * under_right
        if right * self._bound[1] < self._bound[0] * under_right:
            self._bound = right, under_right
            self.broken += 1
        closer = self._gap[0] * gap[1] - gap[0] * self._gap[1]
        # Among equally tight ones, 1/2 ≤ 1/2 says more than 0 ≤ 0.
        if closer > 0 or (closer == 0 and under_left > 1 and self._is_whole()):
            self._gap, self.tightest = gap, Extreme(inequality, values)
            self.broken += 1
        if right > 0 and share[0] * self._share[1] > self._share[0] * share[1]:
            self._share, self.nearest = share, Extreme(inequality, values)
            self.broken += 1
        return bool(gap[0] >= 0)

    def _is_whole(self) -> bool:
        return bool(self.tightest and getattr(self.tightest.inequality.lhs, "denominator", 0) == 1)


def _ratio(side: Any) -> _Ratio:
    return (side, 1) if type(side) is ExactReal else side.as_integer_ratio()
