"""The symbolic representation of bits, relations and weights.

Regions, classifiers, perturbations and distributions are the library's own classes around these, so
a claim runs the very definitions that it runs on concrete objects.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from operator import add
from typing import Any

from finite_robust.checking.solver.front.numbers import (
    Number,
    Symbolic,
    Truth,
    calculate,
    truth_value,
)
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.building import apply, everywhere, function
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    Notation,
    Sort,
    Term,
    named,
    variable,
)
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.perturbation import Perturbation, from_relation
from finite_robust.core.region import Region, new_region
from finite_robust.core.space import Space

_DEEPEST = 18
FIXED_SPACE = "it mixes its arguments with objects on a fixed space"


class Wrapped(Symbolic):
    def __init__(self, term: Term) -> None:
        if normal(term).depth > _DEEPEST:
            raise Unsupported("it nests too many perturbations")
        self.term = term

    def __call__(self, x: Term) -> Term:
        return apply(self.term, x)

    def _beside(self, other: object) -> Wrapped:
        if not isinstance(other, type(self)):
            raise Unsupported(FIXED_SPACE)
        return other


class SymbolicBits(Wrapped):
    what = "a region"

    def _with(self, other: object, connective: Callable[[Term, Term], Term]) -> SymbolicBits:
        theirs = self._beside(other)
        return SymbolicBits(function(lambda x: connective(self(x), theirs(x))))

    def __and__(self, other: object) -> SymbolicBits:
        return self._with(other, b.and_)

    def __or__(self, other: object) -> SymbolicBits:
        return self._with(other, b.or_)

    def __xor__(self, other: object) -> SymbolicBits:
        return self._with(other, lambda p, q: b.not_(b.iff(p, q)))

    def inhabited(self) -> Term:
        return b.not_(everywhere(lambda x: b.not_(self(x))))

    def __bool__(self) -> bool:  # type: ignore[override]
        return current().decide(self.inhabited())

    def __eq__(self, other: object) -> Any:  # type: ignore[override]
        return truth_value(b.not_((self ^ other).inhabited()))

    __hash__ = bit_count = Symbolic.refuse


class SymbolicRelation(Wrapped):
    what = "a perturbation"

    @classmethod
    def of(cls, edge: Callable[[Term, Term], Term]) -> SymbolicRelation:
        return cls(function(lambda x: function(lambda z: edge(x, z))))

    def edge(self, x: Term, z: Term) -> Term:
        return apply(self(x), z)

    def boxes(self, sets: Sequence[SymbolicBits]) -> list[SymbolicBits]:
        def box(inside: Wrapped, x: Term) -> Term:
            return everywhere(lambda z: b.implies(self.edge(x, z), inside(z)))

        return [SymbolicBits(function(partial(box, _FULL._beside(inside)))) for inside in sets]

    def image(self, sources: SymbolicBits) -> SymbolicBits:
        return self.inverse().boxes([_FULL ^ sources])[0] ^ _FULL

    def inverse(self) -> SymbolicRelation:
        return self.of(lambda x, z: self.edge(z, x))

    def then(self, other: SymbolicRelation) -> SymbolicRelation:
        self._beside(other)
        via = variable(Sort.POINT)
        return self.of(lambda x, z: b.exists([via], b.and_(self.edge(x, via), other.edge(via, z))))

    def _with(self, other: Any, connective: Callable[[Term, Term], Term]) -> SymbolicRelation:
        self._beside(other)
        return self.of(lambda x, z: connective(self.edge(x, z), other.edge(x, z)))

    def either(self, other: object) -> SymbolicRelation:
        return self._with(other, b.or_)

    def both(self, other: object) -> SymbolicRelation:
        return self._with(other, b.and_)

    def minus(self, other: object) -> SymbolicRelation:
        return self._with(other, lambda p, q: b.and_(p, b.not_(q)))

    def is_reflexive(self) -> Truth | bool:
        return truth_value(everywhere(lambda x: self.edge(x, x)))

    def _is_full(self) -> Truth | bool:
        return truth_value(everywhere(lambda x: everywhere(lambda z: self.edge(x, z))))

    def within(self, other: object) -> Truth | bool:
        return self._with(other, b.implies)._is_full()

    def equals(self, other: object) -> Truth | bool:
        return self._with(other, b.iff)._is_full()


class SymbolicWeights(Wrapped):
    what = "a distribution"

    def __init__(self, term: Term, support: SymbolicBits, size: Term | None = None) -> None:
        self.term, self.support = term, support
        self.size = size
        """For a sample, the factor that turns the weights into counts."""
        self._whole: tuple[SymbolicWeights, SymbolicBits] | None = None
        """The weights that these are a restriction of, and to which set."""

    def restrict(self, inside: SymbolicBits) -> SymbolicWeights:
        term = function(lambda x: b.ite(inside(x), self(x), ZERO))
        part = SymbolicWeights(term, self.support & inside, self.size)
        whole, kept = self._whole or (self, _FULL)
        part._whole = whole, kept & inside
        return part

    def shown_as(self, term: Term) -> SymbolicWeights:
        same = SymbolicWeights(term, self.support, self.size)
        same._whole = self._whole
        return same

    def of(self, inside: SymbolicBits) -> Number:
        whole, kept = self._whole or (self, _FULL)
        return _Share(whole, kept & inside)

    def plus(self, others: Sequence[SymbolicWeights]) -> SymbolicWeights:
        if not others:
            return self
        rest = others[0].plus(others[1:])
        term = function(lambda x: b.add(self(x), rest(x)))
        return SymbolicWeights(term, self.support | rest.support, self.size)

    has_shares_of = Symbolic.refuse


class _Share(Number):
    """The weight of a set. The labels of D_c split one distribution, and their shares rejoin."""

    def __init__(self, weights: SymbolicWeights, inside: SymbolicBits) -> None:
        x = variable(Sort.POINT)
        super().__init__(b.sum_over([x], b.ite(inside(x), weights(x), ZERO)))
        self._weights, self._inside = weights, inside

    def __radd__(self, other: Any) -> Any:
        return self if type(other) is int and not other else calculate(add, other, self)

    def __add__(self, other: Any) -> Any:
        if type(other) is _Share and other._weights is self._weights:
            x = variable(Sort.POINT)
            p, q = (b.conjuncts(normal(each._inside(x))) for each in (self, other))
            if b.and_(*p, *q) is FALSE:
                rests = (b.and_(*(c for c in one if c not in two)) for one, two in ((p, q), (q, p)))
                union = b.and_(*(c for c in p if c in q), b.or_(*rests))
                stated = b.or_(self._inside(x), other._inside(x))
                union = named(Notation("library", "either"), union, stated)
                return _Share(self._weights, SymbolicBits(b.bind("lambda", Sort.SET, x, union)))
        return calculate(add, self, other)


_FULL = SymbolicBits(function(lambda x: TRUE))


class SymbolicSpace(Symbolic, Space):
    """A space of unknown size. All that needs its size or its points stops."""

    what = "the space"
    relations = SymbolicRelation
    full_bits: Any = _FULL
    empty_bits: Any = SymbolicBits(function(lambda x: FALSE))
    _size = _points = property(Symbolic.refuse)

    def __init__(self) -> None:
        self.region_of = partial(new_region, self)

    def _identity(self) -> Any:
        return SymbolicRelation.of(b.eq)

    def bits_of(self, points: Any) -> Any:
        from finite_robust.checking.solver.front.containers import as_region

        return as_region(points).bits

    def singleton(self, point: Any) -> Region:
        return self.region_of(self.bits_of([point]))

    def __bool__(self) -> bool:  # type: ignore[override]
        return True

    def __eq__(self, other: object) -> bool:  # type: ignore[override]
        if other is not self:
            raise Unsupported(FIXED_SPACE)
        return True

    __hash__ = Symbolic.refuse


SPACE = SymbolicSpace()


def region(term: Term) -> Region:
    bits: Any = SymbolicBits(term)
    return SPACE.region_of(bits)


def members(R: Region) -> SymbolicBits:
    bits: Any = R.bits
    if not isinstance(bits, SymbolicBits):
        raise Unsupported(FIXED_SPACE)
    return bits


def perturbation(term: Term) -> Perturbation:
    relation: Any = SymbolicRelation(term)
    return from_relation(SPACE, relation)


def classifier(parts: Mapping[Hashable, Term]) -> Classifier:
    if 0 in parts and -1 in parts:  # the library would take it for one that means both
        raise Unsupported("a classifier may have both the labels 0 and -1")
    return from_disjoint(SPACE, {label: region(part) for label, part in parts.items()})
