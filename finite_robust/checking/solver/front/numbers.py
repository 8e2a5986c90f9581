"""Unknown truth values, numbers and points. They follow Python's rules on rounding, or refuse."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any, NamedTuple, NoReturn

from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import ZERO, Sort, Term, make, number
from finite_robust.core.labels import handed_out, read_answer
from finite_robust.exact import Mass, fraction

_MOST_CONSTANTS = 32
_MOST_POWER = 64
_PRINTED_BITS = 49
"""Fifteen decimal digits, which a float always prints in full."""


class Symbolic:
    """Python's own code can hold one of these, and learn nothing about it by any other way."""

    what = "an unknown"

    def refuse(self, *_: object) -> NoReturn:
        raise Unsupported(f"it uses {self.what} in a way that the solver does not follow")

    __bool__ = __len__ = __iter__ = __index__ = __format__ = refuse
    __eq__ = __hash__ = __repr__ = refuse


class SymbolicPoint(Symbolic):
    what = "a point"

    def __init__(self, term: Term) -> None:
        self.term = term


class Truth(Symbolic):
    what = "a condition"

    def __init__(self, term: Term) -> None:
        self.term = term

    def __bool__(self) -> bool:  # type: ignore[override]
        return current().decide(self.term)


def truth_value(term: Term) -> Truth | bool:
    return bool(term.tag) if term.op == "constant" else Truth(term)


class Form(NamedTuple):
    """What Python may hold for a number: a type, and the very value where that is known."""

    type: type
    value: Any = None
    is_label: bool = False
    """In a claim, a label refuses to be compared with one that the claim does not have."""


Forms = frozenset[Form]
MASS, FRACTION, WHOLE = (frozenset([Form(kind)]) for kind in (Mass, Fraction, int))


def _arithmetic(op: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    def method(self: Number, other: object) -> Number:
        return calculate(op, other, self) if reflected else calculate(op, self, other)

    return method


def _comparison(op: Callable[[Any, Any], Any]) -> Any:
    return lambda self, other: truth_value(compare_numbers(op, self, other))


class Number(Symbolic):
    """Whichever form it has, a mass reads it as exactly `term`."""

    what = "a number"

    def __init__(self, term: Term, forms: Forms = MASS, positive: Term | None = None) -> None:
        self.term, self.forms = term, _fewer(forms)
        self.positive = positive
        """For a count, the plain way to say that it is not 0."""

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, True)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(operator.truediv, True)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __le__, __lt__ = _comparison(operator.le), _comparison(operator.lt)
    __ge__, __gt__ = _comparison(operator.ge), _comparison(operator.gt)
    __hash__ = Symbolic.refuse

    def __neg__(self) -> Number:
        return calculate(operator.mul, -1, self)

    def __bool__(self) -> bool:  # type: ignore[override]
        return current().decide(self.is_nonzero)

    @property
    def is_nonzero(self) -> Term:
        return b.not_(b.eq(self.term, ZERO)) if self.positive is None else self.positive

    @property
    def values(self) -> list[int] | None:
        """The few whole numbers that it can be, as a label can."""
        known = all(form.type is int and form.value is not None for form in self.forms)
        typed = (handed_out(f.value) if f.is_label else f.value for f in self.forms)
        return sorted(typed) if known else None


def _fewer(forms: Forms) -> Forms:
    if Form(int) in forms or len(forms) > _MOST_CONSTANTS:
        return frozenset(Form(int, None, f.is_label) if f.type is int else f for f in forms)
    return forms


def is_number(value: object) -> bool:
    if type(value) is float:
        return math.isfinite(value) and abs(value) < 2**53
    return type(value) in (Number, Truth, bool, int, Fraction, Mass) or is_label(value)


def is_label(value: object) -> bool:
    return isinstance(value, int) and type(value).__module__ == handed_out.__module__


def note_labels(values: Iterable[Any]) -> None:
    """Of a label and an equal int, only one is kept here, and only the label equals "+"."""
    numbers = [(int(each), is_label(each)) for each in values if isinstance(each, int)]
    if len(set(numbers)) > len(dict(numbers)):
        current().note("other labels")


def as_number(value: Any) -> Number:
    if isinstance(value, Number):
        return value if type(value) is Number else Number(value.term, value.forms)
    if type(value) is Truth:
        return Number(b.indicator(value.term), frozenset([Form(int, 0), Form(int, 1)]))
    if not is_number(value):
        raise Unsupported(f"it takes {described(value)} for a number")
    if type(value) in (Fraction, Mass):
        return Number(number(value), frozenset([Form(type(value))]))
    form = Form(float, value) if type(value) is float else Form(int, int(value), is_label(value))
    return Number(number(fraction(value, "a number")), frozenset([form]))


def described(value: object) -> str:
    if isinstance(value, Symbolic):
        return value.what
    return str(value) if type(value) is float else f"a {type(value).__name__}"


_TERMS: dict[Any, Callable[[Term, Term], Term]] = {
    operator.add: b.add,
    operator.sub: b.minus,
    operator.mul: b.mul,
    operator.truediv: lambda top, bottom: b.mul(top, b.inverse(bottom)),
    operator.eq: b.eq,
    operator.ne: lambda x, y: b.not_(b.eq(x, y)),
    operator.le: b.le,
    operator.lt: b.lt,
    operator.ge: lambda x, y: b.le(y, x),
    operator.gt: lambda x, y: b.lt(y, x),
}
_EQUALITIES = operator.eq, operator.ne
_MIRRORED: dict[Any, Any] = {operator.le: operator.ge, operator.lt: operator.gt}
_MIRRORED |= {mirrored: op for op, mirrored in _MIRRORED.items()}


def calculate(op: Callable[[Any, Any], Any], left: object, right: object) -> Number:
    """+, −, × or ÷, where Python's result is exact."""
    x, y = as_number(left), as_number(right)
    pairs = list(product(x.forms, y.forms))
    if op is operator.truediv:
        current().require(y.is_nonzero, "it may divide by zero")
        pairs = [pair for pair in pairs if pair[1].value != 0]
        if not pairs:
            raise ZeroDivisionError
    term = _TERMS[op](x.term, y.term)
    return Number(term, frozenset(_form(op, *pair, (term, x.term, y.term)) for pair in pairs))


def _form(op: Callable[[Any, Any], Any], x: Form, y: Form, terms: tuple[Term, ...]) -> Form:
    """The form of a result. `terms` has its value, and then those of the operands."""
    types = {x.type, y.type}
    if Mass in types:
        return Form(Mass)
    if x.value is not None and y.value is not None:
        value = op(x.value, y.value)
        if type(value) is int or (
            is_number(value) and Mass(1) * value == op(Mass(1) * x.value, y.value)
        ):
            return Form(type(value), value)
    elif float not in types and (Fraction in types or op is not operator.truediv):
        return Form(Fraction if Fraction in types else int)
    elif x.value == 0 and op in (operator.mul, operator.truediv):
        return Form(float, 0.0)
    elif Fraction not in types and all(map(_fits_a_float, terms if float in types else terms[:1])):
        return Form(float)
    raise Unsupported(
        "Python computes a float here, and rounds it",
        "write Fraction(a, b) for a / b, or for a float",
    )


def _fits_a_float(term: Term) -> bool:
    """Whether it is exact as a float, and is read back so, as half of a count is."""
    before, after = _binary_digits(normal(term))
    return before + after * math.log2(10) <= _PRINTED_BITS  # each binary place takes a decimal one


def _binary_digits(term: Term) -> tuple[float, float]:
    """Bounds on the digits before and after the point, for a space that fits into memory."""
    if term.op == "constant":
        top, bottom = term.tag.as_integer_ratio()
        places = math.inf if bottom & (bottom - 1) else math.log2(bottom)
        return (top // bottom).bit_length(), places
    if term.op not in ("add", "mul", "ite", "integral"):
        return math.inf, math.inf
    before, after = zip(*map(_binary_digits, term.args[term.op == "ite" :]), strict=True)
    if term.op in ("mul", "integral"):
        return sum(before) + 28 * term.binds, sum(after)
    return max(before) + len(before).bit_length(), max(after)


def raised(base: object, exponent: object) -> Number:
    x, n = as_number(base), as_number(exponent)
    rounds = any(form.type is float and form.value not in (0, 1) for form in x.forms)
    if rounds or any(form.type is not int for form in n.forms):
        raise Unsupported("it takes a power that Python rounds", "square both sides")
    if isinstance(exponent, int) and abs(exponent) <= _MOST_POWER:
        ones = frozenset(f if f.value is None else Form(f.type, f.value**0) for f in x.forms)
        value = (
            reduce(operator.mul, [x * 1] * abs(exponent)) if exponent else Number(number(1), ones)
        )
        return value if exponent >= 0 else calculate(operator.truediv, 1, value)
    current().require(b.le(ZERO, n.term), "an exponent may be negative")
    forms = frozenset(Form(form.type) for form in x.forms)
    return Number(make("power", Sort.REAL, None, [x.term, n.term]), forms)


def _require_a_label(label: Number, other: Number) -> None:
    own = {form.value for form in label.forms if form.is_label}
    known = [0, 1] if own == {0, 1} else current().labels
    strange = (f.type is int and not f.is_label and f.value not in known for f in other.forms)
    if any(form.is_label for form in label.forms) and any(strange):
        among = b.or_(*(b.eq(other.term, as_number(y).term) for y in known))
        current().require(among, "it may compare a label with one that the claim does not have")


def compare_numbers(op: Callable[[Any, Any], Any], left: object, right: object) -> Term:
    if not isinstance(left, Symbolic) and isinstance(right, Symbolic):
        return compare_numbers(_MIRRORED.get(op, op), right, left)
    x = as_number(left)
    if type(right) is float and not math.isfinite(right):
        return b.truth(op(0, right))
    if type(right) is str and x.forms == MASS:
        with suppress(Exception):
            right = fraction(right, "text")
    elif type(right) is str and op in _EQUALITIES and all(form.is_label for form in x.forms):
        current().note("text")
        right = read_answer(right)
    y = as_number(right)
    if op in _EQUALITIES:
        _require_a_label(x, y)
        _require_a_label(y, x)
    if x.positive is not None and type(right) is int:
        zero, one, more = (op(count, right) for count in (0, 1, 2))
        if right in (0, 1) and one == more != zero:
            return x.positive if one else b.not_(x.positive)
    for pair in product(x.forms, y.forms):
        inexact = any(
            f.type is float and f.value and Fraction(f.value) != fraction(f.value, "") for f in pair
        )
        if inexact and Form(Fraction) in pair:
            raise Unsupported(
                "it compares a plain Fraction with a float, and Python's 0.1 is not 1/10",
                "write the float as a Fraction",
            )
    return _TERMS[op](x.term, y.term)
