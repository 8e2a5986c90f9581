"""Whole-number steps that the bounds share."""

from collections.abc import Callable
from fractions import Fraction

from finite_robust.errors import TooLargeError
from finite_robust.exact import printable
from finite_robust.formatting.text import magnitude

_MAX_BITS = 2**20
"""Past this, one sum of two fractions takes seconds."""


def require_short(bits: int) -> None:
    if bits > _MAX_BITS:
        raise TooLargeError(
            f"this bound needs a number of {magnitude(bits)} bits, "
            f"and the limit is {magnitude(_MAX_BITS)}"
        )


def power(base: Fraction, exponent: int) -> Fraction:
    """A power of a number from 0 to 1, unless it is too long to write down."""
    require_short((base.denominator - 1).bit_length() * exponent)
    return printable(base**exponent)


def some_streak(p: Fraction, length: int, chances: int) -> Fraction:
    """The probability that, in some of the chances, `length` draws all miss an event of mass p."""
    return 1 - power(1 - power(1 - p, length), chances)


def least(holds: Callable[[int], bool]) -> int:
    """The least n ≥ 0 with a property that, once true, stays true."""
    low, high = -1, 1
    while not holds(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
