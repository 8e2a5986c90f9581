"""What the built-in functions, and the few others that see single elements, do on unknowns.

A translation that returns `NotImplemented` leaves the call to the function itself.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import finite_robust as fr
from finite_robust.checking.assertions import AtMost
from finite_robust.checking.solver.front import families, library, operators
from finite_robust.checking.solver.front.extremes import extreme, first
from finite_robust.checking.solver.front.families import (
    Once,
    as_dict,
    as_sequence,
    as_set,
    elements,
    inside,
    mapped,
    segments,
    some,
    truth_of,
)
from finite_robust.checking.solver.front.notation import called
from finite_robust.checking.solver.front.numbers import (
    FRACTION,
    Form,
    Number,
    Point,
    Symbolic,
    Truth,
    as_number,
    described,
    is_number,
    truth_value,
)
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import (
    Family,
    Inequality,
    Segment,
    by_cases,
    explored,
    is_concrete,
    is_symbolic_object,
    merged,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import ONE, TRUE, ZERO, variable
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
    parts = condition.parts if type(condition) is Family else None
    items = [part.element for part in parts] if parts else condition
    if (
        says_nothing
        or not isinstance(name, str | None)
        or (
            type(items) in (list, tuple)
            and any(type(item) in (bool, Truth, AtMost, Inequality) for item in items)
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
        read = (Form(Mass) if form.type is float else form for form in number.forms)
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


def to_list(value: Any = ()) -> Any:
    return as_sequence(list, segments(value))


def _to_set(value: Any = ()) -> Any:
    return as_set(segments(value))


def _to_frozenset(value: Any = ()) -> Any:
    result = _to_set(value)
    return frozenset(result) if type(result) is set else result


def _to_dict(value: Any = (), **named: Any) -> Any:
    if type(value) is Family and value.kind == "dict" and not named:
        return value
    result = dict(value) if type(value) is dict else as_dict(segments(value))
    return current().own(result | named) if type(result) is dict or named else result


def _sorted(value: Any, *, key: Any = None, reverse: Any = False) -> Any:
    items = list(elements(value))
    keys = [by_cases(_sortable, item if key is None else key(item)) for item in items]
    places = explored(
        lambda: tuple(sorted(range(len(items)), key=keys.__getitem__, reverse=reverse))
    )
    return current().own([operators.subscript(items, place) for place in places])


def _sortable(key: Any) -> Any:
    return key if is_concrete(key) else as_number(key)


def _sum(value: Any, start: Any = 0) -> Any:
    if is_number(start):
        return families.total(segments(value), start)
    return reduce(partial(operators.binary, "+"), elements(value), start)


def _product(value: Any, *, start: Any = 1) -> Any:
    return reduce(partial(operators.binary, "*"), elements(value), start)


def _map(function: Any, *values: Any) -> Once:
    if len(values) == 1:
        return Once(mapped(segments(values[0]), _as_function(function)))
    rows = families.listed(zip(*map(elements, values), strict=False))
    return Once(mapped(rows, lambda row: _as_function(function)(*row)))


def _filter(test: Any, value: Any) -> Once:
    def kept(source: Iterator[Segment]) -> Iterator[Segment]:
        for segment in source:
            passes = inside(
                segment, lambda e: truth_of(e if test is None else _as_function(test)(e))
            )
            if passes is not None:
                yield segment._replace(guard=b.and_(segment.guard, passes[0]))

    return Once(kept(segments(value)))


def _as_function(function: Any) -> Callable[..., Any]:
    from finite_robust.checking.solver.front.calls import call

    return partial(call, function)


def _pairs(*values: Any, repeat: Any = 1) -> Any:
    """`itertools.product`, where some collection is unknown."""
    lists = [to_list(value) for value in values] * repeat
    if Family not in map(type, lists):
        return Once(families.listed(itertools.product(*lists)))

    def joined(parts: Sequence[Segment]) -> Segment:
        variables = tuple(v for part in parts for v in part.variables)
        guard, element = b.and_(*(part.guard for part in parts)), tuple(p.element for p in parts)
        counts = [part.times for part in parts if part.times is not None]
        return Segment(
            variables, guard, element, "", b.mul(*counts) if len(counts) == len(parts) else None
        )

    return Once(map(joined, itertools.product(*(list(segments(each)) for each in lists))))


def _two_of(value: Any, count: Any, *, in_order: bool) -> Any:
    """`combinations` or `permutations` of two of some points."""
    items = to_list(value)
    if type(items) is not Family or not any(part.is_generic for part in items.parts):
        pick = itertools.combinations if in_order else itertools.permutations
        return Once(families.listed(pick(elements(items), count)))
    [part, *others] = items.parts
    if (
        count != 2
        or others
        or len(part.variables) != 1
        or part.times is not ONE
        or (in_order and not part.order)
    ):
        raise Unsupported("it takes combinations of an unknown collection", "use two loops")
    [pair] = segments(_pairs(items, items))
    (u, v), w = pair.variables, variable(part.variables[0].sort)
    earlier = families.chosen(
        Segment((w,), b.or_(b.eq(w, u), b.eq(w, v)), Point(w), part.order or "any")
    )
    guard = b.and_(pair.guard, b.not_(b.eq(u, v)), b.eq(earlier.term, u) if in_order else TRUE)
    return Once(iter([pair._replace(guard=guard)]))


def _zip(*values: Any, strict: Any = False) -> Any:
    """Unknown collections line up if they come from one, or are lists that the claim was given."""
    if not any(type(value) is Family or is_symbolic_object(value) for value in values):
        return NotImplemented
    lists = [to_list(value) for value in values]
    if not all(
        type(each) is Family and len(each.parts) == 1 and len(each.parts[0].variables) == 1
        for each in lists
    ):
        return Once(families.listed(zip(*map(elements, lists), strict=strict)))
    v = variable(lists[0].parts[0].variables[0].sort)
    parts = [each.parts[0].at({each.parts[0].variables[0]: v}) for each in lists]
    guards = list(dict.fromkeys(normal(part.guard) for part in parts))
    are_given = all(guard.op == "atom" and guard.tag.part == "place" for guard in guards)
    alike = {
        (part.order, part.times, each.parts[0].variables[0].sort)
        for part, each in zip(parts, lists, strict=True)
    }
    if (
        len(alike) > 1
        or not parts[0].order
        or parts[0].times is not ONE
        or not (len(guards) == 1 or are_given)
    ):
        raise Unsupported("it zips collections that may not line up", "use one comprehension")
    if strict:
        same = b.and_(*(b.iff(guards[0], guard) for guard in guards))
        current().require(b.forall([v], same), "zip may get lists of different lengths")
    row = parts[0]._replace(guard=b.and_(*guards), element=tuple(part.element for part in parts))
    return Once(iter([row]), is_made=True)


def _reduce(function: Any, values: Any, *start: Any) -> Any:
    """Of unknown length, it can only join regions."""
    items = to_list(values)
    if type(items) is not Family or not any(part.is_generic for part in items.parts):
        return reduce(_as_function(function), elements(items), *start)
    joins = getattr(function, "function", None)
    regions = [*start, *(part.element for part in items.parts)]
    if joins not in (operator.or_, operator.and_) or any(type(R) is not fr.Region for R in regions):
        raise Unsupported("it reduces an unknown collection", "use sum, min, max, or a loop")
    if not start:
        current().require(truth_of(items), "reduce may get no elements")
    return reduce(joins, start, families.joined(items, joins is operator.or_))


def spread(function: Any, arguments: Family) -> Any:
    """`A.union(*sets)` or `A.intersection(*sets)`, with an unknown number of sets."""
    owner, name = getattr(function, "of", (None, ""))
    if name not in ("union", "intersection") or not families.is_set(owner):
        raise Unsupported("it passes an unknown number of arguments", "pass them as one list")
    others = families.joined(arguments, name == "union")
    if type(owner) is fr.Region:
        return operators.binary(_SET_OPERATORS[name], owner, others)
    return operators.on_sets(_SET_OPERATORS[name], owner, others)


def _is_instance(value: Any, kinds: Any) -> Any:
    known = (
        fr.Region,
        fr.Classifier,
        fr.Perturbation,
        Fraction,
        list,
        tuple,
        int,
        str,
        float,
        bool,
    )
    if not all(
        any(kind is each for each in known) for kind in (kinds if type(kinds) is tuple else [kinds])
    ):
        raise Unsupported("it asks for a type that the solver does not know")
    if (
        type(value) is Number
        and len(answers := {issubclass(f.type, kinds) for f in value.forms}) == 1
    ):
        return answers.pop()
    if isinstance(value, Symbolic):
        raise Unsupported(f"it asks for the type of {described(value)}")
    return isinstance(value, kinds)


def _new_classifier(space: Any, labels: Any) -> Any:
    is_object = is_symbolic_object(labels)
    return library.new_classifier(space, _as_function(labels) if is_object else labels)


_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    all: lambda value: truth_value(b.not_(some(value, lambda each: b.not_(truth_of(each))))),
    any: lambda value: truth_value(some(value, truth_of)),
    bool: lambda value=False: truth_value(truth_of(value)),
    tuple: lambda value=(): as_sequence(tuple, segments(value)),
    iter: lambda value: value if type(value) is Once else Once(segments(value)),
    print: lambda *values, **options: None,
    pow: partial(operators.binary, "**"),
    **{max: partial(extreme, "max"), min: partial(extreme, "min"), next: first},
    **{sum: _sum, math.prod: _product, len: families.length, sorted: _sorted},
    **{list: to_list, set: _to_set, frozenset: _to_frozenset, dict: _to_dict},
    **{abs: _absolute, int: _whole, Fraction: _fraction, isinstance: _is_instance},
    **{map: _map, filter: _filter, itertools.product: _pairs},
    itertools.combinations: partial(_two_of, in_order=True),
    itertools.permutations: lambda value, r=None: _two_of(value, r, in_order=False),
    reduce: _reduce,
    zip: _zip,
    **{
        kind: partial(library.new_measure, kind)
        for kind in (fr.Distribution, fr.LabeledDistribution)
    },
    itertools.chain: lambda *values: Once(part for value in values for part in segments(value)),
    **{op: partial(operators.binary, sign) for sign, op in operators.BINARY.items()},
    **{op: partial(operators.compare, sign) for sign, op in operators.ORDERS.items()},
    **{
        operator.eq: partial(operators.compare, "=="),
        operator.ne: partial(operators.compare, "!="),
    },
    **{
        operator.not_: partial(operators.unary, "not"),
        operator.invert: partial(operators.unary, "~"),
    },
    **{fr.assume: _assume, fr.at_most: _at_most},
    fr.invariant: lambda condition, name=None: None,
    **{fr.Classifier: _new_classifier, fr.Perturbation: library.new_perturbation},
    **{fr.all_regions: library.every_region, fr.all_classifiers: library.every_classifier},
    **{fr.erm: library.Minimizer, fr.robust_erm: library.Minimizer},
    **{fr.uniform: library.new_uniform, fr.robust_risks: library.risks_of},
}
_BY_IDENTITY = {id(function): translation for function, translation in _FUNCTIONS.items()}


def find(function: object) -> Callable[..., Any] | None:
    return _BY_IDENTITY.get(id(function))


_SET_OPERATORS = {"union": "|", "intersection": "&", "difference": "-", "symmetric_difference": "^"}


def method(owner: Any, name: str) -> Callable[..., Any] | None:
    """A method that sees single elements, if the owner has one of this name."""
    kind = owner.kind if type(owner) is Family else type(owner).__name__
    if isinstance(owner, Measure) and is_symbolic_object(owner):
        if name == "count" and kind == "Sample":
            return partial(library.count_in, owner)
        return (lambda: Once(families.examples(owner))) if name == "items" else None
    if kind in ("set", "frozenset") and type(owner) in (Family, set, frozenset):
        return _set_method(owner, name)
    if type(owner) is not Family:
        return None
    if kind == "dict" and name in ("keys", "values", "items"):
        place = {"keys": 0, "values": 1, "items": slice(2)}[name]
        return lambda: Family("view", [s._replace(element=s.element[place]) for s in owner.parts])
    if kind == "dict" and name == "get":
        return lambda key, default=None: operators.looked_up(owner, key, default)
    return (
        partial(library.count_in, owner) if name == "count" and kind in ("list", "tuple") else None
    )


def _set_method(owner: Any, name: str) -> Callable[..., Any] | None:
    if name in _SET_OPERATORS:
        combine = partial(operators.on_sets, _SET_OPERATORS[name])
        same_type = _to_frozenset if type(owner) is frozenset else _to_set
        return lambda *others: same_type(reduce(combine, map(_to_set, others), owner))
    tests = {
        "issubset": lambda other: families.subset(owner, _to_set(other)),
        "issuperset": lambda other: families.subset(other, owner),
        "isdisjoint": lambda other: b.not_(some(other, partial(families.contains, owner))),
    }
    return (lambda other: truth_value(tests[name](other))) if name in tests else None
