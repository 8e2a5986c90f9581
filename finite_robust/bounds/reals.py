"""Real numbers made with ln and exp, which compare and round with no float deciding."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, lru_cache, wraps
from numbers import Real
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from finite_robust.bounds.factors import coprime_basis, exponent
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Mass, Number, fraction, printable

if TYPE_CHECKING:
    from finite_robust.bounds.enclosures import Interval

Exact: TypeAlias = "Fraction | ExactReal"
_Atom: TypeAlias = tuple[Any, ...]
"""An operation and its exact operands, such as ("ln", 2). The empty one stands for 1."""
_Terms: TypeAlias = tuple[tuple[_Atom, Fraction], ...]

_SHOWN_FORMULA = 60
_ONE = Mass(1)


@cache
def _intervals() -> ModuleType:
    """mpmath is imported on first use."""
    from finite_robust.bounds import enclosures

    return enclosures


def exact(value: object, name: str) -> Exact:
    """`value` as a `Fraction`, unless it is an `ExactReal`."""
    return value if isinstance(value, ExactReal) else fraction(value, name)


def _arithmetic(operation: Callable[[Any, Any], Exact]) -> Callable[[ExactReal, Any], Exact]:
    @wraps(operation)
    def method(self: ExactReal, other: Any) -> Any:
        if not isinstance(other, ExactReal | Real | Decimal):
            return NotImplemented
        return operation(self, exact(other, "the other operand"))

    return method


def _comparison(holds: Callable[[Any, Any], bool]) -> Callable[[ExactReal, Any], bool]:
    def method(self: ExactReal, other: Any) -> Any:
        if isinstance(other, str):  # as a Mass reads "1/3"
            with suppress(InvalidInputError):
                other = fraction(other, "text")
        if not isinstance(other, ExactReal | Real | Decimal):
            return NotImplemented
        if isinstance(other, float | np.floating) and not math.isfinite(other):
            return holds(0, other)
        return holds(self._order(exact(other, "the other operand")), 0)

    return method


@dataclass(frozen=True, eq=False, repr=False)
class ExactReal:
    """A value of `ln` or `exp`, or one made from such values and fractions with `+ - * /`.

    Comparisons, `math.floor` and `math.ceil` use intervals of growing precision. Where logarithms
    of fractions cancel, the result is a `Fraction`. A tie that rests on any other identity, such as
    exp(ln 2) = 2, raises `TooLargeError` and is never guessed.

    >>> import math
    >>> x = fr.bounds.exp("-1/4")
    >>> x, 0.77 < x < 0.78, math.ceil(1000 * x)
    (exp(-1/4) ≈ 0.778801, True, 779)
    """

    _terms: _Terms
    __array_priority__ = 1  # or numpy would widen its float32 0.1 before we saw it

    def _order(self, other: Exact) -> int:
        """The sign of self − other."""
        intervals = _intervals()
        if sign := intervals.order(self._first, _enclose(other, 64)):
            return int(sign)
        gap = self - other
        if isinstance(gap, Fraction):
            return (gap > 0) - (gap < 0)
        zero = _enclose(Fraction(0), 64)
        return int(gap._decide(lambda x: intervals.order(x, zero) or None, "the sign of"))

    @cached_property
    def _first(self) -> Interval:
        return self._within(64)

    def _within(self, bits: int) -> Interval:
        intervals = _intervals()
        total: Interval = intervals.around(Fraction(0), bits)
        for atom, coefficient in self._terms:
            term = intervals.around(coefficient, bits)
            if atom:
                value = intervals.apply(atom[0], *(_enclose(x, bits) for x in atom[1:]), bits=bits)
                term = intervals.apply("·", term, value, bits=bits)
            total = intervals.apply("+", total, term, bits=bits)
        return total

    def _decide(self, read: Callable[[Interval], Any], question: str) -> Any:
        """The first answer other than None that `read` gives, as the intervals shrink."""
        precisions = _intervals().precisions(f"{question} {self._formula or 'this number'}")
        answers = (read(_enclose(self, bits)) for bits in precisions)
        return next(answer for answer in answers if answer is not None)

    def _digits(self, count: int) -> str:
        return str(self._decide(lambda x: _intervals().digits(x, count), "the digits of"))

    @cached_property
    def _formula(self) -> str:
        """How the number was made, or nothing if that is long."""
        text = " + ".join(_term_text(*term) for term in self._terms).replace("+ -", "- ")
        return text if len(text) <= _SHOWN_FORMULA and "≈" not in text and "?" not in text else ""

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__ = _comparison(operator.eq)
    __add__ = __radd__ = _arithmetic(lambda x, y: _sum([*x._terms, *_terms_of(y)]))
    __sub__ = _arithmetic(lambda x, y: x + -y)
    __rsub__ = _arithmetic(lambda x, y: _sum([*_terms_of(y), *_terms_of(-x)]))
    __mul__ = __rmul__ = _arithmetic(lambda x, y: _product(x, y))
    __truediv__ = _arithmetic(lambda x, y: _quotient(x, y))
    __rtruediv__ = _arithmetic(lambda x, y: _quotient(y, x))

    def __neg__(self) -> Exact:
        return self * -1

    def __abs__(self) -> Exact:
        return -self if self < 0 else self

    def __bool__(self) -> bool:
        return self != 0

    def __floor__(self) -> int:
        return int(self._decide(_intervals().floor, "the whole part of"))

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __round__(self, places: int | None = None) -> int | Fraction:
        scale = Mass(10) ** (places or 0)
        nearest = math.floor(self * scale + Fraction(1, 2))
        return nearest if places is None else nearest / scale

    def __float__(self) -> float:
        return float(self._digits(25))

    def __hash__(self) -> int:
        return hash(self._digits(12))

    def __reduce__(self) -> tuple[Any, ...]:
        return ExactReal, (self._terms,)

    def __repr__(self) -> str:
        return f"{self._formula} ≈ {self._digits(6)}" if self._formula else f"≈{self._digits(6)}"

    def __format__(self, spec: str) -> str:
        numeric = spec.endswith(tuple("eEfFgG%"))
        return format(Decimal(self._digits(100)) if numeric else str(self), spec)


def _enclose(value: Exact, bits: int) -> Any:
    if isinstance(value, ExactReal):
        return value._first if bits == 64 else value._within(bits)
    return _intervals().around(value, bits)


def _terms_of(value: Exact) -> _Terms:
    return value._terms if isinstance(value, ExactReal) else (((), value),)


def _collect(terms: Iterable[tuple[_Atom, Fraction]]) -> dict[_Atom, Fraction]:
    totals: dict[_Atom, Fraction] = {}
    for atom, coefficient in terms:
        totals[atom] = totals[atom] + coefficient if atom in totals else coefficient
    return {atom: total for atom, total in totals.items() if total}


def _is_plain_log(atom: _Atom) -> bool:
    return atom[:1] == ("ln",) and isinstance(atom[1], Fraction)


def _independent(*sums: _Terms) -> list[dict[_Atom, Fraction]]:
    """The sums, with their logarithms of fractions rewritten over one coprime basis."""
    basis = coprime_basis(atom[1] for terms in sums for atom, _ in terms if _is_plain_log(atom))

    def rewritten(atom: _Atom, coefficient: Fraction) -> list[tuple[_Atom, Fraction]]:
        if not _is_plain_log(atom):
            return [(atom, coefficient)]
        return [(("ln", Fraction(p)), coefficient * exponent(atom[1], p)) for p in basis]

    return [_collect(new for term in terms for new in rewritten(*term)) for terms in sums]


def _sum(terms: Iterable[tuple[_Atom, Fraction]]) -> Exact:
    totals = _collect(terms)
    if sum(map(_is_plain_log, totals)) > 1:
        # The logarithms are kept as they were written unless the basis makes them fewer.
        totals = min(totals, *_independent(tuple(totals.items())), key=len)
    if any(totals):
        return ExactReal(tuple(totals.items()))
    return printable(totals.get((), Fraction(0)))


def _atom(*atom: Any) -> ExactReal:
    return ExactReal(((atom, _ONE),))


def _product(x: ExactReal, y: Exact) -> Exact:
    if isinstance(y, ExactReal):
        return _atom("·", *sorted([x, y]))
    return ExactReal(tuple((atom, factor * y) for atom, factor in x._terms)) if y else y


def _quotient(top: Exact, bottom: Exact) -> Exact:
    if isinstance(bottom, Fraction):
        return top * (1 / bottom)
    above, below = _independent(_terms_of(top), bottom._terms)
    ratios = {above.get(atom, 0) / coefficient for atom, coefficient in below.items()}
    if len(ratios) == 1 and above.keys() <= below.keys():
        return printable(ratios.pop())
    return _atom("/", top, bottom)


def _term_text(atom: _Atom, coefficient: Fraction) -> str:
    if not atom:
        return str(printable(coefficient))
    texts = [
        (x._formula or "?") if isinstance(x, ExactReal) else str(printable(x)) for x in atom[1:]
    ]
    if len(texts) == 1:
        text = f"{atom[0]}({texts[0]})"
    else:
        text = atom[0].join(f"({t})" if set(t) & set(" /·") else t for t in texts)
    return {"1": "", "-1": "-"}.get(factor := str(printable(coefficient)), f"{factor}·") + text


def ln(x: Number) -> Exact:
    """The natural logarithm of a positive number, exactly.

    >>> fr.bounds.ln(20), fr.bounds.ln(8) / fr.bounds.ln(2)
    (ln(20) ≈ 2.99573, Fraction(3, 1))
    """
    value = exact(x, "the argument of ln")
    if value <= 0:
        raise InvalidInputError(f"the argument of ln must be above 0, not {value}")
    return Mass(0) if value == 1 else _shared("ln", value)


def exp(x: Number) -> Exact:
    """e to the power x, exactly.

    >>> fr.bounds.exp(-10**6), fr.bounds.exp(0)
    (exp(-1000000) ≈ 3.29683e-434295, Fraction(1, 1))
    """
    value = exact(x, "the argument of exp")
    return _shared("exp", value) if value else _ONE


# A claim asks for the same few values again and again, and each keeps its first interval.
_shared = lru_cache(maxsize=1024)(_atom)


@lru_cache(maxsize=4096)
def ceil_log(x: Fraction | int, times: Fraction | int) -> int:
    """⌈times · ln x⌉, the form of most round counts and sample sizes."""
    return math.ceil(ln(x) * times)
