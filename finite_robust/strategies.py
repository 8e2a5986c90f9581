"""Hypothesis strategies for the library's objects.

A uniformly random relation on 12 points is never reflexive, and random data is never realizable.
So these strategies build such cases on purpose. `labels=2` means ±1, and `labels=k` means 0..k−1.

>>> from hypothesis import given
>>> @given(fr.strategies.spaces().flatmap(fr.strategies.perturbations))
... def test_overlap_is_symmetric(U):
...     assert U.overlap().is_symmetric()
>>> test_overlap_is_symmetric()
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from hypothesis import strategies as st

from finite_robust.checking.random import generators
from finite_robust.checking.random.by_hypothesis import Drawing
from finite_robust.core.arguments import expect, flag
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.geometry import line
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import standard_labels
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import whole
from finite_robust.size_limits import within

__all__ = [
    "classifiers",
    "distributions",
    "hypothesis_classes",
    "labeled_distributions",
    "perturbations",
    "realizable",
    "regions",
    "samples",
    "spaces",
]


def __dir__() -> list[str]:
    return __all__


T = TypeVar("T")


def _checked(space: Space) -> Space:
    if isinstance(space, st.SearchStrategy):
        raise InvalidInputError(
            "the first argument must be one space, not a strategy: "
            "write spaces().flatmap(regions), for example"
        )
    expect(space, Space, "the first argument").dense_size()
    return space


def _on(space: Space, value: Any, kind: type[T], name: str) -> T | None:
    """An optional object, which must be on the space."""
    if value is None:
        return None
    found = expect(value, kind, name)
    space.require_same(value.space)
    return found


@st.composite
def _drawn(draw: st.DrawFn, generator: Callable[..., T], *arguments: Any) -> T:
    """The callers read their arguments first, so that a bad one is refused where it is written."""
    return generator(Drawing(draw), *arguments)


def spaces(max_points: int = 12) -> st.SearchStrategy[Space]:
    """The lines of 1 to `max_points` points."""
    return st.integers(1, whole(max_points, "max_points", least=1)).map(line)


def regions(space: Space) -> st.SearchStrategy[Region]:
    """Subsets of the space."""
    return _drawn(generators.region, _checked(space))


def perturbations(
    space: Space, *, reflexive: bool = False, symmetric: bool = False
) -> st.SearchStrategy[Perturbation]:
    """Sparse and dense relations and partitions, often reflexive or symmetric; always, if asked."""
    closures = flag(reflexive, "reflexive"), flag(symmetric, "symmetric")
    return _drawn(generators.perturbation, _checked(space), *closures)


def classifiers(
    space: Space, labels: int = 2, *, near: Classifier | None = None
) -> st.SearchStrategy[Classifier]:
    """Classifiers that never abstain, often nearly constant. `near` changes few of its labels."""
    near = _on(_checked(space), near, Classifier, "near")
    return _drawn(generators.classifier, space, standard_labels(labels), near)


def hypothesis_classes(
    space: Space,
    labels: int = 2,
    *,
    max_size: int = generators.CLASS_SIZE,
    holding: Classifier | None = None,
) -> st.SearchStrategy[HypothesisClass]:
    """Classes of up to `max_size` members that never abstain, in any order, and perhaps empty.

    Often the members differ on a few points only, or are nested. `holding` is a classifier to have
    among them.
    """
    holding = _on(_checked(space), holding, Classifier, "holding")
    largest = whole(max_size, "max_size", least=int(holding is not None))
    within("hypotheses", largest, "a class may have")
    return _drawn(generators.hypothesis_class, space, standard_labels(labels), holding, largest)


def distributions(
    space: Space, *, inside: Iterable[Hashable] | None = None
) -> st.SearchStrategy[Distribution]:
    """Distributions with even, uneven and zero masses, all of them `inside` a region if given."""
    space = _checked(space)
    allowed = None if inside is None else Region(space, inside)
    if allowed is not None and not allowed:
        raise InvalidInputError("a distribution needs at least one point to lie inside")
    return _drawn(generators.distribution, space, allowed)


def labeled_distributions(space: Space, labels: int = 2) -> st.SearchStrategy[LabeledDistribution]:
    """Distributions on examples, both noise-free and with several labels on a point."""
    return _drawn(generators.labeled_distribution, _checked(space), standard_labels(labels))


def samples(
    space: Space, labels: int = 2, *, max_size: int = generators.SAMPLE_SIZE, of: Data | None = None
) -> st.SearchStrategy[Sample]:
    """Samples of 1 to `max_size` examples, from the support of the data `of` if that is given."""
    anything = labeled_distributions(space, labels)
    if _on(space, of, Data, "of") is not None and not of:
        raise InvalidInputError("a sample cannot be drawn from data with no examples")
    largest = whole(max_size, "max_size", least=1)
    within("points", largest, "a sample may have")
    sources = anything if of is None else st.just(of)
    return sources.flatmap(lambda data: _drawn(generators.sample, space, data, largest))


def realizable(
    U: Perturbation, labels: int = 2
) -> st.SearchStrategy[tuple[Classifier, Distribution]]:
    """Pairs (c, D) with R_U(c; D_c) = 0."""
    return _drawn(generators.realizable, expect(U, Perturbation, "U"), standard_labels(labels))
