"""The Littlestone dimension, and the mistake trees that show it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from finite_robust.core.arguments import read_sequence
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import label_text, read_label
from finite_robust.dimensions.binary import point_splits, start, two_labels, witness_of
from finite_robust.dimensions.questions import question
from finite_robust.dimensions.search.incumbent import Incumbent
from finite_robust.dimensions.search.mistake_trees import grow_tree
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number
from finite_robust.formatting.text import SHOWN, brief, show


@dataclass(frozen=True, slots=True)
class MistakeTree:
    """A complete binary tree with a point at each node, and a branch for each of two labels.

    `points` lists the root, then the subtree of `labels[0]`, then that of `labels[1]`.

    >>> tree = fr.MistakeTree([1, 2, 0], labels=[-1, 1])
    >>> tree.depth, tree.point, tree.after("+").point, next(tree.paths())
    (2, 1, 0, ((1, -1), (2, -1)))
    """

    points: Sequence[Hashable]
    labels: Sequence[Hashable]

    def __post_init__(self) -> None:
        points = tuple(read_sequence(self.points, "the points of a tree"))
        labels = tuple(map(read_label, read_sequence(self.labels, "the labels of a tree")))
        if len(points) & len(points) + 1:
            raise InvalidInputError(f"a complete tree has 2^depth − 1 points, not {len(points)}")
        if points and not len(labels) == len(set(labels)) == 2:
            raise InvalidInputError(f"a mistake tree needs two labels, not {brief(labels)}")
        object.__setattr__(self, "points", points)
        object.__setattr__(self, "labels", labels)

    @property
    def depth(self) -> int:
        """The number of points on each path."""
        return len(self.points).bit_length()

    @property
    def point(self) -> Any:
        """The point at the root."""
        if not self.points:
            raise InvalidInputError("a tree of depth 0 has no point and no branches")
        return self.points[0]

    def after(self, label: Hashable) -> MistakeTree:
        """The subtree in which the root has this label."""
        label, half = read_label(label), len(self.points) // 2
        if label not in self.labels or not self.points:
            raise InvalidInputError(f"{brief(self)} has no branch for the label {brief(label)}")
        low = 1 + half * self.labels.index(label)
        return MistakeTree(self.points[low : low + half], self.labels)

    def paths(self) -> Iterator[tuple[tuple[Any, Any], ...]]:
        """The examples (x, y) along each of the 2^depth paths."""
        if not self.points:
            yield ()
            return
        for y in self.labels:
            yield from (((self.point, y), *rest) for rest in self.after(y).paths())

    def _lines(self) -> Iterator[str]:
        yield show(self.point)
        for y, fork, stem in zip(self.labels, "├└", "│ ", strict=True):
            if self.depth > 1:
                first, *others = self.after(y)._lines()
                yield f"{fork} {label_text(y, self.labels)} → {first}"
                yield from (f"{stem}     {line}" for line in others)

    def __str__(self) -> str:
        return "\n".join(self._lines()) if 0 < len(self.points) <= SHOWN else repr(self)

    def __repr__(self) -> str:
        if len(self.points) > SHOWN:
            return f"<MistakeTree of depth {self.depth} with the root {brief(self.point)}>"
        return f"MistakeTree({show(self.points)}, labels={show(self.labels)})"


@question
def littlestone_dimension(H: HypothesisClass, *, seconds: Number | None = None) -> int:
    """The depth of the deepest mistake tree whose every path some member of H agrees with.

    It is the least mistake bound of any online learner (Littlestone 1988). A member agrees with no
    example on which it abstains, and the empty class has dimension −1. The search remembers the
    subclasses that it meets, of which there may be |X|^depth. `seconds` is as in `vc_dimension`.

    >>> fr.littlestone_dimension(fr.thresholds(fr.line(7)))
    3
    """
    return _search(H, seconds).lower


def deepest_mistake_tree(H: HypothesisClass, *, seconds: Number | None = None) -> MistakeTree:
    """A tree of depth `littlestone_dimension(H)`. It is the same one on every run.

    >>> H = fr.thresholds(fr.line(3))
    >>> tree = fr.deepest_mistake_tree(H)
    >>> print(tree)
    1
    ├ - → 2
    └ + → 0
    >>> all(any(all(h(x) == y for x, y in path) for h in H) for path in tree.paths())
    True
    """
    return cast(MistakeTree, witness_of(_search(H, seconds)))


def _search(H: HypothesisClass, seconds: Number | None) -> Incumbent:
    labels = two_labels(H)

    def tree(places: Sequence[int]) -> MistakeTree:
        return MistakeTree([*map(H.space.point_at, places)], labels)

    with start(H, "the Littlestone dimension", seconds, tree) as search:
        if search.upper > 0:
            grow_tree(point_splits(H, labels, search), search)
    return search
