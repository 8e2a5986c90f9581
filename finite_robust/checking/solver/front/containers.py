"""Membership and equality, and collections of points as regions."""

from __future__ import annotations

import operator
from typing import Any

from finite_robust.checking.solver.front.families import (
    Once,
    length,
    mapped,
    segments,
    some,
    truth_of,
    until,
)
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import (
    Number,
    SymbolicPoint,
    Truth,
    as_number,
    compare_numbers,
    described,
    is_number,
)
from finite_robust.checking.solver.front.objects import FIXED_SPACE, SPACE, members, region
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import (
    VIEWS,
    Cases,
    Indexed,
    Segment,
    by_cases,
    is_concrete,
    is_symbolic_object,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import FALSE, TRUE, ZERO, Sort, Term, variable
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region


def contains(container: Any, item: Any) -> Term:
    if type(item) is SymbolicPoint and (container is SPACE or type(container) is Region):
        return members(container)(item.term) if type(container) is Region else TRUE
    if type(container) is Indexed and container.kind == "class" and type(item) is not Classifier:
        raise Unsupported(f"it asks whether {described(item)} is in a class")
    if is_symbolic_object(container) and not (
        type(item) is SymbolicPoint or isinstance(container, Measure)
    ):
        raise Unsupported(f"it asks whether {described(item)} is a point")
    if type(container) is str:
        raise Unsupported("it looks for an unknown in a string")
    if isinstance(container, Data):
        require_an_example(item)
    kind = container.kind if type(container) is Indexed else type(container).__name__
    hashes = kind in ("set", "frozenset", "dict", "dict_keys", "dict_items", "Region")
    if hashes and not is_hashable(item):
        raise Unsupported(f"it looks for {described(item)} in a set")
    found = until(container, lambda element: Truth((same_key if hashes else equal)(element, item)))
    return b.or_(*(_at_the_point(part, item) for part in found))


def require_an_example(item: Any) -> None:
    """The library refuses to look for a label that is none, and `==` would only say no."""

    def check(label: Any) -> None:
        is_whole = is_number(label) and all(form.type is int for form in as_number(label).forms)
        if not (is_whole or type(label) is str or label is ABSTAIN):
            raise Unsupported(f"it takes {described(label)} for a label")

    for label in item[1:] if type(item) is tuple else ():
        by_cases(check, label)


def same_key(x: Any, y: Any) -> Term:
    """A set goes by hashes, and so does not find 1/10 by 0.1, or a label by "+"."""

    def is_spelled(value: Any) -> bool:
        if type(value) is Number:
            return any(form.type is float for form in value.forms)
        return type(value) in (str, float) or value is SPACE or (type(value) is tuple and not value)

    if is_concrete((x, y)) and float not in map(type, flattened((x, y))):
        return b.truth(x in {y})
    if any(map(is_spelled, _leaves((x, y)))):
        raise Unsupported("it looks in a set or a dict by a float, text or a space", "use a list")
    return equal(x, y)


def _leaves(value: Any) -> list[Any]:
    """What lies in its tuples, and in each of its cases."""
    parts = value.alternatives if type(value) is Cases else value
    is_whole = type(parts) is not tuple or not parts
    return [value] if is_whole else [leaf for part in parts for leaf in _leaves(part)]


def is_hashable(value: Any) -> bool:
    return not any(type(leaf) in (list, set, dict, Indexed, *VIEWS) for leaf in _leaves(value))


def _at_the_point(found: Segment, item: Any) -> Term:
    """∃x (x = t ∧ φ(x)) reads better as φ(t)."""
    if type(item) is type(found.element) is SymbolicPoint and found.variables == (
        found.element.term,
    ):
        return b.substitute(found.guard, {found.element.term: item.term})
    return found.inhabited


def is_set(value: object) -> bool:
    kind = value.kind if type(value) is Indexed else None
    return kind == "set" or type(value) in (set, frozenset, Region)


def subset(part: Any, whole: Any) -> Term:
    return b.not_(some(part, lambda element: b.not_(contains(whole, element))))


def note_text(*values: Any) -> None:
    def atoms(value: Any) -> list[Any]:
        return (
            [a for part in value for a in atoms(part)] if type(value) in (list, tuple) else [value]
        )

    found = atoms(values)
    if any(type(each) is str for each in found) and any(isinstance(each, int) for each in found):
        current().note("text")


def equal(x: Any, y: Any) -> Term:
    """`x == y`."""
    if Cases in (type(x), type(y)):
        return truth_of(by_cases(lambda x, y: Truth(equal(x, y)), x, y))
    if is_concrete((x, y)):
        note_text(x, y)
        return b.truth(bool(x == y))
    if any(each is None or each is ABSTAIN for each in (x, y)):
        other = y if x is None or x is ABSTAIN else x
        if type(other) in (
            Number,
            Truth,
            SymbolicPoint,
            Indexed,
            tuple,
            list,
        ) or is_symbolic_object(other):
            return FALSE
    if {type(x), type(y)} <= {bool, Truth}:
        return b.iff(truth_of(x), truth_of(y))
    if all(is_number(each) or type(each) in (float, str) for each in (x, y)):
        return compare_numbers(operator.eq, x, y)
    if type(x) is type(y) is SymbolicPoint:
        return b.eq(x.term, y.term)
    if type(x) is type(y) and type(x) in (tuple, list):
        return b.and_(*map(equal, x, y)) if len(x) == len(y) else FALSE
    is_a_set = (
        is_set(each) or each is SPACE or (is_concrete(each) and each in ([], ())) for each in (x, y)
    )
    if Region in (type(x), type(y)) and all(is_a_set):
        return truth_of(called(as_region(x) == as_region(y), "library", "==", [x, y]))
    if is_set(x) and is_set(y):
        return b.and_(subset(x, y), subset(y, x))
    if type(x) is type(y) and is_symbolic_object(x) and is_symbolic_object(y):
        return truth_of(called(Truth(_equal_objects(x, y)), "library", "==", [x, y]))
    raise Unsupported(f"it compares {described(x)} with {described(y)}")


def _spells_a_region(value: Any) -> bool:
    listing = type(value) is Indexed and value.kind in ("list", "tuple")
    return is_set(value) or value is SPACE or listing or type(value) in (list, tuple)


def _equal_objects(x: Any, y: Any) -> Term:
    if type(x) is Perturbation:
        return truth_of(x == y)
    if type(x) is Classifier:
        parts = (
            [h.by_label.get(label, SPACE.nothing()) for h in (x, y)]
            for label in {**x.by_label, **y.by_label}
        )
        return b.and_(*(truth_of(R == S) for R, S in parts))
    if x is SPACE:
        return TRUE

    def agree(label: Any, z: Term) -> Term:
        p, q = (m.weights[label](z) if label in m.weights else ZERO for m in (x, y))
        return b.eq(b.mul(p, y.total.term), b.mul(q, x.total.term))

    z = variable(Sort.POINT)
    same = b.forall([z], b.and_(*(agree(label, z) for label in {**x.weights, **y.weights})))
    return b.and_(same, equal(length(x), length(y))) if type(x) is Sample else same


def as_region(points: object) -> Region:
    """The region that the library reads a collection of points as."""
    if type(points) is Region:
        members(points)
        return points
    if points is SPACE:
        return SPACE.everything()
    if type(points) is Cases:
        merged: Region = by_cases(as_region, points)
        return merged
    if not (_spells_a_region(points) or type(points) is Once):
        raise Unsupported(f"it takes {described(points)} for a set of points")
    parts = list(segments(points))
    if any(type(part.element) is not SymbolicPoint for part in parts):
        raise Unsupported(
            FIXED_SPACE if is_concrete(points) else "it takes other things for points"
        )
    return region(b.function(lambda x: contains(Indexed("list", parts), SymbolicPoint(x))))


def joined(sets: Any, is_union: bool) -> Region:
    """The union, or the intersection, of a collection of sets of points."""
    parts = Indexed("list", list(mapped(segments(sets), as_region)))

    def holds(x: Term) -> Term:
        decisive = some(parts, lambda R: b.iff(members(R)(x), b.truth(is_union)))
        return b.iff(decisive, b.truth(is_union))

    return region(b.function(holds))


def flattened(value: Any) -> list[Any]:
    return [each for part in value for each in flattened(part)] if type(value) is tuple else [value]
