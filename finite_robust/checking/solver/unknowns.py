"""A claim's arguments as unknowns, and as concrete objects again from a model."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, Protocol

from finite_robust.checking.domains import Free, Listed
from finite_robust.checking.solver.objects import (
    SymbolicBits,
    SymbolicRelation,
    SymbolicSpace,
    SymbolicWeights,
)
from finite_robust.checking.tally import Values
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import LabeledDistribution
from finite_robust.core.distribution import Distribution
from finite_robust.core.geometry import line
from finite_robust.core.perturbation import Perturbation, from_relation
from finite_robust.core.region import Region
from finite_robust.core.space import Space

SUPPORTED = (Space, Perturbation, Classifier, Region, Distribution, LabeledDistribution)


class Model(Protocol):
    """The values of the unknowns on the points 0..points−1."""

    points: int

    def holds(self, name: str, *points: int) -> bool: ...

    def mass(self, name: str, point: int) -> Fraction: ...


@dataclass(frozen=True)
class Unknown:
    """One object. Its name is safe in SMT-LIB, whatever the argument is called."""

    name: str
    of: type
    labels: Sequence[int]

    @property
    def parts(self) -> list[str]:
        """The names of the sets or measures that make it up."""
        counts: dict[type, int] = {
            Classifier: len(self.labels) - 1,
            LabeledDistribution: len(self.labels),
        }
        return [f"{self.name}.{i}" for i in range(counts.get(self.of, 1))]

    def _classifier(self, space: Space, sets: Sequence[Region]) -> Classifier:
        """A point has the label of the last set that holds it, or else the first label."""
        regions, rest = {}, space.everything()
        for label, region in zip(self.labels[:0:-1], sets[::-1], strict=True):
            regions[label], rest = rest & region, rest - region
        regions[self.labels[0]] = rest
        return from_disjoint(space, {label: regions[label] for label in self.labels})

    def symbolic(self, space: SymbolicSpace) -> Any:
        trace, terms = space._trace, space._trace.terms
        if self.of is Space:
            return space
        if self.of is Perturbation:
            relation: Any = SymbolicRelation(trace, terms.make("relation", self.parts[0]))
            return from_relation(space, relation)
        if self.of in (Region, Classifier):
            sets = [space.region_of(SymbolicBits(trace, terms.make("set", n))) for n in self.parts]
            return sets[0] if self.of is Region else self._classifier(space, sets)
        full = SymbolicBits(trace, terms.full)
        weights: list[Any] = [SymbolicWeights(trace, {name: full}) for name in self.parts]
        if self.of is Distribution:
            return Distribution.from_parts(space, {None: weights[0]}, 1)
        return LabeledDistribution.from_parts(
            space, dict(zip(self.labels, weights, strict=True)), 1
        )

    def concrete(self, model: Model) -> Any:
        X, name = line(model.points), self.parts[0]
        if self.of is Space:
            return X
        if self.of is Perturbation:
            return Perturbation(lambda x: [z for z in X if model.holds(name, x, z)], space=X)
        if self.of in (Region, Classifier):
            sets = [Region(X, [x for x in X if model.holds(part, x)]) for part in self.parts]
            return sets[0] if self.of is Region else self._classifier(X, sets)
        if self.of is Distribution:
            return Distribution(X, [model.mass(name, x) for x in X])
        parts = zip(self.labels, self.parts, strict=True)
        return LabeledDistribution(X, {(x, y): model.mass(part, x) for y, part in parts for x in X})


@dataclass(frozen=True)
class Case:
    """A value for each listed argument and a length for each list. The rest is unknown."""

    slots: tuple[tuple[Listed | Free, Any], ...]

    @property
    def unknowns(self) -> list[Unknown]:
        return [u for domain, content in self.slots if isinstance(domain, Free) for u in content]

    def values(self, make: Callable[[Unknown], Any]) -> Values:
        return tuple(
            content
            if isinstance(domain, Listed)
            else (tuple(map(make, content)) if domain.sequence else make(content[0]))
            for domain, content in self.slots
        )


def cases(domains: Sequence[Listed | Free]) -> Iterator[Case]:
    def contents(position: int, domain: Listed | Free) -> Sequence[Any]:
        if isinstance(domain, Listed):
            return domain.items
        stem = f"{domain.of.__name__}{position}"
        places = range(domain.lengths[-1])
        unknowns = [Unknown(f"{stem}.{i}", domain.of, domain.labels) for i in places]
        return [unknowns[:length] for length in domain.lengths]

    for chosen in product(*(contents(i, domain) for i, domain in enumerate(domains))):
        yield Case(tuple(zip(domains, chosen, strict=True)))
