"""Intervals that surely hold a real number. The precision is an argument, never global state."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from mpmath import libmp

from finite_robust.errors import TooLargeError

Interval: TypeAlias = tuple[Any, Any]
"""Its two ends, as mpmath's raw floats. Their exponents are unbounded, so nothing underflows."""

_MAX_PRECISION = 2**16
_MAX_EXPONENT = libmp.from_int(10**100)
_OPERATIONS = {
    "+": libmp.mpi_add,
    "·": libmp.mpi_mul,
    "/": libmp.mpi_div,
    "exp": libmp.mpi_exp,
    # The argument is known to be positive, though a coarse interval may not show it.
    "ln": lambda x, bits: libmp.mpi_log(libmp.mpi_abs(x), bits),
}


def precisions(question: object) -> Iterator[int]:
    """Ever more bits, and then a refusal that names the question."""
    bits = 64
    while bits <= _MAX_PRECISION:
        yield bits
        bits *= 2
    raise TooLargeError(
        f"{_MAX_PRECISION:,} bits of precision do not decide {question}: "
        "it is a tie, or needs more digits than that"
    )


def around(value: Fraction, bits: int) -> Interval:
    top, bottom = value.as_integer_ratio()
    low, high = (libmp.from_rational(top, bottom, bits, side) for side in "fc")
    return low, high


def apply(operation: str, *operands: Interval, bits: int) -> Interval:
    # The end nearer to 0 decides, since a coarse interval may be far too wide.
    if operation == "exp" and order(operands[0], (libmp.mpf_neg(_MAX_EXPONENT), _MAX_EXPONENT)):
        raise TooLargeError("the argument of exp must lie within ±10^100")
    result: Interval = _OPERATIONS[operation](*operands, bits)
    if operation not in ("ln", "exp"):
        return result
    # mpmath rounds these from an approximation, so an end may be off by its last bit.
    margin = tuple(libmp.from_man_exp((1 << bits) + step, -bits) for step in (-8, 8))
    return apply("·", result, margin, bits=bits)


def order(left: Interval, right: Interval) -> int:
    """−1 or 1 if all of `left` lies below or above `right`, and 0 if they meet."""
    return int(libmp.mpf_gt(left[0], right[1])) - int(libmp.mpf_lt(left[1], right[0]))


def floor(interval: Interval) -> int | None:
    """The floor that the whole interval shares, if any."""
    low, high = map(libmp.mpf_floor, interval)
    return int(libmp.to_int(low)) if low == high else None


def digits(interval: Interval, count: int) -> str | None:
    """The leading decimal digits that the whole interval shares, if any."""
    low, high = (libmp.to_str(end, count) for end in interval)
    return str(low) if low == high else None
