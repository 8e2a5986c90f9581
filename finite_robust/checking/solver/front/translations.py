"""What the built-in functions, and the few others that see single elements, do on unknowns.

A translation that returns `NotImplemented` leaves the call to the function itself.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import finite_robust as fr
from finite_robust.checking.assertions import AtMost
from finite_robust.checking.solver.front import containers, families, library, operators
from finite_robust.checking.solver.front.collecting import as_dict, as_sequence, as_set
from finite_robust.checking.solver.front.extremes import extreme, first
from finite_robust.checking.solver.front.families import Once, elements, segments, some, truth_of
from finite_robust.checking.solver.front.iteration import (
    filter_,
    map_,
    product,
    reduce_,
    sorted_,
    to_list,
    two_of,
    zip_,
)
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import (
    FRACTION,
    Form,
    Number,
    Symbolic,
    Truth,
    as_number,
    described,
    is_number,
    truth_value,
)
from finite_robust.checking.solver.front.records import is_record
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import (
    Cases,
    Indexed,
    Inequality,
    by_cases,
    is_concrete,
    is_symbolic_object,
    merged,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import TRUE, ZERO
from finite_robust.core.measure import Measure
from finite_robust.exact import Mass, fraction


def conclusion(value: Any) -> Any:
    """What a claim returns, which must be a truth value."""

    def checked(case: Any) -> Any:
        if type(case) not in (bool, Truth, AtMost, Inequality):
            current().fail(f"it may return {described(case)}, and not a truth value")
        return case

    return by_cases(checked, value)


def _assume(condition: Any, name: Any = None) -> None:
    says_nothing = condition is None or callable(condition) or type(condition) in (str, Once)
    parts = condition.parts if type(condition) is Indexed else None
    items = [part.element for part in parts] if parts else condition
    if (
        says_nothing
        or not isinstance(name, str | None)
        or (
            type(items) in (list, tuple)
            and any(type(item) in (bool, Truth, AtMost, Inequality, Cases) for item in items)
        )
    ):
        current().fail("assume may get something other than a condition and its name")
    line = current().place.rpartition(", ")[2]
    current().assume(truth_of(condition), line if name is None else name)


def _at_most(lhs: Any, rhs: Any) -> Inequality:
    def side(value: Any) -> Number:
        if type(value) in (str, float):
            value = fraction(value, "a side of at_most")
        number = as_number(value)
        is_truth = type(value) in (bool, Truth)
        read = (
            Form(Mass) if f.type is float or f.is_label or is_truth else f for f in number.forms
        )
        return Number(number.term, frozenset(read))

    return Inequality(side(lhs), side(rhs))


def _fraction(top: Any = 0, bottom: Any = 1) -> Number:
    sides = as_number(top), as_number(bottom)
    if any(form.type is float for side in sides for form in side.forms):
        raise Unsupported("it makes a Fraction of a float")
    return Number((Number(sides[0].term) / sides[1]).term, FRACTION)


def _absolute(value: Any) -> Any:
    x = as_number(value) * 1
    return called(merged(b.le(ZERO, x.term), x, -x), "library", "abs", [value])


def _whole(value: Any) -> Any:
    is_whole = is_number(value) and all(form.type is int for form in as_number(value).forms)
    return as_number(value) * 1 if is_whole else NotImplemented


def _to_set(value: Any = ()) -> Any:
    return (
        current().own(set(value))
        if is_concrete(value)
        else as_set(segments(value), one_by_one=type(value) is Once)
    )


def _to_frozenset(value: Any = ()) -> Any:
    if is_concrete(value):
        return frozenset(value)
    result = as_set(segments(value))
    current().disown(result)
    return frozenset(result) if type(result) is set else result


def _to_dict(value: Any = (), **named: Any) -> Any:
    if type(value) is Indexed and value.kind == "dict" and not named:
        return value
    result = dict(value) if type(value) is dict else as_dict(segments(value))
    return current().own(result | named) if type(result) is dict or named else result


def _sum(value: Any, start: Any = 0) -> Any:
    if is_concrete((value := to_list(value), start)) or type(start) in (str, bytes):
        return sum(value, start)
    if is_number(start):
        return families.total(segments(value), start)
    return reduce(partial(operators.binary, "+"), elements(value), start)


def _product(value: Any, *, start: Any = 1) -> Any:
    return reduce(partial(operators.binary, "*"), elements(value), start)


def spread(function: Any, arguments: Indexed) -> Any:
    """`A.union(*sets)` or `A.intersection(*sets)`, with an unknown number of sets."""
    owner, name = getattr(function, "of", (None, ""))
    if name not in ("union", "intersection") or not containers.is_set(owner):
        raise Unsupported("it passes an unknown number of arguments", "pass them as one list")
    others = containers.joined(arguments, name == "union")
    if type(owner) is fr.Region:
        return operators.binary(SET_OPERATORS[name], owner, others)
    return operators.on_sets(SET_OPERATORS[name], owner, others)


def _robust_erm(H: Any, U: Any) -> Any:
    if type(U) is not fr.Perturbation:
        raise Unsupported(f"it takes {described(U)} for a perturbation")
    return library.SymbolicERM(H, U)


def _is_instance(value: Any, kinds: Any) -> Any:
    asked = kinds if type(kinds) is tuple else (kinds,)
    if not all(any(kind is each for each in _TYPES) for kind in asked):
        raise Unsupported("it asks for a type that the solver does not know")
    if type(value) is Number and bool not in asked:
        answers = {issubclass(form.type, kinds) for form in value.forms}
        if len(answers) == 1:
            return answers.pop()
    is_plain = type(value) in (list, tuple, dict) or is_concrete(value) or is_record(value)
    if not (is_plain or is_symbolic_object(value)):
        raise Unsupported(f"it asks for the type of {described(value)}")
    return isinstance(value, kinds)


def _invariant(condition: Any, name: Any = None) -> None:
    if not isinstance(name, str | None):
        raise TypeError("invariant takes one condition and then its name")


_TYPES = fr.Region, fr.Classifier, fr.Perturbation, Fraction, list, tuple, int, str, float, bool
_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    all: lambda value: truth_value(b.not_(some(value, lambda each: b.not_(truth_of(each))))),
    any: lambda value: truth_value(some(value, truth_of)),
    bool: lambda value=False: truth_value(truth_of(value)),
    tuple: lambda value=(): as_sequence(tuple, segments(value)),
    iter: lambda value: value if type(value) is Once else Once(segments(value)),
    print: lambda *values, sep=None, end=None, flush=False: None,
    pow: partial(operators.binary, "**"),
    **{max: partial(extreme, "max"), min: partial(extreme, "min"), next: first},
    **{sum: _sum, math.prod: _product, len: families.length, sorted: sorted_},
    **{list: to_list, set: _to_set, frozenset: _to_frozenset, dict: _to_dict},
    **{abs: _absolute, int: _whole, Fraction: _fraction, isinstance: _is_instance},
    **{map: map_, filter: filter_, itertools.product: product},
    itertools.combinations: partial(two_of, in_order=True),
    itertools.permutations: lambda value, r=None: two_of(value, r, in_order=False),
    reduce: reduce_,
    zip: zip_,
    fr.Distribution: partial(library.new_measure, fr.Distribution),
    fr.LabeledDistribution: partial(library.new_measure, fr.LabeledDistribution),
    itertools.chain: lambda *values: Once(itertools.chain(*map(segments, values))),
    **{op: partial(operators.binary, sign) for sign, op in operators.BINARY.items()},
    **{op: partial(operators.compare, sign) for sign, op in operators.ORDERS.items()},
    operator.eq: partial(operators.compare, "=="),
    operator.ne: partial(operators.compare, "!="),
    operator.not_: partial(operators.unary, "not"),
    operator.invert: partial(operators.unary, "~"),
    **{fr.assume: _assume, fr.at_most: _at_most},
    fr.invariant: _invariant,
    **{fr.Classifier: library.new_classifier, fr.Perturbation: library.new_perturbation},
    **{fr.all_regions: library.every_region, fr.all_classifiers: library.every_classifier},
    **{fr.erm: lambda H: library.SymbolicERM(H, None), fr.robust_erm: _robust_erm},
    **{fr.uniform: library.new_uniform, fr.robust_risks: library.risks_of},
    fr.robust_bayes_classifier: library.optimal_classifier,
}
_BY_IDENTITY = {id(function): translation for function, translation in _FUNCTIONS.items()}


def find(function: object) -> Callable[..., Any] | None:
    return _BY_IDENTITY.get(id(function))


SET_OPERATORS = {"union": "|", "intersection": "&", "difference": "-", "symmetric_difference": "^"}


def method(owner: Any, name: str) -> Callable[..., Any] | None:
    """A method that sees single elements, if the owner has one of this name."""
    kind = owner.kind if type(owner) is Indexed else type(owner).__name__
    if isinstance(owner, Measure) and is_symbolic_object(owner):
        if name == "count" and kind == "Sample":
            return partial(library.count_in, owner)
        return (lambda: Once(families.examples(owner))) if name == "items" else None
    if kind in ("set", "frozenset") and type(owner) in (Indexed, set, frozenset):
        return _set_method(owner, name)
    if type(owner) in (list, tuple) and name == "count":
        return partial(library.count_in, owner)
    if type(owner) is not Indexed:
        return None
    if kind == "class" and name == "map":
        return partial(library.mapped_class, owner)
    if kind == "dict" and name in ("keys", "values", "items"):
        place = {"keys": 0, "values": 1, "items": slice(2)}[name]
        parts = [part._replace(element=part.element[place]) for part in owner.parts]
        return lambda: Indexed(f"dict_{name}", parts)
    if kind == "dict" and name == "get":
        return lambda key, default=None: operators.looked_up(owner, key, default)
    return (
        partial(library.count_in, owner) if name == "count" and kind in ("list", "tuple") else None
    )


def _pop(owner: Indexed) -> Any:
    """What is left of the set is not followed."""
    current().change(owner, may_be_skipped=True)
    element = first(Once(owner.segments()))
    owner.parts = _Popped()  # type: ignore[assignment]
    return element


class _Popped(Symbolic):
    what = "a set that it has popped from"


def _combined(owner: Any, name: str, *others: Any) -> Any:
    if name == "symmetric_difference" and len(others) != 1:
        raise TypeError("symmetric_difference takes one argument")
    if is_concrete((owner, others)):
        return current().own(getattr(owner, name)(*others))
    sign, result = SET_OPERATORS[name], as_set(segments(owner))
    for other in others:
        result = operators.on_sets(
            sign, result, _perhaps_all(other) if sign == "&" else _to_set(other)
        )
    return result if type(owner) is set else _to_frozenset(result)


def _perhaps_all(items: Any) -> Any:
    """As a set, where Python may leave an iterator as soon as it knows the answer."""
    source = segments(items)
    with current().under(TRUE, (), "each"):
        return as_set(source)


def _set_method(owner: Any, name: str) -> Callable[..., Any] | None:
    if name == "pop" and type(owner) is Indexed:
        return partial(_pop, owner)
    if name in SET_OPERATORS:
        return partial(_combined, owner, name)
    tests = {
        "issubset": lambda other: containers.subset(owner, _perhaps_all(other)),
        "issuperset": lambda other: containers.subset(other, owner),
        "isdisjoint": lambda other: b.not_(some(other, partial(containers.contains, owner))),
    }
    return (lambda other: truth_value(tests[name](other))) if name in tests else None
