"""Python's operators and subscripts, on the values that the solver knows."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from finite_robust.checking.solver.front.collecting import (
    as_sequence,
    as_set,
    of_either_type,
)
from finite_robust.checking.solver.front.containers import (
    as_region,
    contains,
    equal,
    flattened,
    is_hashable,
    is_set,
    same_key,
    subset,
)
from finite_robust.checking.solver.front.families import (
    chosen,
    elements,
    is_row,
    segments,
    truth_of,
)
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import (
    Number,
    Symbolic,
    SymbolicPoint,
    Truth,
    as_number,
    calculate,
    compare_numbers,
    described,
    is_number,
    raised,
    truth_value,
)
from finite_robust.checking.solver.front.objects import SPACE
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import (
    Indexed,
    by_cases,
    decided,
    explored,
    is_concrete,
    is_symbolic_object,
    merged,
    substituted,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import FALSE, ONE, Sort
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region

BINARY: dict[str, Callable[[Any, Any], Any]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"//": operator.floordiv, "%": operator.mod, "**": operator.pow, "@": operator.matmul},
    **{"&": operator.and_, "|": operator.or_, "^": operator.xor},
    **{"<<": operator.lshift, ">>": operator.rshift},
}
ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
}
_UNARY: dict[str, Callable[[Any], Any]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
}
_ON_TRUTHS = {"&": b.and_, "|": b.or_, "^": lambda p, q: b.not_(b.iff(p, q))}


def binary(sign: str, left: Any, right: Any) -> Any:
    return by_cases(partial(_binary, sign), left, right)


def _binary(sign: str, x: Any, y: Any) -> Any:
    op, kinds = BINARY[sign], {type(x), type(y)}
    if is_concrete((x, y)):
        return current().own(op(x, y))
    if sign in _ON_TRUTHS and kinds <= {bool, Truth}:
        return truth_value(_ON_TRUTHS[sign](truth_of(x), truth_of(y)))
    if is_number(x) and is_number(y):
        if sign in "+-*/":
            return calculate(op, x, y)
        if sign == "**" and not (type(y) is Number and y.values):
            return raised(x, y)
        return explored(lambda: _on_few_values(sign, decided(x), decided(y)))
    if any(each is None or each is ABSTAIN for each in (x, y)):
        raise TypeError(f"{sign} does not take None or ⊥")
    if kinds == {Perturbation} and sign in "@|&-^":
        return called(explored(lambda: op(x, y)), "library", sign, [x, y])
    if Region in kinds and sign in "&|-^":
        return called(op(as_region(x), as_region(y)), "library", sign, [x, y])
    if is_set(x) and is_set(y) and sign in "&|-^":
        return on_sets(sign, x, y)
    if sign in "&|-" and all(type(each) is Indexed and each.kind == "class" for each in (x, y)):
        if {0, -1} <= {label for part in (*x.parts, *y.parts) for label in part.element.by_label}:
            raise Unsupported("one class has the label 0, and the other -1")
        others = [part._replace(times=None) for part in segments(y)]
        return Indexed("class", [*x.parts, *others] if sign == "|" else _those(x, y, sign == "&"))
    if sign == "+" and _sequence_kind(x) is _sequence_kind(y) is not None:
        return as_sequence(_sequence_kind(x), [*segments(x), *segments(y)])
    if sign == "*" and kinds in ({list, int}, {tuple, int}):
        return current().own(x * y)
    if sign == "|" and kinds == {dict}:
        return current().own(x | y)
    raise Unsupported(f"it applies {sign} to {described(x)} and {described(y)}")


def _on_few_values(sign: str, x: Any, y: Any) -> Any:
    if sign == "**" and type(x) is Number:
        return raised(x, y)
    if not is_concrete((x, y)):
        raise Unsupported(f"it applies {sign} to an unknown number")
    return BINARY[sign](x, y)


def _sequence_kind(value: Any) -> Any:
    name = value.kind if type(value) is Indexed else type(value).__name__
    return {"list": list, "tuple": tuple}.get(name)


def _those(part: Any, other: Any, inside: bool) -> list[Any]:
    tested = ((s, contains(other, s.element)) for s in segments(part))
    return [s._replace(guard=b.and_(s.guard, t if inside else b.not_(t))) for s, t in tested]


def on_sets(sign: str, x: Any, y: Any) -> Any:
    """The result may stand for a frozenset or a region too, and so must not be changed."""
    if sign == "|":
        result = as_set([*segments(x), *segments(y)])
    elif sign == "&":
        result = as_set(of_either_type(_those(x, y, True), segments(y)))
    else:
        result = as_set(_those(x, y, False) + (_those(y, x, False) if sign == "^" else []))
    if type(result) is Indexed or type(x) is not set:
        current().disown(result)
    return frozenset(result) if type(x) is frozenset and type(result) is set else result


def in_place(sign: str, left: Any, right: Any) -> Any:
    """`left += right`, which changes a list, a set or a dict."""

    def work(x: Any, y: Any) -> Any:
        if type(x) is Indexed and x.kind != "tuple":
            raise Unsupported(f"it changes a {x.kind} in place", f"write a = a {sign} b")
        if type(x) not in (list, set, dict) or (type(x) is set and type(y) is Region):
            return _binary(sign, x, y)
        current().change(x)
        if type(x) is list and sign == "+":
            x.extend(y if y is x else elements(y))
            return x
        if not is_concrete((x, y)):
            raise Unsupported(f"it changes a {type(x).__name__} in place", f"write a = a {sign} b")
        return getattr(operator, f"i{BINARY[sign].__name__.rstrip('_')}")(x, y)

    return by_cases(work, left, right)


def unary(sign: str, operand: Any) -> Any:
    def work(x: Any) -> Any:
        if sign == "not":
            return truth_value(b.not_(truth_of(x)))
        if is_concrete(x):
            return _UNARY[sign](x)
        if is_number(x) and sign != "~":
            return as_number(x) * (-1 if sign == "-" else 1)
        if type(x) is Region and sign == "~":
            return called(~x, "library", "~", [x])
        raise Unsupported(f"it applies {sign} to {described(x)}")

    return by_cases(work, operand)


def compare(sign: str, left: Any, right: Any) -> Any:
    return by_cases(partial(_compare, sign), left, right)


def _compare(sign: str, x: Any, y: Any) -> Any:
    if sign in ("!=", "is not", "not in"):
        return unary("not", _compare({"!=": "==", "is not": "is", "not in": "in"}[sign], x, y))
    if sign == "is":
        return _identical(x, y)
    if sign == "==":
        return truth_value(equal(x, y))
    if sign == "in":
        is_plain = is_concrete((x, y)) and type(y) not in (list, tuple, set, frozenset)
        return x in y if is_plain else truth_value(contains(y, x))
    if is_concrete((x, y)):
        return ORDERS[sign](x, y)
    if any(each is None or each is ABSTAIN for each in (x, y)):
        raise TypeError(f"{sign} does not take None or ⊥")
    if Number in (type(x), type(y)) or Truth in (type(x), type(y)):
        return truth_value(compare_numbers(ORDERS[sign], x, y))
    if sign[0] == ">":
        sign, x, y = sign.replace(">", "<"), y, x
    if sign == "<":
        return truth_value(b.and_(_within(x, y), b.not_(_within(y, x))))
    return truth_value(_within(x, y))


def _within(x: Any, y: Any) -> Any:
    kinds = {type(x), type(y)}
    if Region in kinds:
        return truth_of(called(as_region(x) <= as_region(y), "library", "<=", [x, y]))
    if kinds == {Perturbation}:
        return truth_of(called(x <= y, "library", "<=", [x, y]))
    if is_set(x) and is_set(y):
        return subset(x, y)
    raise Unsupported(f"it orders {described(x)} and {described(y)}")


def _identical(x: Any, y: Any) -> Any:
    """Only the values of which there is just one can be told by `is`."""
    for single, other in (x, y), (y, x):
        if single is None or single is ABSTAIN:
            return other is single
        if type(single) is bool and (type(other) is Truth or not isinstance(other, Symbolic)):
            return truth_value(equal(x, y)) if type(other) is Truth else other is single
    raise Unsupported("it compares with `is`", "use ==")


def subscript(container: Any, key: Any) -> Any:
    return by_cases(_subscript, container, key)


def _without_the_first(items: Indexed) -> Indexed:
    [segment] = items.segments()
    if (
        segment.times is not ONE
        or segment.variables[0].sort is Sort.SET
        or items.kind not in ("list", "tuple")
    ):
        raise Unsupported("it takes a slice of an unknown collection")
    v = segment.variables[0]
    is_first = b.eq(v, chosen(segment._replace(element=SymbolicPoint(v))).term)
    return Indexed(items.kind, [segment._replace(guard=b.and_(segment.guard, b.not_(is_first)))])


def _subscript(container: Any, key: Any) -> Any:
    if type(container) is Indexed and container.kind == "dict":
        return looked_up(container, key)
    if type(container) is Indexed and container.kind in ("list", "tuple", "class", "risks"):
        is_one = len(container.parts) == 1 and is_concrete(key)
        if is_one and type(key) is int and key == 0:
            [segment] = container.segments()
            current().require(segment.inhabited, "it may take the first of no elements")
            return chosen(segment)
        if is_one and repr(key) == repr(slice(1, None)) and container.parts[0].variables:
            return _without_the_first(container)
        container = (tuple if container.kind == "tuple" else list)(elements(container))
    if type(container) in (list, tuple, dict) or is_row(container) or is_concrete(container):
        if is_concrete(key):
            item = container[key]
            return current().own(item) if type(key) is slice else item
        return explored(lambda: container[decided(key)])
    name = "the space" if container is SPACE else described(container)
    raise Unsupported(
        f"it takes an item of {name}" + " by its place" * is_symbolic_object(container)
    )


def looked_up(table: Indexed, key: Any, *default: Any) -> Any:
    """`table[key]`, or `table.get(key, default)`. The points in a key say which entry it is."""
    if not is_hashable(key):
        raise Unsupported(f"it takes {described(key)} for a key")
    answer, found = list(default), FALSE
    for segment in table.segments():
        its_key = segment.element[0]
        pairs = zip(flattened(its_key), flattened(key), strict=False)
        places = {p.term: q.term for p, q in pairs if type(p) is type(q) is SymbolicPoint}
        if len(places) < len(segment.variables):
            raise Unsupported(f"it looks up {described(key)} among points")
        its_key, value = substituted(segment.element, places)
        here = b.and_(b.substitute(segment.guard, places), same_key(its_key, key))
        answer, found = [merged(here, value, answer[0]) if answer else value], b.or_(found, here)
    if not default:
        current().require(found, "a key may be missing")
    return answer[0]


def store_item(container: Any, key: Any, value: Any) -> None:
    def work(target: Any) -> None:
        if type(target) not in (list, dict):
            raise Unsupported(f"it assigns to an item of {described(target)}")
        current().change(target)
        target[decided(key)] = value

    by_cases(work, container)
