"""Numbers as users type them, read exactly; and the fractions that we give back."""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any, SupportsFloat, TypeAlias

import numpy as np

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, leading_digits

Number: TypeAlias = SupportsFloat | str
"""An int, a float, a `Fraction`, a `Decimal`, a numpy scalar, or text such as "1/3"."""

LONG = 1 << 3000  # about 900 digits; Python refuses to print more than 4,300
_MAX_EXPONENT = 10**5  # "1e999999999" would fill the memory
LARGEST: dict[type, int] = {np.float16: 10, np.float32: 10**3, np.float64: 10**6, float: 10**6}
"""The denominators that a float may stand for. Among larger ones, many would round to one float."""


def operand(value: object) -> Fraction | int | None:
    """What a number stands for beside a `Mass`. None for inf, nan, and anything but a number."""
    if isinstance(value, float | np.floating):
        return _read_float(value) if math.isfinite(value) else None
    return int(value) if isinstance(value, int | np.integer | np.bool_) else None


def _exactly(name: str, compares: bool = False) -> Callable[[Any, Any], Any]:
    """Fraction's method of this name, with floats read exactly and a `Mass` for an answer."""
    inherited, on_integers = getattr(Fraction, name), getattr(int, name)
    orders = compares and name != "__eq__"  # which needs no products

    def method(self: Any, other: Any) -> Any:
        if type(other) not in _EXACT:
            if isinstance(other, Fraction):  # such as the solver's numbers, which have their own
                return NotImplemented
            if type(other) is np.ndarray:
                each = np.fromiter((method(self, x) for x in other.flat), object, other.size)
                if any(entry is NotImplemented for entry in each):
                    return NotImplemented
                return each.astype(bool if compares else object).reshape(other.shape)
            number = operand(other)
            if number is None and compares and isinstance(other, str):
                with suppress(InvalidInputError):
                    number = fraction(other, "text")
            if number is not None:
                other = number
            elif isinstance(other, np.floating):
                other = float(other)
        if orders and type(other) in _EXACT:
            mine, theirs = self._numerator * other.denominator, other.numerator * self._denominator
            return on_integers(mine, theirs)
        return _kept(inherited(self, other))

    return method


def _kept(result: Any) -> Any:
    """A result that Fraction has just made, turned into a `Mass` in place."""
    if type(result) is Fraction:
        result.__class__ = Mass
    return tuple(map(_kept, result)) if type(result) is tuple else result


def _closed(name: str) -> Callable[..., Any]:
    inherited = getattr(Fraction, name)
    return lambda *arguments, **options: _kept(inherited(*arguments, **options))


class Mass(Fraction):
    """The `Fraction` that masses, risks and probabilities come as. It reads floats as typed.

    Arithmetic gives another `Mass`. One with thousands of digits prints approximately. It hashes
    as a `Fraction`, so a set or a dict of floats does not find it: use a list.

    >>> third = fr.uniform(fr.line(3))(0)
    >>> third == 1 / 3, third + 0.1, third <= "1/3", f"{third:.1%}"
    (True, Fraction(13, 30), True, '33.3%')
    """

    __slots__ = ()
    __array_priority__ = 1  # or numpy would widen its float32 0.1 before we saw it
    _numerator: int
    _denominator: int

    def _is_long(self) -> bool:
        return self.denominator >= LONG or not -LONG < self.numerator < LONG

    def __str__(self) -> str:
        return f"{self:.12g}" if self._is_long() else super().__str__()

    def __repr__(self) -> str:
        return str(self) if self._is_long() else f"Fraction({self.numerator}, {self.denominator})"

    def __format__(self, spec: str) -> str:
        if not spec.endswith(tuple("eEfFgG%")):
            return format(str(self), spec)
        if (
            self._is_long()
            or abs(self.numerator.bit_length() - self.denominator.bit_length()) > 999
        ):
            return "≈" + format(leading_digits(self.numerator, self.denominator), spec)
        return format(Fraction(self) if sys.version_info >= (3, 12) else float(self), spec)

    def __rpow__(self, base: Any, modulo: None = None) -> Any:
        number = base if type(base) in _EXACT else operand(base)
        return base ** float(self) if number is None else Mass(number) ** self

    def __ne__(self, other: object) -> Any:
        same = self.__eq__(other)
        return same if same is NotImplemented else same ^ True

    __hash__ = Fraction.__hash__


_EXACT = frozenset({int, Fraction, Mass})
for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "divmod"):
    setattr(Mass, f"__{_name}__", _exactly(f"__{_name}__"))
    setattr(Mass, f"__r{_name}__", _exactly(f"__r{_name}__"))
for _name in ("__eq__", "__lt__", "__le__", "__gt__", "__ge__"):
    setattr(Mass, _name, _exactly(_name, compares=True))
for _name in ("__neg__", "__pos__", "__abs__", "__round__", "limit_denominator"):
    setattr(Mass, _name, _closed(_name))
Mass.__pow__ = _exactly("__pow__")  # type: ignore[method-assign]


def printable(value: Fraction) -> Fraction:
    """The same number as a `Mass`."""
    return value if type(value) is Mass else Mass(value)


def ratio(part: int, total: int) -> Fraction:
    """The probability `part / total`."""
    if type(part) is not int or type(total) is not int or total < 1:  # the solver's are symbolic
        return Mass(1) * part / total
    # As `Mass(part, total)`, in a third of the time.
    mass = object.__new__(Mass)
    common = math.gcd(part, total)
    mass._numerator, mass._denominator = part // common, total // common
    return mass


def fraction(value: object, name: str) -> Fraction:
    """`value` as an exact number. `name` says what it is, for the error.

    A float means the fraction with a denominator up to 10⁶ that rounds to it, or else the decimal
    that it prints as. A power of 2 such as `0.5**30`, or a small multiple of one, means itself.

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
    if type(value) is Fraction or type(value) is Mass:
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


@lru_cache(maxsize=256, typed=True)
def _read_float(value: float | np.floating[Any]) -> Fraction:
    largest = LARGEST.get(type(value), LARGEST[float])
    if isinstance(value, float) and abs(value) > 1e-300 and has_few_bits(math.frexp(value)[0]):
        return Fraction(value)  # as in 0.5**30, which prints rounded
    printed = Fraction(Decimal(str(value)))
    if printed.denominator <= largest:
        return printed
    near = Fraction(*value.as_integer_ratio()).limit_denominator(largest)
    return near if type(value)(float(near)) == value else printed


def has_few_bits(mantissa: Any) -> Any:
    """Whether at most 16 binary digits count. Rounding leaves so few once in 10¹¹ times."""
    return mantissa * 2**16 % 1 == 0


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
