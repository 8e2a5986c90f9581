"""Numbers as users type them, read exactly; and the fractions that we give back."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any, SupportsFloat, TypeAlias

import numpy as np
from numpy.typing import NDArray

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, leading_digits
from finite_robust.size_limits import within

Number: TypeAlias = SupportsFloat | str
"""An int, a float, a `Fraction`, a `Decimal`, a numpy scalar, or text such as "1/3"."""

_LONG = 1 << 3000  # about 900 digits; Python refuses to print more than 4,300
_MAX_EXPONENT = 10**5  # "1e999999999" would fill the memory
_LARGEST: dict[type, int] = {np.float16: 10, np.float32: 10**3, np.float64: 10**6, float: 10**6}
"""The denominators that a float may stand for. Among larger ones, many would round to one float."""
_FEW = 48
"""Up to here a Python loop beats numpy."""
_Known: TypeAlias = dict[tuple[type, Any], tuple[int, int]]
"""The numerator and denominator of each value that has been read, by its type and itself."""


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
        return self.denominator >= _LONG or not -_LONG < self.numerator < _LONG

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
    largest = _LARGEST.get(type(value), _LARGEST[float])
    if isinstance(value, float) and abs(value) > 1e-300 and _has_few_bits(math.frexp(value)[0]):
        return Fraction(value)  # as in 0.5**30, which prints rounded
    printed = Fraction(Decimal(str(value)))
    if printed.denominator <= largest:
        return printed
    near = Fraction(*value.as_integer_ratio()).limit_denominator(largest)
    return near if type(value)(float(near)) == value else printed


def _has_few_bits(mantissa: Any) -> Any:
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


def over_common_denominator(values: Iterable[Fraction]) -> tuple[list[int], int]:
    """The numerators, and the least denominator that they can share."""
    pairs = [value.as_integer_ratio() for value in values]
    return _scaled(pairs, len(pairs))


def _scaled(ratios: Iterable[tuple[int, int]], count: int) -> tuple[list[int], int]:
    """It gives up as soon as the numbers read so far show that all of them will not fit."""
    common, pairs, bottoms = 1, [], set()
    for pair in ratios:
        pairs.append(pair)
        if pair[1] in bottoms:
            continue
        bottoms.add(pair[1])
        common = math.lcm(common, pair[1])
        if common >= _LONG:  # 1/k for each k up to a million would fill 180 GB
            what = f"over one denominator, {count:,} numbers × their binary digits are at least"
            advice = "Round them to whole numbers first, as in np.rint(w * 10**9).astype(int)."
            within("entries", common.bit_length() * count, what, advice)
    factors = {bottom: common // bottom for bottom in bottoms}
    return [top * factors[bottom] for top, bottom in pairs], common


def read_numbers(keys: Iterable[Any], values: Iterable[Any], normalized: bool) -> list[int]:
    """Whole numbers in the proportions of `values`. If `normalized`, these must sum to 1."""
    listed = list(values)
    kinds = set(map(type, listed))
    if kinds == {int} and min(listed) >= 0:
        numerators, common = listed, 1
    else:
        known = _decimals(listed) if len(listed) > _FEW and len(kinds) == 1 else {}
        noun = "mass" if normalized else "weight"
        ratios = _ratios(zip(keys, listed, strict=False), known, noun)
        numerators, common = _scaled(ratios, len(listed))
    total = sum(numerators)
    if normalized and total != common:
        raise InvalidInputError(
            f"the masses sum to {printable(Fraction(total, common))}, not 1. Give exact ones such "
            'as "1/3", or use from_weights to scale them'
        )
    if not total:
        raise InvalidInputError("the weights are all 0: at least one must be positive")
    return numerators


def _ratios(
    items: Iterable[tuple[Any, Any]], known: _Known, noun: str
) -> Iterator[tuple[int, int]]:
    for key, value in items:
        slow = isinstance(value, float | str | np.floating)  # to read, and often repeated
        pair = known.get((type(value), value)) if slow else None
        if pair is None:
            try:
                number = fraction(value, f"the {noun}")
            except InvalidInputError as error:
                raise InvalidInputError(f"at {brief(key)}, {error}") from None
            pair = number.as_integer_ratio()
            if pair[0] < 0:
                raise InvalidInputError(
                    f"the {noun} of {brief(key)} must be at least 0, not {number}"
                )
            if slow:
                known[type(value), value] = pair
        yield pair


def _decimals(values: list[Any]) -> _Known:
    """Of values of one type, the positive floats that surely mean the decimal they print as."""
    kind = type(values[0])
    if kind not in _LARGEST:
        return {}
    floats = np.array(values, kind)
    floats = np.unique(floats[(floats > 0) & (floats < 2**15)])
    floats = floats[~_has_few_bits(np.frexp(floats.astype(np.float64))[0])]
    plain = floats[_are_far_from_fractions(floats, _LARGEST[kind])]
    typed = plain if kind in (np.float16, np.float32) else plain.tolist()
    return {(kind, value): Decimal(str(value)).as_integer_ratio() for value in typed}


def _are_far_from_fractions(floats: NDArray[Any], largest: int) -> NDArray[np.bool_]:
    """True only where no p/q with q ≤ `largest` rounds to the float x.

    If one does, |qx − p| is below `largest` times the spacing at x. The least |qx − p| is the
    remainder of Euclid's algorithm at the last such convergent, and x is cut to 62 binary places.
    """
    rest = np.ldexp(floats.astype(np.float64) % 1, 62).astype(np.int64)
    before, q, q_before = np.full_like(rest, 2**62), np.ones_like(rest), np.zeros_like(rest)
    going = np.flatnonzero(rest)
    while len(going):
        quotient, remainder = np.divmod(before[going], rest[going])
        following = np.minimum(quotient, largest + 1) * q[going] + q_before[going]
        fits = following <= largest
        going = going[fits]
        before[going], rest[going] = rest[going], remainder[fits]
        q_before[going], q[going] = q[going], following[fits]
        going = going[rest[going] > 0]
    reach = largest * (np.ldexp(np.spacing(floats).astype(np.float64), 62) + 2)
    return np.asarray(rest > reach)
