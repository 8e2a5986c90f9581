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

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from random import Random

from hypothesis import strategies as st

from finite_robust import generators
from finite_robust.core.arguments import expect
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

_DRAWN_BYTES = 256


@dataclass(frozen=True)
class Drawing:
    """Hypothesis as a source of choices."""

    draw: st.DrawFn

    def below(self, bound: int) -> int:
        return self.draw(st.integers(0, bound - 1))

    def bits(self, count: int) -> int:
        size = (count + 7) // 8
        if size > _DRAWN_BYTES:  # more than Hypothesis can hold, so it draws a seed
            return Random(self.bits(64)).getrandbits(count)
        drawn = self.draw(st.binary(min_size=size, max_size=size))
        return int.from_bytes(drawn, "little") % (1 << count)


def _checked(space: Space) -> Space:
    return expect(space, Space, "the first argument")


def spaces(max_points: int = 12) -> st.SearchStrategy[Space]:
    """The lines of 1 to `max_points` points."""
    return st.integers(1, whole(max_points, "max_points", least=1)).map(line)


@st.composite
def regions(draw: st.DrawFn, space: Space) -> Region:
    """Subsets of the space."""
    return generators.region(Drawing(draw), _checked(space))


@st.composite
def perturbations(
    draw: st.DrawFn, space: Space, *, reflexive: bool = False, symmetric: bool = False
) -> Perturbation:
    """Sparse and dense relations and partitions, often reflexive or symmetric; always, if asked."""
    return generators.perturbation(Drawing(draw), _checked(space), reflexive, symmetric)


@st.composite
def classifiers(
    draw: st.DrawFn, space: Space, labels: int = 2, *, near: Classifier | None = None
) -> Classifier:
    """Classifiers that never abstain, often nearly constant. `near` changes few of its labels."""
    near = None if near is None else expect(near, Classifier, "near")
    return generators.classifier(Drawing(draw), _checked(space), standard_labels(labels), near)


@st.composite
def hypothesis_classes(
    draw: st.DrawFn,
    space: Space,
    labels: int = 2,
    *,
    max_size: int = generators.CLASS_SIZE,
    holding: Classifier | None = None,
) -> HypothesisClass:
    """Classes of up to `max_size` members that never abstain, in any order, and perhaps empty.

    Often the members differ on a few points only. `holding` is a classifier to have among them.
    """
    holding = None if holding is None else expect(holding, Classifier, "holding")
    largest = whole(max_size, "max_size", least=int(holding is not None))
    names = standard_labels(labels)
    return generators.hypothesis_class(Drawing(draw), _checked(space), names, holding, largest)


@st.composite
def distributions(
    draw: st.DrawFn, space: Space, *, inside: Iterable[Hashable] | None = None
) -> Distribution:
    """Distributions with even, uneven and zero masses, all of them `inside` a region if given."""
    allowed = None if inside is None else Region(space, inside)
    if allowed is not None and not allowed:
        raise InvalidInputError("a distribution needs at least one point to lie inside")
    return generators.distribution(Drawing(draw), _checked(space), allowed)


@st.composite
def labeled_distributions(draw: st.DrawFn, space: Space, labels: int = 2) -> LabeledDistribution:
    """Distributions on examples, both noise-free and with several labels on a point."""
    return generators.labeled_distribution(Drawing(draw), _checked(space), standard_labels(labels))


@st.composite
def samples(
    draw: st.DrawFn,
    space: Space,
    labels: int = 2,
    *,
    max_size: int = generators.SAMPLE_SIZE,
    of: Data | None = None,
) -> Sample:
    """Samples of 1 to `max_size` examples, from the support of the data `of` if that is given."""
    data = draw(labeled_distributions(space, labels)) if of is None else of
    if not data:
        raise InvalidInputError("a sample cannot be drawn from data with no examples")
    return generators.sample(Drawing(draw), space, data, whole(max_size, "max_size", least=1))


@st.composite
def realizable(
    draw: st.DrawFn, U: Perturbation, labels: int = 2
) -> tuple[Classifier, Distribution]:
    """Pairs (c, D) with R_U(c; D_c) = 0."""
    U = expect(U, Perturbation, "U")
    return generators.realizable(Drawing(draw), U, standard_labels(labels))
