"""Sums of logarithms in whole numbers, which is how ln 8 = 3 ln 2 is decided.

The logarithms of pairwise coprime numbers have no rational relation, and such a basis is found by
greatest common divisors, with no factoring.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import gcd


def coprime_basis(values: Iterable[Fraction]) -> list[int]:
    """Pairwise coprime numbers above 1, of whose powers each positive value is a product."""
    basis: list[int] = []
    pending = [term for value in values for term in value.as_integer_ratio()]
    while pending:
        number = pending.pop()
        sharing = next((known for known in basis if gcd(known, number) > 1), None)
        if sharing is not None:
            basis.remove(sharing)
            common = gcd(sharing, number)
            pending += [common, _divide_out(sharing, common)[1], _divide_out(number, common)[1]]
        elif number > 1:
            basis.append(number)
    return basis


def exponent(value: Fraction, factor: int) -> int:
    """The power of a member of the basis in the value."""
    return _divide_out(value.numerator, factor)[0] - _divide_out(value.denominator, factor)[0]


def _divide_out(number: int, factor: int) -> tuple[int, int]:
    """How often the factor divides the number, and what is left."""
    if number % factor:
        return 0, number
    pairs, rest = _divide_out(number // factor, factor * factor)
    return (2 * pairs + 1, rest) if rest % factor else (2 * pairs + 2, rest // factor)
