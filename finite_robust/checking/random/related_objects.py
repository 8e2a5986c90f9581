"""Random objects that fit together, such as data that is realizable for its U."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from random import Random
from typing import Any, TypeAlias

from finite_robust.checking.domains import Free, space_of
from finite_robust.checking.drafts.from_values import matrix_of
from finite_robust.checking.drafts.matrix_parts import (
    MOST_MEMBERS,
    Answers,
    Edges,
    Members,
    Membership,
    distinct,
)
from finite_robust.checking.exhaustive.all_objects import Labels
from finite_robust.checking.kinds import PartialClassifier, Point
from finite_robust.checking.random import generators, textbook_shapes
from finite_robust.checking.random.generators import Chooser, pick
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.exact import Mass
from finite_robust.robustness.regions import robust_region

_SCALES = [*map(Fraction, ["1", "1", "1", "1", "1/2", "1/10", "4", "-1", "30", "-30"])]


class RelatedObjects:
    """Draws objects on one space. Half of the time, each is made to suit the earlier ones."""

    def __init__(self, choices: Chooser, space: Space, given: Iterable[Any]) -> None:
        self.choices, self.space = choices, space
        self._earlier: dict[type, list[Any]] = {}
        for value in given:
            for item in value if isinstance(value, list | tuple) else [value]:
                if space_of(item) == space:
                    self._keep(item)

    def draw(self, domain: Free) -> Any:
        make = _MAKERS[domain.of]
        if domain.sequence is None:
            return self._keep(make(self, domain.labels))
        lengths = domain.drawn_lengths
        if len(whole := self._as_a_whole(domain)) in lengths:
            return tuple(map(self._keep, whole))
        length = pick(self.choices, lengths if self.choices.below(2) else lengths[:5])
        return tuple([self._keep(make(self, domain.labels)) for _ in range(length)])

    def _as_a_whole(self, domain: Free) -> list[Any]:
        """Sometimes a list has a structure: it holds every point, or the members of a class."""
        if domain.of not in (Point, Region, Classifier) or not self._for_a_family():
            return []
        if domain.of is Point:
            return list(self.space)[:: pick(self.choices, [1, -1])]
        H = self._perhaps(HypothesisClass) if domain.of is Classifier else None
        rows = matrix_of(H or self.hypothesis_class(domain.labels), domain.labels).matrix
        if len(rows) not in domain.drawn_lengths or rows.max() >= len(domain.labels):
            return []
        if domain.of is Region:
            return [Membership(row[None]).on(self.space) for row in rows]
        return [Answers(row[None], domain.labels).on(self.space) for row in rows]

    def _keep(self, value: Any) -> Any:
        self._earlier.setdefault(type(value), []).append(value)
        return value

    def _perhaps(self, kind: type) -> Any:
        """An earlier object of this type half of the time, or None."""
        found = self._earlier.get(kind)
        return pick(self.choices, found) if found and self.choices.below(2) else None

    def classifier(self, labels: Labels) -> Classifier:
        if H := self._perhaps(HypothesisClass):
            member: Classifier = pick(self.choices, H)
            if set(member.by_label) <= set(labels) and not member.region(ABSTAIN):
                return member
        if (U := self._perhaps(Perturbation)) is not None:
            return generators.somewhere_robust(self.choices, U, labels)
        return generators.classifier(self.choices, self.space, labels, self._perhaps(Classifier))

    def partial_classifier(self, labels: Labels) -> Classifier:
        h, silent = self.classifier(labels), generators.region(self.choices, self.space)
        return from_disjoint(self.space, {y: part - silent for y, part in h.by_label.items()})

    def real(self, labels: Labels) -> Fraction:
        """Mostly between 0 and 1, with a small denominator."""
        denominator = 1 + self.choices.below(pick(self.choices, [4, 12, 12, 100]))
        scale = pick(self.choices, _SCALES)
        return Mass(self.choices.below(denominator + 1), denominator) * scale

    def perturbation(self, labels: Labels) -> Perturbation:
        if rng := self._for_a_family():
            U: Perturbation = Edges(textbook_shapes.graph(rng, self.space.size)).on(self.space)
        else:
            U = generators.perturbation(self.choices, self.space)
        V: Perturbation | None = self._perhaps(Perturbation)
        if V is None or self.space.size > textbook_shapes.FAMILY_POINTS:
            return U
        return pick(self.choices, [U | V, U | V, U & V, V.inverse(), V @ V])

    def region(self, labels: Labels) -> Region:
        R = generators.region(self.choices, self.space)
        other: Region | None = self._perhaps(Region)
        if other is not None:
            return pick(self.choices, [R | other, R & other, R - other])
        U: Perturbation | None = self._perhaps(Perturbation)
        if U is not None:
            return pick(self.choices, [U.image, U.box, U.diamond])(R)
        return R

    def hypothesis_class(self, labels: Labels) -> HypothesisClass:
        if (rng := self._for_a_family()) is None:
            holding = self._perhaps(Classifier)
            if holding and (holding.region(ABSTAIN) or not set(holding.labels) <= set(labels)):
                holding = None
            return generators.hypothesis_class(self.choices, self.space, labels, holding)
        other = self._perhaps(HypothesisClass)
        if other is None:
            rows = textbook_shapes.concepts(rng, self.space.size)
            if len(rows) > 40:  # a large class is slow to check
                rows = textbook_shapes.concepts(rng, self.space.size)
        else:
            rows = textbook_shapes.closure(rng, matrix_of(other, labels).matrix[:MOST_MEMBERS] % 2)
        rows = distinct(rows)
        if len(rows) and len(labels) == 2 and (c := self._perhaps(Classifier)) is not None:
            # Flip the labels of some points, so that the class keeps its shape and holds c.
            rows = rows ^ rows[rng.randrange(len(rows))] ^ c.region(labels[1]).to_array()
        if rng.random() < 0.5:
            rows = rows[rng.sample(range(len(rows)), len(rows))]
        H: HypothesisClass = Members(rows, labels).on(self.space)
        return H

    def _for_a_family(self) -> Random | None:
        """Half of the time, the generator for one of the textbooks' graphs or classes."""
        if self.space.size > textbook_shapes.FAMILY_POINTS or not self.choices.below(2):
            return None
        return self.choices if isinstance(self.choices, Random) else Random(self.choices.bits(32))

    def distribution(self, labels: Labels) -> Distribution:
        U, robust = self._perhaps(Perturbation), None
        if U is not None and Classifier in self._earlier:
            robust = robust_region(self._perhaps(Classifier) or self._earlier[Classifier][0], U)
        return generators.distribution(self.choices, self.space, robust or None)

    def labeled(self, labels: Labels) -> LabeledDistribution:
        U, H = self._perhaps(Perturbation), self._perhaps(HypothesisClass)
        is_small = self.space.size <= textbook_shapes.FAMILY_POINTS
        while U is not None and is_small and self.choices.below(3) == 2:
            U = U.overlap()  # for data that is realizable at twice the radius
        c = pick(self.choices, H) if H else self._perhaps(Classifier)
        if c is not None and not set(c.labels) <= set(labels):
            c = None
        # A member of a listed class may abstain everywhere, and then fits no data.
        if c is not None and (labeled := ~c.region(ABSTAIN)):
            inside = labeled if U is None else robust_region(c, U) or labeled
            return generators.distribution(self.choices, self.space, inside).labeled(c)
        if U is None:
            return generators.labeled_distribution(self.choices, self.space, labels)
        c, D = generators.realizable(self.choices, U, labels)
        return D.labeled(c)

    def sample(self, labels: Labels) -> Sample:
        P = self.labeled(labels)
        if self.space.size <= generators.SAMPLE_SIZE and self.choices.below(3) == 2:
            return Sample(self.space, list(P))  # independent draws seldom show each example
        return generators.sample(self.choices, self.space, P)


_Maker: TypeAlias = Callable[[RelatedObjects, Labels], Any]
_MAKERS: dict[type, _Maker] = {
    Space: lambda related, _: related.space,
    Perturbation: RelatedObjects.perturbation,
    Region: RelatedObjects.region,
    Classifier: RelatedObjects.classifier,
    HypothesisClass: RelatedObjects.hypothesis_class,
    Distribution: RelatedObjects.distribution,
    LabeledDistribution: RelatedObjects.labeled,
    Sample: RelatedObjects.sample,
    PartialClassifier: RelatedObjects.partial_classifier,
    Point: lambda related, _: related.space.point_at(related.choices.below(related.space.size)),
    Fraction: RelatedObjects.real,
}
