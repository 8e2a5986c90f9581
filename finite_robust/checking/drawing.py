"""Random instances whose parts fit together, such as data that is realizable for its U."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from hypothesis import strategies as st

from finite_robust import strategies
from finite_robust.checking.domains import Drawn, Free, Listed, space_of
from finite_robust.checking.enumeration import KINDS
from finite_robust.checking.exhaustive import Stage
from finite_robust.checking.tally import Values
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.geometry import line
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.robustness.regions import robust_region


@st.composite
def instances(draw: st.DrawFn, stages: Sequence[Stage], points: int) -> Values:
    """An instance of one of the stages. Where nothing fixes the space, it has up to `points`."""
    stage = draw(st.sampled_from(stages))
    values: dict[int, Any] = {}
    for i, domain in enumerate(stage.domains):
        if isinstance(domain, Listed):
            values[i] = domain.items[draw(st.integers(0, len(domain.items) - 1))]
        elif isinstance(domain, Drawn):
            values[i] = draw(domain.strategy)
    free = {i: domain for i, domain in enumerate(stage.domains) if isinstance(domain, Free)}
    if free:
        space = stage.space or next(filter(None, map(space_of, values.values())), None)
        scene = _Scene(draw, space or line(draw(st.integers(1, points))), list(values.values()))
        for i in sorted(free, key=lambda i: list(KINDS).index(free[i].of)):
            values[i] = scene.value(free[i])
    return tuple(values[i] for i in range(len(values)))


def _labeled_by(c: Classifier, U: Perturbation | None) -> st.SearchStrategy[LabeledDistribution]:
    """Data that c fits, and robustly where it can. A listed c may abstain, and then fit none."""
    labeled = ~c.region(ABSTAIN)
    if not labeled:
        return st.nothing()
    inside = labeled if U is None else robust_region(c, U) or labeled
    return strategies.distributions(c.space, inside=inside).map(lambda D: D.labeled(c))


class _Scene:
    """Draws objects on one space. Half of the time, each is made to suit the earlier ones."""

    def __init__(self, draw: st.DrawFn, space: Space, earlier: list[Any]) -> None:
        self._draw = draw
        self._space = space
        self._earlier = [value for value in earlier if space_of(value) == space]

    def value(self, domain: Free) -> Any:
        if domain.sequence is None:
            return self._one(domain)
        return tuple(self._one(domain) for _ in range(self._draw(st.integers(1, domain.length))))

    def _one(self, domain: Free) -> Any:
        self._earlier.append(self._draw(self._strategy(domain.of, len(domain.labels))))
        return self._earlier[-1]

    def _perhaps(self, kind: type) -> Any:
        """An earlier object of this type, or None."""
        found = [value for value in self._earlier if isinstance(value, kind)]
        wanted = bool(found) and self._draw(st.booleans())
        return self._draw(st.sampled_from(found)) if wanted else None

    def _strategy(self, kind: type, labels: int) -> st.SearchStrategy[Any]:
        space = self._space
        if kind is Space:
            return st.just(space)
        if kind is Perturbation:
            return strategies.perturbations(space)
        if kind is Region:
            return strategies.regions(space)
        if kind is HypothesisClass:
            return strategies.hypothesis_classes(space, labels, holding=self._perhaps(Classifier))
        U = self._perhaps(Perturbation)
        if kind is Classifier:
            if U is not None:
                return strategies.realizable(U, labels).map(lambda pair: pair[0])
            return strategies.classifiers(space, labels, near=self._perhaps(Classifier))
        if kind is Distribution:
            c = next((value for value in self._earlier if isinstance(value, Classifier)), None)
            c = self._perhaps(Classifier) or c
            robust = None if U is None or c is None else robust_region(c, U)
            return strategies.distributions(space, inside=robust or None)
        labeled = strategies.labeled_distributions(space, labels)
        if U is not None:
            labeled = strategies.realizable(U, labels).map(lambda pair: pair[1].labeled(pair[0]))
        if H := self._perhaps(HypothesisClass):
            labeled = st.sampled_from(H).flatmap(partial(_labeled_by, U=U))
        by_kind: dict[type, st.SearchStrategy[Any]] = {
            LabeledDistribution: labeled,
            Sample: labeled.flatmap(lambda P: strategies.samples(space, of=P)),
        }
        return by_kind[kind]
