"""Random instances whose parts fit together, such as data that is realizable for its U."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from finite_robust.checking.domains import Drawn, Free, Listed, space_of
from finite_robust.checking.exhaustive.enumeration import KINDS, Labels
from finite_robust.checking.exhaustive.listing import Stage
from finite_robust.checking.kinds import PartialClassifier, Point
from finite_robust.checking.random import generators
from finite_robust.checking.random.generators import Source, pick
from finite_robust.checking.tally import Values
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.geometry import line
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.exact import Mass
from finite_robust.robustness.regions import robust_region


def instances(stages: Sequence[Stage], points: int) -> Callable[[Any], Values]:
    """Makes instances of the stages. Where nothing fixes the space, it has up to `points`.

    If an argument comes from a strategy, the source must have a `draw` for it.
    """
    domains = stages[0].domains
    given = [i for i, domain in enumerate(domains) if not isinstance(domain, Free)]
    free = [(i, d, _MAKERS[d.of]) for i, d in enumerate(domains) if isinstance(d, Free)]
    free.sort(key=lambda entry: list(KINDS).index(entry[1].of))

    def instance(source: Any) -> Values:
        stage = stages[0] if len(stages) == 1 else pick(source, stages)
        values: list[Any] = [None] * len(domains)
        space = stage.space
        for i in given:
            match stage.domains[i]:
                case Listed(items):
                    values[i] = pick(source, items)
                case Drawn(strategy):
                    values[i] = source.draw(strategy)
                    space = space or space_of(values[i])
        if free:
            scene = _Scene(source, space or line(1 + source.below(points)))
            for i in given:
                if space_of(values[i]) == scene.space:
                    scene.keep(values[i])
            for i, domain, make in free:
                if domain.sequence is None:
                    values[i] = scene.keep(make(scene, domain.labels))
                else:
                    places = range(pick(source, domain.lengths))
                    values[i] = tuple(scene.keep(make(scene, domain.labels)) for _ in places)
        return tuple(values)

    return instance


class _Scene:
    """Draws objects on one space. Half of the time, each is made to suit the earlier ones."""

    def __init__(self, source: Source, space: Space) -> None:
        self.source, self.space = source, space
        self._earlier: dict[type, list[Any]] = {}

    def keep(self, value: Any) -> Any:
        self._earlier.setdefault(type(value), []).append(value)
        return value

    def _perhaps(self, kind: type) -> Any:
        """An earlier object of this type half of the time, or None."""
        found = self._earlier.get(kind)
        return pick(self.source, found) if found and self.source.below(2) else None

    def classifier(self, labels: Labels) -> Classifier:
        if (U := self._perhaps(Perturbation)) is not None:
            return generators.somewhere_robust(self.source, U, labels)
        return generators.classifier(self.source, self.space, labels, self._perhaps(Classifier))

    def partial_classifier(self, labels: Labels) -> Classifier:
        h, silent = self.classifier(labels), generators.region(self.source, self.space)
        return from_disjoint(self.space, {y: part - silent for y, part in h.by_label.items()})

    def real(self, labels: Labels) -> Fraction:
        denominator = 1 + self.source.below(12)
        return Mass(self.source.below(denominator + 1), denominator) * pick(
            self.source, [1, 1, 4, -4]
        )

    def hypothesis_class(self, labels: Labels) -> HypothesisClass:
        holding = self._perhaps(Classifier)
        return generators.hypothesis_class(self.source, self.space, labels, holding)

    def distribution(self, labels: Labels) -> Distribution:
        U, robust = self._perhaps(Perturbation), None
        if U is not None and Classifier in self._earlier:
            robust = robust_region(self._perhaps(Classifier) or self._earlier[Classifier][0], U)
        return generators.distribution(self.source, self.space, robust or None)

    def labeled(self, labels: Labels) -> LabeledDistribution:
        U, H = self._perhaps(Perturbation), self._perhaps(HypothesisClass)
        c = pick(self.source, H) if H else None
        # A member of a listed class may abstain everywhere, and then fits no data.
        if c is not None and (labeled := ~c.region(ABSTAIN)):
            inside = labeled if U is None else robust_region(c, U) or labeled
            return generators.distribution(self.source, self.space, inside).labeled(c)
        if U is None:
            return generators.labeled_distribution(self.source, self.space, labels)
        c, D = generators.realizable(self.source, U, labels)
        return D.labeled(c)

    def sample(self, labels: Labels) -> Sample:
        return generators.sample(self.source, self.space, self.labeled(labels))


_Maker: TypeAlias = Callable[[_Scene, Labels], Any]
_MAKERS: dict[type, _Maker] = {
    Space: lambda scene, _: scene.space,
    Perturbation: lambda scene, _: generators.perturbation(scene.source, scene.space),
    Region: lambda scene, _: generators.region(scene.source, scene.space),
    Classifier: _Scene.classifier,
    HypothesisClass: _Scene.hypothesis_class,
    Distribution: _Scene.distribution,
    LabeledDistribution: _Scene.labeled,
    Sample: _Scene.sample,
    PartialClassifier: _Scene.partial_classifier,
    Point: lambda scene, _: scene.space.point_at(scene.source.below(scene.space.size)),
    Fraction: _Scene.real,
}
