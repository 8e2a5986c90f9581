"""A claim's arguments as unknowns, and as concrete objects again from their atoms' values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from math import lcm
from typing import Any

from finite_robust.checking.kinds import PartialClassifier, Point
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import MASS, WHOLE, Number, SymbolicPoint, Truth
from finite_robust.checking.solver.front.objects import (
    SPACE,
    SymbolicBits,
    SymbolicWeights,
    classifier,
    perturbation,
    region,
)
from finite_robust.checking.solver.front.trace import current
from finite_robust.checking.solver.front.values import Indexed, Segment
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.building import function
from finite_robust.checking.solver.logic.obligations import Assumption, Unknown
from finite_robust.checking.solver.logic.terms import (
    ONE,
    ZERO,
    Notation,
    Sort,
    Symbol,
    Term,
    atom,
    named,
    variable,
)
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.exact import Mass

MEASURES = Distribution, LabeledDistribution, Sample


def weight_labels(unknown: Unknown) -> Sequence[Hashable]:
    return [None] if unknown.of is Distribution else unknown.labels


def marked_labels(unknown: Unknown) -> Sequence[Hashable]:
    """The labels that have an atom, in the order in which they win."""
    return unknown.labels[::-1] if unknown.of is PartialClassifier else unknown.labels[:0:-1]


def symbolic(unknown: Unknown) -> Any:
    """The value that the claim gets. What its type promises joins the premises."""
    trace = current()
    trace.unknowns[unknown.name] = unknown
    if not unknown.many and unknown.of is not HypothesisClass:
        return called(_one(unknown), "argument", unknown.name)
    k = variable(Sort.INDEX)
    guard = atom(Symbol(unknown.name, "place"), Sort.BOOL, k)
    with trace.under(guard, [k], "loop"):
        element = _one(unknown._replace(of=unknown.of if unknown.many else Classifier), k)
    if unknown.many:
        trace.frame.assumed.append(Assumption(b.exists([k], guard), "type", unknown.name))
    element = called(element, "argument", unknown.name, [SymbolicPoint(k)])
    shown = named(Notation("argument", unknown.name), b.bind("lambda", Sort.SET, k, guard))
    return Indexed(
        "list" if unknown.many else "class", [Segment((k,), guard, element, "index")], shown
    )


def _one(unknown: Unknown, *index: Term) -> Any:
    def part(kind: Any, sort: Sort, *points: Term, label: Hashable = None) -> Term:
        return atom(Symbol(unknown.name, kind, label), sort, *index, *points)

    of = unknown.of
    if of is Space:
        return SPACE
    if of is bool:
        return Truth(part("value", Sort.BOOL))
    if of is Point:
        return SymbolicPoint(part("value", Sort.POINT))
    if of in (Fraction, int):
        return Number(part("value", Sort.REAL), WHOLE if of is int else MASS)
    if of is Region:
        return region(function(lambda x: part("member", Sort.BOOL, x)))
    if of is Perturbation:
        return perturbation(function(lambda x: function(lambda z: part("edge", Sort.BOOL, x, z))))
    if of in MEASURES:
        return _measure(unknown, part)
    parts, rest = {}, function(lambda x: b.truth(True))
    for y in marked_labels(unknown):
        mark = SymbolicBits(function(lambda x, y=y: part("label", Sort.BOOL, x, label=y)))  # type: ignore[misc]
        parts[y] = (SymbolicBits(rest) & mark).term
        rest = (SymbolicBits(rest) ^ SymbolicBits(parts[y])).term
    return classifier({y: parts.get(y, rest) for y in unknown.labels})


def _measure(unknown: Unknown, part: Callable[..., Term]) -> Any:
    """A sample's weights are its frequencies."""
    size = part("size", Sort.REAL) if unknown.of is Sample else None
    weights: dict[Hashable, Any] = {}
    for y in weight_labels(unknown):
        term = function(lambda x, y=y: part("weight", Sort.REAL, x, label=y))  # type: ignore[misc]
        support = function(lambda x, term=term: b.lt(ZERO, b.apply(term, x)))  # type: ignore[misc]
        weights[y] = SymbolicWeights(term, SymbolicBits(support), size)
    whole = b.add(*(each.of(SPACE.full_bits).term for each in weights.values()))
    promised = b.and_(b.eq(whole, ONE), *([] if size is None else [b.le(ONE, size)]))
    current().frame.assumed.append(Assumption(promised, "type", unknown.name))
    total: Any = Number(ONE)
    return unknown.of.from_parts(SPACE, weights, total)  # type: ignore[attr-defined]


Values = Callable[..., Any]
"""The value of a symbol's atom at some indices and points."""


def concrete(unknown: Unknown, space: Space, places: int, value: Values, *index: int) -> Any:
    """The object on a line that the atoms describe. A class or a list has some of the `places`."""

    def part(kind: Any, *points: int, label: Hashable = None) -> Any:
        return value(Symbol(unknown.name, kind, label), *index, *points)

    of, X = unknown.of, space
    if unknown.many or of is HypothesisClass:
        one = unknown._replace(of=of if unknown.many else Classifier, many=False)
        found = [concrete(one, X, places, value, k) for k in range(places) if part("place", k)]
        return found if unknown.many else HypothesisClass(X, found)
    if of is Space:
        return X
    if of in (Point, bool, Fraction, int):
        return Mass(part("value")) if of in (Fraction, int) else part("value")
    if of is Region:
        return Region(X, [x for x in X if part("member", x)])
    if of is Perturbation:
        return Perturbation(lambda x: [z for z in X if part("edge", x, z)], space=X)
    if of is Distribution:
        return Distribution(X, [part("weight", x) for x in X])
    if of not in MEASURES:
        rest = ABSTAIN if of is PartialClassifier else unknown.labels[0]
        marks = marked_labels(unknown)
        return Classifier(
            X, [next((y for y in marks if part("label", x, label=y)), rest) for x in X]
        )
    masses = {(x, y): part("weight", x, label=y) for x in X for y in unknown.labels}
    if of is LabeledDistribution:
        return LabeledDistribution(X, masses)
    size = lcm(*(Fraction(mass).denominator for mass in masses.values()))
    size = part("size") if part("size") % size == 0 < part("size") else size
    return Sample(X, [example for example, mass in masses.items() for _ in range(int(mass * size))])
