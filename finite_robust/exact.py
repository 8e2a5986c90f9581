"""Numbers as users type them, read exactly; and fractions that always print."""

import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any, SupportsFloat, TypeAlias

import numpy as np

from finite_robust.errors import InvalidInputError
from finite_robust.text import brief, leading_digits

Number: TypeAlias = SupportsFloat | str
"""An int, a float, a `Fraction`, a `Decimal`, a numpy scalar, or text such as "1/3"."""

_LONG = 1 << 3000  # about 900 digits; Python refuses to print more than 4,300
_MAX_EXPONENT = 10**5  # "1e999999999" would fill the memory


class LongFraction(Fraction):
    """A fraction with too many digits to read. It stays exact, and prints approximately."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"≈{leading_digits(self.numerator, self.denominator):.12g}"

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        # From Python 3.13 on, Fraction's own method spells out every digit even for f"{p}".
        if spec.endswith(tuple("eEfFgG%")):
            return "≈" + format(leading_digits(self.numerator, self.denominator), spec)
        return format(str(self), spec)


def printable(value: Fraction) -> Fraction:
    """The same number, as a `LongFraction` if it needs to be one."""
    short = value.denominator < _LONG and -_LONG < value.numerator < _LONG
    return value if short else LongFraction(value)


def _staying_printable(operation: Callable[..., Any]) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        result = operation(*operands)
        return printable(result) if isinstance(result, Fraction) else result

    return method


for _name in "add radd sub rsub mul rmul truediv rtruediv mod pow neg pos abs".split():  # noqa: SIM905
    setattr(LongFraction, f"__{_name}__", _staying_printable(getattr(Fraction, f"__{_name}__")))


def ratio(part: int, total: int) -> Fraction:
    """The probability `part / total`."""
    if type(part) is not int or type(total) is not int:  # the solver's weights are symbolic
        return Fraction(1) * part / total
    return Fraction(part, total) if total < _LONG else printable(Fraction(part, total))


def fraction(value: object, name: str) -> Fraction:
    """`value` as an exact number. `name` says what it is, for the error.

    A float means the fraction with a denominator up to 10⁶ that rounds to it, or else the decimal
    that it prints as.

    >>> [str(fraction(value, "a mass")) for value in (0.1, 1 / 3, "2/6", "25%")]
    ['1/10', '1/3', '1/3', '1/4']
    """
    try:
        return printable(_read(value))
    except (ArithmeticError, TypeError, ValueError):
        raise InvalidInputError(
            f'{name} must be a finite number such as 2, 0.25 or "1/3", not {brief(value)}'
        ) from None


def _read(value: object) -> Fraction:
    if type(value) is Fraction:
        return value
    if isinstance(value, int | np.bool_):
        return Fraction(int(value))
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, float | np.floating):
        return _read_float(value)
    if isinstance(value, str):
        text = value.strip().replace("−", "-")
        if text.endswith("%"):
            return _read(Decimal(text[:-1])) / 100
        top, slash, bottom = text.partition("/")
        return _read(Decimal(top)) / (_read(Decimal(bottom)) if slash else 1)
    if isinstance(value, Decimal) and abs(value.adjusted()) <= _MAX_EXPONENT:
        return Fraction(value)
    raise TypeError


def _read_float(value: float | np.floating[Any]) -> Fraction:
    # Among larger denominators, many fractions would round to one narrow float.
    largest = {np.float16: 10, np.float32: 10**3}.get(type(value), 10**6)
    printed = Fraction(Decimal(str(value)))
    if printed.denominator <= largest:
        return printed
    near = Fraction(*value.as_integer_ratio()).limit_denominator(largest)
    return near if type(value)(float(near)) == value else printed


def whole(value: object, name: str, least: int = 0) -> int:
    """`value` as a whole number of at least `least`."""
    if type(value) is int and value >= least:
        return value
    number = fraction(value, name)
    if number.denominator != 1 or number < least or isinstance(value, bool | np.bool_):
        raise InvalidInputError(
            f"{name} must be a whole number of at least {least}, not {brief(value)}"
        )
    return number.numerator


def rate(value: object, name: str, *, zero: bool = False, one: bool = False) -> Fraction:
    """`value` as a number between 0 and 1. `zero` and `one` allow the ends."""
    number = fraction(value, name)
    if not (0 < number < 1 or (zero and number == 0) or (one and number == 1)):
        interval = f"{'[' if zero else '('}0, 1{']' if one else ')'}"
        raise InvalidInputError(f"{name} must lie in {interval}, not {number}")
    return number


def duration(seconds: object) -> float:
    """A `seconds=` argument. None means no deadline."""
    if seconds is None or (isinstance(seconds, float) and seconds == math.inf):
        return math.inf
    if (value := fraction(seconds, "seconds")) < 0:
        raise InvalidInputError(f"seconds must be at least 0, not {value}")
    return float(min(value, Fraction(10**12)))


def over_common_denominator(values: Iterable[Fraction]) -> tuple[list[int], int]:
    """The numerators, and the least denominator that they can share."""
    pairs = [value.as_integer_ratio() for value in values]
    common = math.lcm(*{denominator for _, denominator in pairs})
    return [top * (common // bottom) for top, bottom in pairs], common


def read_numbers(keys: Iterable[Any], values: Iterable[Any], normalized: bool) -> list[int]:
    """Whole numbers in the proportions of `values`. If `normalized`, these must sum to 1."""
    noun = "mass" if normalized else "weight"
    exact = []
    known: dict[tuple[type, Any], Any] = {}
    for key, value in zip(keys, values, strict=False):
        number: Any = value if type(value) is int else None
        if isinstance(value, float | str | np.floating):  # slow to read, and often repeated
            number = known.get((type(value), value))
        if number is None:
            try:
                number = known[type(value), value] = fraction(value, f"the {noun}")
            except InvalidInputError as error:
                raise InvalidInputError(f"at {brief(key)}, {error}") from None
        if number.numerator < 0:
            negative = printable(Fraction(number))
            raise InvalidInputError(
                f"the {noun} of {brief(key)} must be at least 0, not {negative}"
            )
        exact.append(number)
    numerators, common = over_common_denominator(exact)
    total = sum(numerators)
    if normalized and total != common:
        raise InvalidInputError(
            f"the masses sum to {printable(Fraction(total, common))}, not 1. Give exact ones such "
            'as "1/3", or use from_weights to scale them'
        )
    if not total:
        raise InvalidInputError("the weights are all 0: at least one must be positive")
    return numerators
