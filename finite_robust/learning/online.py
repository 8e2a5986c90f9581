"""Online learners: a predictor now, and the next learner after each example."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np

from finite_robust.core.answer_table import AnswerTable
from finite_robust.core.arguments import expect, read_collection
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.geometry import Grid
from finite_robust.core.hypothesis_class import HypothesisClass, from_table
from finite_robust.core.labels import ABSTAIN, read_label, require_one_convention
from finite_robust.core.space import Space
from finite_robust.dimensions.binary import sayers, start, two_labels
from finite_robust.dimensions.search.mistake_trees import Depths
from finite_robust.dimensions.search.splits import Split, Splits
from finite_robust.errors import InvalidInputError, NotRealizableError
from finite_robust.exact import whole
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief, plural
from finite_robust.kernels import bits
from finite_robust.kernels.bit_matrix import BitMatrix
from finite_robust.kernels.bits import Array


class OnlineLearner(Protocol):
    """A learner in the mistake-bound model (MHS20, Definition 4.3). ⊥ counts as a mistake."""

    @property
    def predictor(self) -> Classifier:
        """What it would answer now."""

    def update(self, x: Any, y: Any, /) -> OnlineLearner:
        """The learner that has also seen (x, y). This one stays as it is."""


@dataclass(frozen=True, repr=False)
class _VersionSpace:
    H: HypothesisClass
    """The members that agree with every example so far."""

    def __post_init__(self) -> None:
        if not expect(self.H, HypothesisClass, "H"):
            raise InvalidInputError("an online learner needs a class with at least one member")

    def update(self, x: Hashable, y: Hashable) -> Self:
        """The learner on the members that give x the label y. There must be one."""
        table, index, label = self.H.table, self.H.space.index_of(x), read_label(y)
        said = _by_answer(table, lambda matrix: matrix.column(index), np.ones(table.height, int))
        agree = np.flatnonzero(said.get(label, ()))
        if not len(agree):
            require_one_convention(dict.fromkeys(table.named(), True), {label: True})
            raise NotRealizableError(
                f"no member of the class agrees with the example {brief((x, label))} and with "
                "those before it"
            )
        return type(self)(from_table(self.H.space, table.take(agree)))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.H!r})"


def _by_answer(
    table: AnswerTable, count: Callable[[BitMatrix], Array], totals: Array
) -> dict[Hashable, Array]:
    """Counts of the entries with each answer. The implicit one has what is left of the totals."""
    counts = {y: count(matrix) for y, matrix in table.stored.items()}
    return counts | {table.rest: totals - sum(counts.values())}


class Halving(_VersionSpace):
    """The online learner that takes the `majority` of the members that are still consistent.

    On examples that some member labels, it makes at most log₂|H| mistakes, for any number of
    labels. A tie is ⊥, which is a mistake and halves the class like any other. `.H` is what is
    left of the class. A step costs one pass over that.

    >>> learner = fr.Halving(fr.thresholds(fr.line(3)))
    >>> print(learner.predictor, learner.update(1, "+").predictor, learner.update(1, "+").H)
    -⊥+ ⊥++ {+++, -++}
    """

    @cached_property
    def predictor(self) -> Classifier:
        space, size = self.H.space, len(self.H)
        votes = _by_answer(self.H.table, lambda m: m.column_counts(), np.full(len(space), size))
        won = {y: bits.from_mask(2 * votes[y] > size) for y in self.H.labels}
        return from_disjoint(space, {y: space.region_of(part) for y, part in won.items()})


class SOA(_VersionSpace):
    """The Standard Optimal Algorithm (Littlestone 1988), for two labels.

    At each point it says the label whose consistent members have the larger Littlestone dimension,
    and the first label on a tie. On examples that some member labels, it makes at most
    `littlestone_dimension(H)` mistakes, and no online learner has a smaller bound. `.H` is what is
    left of the class. A predictor costs a few searches for a mistake tree at each point.

    >>> learner = fr.SOA(fr.intervals(fr.line(4)))
    >>> print(learner.predictor, learner.update(1, "+").update(3, "+").predictor)
    ---- -+++
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        two_labels(self.H)

    @cached_property
    def predictor(self) -> Classifier:
        H, labels = self.H, self.H.labels
        if len(labels) < 2:
            return Classifier(H.space, [labels[0] if labels else ABSTAIN] * len(H.space))

        points: list[Split] = [*zip(*sayers(H.table, labels), strict=True)]
        search = start(H, "the Littlestone dimension of a subclass", None, list)
        depths = Depths(Splits(points, len(H)), search)
        # From the most even split on, the larger sides grow, and inherit each other's trees.
        splits = sorted(dict.fromkeys(points), key=lambda split: -min(map(int.bit_count, split)))
        with Progress("SOA", len(splits), "points") as bar:
            answers = {(a, b): labels[depths.deeper(b, a)] for a, b in bar.over(splits)}
        return Classifier(H.space, [answers[split] for split in points])


@dataclass(frozen=True, init=False, repr=False)
class Elimination:
    """The online learner for monotone ORs on `cube(n)` or a part of it (MHS20, Example 4.5).

    It predicts the OR of `variables`, at first all n, and a negative example removes those that
    are 1 in it. On examples that some OR labels with ±1, it makes at most n mistakes. It never
    lists the 2^n ORs, and keeps no positive example: a step costs one pass over the space.

    >>> learner = fr.Elimination(fr.cube(3)).update((0, 1, 0), "-")
    >>> print(learner.variables, learner.predictor)
    (0, 2) -+-+++++
    """

    space: Space
    variables: tuple[int, ...]

    def __init__(self, space: Space, variables: Iterable[int] | None = None) -> None:
        n = _variable_count(space)
        given = range(n) if variables is None else read_collection(variables, "the variables")
        kept = sorted({whole(i, "a variable") for i in given})
        if kept and kept[-1] >= n:
            raise InvalidInputError(
                f"there is no variable {kept[-1]}: the points have {plural(n, 'coordinate')}, "
                "counted from 0"
            )
        object.__setattr__(self, "space", space)
        object.__setattr__(self, "variables", tuple(kept))

    @cached_property
    def predictor(self) -> Classifier:
        space = self.space
        if _is_cube(space):  # the point at index i is i in binary
            mask = sum(space.size >> i + 1 for i in self.variables)
            return Classifier(space, np.where(np.arange(space.dense_size()) & mask, 1, -1))
        return Classifier(space, lambda x: 1 if any(x[i] for i in self.variables) else -1)

    def update(self, x: Hashable, y: Hashable) -> Elimination:
        """The learner that has also seen (x, y). Some OR of its variables must agree with that."""
        point, label = self.space.point_at(self.space.index_of(x)), read_label(y)
        if label not in (-1, 1):
            raise InvalidInputError(f"an OR has the labels -1 and +1, not {brief(y)}")
        if label == -1:
            return Elimination(self.space, [i for i in self.variables if not point[i]])
        if not any(point[i] for i in self.variables):
            raise NotRealizableError(
                f"no monotone OR agrees with the example {brief((point, label))} and with those "
                f"before it, which leave the variables {brief(list(self.variables))}"
            )
        return self

    def __repr__(self) -> str:
        return f"Elimination({self.space!r}, {list(self.variables)})"


def _is_cube(space: Space) -> bool:
    return isinstance(space, Grid) and set(space.shape) == {2}


def _variable_count(space: Space) -> int:
    if not isinstance(space, Space):
        raise InvalidInputError(f"Elimination takes a space such as fr.cube(4), not {brief(space)}")
    first = space.point_at(0)
    for x in () if _is_cube(space) else space:
        if not isinstance(x, tuple) or not set(x) <= {0, 1} or len(x) != len(first):
            raise InvalidInputError(
                f"the points must be tuples of 0s and 1s of one length, unlike {brief(x)}: "
                "use fr.cube(n)"
            )
    return len(first)
