"""Symbolic masses: ratios of polynomials in the masses of regions."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, TypeAlias

from finite_robust.checking.solver.terms import Term
from finite_robust.checking.solver.trace import Opaque, Trace

Polynomial: TypeAlias = dict[tuple[Term, ...], Fraction]
"""The nonzero coefficient of each product of masses."""

_ONE: Polynomial = {(): Fraction(1)}
_MAX_PRODUCTS = 2000
_MAX_POWER = 16
_PLAIN_FLOATS = 2**20
FLOATS = "it mixes a mass with the float"


def _plus(a: Polynomial, b: Polynomial) -> Polynomial:
    total = a | {factors: a[factors] + x if factors in a else x for factors, x in b.items()}
    return {factors: coefficient for factors, coefficient in total.items() if coefficient}


def _negated(a: Polynomial) -> Polynomial:
    return {factors: -coefficient for factors, coefficient in a.items()}


class SymbolicNumber(Opaque, Fraction):
    """top / bottom, with bottom > 0 on this path. A conditional mass against a constant is linear.

    It is a `Fraction`, as a concrete mass is, but one whose digits cannot be read.
    """

    __slots__ = ("_bottom", "_top", "_trace")
    _why = "it uses a mass in a way other than + − × ÷ and comparison with exact numbers"
    _numerator = _denominator = property(Opaque._refuse)
    _top: Polynomial
    _bottom: Polynomial

    def __new__(cls, trace: Trace, top: Polynomial, bottom: Polynomial = _ONE) -> SymbolicNumber:
        number = object.__new__(cls)
        number._trace, number._top, number._bottom = trace, top, bottom
        return number

    def _lift(self, other: object) -> SymbolicNumber:
        if isinstance(other, SymbolicNumber) and other._trace is self._trace:
            return other
        if type(other) is float:
            self._trace.refuse(f"{FLOATS} {other}, which is rounded where a Fraction is not")
        if not isinstance(other, int | Fraction):
            self._trace.refuse(
                f"it mixes a mass with the type {type(other).__name__}, not Fraction"
            )
        return SymbolicNumber(self._trace, {(): Fraction(other)} if other else {})

    def _comparand(self, other: object) -> SymbolicNumber:
        """Python compares with a float exactly. That is followed for 0.25, but 0.1 is not 1/10."""
        if type(other) is float and (other * _PLAIN_FLOATS).is_integer():
            other = Fraction(other)
        return self._lift(other)

    def _times(self, a: Polynomial, b: Polynomial) -> Polynomial:
        if a == _ONE or b == _ONE:
            return b if a == _ONE else a
        if len(a) * len(b) > _MAX_PRODUCTS:
            self._trace.refuse("it multiplies too many masses")
        product: Polynomial = {}
        for left, x in a.items():
            for right, y in b.items():
                factors = tuple(sorted(left + right, key=lambda mass: mass.serial))
                product[factors] = product.get(factors, 0) + x * y
        return _plus({}, product)

    def __add__(self, other: Any) -> Any:
        b = self._lift(other)
        if self._bottom == b._bottom:
            return SymbolicNumber(self._trace, _plus(self._top, b._top), b._bottom)
        top = _plus(self._times(self._top, b._bottom), self._times(b._top, self._bottom))
        return SymbolicNumber(self._trace, top, self._times(self._bottom, b._bottom))

    def __mul__(self, other: Any) -> Any:
        b = self._lift(other)
        for one, another in (self, b), (b, self):
            if one._top == another._bottom:  # D(A) · D(B | A) stays linear
                return SymbolicNumber(self._trace, another._top, one._bottom)
        top, bottom = self._times(self._top, b._top), self._times(self._bottom, b._bottom)
        return SymbolicNumber(self._trace, top, bottom)

    def __truediv__(self, other: Any) -> Any:
        b = self._lift(other)
        if not b:
            raise ZeroDivisionError("division by a mass of zero")
        if list(b._top) == [()]:
            return self * SymbolicNumber(self._trace, self._times(b._bottom, {(): 1 / b._top[()]}))
        if b > 0:
            return self * SymbolicNumber(self._trace, b._bottom, b._top)
        return -self / -b

    def __pow__(self, exponent: Any) -> Any:
        if type(exponent) is not int or not 0 <= exponent <= _MAX_POWER:
            self._refuse()
        return self ** (exponent - 1) * self if exponent else self._lift(1)

    def __neg__(self) -> SymbolicNumber:
        return SymbolicNumber(self._trace, _negated(self._top), self._bottom)

    def __pos__(self) -> SymbolicNumber:
        return self

    def __abs__(self) -> SymbolicNumber:
        return -self if self < 0 else self

    def __sub__(self, other: Any) -> Any:
        return self + -self._lift(other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __rtruediv__(self, other: Any) -> Any:
        return self._lift(other) / self

    __radd__ = __add__
    __rmul__ = __mul__

    def _ask(self, op: str) -> bool:
        products = sorted(self._top.items(), key=lambda item: [mass.serial for mass in item[0]])
        flat = (part for factors, coefficient in products for part in (coefficient, factors))
        return self._trace.ask(op, self._trace.terms.make("sum", *flat))

    def _is_positive(self) -> bool:
        # Masses are never negative, which settles most signs without a fork.
        if all(coefficient < 0 for coefficient in self._top.values()):
            return False
        if all(coefficient > 0 for coefficient in self._top.values()):
            return () in self._top or not self._ask("zero")
        return self._ask("positive")

    def __bool__(self) -> bool:
        if len({coefficient > 0 for coefficient in self._top.values()}) > 1:
            return not self._ask("zero")
        return self._is_positive() or (-self)._is_positive()

    def __eq__(self, other: object) -> bool:
        return not self - self._comparand(other)

    def __gt__(self, other: Any) -> bool:
        return bool((self - self._comparand(other))._is_positive())

    def __lt__(self, other: Any) -> bool:
        return self._comparand(other) > self

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __hash__(self) -> int:  # type: ignore[override]
        return int(self._refuse())
