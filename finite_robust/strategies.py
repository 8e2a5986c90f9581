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

import numpy as np
from hypothesis import strategies as st

from finite_robust.core.arguments import expect
from finite_robust.core.balls import identity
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
from finite_robust.kernels.bits import Array
from finite_robust.robustness.regions import robust_region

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

_DENSE_POINTS = 16
_DRAWN_BYTES = 256


def _bytes(draw: st.DrawFn, count: int) -> Array:
    """Numbers below 256 that shrink to 0. One draw for all is far faster than one each."""
    if count <= _DRAWN_BYTES:
        drawn = draw(st.binary(min_size=count, max_size=count))
    else:  # more than Hypothesis can hold, so it draws a seed
        drawn = np.random.default_rng(list(draw(st.binary(min_size=8, max_size=8)))).bytes(count)
    return np.frombuffer(drawn, np.uint8).astype(np.int64)


def _mask(draw: st.DrawFn, count: int) -> Array:
    """Booleans: about half, few or most of them true."""
    return _bytes(draw, count) >= draw(st.sampled_from([128, 208, 48]))


def _size(space: Space) -> int:
    return len(expect(space, Space, "the first argument").everything())


def spaces(max_points: int = 12) -> st.SearchStrategy[Space]:
    """The lines of 1 to `max_points` points."""
    return st.integers(1, whole(max_points, "max_points", least=1)).map(line)


@st.composite
def regions(draw: st.DrawFn, space: Space) -> Region:
    """Subsets of the space."""
    return Classifier(space, _mask(draw, _size(space))).region(1)


@st.composite
def perturbations(
    draw: st.DrawFn, space: Space, *, reflexive: bool = False, symmetric: bool = False
) -> Perturbation:
    """Sparse and dense relations and partitions, often reflexive or symmetric; always, if asked."""
    size, points = _size(space), list(space)
    shapes = ["sparse", "outgoing", "dense", "partition"] if size <= _DENSE_POINTS else ["outgoing"]
    shape = draw(st.sampled_from(shapes))
    rows: Iterable[Iterable[int]]
    if shape == "sparse":
        index = st.integers(0, size - 1)
        edges = draw(st.lists(st.tuples(index, index), max_size=2 * size))
        rows = ([z for source, z in edges if source == x] for x in range(size))
    elif shape == "outgoing":
        digits = _bytes(draw, size * draw(st.integers(1, 2)) * 4).reshape(size, -1, 4)
        rows = digits @ 256 ** np.arange(4) % size
    elif shape == "dense":
        rows = map(np.flatnonzero, _mask(draw, size * size).reshape(size, size))
    else:
        blocks = _bytes(draw, size) % draw(st.integers(1, size))
        rows = (np.flatnonzero(blocks == block) for block in blocks)
    targets = {x: [points[z] for z in row] for x, row in zip(points, rows, strict=True)}
    U = Perturbation(targets, space=space)
    if symmetric or draw(st.booleans()):
        U |= U.inverse()
    return U | identity(space) if reflexive or draw(st.booleans()) else U


@st.composite
def classifiers(
    draw: st.DrawFn, space: Space, labels: int = 2, *, near: Classifier | None = None
) -> Classifier:
    """Classifiers that never abstain, often nearly constant. `near` changes few of its labels."""
    size, names = _size(space), np.array(standard_labels(labels))
    values = np.full(size, draw(st.sampled_from(names.tolist())))
    if near is not None:
        for y in names:  # any other answer of `near` keeps the constant
            values[Region(space, near.region(y)).to_array()] = y
    changed = _mask(draw, size) if near is None else _bytes(draw, size) >= 208
    return Classifier(space, np.where(changed, names[_bytes(draw, size) % len(names)], values))


@st.composite
def hypothesis_classes(
    draw: st.DrawFn,
    space: Space,
    labels: int = 2,
    *,
    max_size: int = 32,
    holding: Classifier | None = None,
) -> HypothesisClass:
    """Classes of up to `max_size` members that never abstain, in any order, and perhaps empty.

    Often the members differ on a few points only. `holding` is a classifier to have among them.
    """
    size, names = _size(space), np.array(standard_labels(labels))
    extra = [] if holding is None else [expect(holding, Classifier, "holding")]
    count = draw(st.integers(0, whole(max_size, "max_size", least=len(extra)) - len(extra)))
    center = names[_bytes(draw, size) % len(names)]
    rows = names[_bytes(draw, count * size) % len(names)].reshape(count, size)
    if draw(st.booleans()):
        varied = _mask(draw, draw(st.sampled_from([1, count])) * size).reshape(-1, size)
        rows = np.where(varied, rows, center)
    place = draw(st.integers(0, count)) if extra else 0
    return HypothesisClass(space, [*rows[:place], *extra, *rows[place:]] if extra else rows)


@st.composite
def distributions(
    draw: st.DrawFn, space: Space, *, inside: Iterable[Hashable] | None = None
) -> Distribution:
    """Distributions with even, uneven and zero masses, all of them `inside` a region if given."""
    size = _size(space)
    allowed = (space.everything() if inside is None else Region(space, inside)).to_array()
    if not allowed.any():
        raise InvalidInputError("a distribution needs at least one point to lie inside")
    numbers = _bytes(draw, size)
    weights = allowed * draw(st.sampled_from([numbers % 2, numbers % 5, 2 ** (numbers % 8)]))
    if not weights.any():
        weights[allowed.argmax()] = 1
    return Distribution.from_weights(space, weights)


@st.composite
def labeled_distributions(draw: st.DrawFn, space: Space, labels: int = 2) -> LabeledDistribution:
    """Distributions on examples, both noise-free and with several labels on a point."""
    if draw(st.booleans()):
        return draw(distributions(space)).labeled(draw(classifiers(space, labels)))
    examples = [(x, y) for x in space for y in standard_labels(labels)]
    D = draw(distributions(line(len(examples))))
    return LabeledDistribution(space, {examples[index]: mass for index, mass in D.items()})


@st.composite
def samples(
    draw: st.DrawFn, space: Space, labels: int = 2, *, max_size: int = 12, of: Data | None = None
) -> Sample:
    """Samples of 1 to `max_size` examples, from the support of the data `of` if that is given."""
    examples = list(draw(labeled_distributions(space, labels)) if of is None else of)
    largest = whole(max_size, "max_size", least=1)
    return Sample(space, draw(st.lists(st.sampled_from(examples), min_size=1, max_size=largest)))


@st.composite
def realizable(
    draw: st.DrawFn, U: Perturbation, labels: int = 2
) -> tuple[Classifier, Distribution]:
    """Pairs (c, D) with R_U(c; D_c) = 0."""
    space, names = expect(U, Perturbation, "U").space, standard_labels(labels)
    c = draw(classifiers(space, labels))
    painted = st.tuples(st.sampled_from(list(space)), st.sampled_from(names))
    for x, y in draw(st.lists(painted, min_size=1, max_size=4)):  # the last x stays robust
        patch = U(x) | [x]
        c = Classifier.from_regions(
            {
                label: c.region(label) | patch if label == y else c.region(label) - patch
                for label in names
            }
        )
    return c, draw(distributions(space, inside=robust_region(c, U)))
