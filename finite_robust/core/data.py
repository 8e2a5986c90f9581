"""Labeled data: a distribution on examples (x, y), or a sample of them. The two read alike."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from heapq import merge
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, ClassVar, Self

from finite_robust.chance.choices import Chance, Rng
from finite_robust.chance.details import once_per_branch
from finite_robust.core.arguments import expect, named_items, read_collection
from finite_robust.core.classifier import Classifier
from finite_robust.core.labels import (
    admit,
    handed_out,
    in_order,
    label_text,
    other_label,
    read_label,
    require_known,
    require_one_convention,
)
from finite_robust.core.measure import Measure
from finite_robust.core.reading.masses import read_example, read_labeled_weights, weights_by_label
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number
from finite_robust.formatting.text import brief, listing, readable, show
from finite_robust.kernels.bits import Bits
from finite_robust.kernels.weights import Weights

if TYPE_CHECKING:
    from finite_robust.core.distribution import Distribution


class Data(Measure):
    """A `LabeledDistribution` or a `Sample`. Examples go by point, and then by label."""

    __slots__ = ()
    _described = "labeled data: D.labeled(c), a LabeledDistribution or a Sample"
    _heading = "label (mass)"
    _unlabeled: ClassVar[type[Distribution]]
    """Set where that class is defined, since it is built on this module."""

    @property
    def labels(self) -> tuple[Any, ...]:
        """The labels of positive mass, sorted."""
        return in_order(self._supports())

    def regions(self) -> dict[Any, Region]:
        """Each label of positive mass, with the points that carry it."""
        regions = self.by_label
        return {label: regions[label] for label in self.labels}

    @property
    def by_label(self) -> dict[Any, Region]:
        """The same with the labels that conditioning has left with no mass."""
        return {label: self._space.region_of(part.support) for label, part in self.weights.items()}

    def probability(self, event: Mapping[Any, Iterable[Hashable]]) -> Fraction:
        """The mass of the examples (x, y) with x in `event[y]`. An absent label adds nothing.

        >>> S = fr.Sample(fr.line(3), [(0, "+"), (0, "-"), (2, "-")])
        >>> print(S.probability({"-": [0, 1]}))
        1/3
        """
        items = named_items(event)
        if items is None:
            raise InvalidInputError(f"an event maps labels to regions, unlike {brief(event)}")
        weights = self._weights
        regions: dict[Hashable, Bits] = {}
        for given, region in items:
            y, inside = read_label(given), self._space.bits_of(region)
            require_known(y, weights)
            regions[y] = regions[y] | inside if y in regions else inside
        return self.share(sum([w.of(regions[y]) for y, w in weights.items() if y in regions]))

    def marginal(self) -> Distribution:
        """The distribution of the point alone."""
        self.share(0)
        first, *others = self.weights.values()
        return self._unlabeled.from_parts(self._space, {None: first.plus(others)}, self.total)

    def sample(self, m: int, rng: Rng = None, *, distinct: bool = False) -> Sample:
        """m independent draws. With `distinct`, each example that was drawn is kept once.

        Under `law` there is a branch for each multiset, or with `distinct` for each subset.
        `rng.choice(P)` draws a single example.

        >>> P = fr.LabeledDistribution(fr.line(2), {(0, "-"): "1/3", (1, "+"): "2/3"})
        >>> len(P.sample(50, rng=0)), list(P.sample(50, rng=0, distinct=True))
        (50, [(0, -1), (1, 1)])
        >>> print(fr.law(lambda rng: P.sample(2, rng=rng).count((1, +1)))[1])
        4/9
        """
        return self._sample_of(self._draw(m, rng, distinct))

    @once_per_branch
    def _sample_of(self, tally: Any) -> Sample:
        return Sample.from_parts(self._space, self._parts_of(tally))

    def draw_one(self, chance: Chance) -> tuple[Any, Any]:
        index, label = self._sampler().one(chance)
        return self._space.point_at(index), label

    def _fill(self, space: Space, parts: dict[Hashable, Weights], total: int | None = None) -> None:
        admit(parts)
        super()._fill(space, parts, total)

    def with_label(self, point: Hashable, label: Hashable) -> Self:
        """The same with this label on every example at one point."""
        label = read_label(label)
        return self._relabeled(point, lambda _: label)

    def flip(self, point: Hashable) -> Self:
        """The same with the two labels exchanged at one point."""
        return self._relabeled(point, lambda y: other_label(y, self.labels, self.weights))

    def _relabeled(self, point: Hashable, new: Callable[[Hashable], Hashable]) -> Self:
        i = self._space.index_of(point)
        held = {y: weight for y, part in self.weights.items() if (weight := part.at(i))}
        taken = [((i, y), -weight) for y, weight in held.items()]
        return self._edited([*taken, *(((i, new(y)), weight) for y, weight in held.items())])

    def __call__(self, *example: Any) -> Fraction:
        """`P(x, y)` is the mass of one example. So is `P(example)`."""
        given = example[0] if len(example) == 1 else example
        try:
            index, label = read_example(self._space, given)
        except InvalidInputError:
            self._refuse_bare_point(given)
            raise
        require_known(label, self.weights)
        require_one_convention({label: True}, self.by_label)
        return self.share(self._weight_at((index, label)))

    def _refuse_bare_point(self, given: object) -> None:
        if given in self._space:
            raise InvalidInputError(
                f"{brief(given)} is a point, and labeled data holds examples (x, y): give a label "
                "too, or use P.support and P.marginal() for the points alone"
            ) from None

    def _count(self, example: object) -> int:
        try:
            index, label = read_example(self._space, example)
        except InvalidInputError:
            self._refuse_bare_point(example)
            return 0
        require_known(label, self.weights)
        return self._weight_at((index, label))

    def __contains__(self, example: object) -> bool:
        return self._count(example) > 0

    def counts(self) -> Iterator[tuple[Any, int]]:
        labels = self.labels
        shown = [*map(handed_out, labels)]
        streams = (zip(self.weights[y].items(), repeat(rank)) for rank, y in enumerate(labels))
        for (index, weight), rank in merge(*streams, key=lambda entry: entry[0][0]):
            yield (self._space.point_at(index), shown[rank]), weight

    def cell_at(self, point: Hashable) -> str:
        counts = ((label, self._count((point, label))) for label in self.labels)
        return ", ".join(
            f"{label_text(label, self.weights)} {self._amount(count)}"
            for label, count in counts
            if count
        )

    def _amount(self, weight: int) -> str:
        return f"({readable(self.share(weight))})"


class LabeledDistribution(Data):
    """Exact masses on examples (x, y) that sum to 1. A point may carry several labels.

    >>> P = fr.LabeledDistribution(fr.line(2), {(0, "-"): "1/2", (0, "+"): "1/6", (1, "+"): "1/3"})
    >>> print(P(0, "+"), P.mass([0]), (0, +1) in P, P.given([0]))
    1/6 2/3 True {(0, -1): 3/4, (0, 1): 1/4}
    """

    __slots__ = ()
    _instead: ClassVar = {
        "set set_mass add update remove pop []= del": "P.with_mass((x, y), mass) or P.move",
        "set_label relabel": "P.with_label(x, y)",
    }

    def __init__(self, space: Space, masses: Mapping[Any, Any]) -> None:
        self._fill(space, read_labeled_weights(space, masses, normalized=True))
        admit(self.weights, typed=True)

    @classmethod
    def from_weights(cls, space: Space, weights: Mapping[Any, Any]) -> LabeledDistribution:
        """The distribution in proportion to weights of any size, which are at least 0."""
        return cls.from_parts(space, read_labeled_weights(space, weights, normalized=False))

    def move(self, example: Any, target: Any, mass: Number | None = None) -> LabeledDistribution:
        """The same with this much of one example's mass, or all of it, moved to another.

        >>> P = fr.LabeledDistribution(fr.line(2), {(0, "-"): 1})
        >>> print(P.move((0, "-"), (1, "+"), "1/4").flip(0))
        {(0, 1): 3/4, (1, 1): 1/4}
        """
        space = self._space
        return self._moved(read_example(space, example), read_example(space, target), mass)

    def with_mass(self, example: Any, mass: Number) -> LabeledDistribution:
        """The same with this mass on one example. The others share the rest in proportion."""
        return self._with_mass(read_example(self._space, example), mass)


class Sample(Data):
    """A multiset of examples (x, y). It forgets the order in which they came.

    >>> S = fr.Sample(fr.line(3), [(2, "+"), (0, "-"), (2, "+")])
    >>> list(S), len(S), S.count((2, +1)), str(S.mass([2]))
    ([(0, -1), (2, 1), (2, 1)], 3, 2, '2/3')
    """

    __slots__ = ()
    _heading = "label ×count"
    _instead: ClassVar = {
        "add append insert": "S.with_example(x, y)",
        "remove discard pop del": "S.without_example(x, y)",
        "extend update": "S + examples",
        "set_label relabel []=": "S.with_label(x, y)",
    }

    def __init__(self, space: Space, examples: Iterable[tuple[Any, Any]]) -> None:
        if isinstance(examples, LabeledDistribution):
            raise InvalidInputError(
                "a sample is a list of examples (x, y), and would drop the masses of a "
                "distribution P: pass P itself as the data, or list(P) for each example once"
            )
        if named_items(examples) is not None:
            raise InvalidInputError(
                "a sample is a list of examples (x, y), not a mapping: pass its .items() if it "
                "maps points to labels, or the .elements() of a Counter"
            )
        self._fill(
            space, weights_by_label(space, read_collection(examples, "the examples"), repeat(1))
        )
        admit(self.weights, typed=True)

    def count(self, example: tuple[Any, Any]) -> int:
        """How often the example occurs."""
        return self._count(example)

    def with_example(self, x: Hashable, y: Hashable) -> Sample:
        """The same with one more copy of (x, y).

        >>> S = fr.Sample(fr.line(3), [(0, "-"), (0, "-")])
        >>> print(S.with_example(2, "+").without_example(0, "-"), S + [(1, "+")])
        [(0, -1), (2, 1)] [(0, -1), (0, -1), (1, 1)]
        """
        return self._edited([(read_example(self._space, (x, y)), 1)])

    def without_example(self, x: Hashable, y: Hashable) -> Sample:
        """The same with one copy fewer of (x, y), which must occur."""
        place = read_example(self._space, (x, y))
        if not self._weight_at(place):
            raise InvalidInputError(f"the sample has no example {brief((x, y))}")
        return self._edited([(place, -1)])

    def __add__(self, examples: Iterable[tuple[Any, Any]]) -> Sample:
        """The examples of both, with their counts added."""
        other = examples if isinstance(examples, Sample) else Sample(self._space, examples)
        self._space.require_same(other._space)
        require_one_convention(self.by_label, other.by_label)
        return self._edited(
            ((i, y), count) for y, part in other.weights.items() for i, count in part.items()
        )

    def __len__(self) -> int:
        return self.total

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return chain.from_iterable(repeat(example, count) for example, count in self.counts())

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Sample) and self.total != other.total:
            return False
        return super().__eq__(other)

    __hash__ = Measure.__hash__

    def __str__(self) -> str:
        return f"[{listing(map(show, self), self.total)}]"

    def __repr__(self) -> str:
        return f"Sample({self._space!r}, {self})"

    def _amount(self, weight: int) -> str:
        return f"×{show(weight)}"


def require_comparable(h: Classifier, data: Data) -> None:
    """Refuse a classifier and data on different spaces, or with {0, 1} against {−1, +1}."""
    expect(h, Classifier, "h")._space.require_same(expect(data, Data, "the data")._space)
    if (0 in h.by_label and -1 in data.weights) or (-1 in h.by_label and 0 in data.weights):
        require_one_convention(h.by_label, data.by_label)
