"""The symbolic representation of bits, relations and weights.

Regions, classifiers, perturbations and distributions are the library's own classes around these, so
a claim runs the very definitions that it runs on concrete objects.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from operator import or_
from typing import Any

from finite_robust.checking.solver.numbers import SymbolicNumber
from finite_robust.checking.solver.terms import Term
from finite_robust.checking.solver.trace import Opaque, Trace
from finite_robust.core.region import new_region
from finite_robust.core.space import Space


class _Wrapped(Opaque):
    __slots__ = ("_term", "_trace")

    def __init__(self, trace: Trace, term: Term) -> None:
        self._trace, self._term = trace, term

    def _term_of(self, other: object) -> Term:
        if not isinstance(other, _Wrapped) or other._trace is not self._trace:
            self._trace.refuse("it mixes its arguments with objects on a fixed space")
        return other._term


class SymbolicBits(_Wrapped):
    __slots__ = ()

    def __and__(self, other: object) -> SymbolicBits:
        return SymbolicBits(self._trace, self._trace.terms.meet(self._term, self._term_of(other)))

    def __or__(self, other: object) -> SymbolicBits:
        return SymbolicBits(self._trace, self._trace.terms.join(self._term, self._term_of(other)))

    def __xor__(self, other: object) -> SymbolicBits:
        terms = self._trace.terms
        differing = terms.differ(self._term, self._term_of(other))
        # This is how "where a quantified classifier abstains" comes out as nothing.
        return SymbolicBits(
            self._trace, terms.empty if terms.is_surely_empty(differing) else differing
        )

    def __bool__(self) -> bool:
        terms = self._trace.terms
        if terms.is_surely_empty(self._term):
            return False
        if self._term is terms.full:
            return True
        # z3 is slow to see that two spellings of a set agree, if they hold quantifiers.
        asked = (question.args[0] for question in self._trace.answers if question.op == "some")
        same = (term for term in asked if terms.is_surely_empty(terms.differ(term, self._term)))
        return self._trace.ask("some", next(same, self._term))

    def bit_count(self) -> int:
        """Only 0 can be told. That is enough where `len(R) == 0` is the conclusion."""
        return int(self._refuse()) if self else 0

    def __eq__(self, other: object) -> bool:
        return not self ^ other

    __hash__ = Opaque._refuse


class SymbolicRelation(_Wrapped):
    __slots__ = ()

    def boxes(self, sets: Sequence[SymbolicBits]) -> list[SymbolicBits]:
        box = partial(self._trace.terms.box, self._term)
        return [SymbolicBits(self._trace, box(self._term_of(inside))) for inside in sets]

    def image(self, sources: SymbolicBits) -> SymbolicBits:
        terms = self._trace.terms
        unreached = terms.box(terms.inverse(self._term), terms.complement(self._term_of(sources)))
        return SymbolicBits(self._trace, terms.complement(unreached))

    def inverse(self) -> SymbolicRelation:
        return SymbolicRelation(self._trace, self._trace.terms.inverse(self._term))

    def _with(self, op: str, other: object) -> SymbolicRelation:
        term = self._trace.terms.make(op, self._term, self._term_of(other))
        return SymbolicRelation(self._trace, term)

    def then(self, other: object) -> SymbolicRelation:
        return self._with("then", other)

    def either(self, other: object) -> SymbolicRelation:
        return self._with("either", other)

    def both(self, other: object) -> SymbolicRelation:
        return self._with("both", other)

    def is_reflexive(self) -> bool:
        return self._trace.ask("reflexive", self._term)

    def within(self, other: object) -> bool:
        theirs = self._term_of(other)
        return theirs is self._term or self._trace.ask("within", self._term, theirs)

    def equals(self, other: SymbolicRelation) -> bool:
        return self.within(other) and other.within(self)


class SymbolicWeights(Opaque):
    """A sum of named measures, each on the set that it is restricted to."""

    __slots__ = ("_sets", "_trace")

    def __init__(self, trace: Trace, sets: dict[str, SymbolicBits]) -> None:
        self._trace, self._sets = trace, sets

    def _support_of(self, name: str) -> SymbolicBits:
        trace = self._trace
        inside = self._sets.get(name, SymbolicBits(trace, trace.terms.empty))
        return SymbolicBits(trace, trace.terms.make("support", name)) & inside

    @property
    def support(self) -> SymbolicBits:
        return reduce(or_, map(self._support_of, self._sets))

    def restrict(self, inside: SymbolicBits) -> SymbolicWeights:
        return SymbolicWeights(self._trace, {name: inside & s for name, s in self._sets.items()})

    def of(self, inside: SymbolicBits) -> SymbolicNumber:
        terms = self._trace.terms
        regions = {name: (inside & s)._term for name, s in self._sets.items()}
        masses = (
            terms.make("mass", n, r) for n, r in regions.items() if not terms.is_surely_empty(r)
        )
        return SymbolicNumber(self._trace, {(mass,): Fraction(1) for mass in masses})

    def plus(self, others: Sequence[SymbolicWeights]) -> SymbolicWeights:
        sets = dict(self._sets)
        for other in others:
            for name, more in other._sets.items():
                if name in sets and sets[name] & more:
                    self._trace.refuse("it counts a mass twice")
                sets[name] = sets[name] | more if name in sets else more
        return SymbolicWeights(self._trace, sets)

    def has_shares_of(self, other: SymbolicWeights, total: Any, other_total: Any) -> bool:
        """True if both are made of the same masses. Otherwise only single points could tell."""
        names = self._sets | other._sets
        if any(self._support_of(n) != other._support_of(n) for n in names):
            self._trace.refuse("it compares distributions that are not made of the same masses")
        return bool(total == other_total)


class SymbolicSpace(Opaque, Space):
    """A space of unknown size. It has no `_size` and no `_points`, so all that needs them stops."""

    relations = SymbolicRelation

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.region_of = partial(new_region, self)
        self.full_bits = SymbolicBits(trace, trace.terms.full)
        self.empty_bits = SymbolicBits(trace, trace.terms.empty)

    def _identity(self) -> Any:
        return SymbolicRelation(self._trace, self._trace.terms.make("identity"))

    def bits_of(self, points: Any) -> Any:
        """Besides regions, there are two sets of points that mean the same on every space."""
        if points is self:
            return self.full_bits
        if type(points) in (set, frozenset, list, tuple) and not points:
            return self.empty_bits
        return super().bits_of(points)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        if other is not self:
            self._trace.refuse("it mixes its arguments with objects on a fixed space")
        return True

    __hash__ = Opaque._refuse
