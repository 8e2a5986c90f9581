"""The papers' explicit bounds, rounded exactly: no float decides."""

import math
from fractions import Fraction

from finite_robust.errors import TooLargeError
from finite_robust.exact import Number, rate

__all__ = ["roboost_rounds"]

_MAX_PRECISION = 2**16


def roboost_rounds(*, beta: Number, epsilon: Number) -> int:
    """T = ⌈ln(2/ε)/β⌉, the number of rounds in Theorem 1 of BMSZ22.

    >>> fr.bounds.roboost_rounds(beta="1/2", epsilon="1/10")
    6
    """
    return _ceil_log(2 / rate(epsilon, "epsilon"), times=1 / rate(beta, "beta", one=True))


def _ceil_log(x: Fraction, times: Fraction) -> int:
    """⌈times · ln x⌉ for x > 1. The product is irrational, so some precision decides."""
    from mpmath import libmp

    def end(precision: int, rounding: str) -> int:
        near = libmp.from_rational(x.numerator, x.denominator, precision, rounding)
        top, bottom = libmp.to_rational(libmp.mpf_log(near, precision, rounding))
        return math.ceil(times * Fraction(int(top), int(bottom)))

    precision = 64
    while precision <= _MAX_PRECISION:
        low = end(precision, libmp.round_floor)
        if low == end(precision, libmp.round_ceiling):
            return low
        precision *= 2
    raise TooLargeError(f"{_MAX_PRECISION} bits of precision do not decide this bound")
